//! Reads what `git diff` prints: first a record for each file, whose paths need no unquoting, and then their patches.

use std::collections::BTreeSet;

/// They overrule whatever the user has set that would change the output.
pub(super) const ARGUMENTS: [&str; 16] = [
    "diff",
    "--raw",
    "--patch",
    "-z",
    "--unified=0",
    "--inter-hunk-context=0",
    "--find-renames",
    "-l0",
    "--text",
    "--no-abbrev",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--submodule=short",
    "--ignore-submodules=none",
    // A file that became a link would have two patches.
    "--diff-filter=ADMR",
];
const SUBMODULE_MODE: &str = "160000";

/// One file. Paths are from the repository's root.
#[derive(Default)]
pub(super) struct Entry<'d> {
    /// Git's letter for it.
    pub status: char,
    pub path: &'d str,
    pub renamed_from: Option<&'d str>,
    pub old_submodule_commit: Option<&'d str>,
    pub lines: BTreeSet<u32>,
    pub lost_lines: bool,
}

pub(super) fn parse(mut output: &str) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    while let Some(entry) = take_record(&mut output) {
        entries.push(entry);
    }
    let mut waiting = entries.iter_mut();
    let mut current = None;
    // A line of a file has a sign before it, so it is never taken for one of these.
    for line in output.trim_start_matches('\0').split('\n') {
        if line.starts_with("diff --git ") {
            current = waiting.next();
        } else if let (Some(entry), Some(hunk)) = (&mut current, Hunk::parse(line)) {
            // Each added line takes a byte of the output at least.
            entry.lines.extend((hunk.first_new..u32::MAX).take(output.len().min(hunk.added as usize)));
            entry.lost_lines |= hunk.removed > 0;
        }
    }
    entries
}

/// `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS`, and one path or two, each ended by a NUL.
fn take_record<'d>(output: &mut &'d str) -> Option<Entry<'d>> {
    *output = output.strip_prefix(':')?;
    let mut take_field = || {
        let (field, rest) = output.split_once('\0')?;
        *output = rest;
        Some(field)
    };
    let head: Vec<&str> = take_field()?.split(' ').collect();
    let &[old_mode, _, old_id, _, status] = &head[..] else { return None };
    let status = status.chars().next()?;
    let renamed_from = if status == 'R' { take_field() } else { None };
    let old_submodule_commit = (old_mode == SUBMODULE_MODE).then_some(old_id);
    Some(Entry { status, path: take_field()?, renamed_from, old_submodule_commit, ..Entry::default() })
}

struct Hunk {
    removed: u32,
    first_new: u32,
    added: u32,
}

impl Hunk {
    /// `@@ -3,2 +4 @@`, where a count of one is left out.
    fn parse(line: &str) -> Option<Self> {
        let (old, rest) = line.strip_prefix("@@ -")?.split_once(" +")?;
        let (new, _) = rest.split_once(' ')?;
        let (first_new, added) = new.split_once(',').unwrap_or((new, "1"));
        let removed = old.split_once(',').map_or("1", |(_, count)| count);
        Some(Self { removed: removed.parse().ok()?, first_new: first_new.parse().ok()?, added: added.parse().ok()? })
    }
}
