//! Against real repositories.

use expect_test::{Expect, expect};

use super::*;

const TEXT: &str = "one\ntwo\nthree\nfour\nfive\nsix\nseven\n";

/// `main` has one commit with `A.java`, and `topic` is checked out.
struct Repository(tempfile::TempDir);

impl Repository {
    fn new() -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        repository.git("init --initial-branch main").write("A.java", TEXT).commit().git("checkout -b topic");
        repository
    }

    fn git(&self, arguments: &str) -> &Self {
        let mut command = git(self.0.path());
        command.env("GIT_CONFIG_GLOBAL", "/dev/null").args(["-c", "user.name=T", "-c", "user.email=t@example.org"]);
        finish(command.args(arguments.split(' ')), arguments).unwrap();
        self
    }

    fn commit(&self) -> &Self {
        self.git("add --all").git("commit --message Edit")
    }

    fn write(&self, name: &str, text: &str) -> &Self {
        fs::write(self.0.path().join(name), text).unwrap();
        self
    }

    #[track_caller]
    fn check(&self, expected: Expect) {
        let status = || ask(self.0.path(), &["status", "--porcelain"]).unwrap();
        let before = status();
        let files = Changes::since(self.0.path(), "main").unwrap().files;
        let shown = files.iter().map(|(path, it)| format!("{path:?} {:?} {:?} {}", it.status, it.lines, it.lost_lines));
        let root = format!("{}/", dunce::canonicalize(self.0.path()).unwrap().display());
        expected.assert_eq(&shown.collect::<Vec<_>>().join("; ").replace(&root, ""));
        assert_eq!(status(), before, "the user's index stays as it was");
    }
}

#[test]
fn committed_and_uncommitted_edits_count_and_later_ones_on_the_revision_do_not() {
    let repository = Repository::new();
    repository.git("checkout main").write("A.java", &TEXT.replace("seven", "7")).commit().git("checkout topic");
    repository.write("A.java", &format!("zero\n{TEXT}")).commit();
    repository.write("A.java", &format!("zero\n{}", TEXT.replace("three\nfour", "3\n4")));
    repository.check(expect![[r#""A.java" Edited {1, 4, 5} true"#]]);
}

#[test]
fn a_rename_is_followed_though_git_was_not_told() {
    let repository = Repository::new();
    fs::remove_file(repository.0.path().join("A.java")).unwrap();
    repository.write("B.java", &TEXT.replace("two", "2"));
    repository.check(expect![[r#""B.java" Renamed("A.java") {2} true"#]]);
}

#[test]
fn odd_names_and_lines_that_look_like_a_patch_are_only_text() {
    let repository = Repository::new();
    repository
        .write("a \"é\"*.java", "diff --git a/x b/x\n@@ -1 +9 @@\n")
        .write("notes.txt", "x")
        .write("Z.java", "z\n");
    repository
        .check(expect![[r#""Z.java" New {1} false; "a \"é\"*.java" New {1, 2} false; "notes.txt" New {} false"#]]);
}

#[test]
fn the_users_settings_change_nothing() {
    let repository = Repository::new();
    for setting in ["diff.noprefix true", "color.ui always", "diff.interHunkContext 9", "diff.external false"] {
        repository.git(&format!("config {setting}"));
    }
    repository.write(".git/attributes", "*.java -diff\n").git("config core.attributesFile .git/attributes");
    repository.write("A.java", &TEXT.replace("one", "1").replace("three", "3"));
    repository.check(expect![[r#""A.java" Edited {1, 3} true"#]]);
}

#[test]
fn a_file_that_was_only_touched_is_no_change() {
    Repository::new().write("A.java", TEXT).write("B.java", "b\n").check(expect![[r#""B.java" New {1} false"#]]);
}

#[test]
fn an_option_is_no_revision() {
    let failure = Changes::since(Repository::new().0.path(), "--all").unwrap_err();
    assert!(matches!(failure, Error::NoRevision { .. }), "{failure}");
}
