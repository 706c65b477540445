//! The summary for a pull request: the gates first, then what needs attention or review, the counts, and the tests
//! folded away.

use std::fmt::{self, Write};

use suitescope_classifier::{Category, Evolution, Pair, Row, Rule};

use super::digest::Digest;
use super::gate::Gate;
use super::list::{Item, Listed};
use super::repairs::RepairTally;
use crate::file::GENERATED;
use crate::text::cut_to;

/// GitHub refuses a comment of more than 65,536 characters. This leaves a few for a workflow's own lines.
const LIMIT: usize = 65_000;
/// The most characters of one id or message.
const TEXT_LIMIT: usize = 300;
/// Of one pair.
const MAX_NOTICES: usize = 5;

/// How much is shown.
#[derive(Clone, Copy)]
struct Allowance {
    pairs: usize,
    /// Of a list that needs attention.
    urgent_items: usize,
    /// Of a list for the reviewer.
    review_items: usize,
    /// Of any other list.
    other_items: usize,
}

/// From all to little.
const ALLOWANCES: [Allowance; 7] = [
    Allowance { pairs: usize::MAX, urgent_items: usize::MAX, review_items: usize::MAX, other_items: usize::MAX },
    Allowance { pairs: 200, urgent_items: 100, review_items: 50, other_items: 50 },
    Allowance { pairs: 200, urgent_items: 50, review_items: 30, other_items: 10 },
    Allowance { pairs: 100, urgent_items: 20, review_items: 10, other_items: 0 },
    Allowance { pairs: 50, urgent_items: 5, review_items: 2, other_items: 0 },
    Allowance { pairs: 20, urgent_items: 2, review_items: 0, other_items: 0 },
    Allowance { pairs: 5, urgent_items: 1, review_items: 0, other_items: 0 },
];

/// `rules` are those that the user asked to enforce. Long lists are cut until the summary fits in a comment.
pub fn markdown(evolution: &Evolution, rules: &[Rule]) -> String {
    let digests: Vec<_> = evolution.pairs.iter().map(Digest::of).collect();
    let mut out = String::new();
    for allowance in ALLOWANCES {
        out = format!("<!-- {GENERATED} -->\n");
        let summary = Summary { evolution, rules, digests: &digests, allowance };
        if summary.write(&mut out).is_ok() && out.len() <= LIMIT {
            break;
        }
    }
    out
}

struct Summary<'a> {
    evolution: &'a Evolution,
    rules: &'a [Rule],
    /// By pair.
    digests: &'a [Digest<'a>],
    allowance: Allowance,
}

