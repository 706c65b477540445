//! Rewrites a class so that it tells which marks it passes, counts its steps, and asks the switch at each site.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_bytecode::hierarchy;
use suitescope_classfile::edit::{Asm, ClassEditor, Skip, Splice};
use suitescope_classfile::op::*;
use suitescope_classfile::{
    ClassFile, Constant, Member, MemberRef, Operand, Result, access, descriptor, internal_name,
};
use suitescope_profile::ModuleIndex;

use crate::body::Body;
use crate::program::{Class, Mark, Program};
use crate::sites::{self, BOXED_BOOLEAN, EMPTY, Site};

const SWITCH: &[u8] = b"dev/suitescope/runner/Switch";
/// The most that a piece adds to the stack.
const STACK: u16 = 3;
/// The types of a family of instructions, in its order.
const FAMILY: [char; 4] = ['I', 'J', 'F', 'D'];

/// The classes that one module's tests can load, woven.
pub struct Weaving<'p> {
    pub(crate) program: &'p Program,
    pub(crate) classes: Vec<Woven<'p>>,
    /// The sites that their methods had no room for, ascending.
    pub left_out: Vec<Mark>,
}

pub(crate) struct Woven<'p> {
    pub class: &'p Class,
    pub bytes: Vec<u8>,
    /// Whether it has static fields that can change, but no initialiser.
    pub has_bare_statics: bool,
    /// The marks of the supertypes that the JVM initialises with it.
    pub initialized_with: Vec<Mark>,
    left_out: Vec<Mark>,
}

/// A module's classes, by internal name.
struct Neighbours<'p>(FxHashMap<Vec<u8>, (Mark, ClassFile<'p>)>);

impl<'p> Weaving<'p> {
    pub fn new(program: &'p Program, module: ModuleIndex, wants_site: &(dyn Fn(Mark) -> bool + Sync)) -> Self {
        let visible: Vec<_> = program.visible[module as usize].iter().map(|&at| &program.classes[at]).collect();
        let parse = |class: &&'p Class| {
            Some((internal_name(&class.name), (class.marks.start, ClassFile::parse(&class.bytes).ok()?)))
        };
        let neighbours = Neighbours(visible.par_iter().filter_map(parse).collect());
        let classes: Vec<_> = visible.par_iter().filter_map(|class| weave(class, &neighbours, wants_site)).collect();
        Self { program, left_out: classes.iter().flat_map(|woven| &woven.left_out).copied().collect(), classes }
    }
}

fn weave<'p>(class: &'p Class, neighbours: &Neighbours, wants_site: &dyn Fn(Mark) -> bool) -> Option<Woven<'p>> {
    let (_, file) = neighbours.0.get(&internal_name(&class.name))?;
    let mut by_method = vec![Vec::new(); class.methods.len()];
    for (mark, (method, site)) in class.marked_sites().filter(|&(mark, _)| wants_site(mark)) {
        by_method[method].push((mark, site));
    }
    let mut weaver = Weaver { editor: ClassEditor::new(file), class_mark: class.marks.start, neighbours };
    let mut left_out = Vec::new();
    for (position, (method, sites)) in file.methods.iter().zip(&by_method).enumerate() {
        let Ok(Some(code)) = file.code(method) else { continue };
        let mut count = sites.len();
        while weaver.weave(Body { class: file, method, code: &code }, position, &sites[..count]).is_err() && count > 0 {
            count /= 2;
        }
        left_out.extend(sites[count..].iter().map(|&(mark, _)| mark));
    }
    let can_change = |field: &Member| field.is(access::STATIC) && !field.is(access::FINAL);
    Some(Woven {
        class,
        bytes: weaver.editor.finish().unwrap_or_else(|| class.bytes.clone()),
        has_bare_statics: !has_initializer(file) && file.fields.iter().any(can_change),
        initialized_with: neighbours.initialized_with(file),
        left_out,
    })
}

