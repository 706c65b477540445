//! Turns a method's instructions back into statements and expressions, in one pass in code order.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Code, Member, MemberRef, Operand, Result, access, descriptor, text};

use super::classes::{Normaliser, Place, may_enter};
use super::idioms;
use super::names::{listed, literal, simple_name, without_numbering};
use super::spell::Detail;
use super::tree::{Kind, Node};

/// The label of an object whose constructor has not run.
const UNBUILT: &str = "unbuilt";
/// A value that is copied is duplicated only up to this size, or copies of copies could grow without bound.
const MAX_COPIED: usize = 64;

impl<'a> Normaliser<'a> {
    /// A method's code as a [`Kind::Block`].
    pub fn body<'n>(&'n self, place: Place<'n, 'a>) -> Node {
        Nesting { classes: self, own: place.0, open: Vec::new(), locals: 0 }.block(place, &[])
    }
}

/// What a method shares with the lambdas and anonymous classes within it.
struct Nesting<'n, 'a> {
    classes: &'n Normaliser<'a>,
    /// The class of the outermost method.
    own: &'n ClassFile<'a>,
    /// The methods that are being read, outermost first.
    open: Vec<&'n Member<'a>>,
    /// How many locals have been numbered.
    locals: usize,
}

/// What is on the stack.
struct Value {
    node: Node,
    slots: u32,
}

struct Statement {
    node: Node,
    /// The instructions that it can jump to.
    targets: Vec<u32>,
}

/// How the class of a member shows in a tree.
struct Owner {
    /// The receiver of a static use.
    node: Node,
    /// The class and the member's descriptor, as [`Node::callee`] reads them.
    detail: String,
}

struct Decompiler<'m, 'n, 'a> {
    nesting: &'m mut Nesting<'n, 'a>,
    class: &'n ClassFile<'a>,
    code: &'m Code<'a>,
    /// The stack's depth before each instruction.
    depths: Vec<u32>,
    stack: Vec<Value>,
    locals: FxHashMap<u16, Node>,
    statements: Vec<Statement>,
    /// The finished arms of each conditional expression, by the instruction at which they join.
    arms: BTreeMap<u32, Vec<Node>>,
}

impl<'n, 'a> Nesting<'n, 'a> {
    /// `bound` are the values of the first parameters, as a lambda captures them.
    fn block(&mut self, (class, method): Place<'n, 'a>, bound: &[Node]) -> Node {
        let empty = Node::new(Kind::Block, "", Vec::new());
        if !may_enter(&self.open, method) {
            return empty;
        }
        let Ok(Some(code)) = class.code(method) else { return empty };
        let locals = self.parameters(method, bound);
        self.open.push(method);
        let depths = code.stack_depths(&class.pool).unwrap_or_default();
        let (stack, statements, arms) = Default::default();
        let block = Decompiler { nesting: self, class, code: &code, depths, stack, locals, statements, arms }.read();
        self.open.pop();
        // Code that cannot be read is compared by its bytes.
        block.unwrap_or_else(|_| empty.with_detail(code.bytes.escape_ascii().to_string()))
    }

    /// By slot.
    fn parameters(&mut self, method: &Member, bound: &[Node]) -> FxHashMap<u16, Node> {
        let (mut locals, mut slot) = (FxHashMap::default(), 0);
        let mut bound = bound.iter().cloned();
        if !method.is(access::STATIC) {
            locals.insert(slot, bound.next().unwrap_or_else(|| Node::new(Kind::Type, "", Vec::new())));
            slot += 1;
        }
        for parameter in descriptor::parameters(method.descriptor) {
            locals.insert(slot, bound.next().unwrap_or_else(|| self.new_local()));
            slot += descriptor::slots(parameter) as u16;
        }
        locals
    }

    fn new_local(&mut self) -> Node {
        self.locals += 1;
        Node::new(Kind::Local, self.locals.to_string(), Vec::new())
    }
}

