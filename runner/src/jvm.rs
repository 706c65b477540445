//! One running JVM of a pool.

use std::fs::File;
use std::io::{BufRead, BufReader, PipeWriter, Write};
use std::process::ChildStdout;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use suitescope_os::process::Group;
use tempfile::TempDir;

use crate::protocol::Message;

/// How long the messages of quick tests are left to pile up.
const GATHER: Duration = Duration::from_millis(2);
/// How long the tests' shutdown hooks may take.
const SHUTDOWN: Duration = Duration::from_secs(10);

pub(crate) struct Jvm {
    pub group: Group,
    pub messages: Receiver<Message>,
    /// A framework's first discovery is slow, so until then a class gets more time.
    pub has_begun_a_test: bool,
    pub has_finished_a_test: bool,
    instructions: PipeWriter,
    /// The choice of tests that it was last told.
    choice: Option<Arc<str>>,
    _scratch: TempDir,
}

impl Jvm {
    /// The group's stdout must be a pipe. What is not a message there goes to `log`.
    pub fn new(mut group: Group, instructions: PipeWriter, log: File, scratch: TempDir) -> Self {
        let (sender, messages) = crossbeam_channel::unbounded();
        let output = group.take_stdout().expect("stdout is piped");
        thread::spawn(move || listen(output, &sender, log));
        Self {
            group,
            messages,
            has_begun_a_test: false,
            has_finished_a_test: false,
            instructions,
            choice: None,
            _scratch: scratch,
        }
    }

    /// A JVM that has died does not listen, which the wait for its answer will find.
    pub fn tell(&mut self, instructions: &str) {
        let _ = self.instructions.write_all(instructions.as_bytes());
    }

    /// A choice lists every class of its batch, so it is not sent again for each.
    pub fn choose(&mut self, choice: &Arc<str>) {
        if !self.choice.as_ref().is_some_and(|last| Arc::ptr_eq(last, choice)) {
            self.tell(choice);
            self.choice = Some(Arc::clone(choice));
        }
    }
}

/// Lets the JVMs end by themselves, side by side, so that their shutdown hooks run.
pub(crate) fn dismiss(mut jvms: Vec<Jvm>) {
    for jvm in &mut jvms {
        jvm.tell("exit\n");
    }
    for mut jvm in jvms {
        jvm.group.wait_at_most(SHUTDOWN);
    }
}

impl Drop for Jvm {
    /// Ends what the tests left running, too.
    fn drop(&mut self) {
        self.group.kill();
    }
}

fn listen(output: ChildStdout, messages: &Sender<Message>, mut log: File) {
    let (mut output, mut line) = (BufReader::with_capacity(1 << 16, output), Vec::new());
    while output.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        let text = line.strip_suffix(b"\n").unwrap_or(&line);
        match Message::parse(text) {
            Some(message) => {
                let is_between_tests = matches!(message, Message::Test { .. } | Message::End { .. });
                let _ = messages.send(message);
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