impl Summary<'_> {
    fn write(&self, out: &mut String) -> fmt::Result {
        let pairs = &self.evolution.pairs;
        let (Some(first), Some(last)) = (pairs.first(), pairs.last()) else {
            return writeln!(out, "## Test changes\n\nThis shard has no pairs.");
        };
        writeln!(out, "## Test changes from {} to {}\n", code(&first.old), code(&last.new))?;
        self.write_gaps(out)?;
        self.write_gates(out)?;
        if pairs.len() > 1 {
            writeln!(out, "### All {} pairs\n", pairs.len())?;
            write_counts(out, &Vec::from_iter(self.evolution.rows()))?;
        }

        let shown = self.pairs_to_show();
        for &index in &shown {
            if out.len() > LIMIT {
                // The caller tries again with less.
                return Ok(());
            }
            if pairs.len() > 1 {
                writeln!(out, "### {} to {}\n", code(&pairs[index].old), code(&pairs[index].new))?;
            }
            self.write_pair(out, &pairs[index], &self.digests[index])?;
        }
        if shown.len() < pairs.len() {
            writeln!(out, "{} more pairs are in `suitescope report`.\n", pairs.len() - shown.len())?;
        }

        let tally = RepairTally::of(self.evolution);
        if tally.repaired > 0 {
            writeln!(out, "{} of {} repairs touch only assertions.", tally.only_assertions, tally.repaired)?;
        }
        Ok(())
    }

    /// In the order of the history. Where not all fit, those that keep a gate from passing have the first claim.
    fn pairs_to_show(&self) -> Vec<usize> {
        let mut shown: Vec<_> = (0..self.digests.len()).collect();
        shown.sort_by_key(|&index| {
            let pair = &self.evolution.pairs[index];
            let offends = pair.findings.iter().any(|finding| self.rules.contains(&finding.rule));
            (pair.is_conclusive() && !offends, self.digests[index].attention.is_empty())
        });
        shown.truncate(self.allowance.pairs);
        shown.sort_unstable();
        shown
    }

    fn write_gaps(&self, out: &mut String) -> fmt::Result {
        let pairs = &self.evolution.pairs;
        let all = pairs.len();
        let failed = pairs.iter().filter(|pair| pair.error.is_some()).count();
        if failed > 0 {
            writeln!(out, "**Incomplete:** {failed} of {all} pairs could not be compared.\n")?;
        }
        let partial = pairs.iter().filter(|pair| !pair.incomplete.is_empty()).count();
        if partial > 0 {
            writeln!(out, "**Incomplete:** {partial} of {all} pairs lack some tests' results; their notes say why.\n")?;
        }
        Ok(())
    }

    fn write_gates(&self, out: &mut String) -> fmt::Result {
        for (gate, label) in [(Gate::Failed, "Failed"), (Gate::Undecided, "Undecided"), (Gate::Passed, "Passed")] {
            let enforced = Rule::ALL.into_iter().filter(|rule| self.rules.contains(rule));
            let names: Vec<_> = enforced
                .filter(|&rule| Gate::of(rule, self.evolution) == gate)
                .map(|rule| code(rule.as_str()))
                .collect();
            if !names.is_empty() {
                writeln!(out, "**{label}:** {}\n", names.join(", "))?;
            }
        }
        Ok(())
    }

    fn write_pair(&self, out: &mut String, pair: &Pair, digest: &Digest) -> fmt::Result {
        let Allowance { urgent_items, review_items, other_items, .. } = self.allowance;
        if let Some(error) = &pair.error {
            return write_error(out, error, urgent_items.max(2));
        }
        for list in &digest.attention {
            write!(out, "**{}**", list.title)?;
            if let Some(rule) = list.rule.filter(|rule| self.rules.contains(rule)) {
                write!(out, " (fails {})", code(rule.as_str()))?;
            }
            writeln!(out, "\n")?;
            write_items(out, list, urgent_items)?;
        }
        if let Some(reach) = &digest.reach {
            writeln!(out, "{reach}\n")?;
        }
        for list in &digest.review {
            writeln!(out, "**{}**\n", list.title)?;
            write_items(out, list, review_items)?;
        }
        write_counts(out, &Vec::from_iter(&pair.tests))?;
        let remarks: Vec<_> = digest.remarks.iter().map(|remark| format!("{} {}", remark.tests, remark.what)).collect();
        if !remarks.is_empty() {
            writeln!(out, "Tests: {}.\n", remarks.join("; "))?;
        }
        for notice in pair.notices.iter().take(urgent_items.min(MAX_NOTICES)) {
            writeln!(out, "Note: {}\n", code(notice))?;
        }
        if other_items > 0 {
            for list in &digest.changes {
                writeln!(out, "<details><summary>{} ({})</summary>\n", list.title, list.size())?;
                write_items(out, list, other_items)?;
                writeln!(out, "</details>\n")?;
            }
        }
        Ok(())
    }
}

/// As an indented block, which unlike a fenced one no line of the error can end.
fn write_error(out: &mut String, error: &str, most_lines: usize) -> fmt::Result {
    for line in error.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(most_lines) {
        writeln!(out, "    {}", one_short_line(line))?;
    }
    writeln!(out)
}

/// Each figure is the length of a list below it, so a renamed or moved test is in no category, and counts once.
fn write_counts(out: &mut String, rows: &[&Row]) -> fmt::Result {
    let in_category = |category| rows.iter().filter(|row| row.category == Some(category) && !row.is_moved()).count();
    let mut figures = Vec::from(Category::ALL.map(|category| (category.meaning(), in_category(category))));
    figures.push(("renamed or moved", rows.iter().filter(|row| row.renamed_to.is_some()).count()));
    figures.retain(|&(_, tests)| tests > 0);
    if figures.is_empty() {
        return writeln!(out, "No passing test was added, deleted or modified.\n");
    }
    writeln!(out, "| Change | Tests |\n|---|--:|")?;
    for (change, tests) in figures {
        writeln!(out, "| {change} | {tests} |")?;
    }
    writeln!(out)
}

fn write_items(out: &mut String, list: &Listed, most: usize) -> fmt::Result {
    for item in list.items.iter().take(most) {
        writeln!(out, "- {}", item_line(item))?;
    }
    if list.items.len() > most {
        writeln!(out, "- and {} more", list.items.len() - most)?;
    }
    if list.folded > 0 {
        writeln!(out, "- {} with assertions rewritten around the same expected values", list.folded)?;
    }
    writeln!(out)
}

fn item_line(Item { test, place, detail, quotes }: &Item) -> String {
    let is_plain = detail.chars().all(|letter| letter.is_ascii_alphanumeric() || " ,;".contains(letter));
    let detail = if is_plain { one_short_line(detail) } else { code(detail) };
    let subject =
        [test.map_or("", |test| test.as_str()), place].map(|it| if it.is_empty() { String::new() } else { code(it) });
    let quotes = quotes.iter().map(|quote| code(quote)).collect::<Vec<_>>().join(" → ");
    joined([joined(subject, " at "), joined([detail, quotes], " in ")], ": ")
}

