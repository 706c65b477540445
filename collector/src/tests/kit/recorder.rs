//! Plays the agent for one JVM of a script.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use suitescope_classfile::probe::{Flow, Probe, is_listed};
use suitescope_classfile::{ClassFile, Member, text};
use suitescope_profile::class_names::top_level;
use suitescope_recording::{
    Access, Bypass, Case, Ending, Jvm, LoadedClass, Measure, Place, ProbeSite, Reach, Record, ScopeId, ScopeKind,
    Series, Span, TestName, Thrown, Writer, files_in,
};
use suitescope_specimens::{Class, Compiled};

use super::path::probes_along;
use super::script::{Clause, JvmScript, Line};

/// The program's root, and then the tests'.
const ROOTS: [&str; 2] = ["target/classes", "target/test-classes"];
/// The ids of one class's methods start at a multiple of this.
const METHODS_PER_CLASS: usize = 100;

/// Puts the specimen's classes into the JVM's module, and returns the recording's file.
pub fn record(specimen: &Compiled, script: &JvmScript, number: u64, project: &Path) -> PathBuf {
    let settings = &script.settings;
    let workdir = project.join(settings.get("module").unwrap_or("app"));
    let mut recorder = Recorder { writer: Writer::default(), classes: specimen.classes(), script, workdir: &workdir };
    let mut jvm = Jvm { workdir: workdir.display().to_string(), ..Jvm::default() };
    jvm.started_ms = settings.number("started").unwrap_or(number);
    jvm.receivers = settings.number("cap").unwrap_or(1000);
    jvm.exclude.extend(settings.get("exclude").map(String::from));
    recorder.write(Record::Jvm(jvm));
    if let Some(folder) = settings.get("watches") {
        recorder.write(Record::Extent(project.join(folder).display().to_string()));
        recorder.write(Record::WatchesReads(!settings.has("unhooked")));
    }
    recorder.load_classes(&workdir);
    for (scope, event) in (0..).zip(&script.events) {
        recorder.event(scope, event);
    }
    if !settings.has("killed") {
        recorder.write(Record::End);
    }
    let folder = project.join("draft");
    recorder.writer.publish(&folder).unwrap();
    recorder.writer.close().unwrap();
    files_in(&folder).unwrap().remove(0)
}

struct Recorder<'s> {
    writer: Writer,
    classes: Vec<Class>,
    script: &'s JvmScript<'s>,
    workdir: &'s Path,
}

