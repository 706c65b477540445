//! An LCOV tracefile, as `genhtml` reads it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use suitescope_profile::{FileCoverage, Method, Profile};

use super::measured::{MeasuredFile, decisions, in_folder, measured_files, path_from, qualified_name};

pub(super) fn write(profile: &Profile, base: &Path, out: &mut dyn Write) -> io::Result<()> {
    for mut file in measured_files(profile) {
        // The format has no place for code without line numbers.
        file.methods.retain(|method| method.first_line().is_some());
        if !file.methods.is_empty() {
            write_record(profile, base, &file, out)?;
        }
    }
    Ok(())
}

fn write_record(profile: &Profile, base: &Path, file: &MeasuredFile, out: &mut dyn Write) -> io::Result<()> {
    let path = path_from(base, in_folder(file.source), &file.source.path);
    writeln!(out, "TN:\nSF:{}", path.replace(char::is_control, "?"))?;
    let coverage = file.coverage();
    write_functions(profile, file, &coverage, out)?;
    write_branches(file, &coverage, out)?;
    for (number, line) in &coverage.lines {
        writeln!(out, "DA:{number},{}", u8::from(line.instructions.covered > 0))?;
    }
    writeln!(out, "LF:{}\nLH:{}\nend_of_record", coverage.totals.lines.total, coverage.totals.lines.covered)
}

/// How a function is declared. From 2.3 on, genhtml takes it to reach as far as the next one, and refuses a function
/// that was never entered if a line in that reach ran: after an anonymous class's method, or at a field's initialiser.
#[derive(Debug, PartialEq, Eq)]
enum Extent {
    From(u32),
    Between(u32, u32),
    /// Other code ran on each of its lines.
    Nowhere,
}

/// What one file's extents depend on.
struct Extents {
    /// Where the functions start, less the lambdas, whose reach genhtml does not check.
    starts: BTreeSet<u32>,
    entered_starts: BTreeSet<u32>,
    covered_lines: BTreeSet<u32>,
}

impl Extents {
    fn in_file(methods: &[&Method], coverage: &FileCoverage) -> Self {
        let covered_lines: BTreeSet<u32> = coverage.covered_lines().collect();
        let mut starts = BTreeSet::new();
        let mut entered_starts = BTreeSet::new();
        for method in methods.iter().filter(|method| !is_lambda(method)) {
            let Some(start) = method.first_line() else { continue };
            if method.covered.is_some() {
                entered_starts.insert(start);
            }
            if method.covered.is_some() || !covered_lines.contains(&start) {
                starts.insert(start);
            }
        }
        Self { starts, entered_starts, covered_lines }
    }

    fn of(&self, method: &Method) -> Extent {
        let first = method.first_line().unwrap_or_default();
        // Functions that start on one line are one to genhtml, which was entered if any of them was.
        if method.covered.is_some() || is_lambda(method) || self.entered_starts.contains(&first) {
            return Extent::From(first);
        }
        let mut lines = method.lines.iter().map(|line| line.number);
        let Some(start) = lines.find(|line| *line > 0 && !self.covered_lines.contains(line)) else {
            return Extent::Nowhere;
        };
        let next_start = self.starts.range(start + 1..).next().copied().unwrap_or(u32::MAX);
        match self.covered_lines.range(start..next_start).next() {
            Some(covered) => Extent::Between(start, covered - 1),
            None => Extent::From(start),
        }
    }
}

fn is_lambda(method: &Method) -> bool {
    method.name.starts_with("lambda$")
}

fn write_functions(
    profile: &Profile,
    file: &MeasuredFile,
    coverage: &FileCoverage,
    out: &mut dyn Write,
) -> io::Result<()> {
    let extents = Extents::in_file(&file.methods, coverage);
    let mut counts = String::new();
    for &method in &file.methods {
        // A comma ends a field, so overloads are told apart by descriptor.
        let name = (qualified_name(profile, method) + &method.descriptor)
            .replace(|letter: char| letter == ',' || letter.is_control(), "_");
        match extents.of(method) {
            Extent::From(start) => {
                writeln!(out, "FN:{start},{name}")?;
                counts += &format!("FNDA:{},{name}\n", u8::from(method.covered.is_some()));
            }
            // genhtml 1 takes the end for the name, and would take a count for that of one more function.
            Extent::Between(start, end) => writeln!(out, "FN:{start},{end},{name}")?,
            Extent::Nowhere => {}
        }
    }
    out.write_all(counts.as_bytes())?;
    let entered = file.methods.iter().filter(|method| method.covered.is_some()).count();
    writeln!(out, "FNF:{}\nFNH:{entered}", file.methods.len())
}

