//! Picks the orders in which shared state is likeliest to show.
//!
//! Each starts a fresh JVM with a writer, and goes on with that state's readers. Other writers stay out of it, since one
//! of them may clean up; and nothing comes before the writer, since that may fill a cache which then hides it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use fastrand::Rng;

use crate::orders::classes_shuffled;
use crate::sharing::{Sharing, State, Users, Weight};
use crate::suite::{At, Suite};

/// The fewest readers that follow a writer, where there are so many.
const SMALLEST_AUDIENCE: usize = 12;
/// Up to this many writers of one state are tried against each other pair by pair.
const FEW_WRITERS: usize = 6;
/// How many orders put writers of several states together.
const JOINT_ORDERS: usize = 4;
/// So many tests that a run showed to be no writers are tried as such, for each state.
const POSSIBLE_WRITERS: usize = 4;

/// What the aimed orders may take.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub test_runs: usize,
    pub jvms: usize,
}

pub(crate) struct Aim<'a> {
    suite: &'a Suite,
    sharing: &'a Sharing,
    users: BTreeMap<&'a State, Users>,
    /// By test: whether its row is wanted.
    is_wanted: &'a [bool],
    random: &'a mut Rng,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub orders: Vec<Vec<At>>,
    /// How many writers the budget had no order for.
    pub untried_writers: usize,
}

/// A writer, and the readers to run after it.
struct Lead {
    /// Plain stores come first, and then states with few writers: where all write, none relies on what it finds.
    rank: (Weight, usize),
    writer: At,
    audience: BTreeSet<At>,
}

impl<'a> Aim<'a> {
    pub fn new(suite: &'a Suite, sharing: &'a Sharing, is_wanted: &'a [bool], random: &'a mut Rng) -> Self {
        Self { suite, sharing, users: sharing.users(), is_wanted, random }
    }

    /// The likeliest orders first.
    pub fn plan(&mut self, mut budget: Budget) -> Plan {
        let (mut plan, mut seen) = (Plan::default(), HashSet::new());
        let suite = self.suite;
        let mut take = |wish: Vec<At>, budget: &mut Budget| {
            let order = suite.order_like(&wish);
            let cost = suite.cost_of(&order);
            if order.is_empty() || seen.contains(&order) {
                return true;
            }
            let fits = budget.jvms > 0 && cost <= budget.test_runs;
            if fits {
                *budget = Budget { test_runs: budget.test_runs - cost, jvms: budget.jvms - 1 };
                seen.insert(order.clone());
                plan.orders.push(order);
            }
            fits
        };

        let leads = self.leads();
        take(self.without_writers(&leads), &mut budget);
        let audience_size =
            (budget.test_runs * 2 / 3 / leads.len().clamp(1, budget.jvms.max(1))).max(SMALLEST_AUDIENCE);
        let mut untried_writers = 0;
        for lead in &leads {
            untried_writers +=
                usize::from(!take(self.led_by(&[lead.writer], &lead.audience, audience_size), &mut budget));
        }
        let others = [self.joint(&leads, audience_size), self.among_writers(), self.possible(audience_size)];
        for wish in others.into_iter().flatten() {
            take(wish, &mut budget);
        }
        Plan { untried_writers, ..plan }
    }

    /// The groups to run after a cause, to find its other victims: the readers of its `states`, or with none all tests.
    pub fn followers(&mut self, cause: &[At], states: &[State]) -> Vec<Vec<At>> {
        let (readers, writers) = self.readers_and_writers(states, cause);
        let mut groups = vec![self.sample(&readers, usize::MAX)];
        // One of these may mend the state for the next, so the first few each get a JVM.
        let writers = self.sample(&writers, usize::MAX);
        let (single, rest) = writers.split_at(writers.len().min(SMALLEST_AUDIENCE));
        groups.extend(single.chunks(1).map(<[At]>::to_vec).chain(self.by_way_of_writing(rest, states)));
        // The cause's own class runs straight after it, and is the likeliest to clean up.
        let is_classmate = |&test: &At| cause.iter().any(|&it| self.suite.class_of(it) == self.suite.class_of(test));
        let apart =
            groups.into_iter().flat_map(|group| <[Vec<At>; 2]>::from(group.into_iter().partition(is_classmate)));
        apart.filter(|group| !group.is_empty()).collect()
    }

