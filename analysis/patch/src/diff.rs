//! A changed file, and its unified diff.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices, group_diff_ops};
use suitescope_source::Document;

const CONTEXT_LINES: usize = 3;

#[derive(Clone)]
pub struct FileChange {
    pub file: PathBuf,
    pub before: Arc<Document>,
    pub after: Arc<Document>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    /// With the sources' own bytes, for `git apply`.
    pub bytes: Vec<u8>,
    /// The same, decoded.
    pub text: String,
    pub lines_removed: usize,
    pub lines_added: usize,
}

impl Diff {
    /// Adds one more file, under a path whose parts are joined by `/`.
    ///
    /// There is no `diff --git` line, since git passes over such a diff in a folder below the repository's root.
    pub fn add(&mut self, path: &str, change: &FileChange) {
        let header = format!("--- {}\n+++ {}\n", spelled(&format!("a/{path}")), spelled(&format!("b/{path}")));
        let (before, after) = (lines(change.before.bytes()), lines(change.after.bytes()));
        let mut hunks = Vec::new();
        for hunk in group_diff_ops(capture_diff_slices(Algorithm::Patience, &before, &after), CONTEXT_LINES) {
            self.write_hunk(&hunk, &before, &after, &mut hunks);
        }
        self.text += &header;
        self.text += &change.before.decode(&hunks);
        self.bytes.extend(header.bytes().chain(hunks));
    }

    fn write_hunk(&mut self, hunk: &[DiffOp], before: &[&[u8]], after: &[&[u8]], out: &mut Vec<u8>) {
        let old_length: usize = hunk.iter().map(|step| step.old_range().len()).sum();
        let new_length: usize = hunk.iter().map(|step| step.new_range().len()).sum();
        let (old_start, new_start) = (hunk[0].old_range().start + 1, hunk[0].new_range().start + 1);
        writeln!(out, "@@ -{old_start},{old_length} +{new_start},{new_length} @@").expect("a vector takes all");
        for change in hunk.iter().flat_map(|step| step.iter_changes(before, after)) {
            out.push(match change.tag() {
                ChangeTag::Equal => b' ',
                ChangeTag::Delete => b'-',
                ChangeTag::Insert => b'+',
            });
            self.lines_removed += usize::from(change.tag() == ChangeTag::Delete);
            self.lines_added += usize::from(change.tag() == ChangeTag::Insert);
            out.extend(change.value());
            if !change.value().ends_with(b"\n") {
                out.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
}

/// As git sees them, with their ends.
fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

/// As git writes a path: quoted if it holds a control character, and closed by a tab if it holds a space.
fn spelled(path: &str) -> String {
    let needs_escape = |letter: char| letter.is_ascii_control() || letter == '"' || letter == '\\';
    if path.contains(needs_escape) {
        let escape =
            |letter: char| if needs_escape(letter) { format!("\\{:03o}", letter as u8) } else { letter.into() };
        format!("\"{}\"", path.chars().map(escape).collect::<String>())
    } else if path.contains(' ') {
        format!("{path}\t")
    } else {
        path.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(path: &str, before: &[u8], after: &[u8]) -> Diff {
        let document = |bytes: &[u8]| Arc::new(Document::new("A.java", bytes.into(), Some("ISO-8859-1")).unwrap());
        let mut diff = Diff::default();
        diff.add(path, &FileChange { file: path.into(), before: document(before), after: document(after) });
        diff
    }

    #[test]
    fn a_diff_has_the_files_bytes_and_says_where_a_line_end_is_missing() {
        let diff = diff("A.java", b"class A {\r\nint \xe9;\r\n}", b"class A {\r\n}");
        let hunk = b"@@ -1,3 +1,2 @@\n class A {\r\n-int \xe9;\r\n }\n\\ No newline at end of file\n";
        assert_eq!(diff.bytes, [&b"--- a/A.java\n+++ b/A.java\n"[..], hunk].concat());
        assert!(diff.text.contains("-int é;"));
        assert_eq!((diff.lines_removed, diff.lines_added), (1, 0));
    }

    #[test]
    fn odd_paths_are_spelled_as_git_spells_them() {
        assert_eq!(["a/é.java", "a/b c", "a/b\n\"c"].map(spelled), ["a/é.java", "a/b c\t", r#""a/b\012\042c""#]);
    }
}
