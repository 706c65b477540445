//! Recognises what AspectJ's weaver makes of methods and of around advice.

use crate::{Annotation, ClassFile, Member, access, descriptor};

const MOVED_BODY: &[u8] = b"_aroundBody";

/// Whether this is where the weaver moved the code that it advised: `add_aroundBody0`.
pub fn is_moved_body(method_name: &[u8]) -> bool {
    let digits = method_name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0 && method_name[..method_name.len() - digits].ends_with(MOVED_BODY)
}

/// The classes whose around advice may have been copied into this one. Each copy takes its aspect as a parameter.
pub fn inlined_aspects<'a>(class: &ClassFile<'a>) -> impl Iterator<Item = &'a [u8]> {
    let is_copy = |method: &&Member| {
        method.is(access::SYNTHETIC) && method.name.strip_suffix(b"$advice").is_some_and(is_moved_body)
    };
    let parameters = class.methods.iter().filter(is_copy).flat_map(|method| descriptor::parameters(method.descriptor));
    parameters.filter_map(descriptor::class_in)
}

/// In AspectJ's own language, or by annotation.
pub fn is_around_advice(class: &ClassFile, method: &Member) -> bool {
    let is_around = |annotation: &Annotation| annotation.descriptor == b"Lorg/aspectj/lang/annotation/Around;";
    method.name.starts_with(b"ajc$around$") || Annotation::all(&method.attributes, &class.pool).iter().any(is_around)
}

#[cfg(test)]
mod tests {
    use super::is_moved_body;

    #[test]
    fn a_moved_body_ends_in_its_number() {
        let names = ["add_aroundBody0", "add_aroundBody12", "add_aroundBody1$advice", "add_aroundBody", "add0"];
        assert_eq!(names.map(|name| is_moved_body(name.as_bytes())), [true, true, false, false, false]);
    }
}