fn write_branches(file: &MeasuredFile, coverage: &FileCoverage, out: &mut dyn Write) -> io::Result<()> {
    let mut all: Vec<_> = file.methods.iter().flat_map(|method| decisions(method)).collect();
    all.retain(|decision| decision.line > 0);
    all.sort_by_key(|decision| decision.line);
    for on_line in all.chunk_by(|one, other| one.line == other.line) {
        let line = on_line[0].line;
        let line_ran = coverage.lines[&line].instructions.covered > 0;
        let not_taken = if line_ran { "0" } else { "-" };
        for (block, decision) in on_line.iter().enumerate() {
            for (branch, &is_taken) in decision.ways.iter().enumerate() {
                writeln!(out, "BRDA:{line},{block},{branch},{}", if is_taken { "1" } else { not_taken })?;
            }
        }
        // From 2.3 on, genhtml wants a line that ran to have taken some branch. This one left by an exception, or by a
        // jump ahead of its condition.
        if line_ran && coverage.lines[&line].branches.covered == 0 {
            writeln!(out, "BRDA:{line},e{},0,1", on_line.len())?;
        }
    }
    let ways: Vec<bool> = all.into_iter().flat_map(|decision| decision.ways).collect();
    writeln!(out, "BRF:{}\nBRH:{}", ways.len(), ways.iter().filter(|&&is_taken| is_taken).count())
}

#[cfg(test)]
mod tests {
    use suitescope_profile::{Class, Line, SourceFile, Trace};

    use super::*;

    /// A method is its name and its lines. `+` marks a line that it ran, and `?` one with a branch that it never took.
    fn method(text: &str) -> Method {
        let (name, lines) = text.split_once(' ').unwrap();
        let number = |line: &str| line.trim_end_matches(['+', '?']).parse().unwrap();
        let line = |line: &str| Line {
            number: number(line),
            instructions: 1,
            decisions: if line.contains('?') { vec![2] } else { vec![] },
        };
        let ran: Vec<_> = lines.split(' ').filter(|line| line.contains('+')).map(|line| (number(line), 1)).collect();
        let covered = (!ran.is_empty()).then(|| Trace { lines: ran, ..Trace::default() });
        Method { name: name.into(), lines: lines.split(' ').map(line).collect(), covered, ..Method::default() }
    }

    #[track_caller]
    fn check(methods: &[&str], kind: &str, expected: &[&str]) {
        let profile = Profile {
            classes: vec![Class { name: "A".into(), ..Class::default() }],
            files: vec![SourceFile { methods: (0..methods.len() as u32).collect(), ..SourceFile::default() }],
            methods: methods.iter().copied().map(method).collect(),
            ..Profile::default()
        };
        let mut out = Vec::new();
        write(&profile, Path::new("."), &mut out).unwrap();
        let text = String::from_utf8(out).unwrap();
        assert_eq!(text.lines().filter_map(|line| line.strip_prefix(kind)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_condition_that_always_throws_takes_an_exceptional_branch() {
        check(&["m 3+? 4?"], "BRDA:", &["3,0,0,0", "3,0,1,0", "3,e1,0,1", "4,0,0,-", "4,0,1,-"]);
    }

    #[test]
    fn a_function_that_was_never_entered_reaches_over_no_line_that_ran() {
        check(&["first 3", "second 6+"], "FN:", &["3,A.first", "6,A.second"]);
        check(&["outer 3+ 8+", "inner 5 6"], "FN:", &["3,A.outer", "5,7,A.inner"]);
        check(&["outer 3+ 4+", "inner 4 5"], "FN:", &["3,A.outer", "5,A.inner"]);
        check(&["outer 3+ 4+", "inner 4"], "FN:", &["3,A.outer"]);
        check(&["outer 3+ 8+", "lambda$outer$0 5"], "FN:", &["3,A.outer", "5,A.lambda$outer$0"]);
    }
}