    /// Parts the writers by the line of theirs that the fewest run. So one that replaces the state stays out of the crowd
    /// that only uses it, where victims that have cached the damage would hide that it was mended.
    fn by_way_of_writing(&self, writers: &[At], states: &[State]) -> Vec<Vec<At>> {
        let places = |test: At| {
            let stores = self.sharing.stores[test].iter();
            stores.filter(|it| it.weight != Weight::Possible && states.contains(&it.state)).map(|it| &it.place)
        };
        let mut writers_at = BTreeMap::<_, usize>::new();
        for place in writers.iter().flat_map(|&test| places(test)) {
            *writers_at.entry(place).or_default() += 1;
        }
        let mut groups = BTreeMap::<_, Vec<At>>::new();
        for &test in writers {
            groups.entry(places(test).min_by_key(|place| writers_at[place])).or_default().push(test);
        }
        groups.into_values().collect()
    }

    /// An order that looks for other tests that need these states set.
    pub fn without_cause(&mut self, cause: &[At], states: &[State]) -> Vec<At> {
        let (readers, _) = self.readers_and_writers(states, cause);
        self.suite.order_like(&self.led_by(&[], &readers, usize::MAX))
    }

    /// The wanted tests that only read these states, and those that also write them.
    fn readers_and_writers(&self, states: &[State], cause: &[At]) -> (BTreeSet<At>, BTreeSet<At>) {
        let users: Vec<_> = states.iter().filter_map(|state| self.users.get(state)).collect();
        let mut readers = self.suite.all();
        readers.retain(|&test| states.is_empty() || states.iter().any(|state| self.sharing.is_read(state, test)));
        let wanted = readers.into_iter().filter(|test| self.is_wanted[*test] && !cause.contains(test));
        wanted.partition(|test| users.iter().all(|users| !users.writers.contains_key(test)))
    }

    fn leads(&self) -> Vec<Lead> {
        let mut leads = Vec::new();
        let mut classes_tried = HashSet::new();
        for (writer, stores) in self.sharing.stores.iter().enumerate() {
            let stores: Vec<_> = stores.iter().filter(|store| store.weight != Weight::Possible).collect();
            // Any one test stands for what its class does as a whole.
            if stores.iter().all(|it| it.is_class_wide) && !classes_tried.insert(&self.suite.tests[writer].class) {
                continue;
            }
            let mut lead = Lead { rank: (Weight::Possible, 0), writer, audience: BTreeSet::new() };
            let mut states = BTreeSet::new();
            for store in stores.into_iter().filter(|store| states.insert(&store.state)) {
                let users = &self.users[&store.state];
                let audience: Vec<At> = self.pure_readers(users).collect();
                if !audience.is_empty() {
                    lead.rank = lead.rank.min((store.weight, users.writers.len()));
                    lead.audience.extend(audience);
                }
            }
            // A reader of one state that writes another of this writer's may be its cleaner.
            let plain = self.sharing.stores[writer].iter().filter(|store| store.weight == Weight::Plain);
            for store in plain.filter(|store| self.pure_readers(&self.users[&store.state]).next().is_some()) {
                lead.audience.retain(|test| !self.users[&store.state].writers.contains_key(test));
            }
            if !lead.audience.is_empty() {
                leads.push(lead);
            }
        }
        leads.sort_by_key(|lead| (lead.rank, lead.writer));
        leads
    }

