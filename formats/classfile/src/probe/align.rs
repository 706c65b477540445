//! Finds a method's original instructions in what another agent made of it, so that probes mean the same either way.

use super::{Edge, Flow, Probe};
use crate::op::*;
use crate::{Code, Instruction};

/// For each original instruction: its position in the received code, and whether its condition was inverted.
pub struct Alignment(Vec<(u32, bool)>);

impl Alignment {
    /// `None` unless the received code has the same instructions, with or without JaCoCo's probes among them.
    pub fn of(original: &Flow, received: &Code) -> Option<Self> {
        let (old, new) = (&original.code.instructions, &received.instructions);
        if old.iter().map(|instruction| instruction.op).eq(new.iter().map(|instruction| instruction.op)) {
            return Some(Self((0..old.len() as u32).map(|index| (index, false)).collect()));
        }
        // JaCoCo's prologue, in all its forms, ends by storing the probe array in a local that nothing else uses.
        let mut at = new.iter().position(|instruction| instruction.op == ASTORE)?;
        let array = new[at].local();
        at += 1;
        let is_probe = |at: usize| {
            matches!(new.get(at..at + 4), Some([load, _, one, store])
                if load.op == ALOAD && load.local() == array && one.op == ICONST_1 && store.op == BASTORE)
        };
        let skip_detour = |at: usize| (is_probe(at) && new.get(at + 4)?.op == GOTO).then_some(at + 5);
        let mut positions = Vec::with_capacity(old.len());
        for instruction in old {
            while is_probe(at) {
                at += 4;
            }
            let inverted = new.get(at)?.op != instruction.op;
            positions.push((at as u32, inverted));
            at += 1;
            if inverted {
                (inverse(instruction)? == new[at - 1].op).then_some(())?;
                at = skip_detour(at)?;
            } else if matches!(instruction.op, TABLESWITCH | LOOKUPSWITCH) {
                for _ in instruction.targets().into_iter().filter(|&target| original.is_shared_target(target)) {
                    at = skip_detour(at)?;
                }
            }
        }
        (at == new.len()).then_some(Self(positions))
    }

    /// The same probe, in terms of the received code.
    pub fn place(&self, probe: Probe) -> Probe {
        match probe {
            Probe::Reached(instruction) => Probe::Reached(self.0[instruction as usize].0),
            Probe::Taken(edge) => {
                let (source, inverted) = self.0[edge.source as usize];
                Probe::Taken(Edge { source, branch: edge.branch ^ u32::from(inverted) })
            }
        }
    }
}

impl Flow<'_> {
    /// Whether JaCoCo sends a switch to this target by way of a probe: it takes the start of a `try` for a way in too.
    fn is_shared_target(&self, target: u32) -> bool {
        self.run_at(target).only_way_in().is_none() || self.code.handlers.iter().any(|handler| handler.start == target)
    }
}

fn inverse(instruction: &Instruction) -> Option<u8> {
    let first = if instruction.op >= IFNULL { IFNULL } else { IFEQ };
    instruction.is_conditional().then(|| first + ((instruction.op - first) ^ 1))
}
