//! Reads a switch's arms. Over an enum they go by the constants' names, since javac numbers those class by class.

use suitescope_classfile::op::{IALOAD, IASTORE};
use suitescope_classfile::{ClassFile, Code, Instruction, MemberRef, Operand, text};

use super::classes::Normaliser;
use super::names::literal;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Arm {
    /// A number, or the name of an enum's constant.
    pub key: String,
    pub target: u32,
}

/// One `table[Colour.RED.ordinal()] = 1` in the initialiser of javac's table.
struct TableEntry {
    number: String,
    constant: String,
}

impl Normaliser<'_> {
    /// Sorted, and without those that only lead to the default.
    pub(super) fn switch_arms(&self, class: &ClassFile, code: &Code, index: usize) -> Vec<Arm> {
        let Operand::Switch(switch) = &code.instructions[index].operand else { return Vec::new() };
        let table = table_read_by(class, &code.instructions[..index]);
        let entries = table.and_then(|table| self.table_entries(table)).unwrap_or_default();
        let mut arms = Vec::new();
        for &(number, target) in switch.cases.iter().filter(|&&(_, target)| target != switch.default) {
            let number = number.to_string();
            let entry = entries.iter().find(|entry| entry.number == number);
            arms.push(Arm { key: entry.map_or(number, |entry| entry.constant.clone()), target });
        }
        arms.sort();
        arms
    }

    fn table_entries(&self, table: MemberRef) -> Option<Vec<TableEntry>> {
        let class = self.class(table.owner)?;
        let code = class.code(class.method(b"<clinit>", b"()V")?).ok()??;
        Some(code.instructions.windows(5).filter_map(|window| table_entry(class, table, window)).collect())
    }
}

/// The table of which these instructions end by reading an element.
fn table_read_by<'a>(class: &ClassFile<'a>, instructions: &[Instruction]) -> Option<MemberRef<'a>> {
    if instructions.last()?.op != IALOAD {
        return None;
    }
    let mut members = instructions.iter().rev().filter_map(|instruction| member_of(class, instruction));
    members.find(|member| member.name.starts_with(b"$SwitchMap$"))
}

fn table_entry(class: &ClassFile, table: MemberRef, instructions: &[Instruction]) -> Option<TableEntry> {
    let [array, constant, _ordinal, number, store] = instructions else { return None };
    if store.op != IASTORE || member_of(class, array)? != table {
        return None;
    }
    Some(TableEntry { number: literal(class, number)?.value, constant: text(member_of(class, constant)?.name).into() })
}

fn member_of<'a>(class: &ClassFile<'a>, instruction: &Instruction) -> Option<MemberRef<'a>> {
    class.pool.member(instruction.constant()?).ok()
}
