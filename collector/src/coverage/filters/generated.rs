//! Recognises whole methods that nobody wrote.

use suitescope_classfile::op::*;
use suitescope_classfile::{Annotation, Constant, Member, access};

use super::pattern::Body;

pub fn is_generated(body: Body, method: &Member) -> bool {
    let class = body.class;
    let is_marked = [&class.attributes, &method.attributes].into_iter().any(|attributes| {
        Annotation::all(attributes, &class.pool).iter().any(|annotation| {
            let simple_name = annotation.descriptor.rsplit(|byte| b"/$".contains(byte)).next().unwrap_or_default();
            simple_name.windows(9).any(|word| word == b"Generated")
        })
    });
    let has_no_source = || match class.is_kotlin() {
        true => body.code.instructions.iter().all(|instruction| instruction.line == 0),
        false => method.is(access::SYNTHETIC) && method.name == b"<clinit>",
    };
    let is_boilerplate = || match class.superclass {
        Some(b"java/lang/Enum") => enum_member(body, method),
        Some(b"java/lang/Record") => record_member(body, method),
        _ => None,
    };
    is_marked
        || class.is(access::SYNTHETIC)
        || has_no_source()
        || is_boilerplate().or_else(|| private_empty_constructor(body, method)).is_some()
}

fn private_empty_constructor(body: Body, method: &Member) -> Option<()> {
    (method.is(access::PRIVATE) && method.name == b"<init>" && method.descriptor == b"()V").then_some(())?;
    let mut code = body.at(0);
    code.this()?;
    let called = code.member(INVOKESPECIAL)?;
    (Some(called.owner) == body.class.superclass && called.descriptor == b"()V").then_some(())?;
    code.ops(&[RETURN])
}

fn enum_member(body: Body, method: &Member) -> Option<()> {
    let returns_own_type = |head: &[u8]| method.descriptor == [head, body.class.name, b";"].concat();
    match method.name {
        b"values" => returns_own_type(b"()[L").then_some(()),
        b"valueOf" => returns_own_type(b"(Ljava/lang/String;)L").then_some(()),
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
        (field.name == method.name && method.descriptor.starts_with(b"()")).then_some(())?;
    } else {
        code.maybe(|code| code.op(ALOAD));
        let pool = &body.class.pool;
        let site = code.op(INVOKEDYNAMIC)?.constant()?;
        let Constant::Dynamic { bootstrap, .. } = pool.get(site) else { return None };
        let maker = pool.handle(*body.class.bootstraps.get(usize::from(bootstrap))?.first()?).ok()?;
        (maker.owner == b"java/lang/runtime/ObjectMethods" && pool.member(site).ok()?.name == method.name)
            .then_some(())?;
    }
    code.any()?.is_return().then_some(())
}
