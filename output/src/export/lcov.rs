//! An LCOV tracefile, as `genhtml` reads it.

use std::io::{self, Write};
use std::path::Path;

use suitescope_profile::{FileCoverage, Profile};

use super::{Measured, decisions, measured, qualified_name, source_folder};

pub(super) fn write(profile: &Profile, base: &Path, out: &mut dyn Write) -> io::Result<()> {
    // The format has no place for code without line numbers.
    for mut file in measured(profile) {
        file.methods.retain(|method| method.first_line().is_some());
        if file.methods.is_empty() {
            continue;
        }
        let path = source_folder(file.file).unwrap_or(base).join(&file.file.path);
        writeln!(
            out,
            "TN:\nSF:{}",
            path.strip_prefix(base).unwrap_or(&path).to_string_lossy().replace(char::is_control, "?")
        )?;
        functions(profile, &file, out)?;
        let coverage = FileCoverage::of(file.methods.iter().copied());
        branches(&file, &coverage, out)?;
        for (number, line) in &coverage.lines {
            writeln!(out, "DA:{number},{}", u8::from(line.instructions.covered > 0))?;
        }
        writeln!(out, "LF:{}\nLH:{}\nend_of_record", coverage.totals.lines.total, coverage.totals.lines.covered)?;
    }
    Ok(())
}

fn functions(profile: &Profile, file: &Measured, out: &mut dyn Write) -> io::Result<()> {
    // A comma ends a field, so overloads are told apart by descriptor.
    let name = |method| {
        (qualified_name(profile, method) + &method.descriptor).replace(|c: char| c == ',' || c.is_control(), "_")
    };
    for &method in &file.methods {
        writeln!(out, "FN:{},{}", method.first_line().unwrap_or_default(), name(method))?;
    }
    for &method in &file.methods {
        writeln!(out, "FNDA:{},{}", u8::from(method.covered.is_some()), name(method))?;
    }
    writeln!(
        out,
        "FNF:{}\nFNH:{}",
        file.methods.len(),
        file.methods.iter().filter(|method| method.covered.is_some()).count()
    )
}

fn branches(file: &Measured, coverage: &FileCoverage, out: &mut dyn Write) -> io::Result<()> {
    let mut all: Vec<_> =
        file.methods.iter().flat_map(|method| decisions(method)).filter(|&(line, _)| line > 0).collect();
    all.sort_by_key(|&(line, _)| line);
    for on_line in all.chunk_by(|one, other| one.0 == other.0) {
        for (block, (line, ways)) in on_line.iter().enumerate() {
            let not_taken = if coverage.lines[line].instructions.covered > 0 { "0" } else { "-" };
            for (branch, &taken) in ways.iter().enumerate() {
                writeln!(out, "BRDA:{line},{block},{branch},{}", if taken { "1" } else { not_taken })?;
            }
        }
    }
    let ways = || all.iter().flat_map(|(_, ways)| ways);
    writeln!(out, "BRF:{}\nBRH:{}", ways().count(), ways().filter(|&&taken| taken).count())
}
