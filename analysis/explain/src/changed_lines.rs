//! Coverage of the lines that a change touched.

use suitescope_classfile::{ClassFile, text};
use suitescope_profile::{Counter, FileCoverage, Method, Profile, SourceFile, Totals};

#[derive(Clone, Debug, Default)]
pub struct ChangedCoverage<'p> {
    pub totals: Totals,
    /// Those in which a changed line has code, by path.
    pub files: Vec<ChangedFileCoverage<'p>>,
    /// Methods with a changed line of which nobody can say whether it ran.
    pub unmeasured: Vec<&'p Method>,
}

#[derive(Clone, Debug)]
pub struct ChangedFileCoverage<'p> {
    pub file: &'p SourceFile,
    /// A method counts if one of its lines does, and a branch if its line does.
    pub totals: Totals,
    pub covered_lines: Vec<u32>,
    pub missed_lines: Vec<u32>,
    /// The covered lines that have a branch which nothing took.
    pub partly_covered_lines: Vec<u32>,
}

impl<'p> ChangedCoverage<'p> {
    /// `changes_in` gives, for a file of the program that changed, a test of whether a line did. The profile's tests
    /// are not needed.
    pub fn of<F: Fn(u32) -> bool>(profile: &'p Profile, changes_in: impl Fn(&'p SourceFile) -> Option<F>) -> Self {
        let mut coverage = Self::default();
        for file in profile.files.iter().filter(|file| !file.methods.is_empty()) {
            let Some(is_changed) = changes_in(file) else { continue };
            let methods: Vec<&Method> = file.methods.iter().map(|&index| profile.method(index)).collect();
            let unmeasured = methods.iter().filter(|method| method.unmeasured.is_some());
            coverage.unmeasured.extend(unmeasured.filter(|method| may_be_touched(profile, method, &is_changed)));
            let counted = ChangedFileCoverage::of(file, &methods, &is_changed);
            if counted.totals.lines.total > 0 {
                coverage.totals += counted.totals;
                coverage.files.push(counted);
            }
        }
        coverage
    }
}

impl<'p> ChangedFileCoverage<'p> {
    fn of(file: &'p SourceFile, methods: &[&Method], is_changed: impl Fn(u32) -> bool) -> Self {
        let (mut covered_lines, mut missed_lines, mut partly_covered_lines) = (Vec::new(), Vec::new(), Vec::new());
        let mut totals = Totals::default();
        for (&number, line) in FileCoverage::of(methods.iter().copied()).lines.iter().filter(|it| is_changed(*it.0)) {
            let is_covered = line.instructions.covered > 0;
            totals.lines += Counter::one(is_covered);
            totals.branches += line.branches;
            if is_covered { &mut covered_lines } else { &mut missed_lines }.push(number);
            if is_covered && line.branches.missed() > 0 {
                partly_covered_lines.push(number);
            }
        }
        for method in methods {
            if method.lines.iter().any(|line| line.number > 0 && is_changed(line.number)) {
                totals.methods += Counter::one(method.covered.is_some());
            }
        }
        Self { file, totals, covered_lines, missed_lines, partly_covered_lines }
    }
}

/// An unmeasured method has its lines only in its class file. Where that does not tell, it may be.
fn may_be_touched(profile: &Profile, method: &Method, is_changed: impl Fn(u32) -> bool) -> bool {
    let lines = || {
        let class = ClassFile::parse(&profile.classes.get(method.class as usize)?.bytes).ok()?;
        let member =
            class.methods.iter().find(|it| text(it.name) == method.name && text(it.descriptor) == method.descriptor)?;
        Some(class.code(member).ok()??.instructions.iter().map(|it| u32::from(it.line)).collect::<Vec<_>>())
    };
    lines().is_none_or(|lines| lines.into_iter().any(|number| number == 0 || is_changed(number)))
}

#[cfg(test)]
mod tests {
    use suitescope_profile::{Line, Trace};

    use super::*;

    /// The first method has lines 1 to 3 and a decision on line 1, and ran lines 1 and 2. The second, line 5, never ran.
    fn profile() -> Profile {
        let line = |number, decisions: &[u32]| Line { number, instructions: 1, decisions: decisions.into() };
        let trace = Trace { lines: vec![(1, 1), (2, 1)], branches: vec![0], ..Trace::default() };
        let methods = vec![
            Method {
                lines: vec![line(1, &[2]), line(2, &[]), line(3, &[])],
                covered: Some(trace),
                ..Method::default()
            },
            Method { lines: vec![line(5, &[])], ..Method::default() },
        ];
        Profile {
            files: vec![SourceFile { methods: vec![0, 1], ..SourceFile::default() }],
            methods,
            ..Profile::default()
        }
    }

    /// `totals` are the covered and all of the lines, branches and methods.
    #[track_caller]
    fn check(changed: &[u32], totals: [(u64, u64); 3], missed: &[u32], partly_covered: &[u32]) {
        let profile = profile();
        let coverage = ChangedCoverage::of(&profile, |_| Some(|line| changed.contains(&line)));
        let Totals { lines, branches, methods } = coverage.totals;
        assert_eq!([lines, branches, methods].map(|it| (it.covered, it.total)), totals);
        assert_eq!(coverage.files.first().map_or(&[][..], |file| &file.missed_lines), missed);
        assert_eq!(coverage.files.first().map_or(&[][..], |file| &file.partly_covered_lines), partly_covered);
    }

    #[test]
    fn only_changed_lines_with_code_count() {
        check(&[2, 3, 4], [(1, 2), (0, 0), (1, 1)], &[3], &[]);
        check(&[4], [(0, 0), (0, 0), (0, 0)], &[], &[]);
    }

    #[test]
    fn branches_and_methods_count_by_their_lines() {
        check(&[1, 5], [(1, 2), (1, 2), (1, 2)], &[5], &[1]);
    }

    #[test]
    fn an_unmeasured_method_is_listed_only_if_a_line_of_it_changed() {
        let mut profile = profile();
        let bytes = suitescope_specimens::java(r#"class Big { void run() {} }"#).class("Big");
        profile.classes.push(suitescope_profile::Class { bytes, ..Default::default() });
        profile.methods[1] =
            Method { name: "run".into(), descriptor: "()V".into(), unmeasured: Some("".into()), ..Method::default() };
        let listed = |changed| ChangedCoverage::of(&profile, |_| Some(move |line| line == changed)).unmeasured.len();
        assert_eq!([listed(1), listed(2)], [1, 0]);
    }
}
