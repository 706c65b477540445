//! Parsing: from class files that javac wrote, whole or damaged.

use expect_test::expect;
use suitescope_specimens::{Compiled, java};

use crate::{Annotation, ClassFile, Constant, ElementValue, binary_name, text};

fn specimen() -> Compiled {
    java(
        r#"
        //- shop/Carts.java
        package shop;
        @Deprecated(since = "nul \0 and \uD83D\uDED2") class Cart implements Runnable {
            long limit = 5_000_000_000L;
            public void run() {}
            int add(String[][] names, Inner inner) {
                try { return names.length; }
                catch (Error error) { return 0; }
            }
            native void sync();
            class Inner {}
            static class Apart {}
            static class View { View(Cart cart) {} }
        }
    "#,
    )
}

#[test]
fn a_class_names_its_source_its_supertypes_and_its_methods() {
    let bytes = specimen().class("shop.Cart");
    let class = ClassFile::parse(&bytes).unwrap();
    assert_eq!(class.source_path(), "shop/Carts.java");
    assert_eq!(class.supertypes().map(binary_name).collect::<Vec<_>>(), ["java.lang.Object", "java.lang.Runnable"]);
    let ids: Vec<_> = class.methods.iter().map(|method| class.method_id(method)).collect();
    expect![[r#"
        shop.Cart#<init>()
        shop.Cart#run()
        shop.Cart#add(java.lang.String[][],shop.Cart$Inner)
        shop.Cart#sync()"#]]
    .assert_eq(&ids.join("\n"));
}

#[test]
fn code_has_lines_and_handlers_by_instruction() {
    let bytes = specimen().class("shop.Cart");
    let class = ClassFile::parse(&bytes).unwrap();
    let code = class.code(&class.methods[2]).unwrap().unwrap();
    assert_eq!(code.instructions.iter().map(|it| it.line).collect::<Vec<_>>(), [6, 6, 6, 7, 7, 7]);
    let [handler] = code.handlers[..] else { panic!("{:?}", code.handlers) };
    assert_eq!((handler.start..handler.end, handler.target), (0..2, 3));
    assert!(class.code(class.method(b"sync", b"()V").unwrap()).unwrap().is_none());
}

#[test]
fn text_is_decoded_from_modified_utf_8() {
    let bytes = specimen().class("shop.Cart");
    let class = ClassFile::parse(&bytes).unwrap();
    let annotations = Annotation::all(&class.attributes, &class.pool);
    let Some(ElementValue::Constant(Constant::Utf8(since))) = annotations[0].element("since") else { panic!() };
    assert_eq!(text(since), "nul \0 and \u{1F6D2}");
}

#[test]
fn nested_classes_say_whether_they_can_stand_alone() {
    for (name, needs_outer, is_built_by_outer) in
        [("Cart", false, false), ("Cart$Inner", true, true), ("Cart$Apart", false, false), ("Cart$View", false, true)]
    {
        let bytes = specimen().class(&format!("shop.{name}"));
        let class = ClassFile::parse(&bytes).unwrap();
        assert_eq!(class.needs_outer_instance(), needs_outer, "{name}");
        assert_eq!(class.is_built_by_its_outer_class(), is_built_by_outer, "{name}");
    }
}

#[test]
fn a_class_that_is_cut_anywhere_is_refused() {
    let bytes = specimen().class("shop.Cart");
    assert!((0..bytes.len()).all(|length| ClassFile::parse(&bytes[..length]).is_err()));
}

#[test]
fn a_copy_keeps_its_methods_and_lines_and_a_namesake_does_not() {
    let compiled = java(r#"class A { void a() {} }"#).class("A");
    let woven = java(r#"class A { void advice() {} void a() { advice(); } }"#).class("A");
    let namesake = java(r#"class A { void b() {} }"#).class("A");
    let [compiled, woven, namesake] = [&compiled, &woven, &namesake].map(|bytes| ClassFile::parse(bytes).unwrap());
    assert!(woven.is_made_from(&compiled));
    assert_eq!(woven.counterpart(&compiled, 1), Some(2));
    assert!(!namesake.is_made_from(&compiled));
}
