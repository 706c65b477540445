//! What holds for any class, tried on the shim's own. The end-to-end tests have real JVMs verify the rewriter's output.

use suitescope_classfile::op::INVOKEDYNAMIC;
use suitescope_classfile::probe::{Flow, Probe};
use suitescope_classfile::{ClassFile, Code, Instruction, Operand};
use suitescope_recording::Measure;

use crate::rewrite::{self, Treatment};

fn samples() -> Vec<Vec<u8>> {
    crate::shim::classes(true).unwrap().into_iter().map(|class| class.bytes).collect()
}

fn rewritten(class: &ClassFile) -> (Option<Vec<u8>>, Vec<Measure>) {
    rewrite::class(class, class, 40_000, Treatment::Program { receivers: true })
}

fn bodies<'a>(class: &ClassFile<'a>) -> Vec<Code<'a>> {
    class.methods.iter().filter_map(|method| class.code(method).unwrap()).collect()
}

#[test]
fn members_stay_and_every_instruction_keeps_its_order_and_line() {
    for bytes in samples() {
        let before = ClassFile::parse(&bytes).unwrap();
        let (Some(bytes), measures) = rewritten(&before) else { continue };
        let after = ClassFile::parse(&bytes).unwrap();
        assert!(measures.iter().all(|measure| matches!(measure, Measure::Probed { .. } | Measure::Unlisted)));
        let outline = |class: &ClassFile| {
            let members = class.fields.iter().chain(&class.methods);
            members.map(|m| (m.access, m.name.to_vec(), m.descriptor.to_vec(), m.attributes.len())).collect::<Vec<_>>()
        };
        assert_eq!(outline(&after), outline(&before));
        for (old, new) in bodies(&before).iter().zip(bodies(&after)) {
            let key = |i: &Instruction| (i.op, i.line, i.constant(), i.local());
            // Other tools stumble over dynamic constants and call sites, and old class files cannot hold them.
            let call_sites = |code: &Code| code.instructions.iter().filter(|i| i.op == INVOKEDYNAMIC).count();
            assert_eq!((call_sites(&new), &after.bootstraps), (call_sites(old), &before.bootstraps));
            let mut rest = new.instructions.iter().map(key);
            assert!(old.instructions.iter().map(key).all(|wanted| rest.any(|found| found == wanted)));
        }
    }
}

#[test]
fn a_full_constant_pool_leaves_the_class_alone() {
    let bytes = samples().into_iter().max_by_key(Vec::len).unwrap();
    let class = ClassFile::parse(&bytes).unwrap();
    let padding = [3, 0, 0, 0, 0].repeat(65_534 - class.pool.constants.len());
    let full = [&bytes[..8], &65_534u16.to_be_bytes(), &bytes[10..class.pool_end], &padding, &bytes[class.pool_end..]]
        .concat();
    let (changed, measures) = rewritten(&ClassFile::parse(&full).unwrap());
    assert_eq!(changed, None);
    assert!(measures.contains(&Measure::Untouched("the class's constant pool is full".into())));
}

/// Takes a random way through a method, without exceptions. Returns the instructions and the probes along it.
fn walk(code: &Code, random: &mut fastrand::Rng) -> Option<(Vec<bool>, Vec<Probe>)> {
    let (mut ran, mut passed, mut at) = (vec![false; code.instructions.len()], Vec::new(), 0);
    for _ in 0..2000 {
        ran[at as usize] = true;
        passed.push(Probe::Reached(at));
        let instruction = &code.instructions[at as usize];
        let first_jump = u32::from(!matches!(instruction.operand, Operand::Switch(_)));
        let ways = instruction
            .falls_through()
            .then_some((0, at + 1))
            .into_iter()
            .chain((first_jump..).zip(instruction.targets()));
        let Some((branch, next)) = random.choice(ways.collect::<Vec<_>>()) else { return Some((ran, passed)) };
        passed.push(Probe::Taken(suitescope_classfile::probe::Edge { source: at, branch }));
        at = next;
    }
    None
}

#[test]
fn the_probes_of_any_path_prove_exactly_that_path() {
    let mut random = fastrand::Rng::with_seed(7);
    for bytes in samples() {
        for code in bodies(&ClassFile::parse(&bytes).unwrap()) {
            let flow = Flow::of(&code);
            let plan = flow.plan();
            for (ran, passed) in (0..20).filter_map(|_| walk(&code, &mut random)) {
                let executed = flow.infer(plan.iter().copied().filter(|probe| passed.contains(probe)));
                assert_eq!(executed.instructions, ran);
                assert!(executed.edges.iter().all(|&edge| passed.contains(&Probe::Taken(edge))));
                let is_decision = |source: u32| code.instructions[source as usize].is_conditional();
                assert!(passed.iter().all(
                    |probe| !matches!(probe, Probe::Taken(e) if is_decision(e.source) && !executed.edges.contains(e))
                ));
            }
        }
    }
}

#[test]
fn damaged_classes_are_refused_or_rewritten_into_well_formed_ones() {
    let (samples, mut random) = (samples(), fastrand::Rng::with_seed(11));
    let mut accepted = 0;
    for _ in 0..400 {
        let mut bytes = random.choice(&samples).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(bytes.len() / 2..bytes.len());
            bytes[at] = random.u8(..);
        }
        if let Ok(class) = ClassFile::parse(&bytes)
            && let (Some(output), _) = rewritten(&class)
        {
            assert_eq!(ClassFile::parse(&output).unwrap().methods.len(), class.methods.len());
            accepted += 1;
        }
    }
    assert!(accepted > 80, "{accepted}");
}