    fn pure_readers<'s>(&'s self, users: &'s Users) -> impl Iterator<Item = At> {
        users.readers.iter().copied().filter(|test| self.is_wanted[*test] && !users.writers.contains_key(test))
    }

    /// The readers with no writer before them, where a brittle one fails. Each writer leads an order of its own.
    fn without_writers(&mut self, leads: &[Lead]) -> Vec<At> {
        let mut readers: BTreeSet<At> = leads.iter().flat_map(|lead| &lead.audience).copied().collect();
        for users in self.users.values().filter(|users| self.pure_readers(users).next().is_some()) {
            readers.retain(|test| !users.writers.contains_key(test));
        }
        self.sample(&readers, usize::MAX)
    }

    /// One writer of each state, for the tests that only several together break or mend.
    fn joint(&mut self, leads: &[Lead], audience_size: usize) -> Vec<Vec<At>> {
        let mut times_led = BTreeMap::<At, usize>::new();
        leads.iter().flat_map(|lead| &lead.audience).for_each(|&test| *times_led.entry(test).or_default() += 1);
        let audience: BTreeSet<At> = times_led.into_iter().filter(|&(_, times)| times > 1).map(|(at, _)| at).collect();
        let mut wishes = Vec::new();
        for round in (0..JOINT_ORDERS).filter(|_| !audience.is_empty()) {
            let mut writers = BTreeSet::new();
            for users in self.users.values().filter(|it| it.readers.iter().any(|test| audience.contains(test))) {
                let all = users.writers.keys().copied();
                // Several writers of one state may also add up.
                if round == 0 && users.writers.len() <= FEW_WRITERS {
                    writers.extend(all);
                } else {
                    writers.extend(self.random.choice(all));
                }
            }
            let (readers, first) =
                (audience.difference(&writers).copied().collect(), self.sample(&writers, usize::MAX));
            wishes.push(self.led_by(&first, &readers, audience_size));
        }
        wishes
    }

    /// A test that both reads and writes a state can be a victim too, as with a counter or a shared mock.
    fn among_writers(&mut self) -> Vec<Vec<At>> {
        let mut groups: Vec<(&State, &Users)> = self.users.iter().map(|(&state, users)| (state, users)).collect();
        groups.retain(|(state, _)| matches!(state, State::Field(_) | State::Files));
        groups.sort_by_key(|(_, users)| users.writers.len());
        let mut wishes = Vec::new();
        for (state, users) in groups {
            let mut writers: Vec<At> = users.writers.keys().copied().collect();
            self.random.shuffle(&mut writers);
            let group_size = if writers.len() <= FEW_WRITERS { 1 } else { SMALLEST_AUDIENCE };
            for &writer in writers.iter().take(FEW_WRITERS) {
                let is_reached = |reader: &At| {
                    let mut stores = self.sharing.between(self.suite, writer, *reader);
                    *reader != writer && self.is_wanted[*reader] && stores.any(|store| store.state == *state)
                };
                let mut followers: Vec<At> = writers.iter().copied().filter(is_reached).collect();
                self.random.shuffle(&mut followers);
                followers.truncate(SMALLEST_AUDIENCE);
                wishes.extend(followers.chunks(group_size).map(|followers| [&[writer], followers].concat()));
            }
        }
        wishes
    }

    /// The recorded run shows only the first test to fill a cache as its writer. Any other may be first in a build.
    fn possible(&mut self, audience_size: usize) -> Vec<Vec<At>> {
        let fields = self.users.iter().filter(|(state, _)| matches!(state, State::Field(_))).map(|(_, users)| users);
        let mut groups: Vec<(BTreeSet<At>, BTreeSet<At>)> = Vec::new();
        for users in fields {
            let readers = users.readers.iter().copied().filter(|&test| self.is_wanted[test]);
            groups.push((users.possible_writers.clone(), readers.collect()));
        }
        groups.sort_by_key(|(writers, _)| writers.len());
        let mut wishes = Vec::new();
        for (writers, readers) in groups {
            let most = if writers.len() <= SMALLEST_AUDIENCE { SMALLEST_AUDIENCE } else { POSSIBLE_WRITERS };
            for writer in self.sample(&writers, most) {
                wishes.push(self.led_by(&[writer], &readers, audience_size));
            }
        }
        wishes
    }

    fn led_by(&mut self, writers: &[At], audience: &BTreeSet<At>, most: usize) -> Vec<At> {
        [writers, &self.sample(audience, most)].concat()
    }

    /// From as many classes as possible, since the tests of one tend to stand or fall together.
    fn sample(&mut self, tests: &BTreeSet<At>, most: usize) -> Vec<At> {
        let classes = classes_shuffled(self.suite, &Vec::from_iter(tests.iter().copied()), self.random);
        let longest = classes.iter().map(Vec::len).max().unwrap_or_default();
        let in_turns = (0..longest).flat_map(|turn| classes.iter().filter_map(move |class| class.get(turn)));
        in_turns.copied().take(most).collect()
    }
}
