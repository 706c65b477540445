//! One JVM that runs our runner: how it is started, and the lines that pass between us.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, PipeWriter, Write};
use std::path::PathBuf;
use std::process::{ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{env, io, thread};

use crossbeam_channel::{Receiver, Sender};
use percent_encoding::percent_decode_str;
use suitescope_profile::{Failure, Module};
use tempfile::TempDir;

use super::plan::Plan;
use super::{Job, launcher};
use crate::error::At;
use crate::process::{Group, Log, hand_down};
use crate::{Builder, Error, Result, jdk, store};

const RUNNER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runner.jar"));
const MARK: &[u8] = b"\x01suitescope\t";
/// Linux refuses a single argument of more than 128 KiB.
const LONGEST_ARGUMENT: usize = 120_000;
/// How long the events of quick tests are left to pile up.
const GATHER: Duration = Duration::from_millis(2);
/// Where JVMs fill the cores, the optimising compiler takes its time from the tests, and most of it goes on code that is
/// only lukewarm. These are 10 to 30 times HotSpot's own thresholds.
const PATIENT_JIT: [&str; 4] = [
    "-XX:Tier4InvocationThreshold=150000",
    "-XX:Tier4MinInvocationThreshold=18000",
    "-XX:Tier4CompileThreshold=450000",
    "-XX:Tier4BackEdgeThreshold=400000",
];

pub(super) enum Event {
    Idle,
    Class(String),
    /// `may_recur`: more of its cases may follow those of other tests.
    Test {
        class: String,
        method: String,
        parameters: String,
        may_recur: bool,
    },
    End,
    Skipped {
        class: String,
        method: String,
    },
    Broken {
        class: String,
        failure: Failure,
    },
}

impl Event {
    fn parse(line: &str) -> Option<Self> {
        let unescape = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        Some(match line.split('\t').collect::<Vec<_>>()[..] {
            ["idle"] => Self::Idle,
            ["end"] => Self::End,
            ["skipped", class, method] => Self::Skipped { class: class.into(), method: method.into() },
            ["class", class] => Self::Class(class.into()),
            [kind @ ("test" | "case"), class, method, parameters] => Self::Test {
                class: class.into(),
                method: method.into(),
                parameters: parameters.into(),
                may_recur: kind == "case",
            },
            ["broken", class, kind, message, trace] => Self::Broken {
                class: class.into(),
                failure: Failure {
                    kind: kind.into(),
                    message: Some(unescape(message)).filter(|message| !message.is_empty()),
                    stack_trace: unescape(trace),
                },
            },
            _ => return None,
        })
    }
}

/// How to start a JVM for one job.
pub(super) struct Launch<'a> {
    pub module: &'a Module,
    java: PathBuf,
    jvm_option: &'a str,
    class_path: OsString,
}

impl<'a> Launch<'a> {
    pub fn new(builder: &Builder, job: &'a Job, plan: &Plan) -> Result<Self> {
        let java = jdk::java(job.module.java_home.as_deref())?;
        let mut entries = job.class_path.to_vec();
        let missing = if plan.needs_platform { launcher::missing(&plan.class_path) } else { Vec::new() };
        if !missing.is_empty() {
            entries.extend(builder.fetch(&missing)?);
        }
        entries.push(builder.store.tool("runner.jar", RUNNER)?);
        let class_path = env::join_paths(&entries).map_err(|_| Error::ClassPath {
            path: entries.iter().find(|entry| env::join_paths([entry]).is_err()).cloned().unwrap_or_default(),
        })?;
        Ok(Self { module: job.module, java, jvm_option: &job.jvm_option, class_path })
    }

    /// Whether the JVM needs a locale that reads more than ASCII to find its files.
    pub fn has_non_ascii_paths(&self) -> bool {
        !(self.class_path.is_ascii() && self.module.workdir.as_os_str().is_ascii() && self.jvm_option.is_ascii())
    }

    pub fn start(&self, shares_cores: bool, log: &Log) -> Result<Jvm> {
        // JVMs that run the same tests side by side must not meet in the folder for temporary files.
        let scratch = store::scratch()?;
        let mut command = Command::new(&self.java);
        command.args([self.jvm_option, "-ea", &format!("-Djava.io.tmpdir={}", scratch.path().display())]);
        command.args(PATIENT_JIT.iter().filter(|_| shares_cores));
        command.args(jdk::stack_option()).args(&self.module.jvm_args).arg("-cp");
        if self.class_path.len() > LONGEST_ARGUMENT {
            let file = scratch.path().join("class-path");
            let escaped = self.class_path.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
            fs::write(&file, format!("\"{escaped}\"")).at(&file)?;
            command.arg(format!("@{}", file.display()));
        } else {
            command.arg(&self.class_path);
        }
        command.arg("dev.suitescope.runner.Main").current_dir(&self.module.workdir);
        command.envs(self.module.environment.iter().cloned());
        // Orders have a pipe of their own, since a test's child that inherits stdin must find it empty.
        let (their_end, orders) = io::pipe().at(&self.java)?;
        let their_path = hand_down(their_end.into(), &mut command);
        command.arg(their_path);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log.handle()?);
        let mut group = Group::start(&mut command, jdk::HINT)?;
        let (sender, events) = crossbeam_channel::unbounded();
        let (output, log) = (group.child.stdout.take().expect("stdout is piped"), log.handle()?);
        thread::spawn(move || listen(output, &sender, log));
        Ok(Jvm { group, events, orders, _scratch: scratch })
    }
}

pub(super) struct Jvm {
    pub group: Group,
    pub events: Receiver<Event>,
    orders: PipeWriter,
    _scratch: TempDir,
}

impl Jvm {
    /// A JVM that has died does not listen, which the wait for its answer will find.
    pub fn tell(&mut self, orders: &str) {
        let _ = self.orders.write_all(orders.as_bytes());
    }
}

impl Drop for Jvm {
    /// Ends what the tests left running, too.
    fn drop(&mut self) {
        self.group.kill();
    }
}

fn listen(output: ChildStdout, events: &Sender<Event>, mut log: File) {
    let (mut output, mut line) = (BufReader::with_capacity(1 << 16, output), Vec::new());
    while output.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        let text = line.strip_suffix(b"\n").unwrap_or(&line);
        match text.strip_prefix(MARK).and_then(|rest| Event::parse(&String::from_utf8_lossy(rest))) {
            Some(event) => {
                let is_between_tests = matches!(event, Event::Test { .. } | Event::End);
                let _ = events.send(event);
                // Waking for every test would cost more than a quick test does.
                if is_between_tests && output.buffer().is_empty() {
                    thread::sleep(GATHER);
                }
            }
            None if text.is_empty() => {}
            None => drop(log.write_all(&[text, b"\n"].concat())),
        }
        line.clear();
    }
}
