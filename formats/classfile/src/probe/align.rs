//! Finds a method's original instructions in what another agent made of it, so that probes mean the same either way.

use super::{Edge, Flow, Probe};
use crate::op::*;
use crate::{Code, Instruction};

/// By original instruction.
pub struct Alignment(Vec<Counterpart>);

struct Counterpart {
    /// In the received code.
    position: u32,
    /// JaCoCo probes a conditional jump by testing the opposite, and jumping over a probe and a `goto`.
    is_inverted: bool,
}

impl Alignment {
    /// `None` unless the received code has the same instructions, with or without JaCoCo's probes among them.
    pub fn of(original: &Flow, received: &Code) -> Option<Self> {
        let (old, new) = (&original.code.instructions, &received.instructions);
        if old.iter().map(|instruction| instruction.op).eq(new.iter().map(|instruction| instruction.op)) {
            let same = (0..old.len() as u32).map(|position| Counterpart { position, is_inverted: false });
            return Some(Self(same.collect()));
        }
        let mut probed = Probed::after_prologue(new)?;
        let mut counterparts = Vec::with_capacity(old.len());
        for instruction in old {
            probed.skip_probes();
            let op = new.get(probed.at)?.op;
            let is_inverted = op != instruction.op;
            counterparts.push(Counterpart { position: probed.at as u32, is_inverted });
            probed.at += 1;
            if is_inverted {
                if inverse(instruction)? != op {
                    return None;
                }
                probed.skip_detour()?;
            } else if matches!(op, TABLESWITCH | LOOKUPSWITCH) {
                for _ in instruction.targets().into_iter().filter(|&target| original.is_shared_target(target)) {
                    probed.skip_detour()?;
                }
            }
        }
        (probed.at == new.len()).then_some(Self(counterparts))
    }

    /// The same probe, in terms of the received code.
    pub fn place(&self, probe: Probe) -> Probe {
        match probe {
            Probe::Reached(instruction) => Probe::Reached(self.0[instruction as usize].position),
            Probe::Taken(edge) => {
                let Counterpart { position, is_inverted } = self.0[edge.source as usize];
                Probe::Taken(Edge { source: position, branch: edge.branch ^ u32::from(is_inverted) })
            }
        }
    }
}

/// The instructions of one of JaCoCo's probes: the array, an index, `true` and the store.
const PROBE_LENGTH: usize = 4;

/// A cursor in code that has JaCoCo's probes.
struct Probed<'c> {
    instructions: &'c [Instruction],
    at: usize,
    /// The local that holds the probe array.
    array: Option<u16>,
}

impl<'c> Probed<'c> {
    /// JaCoCo's prologue, in all its forms, ends by storing the probe array in a local that nothing else uses.
    fn after_prologue(instructions: &'c [Instruction]) -> Option<Self> {
        let store = instructions.iter().position(|instruction| instruction.op == ASTORE)?;
        Some(Self { instructions, at: store + 1, array: instructions[store].local() })
    }

    fn is_at_probe(&self) -> bool {
        let Some([load, _, one, store]) = self.instructions.get(self.at..self.at + PROBE_LENGTH) else { return false };
        load.op == ALOAD && load.local() == self.array && one.op == ICONST_1 && store.op == BASTORE
    }

    fn skip_probes(&mut self) {
        while self.is_at_probe() {
            self.at += PROBE_LENGTH;
        }
    }

    /// A probe on an edge, and the `goto` to where the edge led.
    fn skip_detour(&mut self) -> Option<()> {
        if !self.is_at_probe() || self.instructions.get(self.at + PROBE_LENGTH)?.op != GOTO {
            return None;
        }
        self.at += PROBE_LENGTH + 1;
        Some(())
    }
}

impl Flow<'_> {
    /// Whether JaCoCo sends a switch to this target by way of a probe: it takes the start of a `try` for a way in too.
    fn is_shared_target(&self, target: u32) -> bool {
        self.block_at(target).only_way_in().is_none()
            || self.code.handlers.iter().any(|handler| handler.start == target)
    }
}

/// The opcodes of conditional jumps come in pairs of opposites.
fn inverse(instruction: &Instruction) -> Option<u8> {
    let first = if instruction.op >= IFNULL { IFNULL } else { IFEQ };
    instruction.is_conditional().then(|| first + ((instruction.op - first) ^ 1))
}
