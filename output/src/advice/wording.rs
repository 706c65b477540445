//! Says what was seen, and what to do about it. The terminal, the JSON and the report all show these sentences.

use suitescope_surgeon::{Advice, Cover, Evidence, Kind, Move, Objection, Saving, SharedSetUp, Site};

use crate::text::{count, without_package};

/// A longer list of tests ends in a count.
const MAX_LISTED: usize = 4;

/// A piece of advice in words.
pub struct Wording<'a> {
    pub sentences: String,
    /// Set where the sentences end in a colon, and these statements complete them.
    pub quote: Option<Vec<&'a str>>,
}

impl<'a> Wording<'a> {
    /// The same data always reads the same.
    pub fn of(advice: &'a Advice) -> Self {
        let seen = match &advice.evidence {
            Evidence::SameFootprint { tests, methods, .. } => same_footprint(tests, *methods),
            Evidence::SameText { sets, .. } => same_text(sets),
            Evidence::OnlyValuesDiffer { sets } => only_values_differ(sets),
            Evidence::Covered(cover) => covered(cover),
            Evidence::SharedSetUp(set_up) => shared_set_up(set_up),
            Evidence::Misplaced(proposed) => misplaced(proposed),
            Evidence::KillsNone { test, mutants } => kills_none(test, *mutants),
        };
        let remarks =
            advice.objection.iter().map(objection).chain(advice.kills_lost.map(|lost| kills_lost(advice, lost)));
        let leads_to_quote = matches!(advice.evidence, Evidence::SharedSetUp(_));
        let mut parts: Vec<String> = remarks.collect();
        parts.insert(if leads_to_quote { parts.len() } else { 0 }, seen);
        let statements = advice.statements.iter().map(|statement| statement.text.as_str());
        Self { sentences: parts.join(" "), quote: leads_to_quote.then(|| statements.collect()) }
    }

    /// For where there is no room to set the quote apart.
    pub fn on_one_line(self) -> String {
        match self.quote {
            Some(statements) => format!("{} {}", self.sentences, statements.join(" ")),
            None => self.sentences,
        }
    }
}

/// Its word in JSON, which the terminal shows too.
pub fn kind_name(kind: Kind) -> &'static str {
    kind.name()
}

/// `12 lines and 0.4 s`; `None` where it comes to neither.
pub fn saving_in_words(saving: Saving) -> Option<String> {
    let lines = (saving.lines > 0).then(|| count(saving.lines as usize, "line"));
    let time = (saving.time.as_millis() >= 100).then(|| format!("{:.1} s", saving.time.as_secs_f64()));
    lines.into_iter().chain(time).reduce(|lines, time| format!("{lines} and {time}"))
}

fn objection(objection: &Objection) -> String {
    match objection {
        Objection::Unwritable(obstacle) => format!("There is no patch, since {obstacle}."),
        Objection::NoShorter => "The edit would make the file no shorter.".into(),
        Objection::ManyParameters(parameters) => format!("The edit would take {parameters} parameters."),
        Objection::ManyFields(fields) => {
            format!("A helper would have to fill {fields} fields that most tests do not use.")
        }
        Objection::LosesKills => "Keep it as it is, though.".into(),
    }
}

fn kills_lost(advice: &Advice, mutants: usize) -> String {
    let dropped = if advice.kind() == Kind::Subsumed { "the smaller" } else { "all but the first" };
    match mutants {
        0 => format!("No kill would be lost without {dropped}."),
        _ => format!("Without {dropped}, {} would survive.", count(mutants, "more mutant")),
    }
}

/// Rounded down, as everywhere.
fn similarity(value: f64) -> String {
    format!("{:.2}", (value * 100.0 + 1e-6).floor() / 100.0)
}

fn kills_none(test: &Site, mutants: usize) -> String {
    format!(
        "{} passes with each of the {mutants} mutants that it reaches. Have it assert something of what it runs.",
        test.id.short()
    )
}

