//! What one method's code does to shared state.

use std::collections::BTreeSet;
use std::sync::Arc;

use suitescope_bytecode::state::{self, Field, Fills, Graph, Node};
use suitescope_classfile::op::{GETSTATIC, INVOKESTATIC, LDC, PUTSTATIC};
use suitescope_classfile::{ClassFile, Constant, Instruction, MemberRef, text};

use super::table::{Place, State, Weight};

/// How many calls deep a cache's filler is followed.
const FILLER_DEPTH: usize = 3;
/// Objects of these types change by calls whose names do not say so.
const CONSUMABLE: [&str; 8] =
    ["Builder;", "Buffer;", "Deque;", "Iterator;", "LinkedList;", "Queue;", "/Random;", "/Stack;"];
const FILE_CLASSES: [&str; 3] = ["java/io/File", "java/io/RandomAccessFile", "java/nio/file/Files"];
const FILE_CHANGERS: [&str; 9] =
    ["copy", "create", "delete", "mkdir", "move", "newBufferedWriter", "newOutputStream", "renameTo", "write"];
/// How the static methods start by which a library is configured, or a field is set by its name.
const REGISTRARS: [&str; 8] =
    ["addProvider", "deregister", "install", "mockStatic", "put", "register", "set", "writeStatic"];

/// An instruction that may write.
pub(super) struct Writing<'a> {
    pub position: u32,
    pub state: State,
    /// The class that declares the field, if it is one.
    pub owner: Option<&'a [u8]>,
    /// If the instruction ran.
    pub weight: Weight,
    pub place: Place,
}

#[derive(Default)]
pub(super) struct MethodTouches<'a> {
    pub reads: BTreeSet<State>,
    pub writings: Vec<Writing<'a>>,
    /// The classes that are initialised before it is done.
    pub initialises: BTreeSet<&'a [u8]>,
}

/// By node.
pub(super) fn of_methods<'a>(graph: &Graph<'_, 'a>) -> Vec<MethodTouches<'a>> {
    let fills = Fills::of(graph);
    let mut all: Vec<_> = (0..graph.methods.len()).map(|node| of_method(graph, &fills, node)).collect();
    // Only the first test to ask a cache runs its filler, but each depends on what that reads.
    for node in 0..all.len() {
        if all[node].writings.iter().any(|writing| writing.weight == Weight::Guarded) {
            let reads: Vec<State> = callees(graph, node).into_iter().flat_map(|it| all[it].reads.clone()).collect();
            all[node].reads.extend(reads);
        }
    }
    all
}

fn callees(graph: &Graph, start: Node) -> BTreeSet<Node> {
    let (mut reached, mut latest) = (BTreeSet::new(), vec![start]);
    for _ in 0..FILLER_DEPTH {
        let methods = latest.iter().map(|&node| &graph.methods[node]);
        let called = methods.flat_map(|it| it.code.instructions.iter().flat_map(|call| graph.callees(it.class, call)));
        latest = called.filter(|&node| reached.insert(node)).collect();
    }
    reached
}

fn of_method<'a>(graph: &Graph<'_, 'a>, fills: &Fills<'_, '_, 'a>, node: Node) -> MethodTouches<'a> {
    let method = &graph.methods[node];
    let (class, instructions) = (method.class, &method.code.instructions);
    let file: Arc<str> = class.source_path().into();
    let writing = |position: u32, state, owner, weight| {
        let place = Place { file: file.clone(), line: instructions[position as usize].line.into() };
        Writing { position, state, owner, weight, place }
    };
    let mut touches = MethodTouches::default();
    touches.initialises.extend(graph.classes.ancestry(class.name).iter().map(|class| class.name));
    let mut fields_read = Vec::<(u32, Field)>::new();
    for (position, instruction) in (0..).zip(instructions) {
        let Some(member) = instruction.constant().and_then(|constant| class.pool.member(constant).ok()) else {
            continue;
        };
        if instruction.op == GETSTATIC
            && let Some(field) = graph.field_of(class, instruction)
        {
            fields_read.push((position, field));
            touches.reads.insert(state_of(field));
            touches.initialises.insert(field.owner);
            if CONSUMABLE.iter().any(|ending| member.descriptor.ends_with(ending.as_bytes())) {
                touches.writings.push(writing(position, state_of(field), Some(field.owner), Weight::Possible));
            }
        } else if instruction.is_call() && graph.classes.class(member.owner).is_none() {
            if starts_with_any(member.owner, &FILE_CLASSES) {
                touches.reads.insert(State::Files);
            }
            let written = written_by_call(instruction, member, || first_string(class, instructions, instruction.line));
            touches.writings.extend(written.map(|(state, weight)| writing(position, state, None, weight)));
        }
    }
    // The compiler's own fields, such as the table of a switch, hold nothing of a test's.
    for state::Assignment { at: position, field } in fills.assignments(node).filter(|it| !it.field.name.contains(&b'$'))
    {
        let looks = fields_read.iter().filter(|&&(at, read)| at < position && read == field).count();
        // To store into the object in a field, the code has to get that first.
        let needed_looks = usize::from(instructions[position as usize].op != PUTSTATIC);
        let weight = if looks > needed_looks { Weight::Guarded } else { Weight::Plain };
        touches.writings.push(writing(position, state_of(field), Some(field.owner), weight));
    }
    touches
}

fn state_of(field: Field) -> State {
    State::Field(field.id().into())
}

/// Runs show which properties and locales are left changed, so a call that sets one is only possibly a write.
fn written_by_call(
    call: &Instruction,
    callee: MemberRef,
    first_string: impl FnOnce() -> Option<String>,
) -> Option<(State, Weight)> {
    let opens_for_writing = matches!(callee.owner, b"java/io/FileOutputStream" | b"java/io/FileWriter");
    Some(match (callee.owner, callee.name) {
        (b"java/lang/System", b"setProperty" | b"clearProperty" | b"setProperties" | b"getProperties") => {
            let named = first_string().map(|name| State::Global(format!("property:{name}").into()));
            (named.unwrap_or(State::SomeProperty), Weight::Possible)
        }
        (b"java/util/Locale", b"setDefault") => (State::Global("locale".into()), Weight::Possible),
        (b"java/util/TimeZone", b"setDefault") => (State::Global("time-zone".into()), Weight::Plain),
        (_, b"<init>") if opens_for_writing => (State::Files, Weight::Guarded),
        (owner, name) if starts_with_any(owner, &FILE_CLASSES) && starts_with_any(name, &FILE_CHANGERS) => {
            (State::Files, Weight::Guarded)
        }
        (b"java/lang/Thread", b"interrupt" | b"setContextClassLoader") => (State::Unseen, Weight::Guarded),
        (_, b"setAccessible") => return None,
        (b"java/lang/reflect/Field" | b"java/util/logging/Logger", name) if name.starts_with(b"set") => {
            (State::Unseen, Weight::Guarded)
        }
        (_, name) if call.op == INVOKESTATIC && starts_with_any(name, &REGISTRARS) => (State::Unseen, Weight::Guarded),
        _ => return None,
    })
}

/// The first string that a line loads.
fn first_string(class: &ClassFile, instructions: &[Instruction], line: u16) -> Option<String> {
    let mut loads = instructions.iter().filter(|instruction| instruction.line == line && instruction.op == LDC);
    loads.find_map(|load| match class.pool.get(load.constant()?) {
        Constant::String(string) => Some(text(class.pool.utf8(string).ok()?).into_owned()),
        _ => None,
    })
}

fn starts_with_any(name: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start.as_bytes()))
}
