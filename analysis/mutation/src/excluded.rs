//! The code that gets no mutants, besides what coverage leaves out: assertions, logging, and the iteration of for-each loops.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use suitescope_classfile::op::*;
use suitescope_classfile::{MemberRef, access};

use crate::body::Body;

const LOGGING: [&str; 7] = [
    "java/lang/System$Logger",
    "java/util/logging/",
    "org/apache/commons/logging/",
    "org/apache/log4j/",
    "org/apache/logging/log4j/",
    "org/jboss/logging/",
    "org/slf4j/",
];
/// Kotlin's compiler calls it to check for null.
const KOTLIN_CHECKS: &[u8] = b"kotlin/jvm/internal/Intrinsics";

/// What is excluded across the methods of one class, since a lambda's body is a method of its own.
pub(crate) struct Excluded<'a> {
    logging_lines: FxHashSet<u16>,
    /// By name.
    asserting_lambdas: FxHashSet<&'a [u8]>,
}

impl<'a> Excluded<'a> {
    pub fn in_class(bodies: &[Body<'_, 'a>]) -> Self {
        let mut excluded = Self { logging_lines: FxHashSet::default(), asserting_lambdas: FxHashSet::default() };
        let mut pending = Vec::new();
        for &body in bodies {
            let calls = body.instructions().filter(|&(position, _)| logs(body, position));
            excluded.logging_lines.extend(calls.map(|(_, call)| call.line).filter(|&line| line > 0));
            pending.extend(assertions(body).into_iter().flat_map(|assertion| lambdas_in(body, assertion)));
        }
        while let Some(lambda) = pending.pop() {
            let is_it = |body: &&Body| body.method.name == lambda.name && body.method.is(access::SYNTHETIC);
            if let Some(&body) = bodies.iter().find(is_it)
                && excluded.asserting_lambdas.insert(lambda.name)
            {
                pending.extend(lambdas_in(body, 0..=body.code.instructions.len() as u32 - 1));
            }
        }
        excluded
    }

    /// For each instruction, whether it is excluded.
    pub fn in_method(&self, body: Body) -> Vec<bool> {
        let is_asserting = self.asserting_lambdas.contains(body.method.name);
        let is_check = |position| body.member(position).is_some_and(|callee| callee.owner == KOTLIN_CHECKS);
        let is_excluded = |position| {
            is_asserting
                || self.logging_lines.contains(&body.line(position))
                || logs(body, position)
                || is_check(position)
        };
        let mut excluded: Vec<_> = body.instructions().map(|(position, _)| is_excluded(position)).collect();
        for position in assertions(body).into_iter().flatten().chain(iteration(body)) {
            excluded[position as usize] = true;
        }
        excluded
    }
}

fn logs(body: Body, position: u32) -> bool {
    let is_logger = |callee: MemberRef| LOGGING.iter().any(|prefix| callee.owner.starts_with(prefix.as_bytes()));
    body.get(position).is_some_and(|it| it.is_call()) && body.member(position).is_some_and(is_logger)
}

fn lambdas_in<'a>(body: Body<'_, 'a>, range: RangeInclusive<u32>) -> Vec<MemberRef<'a>> {
    let call_sites = range.filter_map(|position| body.get(position).filter(|it| it.op == INVOKEDYNAMIC)?.constant());
    call_sites.flat_map(|constant| body.class.handles_of(constant)).filter(|it| it.owner == body.class.name).collect()
}

/// Each runs from the question whether assertions are on to the throw of the error.
fn assertions(body: Body) -> Vec<RangeInclusive<u32>> {
    let asks = |&position: &u32| {
        body.has(position, &[GETSTATIC, IFNE])
            && body.member(position).is_some_and(|it| it.name == b"$assertionsDisabled")
    };
    let builds_error = |&position: &u32| {
        body.has(position, &[INVOKESPECIAL, ATHROW])
            && body.member(position).is_some_and(|it| it.owner == b"java/lang/AssertionError")
    };
    let end = body.code.instructions.len() as u32;
    (0..end).filter(asks).filter_map(|start| Some(start..=(start..end).find(builds_error)? + 1)).collect()
}

/// The conditions and increments of for-each loops.
fn iteration(body: Body) -> Vec<u32> {
    let positions = || body.instructions().map(|(position, _)| position);
    let over_iterables = positions().filter_map(|position| condition_of_iterator(body, position));
    over_iterables.chain(positions().filter_map(|position| steps_of_array_loop(body, position)).flatten()).collect()
}

/// `load` may begin `iterator.hasNext()`.
fn condition_of_iterator(body: Body, load: u32) -> Option<u32> {
    let callee = body.member(load + 1).filter(|_| body.has(load, &[ALOAD, INVOKEINTERFACE]))?;
    let asks =
        callee.owner == b"java/util/Iterator" && callee.name == b"hasNext" && body.get(load + 2)?.is_conditional();
    // A loop that was written out has its `next()` in a statement of its own.
    let goes_straight_on = || {
        body.has(load + 3, &[ALOAD, INVOKEINTERFACE])
            && body.local(load + 3) == body.local(load)
            && body.get(load + 3).is_some_and(|next| !next.starts_line)
    };
    (asks && body.names_local(load).map_or_else(goes_straight_on, |is_named| !is_named)).then_some(load + 2)
}

/// `start` may store the array's length, and then 0 as the index.
fn steps_of_array_loop(body: Body, start: u32) -> Option<[u32; 2]> {
    let copies_array = body.has(start.checked_sub(2)?, &[ASTORE, ALOAD])
        && body.local(start - 2) == body.local(start - 1)
        || body.has(start - 2, &[DUP, ASTORE]);
    if !copies_array || !body.has(start, &[ARRAYLENGTH, ISTORE, ICONST_0, ISTORE]) {
        return None;
    }
    let (length, index) = (body.local(start + 1), body.local(start + 3));
    let rest = || start + 4..body.code.instructions.len() as u32;
    let compares = |&at: &u32| body.has(at, &[ILOAD, ILOAD]) && body.local(at) == index && body.local(at + 1) == length;
    let load = rest().find(compares)?;
    let is_made_up = body.names_local(load).map_or(body.line(start - 2) == body.line(start + 3), |is_named| !is_named);
    // A loop that always leaves in its first turn has no increment.
    let is_over = |at: u32| body.has(at, &[ISTORE]) && body.local(at) == index;
    let increment = rest().take_while(|&at| !is_over(at)).find(|&at| body.has(at, &[IINC]) && body.local(at) == index);
    is_made_up.then_some([load + 2, increment.unwrap_or(load + 2)])
}
