//! Works out the frames around one instruction, by following the code from the last frame before it.
//!
//! Every place where two ways join has a frame already, so this never has to find a common supertype.

use std::borrow::Cow;

use super::ClassEditor;
use super::frames::{DOUBLE, FLOAT, Frame, INTEGER, LONG, NULL, TOP, Type, UNINITIALIZED_THIS};
use crate::op::*;
use crate::{ClassFile, Code, Constant, Instruction, Operand, Result, descriptor};

/// The types of a family of instructions, in its order.
const FAMILY: [u8; 4] = [INTEGER, LONG, FLOAT, DOUBLE];
/// The results of `i2l` to `i2s`.
const CONVERTED: &[u8; 15] = b"JFDIFDIJDIJFIII";
/// The element types of `newarray`, from 4 on.
const ELEMENTS: &[u8; 8] = b"ZCFDBSIJ";

/// What one slot holds. A long or a double is followed by a `TOP`.
#[derive(Clone, PartialEq)]
enum Slot<'a> {
    Plain(u8),
    /// An internal name, or an array's descriptor.
    Class(Cow<'a, [u8]>),
    Uninitialized(u32),
}

struct State<'c, 'a> {
    class: &'c ClassFile<'a>,
    code: &'c Code<'a>,
    locals: Vec<Slot<'a>>,
    stack: Vec<Slot<'a>>,
}

/// The frames before and after an instruction. `known` are the method's own, in order.
pub(super) fn frames_around<'a>(
    editor: &mut ClassEditor<'_, 'a>,
    code: &Code<'a>,
    initial: &Frame<'a>,
    known: &[(u32, Frame<'a>)],
    instruction: u32,
) -> Result<[Frame<'a>; 2]> {
    let last = known.iter().rfind(|(position, _)| *position <= instruction);
    let (start, frame) = last.map_or((0, initial), |(position, frame)| (*position, frame));
    let class = editor.class;
    let mut state =
        State { class, code, locals: slots_of(&frame.locals, class)?, stack: slots_of(&frame.stack, class)? };
    (start..instruction).try_for_each(|position| state.run(position))?;
    let before = state.frame(editor)?;
    state.run(instruction)?;
    Ok([before, state.frame(editor)?])
}

fn slots_of<'a>(types: &[Type<'a>], class: &ClassFile<'a>) -> Result<Vec<Slot<'a>>> {
    let mut slots = Vec::new();
    for &entry in types {
        let slot = match entry {
            Type::Object(constant) => Slot::Class(class.pool.class(constant)?.into()),
            other => Slot::of(other),
        };
        slot.push_on(&mut slots);
    }
    Ok(slots)
}

fn types_of<'a>(slots: &[Slot], editor: &mut ClassEditor) -> Result<Vec<Type<'a>>> {
    let (mut types, mut slots) = (Vec::new(), slots.iter());
    while let Some(slot) = slots.next() {
        types.push(match slot {
            Slot::Plain(tag) => Type::Plain(*tag),
            Slot::Class(name) => Type::Object(editor.class(name)?),
            Slot::Uninitialized(new) => Type::Uninitialized(*new),
        });
        if slot.is_wide() {
            slots.next();
        }
    }
    Ok(types)
}

impl<'a> Slot<'a> {
    fn of(entry: Type<'a>) -> Self {
        match entry {
            Type::Plain(tag) => Self::Plain(tag),
            Type::Named(name) => Self::Class(name.into()),
            Type::Uninitialized(new) => Self::Uninitialized(new),
            Type::Object(_) => Self::Plain(TOP),
        }
    }

    fn described(descriptor: &'a [u8]) -> Self {
        Self::of(Type::of(descriptor))
    }

    fn is_wide(&self) -> bool {
        matches!(self, Self::Plain(LONG | DOUBLE))
    }

    fn push_on(self, slots: &mut Vec<Self>) {
        let padding = self.is_wide().then_some(Self::Plain(TOP));
        slots.extend([self].into_iter().chain(padding));
    }

    /// An element of this array.
    fn element(&self) -> Self {
        match self {
            Self::Class(array) => {
                let element = array.get(1..).unwrap_or_default();
                let name = element.strip_prefix(b"L").and_then(|rest| rest.strip_suffix(b";"));
                Self::Class(name.unwrap_or(element).to_vec().into())
            }
            _ => Self::Plain(NULL),
        }
    }
}

