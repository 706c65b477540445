//! In each specimen the class `T` is compiled against the package `own`, and linked against `now` in its place.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use suitescope_classfile::op::{ATHROW, DUP, INVOKESPECIAL, LDC, NEW};
use suitescope_classfile::{ClassFile, text};
use suitescope_specimens::{Compiled, java, jdk_home};

use super::*;

static JDK: LazyLock<JdkClasses> = LazyLock::new(|| JdkClasses::open(&jdk_home()).unwrap());

/// Writes the classes of `now` as those of `own`. The names are equally long, so nothing else in a file moves.
fn write_other_version(compiled: &Compiled, root: &Path) {
    fs::create_dir(root.join("own")).unwrap();
    for mut class in compiled.classes().into_iter().filter(|class| !class.name.starts_with("own.")) {
        for start in memchr::memmem::find_iter(&class.bytes.clone(), b"now/") {
            class.bytes[start..start + 3].copy_from_slice(b"own");
        }
        fs::write(root.join(class.name.replace("now.", "own/") + ".class"), class.bytes).unwrap();
    }
}

/// `expected` holds each stubbed class or method, with the reason. Each must have code that only throws.
#[track_caller]
fn check(compiled: Compiled, expected: &[&str]) -> Patch {
    let root = tempfile::tempdir().unwrap();
    write_other_version(&compiled, root.path());
    let own = Resolver::open(&JDK, std::slice::from_ref(&compiled.folder)).unwrap();
    let other = Resolver::open(&JDK, &[root.path().into()]).unwrap();
    let tests = compiled.classes().into_iter().filter(|class| !class.name.contains('.'));
    let tests: Vec<_> = tests.map(|class| class.bytes).collect();
    let patch = patch(&own, &other, &tests);

    let mut found = Vec::new();
    for original in &tests {
        let name = text(ClassFile::parse(original).unwrap().name);
        let class = ClassFile::parse(patch.files.get(&*name).unwrap_or(original)).unwrap();
        found.extend(patch.stubs.class(&name).map(|reason| format!("{name}: {reason}")));
        for method in &class.methods {
            let reason = patch.stubs.method(&name, &text(method.name), &text(method.descriptor));
            let ops = class.code(method).unwrap().unwrap().instructions.into_iter().map(|it| it.op);
            assert_eq!(ops.eq([NEW, DUP, LDC, INVOKESPECIAL, ATHROW]), reason.is_some());
            if let (Some(reason), None) = (reason, patch.stubs.class(&name)) {
                found.push(format!("{}: {reason}", text(method.name)));
            }
        }
    }
    assert_eq!(found, expected);
    patch
}

#[test]
fn a_member_that_moved_to_a_superclass_still_links() {
    let compiled = java(
        r#"
        class T { int t(own.A a) { a.m(); return a.f; } }
        //- own.java
        package own; public class A { public int f; public void m() {} }
        //- now.java
        package now; public class Base { public int f; public void m() {} } public class A extends Base {}
    "#,
    );
    assert!(check(compiled, &[]).files.is_empty());
}

#[test]
fn a_missing_member_stubs_only_the_methods_that_use_it() {
    let compiled = java(
        r#"
        class T {
            void call(own.A a) { a.m(1); }
            int read(own.A a) { return a.f; }
            void build() { new own.A(1); }
            void kept(own.A a) { a.hashCode(); }
        }
        //- own.java
        package own; public class A { public A(int i) {} public int f; public void m(int i) {} }
        //- now.java
        package now; public class Base { public Base(int i) {} }
        public class A extends Base { A() { super(0); } public long f; public void m(long i) {} }
    "#,
    );
    let expected = [
        "call: method own.A#m(int) is missing, or has another type",
        "read: field own.A#f is missing, or has another type",
        "build: method own.A#<init>(int) is missing, or has another type",
    ];
    check(compiled, &expected);
}

#[test]
fn a_missing_class_gets_a_stand_in_under_another_name() {
    let compiled = java(
        r#"
        class T {
            void takes(own.Gone[] all) {}
            void declares() throws own.Gone {}
            void catches() { try { hashCode(); } catch (own.Gone gone) {} }
            String spells() { return "own/Gone"; }
        }
        //- own.java
        package own; public class Gone extends RuntimeException {}
    "#,
    );
    let expected = ["takes", "declares", "catches"].map(|method| format!("{method}: class own.Gone is missing"));
    let patch = check(compiled, &expected.each_ref().map(String::as_str));
    let stand_in = ClassFile::parse(&patch.files["suitescope/missing/own/Gone"]).unwrap();
    assert_eq!(stand_in.name, b"suitescope/missing/own/Gone");
    let patched = ClassFile::parse(&patch.files["T"]).unwrap();
    assert!(patched.method(b"takes", b"([Lsuitescope/missing/own/Gone;)V").is_some());
}

