//! Recognises whole methods that Kotlin writes for Java's sake, or for serialisation.

use suitescope_classfile::op::*;
use suitescope_classfile::{Annotation, access};

use super::super::Filtered;
use super::super::pattern::{Body, require};

const GIVES_SERIALIZER: &[u8] = b"()Lkotlinx/serialization/KSerializer;";

pub fn hide_whole_method(body: Body, filtered: &mut Filtered) {
    let kinds = [
        enum_entries,
        overload,
        static_twin,
        boxed_member,
        exposed_twin,
        inherited_default,
        serializer_getter,
        serialization_helper,
    ];
    if kinds.iter().any(|kind| kind(body).is_some()) {
        filtered.hide(0..body.length());
    }
}

fn enum_entries(Body { class, method, .. }: Body) -> Option<()> {
    require(class.superclass == Some(b"java/lang/Enum") && method.name == b"getEntries")?;
    require(method.descriptor == b"()Lkotlin/enums/EnumEntries;")
}

/// What `@JvmOverloads` adds: a call with the defaults, and a `return` that alone has a line.
fn overload(body: Body) -> Option<()> {
    let call = body.length().checked_sub(2)?;
    require(body.get(call)?.line == 0 && body.is(call + 1, RETURN))?;
    let is_function = body.at(call).member(INVOKESTATIC).is_some_and(|called| called.name.ends_with(b"$default"));
    let constructor = body.at(call).member(INVOKESPECIAL);
    require(is_function || constructor?.descriptor.ends_with(super::defaults::CONSTRUCTOR_ENDING))
}

/// What `@JvmStatic` adds to the class for a function of its companion.
fn static_twin(body: Body) -> Option<()> {
    let field = body.at(0).member(GETSTATIC)?;
    require(field.owner == body.class.name && field.name == b"Companion" && !body.get(0)?.starts_line)?;
    // JaCoCo counts one that names its parameters, and totals are to be equal.
    require(body.code.attributes.iter().all(|it| it.name != b"LocalVariableTable" || it.data == [0, 0]))?;
    require(body.method.is(access::STATIC) && body.is_annotated("Lkotlin/jvm/JvmStatic;"))
}

/// A value class has its code in static methods, which the others only call.
fn boxed_member(Body { class, method, .. }: Body) -> Option<()> {
    require(!method.is(access::STATIC))?;
    require(Annotation::all(&class.attributes, &class.pool).iter().any(|it| it.descriptor == b"Lkotlin/jvm/JvmInline;"))
}

/// What `@JvmExposeBoxed` adds: it unboxes an argument, or boxes the result.
fn exposed_twin(body: Body) -> Option<()> {
    require(body.is_annotated("Lkotlin/jvm/JvmExposeBoxed;"))?;
    let is_twin = (1..body.length()).find_map(|at| match body.called_at(at)?.name {
        b"unbox-impl" => Some(body.is(at - 1, ALOAD)),
        b"box-impl" => Some(body.is(at + 1, ARETURN)),
        _ => None,
    });
    require(is_twin?)
}

/// It only calls an interface's own body, in or from the class `DefaultImpls`.
fn inherited_default(body: Body) -> Option<()> {
    const HOLDER: &[u8] = b"$DefaultImpls";
    let mut calls = (0..body.length()).filter_map(|at| body.called_at(at));
    if body.class.name.ends_with(HOLDER) && calls.any(|it| it.name.starts_with(b"access$") && it.name.ends_with(b"$jd"))
    {
        return Some(());
    }
    let mut code = body.at(0);
    code.this()?;
    require(code.member(INVOKESTATIC)?.owner.ends_with(HOLDER))
}

/// The `serializer()` of a `@Serializable` class.
fn serializer_getter(body: Body) -> Option<()> {
    require(body.method.name == b"serializer" && body.method.descriptor == GIVES_SERIALIZER)?;
    let mut code = body.at(0);
    if code.maybe(|code| code.this()).is_some() {
        require(code.member(INVOKESPECIAL)?.name == b"get$cachedSerializer")?;
        return code.ops(&[ARETURN]);
    }
    require(code.member(GETSTATIC)?.name == b"INSTANCE" && body.class.name.ends_with(b"$Companion"))?;
    code.ops(&[CHECKCAST, ARETURN])?;
    // One that somebody wrote has a line of its own. This has that of the companion, if the companion has one.
    let constructor = body.class.methods.iter().find(|it| it.name == b"<init>" && it.descriptor == b"()V")?;
    let constructor = body.class.code(constructor).ok()??;
    let companions_line = constructor.instructions.iter().map(|it| it.line).find(|&line| line != 0);
    require(companions_line.is_none_or(|line| line == body.code.instructions[0].line))
}

fn serialization_helper(Body { method, .. }: Body) -> Option<()> {
    let getters = ["get$cachedSerializer", "_init_$_anonymous_", "_childSerializers$_anonymous_"];
    let is_getter = getters.iter().any(|start| method.name.starts_with(start.as_bytes()));
    let is_constructor = method.descriptor.ends_with(b"/serialization/internal/SerializationConstructorMarker;)V");
    require(method.is(access::SYNTHETIC))?;
    require(
        is_getter && method.descriptor == GIVES_SERIALIZER || is_constructor || method.name.starts_with(b"write$Self$"),
    )
}
