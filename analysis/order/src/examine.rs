//! Works out why one test failed somewhere: through other tests, by chance, or because it always does.

use crate::blame::Effect;
use crate::evidence::Sighting;
use crate::lab::Lab;
use crate::sharing::{Sharing, State, Weight};
use crate::shrink::shrink;
use crate::stage::Stopped;
use crate::suite::At;

/// How often a test must end alike, in a row, for an order to count as deciding its outcome.
const STEADY: usize = 3;
/// How many of the likeliest writers are tried singly, before any longer order.
const GUESSES: usize = 3;
/// How many of the orders in which it ended otherwise than alone are tried again.
const WITNESSES: usize = 2;
/// How often a long order is repeated to see a test both pass and fail in it.
const LONG_REPEATS: usize = 3;

/// A test that has failed, and has then run alone once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Suspect {
    pub test: At,
    pub passes_alone: bool,
}

pub(crate) enum Conclusion {
    Depends(Effect),
    /// With a failure in the order in which it also passed.
    Random(Sighting),
    NeverPassed,
    /// It passed and failed, and would not do so again.
    Unconfirmed,
}

pub(crate) struct Examiner<'a> {
    pub lab: &'a Lab<'a>,
    pub sharing: &'a Sharing,
    pub rounds: usize,
}

