//! Tells a copy of a class that some tool has altered from another class of the same name.

use rustc_hash::FxHashSet;

use crate::{ClassFile, Member};

impl<'a> ClassFile<'a> {
    /// Weavers, mocking loaders and relocators add code and move it between methods. They keep the source file's name,
    /// the methods' names and the line numbers; only a static initialiser may be dropped.
    pub fn is_made_from(&self, compiled: &ClassFile) -> bool {
        let source_name = |class: &ClassFile| class.source_path().rsplit('/').next().map(String::from);
        let names: FxHashSet<&[u8]> = self.methods.iter().map(|method| method.name).collect();
        let lines: FxHashSet<u16> = self.methods.iter().flat_map(|method| self.lines_of(method)).collect();
        let is_kept = |method: &Member| {
            names.contains(method.name) && compiled.lines_of(method).all(|line| lines.contains(&line))
        };
        source_name(self) == source_name(compiled)
            && compiled.methods.iter().filter(|method| method.name != b"<clinit>").all(is_kept)
    }

    /// The position here of the method that has this position in the class as compiled.
    pub fn counterpart(&self, compiled: &ClassFile, position: usize) -> Option<usize> {
        let method = compiled.methods.get(position)?;
        let is_same = |other: &Member| other.name == method.name && other.descriptor == method.descriptor;
        // Relocation changes the types in descriptors, and nothing of the methods' order.
        let is_in_order = || self.methods.iter().map(|it| it.name).eq(compiled.methods.iter().map(|it| it.name));
        self.methods.iter().position(is_same).or_else(|| is_in_order().then_some(position))
    }

    fn lines_of(&self, method: &Member<'a>) -> impl Iterator<Item = u16> + use<'a> {
        let instructions = self.code(method).ok().flatten().into_iter().flat_map(|code| code.instructions);
        instructions.filter(|instruction| instruction.starts_line).map(|instruction| instruction.line)
    }
}
