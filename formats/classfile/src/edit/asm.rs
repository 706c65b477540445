//! Short pieces of bytecode, to be spliced into a method.

use super::ClassEditor;
use crate::Result;
use crate::op::*;

/// Encoded instructions. Each method appends one.
#[derive(Clone, Debug, Default)]
pub struct Asm(pub Vec<u8>);

impl Asm {
    pub fn op(mut self, op: u8) -> Self {
        self.0.push(op);
        self
    }

    /// An instruction that names a constant.
    pub fn with_constant(self, op: u8, index: u16) -> Self {
        let [high, low] = index.to_be_bytes();
        self.op(op).op(high).op(low)
    }

    /// Pushes the number, in its shortest form.
    pub fn short(self, value: i16) -> Self {
        match value {
            -1..=5 => self.op((i16::from(ICONST_0) + value) as u8),
            -128..=127 => self.op(BIPUSH).op(value as u8),
            _ => self.with_constant(SIPUSH, value as u16),
        }
    }

    /// Pushes the number, which gets a constant if it needs one.
    pub fn int(self, editor: &mut ClassEditor, value: i32) -> Result<Self> {
        Ok(match i16::try_from(value) {
            Ok(short) => self.short(short),
            Err(_) => self.with_constant(LDC_W, editor.integer(value)?),
        })
    }

    /// A load or a store, in its shortest form.
    pub fn local(self, op: u8, slot: u16) -> Self {
        let (family, short_family) = if op < ISTORE { (ILOAD, ILOAD_0) } else { (ISTORE, ISTORE_0) };
        match u8::try_from(slot) {
            Ok(slot @ 0..=3) => self.op(short_family + (op - family) * 4 + slot),
            Ok(slot) => self.op(op).op(slot),
            Err(_) => self.op(WIDE).with_constant(op, slot),
        }
    }

    pub fn then(mut self, more: &Self) -> Self {
        self.0.extend(&more.0);
        self
    }
}
