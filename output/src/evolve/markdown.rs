//! The summary for a pull request: the verdict first, then what needs attention, the counts, and the tests folded away.

use std::fmt::{self, Write};

use suitescope_classifier::{Category, Counts, Evolution, Pair, Rule};

use super::{Digest, Gate, Listed, RepairTally};
use crate::file::GENERATED;

/// GitHub refuses a comment of more than 65,536 characters. This leaves a few for a workflow's own lines.
const LIMIT: usize = 65_000;
/// The most characters of one id or message.
const TEXT_LIMIT: usize = 300;

/// How much is shown, from all to little: pairs, items of a list that needs attention, and items of any other list.
const ALLOWANCES: [[usize; 3]; 7] =
    [[usize::MAX; 3], [200, 100, 50], [200, 50, 10], [100, 20, 0], [50, 5, 0], [20, 2, 0], [5, 1, 0]];

/// `rules` are those that the user asked to enforce. Long lists are cut until the summary fits in a comment.
pub fn markdown(evolution: &Evolution, rules: &[Rule]) -> String {
    let digests: Vec<_> = evolution.pairs.iter().map(Digest::of).collect();
    let mut out = String::new();
    for [pairs, urgent, others] in ALLOWANCES {
        out = format!("<!-- {GENERATED} -->\n");
        let summary = Summary { evolution, rules, digests: &digests, pairs, urgent, others };
        if summary.write(&mut out).is_ok() && out.len() <= LIMIT {
            break;
        }
    }
    out
}

struct Summary<'a> {
    evolution: &'a Evolution,
    rules: &'a [Rule],
    digests: &'a [Digest<'a>],
    pairs: usize,
    urgent: usize,
    others: usize,
}

impl Summary<'_> {
    fn write(&self, out: &mut String) -> fmt::Result {
        let all = &self.evolution.pairs;
        match (all.first(), all.last()) {
            (Some(first), Some(last)) => {
                writeln!(out, "## Test changes from {} to {}\n", code(&first.old), code(&last.new))?
            }
            _ => return writeln!(out, "## Test changes\n\nThis shard has no pairs."),
        }
        self.verdict(out)?;
        if all.len() > 1 {
            writeln!(out, "### All {} pairs\n", all.len())?;
            let (counts, moved) = self.evolution.totals();
            table(out, &counts, &moved)?;
        }
        // When not all fit, the pairs that failed or offend come first.
        let mut shown: Vec<_> = (0..all.len()).collect();
        let offends = |pair: &Pair| pair.findings.iter().any(|finding| self.rules.contains(&finding.rule));
        shown.sort_by_key(|&i| (all[i].is_conclusive() && !offends(&all[i]), self.digests[i].attention.is_empty()));
        shown.truncate(self.pairs);
        shown.sort_unstable();
        for &index in &shown {
            if out.len() > LIMIT {
                // The caller tries again with less.
                return Ok(());
            }
            if all.len() > 1 {
                writeln!(out, "### {} to {}\n", code(&all[index].old), code(&all[index].new))?;
            }
            self.pair(out, &all[index], &self.digests[index])?;
        }
        if shown.len() < all.len() {
            writeln!(out, "{} more pairs are in `suitescope report`.\n", all.len() - shown.len())?;
        }
        let tally = RepairTally::of(self.evolution);
        if tally.repaired > 0 {
            writeln!(out, "{} of {} repairs touch only assertions.", tally.only_assertions, tally.repaired)?;
        }
        Ok(())
    }

    fn verdict(&self, out: &mut String) -> fmt::Result {
        let failed = self.evolution.pairs.iter().filter(|pair| pair.error.is_some()).count();
        if failed > 0 {
            writeln!(out, "**Incomplete:** {failed} of {} pairs could not be compared.\n", self.evolution.pairs.len())?;
        }
        let cut = self.evolution.pairs.iter().filter(|pair| !pair.incomplete.is_empty()).count();
        if cut > 0 {
            let all = self.evolution.pairs.len();
            writeln!(out, "**Incomplete:** {cut} of {all} pairs lack some tests' results; their notes say why.\n")?;
        }
        for (gate, label) in [(Gate::Failed, "Failed"), (Gate::Undecided, "Undecided"), (Gate::Passed, "Passed")] {
            let is_so = |rule: &Rule| self.rules.contains(rule) && Gate::of(*rule, self.evolution) == gate;
            let named: Vec<_> = Rule::ALL.into_iter().filter(is_so).map(|rule| code(rule.as_str())).collect();
            if !named.is_empty() {
                writeln!(out, "**{label}:** {}\n", named.join(", "))?;
            }
        }
        Ok(())
    }

    fn pair(&self, out: &mut String, pair: &Pair, digest: &Digest) -> fmt::Result {
        if let Some(error) = &pair.error {
            // Indented, no line of it can end the block.
            let lines = error.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(self.urgent.max(2));
            lines.map(shortened).try_for_each(|line| writeln!(out, "    {line}"))?;
            return writeln!(out);
        }
        for list in &digest.attention {
            let rule = list.rule.filter(|rule| self.rules.contains(rule));
            let fails = rule.map(|rule| format!(" (fails {})", code(rule.as_str()))).unwrap_or_default();
            writeln!(out, "**{}**{fails}\n", list.title)?;
            items(out, list, self.urgent)?;
        }
        table(out, &pair.counts, &pair.moved)?;
        let remarks: Vec<_> = digest.remarks.iter().map(|(count, what)| format!("{count} {what}")).collect();
        if !remarks.is_empty() {
            writeln!(out, "Tests: {}.\n", remarks.join("; "))?;
        }
        pair.notices
            .iter()
            .take(self.urgent.min(5))
            .try_for_each(|notice| writeln!(out, "Note: {}\n", code(notice)))?;
        for list in digest.changes.iter().filter(|_| self.others > 0) {
            writeln!(out, "<details><summary>{} ({})</summary>\n", list.title, list.items.len())?;
            items(out, list, self.others)?;
            writeln!(out, "</details>\n")?;
        }
        Ok(())
    }
}