#[test]
fn a_library_that_both_paths_lack_changes_nothing() {
    check(java(r#"class T extends junit.framework.TestCase { void t() { org.junit.Assert.fail(""); } }"#), &[]);
}

#[test]
fn what_is_protected_is_accessible_only_to_heirs() {
    let compiled = java(
        r#"
        class Heir extends own.A { void inherits() { m(); } }
        class T { void calls(own.A a) { a.m(); } Object names() { return own.B.class; } }
        //- own.java
        package own; public class A { public void m() {} } public class B {}
        //- now.java
        package now; public class A { protected void m() {} } class B {}
    "#,
    );
    check(compiled, &["calls: method own.A#m() is not accessible", "names: class own.B is not accessible"]);
}

#[test]
fn a_member_must_stay_static_or_not() {
    let compiled = java(
        r#"
        class T { void one(own.A a) { a.m(); } void other() { own.A.s(); } }
        //- own.java
        package own; public class A { public void m() {} public static void s() {} }
        //- now.java
        package now; public class A { public static void m() {} public void s() {} }
    "#,
    );
    check(compiled, &["one: method own.A#m() is static", "other: method own.A#s() is not static"]);
}

#[test]
fn a_final_field_can_be_read_and_not_set() {
    let compiled = java(
        r#"
        class T { int reads(own.A a) { return a.f; } void sets(own.A a) { a.f = 1; } }
        //- own.java
        package own; public class A { public int f; }
        //- now.java
        package now; public class A { public final int f = 0; }
    "#,
    );
    check(compiled, &["sets: field own.A#f is final"]);
}

#[test]
fn a_class_that_became_an_interface_can_only_be_named() {
    let compiled = java(
        r#"
        class T { void builds() { new own.A(); } void calls(own.A a) { a.m(); } void takes(own.A a) {} }
        //- own.java
        package own; public class A { public void m() {} }
        //- now.java
        package now; public interface A { void m(); }
    "#,
    );
    check(compiled, &["builds: class own.A is abstract", "calls: method own.A#m() belongs to an interface"]);
}

#[test]
fn a_class_that_cannot_inherit_is_hollowed_and_so_are_its_users_stubbed() {
    let compiled = java(
        r#"
        class Heir extends own.A {}
        class Overrider extends own.B { public void m() {} }
        class Quiet extends own.B {}
        class T { void uses() { new Heir(); } }
        //- own.java
        package own; public class A {} public class B { public void m() {} }
        //- now.java
        package now; public final class A {} public class B { public final void m() {} }
    "#,
    );
    let expected = [
        "Heir: class own.A cannot be a supertype in this way",
        "Overrider: method own.B#m() is final",
        "uses: class own.A cannot be a supertype in this way",
    ];
    let patch = check(compiled, &expected);
    assert_eq!(ClassFile::parse(&patch.files["Heir"]).unwrap().superclass, Some(names::OBJECT));
}

#[test]
fn a_value_cannot_be_used_as_a_supertype_that_it_lost() {
    let compiled = java(
        r#"
        class T {
            own.Base returns() { return new own.A(); }
            void passes(own.A a) { takes(a); }
            void joins(boolean b) { own.Base base = new own.Base(); if (b) base = new own.A(); takes(base); }
            void takes(own.Base base) { new own.A(); }
        }
        //- own.java
        package own; public class Base {} public class A extends Base {}
        //- now.java
        package now; public class Base {} public class A {}
    "#,
    );
    let expected = ["returns", "passes", "joins"].map(|method| format!("{method}: class own.A is not a own.Base"));
    check(compiled, &expected.each_ref().map(String::as_str));
}

#[test]
fn a_lambda_needs_its_target_and_the_method_that_it_implements() {
    let compiled = java(
        r#"
        class T { Runnable refers() { return own.A::s; } own.Task fills() { return () -> {}; } }
        //- own.java
        package own; public class A { public static void s() {} } public interface Task { void go(); }
        //- now.java
        package now; public class A {} public interface Task { void start(); }
    "#,
    );
    let expected = [
        "refers: method own.A#s() is missing, or has another type",
        "fills: method own.Task#go() is missing, or has another type",
    ];
    check(compiled, &expected);
}

#[test]
fn a_missing_enum_constant_breaks_a_visible_annotation_and_no_switch() {
    let compiled = java(
        r#"
        class T {
            @own.Seen(own.E.GONE) void seen() {}
            @own.Unseen(own.E.GONE) void unseen() {}
            void switches(own.E e) { switch (e) { case GONE: hashCode(); } }
        }
        //- own.java
        package own; import java.lang.annotation.*; public enum E { GONE }
        @Retention(RetentionPolicy.RUNTIME) public @interface Seen { E value(); } public @interface Unseen { E value(); }
        //- now.java
        package now; public enum E {} public @interface Seen {} public @interface Unseen {}
    "#,
    );
    check(compiled, &["seen: field own.E#GONE is missing, or has another type"]);
}