fn has_initializer(class: &ClassFile) -> bool {
    class.method(b"<clinit>", b"()V").is_some()
}

impl<'p> Neighbours<'p> {
    fn initialized_with(&self, class: &ClassFile<'p>) -> Vec<Mark> {
        let has_default_method = |it: &ClassFile| it.methods.iter().any(|it| !it.is(access::ABSTRACT | access::STATIC));
        let is_initialized = |it: &ClassFile| !it.is(access::INTERFACE) || has_default_method(it);
        let supertypes = hierarchy(class, &|name| Some(self.0.get(name)?.1.bytes)).into_iter().skip(1);
        let supertypes = supertypes.filter(|it| !class.is(access::INTERFACE) && is_initialized(it));
        supertypes.filter_map(|it| Some(self.0.get(it.name)?.0)).collect()
    }

    /// The mark of the class whose static state the instruction may use without entering a method of it.
    fn used_by(&self, body: Body, position: u32) -> Option<Mark> {
        let instruction = body.get(position)?;
        match instruction.op {
            GETSTATIC | PUTSTATIC => {
                let field = body.member(position)?;
                self.declaring(field.owner, field.name, 0)
            }
            // A literal is how reflection gets at a class.
            LDC if matches!(body.class.pool.get(instruction.constant()?), Constant::Class(_)) => {
                let (mark, class) = self.0.get(body.class.pool.class(instruction.constant()?).ok()?)?;
                has_initializer(class).then_some(*mark)
            }
            _ => None,
        }
    }

    fn declaring(&self, owner: &[u8], field: &[u8], depth: usize) -> Option<Mark> {
        // Class files can name each other as supertypes in a circle.
        let (mark, class) = self.0.get(owner).filter(|_| depth <= self.0.len().min(100))?;
        if class.fields.iter().any(|own| own.name == field) {
            return Some(*mark);
        }
        class.supertypes().find_map(|supertype| self.declaring(supertype, field, depth + 1))
    }
}

struct Weaver<'c, 'a> {
    editor: ClassEditor<'c, 'a>,
    class_mark: Mark,
    neighbours: &'c Neighbours<'a>,
}