impl Examiner<'_> {
    pub fn examine(&self, suspect: Suspect) -> Result<Conclusion, Stopped> {
        let (test, alone) = (suspect.test, self.lab.suite.alone(suspect.test));
        if !self.lab.evidence().has_outcome(test, true) && !self.seek_a_pass(test)? {
            return Ok(Conclusion::NeverPassed);
        }
        let Some(passes_alone) = self.steady_outcome_alone(suspect)? else { return self.by_chance(test, &alone) };
        let suspect = Suspect { test, passes_alone };
        let mut witnesses = self.lab.evidence().witnesses(test, !passes_alone);
        witnesses.retain(|witness| witness.trial.order != alone);
        let mut reproduced = witnesses.iter().take(WITNESSES).map(|witness| self.reproduce(suspect, witness));
        let Some(order) = reproduced.find_map(Result::transpose).transpose()? else {
            return self.by_chance(test, witnesses.first().map_or(&alone, |witness| &witness.trial.order));
        };
        let effect = self.least_cause(suspect, &order)?;
        // Shrinking takes many tries, of which chance alone may let one succeed.
        let is_steady = !effect.cause.is_empty()
            && self.lab.repeats(STEADY, &effect.order, test, effect.has_passed)?
            && self.lab.repeats(1, &alone, test, passes_alone)?;
        if is_steady { Ok(Conclusion::Depends(effect)) } else { self.by_chance(test, &effect.order) }
    }

    /// Tries a cause that is known from another test. `is_routine`: one run is enough, beside those that it has had.
    pub fn try_cause(&self, suspect: Suspect, cause: &[At], is_routine: bool) -> Result<Option<Effect>, Stopped> {
        let Suspect { test, passes_alone } = suspect;
        let order = self.lab.suite.order_before(cause, test);
        if !self.lab.repeats(1, &order, test, !passes_alone)? {
            return Ok(None);
        }
        let effect = self.least_cause(suspect, &order)?;
        if effect.cause.is_empty() {
            return Ok(None);
        }
        let is_steady = is_routine
            || self.lab.repeats(STEADY - 1, &effect.order, test, effect.has_passed)?
                && self.lab.repeats(STEADY - 1, &self.lab.suite.alone(test), test, passes_alone)?;
        Ok(is_steady.then_some(effect))
    }

    /// A test that failed in every order so far may need one that never came before it.
    fn seek_a_pass(&self, test: At) -> Result<bool, Stopped> {
        for guess in guesses(&self.writers_for(test, &self.lab.suite.all())) {
            if self.lab.repeats(1, &self.order_before(guess, test), test, true)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it passes, if it ends alike each time.
    fn steady_outcome_alone(&self, Suspect { test, passes_alone }: Suspect) -> Result<Option<bool>, Stopped> {
        let alone = self.lab.suite.alone(test);
        if self.lab.repeats(STEADY - 1, &alone, test, passes_alone)? {
            return Ok(Some(passes_alone));
        }
        // Another JVM may have disturbed its first run.
        let is_random = self.lab.evidence().contradiction(test).is_some();
        let is_steady = !is_random && self.lab.repeats(STEADY, &alone, test, !passes_alone)?;
        Ok(is_steady.then_some(!passes_alone))
    }

    /// A short order in which the test ends as it did in the witness.
    fn reproduce(&self, suspect: Suspect, witness: &Sighting) -> Result<Option<Vec<At>>, Stopped> {
        let (test, earlier) = (suspect.test, witness.earlier());
        let writers = self.writers_for(test, &earlier);
        let in_their_order = |guess: &[At]| Vec::from_iter(earlier.iter().copied().filter(|at| guess.contains(at)));
        let mut orders: Vec<_> = guesses(&writers).map(|it| self.order_before(&in_their_order(it), test)).collect();
        // TestNG sets up all its classes first, so even a later one can be the cause.
        orders.extend([self.order_before(&earlier, test), witness.trial.order.clone()]);
        orders.dedup();
        for order in orders {
            if self.lab.repeats(1, &order, test, !suspect.passes_alone)? {
                return Ok(Some(order));
            }
        }
        Ok(None)
    }

    /// Those of the candidates that write what the test reads; the likeliest first, and then the latest.
    fn writers_for(&self, test: At, candidates: &[At]) -> Vec<At> {
        let suite = self.lab.suite;
        let users = self.sharing.users();
        let mut ranked = Vec::new();
        for &writer in candidates.iter().rev().filter(|at| !suite.block_of(test).contains(at)) {
            let stores = self.sharing.between(suite, writer, test);
            let telling = stores.filter(|it| it.weight != Weight::Possible || matches!(it.state, State::Field(_)));
            let rank = telling.map(|store| (store.weight, users[&store.state].writers.len())).min();
            ranked.extend(rank.map(|rank| (rank, writer)));
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, writer)| writer).collect()
    }

    /// With whole blocks, as a build would run them.
    fn order_before(&self, first: &[At], test: At) -> Vec<At> {
        self.lab.suite.order_before(&self.lab.suite.order_like(first), test)
    }

    /// Blocks go as a whole first. So a test whose declared successor cleans up after it is never a cause.
    fn least_cause(&self, suspect: Suspect, order: &[At]) -> Result<Effect, Stopped> {
        let (test, has_passed, suite) = (suspect.test, !suspect.passes_alone, self.lab.suite);
        let alone = suite.alone(test);
        let with =
            |kept: &[At]| Vec::from_iter(order.iter().copied().filter(|at| alone.contains(at) || kept.contains(at)));
        let has_effect = |kept: &[At]| self.lab.repeats(1, &with(kept), test, has_passed);

        let others: Vec<At> = order.iter().copied().filter(|at| !suite.block_of(test).contains(at)).collect();
        let blocks: Vec<&[At]> = others.chunk_by(|&a, &b| suite.block_of(a)[0] == suite.block_of(b)[0]).collect();
        let blocks = shrink(blocks, |kept| has_effect(&kept.concat()))?;
        let is_least = blocks.iter().all(|block| block.len() == 1);
        let cause = if is_least { blocks.concat() } else { shrink(blocks.concat(), has_effect)? };
        Ok(Effect { test, order: with(&cause), cause, has_passed })
    }

    /// Repeats the test alone, which makes the shortest command, and then in the order in which it would not stay the
    /// same. No other JVM runs meanwhile.
    fn by_chance(&self, test: At, order: &[At]) -> Result<Conclusion, Stopped> {
        let alone = self.lab.suite.alone(test);
        let repeats = 2 * (self.rounds + STEADY);
        let contradiction = || self.lab.evidence().contradiction(test);
        for _ in 0..repeats {
            if contradiction().is_some_and(|failure| failure.trial.order == alone) {
                break;
            }
            self.lab.run(&alone)?;
        }
        let is_short = order.len() <= alone.len() + GUESSES;
        for _ in 0..if is_short { repeats } else { LONG_REPEATS } {
            if order == alone || contradiction().is_some() {
                break;
            }
            self.lab.run(order)?;
        }
        Ok(contradiction().map_or(Conclusion::Unconfirmed, Conclusion::Random))
    }
}

/// The first few writers singly, and then all together.
fn guesses(writers: &[At]) -> impl Iterator<Item = &[At]> {
    writers.chunks(1).take(GUESSES).chain((writers.len() > 1).then_some(writers))
}
