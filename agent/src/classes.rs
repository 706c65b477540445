//! Decides what becomes of each class that loads, and numbers the methods that are measured.

use std::hash::BuildHasher;
use std::sync::{Mutex, RwLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use suitescope_classfile::{Assertions, ClassFile, ClassFilter, Code, aspectj, binary_name, text};
use suitescope_recording::{Bypass, LoadedClass, Measure, Options, Record};

use crate::log::Log;
use crate::project::{Found, Origin, Project};
use crate::rewrite::{self, Treatment};
use crate::shim;
use crate::sync::{lock, read, write};

/// The size of the shim's table of pages.
const MAX_METHODS: usize = 1 << 22;

pub struct Classes {
    filter: ClassFilter,
    counts_receivers: bool,
    /// The id of each class's first method. Its copies in other loaders share it.
    first_ids: DashMap<ClassKey, u32, FxBuildHasher>,
    /// By method id.
    probe_counts: RwLock<Vec<u16>>,
    assertions: Mutex<Assertions>,
}

#[derive(PartialEq, Eq, Hash)]
struct ClassKey {
    root: u32,
    entry: String,
    /// Of the bytes as received, since a copy that was altered may get other probes.
    hash: u64,
}

impl Classes {
    pub fn new(options: &Options) -> Self {
        Self {
            filter: ClassFilter::new(&options.include, &options.exclude),
            counts_receivers: options.receivers > 0,
            first_ids: DashMap::default(),
            probe_counts: RwLock::default(),
            assertions: Mutex::default(),
        }
    }

    /// The shim sizes a method's cells by it.
    pub fn probe_count(&self, method: usize) -> u16 {
        read(&self.probe_counts).get(method).copied().unwrap_or_default()
    }

    /// The bytes to load in place of `bytes`, if any. `origin` is what the class's code source names.
    pub fn transform(
        &self,
        name: &[u8],
        origin: Origin,
        bytes: &[u8],
        project: &Project,
        log: &Log,
    ) -> Option<Vec<u8>> {
        let found = project.locate(&text(name), origin, bytes, log);
        let is_hooked = rewrite::is_hooked(name);
        if (found.is_none() && !is_hooked) || shim::is_called_by(bytes) {
            return None;
        }
        let received = match ClassFile::parse(bytes) {
            Ok(class) => class,
            Err(error) => {
                log.notice(format_args!("{} was left as it is: {error}", binary_name(name)));
                project.note_bypass(&text(name), Bypass::Malformed, log);
                return None;
            }
        };
        for aspect in aspectj::inlined_aspects(&received) {
            project.note_bypass(&text(aspect), Bypass::InlinedAdvice, log);
        }
        let measured = found.and_then(|found| self.measure(&found, &received, project, log));
        if !is_hooked {
            return measured;
        }
        // A framework's own suite has its classes both measured and hooked.
        match ClassFile::parse(measured.as_deref().unwrap_or(bytes)).and_then(|class| rewrite::hook(&class)) {
            Ok(hooked) => Some(hooked),
            Err(error) => {
                log.notice(format_args!("cannot hook {}: {error}", binary_name(name)));
                measured
            }
        }
    }

    fn measure(&self, found: &Found, received: &ClassFile, project: &Project, log: &Log) -> Option<Vec<u8>> {
        let compiled = found.compiled.as_deref().and_then(|bytes| ClassFile::parse(bytes).ok());
        let original = compiled.as_ref().unwrap_or(received);
        if !found.is_tests && !self.filter.admits(&binary_name(original.name)) {
            let (bytes, _) = rewrite::class(original, received, 0, Treatment::Excluded);
            return bytes;
        }

        // The entry stays locked until the class is recorded, so that no copy of it can run before then.
        let mut is_new = false;
        let key =
            ClassKey { root: found.root, entry: found.entry.clone(), hash: FxBuildHasher.hash_one(received.bytes) };
        let locked_entry = self.first_ids.entry(key).or_insert_with(|| {
            is_new = true;
            self.reserve_ids(original.methods.len())
        });
        let first_method = *locked_entry;

        let mut find_assertions = |code: &Code| lock(&self.assertions).find(project, received, code);
        let treatment = if found.is_tests {
            Treatment::Tests(&mut find_assertions)
        } else {
            Treatment::Program { receivers: self.counts_receivers }
        };
        let (bytes, methods) = if first_method as usize + original.methods.len() <= MAX_METHODS {
            rewrite::class(original, received, first_method, treatment)
        } else {
            (None, vec![Measure::Untouched("the JVM has loaded too many methods".into()); original.methods.len()])
        };
        if is_new {
            self.note_probe_counts(first_method, &methods);
            let entry = found.entry.clone();
            let class = LoadedClass { root: found.root, entry, bytes: original.bytes.into(), first_method, methods };
            log.append(&Record::Class(class));
        }
        bytes
    }

    /// Returns the first.
    fn reserve_ids(&self, methods: usize) -> u32 {
        let mut counts = write(&self.probe_counts);
        let first = counts.len();
        counts.resize(first + methods, 0);
        first as u32
    }

    fn note_probe_counts(&self, first_method: u32, methods: &[Measure]) {
        let mut counts = write(&self.probe_counts);
        for (count, measure) in counts[first_method as usize..].iter_mut().zip(methods) {
            if let Measure::Probed { probes, .. } = measure {
                *count = probes.len() as u16;
            }
        }
    }
}
