//! Decides what becomes of each class that loads, and numbers the methods that are measured.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError, RwLock};

use dashmap::DashMap;
use memchr::memmem;
use rustc_hash::FxBuildHasher;
use suitescope_classfile::{Assertions, ClassFile, ClassFilter, Code, aspectj, binary_name, text};
use suitescope_recording::{Bypass, LoadedClass, Measure, Options, Record};

use crate::project::{Found, Origin};
use crate::rewrite::{self, Treatment};
use crate::session::{Session, lock};
use crate::shim;

/// The size of the shim's table of pages.
const MAX_METHODS: usize = 1 << 22;

pub struct Classes {
    filter: ClassFilter,
    /// The first method id of each class, by its root and its bytes' hash. Its copies in other loaders share it.
    first_ids: DashMap<(u32, String, u64), u32, FxBuildHasher>,
    /// By method id.
    probe_counts: RwLock<Vec<u16>>,
    assertions: Mutex<Assertions>,
}

impl Classes {
    pub fn new(options: &Options) -> Self {
        let (first_ids, probe_counts, assertions) = Default::default();
        Self { filter: ClassFilter::new(&options.include, &options.exclude), first_ids, probe_counts, assertions }
    }

    pub fn probe_count(&self, method: usize) -> u16 {
        self.probe_counts.read().unwrap_or_else(PoisonError::into_inner).get(method).copied().unwrap_or_default()
    }

    fn reserve_ids(&self, methods: usize) -> u32 {
        let mut counts = self.probe_counts.write().unwrap_or_else(PoisonError::into_inner);
        let first = counts.len();
        counts.resize(first + methods, 0);
        first as u32
    }
}

/// The bytes to load in place of `bytes`, if any. `origin` is the root that the class's code source names.
pub fn transform(session: &Session, name: &[u8], origin: Origin, bytes: &[u8]) -> Option<Vec<u8>> {
    let is_ours = |bytes| memmem::find(bytes, shim::PREFIX.as_bytes()).is_some();
    let found = session.project.locate(&text(name), origin, bytes, &session.log);
    // Redefinition can hand our own work back.
    if (found.is_none() && !rewrite::is_hooked(name)) || is_ours(bytes) {
        return None;
    }
    let received = ClassFile::parse(bytes).inspect_err(|error| {
        session.log.notice(format_args!("{} was left as it is: {error}", binary_name(name)));
        session.project.note_bypass(&text(name), Bypass::Malformed, &session.log);
    });
    let received = received.ok()?;
    for aspect in aspectj::inlined_aspects(&received) {
        session.project.note_bypass(&text(aspect), Bypass::InlinedAdvice, &session.log);
    }
    let measured = found.and_then(|found| measure(session, &found, &received));
    // A framework's own suite has its classes both measured and hooked.
    let hooked = rewrite::is_hooked(name).then(|| {
        let class = ClassFile::parse(measured.as_deref().unwrap_or(bytes)).ok()?;
        let failure = |error| session.log.notice(format_args!("cannot hook {}: {error}", binary_name(name)));
        rewrite::hook(&class).map_err(failure).ok()
    });
    hooked.flatten().or(measured)
}

fn measure(session: &Session, found: &Found, received: &ClassFile) -> Option<Vec<u8>> {
    let Session { classes, project, log, .. } = session;
    let compiled = found.compiled.as_deref().and_then(|bytes| ClassFile::parse(bytes).ok());
    let original = compiled.as_ref().unwrap_or(received);
    let mut find_assertions = |code: &Code| lock(&classes.assertions).find(project, received, code);
    if !found.is_tests && !classes.filter.admits(&binary_name(original.name)) {
        return rewrite::class(original, received, 0, Treatment::Excluded).0;
    }

    // The entry stays locked until the class is recorded, so that no copy of it can run before then.
    let mut is_new = false;
    let key = (found.root, found.entry.clone(), FxBuildHasher.hash_one(received.bytes));
    let first_id = classes.first_ids.entry(key).or_insert_with(|| {
        is_new = true;
        classes.reserve_ids(original.methods.len())
    });
    let (bytes, methods) = match *first_id as usize + original.methods.len() {
        0..=MAX_METHODS if found.is_tests => {
            rewrite::class(original, received, *first_id, Treatment::Tests(&mut find_assertions))
        }
        0..=MAX_METHODS => {
            rewrite::class(original, received, *first_id, Treatment::Program { receivers: session.receivers > 0 })
        }
        _ => (None, vec![Measure::Untouched("the JVM has loaded too many methods".into()); original.methods.len()]),
    };
    if is_new {
        let mut counts = classes.probe_counts.write().unwrap_or_else(PoisonError::into_inner);
        for (count, measure) in counts[*first_id as usize..].iter_mut().zip(&methods) {
            if let Measure::Probed { probes, .. } = measure {
                *count = probes.len() as u16;
            }
        }
        drop(counts);
        let (root, entry, first_method) = (found.root, found.entry.clone(), *first_id);
        log.append(&Record::Class(LoadedClass { root, entry, bytes: original.bytes.into(), first_method, methods }));
    }
    bytes
}
