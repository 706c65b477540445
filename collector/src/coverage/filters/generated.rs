//! Recognises whole methods that nobody wrote.

use suitescope_classfile::op::*;
use suitescope_classfile::{Annotation, Constant, Member, access};

use super::Filtered;
use super::pattern::{Body, require};

pub fn hide_whole_method(body: Body, filtered: &mut Filtered) {
    if is_marked(body) || has_no_source(body) || boilerplate(body, body.method).is_some() {
        filtered.hide(0..body.length());
    }
}

/// Whether it or its class has an annotation with `Generated` in its simple name, such as Lombok's.
fn is_marked(Body { class, method, .. }: Body) -> bool {
    let all = [&class.attributes, &method.attributes].into_iter();
    all.flat_map(|attributes| Annotation::all(attributes, &class.pool)).any(|annotation| {
        let simple_name = annotation.descriptor.rsplit(|byte| b"/$".contains(byte)).next().unwrap_or_default();
        simple_name.windows(b"Generated".len()).any(|word| word == b"Generated")
    })
}

fn has_no_source(Body { class, method, .. }: Body) -> bool {
    class.is(access::SYNTHETIC) || method.is(access::SYNTHETIC) && method.name == b"<clinit>" && !class.is_kotlin()
}

fn boilerplate(body: Body, method: &Member) -> Option<()> {
    let of_its_kind = match body.class.superclass {
        Some(b"java/lang/Enum") => enum_member(body, method),
        Some(b"java/lang/Record") => record_member(body, method),
        _ => None,
    };
    of_its_kind.or_else(|| private_empty_constructor(body, method))
}

fn private_empty_constructor(body: Body, method: &Member) -> Option<()> {
    require(method.is(access::PRIVATE) && method.name == b"<init>" && method.descriptor == b"()V")?;
    let mut code = body.at(0);
    code.this()?;
    let called = code.member(INVOKESPECIAL)?;
    require(Some(called.owner) == body.class.superclass && called.descriptor == b"()V")?;
    code.ops(&[RETURN])
}

fn enum_member(body: Body, method: &Member) -> Option<()> {
    let returns_own_type = |head: &[u8]| method.descriptor == [head, body.class.name, b";"].concat();
    match method.name {
        b"values" => require(returns_own_type(b"()[L")),
        b"valueOf" => require(returns_own_type(b"(Ljava/lang/String;)L")),
        b"<init>" if method.descriptor == b"(Ljava/lang/String;I)V" => {
            let mut code = body.at(0);
            code.this()?;
            code.ops(&[ALOAD, ILOAD])?;
            code.call(INVOKESPECIAL, "java/lang/Enum.<init>(Ljava/lang/String;I)V")?;
            code.ops(&[RETURN])
        }
        _ => None,
    }
}

/// An accessor, or the `equals`, `hashCode` or `toString` that a record gets for free.
fn record_member(body: Body, method: &Member) -> Option<()> {
    let mut code = body.at(0);
    code.this()?;
    if let Some(field) = code.maybe(|code| code.member(GETFIELD)) {
        require(field.name == method.name && method.descriptor.starts_with(b"()"))?;
    } else {
        code.maybe(|code| code.op(ALOAD));
        let pool = &body.class.pool;
        let site = code.op(INVOKEDYNAMIC)?.constant()?;
        let Constant::Dynamic { bootstrap, .. } = pool.get(site) else { return None };
        let maker = pool.handle(*body.class.bootstraps.get(usize::from(bootstrap))?.first()?).ok()?;
        require(maker.owner == b"java/lang/runtime/ObjectMethods" && pool.member(site).ok()?.name == method.name)?;
    }
    require(code.any()?.is_return())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use suitescope_specimens::java;

    use crate::coverage::filters::tests::check;

    #[test]
    fn what_an_enum_or_a_record_gets_for_free_does_not_count() {
        let specimen = java(
            r#"
            enum E { X }
            record R(int x) {}
        "#,
        );
        check(
            specimen,
            expect![[r#"
            E.values does not count
            E.valueOf does not count
            E.<init> does not count
            R.toString does not count
            R.hashCode does not count
            R.equals does not count
            R.x does not count"#]],
        );
    }

    #[test]
    fn what_is_written_in_its_place_counts() {
        let specimen = java(
            r#"
            enum E { X; E() { toString(); } static E valueOf(int x) { return X; } }
            record R(int x, int y) {
                public int x() { return y; }
                public int y() { return -y; }
                public String toString() { return ""; }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            E.values does not count
            E.valueOf does not count
            R.hashCode does not count
            R.equals does not count"#]],
        );
    }

    #[test]
    fn a_private_constructor_counts_only_if_it_does_something() {
        let specimen = java(
            r#"
            class Empty { private Empty() {} }
            class Busy { private Busy() { toString(); } }
            class Open { Open() {} }
        "#,
        );
        check(specimen, expect!["Empty.<init> does not count"]);
    }

    #[test]
    fn what_is_marked_as_generated_does_not_count() {
        let specimen = java(
            r#"
            @interface AutoGenerated {}
            @interface Generator {}
            @AutoGenerated class A { void whole() {} }
            class B { @AutoGenerated void marked() {} @Generator void other() {} }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            A.<init> does not count
            A.whole does not count
            B.marked does not count"#]],
        );
    }

    #[test]
    fn the_table_behind_a_switch_on_an_enum_does_not_count() {
        let specimen = java(
            r#"
            class A {
                void m(Thread.State state) {
                    switch (state) { case NEW: toString(); }
                }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            switch (state) { case NEW: toString(); } // 8 of 8 count, decisions [2]
            A$1.<clinit> does not count"#]],
        );
    }
}