fn same_footprint(tests: &[Site], methods: usize) -> String {
    format!(
        "{} run the same {} equally often, over the same lines and branches. They may still check different values. \
         If they do not, merge them, or run all but one less often.",
        listing(tests),
        count(methods, "method"),
    )
}

fn same_text(sets: &[Vec<Site>]) -> String {
    format!(
        "The same text, and the same run: {}. One was probably copied and meant to test something else: \
         make it do what its name says, or else merge them.",
        listing_of_sets(sets)
    )
}

fn only_values_differ(sets: &[Vec<Site>]) -> String {
    format!(
        "The same run, and the same text but for its values: {}. Merge them into one parameterized test.",
        listing_of_sets(sets)
    )
}

fn covered(cover: &Cover) -> String {
    let small = cover.smaller.id.short();
    let large = cover.larger.id.short();
    let more = match (cover.more_lines, cover.more_branches) {
        (lines, 0) => count(lines, "line"),
        (0, branches) => count(branches, "branch"),
        (lines, branches) => format!("{} and {}", count(lines, "line"), count(branches, "branch")),
    };
    if cover.holds_every_statement {
        format!(
            "{large} holds every statement of {small}, in order, and covers {more} more. Merge the smaller into the \
             larger, or take the repeated checks out of the larger."
        )
    } else {
        format!(
            "{large} runs much like {small} (similarity {}), and covers all its lines and branches and {more} more. \
             They may still check different values. If they do not, merge them, or run the smaller less often.",
            similarity(cover.similarity)
        )
    }
}

fn shared_set_up(set_up: &SharedSetUp) -> String {
    format!(
        "{} begin with the same {}. Move {} into a fixture or a helper of {}:",
        listing(&set_up.tests),
        count(set_up.length, "statement"),
        if set_up.has_early_return { "all but the early return" } else { "them" },
        without_package(&set_up.declaring_class),
    )
}

fn misplaced(proposed: &Move) -> String {
    let seen = format!(
        "{} runs like {} (similarity {}), and like no test of its own class.",
        proposed.test.id.short(),
        proposed.beside.id.short(),
        similarity(proposed.similarity)
    );
    let from = without_package(&proposed.from_class);
    let to = without_package(&proposed.to_class);
    match &proposed.calls_instead {
        Some(subject) => {
            format!("{seen} It is about {subject}, and runs nothing that {from} is named for. Move it to {to}.")
        }
        None => format!("{seen} If they test the same thing, move it to {to}."),
    }
}

fn listing_of_sets(sets: &[Vec<Site>]) -> String {
    sets.iter().map(|set| listing(set)).collect::<Vec<_>>().join("; also ")
}

