//! What the agent holds for the life of its JVM: its options, its recording, and the classes that it measures.

use std::fmt::Display;
use std::io::Write;
use std::path::{self, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use std::{env, fs, io};

use suitescope_recording::{FOLDER, Jvm, Options, Record, Series, Writer};

use crate::classes::Classes;
use crate::project::Project;

pub struct Session {
    pub receivers: u32,
    pub log: Log,
    pub project: Project,
    pub classes: Classes,
}

impl Session {
    pub fn start(options: &str) -> Result<Self, String> {
        let options = Options::default().parse(options).map_err(|error| error.to_string())?;
        let unusable = |error| format!("cannot use {}: {error}", options.dir.display());
        let folder = path::absolute(options.dir.join(FOLDER)).map_err(unusable)?;
        fs::create_dir_all(&folder).map_err(unusable)?;
        let log = Log { folder, writer: Mutex::default() };
        log.append(&Record::Jvm(Jvm {
            started_ms: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            workdir: env::current_dir().unwrap_or_default().to_string_lossy().into_owned(),
            receivers: options.receivers,
            include: options.include.clone(),
            exclude: options.exclude.clone(),
        }));
        if let Some(name) = &options.reruns {
            log.append(&Record::Reruns(Series::Named(name.clone())));
        }
        let project = Project::new(&options, &log)?;
        Ok(Self { receivers: options.receivers, project, classes: Classes::new(&options), log })
    }
}

/// The recording, shared by all threads.
pub struct Log {
    folder: PathBuf,
    writer: Mutex<Writer>,
}

impl Log {
    pub fn append(&self, record: &Record) {
        self.write(|writer| writer.append(record));
    }

    pub fn notice(&self, message: impl Display) {
        self.append(&Record::Notice(message.to_string().into()));
    }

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

/// A panic elsewhere is no reason to stop recording.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Says once why nothing more is recorded.
pub fn give_up(reason: impl Display) {
    static SAID: AtomicBool = AtomicBool::new(false);
    if !SAID.swap(true, Ordering::Relaxed) {
        let _ = io::stderr()
            .write_all(format!("suitescope: not recording, and the tests run as usual: {reason}\n").as_bytes());
    }
}
