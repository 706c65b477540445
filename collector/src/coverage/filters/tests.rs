//! The one check that every filter's tests use.

use std::fs;

use expect_test::Expect;
use suitescope_classfile::probe::is_listed;
use suitescope_classfile::{ClassFile, text};
use suitescope_specimens::Compiled;

use crate::coverage::MethodCoverage;

/// Shows each method that does not count at all, and each line that has a decision or code that does not count.
///
/// A specimen's package `mock.lang` stands for `java.lang`, for classes that only a later JDK has.
#[track_caller]
pub fn check(specimen: Compiled, expected: Expect) {
    let source = fs::read_to_string(specimen.sources.join("Specimen.java")).unwrap();
    let source: Vec<_> = source.lines().map(str::trim).collect();
    let mut shown = Vec::new();
    for mut class in specimen.classes() {
        while let Some(at) = class.bytes.windows(9).position(|window| window == b"mock/lang") {
            class.bytes[at..at + 4].copy_from_slice(b"java");
        }
        let class = ClassFile::parse(&class.bytes).unwrap();
        for method in class.methods.iter().filter(|method| is_listed(&class, method)) {
            let code = class.code(method).unwrap().unwrap();
            let counted = MethodCoverage::of(&class, method, &code).lines();
            if counted.is_empty() {
                shown.push(format!("{}.{} does not count", text(class.name), text(method.name)));
                continue;
            }
            for (number, statement) in (1..).zip(&source) {
                let total = code.instructions.iter().filter(|it| u32::from(it.line) == number).count() as u32;
                let line = counted.iter().find(|line| line.number == number).cloned().unwrap_or_default();
                if line.instructions < total || !line.decisions.is_empty() {
                    let (count, decisions) = (line.instructions, line.decisions);
                    shown.push(format!("{statement} // {count} of {total} count, decisions {decisions:?}"));
                }
            }
        }
    }
    expected.assert_eq(&shown.join("\n"));
}