impl<'a> State<'_, 'a> {
    fn frame(&self, editor: &mut ClassEditor) -> Result<Frame<'a>> {
        Ok(Frame { locals: types_of(&self.locals, editor)?, stack: types_of(&self.stack, editor)? })
    }

    fn run(&mut self, position: u32) -> Result<()> {
        let instruction = &self.code.instructions[position as usize];
        let (pops, pushes) = instruction.stack_effect(&self.class.pool)?;
        // A class of Java 6 may lack its frames. What we make of it is then wrong, and the JVM infers its own.
        let mut popped = self.stack.split_off(self.stack.len().saturating_sub(pops as usize));
        popped.resize(pops as usize, Slot::Plain(TOP));
        match instruction.op {
            ISTORE..=ASTORE => self.store(instruction.local().unwrap_or_default().into(), popped),
            DUP..=DUP2_X2 => {
                let copied = (pushes - pops) as usize;
                self.stack.extend_from_slice(&popped[popped.len() - copied..]);
                self.stack.extend(popped);
            }
            SWAP => self.stack.extend(popped.into_iter().rev()),
            INVOKESPECIAL if self.class.pool.member(constant_of(instruction))?.name == b"<init>" => {
                self.initialize(&popped[0])?;
            }
            _ if pushes > 0 => self.result(position, &popped)?.push_on(&mut self.stack),
            _ => {}
        }
        Ok(())
    }

    fn store(&mut self, local: usize, value: Vec<Slot<'a>>) {
        let end = local + value.len();
        self.locals.resize(self.locals.len().max(end), Slot::Plain(TOP));
        self.locals.splice(local..end, value);
        if local > 0 && self.locals[local - 1].is_wide() {
            self.locals[local - 1] = Slot::Plain(TOP);
        }
    }

    fn initialize(&mut self, object: &Slot<'a>) -> Result<()> {
        let name = match *object {
            Slot::Uninitialized(new) => self.class.pool.class(constant_of(&self.code.instructions[new as usize]))?,
            Slot::Plain(UNINITIALIZED_THIS) => self.class.name,
            _ => return Ok(()),
        };
        for slot in self.locals.iter_mut().chain(&mut self.stack).filter(|slot| *slot == object) {
            *slot = Slot::Class(name.into());
        }
        Ok(())
    }

    /// The one value that the instruction pushes.
    fn result(&self, position: u32, popped: &[Slot<'a>]) -> Result<Slot<'a>> {
        let (instruction, pool) = (&self.code.instructions[position as usize], &self.class.pool);
        let (op, constant) = (instruction.op, constant_of(instruction));
        let in_family = |first: u8, size: u8| Slot::Plain(FAMILY[usize::from((op - first) % size)]);
        Ok(match op {
            ACONST_NULL => Slot::Plain(NULL),
            LCONST_0 | LCONST_1 => Slot::Plain(LONG),
            FCONST_0..=FCONST_2 => Slot::Plain(FLOAT),
            DCONST_0 | DCONST_1 => Slot::Plain(DOUBLE),
            LDC => self.loaded(constant)?,
            ILOAD..=DLOAD => in_family(ILOAD, 4),
            ALOAD => {
                let local = usize::from(instruction.local().unwrap_or_default());
                self.locals.get(local).cloned().unwrap_or(Slot::Plain(TOP))
            }
            IALOAD..AALOAD => in_family(IALOAD, 4),
            AALOAD => popped[0].element(),
            IADD..=DNEG => in_family(IADD, 4),
            ISHL..=LXOR => in_family(ISHL, 2),
            I2L..=I2S => Slot::described(&CONVERTED[usize::from(op - I2L)..][..1]),
            GETSTATIC | GETFIELD => Slot::described(pool.member(constant)?.descriptor),
            INVOKEVIRTUAL..=INVOKEDYNAMIC => {
                Slot::described(descriptor::return_type(pool.member(constant)?.descriptor))
            }
            NEW => Slot::Uninitialized(position),
            NEWARRAY => {
                let Operand::Int(kind) = instruction.operand else { return Ok(Slot::Plain(TOP)) };
                let element = ELEMENTS.get((kind as usize).wrapping_sub(4)).copied().unwrap_or(b'I');
                Slot::Class(vec![b'[', element].into())
            }
            ANEWARRAY => match pool.class(constant)? {
                array @ [b'[', ..] => Slot::Class([b"[", array].concat().into()),
                name => Slot::Class([b"[L", name, b";"].concat().into()),
            },
            CHECKCAST | MULTIANEWARRAY => Slot::Class(pool.class(constant)?.into()),
            _ => Slot::Plain(INTEGER),
        })
    }

    fn loaded(&self, constant: u16) -> Result<Slot<'a>> {
        Ok(Slot::described(match self.class.pool.get(constant) {
            Constant::Integer(_) => b"I",
            Constant::Float(_) => b"F",
            Constant::Long(_) => b"J",
            Constant::Double(_) => b"D",
            Constant::String(_) => b"Ljava/lang/String;",
            Constant::Class(_) => b"Ljava/lang/Class;",
            Constant::MethodType(_) => b"Ljava/lang/invoke/MethodType;",
            Constant::MethodHandle { .. } => b"Ljava/lang/invoke/MethodHandle;",
            _ => self.class.pool.member(constant)?.descriptor,
        }))
    }
}

fn constant_of(instruction: &Instruction) -> u16 {
    instruction.constant().unwrap_or_default()
}