/// `a, b and c`. Tests of one class go without its name.
fn listing(tests: &[Site]) -> String {
    let is_one_class = tests.iter().all(|test| test.id.owner() == tests[0].id.owner());
    let mut names: Vec<String> =
        tests.iter().map(|test| if is_one_class { test.id.member() } else { test.id.short() }.into()).collect();
    if names.len() > MAX_LISTED {
        names.truncate(MAX_LISTED - 1);
        names.push(format!("{} more", tests.len() - names.len()));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use suitescope_surgeon::Statement;

    use super::*;

    fn site(id: &str) -> Site {
        Site { id: format!("shop.{id}").into(), row: 0, file: None, line: None }
    }

    fn sites(ids: &str) -> Vec<Site> {
        ids.split(' ').map(site).collect()
    }

    #[track_caller]
    fn check(evidence: Evidence, expected: Expect) {
        let statements = ["open();", "add();"].map(|text| Statement { text: text.into(), lines: 1..=1 }).into();
        let advice =
            Advice { tests: Vec::new(), evidence, statements, saving: None, objection: None, kills_lost: None };
        expected.assert_eq(&Wording::of(&advice).on_one_line());
    }

    #[test]
    fn four_tests_are_all_named_and_five_are_not() {
        check(
            Evidence::SameFootprint { tests: sites("A#a A#b A#c A#d"), methods: 1, points: 1 },
            expect![
                "a, b, c and d run the same 1 method equally often, over the same lines and branches. They may still check different values. If they do not, merge them, or run all but one less often."
            ],
        );
        check(
            Evidence::SameFootprint { tests: sites("A#a A#b A#c A#d A#e"), methods: 2, points: 1 },
            expect![
                "a, b, c and 2 more run the same 2 methods equally often, over the same lines and branches. They may still check different values. If they do not, merge them, or run all but one less often."
            ],
        );
    }

    #[test]
    fn only_a_set_that_spans_classes_names_them() {
        let sets = vec![sites("A#a A#b"), sites("A#c B#c")];
        check(
            Evidence::SameText { sets, is_within_a_class: true },
            expect![
                "The same text, and the same run: a and b; also A#c and B#c. One was probably copied and meant to test something else: make it do what its name says, or else merge them."
            ],
        );
        check(
            Evidence::OnlyValuesDiffer { sets: vec![sites("A#a1 A#a2")] },
            expect![
                "The same run, and the same text but for its values: a1 and a2. Merge them into one parameterized test."
            ],
        );
    }

    #[test]
    fn a_larger_test_is_said_to_cover_only_what_it_adds() {
        let cover = Cover {
            smaller: site("A#small"),
            larger: site("A#large"),
            similarity: 0.876,
            more_lines: 1,
            more_branches: 2,
            holds_every_statement: true,
        };
        check(
            Evidence::Covered(cover.clone()),
            expect![
                "A#large holds every statement of A#small, in order, and covers 1 line and 2 branches more. Merge the smaller into the larger, or take the repeated checks out of the larger."
            ],
        );
        check(
            Evidence::Covered(Cover { more_lines: 0, holds_every_statement: false, ..cover }),
            expect![
                "A#large runs much like A#small (similarity 0.87), and covers all its lines and branches and 2 branches more. They may still check different values. If they do not, merge them, or run the smaller less often."
            ],
        );
    }

    #[test]
    fn a_fixture_ends_in_the_statements_that_can_move() {
        let set_up = SharedSetUp {
            tests: sites("Heir#a Heir#b"),
            class: "shop.Heir".into(),
            declaring_class: "shop.Base".into(),
            length: 2,
            has_early_return: false,
            calling: 2,
            gain: 2,
        };
        check(
            Evidence::SharedSetUp(set_up.clone()),
            expect![
                "a and b begin with the same 2 statements. Move them into a fixture or a helper of Base: open(); add();"
            ],
        );
        check(
            Evidence::SharedSetUp(SharedSetUp { length: 3, has_early_return: true, ..set_up }),
            expect![
                "a and b begin with the same 3 statements. Move all but the early return into a fixture or a helper of Base: open(); add();"
            ],
        );
    }

    #[test]
    fn a_move_is_urged_only_where_the_test_calls_the_other_subject() {
        let proposed = Move {
            test: site("CartTest#stray"),
            beside: site("TillTest#pays[2]"),
            similarity: 1.0,
            from_class: "shop.CartTest".into(),
            to_class: "shop.TillTest".into(),
            calls_instead: Some("Till".into()),
        };
        check(
            Evidence::Misplaced(proposed.clone()),
            expect![
                "CartTest#stray runs like TillTest#pays[2] (similarity 1.00), and like no test of its own class. It is about Till, and runs nothing that CartTest is named for. Move it to TillTest."
            ],
        );
        check(
            Evidence::Misplaced(Move { calls_instead: None, ..proposed }),
            expect![
                "CartTest#stray runs like TillTest#pays[2] (similarity 1.00), and like no test of its own class. If they test the same thing, move it to TillTest."
            ],
        );
    }
}
