//! Places a method's instructions and the code spliced among them, and points every jump at its target.
//!
//! Around each instruction, in order:
//!
//! ```text
//! Edge:   goto Start          only if the way is blocked by what follows
//! island: goto_w far          for conditional jumps nearby whose target is out of their reach
//! ramp:   code; goto Start    for each jump here whose edge has code
//! Start:  code                what runs before the instruction; its frame is here
//! Own:    the instruction
//!         code                on the edge to the next instruction
//! ```
//!
//! Islands and ramps take the frame of the place that they lead to, so no frame has to be computed. Only a [`Skip`]
//! needs new ones.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Skip, Splice};
use crate::op::*;
use crate::probe::Edge;
use crate::{Code, Error, Operand, Result, Switch};

/// Where an instruction's parts were placed.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// Where the ranges of handlers and local variables begin and end.
    pub edge: usize,
    pub start: usize,
    pub own: usize,
}

#[derive(Default)]
pub(super) struct Layout {
    pub bytes: Vec<u8>,
    /// One per instruction, and one for the end.
    pub places: Vec<Place>,
    pub landings: Vec<Landing>,
    /// The offset of each island, ascending. No handler may cover one, as its frame is that of another place.
    pub islands: Vec<usize>,
}

/// An island or a ramp: added code that is only jumped to, and so needs a frame.
pub(super) struct Landing {
    pub offset: usize,
    /// The instruction whose frame holds there.
    pub frame_of: u32,
}

/// One `goto_w`.
pub(super) const ISLAND_SIZE: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Label {
    Start(u32),
    Ramp(Edge),
    /// The island of the conditional jump at this instruction.
    Island(u32),
}

/// An offset that is written once all labels are placed.
struct Patch {
    at: usize,
    wide: bool,
    from: Origin,
    to: Label,
}

/// A jumping instruction.
#[derive(Clone, Copy)]
struct Origin {
    offset: usize,
    /// Its position, if it is one of the method's own.
    instruction: Option<u32>,
}

/// One try at placing all code.
struct Pass<'p> {
    code: &'p Code<'p>,
    splice: &'p Splice,
    /// Jumps that an earlier pass found too short.
    far: &'p Far,
    layout: Layout,
    labels: FxHashMap<Label, usize>,
    patches: Vec<Patch>,
}

#[derive(Default)]
struct Far {
    /// For each such jump, the instruction whose islands serve it.
    shore: BTreeMap<u32, u32>,
    /// The same, by shore.
    islands: BTreeMap<u32, Vec<u32>>,
}

/// Tries again until every jump reaches, since making one longer can push another out of reach.
pub(super) fn lay_out(code: &Code, splice: &Splice) -> Result<Layout> {
    let mut far = Far::default();
    loop {
        let mut pass =
            Pass { code, splice, far: &far, layout: Layout::default(), labels: Default::default(), patches: vec![] };
        pass.emit();
        let too_short = pass.patch()?;
        let layout = pass.layout;
        if too_short.is_empty() {
            return Ok(layout);
        }
        far.add(&too_short, code, &layout)?;
    }
}

impl Far {
    /// Gives each jump the nearest shore: an instruction before which an island can lie.
    fn add(&mut self, jumps: &[u32], code: &Code, layout: &Layout) -> Result<()> {
        // An island needs a frame to follow it: a jump's target has one, and the method's start has one for free.
        let mut shores: Vec<u32> = code.instructions.iter().flat_map(|jump| jump.targets()).chain([0]).collect();
        shores.sort_unstable();
        for &jump in jumps {
            let after = shores.partition_point(|&shore| shore <= jump);
            let around = shores[after - 1..].iter().copied().take(2);
            let own = layout.places[jump as usize].own;
            let nearest = around.min_by_key(|&shore| layout.places[shore as usize].edge.abs_diff(own));
            let shore = nearest.ok_or(Error::CodeTooLong)?;
            if self.shore.insert(jump, shore).is_some() {
                // Even its island is out of reach.
                return Err(Error::CodeTooLong);
            }
            if code.instructions[jump as usize].is_conditional() {
                self.islands.entry(shore).or_default().push(jump);
            }
        }
        Ok(())
    }
}

