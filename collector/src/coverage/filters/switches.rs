//! Gives a switch the branches that its source has: no hash dispatch for strings, and no default that nobody wrote.

use suitescope_classfile::op::*;
use suitescope_classfile::probe::Edge;

use super::Filtered;
use super::pattern::{Body, Cursor};

const HASH_CODE: &str = "java/lang/String.hashCode()I";

pub fn hide_dispatch(body: Body, filtered: &mut Filtered) {
    for switch in body.positions_of(&[TABLESWITCH, LOOKUPSWITCH]) {
        javac_strings(body, switch, filtered);
        // Up to five instructions lie between storing the subject and switching on its hash.
        (switch.saturating_sub(6)..switch).rev().find_map(|start| eclipse_strings(body, start, switch, filtered));
        implicit_default(body, switch, filtered);
    }
}

fn compare_subject(code: &mut Cursor) -> Option<()> {
    code.local(ALOAD, "subject")?;
    code.op(LDC)?;
    code.call(INVOKEVIRTUAL, "java/lang/String.equals(Ljava/lang/Object;)Z")
}

/// javac finds the case's number in a first switch, and then has a plain second one.
fn javac_strings(body: Body, switch: u32, filtered: &mut Filtered) -> Option<()> {
    let mut code = body.at(switch.checked_sub(4)?);
    code.op(ICONST_M1)?;
    code.local(ISTORE, "case")?;
    code.local(ALOAD, "subject")?;
    code.call(INVOKEVIRTUAL, HASH_CODE)?;
    let second = code.switch()?.default;
    (switch - 3..=switch).all(|index| body.get(index).is_some_and(|found| !found.starts_line)).then_some(())?;
    loop {
        compare_subject(&mut code)?;
        code.op(IFEQ)?;
        code.any()?;
        code.local(ISTORE, "case")?;
        if code.at == second {
            break;
        }
        (code.jump(GOTO)? == second).then_some(())?;
    }
    code.local(ILOAD, "case")?;
    code.switch()?;
    filtered.hide(switch..second);
    Some(())
}

/// Eclipse's and Kotlin's compilers jump from each comparison straight to its case.
fn eclipse_strings(body: Body, start: u32, switch: u32, filtered: &mut Filtered) -> Option<()> {
    let mut code = body.at(start);
    code.local(ASTORE, "subject")?;
    let mut on_null = None;
    if code.maybe(|code| code.local(ALOAD, "subject")).is_some() {
        let duplicates = code.maybe(|code| code.op(DUP)).is_some();
        on_null = code.maybe(|code| code.jump(IFNULL)).map(|target| (target, code.at - 1, 1));
        if on_null.is_some() && !duplicates {
            code.local(ALOAD, "subject")?;
        }
    }
    code.call(INVOKEVIRTUAL, HASH_CODE)?;
    let table = (code.at == switch).then(|| code.switch())?.filter(|table| !table.cases.is_empty())?;

    // Each way to a case: its target, and the instruction and branch that lead there.
    let mut ways = vec![(table.default, switch, 0)];
    let mut hashes_left = table.cases.len();
    while hashes_left > 0 {
        compare_subject(&mut code)?;
        let test = code.at;
        if hashes_left == 1 && code.maybe(|code| code.jump(IFEQ).filter(|&to| to == table.default)).is_some() {
            ways.extend([(table.default, test, 1), (code.at, test, 0)]);
            break;
        }
        ways.push((code.jump(IFNE)?, test, 1));
        let miss = match code.at == table.default {
            true => Some((table.default, test, 0)),
            false => code.maybe(|code| code.op(GOTO)).map(|_| (table.default, test + 1, 1)),
        };
        hashes_left -= usize::from(miss.is_some());
        ways.extend(miss);
    }
    let mut cases = std::collections::BTreeMap::<u32, Vec<Edge>>::new();
    for (target, source, branch) in ways.into_iter().chain(on_null) {
        cases.entry(target).or_default().push(Edge { source, branch });
    }
    filtered.hide(start + 1..code.at);
    filtered.replaced.insert(start, cases.into_values().collect());
    Some(())
}

/// An exhaustive switch gets a default that throws, on the switch's own line.
fn implicit_default(body: Body, switch: u32, filtered: &mut Filtered) -> Option<()> {
    let instruction = body.get(switch)?;
    let default = body.at(switch).switch()?.default;
    body.get(default).filter(|first| !first.starts_line || first.line == instruction.line)?;
    let mut code = body.at(default);
    if code.maybe(|code| code.new_object("java/lang/MatchException")).is_some() {
        code.ops(&[ACONST_NULL, ACONST_NULL])?;
    } else {
        code.new_object("java/lang/IncompatibleClassChangeError")?;
    }
    code.ops(&[INVOKESPECIAL, ATHROW])?;
    filtered.hide(default..code.at);
    let cases = (1..instruction.targets().len() as u32).map(|branch| vec![Edge { source: switch, branch }]);
    filtered.replaced.insert(switch, cases.collect());
    Some(())
}
