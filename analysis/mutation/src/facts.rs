//! What a method's code says about the state that it may leave behind or depend on.

use std::collections::BTreeSet;

use suitescope_classfile::op::*;
use suitescope_classfile::{Constant, MemberRef, descriptor, text};

use crate::body::Body;

/// A type that shows in a signature wherever files are handled, by any library.
const FILE_TYPES: [&str; 5] =
    ["java/io/File", "java/nio/file/", "java/io/RandomAccessFile", "java/lang/Process", "java/util/jar/JarFile"];
/// These open a file by its name.
const FILE_WRITERS: [&[u8]; 3] = [b"java/io/PrintWriter", b"java/io/PrintStream", b"java/util/Formatter"];
/// They keep the state of their objects where no snapshot of static fields finds it.
const KEEPS_STATE_ASIDE: [&str; 5] =
    ["org/mockito/", "org/easymock/", "org/jmock/", "io/mockk/", "java/lang/ClassValue"];

/// A static field of the project, or a setting of the whole JVM.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Variable {
    Field { owner: String, name: String },
    Properties,
    Locale,
    TimeZone,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub uses_files: bool,
    pub keeps_state_aside: bool,
    pub reads: BTreeSet<Variable>,
    pub writes: BTreeSet<Variable>,
    /// The internal names of the classes that it names, also in a string.
    pub names: BTreeSet<String>,
}

impl Facts {
    pub fn of(body: Body) -> Self {
        let (mut facts, pool) = (Self::default(), &body.class.pool);
        for (position, instruction) in body.instructions() {
            let Some(constant) = instruction.constant() else { continue };
            match pool.get(constant) {
                Constant::Class(_) => facts.name(pool.class(constant).unwrap_or_default()),
                Constant::String(string) => facts.name_in_text(pool.utf8(string).unwrap_or_default()),
                _ => {
                    let handles = body.class.handles_of(constant).map(|handle| (INVOKESTATIC, handle));
                    let own = body.member(position).map(|member| (instruction.op, member));
                    own.into_iter().chain(handles).for_each(|(op, member)| facts.note(op, member));
                }
            }
        }
        facts
    }

    fn name(&mut self, class: &[u8]) {
        let class = if class.starts_with(b"[") { descriptor::class_in(class).unwrap_or_default() } else { class };
        if !class.starts_with(b"java/") {
            self.names.insert(text(class).into());
        }
    }

    fn name_in_text(&mut self, string: &[u8]) {
        if string.contains(&b'.') && !string.contains(&b' ') {
            self.names.insert(text(string).replace('.', "/"));
        }
    }

    fn note(&mut self, op: u8, member: MemberRef) {
        self.name(member.owner);
        let (owner, signature) = (text(member.owner), text(member.descriptor));
        let opens_by_name = FILE_WRITERS.contains(&member.owner)
            && member.name == b"<init>"
            && signature.starts_with("(Ljava/lang/String;");
        self.uses_files |= opens_by_name || FILE_TYPES.iter().any(|it| owner.contains(it) || signature.contains(it));
        self.keeps_state_aside |= KEEPS_STATE_ASIDE.iter().any(|prefix| owner.starts_with(prefix))
            || owner.ends_with("ThreadLocal") && member.name == b"set";

        let field = || Variable::Field { owner: owner.to_string(), name: text(member.name).into() };
        match (op, &*owner, member.name) {
            (GETSTATIC, ..) => self.reads.insert(field()),
            (PUTSTATIC, ..) => self.writes.insert(field()),
            (_, "java/lang/System", b"setProperty" | b"clearProperty" | b"setProperties") => {
                self.writes.insert(Variable::Properties)
            }
            (_, "java/lang/System", b"getProperty" | b"getProperties")
            | (_, "java/lang/Boolean", b"getBoolean")
            | (_, "java/lang/Integer", b"getInteger")
            | (_, "java/lang/Long", b"getLong") => self.reads.insert(Variable::Properties),
            (_, "java/util/Locale", b"setDefault") => self.writes.insert(Variable::Locale),
            (_, "java/util/Locale", b"getDefault") => self.reads.insert(Variable::Locale),
            (_, "java/util/TimeZone", b"setDefault") => self.writes.insert(Variable::TimeZone),
            (_, "java/util/TimeZone", b"getDefault") | (_, "java/time/ZoneId", b"systemDefault") => {
                self.reads.insert(Variable::TimeZone)
            }
            _ => false,
        };
    }
}
