//! One decoded instruction, and what it does to control and to the stack.

use crate::op::*;
use crate::{Pool, Result, descriptor};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Short and wide forms are folded: `aload_0` is `ALOAD`, `ldc_w` and `ldc2_w` are `LDC`, `goto_w` is `GOTO`.
    pub op: u8,
    /// Whether the line number table has an entry here.
    pub starts_line: bool,
    /// 0 where unknown.
    pub line: u16,
    pub offset: u32,
    pub operand: Operand,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    None,
    /// What `bipush` or `sipush` pushes, or the element type of `newarray`.
    Int(i32),
    Local(u16),
    Increment {
        local: u16,
        by: i16,
    },
    Constant(u16),
    Array {
        class: u16,
        dimensions: u8,
    },
    Jump(u32),
    Switch(Box<Switch>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    pub default: u32,
    /// Keys and their targets.
    pub cases: Vec<(i32, u32)>,
}

impl Instruction {
    pub fn is_call(&self) -> bool {
        matches!(self.op, INVOKEVIRTUAL..=INVOKEDYNAMIC)
    }

    pub fn is_return(&self) -> bool {
        matches!(self.op, IRETURN..=RETURN)
    }

    pub fn is_conditional(&self) -> bool {
        matches!(self.op, IFEQ..=IF_ACMPNE | IFNULL | IFNONNULL)
    }

    /// Whether control can go on to the next instruction.
    pub fn falls_through(&self) -> bool {
        !matches!(self.op, GOTO | RET..=RETURN | ATHROW)
    }

    pub fn constant(&self) -> Option<u16> {
        match self.operand {
            Operand::Constant(index) | Operand::Array { class: index, .. } => Some(index),
            _ => None,
        }
    }

    pub fn local(&self) -> Option<u16> {
        match self.operand {
            Operand::Local(local) | Operand::Increment { local, .. } => Some(local),
            _ => None,
        }
    }

    /// The distinct instructions that it can jump to; for a switch, the default first.
    pub fn targets(&self) -> Vec<u32> {
        match &self.operand {
            Operand::Jump(target) => vec![*target],
            Operand::Switch(switch) => {
                let mut seen = rustc_hash::FxHashSet::default();
                let all = [switch.default].into_iter().chain(switch.cases.iter().map(|&(_, target)| target));
                all.filter(|&target| seen.insert(target)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// How many stack slots it pops, and how many it then pushes.
    pub fn stack_effect(&self, pool: &Pool) -> Result<(u32, u32)> {
        // Families run int, long, float, double, so that every second member is two slots wide.
        let width = |first: u8| 1 + u32::from(matches!(self.op - first, 1 | 3));
        let alternating = |first: u8| 1 + u32::from((self.op - first) % 2);
        let member = || pool.member(self.constant().unwrap_or_default());
        Ok(match self.op {
            LCONST_0 | LCONST_1 | DCONST_0 | DCONST_1 => (0, 2),
            LDC => (0, pool.slots(self.constant().unwrap_or_default())),
            ACONST_NULL..=SIPUSH | JSR | NEW => (0, 1),
            ILOAD..=ALOAD => (0, width(ILOAD)),
            IALOAD..=SALOAD => (2, width(IALOAD)),
            ISTORE..=ASTORE => (width(ISTORE), 0),
            IASTORE..=SASTORE => (2 + width(IASTORE), 0),
            POP | IFEQ..=IFLE | TABLESWITCH | LOOKUPSWITCH | ATHROW | MONITORENTER | MONITOREXIT => (1, 0),
            IFNULL | IFNONNULL => (1, 0),
            POP2 | IF_ICMPEQ..=IF_ACMPNE => (2, 0),
            DUP..=DUP_X2 => (u32::from(self.op - DUP) + 1, u32::from(self.op - DUP) + 2),
            DUP2..=DUP2_X2 => (u32::from(self.op - DUP2) + 2, u32::from(self.op - DUP2) + 4),
            SWAP => (2, 2),
            IADD..=DREM | IAND..=LXOR => (2 * alternating(IADD), alternating(IADD)),
            INEG..=DNEG => (width(INEG), width(INEG)),
            ISHL..=LUSHR => (alternating(ISHL) + 1, alternating(ISHL)),
            I2L..=I2S => CONVERSIONS.get(usize::from(self.op - I2L)).copied().unwrap_or((1, 1)),
            LCMP | DCMPL | DCMPG => (4, 1),
            FCMPL | FCMPG => (2, 1),
            IRETURN..=ARETURN => (width(IRETURN), 0),
            GETSTATIC | GETFIELD => ((self.op == GETFIELD).into(), descriptor::slots(member()?.descriptor)),
            PUTSTATIC | PUTFIELD => (u32::from(self.op == PUTFIELD) + descriptor::slots(member()?.descriptor), 0),
            INVOKEVIRTUAL..=INVOKEDYNAMIC => {
                let signature = member()?.descriptor;
                let receiver = u32::from(!matches!(self.op, INVOKESTATIC | INVOKEDYNAMIC));
                let arguments: u32 = descriptor::parameters(signature).map(descriptor::slots).sum();
                (receiver + arguments, descriptor::slots(descriptor::return_type(signature)))
            }
            NEWARRAY..=ARRAYLENGTH | CHECKCAST | INSTANCEOF => (1, 1),
            _ => match self.operand {
                Operand::Array { dimensions, .. } => (dimensions.into(), 1),
                _ => (0, 0),
            },
        })
    }
}

/// The stack effects of `i2l` to `d2f`.
const CONVERSIONS: [(u32, u32); 12] =
    [(1, 2), (1, 1), (1, 2), (2, 1), (2, 1), (2, 2), (1, 1), (1, 2), (1, 2), (2, 1), (2, 2), (2, 1)];
