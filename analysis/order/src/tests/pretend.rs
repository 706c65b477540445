//! A suite in a few words, and a stage that acts it out.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use crate::sharing::{Place, State, Store, Weight};
use crate::{At, Progress, Run, Search, Settings, Sharing, Stage, Step, Stopped, Suite, Test, Verdict};

/// Tests are parted by `;`. Each is its id, and then what it does to flags that are clear in a fresh JVM:
///
/// - `+f` sets the flag, and `-f` clears it. `f=g` copies `g` to `f`, but only the first time. `~f` stores what was there.
/// - `f!` fails unless it is set. `!f` fails if it is set, and `!f&g` if both are. `hangs:f` and `exits:f` do that instead.
/// - `fails` always does. `coin` does by the count of its runs, never three times alike. `crowded` does once.
///
/// A flag in upper case is a system property, and one that starts with `_` is hidden from [`Sharing`]. A class whose name
/// starts with `Fixed` declares its order.
pub struct Pretend {
    pub suite: Suite,
    actions: Vec<Vec<String>>,
    pub log: Mutex<Log>,
    /// It stops after so many JVMs.
    pub most_jvms: usize,
}

#[derive(Default)]
pub struct Log {
    pub orders: Vec<Vec<At>>,
    /// Each test execution.
    pub runs: Vec<At>,
}

impl Pretend {
    pub fn new(script: &str) -> Self {
        let (mut tests, mut actions) = (Vec::new(), Vec::new());
        for mut words in script.split(';').map(str::split_whitespace) {
            let Some(id) = words.next() else { continue };
            let (class, method) = id.split_once('#').unwrap();
            tests.push(Test { id: id.into(), class: class.into(), method: method.into(), rows: vec![0], jvm: 0 });
            actions.push(words.map(String::from).collect());
        }
        let suite = Suite::new(tests, |test| test.class.starts_with("Fixed"), |_| false);
        Self { suite, actions, log: Mutex::default(), most_jvms: usize::MAX }
    }

    pub fn search(&self, settings: Settings) -> Search<'_> {
        Search::new(&self.suite, self.sharing(), self, settings, vec![true; self.actions.len()])
    }

    pub fn sharing(&self) -> Sharing {
        let field = |flag: &str| flag.starts_with(char::is_lowercase).then(|| State::Field(flag.into()));
        let mut sharing = Sharing::default();
        for actions in &self.actions {
            let (mut reads, mut stores) = (BTreeSet::new(), BTreeSet::new());
            for action in actions {
                let mut store = |flag, weight| {
                    let place = Some(Place { file: action.as_str().into(), line: 1 });
                    stores.extend(field(flag).map(|state| Store { state, weight, is_class_wide: false, place }));
                };
                if let Some(flag) = action.strip_prefix(['+', '-', '~']) {
                    store(flag, Weight::Plain);
                } else {
                    action.split_once('=').into_iter().for_each(|(flag, _)| store(flag, Weight::Possible));
                    reads.extend(action.split(['!', '&', ':', '=']).filter_map(field));
                }
            }
            sharing.reads.push(reads);
            sharing.stores.push(stores);
        }
        sharing
    }

    fn act<'s>(&'s self, test: At, flags: &mut HashSet<&'s str>, earlier_runs: usize) -> Verdict {
        for action in &self.actions[test] {
            let are_set = |names: &str| names.split('&').all(|name| flags.contains(name));
            let has_failed = match (action.split_at(1), action.split_once([':', '='])) {
                (("+", flag), _) => {
                    flags.insert(flag);
                    continue;
                }
                (("-", flag), _) => {
                    flags.remove(flag);
                    continue;
                }
                (("~", _), _) => continue,
                (("!", names), _) => are_set(names),
                (_, Some(("hangs", flag))) if are_set(flag) => return Verdict::Hung,
                (_, Some(("exits", flag))) if are_set(flag) => return Verdict::Exited("1".into()),
                (_, Some(("hangs" | "exits", _))) => false,
                (_, Some((cache, source))) => {
                    if flags.insert(action) && flags.contains(source) {
                        flags.insert(cache);
                    }
                    false
                }
                _ if action == "fails" => true,
                _ if action == "coin" => earlier_runs.count_ones() % 2 == 1,
                _ if action == "crowded" => earlier_runs == 1,
                _ => !are_set(action.trim_end_matches('!')),
            };
            if has_failed {
                return Verdict::Failed("E".into());
            }
        }
        Verdict::Passed
    }
}

impl Stage for Pretend {
    fn run(&self, order: &[At], undone: Option<&str>) -> Result<Run, Stopped> {
        let mut log = self.log.lock().unwrap();
        if log.orders.len() >= self.most_jvms {
            return Err(Stopped);
        }
        log.orders.push(order.to_vec());
        let (mut flags, mut run) = (HashSet::new(), Run::default());
        for &test in order {
            let before = flags.clone();
            let verdict = self.act(test, &mut flags, log.runs.iter().filter(|&&at| at == test).count());
            log.runs.push(test);
            flags.retain(|flag| undone != Some(&format!("property:{flag}")));
            let properties = flags.symmetric_difference(&before).filter(|flag| flag.starts_with(char::is_uppercase));
            let changed = properties.map(|flag| format!("property:{flag}")).collect();
            run.is_cut = matches!(verdict, Verdict::Hung | Verdict::Exited(_));
            run.steps.push(Step { test, verdict, changed });
            if run.is_cut {
                break;
            }
        }
        Ok(run)
    }

    fn show(&self, _: Progress) {}
}
