//! Sees, without building a normal form, that two methods are the same but for the numbering of their constants.

use suitescope_classfile::{ClassFile, Constant, Handler, Instruction, Operand, access};

use super::classes::Place;
use super::names::is_numbered;

/// `false` is no verdict: it is also the answer for code with lambdas, accessors or anonymous classes.
pub fn is_verbatim((old_class, old): Place, (new_class, new): Place) -> bool {
    if old.descriptor != new.descriptor || old.is(access::STATIC) != new.is(access::STATIC) {
        return false;
    }
    let (Ok(Some(before)), Ok(Some(after))) = (old_class.code(old), new_class.code(new)) else { return false };
    let pools = Pools { old: old_class, new: new_class };
    before.instructions.len() == after.instructions.len()
        && before.handlers.len() == after.handlers.len()
        && before.instructions.iter().zip(&after.instructions).all(|(old, new)| pools.same_instruction(old, new))
        && before.handlers.iter().zip(&after.handlers).all(|(old, new)| pools.same_handler(old, new))
}

/// The two classes, for their constants.
struct Pools<'c> {
    old: &'c ClassFile<'c>,
    new: &'c ClassFile<'c>,
}

impl Pools<'_> {
    fn same_instruction(&self, old: &Instruction, new: &Instruction) -> bool {
        old.op == new.op
            && match (&old.operand, &new.operand) {
                (&Operand::Constant(old), &Operand::Constant(new)) => self.same_constant(old, new),
                (Operand::Array { .. }, _) => false,
                (old, new) => old == new,
            }
    }

    fn same_handler(&self, old: &Handler, new: &Handler) -> bool {
        let both_catch_all = old.catches == 0 && new.catches == 0;
        (old.start, old.end, old.target) == (new.start, new.end, new.target)
            && (both_catch_all || self.same_constant(old.catches, new.catches))
    }

    fn same_constant(&self, old: u16, new: u16) -> bool {
        let (before, after) = (&self.old.pool, &self.new.pool);
        match (before.get(old), after.get(new)) {
            (Constant::String(old), Constant::String(new)) => before.get(old) == after.get(new),
            (Constant::Class(old), Constant::Class(new)) => before.get(old) == after.get(new),
            (Constant::Field { .. } | Constant::Method { .. }, _) => before.member(old).is_ok_and(|member| {
                let is_generated = is_numbered(member.owner) || is_numbered(member.name);
                !is_generated && after.member(new).is_ok_and(|other| other == member)
            }),
            (number @ (Constant::Integer(_) | Constant::Long(_) | Constant::Float(_) | Constant::Double(_)), other) => {
                number == other
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use suitescope_specimens::java;

    use super::*;

    #[test]
    fn constants_count_by_value_and_generated_code_is_left_to_the_normal_form() {
        let old = java(
            r#"class T {
                void same() { try { "a".concat("b"); } catch (Error e) { Math.abs(1e9); } }
                void text() { "a".length(); }
                void callee() { "a".length(); }
                void caught() { try { "a".length(); } catch (Error e) { } }
                void lambda() { Runnable r = () -> Math.abs(1); }
                void anonymous() { new Object() { int one = 1; }; }
            }"#,
        );
        let new = java(
            r#"class T {
                void shiftsThePool() { System.out.println("z"); }
                void same() { try { "a".concat("b"); } catch (Error e) { Math.abs(1e9); } }
                void text() { "b".length(); }
                void callee() { "a".hashCode(); }
                void caught() { try { "a".length(); } catch (Exception e) { } }
                void lambda() { Runnable r = () -> Math.abs(2); }
                void anonymous() { new Object() { int one = 2; }; }
            }"#,
        );
        let [old, new] = [old, new].map(|it| it.classes().into_iter().find(|class| class.name == "T").unwrap().bytes);
        let [old, new] = [&old, &new].map(|bytes| ClassFile::parse(bytes).unwrap());
        let verbatim = old
            .methods
            .iter()
            .filter(|method| is_verbatim((&old, method), (&new, new.method(method.name, method.descriptor).unwrap())));
        assert_eq!(Vec::from_iter(verbatim.map(|method| method.name)), [&b"<init>"[..], b"same"]);
    }
}
