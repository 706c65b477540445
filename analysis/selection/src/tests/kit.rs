//! Makes a profile and two builds out of a few lines.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use expect_test::Expect;
use suitescope_classfile::probe::is_listed;
use suitescope_classfile::{ClassFile, text};
use suitescope_profile::class_names::top_level;
use suitescope_profile::*;
use suitescope_specimens::{Compiled, java};
use tempfile::TempDir;

use crate::{Options, Selection, select, stamp};

/// A project before and after an edit, at two paths. A class is a test class if its name ends in `Test` or `Spec`.
pub struct Case {
    pub profile: Profile,
    pub new: Build,
    pub ignore: Vec<String>,
    folder: TempDir,
}

/// Each line of `recorded` is a piece of work: whose it is, a colon, the methods that it entered, and its reads.
///
/// - Whose: `ATest#a`, perhaps with `fails` or `skips`; `fixture ATest`, `context ATest`, `initialiser A`, `unowned`.
/// - A method is `A#m`. A test's own needs no mention.
/// - A read is `opens:NAME`, `seeks:NAME`, `lists:NAME` or `scans:NAME`; with `./`, of a project file.
#[track_caller]
pub fn check(old: Compiled, new: Compiled, recorded: &str, expected: Expect) {
    Case::new(&old, &new, recorded).check(expected);
}

impl Case {
    pub fn new(old: &Compiled, new: &Compiled, recorded: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut profile = inventory(old);
        profile.run.build = build(old, &folder.path().join("old"));
        profile.run.has_reads = true;
        profile.traces.push(Trace::default());
        for line in recorded.lines().flat_map(|line| line.split(';')).map(str::trim).filter(|line| !line.is_empty()) {
            add_work(&mut profile, line);
        }
        profile.tests.sort_by(|a, b| a.id.cmp(&b.id));
        Self { profile, new: build(new, &folder.path().join("new")), ignore: Vec::new(), folder }
    }

    /// With the same classes on both sides.
    pub fn unedited(recorded: &str) -> Self {
        let classes = java(
            r#"
            class A { static Object kept; static void keep() { kept = new Object(); } static Object get() { return kept; } }
            class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
            class BTest { @org.junit.Test public void c() {} }
        "#,
        );
        Self::new(&classes, &classes, recorded)
    }

    /// `path` is below the project, where `main/` is the program's root. An empty text is no file.
    pub fn file(self, path: &str, old: &str, new: &str) -> Self {
        for (side, text) in [("old", old), ("new", new)].into_iter().filter(|(_, text)| !text.is_empty()) {
            write(&self.folder.path().join(side).join(path), text.as_bytes());
        }
        self
    }

    pub fn select(&mut self) -> Selection {
        let jdk_home = &|module: &Module| module.java_home.clone().or_else(|| Some(suitescope_specimens::jdk_home()));
        stamp(&mut self.profile, SystemTime::now() + Duration::from_secs(1), jdk_home);
        select(&self.profile, &self.new, Options { ignore: &self.ignore, jdk_home, is_partial: false }).unwrap()
    }

    #[track_caller]
    pub fn check(mut self, expected: Expect) {
        let lines: Vec<_> = self.select().tests.iter().map(|test| format!("{}: {}", test.id, test.reason)).collect();
        expected.assert_eq(&lines.join("\n"));
    }
}

fn role_of(class: &str) -> Role {
    if ["Test", "Spec"].iter().any(|ending| top_level(class).ends_with(ending)) { Role::Test } else { Role::Program }
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn build(compiled: &Compiled, folder: &Path) -> Build {
    for class in compiled.classes() {
        let root = if role_of(&class.name) == Role::Test { "test" } else { "main" };
        write(&folder.join(root).join(format!("{}.class", class.name)), &class.bytes);
    }
    let (program, tests) = (vec![folder.join("main")], vec![folder.join("test")]);
    Build { modules: vec![Module { workdir: folder.into(), program, tests, ..Module::default() }], ..Build::default() }
}

fn inventory(compiled: &Compiled) -> Profile {
    let mut profile = Profile::default();
    for (class, specimen) in (0..).zip(compiled.classes()) {
        let (parsed, role) = (ClassFile::parse(&specimen.bytes).unwrap(), role_of(&specimen.name));
        for member in parsed.methods.iter().filter(|member| is_listed(&parsed, member)) {
            let (id, name, descriptor) =
                (parsed.method_id(member), text(member.name).into(), text(member.descriptor).into());
            match role {
                Role::Program => profile.methods.push(Method { id, class, name, descriptor, ..Method::default() }),
                Role::Test => profile.helpers.push(Helper { class, name, descriptor }),
            }
        }
        profile.classes.push(Class { name: specimen.name, role, bytes: specimen.bytes, ..Class::default() });
    }
    profile
}

fn add_work(profile: &mut Profile, line: &str) {
    let (whose, did) = line.split_once(':').unwrap_or((line, ""));
    let whose: Vec<&str> = whose.split(' ').collect();
    let (mut methods, mut helpers, mut reads) = (Vec::new(), Vec::new(), Vec::new());
    for word in did.split_whitespace().chain(whose[0].contains('#').then_some(whose[0])) {
        if let Some((access, name)) = word.split_once(':') {
            reads.push(profile.reads.len() as ReadIndex);
            profile.reads.push(read(access, name));
            continue;
        }
        let is_it = |class: ClassIndex, name: &str| word == format!("{}#{name}", profile.classes[class as usize].name);
        let known = methods.len() + helpers.len();
        methods.extend((0..).zip(&profile.methods).filter(|(_, it)| is_it(it.class, &it.name)).map(|(at, _)| at));
        helpers.extend((0..).zip(&profile.helpers).filter(|(_, it)| is_it(it.class, &it.name)).map(|(at, _)| at));
        assert!(methods.len() + helpers.len() > known || word == whose[0], "there is no method {word}");
    }
    let kind = match whose[..] {
        ["fixture", class] => SharedKind::Fixture(class.into()),
        ["context", class] => SharedKind::Context(class.into()),
        ["initialiser", class] => SharedKind::Initializer(class.into()),
        ["unowned"] => SharedKind::Unowned,
        _ => {
            let id = TestId::from(whose[0]);
            let outcome = match whose.get(1) {
                Some(&"fails") => Outcome::FailAe,
                Some(_) => Outcome::Skip,
                None => Outcome::Pass,
            };
            let calls = methods.into_iter().map(|method| Call { method, ..Call::default() }).collect();
            let (class, method) = (id.owner().into(), Some(id.member().into()));
            return profile.tests.push(Test { id, class, method, outcome, calls, helpers, reads, ..Test::default() });
        }
    };
    let methods = methods.into_iter().map(|method| (method, 0)).collect();
    profile.shared.push(SharedWork { kind, module: 0, methods, helpers, reads });
}

fn read(access: &str, name: &str) -> Read {
    let target = name.strip_prefix("./").map_or(Target::Resource(name.into()), |path| Target::File(path.into()));
    let access = match access {
        "opens" => Access::Opened,
        "seeks" => Access::LookedFor,
        "lists" => Access::Listed,
        _ => Access::Outlined,
    };
    Read { target, access }
}
