//! What the agent holds for the life of its JVM: its options, its recording, and the classes that it measures.

use std::time::SystemTime;
use std::{env, fs, path};

use suitescope_recording::{FOLDER, Jvm, Options, Record, Series};

use crate::classes::Classes;
use crate::log::Log;
use crate::project::Project;
use crate::reads::Reads;

pub struct Session {
    /// The most receivers to count per method and test.
    pub receivers: u32,
    pub log: Log,
    pub project: Project,
    pub classes: Classes,
    /// `None` where the options turn them off.
    pub reads: Option<Reads>,
}

impl Session {
    /// `options` is the text from the JVM's command line. An error is a sentence for the user.
    pub fn start(options: &str) -> Result<Self, String> {
        let options = Options::default().parse(options).map_err(|error| error.to_string())?;
        let unusable = |error| format!("cannot use {}: {error}", options.dir.display());
        let folder = path::absolute(options.dir.join(FOLDER)).map_err(unusable)?;
        fs::create_dir_all(&folder).map_err(unusable)?;
        let log = Log::new(folder);
        let workdir = env::current_dir().unwrap_or_default();
        log.append(&Record::Jvm(Jvm {
            started_ms: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            workdir: workdir.to_string_lossy().into_owned(),
            receivers: options.receivers,
            include: options.include.clone(),
            exclude: options.exclude.clone(),
        }));
        if let Some(name) = &options.reruns {
            log.append(&Record::Reruns(Series::Named(name.clone())));
        }
        let project = Project::new(&options, &log)?;
        let reads = options.reads.then(|| Reads::new(&options, workdir));
        Ok(Self { receivers: options.receivers, project, reads, classes: Classes::new(&options), log })
    }
}
