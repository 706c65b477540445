//! Stands in front of the JDK's natives for files, which all of `java.io` and `java.nio` comes down to.
//!
//! The JVM lets an agent choose a native's address when it is first called. That needs no class to be retransformed, and
//! adds no frame to a stack trace.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{fs, mem, ptr, slice};

use jni::sys::{JNIEnv, jobject};
use suitescope_os::in_jvm::{Export, plain_path};
use suitescope_recording::Access::{Listed, Opened};

use super::file_table::Effect::*;
use super::file_table::PathAs::{self, *};
use super::file_table::{NATIVES, Native};
use super::thread::{self, JavaThread};
use crate::reads::{Reading, Writing};

/// Each of the natives takes at most six integers or references, and returns one or nothing. On every 64-bit system
/// those travel in the same registers, or stack slots that the caller owns, so one signature can pass them all on unchanged.
type Function = unsafe extern "system" fn(*mut JNIEnv, jobject, usize, usize, usize, usize, usize, usize) -> usize;

macro_rules! wrappers {
    ($($position:literal)*) => { [$(wrapper::<$position>),*] };
}

/// Both go by position in [`NATIVES`].
const WRAPPERS: [Function; NATIVES.len()] = wrappers!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41
    42 43 44
);
static ORIGINALS: [AtomicPtr<c_void>; NATIVES.len()] = [const { AtomicPtr::new(ptr::null_mut()) }; NATIVES.len()];

/// The function to bind in place of the one at this address, if any.
pub fn replacement(address: *mut c_void) -> Option<*mut c_void> {
    // Some natives are bound before JVMTI can name a method, so the dynamic linker is asked.
    let export = Export::at(address.addr())?;
    let position = NATIVES.iter().position(|native| export.is_native(native.symbol))?;
    ORIGINALS[position].store(address, Ordering::Release);
    Some(WRAPPERS[position] as *mut c_void)
}

unsafe extern "system" fn wrapper<const POSITION: usize>(
    env: *mut JNIEnv,
    this: jobject,
    first: usize,
    second: usize,
    third: usize,
    fourth: usize,
    fifth: usize,
    sixth: usize,
) -> usize {
    // SAFETY: the JVM calls this in place of the native at this position, with that one's arguments.
    unsafe { call(POSITION, env, this, [first, second, third, fourth, fifth, sixth]) }
}

/// # Safety
/// The arguments must be those that the JVM passed for the native at this position.
unsafe fn call(position: usize, env: *mut JNIEnv, this: jobject, arguments: [usize; 6]) -> usize {
    // SAFETY: the caller's promise. The original was stored before its wrapper was bound.
    unsafe {
        let original = mem::transmute::<*mut c_void, Function>(ORIGINALS[position].load(Ordering::Acquire));
        let reading = thread::reading(env);
        // Ahead of the original, which may leave an exception pending.
        let writing = catch_unwind(AssertUnwindSafe(|| announce(&NATIVES[position], reading.as_ref()?, &arguments)));
        let result =
            original(env, this, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
        if let (Some(reading), Ok(Some(writing))) = (reading, writing) {
            let _ = catch_unwind(AssertUnwindSafe(|| reading.wrote(writing)));
        }
        result
    }
}

/// Notes what the native is about to read, and returns what it is about to write.
///
/// # Safety
/// The arguments must be the native's.
unsafe fn announce(native: &Native, reading: &Reading<JavaThread>, arguments: &[usize]) -> Option<Writing> {
    // These are the same on every Unix, and in every JDK.
    const ACCESS_MODE: usize = 3;
    const READ_ONLY: usize = 0;
    const READ_WRITE: usize = 2;
    const RANDOM_ACCESS_READ_ONLY: usize = 1;
    // These are Windows's.
    const GENERIC_READ: usize = 1 << 31;
    const GENERIC_WRITE: usize = 1 << 30;

    // SAFETY: the caller's promise.
    let path = unsafe { path_in(arguments, native.path, &reading.thread) }?;
    let rest = &arguments[if matches!(native.path, InFolder) { 2 } else { 1 }..];
    match native.effect {
        Reads(access) => reading.file(&path, access),
        ReadsAttributes => reading.attributes(&path),
        Writes => return reading.writes(&path, false),
        OpensWithFlags if rest[0] & ACCESS_MODE == READ_ONLY => reading.file(&path, Opened),
        OpensWithFlags => return reading.writes(&path, rest[0] & ACCESS_MODE == READ_WRITE),
        OpensWithAccess if rest[0] & GENERIC_WRITE != 0 => return reading.writes(&path, rest[0] & GENERIC_READ != 0),
        OpensWithAccess if rest[0] & GENERIC_READ != 0 => reading.file(&path, Opened),
        Finds if let Some(folder) = path.strip_suffix(r"\*") => reading.file(folder, Listed),
        OpensWithAccess | Finds => reading.attributes(&path),
        OpensForRandomAccess if rest[0] & RANDOM_ACCESS_READ_ONLY != 0 => reading.file(&path, Opened),
        OpensForRandomAccess => return reading.writes(&path, true),
        Copies => {
            reading.file(&path, Opened);
            // SAFETY: the second path is given as the first is.
            return reading.writes(&unsafe { path_in(rest, native.path, &reading.thread) }?, false);
        }
    }
    None
}

/// # Safety
/// The arguments must start with a path that is given in this way.
unsafe fn path_in(arguments: &[usize], given: PathAs, thread: &JavaThread) -> Option<String> {
    // SAFETY: the caller's promise. The JDK ends the path at an address with a NUL.
    unsafe {
        let at = |address: usize| CStr::from_ptr(address as *const c_char).to_string_lossy().into_owned();
        match given {
            Text => thread.string(arguments[0] as jobject),
            File => thread.path_of(arguments[0] as jobject),
            Address => Some(at(arguments[0])),
            WideAddress => {
                let start = arguments[0] as *const u16;
                let length = (0..).take_while(|&offset| *start.add(offset) != 0).count();
                Some(plain_path(String::from_utf16_lossy(slice::from_raw_parts(start, length))))
            }
            InFolder => Some(in_folder(arguments[0] as c_int, at(arguments[1]))),
        }
    }
}

/// Only Linux says which folder a descriptor stands for. A negative one stands for the working folder.
fn in_folder(descriptor: c_int, path: String) -> String {
    match fs::read_link(format!("/proc/self/fd/{descriptor}")) {
        Ok(folder) => folder.join(path).to_string_lossy().into_owned(),
        Err(_) => path,
    }
}
