//! The result of `evolve` in the terminal: the counts, the kinds of repair, and what needs attention.

use std::io::{self, Write};

use suitescope_classifier::{Category, Counts, Evolution, Pair, Rule};
use suitescope_output::evolve::{Digest, Gate, Listed, RepairTally};
use suitescope_profile::Counter;

use crate::terminal::{BAD, FAINT, GOOD, HEADING, NOTABLE, count, number, percent, text};

/// How many tests of a list are shown without `--all`.
const SHORT_LIST: usize = 10;
const REMARK_LIMIT: usize = 160;

pub fn write(out: &mut dyn Write, evolution: &Evolution, rules: &[Rule], all: bool) -> io::Result<()> {
    if let Some(shard) = &evolution.shard {
        let pairs = count(evolution.pairs.len(), "pair");
        writeln!(out, "Shard {} of {} has {pairs}. `suitescope merge` joins the shards.\n", shard.index, shard.count)?;
    }
    let digests: Vec<_> = evolution.pairs.iter().map(Digest::of).collect();
    for (pair, digest) in evolution.pairs.iter().zip(&digests) {
        write_pair(out, pair, digest, all)?;
    }
    let compared = evolution.pairs.iter().filter(|pair| pair.error.is_none()).count();
    if compared > 1 {
        writeln!(out, "{HEADING}In total{HEADING:#}, over {}", count(compared, "pair"))?;
        let (counts, moved) = evolution.totals();
        write_counts(out, &counts, &moved)?;
        writeln!(out)?;
    }
    write_repairs(out, &RepairTally::of(evolution))?;
    for (pair, digest) in evolution.pairs.iter().zip(&digests) {
        for list in &digest.attention {
            let style = if list.rule.is_some_and(|rule| rules.contains(&rule)) { BAD } else { NOTABLE };
            writeln!(out, "{style}{}{style:#}, {} to {}", list.title, text(&pair.old), text(&pair.new))?;
            write_list(out, list, if all { usize::MAX } else { SHORT_LIST })?;
        }
    }
    if evolution.is_conclusive() && digests.iter().all(|digest| digest.attention.is_empty()) {
        writeln!(
            out,
            "{GOOD}Nothing needs attention:{GOOD:#} no coverage lost, no hard-to-fix deletion, no regression.\n"
        )?;
    }
    for rule in Rule::ALL.into_iter().filter(|rule| rules.contains(rule)) {
        let (style, verdict) = match Gate::of(rule, evolution) {
            Gate::Failed => (BAD, "failed"),
            Gate::Undecided if compared < evolution.pairs.len() => (NOTABLE, "undecided, as a pair was not compared"),
            Gate::Undecided => (NOTABLE, "undecided, as some tests' results are missing"),
            Gate::Passed => (GOOD, "passed"),
        };
        writeln!(out, "--fail-on {}: {style}{verdict}{style:#}", rule.as_str())?;
    }
    if compared > 0 && !all {
        writeln!(out, "{FAINT}--all lists the tests, and `suitescope report` shows each edit.{FAINT:#}")?;
    }
    Ok(())
}

fn write_pair(out: &mut dyn Write, pair: &Pair, digest: &Digest, all: bool) -> io::Result<()> {
    write!(out, "{HEADING}{} to {}{HEADING:#}", text(&pair.old), text(&pair.new))?;
    if let Some(error) = &pair.error {
        return writeln!(out, " {BAD}was not compared:{BAD:#} {}\n", text(error.lines().next().unwrap_or_default()));
    }
    let before = pair.tests.iter().filter(|row| row.outcomes.old_on_old.is_some()).count();
    let after = pair.tests.iter().filter(|row| row.outcomes.new_on_new.is_some()).count();
    let java = pair.java.as_deref().unwrap_or_default();
    writeln!(out, ": {} before, {} after, on Java {}", count(before, "test"), number(after as u64), text(java))?;
    write_counts(out, &pair.counts, &pair.moved)?;
    for (count, what) in &digest.remarks {
        writeln!(out, "{FAINT}{:>8}  {what}{FAINT:#}", number(*count as u64))?;
    }
    for notice in pair.notices.iter().take(if all { usize::MAX } else { SHORT_LIST }) {
        writeln!(out, "  {NOTABLE}note:{NOTABLE:#} {}", text(notice))?;
    }
    writeln!(out)?;
    for list in digest.changes.iter().chain([&digest.restated]).filter(|list| all && !list.items.is_empty()) {
        writeln!(out, "{}", list.title)?;
        write_list(out, list, usize::MAX)?;
    }
    Ok(())
}

fn write_counts(out: &mut dyn Write, counts: &Counts, moved: &Counts) -> io::Result<()> {
    for category in Category::ALL {
        let [count, moved] = [counts, moved].map(|counts| counts.get(&category).copied().unwrap_or(0) as u64);
        write!(out, "{:>8}  {:<44}{FAINT}{}{FAINT:#}", number(count), category.meaning(), category.as_str())?;
        if moved > 0 {
            write!(out, "{:pad$}{} renamed or moved", "", number(moved), pad = 16 - category.as_str().len())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_repairs(out: &mut dyn Write, tally: &RepairTally) -> io::Result<()> {
    if tally.kinds.is_empty() {
        return Ok(());
    }
    writeln!(out, "{HEADING}{:<44}{HEADING:#}  repaired  refactored", "Kinds of edit")?;
    for &(kind, repaired, refactored) in &tally.kinds {
        writeln!(out, "  {:<42}{:>10}{:>12}", kind.meaning(), number(repaired as u64), number(refactored as u64))?;
    }
    if tally.repaired > 0 {
        let share = percent(Counter { covered: tally.only_assertions as u64, total: tally.repaired as u64 });
        let (some, all) = (number(tally.only_assertions as u64), number(tally.repaired as u64));
        writeln!(out, "Repairs that touch only assertions: {some} of {all} ({share})")?;
    }
    writeln!(out)
}

fn write_list(out: &mut dyn Write, list: &Listed, most: usize) -> io::Result<()> {
    for (test, remark) in list.items.iter().take(most) {
        let cut = remark.chars().nth(REMARK_LIMIT).map(|_| '…');
        let remark: String = remark.chars().take(REMARK_LIMIT).chain(cut).collect();
        match test {
            Some(test) => writeln!(out, "  {}  {FAINT}{}{FAINT:#}", text(test), text(&remark))?,
            None => writeln!(out, "  {}", text(&remark))?,
        }
    }
    if list.items.len() > most {
        writeln!(out, "  and {} more", number((list.items.len() - most) as u64))?;
    }
    writeln!(out)
}
