//! Gives a switch the branches that its source has: no hash dispatch for strings, and no default that nobody wrote.

use std::collections::BTreeMap;

use suitescope_classfile::Instruction;
use suitescope_classfile::op::*;
use suitescope_classfile::probe::Edge;

use super::Filtered;
use super::pattern::{Body, Cursor, require};

pub const HASH_CODE: &str = "java/lang/String.hashCode()I";

pub fn hide_dispatch(body: Body, filtered: &mut Filtered) {
    for switch in body.positions_of(&[TABLESWITCH, LOOKUPSWITCH]) {
        javac_strings(body, switch, filtered);
        // Up to five instructions lie between storing the subject and switching on its hash.
        (switch.saturating_sub(6)..switch).rev().find_map(|start| eclipse_strings(body, start, switch, filtered));
        implicit_default(body, switch, filtered);
    }
}

pub fn compare_subject(code: &mut Cursor) -> Option<()> {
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
    // The same code, written by hand, has lines of its own.
    require((switch - 3..=switch).all(|index| body.get(index).is_some_and(|found| !found.starts_line)))?;
    loop {
        compare_subject(&mut code)?;
        code.op(IFEQ)?;
        code.any()?;
        code.local(ISTORE, "case")?;
        if code.at == second {
            break;
        }
        require(code.jump(GOTO)? == second)?;
    }
    code.local(ILOAD, "case")?;
    code.switch()?;
    filtered.hide(switch..second);
    Some(())
}

/// An edge that leads to the case at `target`.
pub struct Way {
    target: u32,
    edge: Edge,
}

impl Way {
    pub fn to(target: u32, source: u32, branch: u32) -> Self {
        Self { target, edge: Edge { source, branch } }
    }
}

/// One branch for each case, with all the edges that lead to it.
pub fn cases_of(ways: impl IntoIterator<Item = Way>) -> Vec<Vec<Edge>> {
    let mut cases = BTreeMap::<u32, Vec<Edge>>::new();
    for Way { target, edge } in ways {
        cases.entry(target).or_default().push(edge);
    }
    cases.into_values().collect()
}

/// One branch for each target of the switch at `source` but its default.
pub fn cases_without_default(source: u32, switch: &Instruction) -> Vec<Vec<Edge>> {
    (1..switch.targets().len() as u32).map(|branch| vec![Edge { source, branch }]).collect()
}

/// Eclipse's and Kotlin's compilers jump from each comparison straight to its case.
fn eclipse_strings(body: Body, start: u32, switch: u32, filtered: &mut Filtered) -> Option<()> {
    let mut code = body.at(start);
    code.local(ASTORE, "subject")?;
    let mut on_null = None;
    if code.maybe(|code| code.local(ALOAD, "subject")).is_some() {
        let duplicates = code.maybe(|code| code.op(DUP)).is_some();
        on_null = code.maybe(|code| code.jump(IFNULL)).map(|target| Way::to(target, code.at - 1, 1));
        if on_null.is_some() && !duplicates {
            code.local(ALOAD, "subject")?;
        }
    }
    code.call(INVOKEVIRTUAL, HASH_CODE)?;
    require(code.at == switch)?;
    let table = code.switch()?;
    require(!table.cases.is_empty())?;

    let mut ways = vec![Way::to(table.default, switch, 0)];
    let mut hashes_left = table.cases.len();
    while hashes_left > 0 {
        compare_subject(&mut code)?;
        let test = code.at;
        if hashes_left == 1 && code.maybe(|code| code.jump(IFEQ).filter(|&to| to == table.default)).is_some() {
            ways.extend([Way::to(table.default, test, 1), Way::to(code.at, test, 0)]);
            break;
        }
        ways.push(Way::to(code.jump(IFNE)?, test, 1));
        // Unless a miss follows, another string has the same hash.
        if code.at == table.default {
            ways.push(Way::to(table.default, test, 0));
            hashes_left -= 1;
        } else if code.maybe(|code| code.op(GOTO)).is_some() {
            ways.push(Way::to(table.default, test + 1, 1));
            hashes_left -= 1;
        }
    }
    filtered.hide(start + 1..code.at);
    filtered.replaced.insert(start, cases_of(ways.into_iter().chain(on_null)));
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
    filtered.replaced.insert(switch, cases_without_default(switch, instruction));
    Some(())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use suitescope_specimens::java;

    use crate::coverage::filters::tests::check;

    #[test]
    fn a_switch_on_strings_has_the_branches_of_its_source() {
        let specimen = java(
            r#"
            class A {
                int m(String s) {
                    switch (s) {
                        case "Aa": return 1;
                        case "BB": return 2;
                        default: return 3;
                    }
                }
            }
        "#,
        );
        check(specimen, expect!["switch (s) { // 8 of 22 count, decisions [3]"]);
    }

    #[test]
    fn a_switch_on_a_hash_code_keeps_its_comparisons() {
        let specimen = java(
            r#"
            class A {
                int m(String s) {
                    switch (s.hashCode()) {
                        case 97: if (s.equals("a")) return 1;
                        default: return 3;
                    }
                }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            switch (s.hashCode()) { // 3 of 3 count, decisions [2]
            case 97: if (s.equals("a")) return 1; // 6 of 6 count, decisions [2]"#]],
        );
    }

    #[test]
    fn the_default_that_an_exhaustive_switch_gets_is_no_branch() {
        let specimen = java(
            r#"
            class A {
                int m(java.nio.file.AccessMode mode) {
                    return switch (mode) {
                        case READ -> 1;
                        case WRITE, EXECUTE -> 2;
                    };
                }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            return switch (mode) { // 6 of 10 count, decisions [2]
            A$1.<clinit> does not count"#]],
        );
    }

    #[test]
    fn a_written_default_is_a_branch() {
        let specimen = java(
            r#"
            class A {
                int m(int x) {
                    return switch (x) {
                        case 1 -> 1;
                        default -> throw new IncompatibleClassChangeError();
                    };
                }
            }
        "#,
        );
        check(specimen, expect!["return switch (x) { // 3 of 3 count, decisions [2]"]);
    }
}
