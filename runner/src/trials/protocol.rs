//! What a trial is, and what its JVM reports. `Trial.java` and `Trials.java` are the other side.

use std::path::Path;
use std::time::Duration;

use suitescope_bytecode::discover::Framework;

use crate::protocol::instruction;

/// Which copy of the project's classes a trial runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum World {
    /// The one that all mutants share, with its static state put back.
    Shared,
    /// Likewise, but of this mutant's own, as its static initialisers may run the mutant.
    Mutant,
    /// A new one.
    Fresh,
    /// The class path's own. It serves a JVM's only trial.
    System,
}

/// A way to start a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Way {
    pub(super) framework: Framework,
    /// The classes to start, which hold or gather it.
    pub(super) hosts: Vec<String>,
}

/// A test method, with all its cases.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Call {
    pub class: String,
    /// The bare name; empty for a test with no method.
    pub method: String,
    /// As its id lists them; for a test with no method, its unique id.
    pub parameters: String,
}

#[derive(Clone, Copy, Debug)]
pub struct Trial<'a> {
    pub call: &'a Call,
    pub way: &'a Way,
    pub world: World,
    /// For a world that serves only this trial: a jar to take in place of the JVM's.
    pub woven: Option<&'a Path>,
    /// A site's mark, and whether the first of its two mutants is meant.
    pub mutant: Option<(u32, bool)>,
    /// Whether to note the sites that it reaches.
    pub is_survey: bool,
    /// Calls and loop turns.
    pub most_steps: u64,
    /// What the test takes with no mutant, by which the JVM knows when to give up.
    pub own_time: Duration,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    Passed,
    Skipped,
    /// The framework found no such test.
    #[default]
    Absent,
    /// With the class of what it threw.
    Failed(String),
    /// It used up its steps or its time.
    Endless,
    /// The JVM ended, with this status in words.
    Exited {
        status: String,
        by_signal: bool,
    },
}

/// A mark that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note {
    pub mark: u32,
    pub is_site: bool,
    /// For each of a site's two mutants, whether it would ever have given another value.
    pub differs: [bool; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub ending: Ending,
    /// Whether it was its steps that an endless trial used up.
    pub was_exhausted: bool,
    /// Whether the mutant's site was reached.
    pub was_hit: bool,
    /// Whether the world could not be made as good as new.
    pub spoiled_world: bool,
    /// Whether the JVM is fit for another trial.
    pub can_go_on: bool,
    pub time: Duration,
    /// With those of the initialisers.
    pub steps: u64,
    /// Outside static initialisers. `None` where the JVM could not tell.
    pub notes: Option<Vec<Note>>,
    /// The notes of each static initialiser that a fresh JVM would have run.
    pub initializers: Vec<Vec<Note>>,
}

impl Trial<'_> {
    pub(super) fn instruction(&self) -> String {
        let world = match self.world {
            World::Shared => "shared",
            World::Mutant => "mutant",
            World::Fresh => "fresh",
            World::System => "system",
        };
        let framework = match self.way.framework {
            Framework::JUnit3 => "junit3",
            Framework::JUnit4 => "junit4",
            Framework::Platform => "platform",
            Framework::TestNg => "testng",
        };
        let (site, is_first) = self.mutant.map_or((-1, false), |(site, is_first)| (site.into(), is_first));
        // The JVM multiplies the time, and must not overflow.
        let (steps, time) = (self.most_steps.min(i64::MAX as u64), self.own_time.as_nanos().min(1 << 58));
        let numbers = [
            self.is_survey.to_string(),
            i64::to_string(&site),
            is_first.to_string(),
            steps.to_string(),
            time.to_string(),
        ];
        let Call { class, method, parameters } = self.call;
        let hosts = self.way.hosts.join(";");
        let names = [class, method, parameters, framework, &hosts];
        let woven = self.woven.map(Path::to_string_lossy);
        let words = [world].into_iter().chain(numbers.iter().map(String::as_str)).chain(names);
        instruction("try", words.chain(woven.as_deref()))
    }
}

impl Report {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let [ending, thrown, was_hit, spoiled_world, can_go_on, nanoseconds, notes, initializers, steps] =
            line.split('\t').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let was_exhausted = ending == "exhausted";
        let ending = match ending {
            "passed" => Ending::Passed,
            "skipped" => Ending::Skipped,
            "absent" => Ending::Absent,
            "failed" => Ending::Failed(thrown.into()),
            "exhausted" | "overdue" => Ending::Endless,
            _ => return None,
        };
        Some(Self {
            ending,
            was_exhausted,
            was_hit: was_hit.parse().ok()?,
            spoiled_world: spoiled_world.parse().ok()?,
            can_go_on: can_go_on.parse().ok()?,
            time: Duration::from_nanos(nanoseconds.parse().ok()?),
            steps: steps.parse().ok()?,
            notes: Some(parse_notes(notes)?),
            initializers: initializers.split_terminator(',').map(parse_notes).collect::<Option<_>>()?,
        })
    }

    /// Its own notes, and then its initialisers'.
    pub fn all_notes(&self) -> impl Iterator<Item = Note> {
        self.notes.iter().chain(&self.initializers).flatten().copied()
    }
}

/// The flags are those of `Board.java`.
fn parse_notes(words: &str) -> Option<Vec<Note>> {
    let note = |bits: u32| Note { mark: bits >> 4, is_site: bits & 4 != 0, differs: [bits & 1 != 0, bits & 2 != 0] };
    words.split_ascii_whitespace().map(|word| word.parse().ok().map(note)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_keeps_each_initialisers_notes_apart() {
        let report = Report::parse("failed\tE\ttrue\tfalse\ttrue\t5\t24 38 \t56 ,72 ,\t9").unwrap();
        assert_eq!((&report.ending, report.steps, report.initializers.len()), (&Ending::Failed("E".into()), 9, 2));
        let notes: Vec<_> = report.all_notes().map(|note| (note.mark, note.is_site, note.differs[1])).collect();
        assert_eq!(notes, [(1, false, false), (2, true, true), (3, false, false), (4, false, false)]);
    }

    #[test]
    fn a_cut_line_is_no_report() {
        assert_eq!(Report::parse("passed\t\ttrue\tfalse\ttrue\t5\t24 3"), None);
    }
}