impl<'a> Weaver<'_, 'a> {
    /// After an error the method is as it was.
    fn weave(&mut self, body: Body<'_, 'a>, position: usize, sites: &[(Mark, &Site)]) -> Result<usize> {
        let mut splice = Splice { stack: STACK, ..Splice::default() };
        if body.method.name == b"<clinit>" {
            splice.prologue = self.tell("beginInitializer", self.class_mark)?;
            splice.add_before_returns(body.code, &self.tell("endInitializer", self.class_mark)?);
            splice.on_throw = Some(self.tell("failInitializer", self.class_mark)?);
        }
        splice.prologue.0.extend(self.tell("enter", self.class_mark + 1 + position as Mark)?.0);
        for (at, instruction) in body.instructions() {
            if instruction.targets().iter().any(|&target| target <= at) {
                splice.add_before(at, &self.call(Asm::default(), "turn", "()V")?);
            }
            if let Some(used) = self.neighbours.used_by(body, at).filter(|&used| used != self.class_mark) {
                splice.add_before(at, &self.tell("use", used)?);
            }
        }
        for &(mark, site) in sites {
            for &at in [site.instruction].iter().chain(&site.copies) {
                self.add_site(body, at, mark, &mut splice)?;
            }
        }
        self.editor.splice(position, body.code, &splice)
    }

    fn add_site(&mut self, body: Body, at: u32, mark: Mark, splice: &mut Splice) -> Result<()> {
        let instruction = &body.code.instructions[at as usize];
        let (op, start) = (instruction.op, Asm::default());
        let instead = match (op, &instruction.operand) {
            _ if instruction.is_conditional() => self.condition(op, mark)?,
            (_, _) if let Some(arithmetic) = sites::arithmetic(op) => {
                let left = FAMILY[usize::from(op - arithmetic.first)];
                let right = if (ISHL..=LUSHR).contains(&op) { 'I' } else { left };
                self.ask(start, arithmetic.name, &format!("({left}{right}I){left}"), mark)?
            }
            (INEG..=DNEG, _) => {
                self.ask(start, "negative", &format!("({0}I){0}", FAMILY[usize::from(op - INEG)]), mark)?
            }
            (_, &Operand::Increment { local, by }) => {
                self.ask(start.local(ILOAD, local).short(by), "add", "(III)I", mark)?.local(ISTORE, local)
            }
            (IRETURN..=ARETURN, _) => self.result(descriptor::return_type(body.method.descriptor), mark)?.op(op),
            _ => {
                let callee = body.class.pool.member(instruction.constant().unwrap_or_default())?;
                let skip =
                    Skip { condition: self.ask(start, "dropsCall", "(I)Z", mark)?, discard: discard(op, callee) };
                splice.skips.insert(at, skip);
                return Ok(());
            }
        };
        splice.instead.insert(at, instead);
        Ok(())
    }

    /// A test against zero or null becomes one of two values.
    fn condition(&mut self, op: u8, mark: Mark) -> Result<Asm> {
        let second = match op {
            IFEQ..=IFLE => Asm::default().op(ICONST_0),
            IFNULL | IFNONNULL => Asm::default().op(ACONST_NULL),
            _ => Asm::default(),
        };
        let signature = if op >= IF_ACMPEQ { "(Ljava/lang/Object;Ljava/lang/Object;I)Z" } else { "(III)Z" };
        self.ask(second, sites::comparison(op).name, signature, mark)
    }

    fn result(&mut self, declared: &[u8], mark: Mark) -> Result<Asm> {
        let start = Asm::default();
        match declared {
            b"Z" => self.ask(start, "truth", "(ZI)Z", mark),
            BOXED_BOOLEAN => self.ask(start, "truth", "(Ljava/lang/Boolean;I)Ljava/lang/Boolean;", mark),
            &[wide @ (b'J' | b'F' | b'D')] => self.ask(start, "result", &format!("({0}I){0}", char::from(wide)), mark),
            [_] => self.ask(start, "result", "(II)I", mark),
            _ => {
                let kind = EMPTY.iter().position(|(name, _)| name.as_bytes() == declared).map_or(-1, |at| at as i16);
                let class = if declared.starts_with(b"[") {
                    declared
                } else {
                    descriptor::class_in(declared).unwrap_or(declared)
                };
                let asked = self.ask(start.short(kind), "result", "(Ljava/lang/Object;II)Ljava/lang/Object;", mark)?;
                Ok(asked.with_constant(CHECKCAST, self.editor.class(class)?))
            }
        }
    }

    fn tell(&mut self, name: &str, mark: Mark) -> Result<Asm> {
        self.ask(Asm::default(), name, "(I)V", mark)
    }

    /// Calls a method of the switch, whose last argument is the mark.
    fn ask(&mut self, code: Asm, name: &str, signature: &str, mark: Mark) -> Result<Asm> {
        let code = code.int(&mut self.editor, mark as i32)?;
        self.call(code, name, signature)
    }

    fn call(&mut self, code: Asm, name: &str, signature: &str) -> Result<Asm> {
        let method = MemberRef { owner: SWITCH, name: name.as_bytes(), descriptor: signature.as_bytes() };
        Ok(code.with_constant(INVOKESTATIC, self.editor.method(method)?))
    }
}

/// Pops what the call would have taken.
fn discard(op: u8, callee: MemberRef) -> Asm {
    let receiver = (op != INVOKESTATIC).then_some(POP);
    let arguments =
        descriptor::parameters(callee.descriptor).map(|it| if descriptor::slots(it) == 2 { POP2 } else { POP });
    let mut pops: Vec<u8> = receiver.into_iter().chain(arguments).collect();
    pops.reverse();
    Asm(pops)
}