impl Recorder<'_> {
    fn write(&mut self, record: Record) {
        self.writer.append(&record).unwrap();
    }

    fn load_classes(&mut self, workdir: &Path) {
        for (root, is_tests) in ROOTS.into_iter().zip([false, true]) {
            fs::create_dir_all(workdir.join(root)).unwrap();
            self.write(Record::Root { path: workdir.join(root).display().to_string(), is_tests });
        }
        for (position, class) in self.classes.clone().iter().enumerate() {
            let root = usize::from(top_level(&class.name).ends_with("Test"));
            let entry = format!("{}.class", class.name);
            fs::write(workdir.join(ROOTS[root]).join(&entry), &class.bytes).unwrap();
            if self.script.loads(&class.name) {
                let parsed = ClassFile::parse(&class.bytes).unwrap();
                self.write(Record::Class(LoadedClass {
                    root: root as u32,
                    entry,
                    bytes: class.bytes.as_slice().into(),
                    first_method: (position * METHODS_PER_CLASS) as u32,
                    methods: parsed.methods.iter().map(|method| self.measure(&parsed, method)).collect(),
                }));
            }
        }
    }

    fn measure(&self, class: &ClassFile, method: &Member) -> Measure {
        let name = format!("{}.{}", text(class.name), text(method.name));
        if !is_listed(class, method) {
            return Measure::Unlisted;
        }
        if self.script.events.iter().any(|event| event.get("unprobed") == Some(&name)) {
            return Measure::EntriesOnly("it has no room for probes".into());
        }
        let plan = Flow::of(&class.code(method).unwrap().unwrap()).plan();
        Measure::Probed { probes: plan.into_iter().map(site).collect(), outgrew_jit: false }
    }

    fn event(&mut self, scope: ScopeId, line: &Line) {
        let Clause { word, rest } = line.head();
        match word {
            "test" => self.test(scope, line),
            "fixture" => self.shared(scope, ScopeKind::Fixture, line),
            "initializer" => self.shared(scope, ScopeKind::Initializer, line),
            "startup" => self.shared(scope, ScopeKind::Startup, line),
            "unowned" => self.shared(scope, ScopeKind::Unowned, line),
            "class" => self.group(scope, Reach::WholeClass, line),
            "after" => self.group(scope, Reach::ThoseThatRan, line),
            "members" => self.group(scope, Reach::Members, line),
            "reruns" if rest.is_empty() => self.write(Record::Reruns(Series::ThisExecution)),
            "reruns" => self.write(Record::Reruns(Series::Named(rest.into()))),
            "early" => self.write(Record::Bypassed { root: 0, class: rest.into(), bypass: Bypass::LoadedEarly }),
            "unprobed" => {}
            _ => panic!("no event is called `{word}`"),
        }
        if let Some(Range { start: start_ns, end: end_ns }) = time_open(line) {
            let (within, asserted) = (line.number("within"), line.has("asserts"));
            self.write(Record::Ended(Span { scope, within, start_ns, end_ns, asserted }));
        }
    }

    fn test(&mut self, scope: ScopeId, line: &Line) {
        self.write(Record::Started { scope, name: test_name(line.head().rest, line) });
        self.work(scope, line);
        for thrown in failures(line) {
            self.write(Record::Failed { scope, thrown });
        }
        let ending = match () {
            () if line.has("hangs") => return,
            () if line.has("skipped") => Ending::Skipped,
            () if line.has("retried") => Ending::Retried,
            () => Ending::Done,
        };
        let duration_ns = time_open(line).map_or(1, |open| open.end.abs_diff(open.start));
        self.write(Record::Finished { scope, duration_ns, ending });
    }

    fn shared(&mut self, scope: ScopeId, kind: ScopeKind, line: &Line) {
        let class = line.head().rest;
        self.write(Record::Scope { scope, kind, class: class.into() });
        self.work(scope, line);
        if let Some(numbers) = line.get("context") {
            let contexts = numbers.split(' ').map(|number| number.parse().unwrap()).collect();
            self.write(Record::Context { scope, class: class.into(), contexts });
        }
        for thrown in failures(line) {
            self.write(Record::InitializerFailed { class: class.into(), thrown });
        }
    }

    fn group(&mut self, scope: ScopeId, reach: Reach, line: &Line) {
        self.write(Record::Group { scope, class: line.head().rest.into(), reach, failure: failures(line).pop() });
        for member in line.0.iter().filter(|clause| clause.word == "member") {
            self.write(Record::Member { scope, name: test_name(member.rest, line) });
        }
    }

    /// Each `ran` is a record of its own, as that of another thread would be.
    fn work(&mut self, scope: ScopeId, line: &Line) {
        for clauses in line.0.chunk_by(|_, next| next.word != "ran").filter(|clauses| clauses[0].word == "ran") {
            let ran = Line(clauses.to_vec());
            let (method, bits) = self.hit(ran.head().rest);
            let calls = ran.number("calls").unwrap_or(1);
            let (before, receivers) = (ran.number("before").unwrap_or(calls), ran.number("receivers").unwrap_or(0));
            self.write(Record::Work { scope, words: vec![method, calls, before, receivers, 1, bits].into() });
        }
        for clause in &line.0 {
            match clause.word {
                "opened" => self.read(Some(scope), clause.rest),
                "cached" => self.read(None, clause.rest),
                _ => {}
            }
        }
    }

    fn read(&mut self, scope: Option<ScopeId>, name: &str) {
        let place = match (name.strip_prefix('!'), name.strip_prefix("../")) {
            (Some(entry), _) => Place::Packed(entry.into()),
            (_, Some(above)) => Place::Path(self.workdir.with_file_name(above).display().to_string()),
            _ => Place::Path(self.workdir.join(name).display().to_string()),
        };
        self.write(Record::Read { scope, place, access: Access::Opened });
    }

    /// The id of the method in `Cart.add 4 5`, and the bits of the probes on those lines.
    fn hit(&self, ran: &str) -> (u64, u64) {
        let words: Vec<_> = ran.split(' ').collect();
        let (class_name, method_name) = words[0].split_once('.').unwrap();
        let class_position = self.classes.iter().position(|class| class.name == class_name).unwrap();
        let class = ClassFile::parse(&self.classes[class_position].bytes).unwrap();
        let position = class.methods.iter().position(|method| text(method.name) == method_name).unwrap();
        let code = class.code(&class.methods[position]).unwrap().unwrap();
        let passed = probes_along(&code, &words[1..]);
        let hit = (0..).zip(Flow::of(&code).plan()).filter(|(_, probe)| passed.contains(probe));
        ((class_position * METHODS_PER_CLASS + position) as u64, hit.map(|(bit, _)| 1u64 << bit).sum())
    }
}

/// In nanoseconds.
fn time_open(line: &Line) -> Option<Range<i64>> {
    let (start, end) = line.get("open")?.split_once(' ')?;
    Some(start.parse::<i64>().unwrap() * 1_000_000..end.parse::<i64>().unwrap() * 1_000_000)
}

fn site(probe: Probe) -> ProbeSite {
    match probe {
        Probe::Reached(instruction) => ProbeSite { instruction, branch: None },
        Probe::Taken(edge) => ProbeSite { instruction: edge.source, branch: Some(edge.branch) },
    }
}

fn test_name(name: &str, line: &Line) -> TestName {
    let (class, method) = name.split_once('#').unwrap_or((name, ""));
    let round = line.number("round").unwrap_or(0);
    let case = if let Some(id) = line.get("id") {
        Case::UniqueId(id.into())
    } else if line.has("instance") || line.has("row") {
        let (instance, row) = (line.number("instance").unwrap_or(0), line.number("row").unwrap_or(0));
        Case::Invocation { round, instance, row, certain: line.has("row") }
    } else {
        Case::InName { round }
    };
    TestName { class: class.into(), method: method.into(), parameters: line.get("takes").map(String::from), case }
}

fn failures(line: &Line) -> Vec<Vec<Thrown>> {
    let mut trees = Vec::new();
    for clause in &line.0 {
        match clause.word {
            "throws" => trees.push(vec![thrown(clause)]),
            "cause" | "suppressed" => trees.last_mut().unwrap().push(thrown(clause)),
            _ => {}
        }
    }
    trees
}

fn thrown(clause: &Clause) -> Thrown {
    let (types, message) = match clause.rest.split_once(": ") {
        Some((types, message)) => (types, Some(message.into())),
        None => (clause.rest, None),
    };
    let qualified = |name: &str| if name.contains('.') { name.into() } else { format!("java.lang.{name}") };
    let types = types.split('<').map(qualified).collect();
    Thrown { suppressed: clause.word == "suppressed", types, message, frames: String::new() }
}
