//! Looks for the other victims of a known cause.
//!
//! Many tests follow the cause in one JVM, where any of them may mend the state in a way that we cannot see. So the known
//! victim comes last. If it passes there, those after the last failure were not really tried, and run again in halves.

use crate::blame::Effect;
use crate::lab::Lab;
use crate::stage::{Phase, Run, Step, Stopped, Verdict};
use crate::suite::{At, Suite};

/// What the halving may take: so many times the first orders' test runs, and so many JVMs.
const RETRY_RUNS: usize = 2;
const RETRY_JVMS: usize = 32;

/// Runs each group after the effect's cause. The failures are then in the lab's evidence.
pub(crate) fn spread(lab: &Lab, effect: &Effect, mut groups: Vec<Vec<At>>) -> Result<(), Stopped> {
    let suite = lab.suite;
    // One that hangs would take its whole limit each time.
    let hangs = lab.evidence().of(effect.test).iter().any(|it| *it.verdict() == Verdict::Hung);
    let mut runs_left = RETRY_RUNS * suite.cost_of(&groups.concat());
    let mut jvms_left = RETRY_JVMS;
    while !groups.is_empty() {
        let doubted = lab.for_each(Phase::AimedOrders, &groups, |group| {
            let order = order_for(suite, effect, group, !hangs && group.len() > 1);
            Ok(not_really_tried(lab, &order, &lab.run(&order)?, effect.test, group))
        })?;
        groups.clear();
        for half in doubted.iter().flat_map(|tests| tests.chunks(tests.len().div_ceil(2).max(1))) {
            if let Some((runs, jvms)) = runs_left.checked_sub(suite.cost_of(half)).zip(jvms_left.checked_sub(1)) {
                (runs_left, jvms_left) = (runs, jvms);
                groups.push(half.to_vec());
            }
        }
    }
    Ok(())
}

fn order_for(suite: &Suite, effect: &Effect, group: &[At], ends_in_victim: bool) -> Vec<At> {
    let (cause, victim) = (&effect.cause[..], effect.test);
    let (near, far): (Vec<At>, Vec<At>) = group.iter().partition(|&&at| suite.class_of(at) == suite.class_of(victim));
    let order = |last: &[At]| {
        let mut order = suite.order_like(&[cause, &far, &near, last].concat());
        // The cause is exact, so the rest of its blocks stays out.
        order.retain(|at| cause.contains(at) || cause.iter().all(|&it| !suite.block_of(it).contains(at)));
        order
    };
    let with_victim = order(&[victim]);
    // A victim in the cause's own class cannot come after another class.
    let is_last = with_victim.last().is_some_and(|last| suite.block_of(victim).contains(last));
    if ends_in_victim && is_last { with_victim } else { order(&[]) }
}

fn not_really_tried(lab: &Lab, order: &[At], run: &Run, victim: At, group: &[At]) -> Vec<At> {
    let mut doubted = order.to_vec();
    if run.is_cut {
        doubted.retain(|&at| run.steps.iter().all(|step| step.test != at));
    } else if run.verdict_of(victim) == Verdict::Passed {
        // A test that always fails says nothing of the state.
        let shows_effect = |step: &Step| step.verdict.is_failure() && lab.evidence().has_outcome(step.test, true);
        let since_failure = run.steps.iter().rev().take_while(|step| !shows_effect(step));
        doubted = since_failure.map(|step| step.test).collect();
        doubted.reverse();
    } else {
        doubted.clear();
    }
    doubted.retain(|at| group.contains(at));
    doubted
}
