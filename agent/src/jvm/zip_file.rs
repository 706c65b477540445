//! Hooks `ZipFile`, whose reading of entries no native shows.

use std::sync::atomic::{AtomicBool, Ordering};

use jni::errors::Result;
use jni::{Env, jni_str};
use jvmti_bindings::env::Jvmti;
use suitescope_classfile::ClassFile;
use suitescope_recording::Record;

use crate::rewrite::{self, ZIP_FILE};
use crate::session::Session;
use crate::shim;

static IS_WANTED: AtomicBool = AtomicBool::new(false);
static IS_HOOKED: AtomicBool = AtomicBool::new(false);

/// Whether a class of the boot loader is the one to pass to [`hooked`].
pub fn is_wanted(name: &[u8]) -> bool {
    name == ZIP_FILE.as_bytes() && IS_WANTED.load(Ordering::Acquire)
}

/// The bytes to load in place of the class's own.
pub fn hooked(bytes: &[u8], session: &Session) -> Option<Vec<u8>> {
    if shim::is_called_by(bytes) {
        return None;
    }
    let hooked = ClassFile::parse(bytes).and_then(|class| rewrite::hook(&class)).ok();
    IS_HOOKED.store(hooked.is_some(), Ordering::Release);
    if hooked.is_none() {
        session.log.append(&Record::WatchesReads(false));
    }
    hooked
}

/// Loads the class, which any class path with a jar would soon do. Returns false if it had been loaded before, as by
/// another agent or by a module path, and so has no hooks.
pub fn load(env: &mut Env) -> Result<bool> {
    IS_WANTED.store(true, Ordering::Release);
    env.find_class(jni_str!("java/util/zip/ZipFile"))?;
    Ok(IS_HOOKED.load(Ordering::Acquire))
}

/// Has the JVM pass the class to the hook of `jvmti`, which must be able to retransform. Returns whether it is hooked.
pub fn retransform(env: &mut Env, jvmti: &Jvmti) -> Result<bool> {
    let class = env.find_class(jni_str!("java/util/zip/ZipFile"))?;
    // SAFETY: `class` is a live local reference.
    let retransformed = unsafe { jvmti.retransform_classes(&[class.as_raw().cast()]) };
    Ok(retransformed.is_ok() && IS_HOOKED.load(Ordering::Acquire))
}
