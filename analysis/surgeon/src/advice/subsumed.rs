//! Finds tests whose lines and branches a close, larger test covers too.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use suitescope_classfile::is_named_like_assertion;
use suitescope_profile::TestIndex;
use suitescope_source::{Method, Node, TokenKind};

use super::{Advice, Grade, Kind, count, short, text};
use crate::Suite;
use crate::runs::{RunIndex, Runs};
use crate::suite::Declaration;

pub(super) fn find(suite: &Suite, runs: &Runs) -> Vec<Advice> {
    let closest: Vec<_> =
        (0..runs.all.len() as RunIndex).into_par_iter().map(|run| Closest::to(suite, runs, run)).collect();
    suite.declarations.par_iter().filter_map(|declaration| advise(suite, runs, &closest, declaration)).collect()
}

/// The passing tests that are larger than a run: the closest, and those as close as the closest of another test.
struct Closest(Vec<(TestIndex, f64)>);

impl Closest {
    /// More ties than this are not searched for one whose source agrees.
    const TIES: usize = 64;

    fn to(suite: &Suite, runs: &Runs, run: RunIndex) -> Self {
        let mut larger = runs.larger_than(run);
        larger.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut kept: Vec<(TestIndex, f64)> = Vec::new();
        let mut floor = None;
        for (other, similarity) in larger {
            if floor.is_some_and(|floor| similarity < floor) {
                break;
            }
            for &row in runs.get(other).tests.iter().filter(|&&row| suite.is_advisable(row)) {
                // The closest may be a case of the smaller test itself, so a second test must be at hand.
                if kept.first().is_some_and(|&(first, _)| suite.declared_as(first) != suite.declared_as(row)) {
                    floor.get_or_insert(similarity);
                }
                kept.push((row, similarity));
            }
        }
        kept.sort_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
        Self(kept)
    }

    /// The closest that are other tests than `row`, by id.
    fn others(&self, suite: &Suite, row: TestIndex) -> Vec<(TestIndex, f64)> {
        let mut others =
            self.0.iter().filter(|&&(other, _)| suite.declared_as(other) != suite.declared_as(row)).peekable();
        let best = others.peek().map(|&&(_, similarity)| similarity);
        others.take_while(|&&(_, similarity)| Some(similarity) == best).take(Self::TIES).copied().collect()
    }
}

/// One piece of advice for a test as written, whatever its cases and the classes that inherit it.
fn advise(suite: &Suite, runs: &Runs, closest: &[Closest], declaration: &Declaration) -> Option<Advice> {
    let run_of = |row: TestIndex| runs.of_test[row as usize].filter(|_| suite.is_advisable(row));
    let larger = |row: TestIndex| run_of(row).map(|run| closest[run as usize].others(suite, row)).unwrap_or_default();
    let (row, targets) =
        declaration.rows.iter().map(|&row| (row, larger(row))).find(|(_, targets)| !targets.is_empty())?;
    let holds_for = |rows: &[TestIndex], target: TestIndex| {
        rows.iter()
            .all(|&row| larger(row).iter().any(|&(other, _)| suite.declared_as(other) == suite.declared_as(target)))
    };
    let agrees =
        |&&(target, _): &&(TestIndex, f64)| contains(suite, target, row) && holds_for(&declaration.rows, target);
    let agreed = targets.iter().find(agrees);
    let &(target, similarity) = agreed.unwrap_or(&targets[0]);

    let is_whole = holds_for(suite.cases(row), target);
    let sites = [suite.site(row, !is_whole), suite.site(target, !is_whole || suite.cases(row).len() == 1)];
    let [own, all] =
        [row, target].map(|row| run_of(row).map_or((0, 0), |run| runs.points.count(&runs.get(run).points)));
    let more = [(all.0 - own.0, "line"), (all.1 - own.1, "branch")].into_iter().filter(|&(amount, _)| amount > 0);
    let more = more.map(|(amount, noun)| count(amount, noun)).collect::<Vec<_>>().join(" and ");
    let (small, large) = (short(&sites[0].id), short(&sites[1].id));
    let reason = if agreed.is_some() {
        format!(
            "{large} holds every statement of {small}, in order, and covers {more} more. Merge the smaller into the \
             larger, or take the repeated checks out of the larger."
        )
    } else {
        format!(
            "{large} runs much like {small} (similarity {similarity:.2}), and covers all its lines and branches and \
             {more} more. They may still check different values. If they do not, merge them, or run the smaller less often."
        )
    };
    let [smaller, larger] = sites;
    let score = (similarity * 1e6) as usize;
    let mut advice = Advice::new(Kind::Subsumed, agreed.map(|_| Grade::Contained), score, vec![smaller], reason);
    advice.quote = text::quote(agreed.and(suite.source(row)).into_iter().flat_map(|method| method.statements()));
    advice.target = Some(larger.id.clone());
    advice.sites.push(larger);
    Some(advice)
}

/// Whether the larger test's source holds the smaller's, with the same meaning.
fn contains(suite: &Suite, larger: TestIndex, smaller: TestIndex) -> bool {
    let (Some(small), Some(large)) = (suite.source(smaller), suite.source(larger)) else { return false };
    text::embedding(small, large).is_some_and(|positions| is_undisturbed(small, large, &positions))
        && suite.legible(smaller).is_some()
        && text::annotations(small) == text::annotations(large)
        && (suite.home(smaller) == suite.home(larger) || suite.stands_alone(smaller) && suite.stands_alone(larger))
}

/// Whether what the larger test does in between leaves the smaller's objects alone. If not, it checks another state.
fn is_undisturbed(small: Method, large: Method, positions: &[usize]) -> bool {
    let Some(&last) = positions.last() else { return false };
    let mut between = large.statements().take(last).enumerate().filter(|(at, _)| !positions.contains(at));
    let shared = large.statements().enumerate().filter(|(at, _)| positions.contains(at));
    let locals = shared
        .flat_map(|(_, statement)| statement.tokens())
        .filter(|token| matches!(token.kind(), TokenKind::Local(_)));
    let receivers = small.node.calls().filter_map(|call| call.receiver()?.tokens().next());
    let fields =
        receivers.filter(|token| token.kind() == TokenKind::Name && token.text().starts_with(char::is_lowercase));
    let objects: FxHashSet<&str> = locals.chain(fields).map(|token| token.text()).collect();
    let only_checks = |statement: Node| {
        let outermost = statement.calls().next().filter(|_| statement.kind() == "expression_statement");
        statement.kind() == "assert_statement"
            || outermost.is_some_and(|call| is_named_like_assertion(call.name().as_bytes()))
    };
    between
        .all(|(_, statement)| only_checks(statement) || statement.tokens().all(|token| !objects.contains(token.text())))
}
