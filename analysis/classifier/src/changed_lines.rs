//! Finds the lines of the new program that differ from the old one's, and which of them no test ran.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use suitescope_profile::{FileCoverage, Profile, Role, SourceFile};

use crate::result::{ChangedFile, MissedLine};

/// After this, the rest of a file's difference is taken coarsely, which can only add changed lines.
const DIFF_TIME: Duration = Duration::from_secs(10);
/// Renamed files are sought by their content only while there are at most this many pairs to compare.
const MAX_COMPARISONS: usize = 250_000;

/// One version's own run, and the text of its program's files where that is known.
#[derive(Clone, Copy)]
pub struct SourceTexts<'a> {
    pub profile: &'a Profile,
    pub read: &'a dyn Fn(&SourceFile) -> Option<String>,
}

/// A file with its text.
struct Text<'a> {
    file: &'a SourceFile,
    text: String,
}

/// By path. `None` if either version has no sources at all.
pub fn changed_lines(old: SourceTexts, new: SourceTexts) -> Option<Vec<ChangedFile>> {
    let (before, after) = (old.all()?, new.all()?);
    let mut by_path = FxHashMap::<&str, Vec<&Text>>::default();
    for earlier in &before {
        by_path.entry(&earlier.file.path).or_default().push(earlier);
    }
    let kept: FxHashSet<&str> = new.profile.files.iter().map(|file| file.path.as_str()).collect();
    let gone: Vec<&Text> = before.iter().filter(|earlier| !kept.contains(earlier.file.path.as_str())).collect();
    let arrivals = after.iter().filter(|later| !by_path.contains_key(later.file.path.as_str())).count();
    let compares_all = gone.len() * arrivals <= MAX_COMPARISONS;

    let mut files = Vec::new();
    for later in &after {
        // Several modules may hold one path.
        let earlier = match by_path.get(later.file.path.as_str()) {
            Some(namesakes) if namesakes.iter().any(|earlier| earlier.text == later.text) => continue,
            Some(namesakes) => closest(namesakes.iter().copied(), later).map(|(_, text)| text),
            None => renamed(&gone, later, compares_all),
        };
        files.extend(describe(new.profile, later, earlier.map_or("", |earlier| &earlier.text)));
    }
    files.extend(changed_without_source(old.profile, new.profile, &after));
    files.sort_by(|one, next| one.file.cmp(&next.file));
    Some(files)
}

/// Generated code often has no source among the roots. Its lines are unknown, but not that its classes differ.
fn changed_without_source(old: &Profile, new: &Profile, known: &[Text]) -> Vec<ChangedFile> {
    let has_source: FxHashSet<&str> = known.iter().map(|text| text.file.path.as_str()).collect();
    let mut by_path = BTreeMap::<&str, Vec<String>>::new();
    for class in new.classes.iter().filter(|class| class.role == Role::Program) {
        let file = &new.files[class.file as usize];
        let is_as_before = old.class_named(&class.name).is_some_and(|earlier| earlier.bytes == class.bytes);
        if !file.methods.is_empty() && !has_source.contains(file.path.as_str()) && !is_as_before {
            by_path.entry(&file.path).or_default().push(class.name.clone());
        }
    }
    let describe =
        |(path, unmeasured): (&str, _)| ChangedFile { file: path.into(), unmeasured, ..ChangedFile::default() };
    by_path.into_iter().map(describe).collect()
}

impl<'a> SourceTexts<'a> {
    /// Those that hold program methods. `None` if there are such files, and none can be read.
    fn all(self) -> Option<Vec<Text<'a>>> {
        let files: Vec<_> = self.profile.files.iter().filter(|file| !file.methods.is_empty()).collect();
        let texts: Vec<_> = files.iter().filter_map(|&file| Some(Text { file, text: (self.read)(file)? })).collect();
        (files.is_empty() || !texts.is_empty()).then_some(texts)
    }
}

/// The file that `later` was before it was moved or renamed: as for git, one that holds at least half of its lines.
fn renamed<'t>(gone: &[&'t Text<'t>], later: &Text, compares_all: bool) -> Option<&'t Text<'t>> {
    let has_its_name = |earlier: &Text| earlier.file.path.rsplit('/').next() == later.file.path.rsplit('/').next();
    let (shared, earlier) = closest(gone.iter().copied().filter(|it| compares_all || has_its_name(it)), later)?;
    (2 * shared >= telling_lines(&later.text).len()).then_some(earlier)
}

/// The candidate that shares most lines with `later`, after how many those are.
fn closest<'t>(candidates: impl Iterator<Item = &'t Text<'t>>, later: &Text) -> Option<(usize, &'t Text<'t>)> {
    let own = telling_lines(&later.text);
    let scored = candidates.map(|earlier| (telling_lines(&earlier.text).intersection(&own).count(), earlier));
    scored.max_by_key(|&(shared, _)| shared)
}