fn table(out: &mut String, counts: &Counts, moved: &Counts) -> fmt::Result {
    let figures = |category| [counts, moved].map(|counts| counts.get(&category).copied().unwrap_or(0));
    let rows: Vec<_> = Category::ALL.into_iter().filter(|&category| figures(category)[0] > 0).collect();
    if rows.is_empty() {
        return writeln!(out, "No passing test was added, deleted or modified.\n");
    }
    let has_moves = moved.values().any(|&count| count > 0);
    let (heading, rule) = if has_moves { (" Of which moved |", "--:|") } else { ("", "") };
    writeln!(out, "| Change | Tests |{heading}\n|---|--:|{rule}")?;
    for category in rows {
        let [count, moved] = figures(category);
        let moved = if has_moves { format!(" {moved} |") } else { String::new() };
        writeln!(out, "| {} | {count} |{moved}", category.meaning())?;
    }
    writeln!(out)
}

fn items(out: &mut String, list: &Listed, most: usize) -> fmt::Result {
    for (test, remark) in list.items.iter().take(most) {
        let is_plain = remark.chars().all(|c| c.is_ascii_alphanumeric() || " ,;".contains(c));
        let remark = if is_plain { shortened(remark) } else { code(remark) };
        match test {
            Some(test) if remark.is_empty() => writeln!(out, "- {}", code(test))?,
            Some(test) => writeln!(out, "- {}: {remark}", code(test))?,
            None => writeln!(out, "- {remark}")?,
        }
    }
    if list.items.len() > most {
        writeln!(out, "- and {} more", list.items.len() - most)?;
    }
    writeln!(out)
}

/// On one line, and no longer than the limit.
fn shortened(text: &str) -> String {
    let visible = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    visible.take(TEXT_LIMIT).chain(text.chars().nth(TEXT_LIMIT).map(|_| '…')).collect()
}

/// Users' text as a code span, where no markup, link or mention is read.
fn code(text: &str) -> String {
    let text = shortened(text);
    let fence = "`".repeat(1 + text.split(|c| c != '`').map(str::len).max().unwrap_or(0));
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

#[cfg(test)]
mod tests {
    use suitescope_classifier::{Change, Finding, Row};

    use super::*;

    fn pair(ids: impl Iterator<Item = String>, detail: &str) -> Pair {
        let deleted = |id| Row { id, change: Change::Deleted, category: Some(Category::HardToFix), ..Row::default() };
        let mut pair = Pair { old: "a".into(), new: "b".into(), ..Pair::of(ids.map(deleted).collect()) };
        let finding = |row: &Row| Finding { rule: Rule::HardToFix, test: Some(row.id.clone()), detail: detail.into() };
        pair.findings = pair.tests.iter().map(finding).collect();
        pair
    }

    #[test]
    fn a_huge_history_fits_a_comment_and_keeps_its_verdict() {
        let huge = pair((0..300).map(|number| format!("{}#test{number}", "é".repeat(400))), &"why".repeat(200));
        for count in [1, 400] {
            let text = markdown(&Evolution { shard: None, pairs: vec![huge.clone(); count] }, &[Rule::HardToFix]);
            assert!(text.len() <= LIMIT && text.starts_with("<!-- DO NOT EDIT"), "{count}");
            assert!(text.contains("**Failed:** `hard-to-fix`") && text.contains(" more\n"));
        }
    }

    #[test]
    fn an_incomplete_pair_passes_no_rule_and_still_fails_one() {
        let pair = Pair { incomplete: vec!["a has no tests".into()], ..pair(["A#b".into()].into_iter(), "why") };
        let text = markdown(&Evolution { shard: None, pairs: vec![pair] }, &[Rule::Regression, Rule::HardToFix]);
        assert!(text.contains("**Failed:** `hard-to-fix`\n\n**Undecided:** `regression`"), "{text}");
        assert!(text.contains("**Incomplete:** 1 of 1") && !text.contains("Passed"), "{text}");
    }

    #[test]
    fn users_text_stays_text() {
        let pair = pair(["A#`b` <img src=x>\n# @team".into()].into_iter(), "expected:<1> [a](b)");
        let text = markdown(&Evolution { shard: None, pairs: vec![pair] }, &[Rule::Regression]);
        assert!(text.contains("- `` A#`b` <img src=x> # @team ``: `expected:<1> [a](b)`\n"), "{text}");
        assert!(text.contains("**Passed:** `regression`"));
    }
}