impl<'a> Decompiler<'_, '_, 'a> {
    fn read(mut self) -> Result<Node> {
        let code = self.code;
        // How many statements came before each instruction. Jumps go by this, as it outlasts a change of assertions.
        let mut positions = Vec::with_capacity(code.instructions.len() + 1);
        for index in 0..code.instructions.len() {
            self.arrive(index as u32);
            positions.push(self.statements.len());
            self.step(index)?;
        }
        positions.push(self.statements.len());
        let at = |index: &u32| positions[*index as usize];
        let jumps: Vec<_> = self.statements.iter().flat_map(|statement| &statement.targets).map(at).collect();
        let handlers: Vec<_> = code.handlers.iter().flat_map(|it| [&it.start, &it.end, &it.target].map(at)).collect();
        let statements = self.statements.into_iter().map(|statement| statement.node).collect();
        Ok(Node::new(Kind::Block, "", statements).with_detail(listed(jumps) + &listed(handlers)))
    }

    /// Joins the arms of a conditional expression that ends here, or starts a handler.
    fn arrive(&mut self, index: u32) {
        if let Some(mut arms) = self.arms.remove(&index) {
            let depth = self.depths.get(index as usize).copied().unwrap_or_default();
            let before = self.stack.iter().map(|value| value.slots).sum::<u32>();
            // The last arm leaves no value where it throws.
            let last = if before < depth { Value { node: Node::default(), slots: depth - before } } else { self.pop() };
            arms.push(last.node);
            self.stack.push(Value { node: Node::new(Kind::Other, "?", arms), slots: last.slots });
        }
        let handlers = self.code.handlers.iter().filter(|handler| handler.target == index);
        let mut caught: Vec<_> = handlers.map(|h| self.class.pool.class(h.catches).unwrap_or(b"any")).collect();
        caught.dedup();
        if !caught.is_empty() {
            let label = format!("catch {}", listed(caught.iter().map(|name| simple_name(name))));
            let detail = without_numbering(&caught.concat());
            self.stack =
                vec![Value { node: Node::new(Kind::Control, label, Vec::new()).with_detail(detail), slots: 1 }];
        }
    }

    fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or(Value { node: Node::default(), slots: 1 })
    }

    /// The values in the top `slots` of the stack, deepest first.
    fn take(&mut self, mut slots: u32) -> Vec<Value> {
        let mut values = Vec::new();
        while slots > 0 {
            let value = self.pop();
            slots = slots.saturating_sub(value.slots);
            values.push(value);
        }
        values.reverse();
        values
    }

    fn local(&mut self, slot: u16) -> Node {
        self.locals.entry(slot).or_insert_with(|| self.nesting.new_local()).clone()
    }

    fn step(&mut self, index: usize) -> Result<()> {
        let (class, instruction) = (self.class, &self.code.instructions[index]);
        let (op, (pops, pushes)) = (instruction.op, instruction.stack_effect(&class.pool)?);
        let values = self.take(pops);
        if matches!(op, DUP..=SWAP) {
            self.shuffle(op, values, pushes - pops);
            return Ok(());
        }
        let mut operands: Vec<Node> = values.into_iter().map(|value| value.node).collect();
        let constant = instruction.constant().unwrap_or_default();
        let node = match (op, &instruction.operand) {
            _ if let Some(literal) = literal(class, instruction) => {
                Node::new(Kind::Literal, literal.value, operands).with_detail(literal.kind)
            }
            (NOP, _) => return Ok(()),
            (RETURN, _) if index + 1 == self.code.instructions.len() => return Ok(()),
            (ILOAD..=ALOAD, &Operand::Local(slot)) => self.local(slot),
            (ISTORE..=ASTORE, &Operand::Local(slot)) => Node::new(Kind::Store, self.local(slot).label, operands),
            (_, &Operand::Increment { local, by }) => {
                Node::new(Kind::Other, format!("+={by}"), vec![self.local(local)])
            }
            (POP | POP2, _) => {
                for node in operands.into_iter().filter(idioms::has_effect) {
                    self.statements.push(Statement { node, targets: Vec::new() });
                }
                return Ok(());
            }
            (I2L..=I2S | CHECKCAST, _) => {
                let target = self.nesting.classes.constant(class, constant, Detail::Exact);
                idioms::converted(operands.remove(0), &format!("{op}{target}"))
            }
            (NEW, _) => Node::new(Kind::Other, UNBUILT, operands),
            (IASTORE..=SASTORE, _) if idioms::fills(self.stack.last().map(|value| &value.node), &operands[0]) => {
                let mut array = self.pop();
                array.node.children.extend(operands.pop());
                self.stack.push(array);
                return Ok(());
            }
            (GETSTATIC..=PUTFIELD, _) => self.field(op, class.pool.member(constant)?, operands),
            (INVOKEDYNAMIC, _) => self.call_site(constant, operands)?,
            (INVOKEVIRTUAL..=INVOKEINTERFACE, _) => {
                // A constructor's result is the copy of the new object that waits beneath its operands.
                let is_built = operands.first().is_some_and(|receiver| receiver.label == UNBUILT);
                let call = self.call(op, class.pool.member(constant)?, operands);
                if let Some(copy) = self.stack.last_mut().filter(|copy| is_built && copy.node.label == UNBUILT) {
                    copy.node = call;
                    return Ok(());
                }
                call
            }
            (_, Operand::Jump(_) | Operand::Switch(_)) => {
                self.jump(index, operands);
                return Ok(());
            }
            (IRETURN..=RETURN, _) => Node::new(Kind::Other, "return", operands),
            (ATHROW, _) => Node::new(Kind::Control, "throw", operands),
            (NEWARRAY | ANEWARRAY, operand) => {
                let element = self.nesting.classes.constant(class, constant, Detail::Exact);
                let primitive = if let Operand::Int(kind) = operand { *kind } else { 0 };
                Node::new(Kind::Other, idioms::ARRAY, operands).with_detail(format!("{primitive}{element}"))
            }
            _ => {
                let named = |detail| self.nesting.classes.constant(class, constant, detail);
                Node::new(Kind::Other, format!("{op}{}", named(Detail::Loose)), operands)
                    .with_detail(named(Detail::Exact))
            }
        };
        if pushes > 0 {
            self.stack.push(Value { node, slots: pushes });
        } else {
            self.statements.push(Statement { node, targets: Vec::new() });
        }
        Ok(())
    }

    /// The `dup` family, which copies `copied` slots under the rest, and `swap`.
    fn shuffle(&mut self, op: u8, mut values: Vec<Value>, copied: u32) {
        if op == SWAP {
            values.reverse();
        }
        let count = if copied == 2 && values.last().is_some_and(|top| top.slots == 2) { 1 } else { copied as usize };
        let first_copied = values.len().saturating_sub(count);
        // The lower one is the value that goes on being used, so it gets the original.
        for value in &mut values[first_copied..] {
            let is_small = value.node.descendants().nth(MAX_COPIED).is_none();
            let copy =
                if is_small { value.node.clone() } else { Node::new(value.node.kind, &value.node.label, Vec::new()) };
            self.stack.push(Value { node: std::mem::replace(&mut value.node, copy), slots: value.slots });
        }
        self.stack.extend(values);
    }

    fn jump(&mut self, index: usize, operands: Vec<Node>) {
        let instruction = &self.code.instructions[index];
        let depth = |index: usize| self.depths.get(index).copied().unwrap_or_default();
        let (label, targets) = match &instruction.operand {
            &Operand::Jump(join) if instruction.op == GOTO && join as usize > index && depth(index) > 0 => {
                return self.end_arm(index as u32 + 1, join);
            }
            Operand::Switch(switch) => {
                let arms = self.nesting.classes.switch_arms(self.class, self.code, index);
                let targets = arms.iter().map(|arm| arm.target).chain([switch.default]).collect();
                (format!("switch {}", listed(arms.iter().map(|arm| &arm.key))), targets)
            }
            _ => (format!("jump {}", instruction.op), instruction.targets()),
        };
        self.statements.push(Statement { node: Node::new(Kind::Control, label, operands), targets });
    }

    /// Ends one arm of `condition ? a : b`. The jumps of its condition were taken for statements, and are taken back.
    fn end_arm(&mut self, next_arm: u32, join: u32) {
        let count = self.statements.iter().rev().take_while(|it| self.is_condition(it, next_arm)).count();
        let conditions = self.statements.split_off(self.statements.len() - count);
        let mut targets: Vec<u32> = conditions.iter().map(|condition| condition.targets[0]).collect();
        targets.sort_unstable();
        targets.dedup();
        let mut arm = Vec::new();
        for condition in conditions {
            // The rank of its target tells `a && b` from `!a || b`, wherever the code lies.
            let rank = targets.partition_point(|&target| target < condition.targets[0]);
            arm.push(condition.node.with_detail(rank.to_string()));
        }
        arm.push(self.pop().node);
        self.arms.entry(join).or_default().extend(arm);
    }

    /// Whether a statement can be a test in the condition of the arm that ends before `next_arm`.
    fn is_condition(&self, statement: &Statement, next_arm: u32) -> bool {
        let is_test = statement.node.kind == Kind::Control && !statement.node.children.is_empty();
        is_test && matches!(statement.targets[..], [target] if target <= next_arm && self.is_forward_to(target))
    }

    /// Whether no jump reaches this instruction from behind it, as a loop's does.
    fn is_forward_to(&self, target: u32) -> bool {
        self.code.instructions[target as usize..].iter().all(|later| later.operand != Operand::Jump(target))
    }

    /// The method's own class has no name in it, since a move changes that.
    fn owner(&self, member: MemberRef<'a>) -> Owner {
        let owner = self.nesting.classes.owner(self.nesting.own, member).unwrap_or_default();
        let own = format!("L{};", text(self.nesting.own.name));
        let detail = format!("{}.{}", without_numbering(owner), without_numbering(member.descriptor));
        Owner { node: Node::new(Kind::Type, simple_name(owner), Vec::new()), detail: detail.replace(&own, "L;") }
    }

    fn field(&self, op: u8, member: MemberRef<'a>, mut operands: Vec<Node>) -> Node {
        let Owner { node: owner, detail } = self.owner(member);
        if matches!(op, GETSTATIC | PUTSTATIC) {
            operands.insert(0, owner);
        }
        let name = self.field_name(member);
        let verb = if matches!(op, GETSTATIC | GETFIELD) { "." } else { "set " };
        idioms::field(Node::new(Kind::Other, format!("{verb}{name}"), operands).with_detail(detail))
    }

    /// An anonymous class keeps a captured local in a field that is named after it, so that field goes by position.
    fn field_name(&self, field: MemberRef) -> String {
        if field.name.starts_with(b"val$")
            && let Some(class) = self.nesting.classes.class(field.owner)
            && let Some(position) = class.fields.iter().position(|declared| declared.name == field.name)
        {
            return format!("val${position}");
        }
        without_numbering(field.name)
    }

    fn call(&mut self, op: u8, member: MemberRef<'a>, mut operands: Vec<Node>) -> Node {
        let classes = self.nesting.classes;
        let Owner { node: owner, detail } = self.owner(member);
        if let Some(accessor) = classes.generated_method(member) {
            return idioms::only_expression(self.nesting.block(accessor, &operands));
        }
        let mut name = text(member.name).into_owned();
        if op == INVOKESTATIC {
            operands.insert(0, owner);
        } else if operands[0].label == UNBUILT {
            (name, operands[0]) = ("new".into(), owner);
        } else if op == INVOKESPECIAL && member.owner != self.class.name {
            operands[0].conversions.push_str("super");
        }
        let nested = classes.generated_class(member);
        if let Some((class, _)) = nested.first() {
            let supertype = class.interfaces.first().copied().or(class.superclass).unwrap_or_default();
            operands[0] = Node::new(Kind::Type, simple_name(supertype), Vec::new()).with_detail(text(supertype));
            let mut methods = Vec::new();
            for (class, method) in nested {
                methods.push(Node { label: text(method.name).into(), ..self.nesting.block((class, method), &[]) });
            }
            operands.push(Node::new(Kind::Block, "class", methods));
        }
        idioms::call(Node::new(Kind::Call, name, operands).with_detail(detail))
    }

    /// A concatenation, a lambda, or a method reference, which becomes the lambda that it stands for.
    fn call_site(&mut self, index: u16, operands: Vec<Node>) -> Result<Node> {
        let (class, classes) = (self.class, self.nesting.classes);
        let site = class.pool.member(index)?;
        if site.name.starts_with(b"makeConcat") {
            return Ok(idioms::concatenation(class, index, operands));
        }
        let interface = without_numbering(descriptor::return_type(site.descriptor));
        let node = match class.handles_of(index).collect::<Vec<_>>()[..] {
            [target] if let Some(lambda) = classes.generated_method(target) => self.nesting.block(lambda, &operands),
            [target] => {
                let Owner { node: owner, detail } = self.owner(target);
                let receiver = operands.into_iter().next().unwrap_or(owner);
                let name = if target.name == b"<init>" { "new".into() } else { text(target.name) };
                Node::new(Kind::Block, "", vec![Node::new(Kind::Call, name, vec![receiver]).with_detail(detail)])
            }
            _ => Node::new(Kind::Other, classes.constant(class, index, Detail::Exact), operands),
        };
        Ok(idioms::converted(node, &interface))
    }
}
