//! The result of `evolve` in the terminal: the counts, the kinds of repair, and what needs attention.

use std::io::{self, Write};

use suitescope_classifier::{Category, Counts, Evolution, Pair, Rule};
use suitescope_output::evolve::{Digest, Gate, Item, Listed, RepairCount, RepairTally};
use suitescope_output::text::cut_to;
use suitescope_profile::Counter;

use crate::terminal::{BAD, FAINT, GOOD, HEADING, NOTABLE, count, number, percent, text};

/// How many tests of a list are shown without `--all`.
const SHORT_LIST: usize = 10;
/// The most characters of what is said about one test.
const DETAIL_LIMIT: usize = 160;

/// `rules` are those that the user asked to enforce, and `all` lists every changed test.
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
        write_attention(out, pair, digest, rules, all)?;
        // Over a long history these lists would bury the counts.
        if all || compared == 1 {
            write_review(out, pair, digest, all)?;
        }
    }
    if evolution.is_conclusive() && digests.iter().all(|digest| digest.attention.is_empty()) {
        let is_all = digests.iter().all(|digest| digest.review.is_empty());
        let verdict = if is_all { "Nothing needs attention" } else { "No rule is broken" };
        writeln!(out, "{GOOD}{verdict}:{GOOD:#} no coverage lost, no hard-to-fix deletion, no regression.\n")?;
    }
    write_gates(out, evolution, rules)?;
    if compared > 0 && !all {
        writeln!(out, "{FAINT}--all lists the tests, and `suitescope report` shows each edit.{FAINT:#}")?;
    }
    Ok(())
}

fn list_length(all: bool) -> usize {
    if all { usize::MAX } else { SHORT_LIST }
}

fn write_attention(out: &mut dyn Write, pair: &Pair, digest: &Digest, rules: &[Rule], all: bool) -> io::Result<()> {
    for list in &digest.attention {
        let style = if list.rule.is_some_and(|rule| rules.contains(&rule)) { BAD } else { NOTABLE };
        writeln!(out, "{style}{}{style:#}, {} to {}", list.title, text(&pair.old), text(&pair.new))?;
        write_list(out, list, list_length(all))?;
    }
    Ok(())
}

fn write_review(out: &mut dyn Write, pair: &Pair, digest: &Digest, all: bool) -> io::Result<()> {
    for list in &digest.review {
        writeln!(out, "{HEADING}{}{HEADING:#}, {} to {}", list.title, text(&pair.old), text(&pair.new))?;
        write_list(out, list, list_length(all))?;
    }
    Ok(())
}

fn write_gates(out: &mut dyn Write, evolution: &Evolution, rules: &[Rule]) -> io::Result<()> {
    let lacks_a_pair = evolution.pairs.iter().any(|pair| pair.error.is_some());
    for rule in Rule::ALL.into_iter().filter(|rule| rules.contains(rule)) {
        let (style, words) = match Gate::of(rule, evolution) {
            Gate::Failed => (BAD, "failed"),
            Gate::Undecided if lacks_a_pair => (NOTABLE, "undecided, as a pair was not compared"),
            Gate::Undecided if evolution.is_conclusive() => (NOTABLE, "undecided, as no mutants were tried"),
            Gate::Undecided => (NOTABLE, "undecided, as some tests' results are missing"),
            Gate::Passed => (GOOD, "passed"),
        };
        writeln!(out, "--fail-on {}: {style}{words}{style:#}", rule.as_str())?;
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
    for remark in &digest.remarks {
        writeln!(out, "{FAINT}{:>8}  {}{FAINT:#}", number(remark.tests as u64), remark.what)?;
    }
    if let Some(reach) = &digest.reach {
        writeln!(out, "  {reach}")?;
    }
    for notice in pair.notices.iter().take(list_length(all)) {
        writeln!(out, "  {NOTABLE}note:{NOTABLE:#} {}", text(notice))?;
    }
    writeln!(out)?;
    if all {
        for list in digest.changes.iter().chain([&digest.restated]).filter(|list| !list.items.is_empty()) {
            writeln!(out, "{}", list.title)?;
            write_list(out, list, usize::MAX)?;
        }
    }
    Ok(())
}

fn write_counts(out: &mut dyn Write, counts: &Counts, moved: &Counts) -> io::Result<()> {
    for category in Category::ALL {
        let count = counts.get(&category).copied().unwrap_or(0) as u64;
        let moved = moved.get(&category).copied().unwrap_or(0) as u64;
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
    for &RepairCount { kind, repaired, refactored } in &tally.kinds {
        writeln!(out, "  {:<42}{:>10}{:>12}", kind.meaning(), number(repaired as u64), number(refactored as u64))?;
    }
    if tally.repaired > 0 {
        let share = percent(Counter { covered: tally.only_assertions as u64, total: tally.repaired as u64 });
        let some = number(tally.only_assertions as u64);
        writeln!(out, "Repairs that touch only assertions: {some} of {} ({share})", number(tally.repaired as u64))?;
    }
    writeln!(out)
}

fn write_list(out: &mut dyn Write, list: &Listed, most: usize) -> io::Result<()> {
    for Item { test, place, detail, quotes } in list.items.iter().take(most) {
        let quotes: Vec<_> = quotes.iter().map(|quote| cut_to(DETAIL_LIMIT / 2, quote)).collect();
        let parts = [test.map_or("", |test| test.as_str()), place, &cut_to(DETAIL_LIMIT, detail), &quotes.join(" → ")];
        let mut parts = parts.into_iter().filter(|part| !part.is_empty()).map(text);
        write!(out, "  {}", parts.next().unwrap_or_default())?;
        parts.try_for_each(|part| write!(out, "  {FAINT}{part}{FAINT:#}"))?;
        writeln!(out)?;
    }
    if list.items.len() > most {
        writeln!(out, "  and {} more", number((list.items.len() - most) as u64))?;
    }
    writeln!(out)
}