/// Without braces, imports and comments, which unrelated files share too; a licence can be most of a short file.
fn telling_lines(text: &str) -> FxHashSet<&str> {
    let is_telling = |line: &&str| line.len() > 1 && !["/", "*", "import "].iter().any(|start| line.starts_with(start));
    text.lines().map(str::trim).filter(is_telling).collect()
}

/// `None` if nothing that runs can have changed.
fn describe(profile: &Profile, later: &Text, earlier: &str) -> Option<ChangedFile> {
    let methods = || later.file.methods.iter().map(|&index| profile.method(index));
    let coverage = FileCoverage::of(methods());
    let (old_lines, new_lines): (Vec<_>, Vec<_>) = (earlier.lines().collect(), later.text.lines().collect());
    let stretches =
        capture_diff_slices_deadline(Algorithm::Myers, &old_lines, &new_lines, Some(Instant::now() + DIFF_TIME));
    let mut changed = ChangedFile { file: later.file.path.clone(), ..ChangedFile::default() };
    for index in stretches.iter().filter(|it| it.tag() != DiffTag::Equal).flat_map(|it| it.new_range()) {
        let line = index as u32 + 1;
        let Some(counted) = coverage.lines.get(&line) else { continue };
        changed.lines.push(line);
        if counted.instructions.covered == 0 {
            changed.missed.push(MissedLine { line, text: new_lines[index].trim().into() });
        }
    }
    changed.unmeasured = methods().filter(|it| it.unmeasured.is_some()).map(|method| method.id.clone()).collect();
    (!changed.lines.is_empty() || !changed.unmeasured.is_empty()).then_some(changed)
}

#[cfg(test)]
mod tests {
    use suitescope_profile::{Class, Line, Method, Trace};

    use super::*;

    /// Each file is its path and its lines, split at spaces. A line holds code if it ends in `;`, and ran unless it
    /// starts with `miss`.
    fn version(files: &[(&str, &str)]) -> Profile {
        let mut profile = Profile::default();
        for (index, (path, text)) in (0..).zip(files) {
            let code = (1..).zip(text.split(' ')).filter(|(_, line)| line.ends_with(';'));
            let lines = code.clone().map(|(number, _)| Line { number, instructions: 1, decisions: vec![] }).collect();
            let ran = code.filter(|(_, line)| !line.starts_with("miss")).map(|(number, _)| (number, 1)).collect();
            profile.methods.push(Method {
                lines,
                covered: Some(Trace { lines: ran, ..Trace::default() }),
                ..Method::default()
            });
            profile.files.push(SourceFile { path: (*path).into(), methods: vec![index], ..SourceFile::default() });
        }
        profile
    }

    #[track_caller]
    fn check(old: &[(&str, &str)], new: &[(&str, &str)], expected: &[&str]) {
        let [read_old, read_new] = [old, new].map(|files| {
            move |file: &SourceFile| Some(files.iter().find(|(path, _)| *path == file.path)?.1.replace(' ', "\n"))
        });
        let before = SourceTexts { profile: &version(old), read: &read_old };
        let after = SourceTexts { profile: &version(new), read: &read_new };
        let found = changed_lines(before, after).unwrap().into_iter().map(|file| {
            let missed: Vec<_> = file.missed.iter().map(|it| format!("{} {}", it.line, it.text)).collect();
            format!("{} {:?} {}", file.file, file.lines, missed.join(", "))
        });
        assert_eq!(Vec::from_iter(found), expected);
    }

    #[test]
    fn only_new_or_edited_lines_of_code_count() {
        check(&[("A", "a; miss1; c;")], &[("A", "//new a; miss1; miss2; d;")], &["A [4, 5] 4 miss2;"]);
        check(&[("A", "a; miss;")], &[("A", "//new miss;")], &[]);
    }

    #[test]
    fn a_renamed_file_is_followed_and_a_new_one_is_all_changed() {
        let new = [("b/B", "a; b; miss1; miss2;"), ("b/C", "a; x; miss3;")];
        check(&[("a/A", "a; b; miss1;")], &new, &["b/B [4] 4 miss2;", "b/C [1, 2, 3] 3 miss3;"]);
    }

    #[test]
    fn a_changed_class_without_source_is_named() {
        let with_bytes = |bytes: &[u8]| Profile {
            classes: vec![Class { name: "Made".into(), file: 1, bytes: bytes.into(), ..Class::default() }],
            ..version(&[("A", "a;"), ("Made", "m;")])
        };
        let read = |file: &SourceFile| (file.path == "A").then(|| "a;".into());
        let before = SourceTexts { profile: &with_bytes(b"1"), read: &read };
        assert_eq!(changed_lines(before, before), Some(Vec::new()));
        assert_eq!(
            changed_lines(before, SourceTexts { profile: &with_bytes(b"2"), ..before }).unwrap()[0].unmeasured,
            ["Made"]
        );
    }

    #[test]
    fn without_sources_nothing_is_claimed() {
        let unknown = SourceTexts { profile: &version(&[("A", "a;")]), read: &|_| None };
        assert_eq!(changed_lines(unknown, SourceTexts { read: &|_| Some("a;".into()), ..unknown }), None);
    }
}
