//! What tests read and write, from the code that they ran.

use expect_test::{Expect, expect};
use suitescope_bytecode::normal::Normaliser;
use suitescope_classfile::{ClassFile, text};
use suitescope_profile::{Class, Helper, Module, Profile, Role, SharedKind, SharedWork, Test};
use suitescope_specimens::{Compiled, java};

use crate::{Suite, Touches};

/// Work is parted by `;`. Each is a test, or `fixture` or `initialiser` with a class, and then the methods that it entered.
#[track_caller]
fn check(compiled: Compiled, recorded: &str, expected: Expect) {
    let mut profile = Profile::default();
    profile.run.build.modules.push(Module::default());
    let mut names = Vec::new();
    for (class, specimen) in (0..).zip(compiled.classes()) {
        for method in ClassFile::parse(&specimen.bytes).unwrap().methods {
            names.push(format!("{}#{}", specimen.name, text(method.name)));
            profile.helpers.push(Helper {
                class,
                name: text(method.name).into(),
                descriptor: text(method.descriptor).into(),
            });
        }
        let role = if specimen.name.starts_with('T') { Role::Test } else { Role::Program };
        profile.classes.push(Class { name: specimen.name, role, bytes: specimen.bytes, ..Class::default() });
    }
    for work in recorded.split(';') {
        let words: Vec<&str> = work.split_whitespace().collect();
        let helpers = (0..).zip(&names).filter(|(_, name)| words.contains(&name.as_str())).map(|(at, _)| at).collect();
        let kind = match words[..] {
            ["fixture", class, ..] => SharedKind::Fixture(class.into()),
            ["initialiser", class, ..] => SharedKind::Initializer(class.into()),
            _ => {
                let (class, method) = words[0].split_once('#').unwrap();
                let (id, class, method) = (words[0].into(), class.into(), Some(method.into()));
                profile.tests.push(Test { id, class, method, helpers, ..Test::default() });
                continue;
            }
        };
        profile.shared.push(SharedWork { kind, module: 0, methods: Vec::new(), helpers, reads: Vec::new() });
    }

    let classes = Normaliser::new(profile.classes.iter().map(|class| &class.bytes[..]));
    let suite = Suite::all_in(&profile, &classes, |_| false).remove(0);
    let sharing = Touches::of(&profile, &classes).sharing_in(&suite);
    let mut lines = String::new();
    for (at, test) in suite.tests.iter().enumerate() {
        let reads = sharing.reads[at].iter().map(|state| format!("reads {state:?}"));
        let stores = sharing.stores[at].iter().map(|store| {
            format!("{:?}{} {:?}", store.weight, if store.is_class_wide { " class-wide" } else { "" }, store.state)
        });
        let line = format!("{}: {}", test.id, Vec::from_iter(reads.chain(stores)).join(", ").replace('"', ""));
        lines = lines + line.trim_end() + "\n";
    }
    expected.assert_eq(&lines);
}

#[test]
fn a_store_through_a_singleton_is_a_store_into_its_field() {
    let compiled = java(
        r#"
        class Config { static final Config IT = new Config(); int size; void resize(int to) { size = to; } }
        class T { void p() { Config.IT.resize(3); } int v() { return Config.IT.size; } void own() { new Config().resize(3); } }
    "#,
    );
    let recorded = "initialiser Config Config#<clinit>; T#p Config#resize; T#v; T#own Config#resize";
    check(
        compiled,
        recorded,
        expect![[r#"
        T#own:
        T#p: reads Field(Config#IT), Plain Field(Config#IT)
        T#v: reads Field(Config#IT)
    "#]],
    );
}

#[test]
fn a_test_reads_what_the_initialisers_that_it_sets_off_read() {
    let compiled = java(
        r#"
        class Logs { static String backend; static String open() { return backend; } }
        class Dao { static final String LOG = Logs.open(); static void use() {} }
        class T { void p() { Logs.backend = "mock"; } void v() { Dao.use(); } }
    "#,
    );
    check(
        compiled,
        "initialiser Dao Dao#<clinit> Logs#open; T#p; T#v Dao#use",
        expect![[r#"
        T#p: Plain Field(Logs#backend)
        T#v: reads Field(Logs#backend)
    "#]],
    );
}

#[test]
fn a_test_that_finds_a_cache_full_reads_what_its_filler_would() {
    let compiled = java(
        r#"
        class Lazy {
            static String mode, cached;
            static String get() { if (cached == null) cached = load(); return cached; }
            static String load() { return mode; }
        }
        class T { void first() { Lazy.get(); } void p() { Lazy.mode = ""; } void second() { Lazy.get(); } }
    "#,
    );
    check(
        compiled,
        "T#first Lazy#get Lazy#load; T#p; T#second Lazy#get",
        expect![[r#"
        T#first: reads Field(Lazy#cached), reads Field(Lazy#mode), Guarded Field(Lazy#cached)
        T#p: Plain Field(Lazy#mode)
        T#second: reads Field(Lazy#cached), reads Field(Lazy#mode), Guarded Field(Lazy#cached)
    "#]],
    );
}

#[test]
fn a_fixtures_store_is_that_of_its_whole_class() {
    let compiled = java(r#"class T { static int port; static void start() { port = 1; } void t() {} }"#);
    check(
        compiled,
        "fixture T T#start; T#t",
        expect![[r#"
        T#t: Plain class-wide Field(T#port)
    "#]],
    );
}

#[test]
fn calls_that_change_a_whole_jvm_are_stores() {
    let compiled = java(
        r#"
        class T {
            void asserts() { org.junit.Assert.assertTrue(new java.io.File("f").exists()); }
            void file() { new java.io.File("f").delete(); }
            void named(String name) { System.clearProperty(name); }
            void property() { System.setProperty("mode", "fast"); }
            void stream() { System.setOut(null); }
            void zone() { java.util.TimeZone.setDefault(null); }
        }
    "#,
    );
    check(
        compiled,
        "T#asserts; T#file; T#named; T#property; T#stream; T#zone",
        expect![[r#"
        T#asserts: reads Files
        T#file: reads Files, Guarded Files
        T#named: Possible SomeProperty
        T#property: Possible Global(property:mode)
        T#stream: Guarded Unseen
        T#zone: Plain Global(time-zone)
    "#]],
    );
}