impl Pass<'_> {
    fn here(&self) -> usize {
        self.layout.bytes.len()
    }

    fn emit(&mut self) {
        let (code, splice) = (self.code, self.splice);
        let mut ramps = BTreeMap::<u32, Vec<Edge>>::new();
        for &edge in splice.on_edge.keys() {
            if let Some(target) = edge.jump_target(code) {
                ramps.entry(target).or_default().push(edge);
            }
        }
        self.layout.bytes.reserve(code.bytes.len() * 2);
        self.layout.places.reserve(code.instructions.len() + 1);
        self.layout.bytes.extend(&splice.prologue.0);
        let (mut falls_in, mut befores) = (true, splice.before.iter().peekable());
        for (index, instruction) in (0..).zip(&code.instructions) {
            let edge = self.here();
            self.emit_landings(index, falls_in, ramps.get(&index).map_or(&[], Vec::as_slice));
            let start = self.here();
            if let Some((_, before)) = befores.next_if(|&(&at, _)| at == index) {
                self.layout.bytes.extend(&before.0);
            }
            let skip = splice.skips.get(&index);
            if let Some(skip) = skip {
                self.emit_way_around(index, skip);
            }
            let own = self.here();
            self.layout.places.push(Place { edge, start, own });
            self.emit_instruction(index);
            if skip.is_some() {
                // The frame after the call gets an instruction of its own, as the next one may have a frame already.
                self.layout.bytes.push(NOP);
            }
            falls_in = instruction.falls_through();
        }
        let end = self.here();
        self.layout.places.push(Place { edge: end, start: end, own: end });
    }

    fn emit_way_around(&mut self, call: u32, skip: &Skip) {
        const JUMP_SIZE: usize = 3;
        let to_call = JUMP_SIZE + skip.discard.0.len() + JUMP_SIZE;
        let past_call = JUMP_SIZE + self.code.encoded(call as usize).len();
        let test = skip.condition.clone().with_constant(IFEQ, to_call as u16);
        self.layout.bytes.extend(test.then(&skip.discard).with_constant(GOTO, past_call as u16).0);
    }

    /// Control that `falls_in` from above is led past them.
    fn emit_landings(&mut self, index: u32, mut falls_in: bool, ramps: &[Edge]) {
        for &jump in self.far.islands.get(&index).into_iter().flatten() {
            let Operand::Jump(target) = self.code.instructions[jump as usize].operand else { continue };
            if falls_in {
                self.jump(GOTO, None, Label::Start(index));
            }
            let at = self.land(Label::Island(jump), target);
            falls_in = false;
            self.layout.islands.push(at);
            self.jump(GOTO_W, None, self.label(Edge { source: jump, branch: 1 }, target));
        }
        for edge in ramps {
            if falls_in {
                self.jump(GOTO, None, Label::Start(index));
            }
            self.land(Label::Ramp(*edge), index);
            self.layout.bytes.extend(&self.splice.on_edge[edge].0);
            falls_in = true;
        }
    }

    /// Starts a landing, and returns its offset.
    fn land(&mut self, label: Label, frame_of: u32) -> usize {
        let at = self.here();
        self.labels.insert(label, at);
        self.layout.landings.push(Landing { offset: at, frame_of });
        at
    }

    fn label(&self, edge: Edge, target: u32) -> Label {
        if self.splice.on_edge.contains_key(&edge) { Label::Ramp(edge) } else { Label::Start(target) }
    }

    fn emit_instruction(&mut self, source: u32) {
        let instruction = &self.code.instructions[source as usize];
        let instead = self.splice.instead.get(&source);
        self.layout.bytes.extend(instead.iter().flat_map(|code| &code.0));
        match &instruction.operand {
            &Operand::Jump(target) => {
                let op = if instead.is_some() { IFNE } else { instruction.op };
                let label = self.label(Edge { source, branch: 1 }, target);
                match (self.far.shore.contains_key(&source), instruction.is_conditional()) {
                    (false, _) => self.jump(op, Some(source), label),
                    (true, true) => self.jump(op, Some(source), Label::Island(source)),
                    (true, false) => self.jump(instruction.op - GOTO + GOTO_W, Some(source), label),
                }
                if let Some(code) = self.splice.on_edge.get(&Edge { source, branch: 0 }) {
                    self.layout.bytes.extend(&code.0);
                }
            }
            _ if instead.is_some() => {}
            Operand::Switch(switch) => self.emit_switch(source, switch),
            _ => self.layout.bytes.extend(self.code.encoded(source as usize)),
        }
    }

    fn emit_switch(&mut self, source: u32, switch: &Switch) {
        let instruction = &self.code.instructions[source as usize];
        let branch_to: FxHashMap<u32, u32> = instruction.targets().into_iter().zip(0..).collect();
        let from = Origin { offset: self.here(), instruction: Some(source) };
        self.layout.bytes.push(instruction.op);
        self.layout.bytes.resize(self.here().next_multiple_of(4), 0);
        self.reserve(true, from, self.label(Edge { source, branch: 0 }, switch.default));
        if instruction.op == LOOKUPSWITCH {
            self.layout.bytes.extend((switch.cases.len() as u32).to_be_bytes());
        } else {
            let bounds = [switch.cases.first(), switch.cases.last()];
            self.layout.bytes.extend(bounds.into_iter().flatten().flat_map(|(key, _)| key.to_be_bytes()));
        }
        for &(key, target) in &switch.cases {
            if instruction.op == LOOKUPSWITCH {
                self.layout.bytes.extend(key.to_be_bytes());
            }
            self.reserve(true, from, self.label(Edge { source, branch: branch_to[&target] }, target));
        }
    }

    fn jump(&mut self, op: u8, instruction: Option<u32>, to: Label) {
        let from = Origin { offset: self.here(), instruction };
        self.layout.bytes.push(op);
        self.reserve(op >= GOTO_W, from, to);
    }

    /// Leaves room for an offset.
    fn reserve(&mut self, wide: bool, from: Origin, to: Label) {
        self.patches.push(Patch { at: self.here(), wide, from, to });
        self.layout.bytes.extend(&[0; 4][..if wide { 4 } else { 2 }]);
    }

    /// Writes the offsets, and returns the jumps whose offsets do not fit.
    fn patch(&mut self) -> Result<Vec<u32>> {
        if self.here() > usize::from(u16::MAX) {
            return Err(Error::CodeTooLong);
        }
        let mut too_short = Vec::new();
        for patch in &self.patches {
            let to = match patch.to {
                Label::Start(index) => self.layout.places[index as usize].start,
                label => self.labels[&label],
            };
            let offset = to as i32 - patch.from.offset as i32;
            let slot = &mut self.layout.bytes[patch.at..];
            match i16::try_from(offset) {
                _ if patch.wide => slot[..4].copy_from_slice(&offset.to_be_bytes()),
                Ok(short) => slot[..2].copy_from_slice(&short.to_be_bytes()),
                Err(_) => too_short.push(patch.from.instruction.ok_or(Error::CodeTooLong)?),
            }
        }
        Ok(too_short)
    }
}
