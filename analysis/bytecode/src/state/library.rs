//! What calls into the JDK and other libraries do to the objects that they get, as far as their names tell.

use suitescope_classfile::op::{INVOKEDYNAMIC, INVOKESTATIC};
use suitescope_classfile::{ClassFile, Code, MemberRef};

/// Their objects cannot change, or hold nothing that a later test would ask for.
const INERT: [&str; 17] = [
    "java/io/File",
    "java/io/PrintStream",
    "java/lang/Boolean",
    "java/lang/Character",
    "java/lang/Class",
    "java/lang/Enum",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Object",
    "java/lang/String",
    "java/math/",
    "java/nio/charset/",
    "java/nio/file/Path",
    "java/time/",
    "java/util/Locale",
    "java/util/regex/",
    "java/util/stream/",
];
/// How the names of the methods begin that change a collection or an atomic.
const CHANGERS: [&str; 16] = [
    "accumulate",
    "add",
    "clear",
    "compareAndSet",
    "compute",
    "decrement",
    "getAnd",
    "increment",
    "lazySet",
    "load",
    "merge",
    "put",
    "remove",
    "replace",
    "set",
    "update",
];
/// Likewise for a method that may change what a whole JVM shares.
const REGISTRARS: [&str; 9] = ["add", "clear", "getProperties", "install", "put", "register", "remove", "set", "start"];
/// Their instance methods change just that instance, and their static ones nothing but their arguments.
const SELF_CONTAINED: [&str; 7] =
    ["java/io/", "java/lang/String", "java/lang/ThreadLocal", "java/nio/", "java/text/", "java/util/", "kotlin/"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// It changes nothing, and its result is no part of its receiver.
    None,
    /// It changes nothing, and may give a part of its receiver.
    Reads,
    /// It stores its last argument in the argument at this position, the receiver being the first.
    Stores(usize),
    /// It adds to a `StringBuilder`, or reads one, and may give it back.
    Builds,
    /// It puts an object on a stack or a queue. That is how a pool takes back scratch space, which each user overwrites.
    Pools,
    /// It may fill its receiver through a callback, as a cache does.
    Unknown,
}

fn starts_with_any(name: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start.as_bytes()))
}

/// A pooled `StringBuilder` is scratch space, which each user empties.
pub(super) fn is_scratch(descriptor: &[u8]) -> bool {
    descriptor == b"Ljava/lang/StringBuilder;" || descriptor == b"Ljava/lang/StringBuffer;"
}

/// Whether a call gives a collection that is empty for good.
pub(super) fn gives_nothing(callee: MemberRef) -> bool {
    let is_empty_of = callee.name == b"of" && callee.descriptor.starts_with(b"()");
    callee.owner.starts_with(b"java/util/") && (is_empty_of || callee.name.starts_with(b"empty"))
}

pub(super) fn effect(op: u8, callee: MemberRef) -> Effect {
    let is_logger = callee.owner.ends_with(b"Logger") || callee.owner.ends_with(b"/Log");
    let is_collection = callee.owner.starts_with(b"java/util/") && !callee.owner.starts_with(b"java/util/function/");
    match (op, callee.name) {
        (INVOKESTATIC, b"arraycopy") => Effect::Stores(2),
        (INVOKESTATIC, b"addAll" | b"fill" | b"setAll" | b"sort") => Effect::Stores(0),
        (INVOKESTATIC | INVOKEDYNAMIC, _) | (_, b"clone" | b"<init>") => Effect::None,
        _ if matches!(callee.owner, b"java/lang/StringBuilder" | b"java/lang/StringBuffer") => Effect::Builds,
        _ if is_collection && starts_with_any(callee.name, &["push", "offer"]) => Effect::Pools,
        // `ClassValue` starts as `Class` does.
        _ if is_logger || starts_with_any(callee.owner, &INERT) && callee.owner != b"java/lang/ClassValue" => {
            Effect::None
        }
        _ if starts_with_any(callee.name, &CHANGERS) => Effect::Stores(0),
        _ if is_collection => Effect::Reads,
        _ => Effect::Unknown,
    }
}

/// Whether the code may change what lies outside the project, such as a system property or a library's registry.
pub fn sets_global_state(class: &ClassFile, code: &Code, is_projects: impl Fn(&[u8]) -> bool) -> bool {
    code.instructions.iter().filter(|instruction| instruction.is_call()).any(|call| {
        let Some(callee) = call.constant().and_then(|constant| class.pool.member(constant).ok()) else { return false };
        let is_default = callee.name == b"setDefault" || callee.owner.starts_with(b"java/util/logging/");
        let is_contained = starts_with_any(callee.owner, &SELF_CONTAINED) && !is_default;
        let is_procedure = call.op == INVOKESTATIC && callee.descriptor.ends_with(b")V") && callee.name != b"arraycopy";
        let may_register = is_procedure || starts_with_any(callee.name, &REGISTRARS);
        call.op != INVOKEDYNAMIC && may_register && !is_contained && !is_projects(callee.owner)
    })
}
