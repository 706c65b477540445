//! The recording as all threads share it, and what the agent does when it cannot record.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use suitescope_recording::{Record, Writer};

use crate::sync::lock;

/// No method fails: a JVM whose recording cannot be written goes on without one.
pub struct Log {
    folder: PathBuf,
    writer: Mutex<Writer>,
}

impl Log {
    /// It writes nothing into `folder` before [`Self::publish`].
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, writer: Mutex::default() }
    }

    pub fn append(&self, record: &Record) {
        self.write(|writer| writer.append(record));
    }

    /// Something that the user should know.
    pub fn notice(&self, message: impl Display) {
        self.append(&Record::Notice(message.to_string().into()));
    }

    /// Makes the recording a file, once it is clear that this JVM runs tests.
    pub fn publish(&self) {
        self.write(|writer| writer.publish(&self.folder));
    }

    pub fn close(&self) {
        self.write(|writer| writer.append(&Record::End).and_then(|()| writer.close()));
    }

    fn write(&self, action: impl FnOnce(&mut Writer) -> io::Result<()>) {
        if let Err(error) = action(&mut lock(&self.writer)) {
            give_up(format_args!("cannot write to {}: {error}", self.folder.display()));
        }
    }
}

/// Says once why nothing more is recorded.
pub fn give_up(reason: impl Display) {
    static SAID: AtomicBool = AtomicBool::new(false);
    if !SAID.swap(true, Ordering::Relaxed) {
        let _ = io::stderr()
            .write_all(format!("suitescope: not recording, and the tests run as usual: {reason}\n").as_bytes());
    }
}
