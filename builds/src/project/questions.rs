//! Answers the questions that our extension or init script asks just before each test task.
//!
//! They are files, as a daemon is no child of ours and shares no pipe with us. A question is a note, and its answer has
//! the same name with another ending. The asker waits only while our pulse, a file, keeps changing. Without an answer
//! it runs all its tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use suitescope_notes::Note;
use suitescope_os::interrupt;
use suitescope_os::process::Group;
use suitescope_profile::write_whole;

use crate::error::{At, Result};

const ANSWER_EXTENSION: &str = "answer";
const PULSE_FILE: &str = "pulse";
const PULSE_INTERVAL: Duration = Duration::from_secs(1);
/// Every test task of the build waits up to this long before we notice it.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The folder in which a build tool asks.
pub(super) struct Questions {
    pub folder: PathBuf,
}

impl Questions {
    pub fn in_folder(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder).at(&folder)?;
        Ok(Self { folder })
    }

    /// Waits for the tool to end, and meanwhile gives each question to `answer`.
    pub fn serve(&self, tool: &mut Group, mut answer: impl FnMut(&Note) -> String) -> Result<ExitStatus> {
        thread::scope(|scope| {
            // An answer may take long, so the pulse has a thread of its own. It stops when the sender is dropped.
            let (_serving, stop) = mpsc::channel();
            scope.spawn(move || beat(&self.folder.join(PULSE_FILE), &stop));
            loop {
                interrupt::check()?;
                if let Some(status) = tool.status() {
                    return Ok(status);
                }
                self.answer_open(&mut answer)?;
                thread::sleep(POLL_INTERVAL);
            }
        })
    }

    fn answer_open(&self, answer: &mut impl FnMut(&Note) -> String) -> Result<()> {
        for question in suitescope_notes::files_in(&self.folder).at(&self.folder)? {
            let text = answer(&Note::parse(&fs::read_to_string(&question).at(&question)?));
            let file = question.with_extension(ANSWER_EXTENSION);
            write_whole(&file, |out| out.write_all(text.as_bytes())).at(&file)?;
            fs::remove_file(&question).at(&question)?;
        }
        Ok(())
    }
}

/// The file grows by a byte each time, which the asker can see without a clock that agrees with ours.
fn beat(file: &Path, stop: &Receiver<()>) {
    let mut beats = Vec::new();
    loop {
        beats.push(b'.');
        // If it cannot be written, the asker soon goes on without us.
        let _ = fs::write(file, &beats);
        if stop.recv_timeout(PULSE_INTERVAL) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_question_is_answered_once_while_the_tool_waits() {
        let folder = tempfile::tempdir().unwrap();
        let questions = Questions::in_folder(folder.path().into()).unwrap();
        let asker = "printf 'task\\ttest' > q; mv q q.note; until [ -e q.answer -a -e pulse ]; do sleep 0.01; done; \
                     sleep 0.03; exit $(cat q.answer)";
        let mut tool = Group::start(Command::new("sh").args(["-c", asker]).current_dir(&folder), "").unwrap();
        let mut asked = Vec::new();
        let status = questions.serve(&mut tool, |question| {
            asked.extend(question.texts("task"));
            "7".into()
        });
        assert_eq!((status.unwrap().code(), asked), (Some(7), vec!["test".to_owned()]));
    }
}