/// Without those that are empty.
fn joined(parts: [String; 2], separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

fn one_short_line(text: &str) -> String {
    cut_to(TEXT_LIMIT, text).replace(char::is_control, " ")
}

/// Users' text as a code span, where no markup, link or mention is read.
fn code(text: &str) -> String {
    let text = one_short_line(text);
    let most_backticks = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(most_backticks + 1);
    // A backtick at either end would run into the fence, and so would an empty text's two fences.
    let padding = if most_backticks > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use suitescope_classifier::{Change, ChangedFile, ExpectedValue, Finding, MissedLine, Mutants, Repair, Unkilled};

    use super::*;

    fn row(id: &str, change: Change, category: Category) -> Row {
        Row { id: id.into(), change, category: Some(category), ..Row::default() }
    }

    fn named(pair: Pair) -> Pair {
        Pair { old: "a".into(), new: "b".into(), ..pair }
    }

    /// Each test was deleted in place of being repaired.
    fn offending(ids: &[&str], detail: &str) -> Pair {
        let mut pair = named(Pair::of(ids.iter().map(|id| row(id, Change::Deleted, Category::HardToFix)).collect()));
        let finding = |row: &Row| Finding { rule: Rule::HardToFix, test: Some(row.id.clone()), detail: detail.into() };
        pair.findings = pair.tests.iter().map(finding).collect();
        pair
    }

    fn summary(pairs: Vec<Pair>) -> String {
        markdown(&Evolution { shard: None, pairs }, &[Rule::Regression, Rule::HardToFix])
    }

    #[track_caller]
    fn check(pairs: Vec<Pair>, expected: Expect) {
        expected.assert_eq(&summary(pairs));
    }

    #[test]
    fn a_huge_history_fits_a_comment_and_keeps_its_gates() {
        let ids: Vec<_> = (0..300).map(|number| format!("{}#test{number}", "é".repeat(400))).collect();
        let huge = offending(&ids.iter().map(String::as_str).collect::<Vec<_>>(), &"why".repeat(200));
        for count in [1, 400] {
            let text = summary(vec![huge.clone(); count]);
            assert!(text.len() <= LIMIT && text.starts_with("<!-- DO NOT EDIT"), "{count}");
            assert!(text.contains("**Failed:** `hard-to-fix`") && text.contains(" more\n"));
        }
    }

    #[test]
    fn an_incomplete_pair_passes_no_rule_and_still_fails_one() {
        check(
            vec![Pair { incomplete: vec!["a has no tests".into()], ..offending(&["A#b"], "why") }],
            expect![[r#"
            <!-- DO NOT EDIT THIS FILE - it is machine generated -->
            ## Test changes from `a` to `b`

            **Incomplete:** 1 of 1 pairs lack some tests' results; their notes say why.

            **Failed:** `hard-to-fix`

            **Undecided:** `regression`

            **Deleted instead of repaired** (fails `hard-to-fix`)

            - `A#b`: why

            | Change | Tests |
            |---|--:|
            | deleted, hard to fix | 1 |

            <details><summary>Deleted, hard to fix (1)</summary>

            - `A#b`

            </details>

        "#]],
        );
    }

    #[test]
    fn users_text_stays_text() {
        check(
            vec![offending(&["A#`b` <img src=x>\n# @team"], "expected:<1> [a](b)")],
            expect![[r#"
            <!-- DO NOT EDIT THIS FILE - it is machine generated -->
            ## Test changes from `a` to `b`

            **Failed:** `hard-to-fix`

            **Passed:** `regression`

            **Deleted instead of repaired** (fails `hard-to-fix`)

            - `` A#`b` <img src=x> # @team ``: `expected:<1> [a](b)`

            | Change | Tests |
            |---|--:|
            | deleted, hard to fix | 1 |

            <details><summary>Deleted, hard to fix (1)</summary>

            - `` A#`b` <img src=x> # @team ``

            </details>

        "#]],
        );
    }

    #[test]
    fn each_figure_of_the_table_is_the_length_of_its_list() {
        let repaired = |id, kind| Row { repairs: vec![kind], ..row(id, Change::Modified, Category::Repaired) };
        let rows = vec![
            repaired("A#edited", Repair::CallAdded),
            repaired("A#restated", Repair::AssertionModified),
            Row { renamed_to: Some("B#moved".into()), ..row("A#moved", Change::Deleted, Category::DeletedPassing) },
            Row { branches_gained: Some(1), ..row("A#new", Change::Added, Category::ChecksFix) },
        ];
        check(
            vec![named(Pair::of(rows))],
            expect![[r#"
                <!-- DO NOT EDIT THIS FILE - it is machine generated -->
                ## Test changes from `a` to `b`

                **Passed:** `hard-to-fix`, `regression`

                | Change | Tests |
                |---|--:|
                | repaired | 2 |
                | added, checks a bug fix | 1 |
                | renamed or moved | 1 |

                Tests: 1 renamed or moved; 1 with assertions rewritten around the same expected values.

                <details><summary>Repaired (2)</summary>

                - `A#edited`: call added
                - 1 with assertions rewritten around the same expected values

                </details>

                <details><summary>Added, checks a bug fix (1)</summary>

                - `A#new`: gains 1 branch

                </details>

                <details><summary>Renamed or moved (1)</summary>

                - `A#moved`: `now B#moved`

                </details>

                1 of 2 repairs touch only assertions.
            "#]],
        );
    }

    #[test]
    fn a_reviewer_sees_untested_lines_survivors_and_expected_values_with_their_places() {
        let at = |line, row: Row| Row { file: Some("p/CartTest.java".into()), line: Some(line), ..row };
        let long = |end: &str| format!("\"{}{end}\"", "x".repeat(400));
        let value = |old: &str, new: &str| ExpectedValue { old: old.into(), new: new.into(), line: Some(9) };
        let repaired = Row {
            repairs: vec![Repair::ExpectedValueModified],
            expected_values: vec![value("28", "42"), value(&long("a"), &long("b"))],
            ..at(7, row("p.CartTest#totals", Change::Modified, Category::Repaired))
        };
        let deleted = |id, mutants_lost| Row {
            branches_lost: Some(0),
            mutants_lost,
            ..at(20, row(id, Change::Deleted, Category::DeletedPassing))
        };
        let rows = vec![
            deleted("p.CartTest#a", Some(0)),
            deleted("p.CartTest#b", Some(2)),
            deleted("p.CartTest#c", None),
            repaired,
        ];
        let (file, missed) = ("p/Cart.java".to_owned(), vec![MissedLine { line: 5, text: "return `x`;".into() }]);
        let text = Some("if (a < b) {".into());
        let survivor = Unkilled { id: String::new(), file: file.clone(), line: 4, change: "< became <=".into(), text };
        let pair = Pair {
            changed_files: Some(vec![ChangedFile { file, lines: vec![4, 5], missed, unmeasured: Vec::new() }]),
            mutants: Some(Mutants {
                survivors: vec![survivor],
                on_changed_lines: 3,
                killed_on_changed_lines: 1,
                lost: Vec::new(),
            }),
            ..named(Pair::of(rows))
        };
        check(
            vec![pair],
            expect![[r#"
            <!-- DO NOT EDIT THIS FILE - it is machine generated -->
            ## Test changes from `a` to `b`

            **Passed:** `hard-to-fix`, `regression`

            The tests ran 1 of 2 changed lines of the program. They kill 1 of 3 mutants there.

            **Changed lines that no test ran**

            - `p/Cart.java:5`: `` return `x`; ``

            **Mutants that survive on changed lines**

            - `p/Cart.java:4`: `< became <=` in `if (a < b) {`

            **Expected values that changed**

            - `p.CartTest#totals` at `p/CartTest.java:9`: `28` → `42`
            - `p.CartTest#totals` at `p/CartTest.java:9`: `…xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxa"` → `…xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxb"`

            | Change | Tests |
            |---|--:|
            | repaired | 1 |
            | deleted while passing | 3 |

            <details><summary>Repaired (1)</summary>

            - `p.CartTest#totals` at `p/CartTest.java:7`: expected value changed

            </details>

            <details><summary>Deleted while passing (3)</summary>

            - `p.CartTest#a` at `p/CartTest.java:20`: redundant, as no branch and no kill is lost
            - `p.CartTest#b` at `p/CartTest.java:20`: loses 0 branches and 2 kills
            - `p.CartTest#c` at `p/CartTest.java:20`: loses no branch; whether it loses kills is unknown

            </details>

            1 of 1 repairs touch only assertions.
        "#]],
        );
    }

    #[test]
    fn a_pair_that_was_not_compared_shows_its_error_and_leaves_the_rules_undecided() {
        check(
            vec![named(Pair::of(Vec::new())), named(Pair::failed("no build\n\n```".into()))],
            expect![[r#"
            <!-- DO NOT EDIT THIS FILE - it is machine generated -->
            ## Test changes from `a` to `b`

            **Incomplete:** 1 of 2 pairs could not be compared.

            **Undecided:** `hard-to-fix`, `regression`

            ### All 2 pairs

            No passing test was added, deleted or modified.

            ### `a` to `b`

            No passing test was added, deleted or modified.

            ### `a` to `b`

                no build
                ```

        "#]],
        );
    }
}
