//! Stands in front of the JDK's natives for files, which all of `java.io` and `java.nio` comes down to.
//!
//! The JVM lets an agent choose a native's address when it is first called. That needs no class to be retransformed, and
//! adds no frame to a stack trace.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{fs, mem, ptr};

use Effect::*;
use PathAs::*;
use jni::sys::{JNIEnv, jobject};
use suitescope_os::in_jvm::symbol_at;
use suitescope_recording::Access::{self, Listed, LookedFor, Opened};

use super::thread::{self, JavaThread};
use crate::reads::{Reading, Writing};

/// The releases of Java whose natives are as [`NATIVES`] says. Reading another's arguments could crash the JVM.
pub const KNOWN_RELEASES: std::ops::RangeInclusive<u32> = 8..=25;

struct Native {
    /// Its symbol, without `Java_`, and without the `0` that some releases append.
    symbol: &'static str,
    effect: Effect,
    path: PathAs,
}

#[derive(Clone, Copy)]
enum Effect {
    Reads(Access),
    ReadsAttributes,
    Writes,
    /// The flags of `open(2)` follow the path.
    OpensWithFlags,
    /// `RandomAccessFile`'s mode follows the path.
    OpensForRandomAccess,
    /// It makes the contents of its first path appear at its second.
    Copies,
}

/// How a native is given a path.
#[derive(Clone, Copy)]
enum PathAs {
    Text,
    File,
    /// The address of a C string.
    Address,
    /// A folder's descriptor, and then an address.
    InFolder,
}

const NATIVES: [Native; 27] = [
    Native { symbol: "java_io_FileInputStream_open", effect: Reads(Opened), path: Text },
    Native { symbol: "java_io_FileOutputStream_open", effect: Writes, path: Text },
    Native { symbol: "java_io_RandomAccessFile_open", effect: OpensForRandomAccess, path: Text },
    Native { symbol: "java_io_UnixFileSystem_getBooleanAttributes", effect: Reads(LookedFor), path: File },
    Native { symbol: "java_io_UnixFileSystem_checkAccess", effect: Reads(LookedFor), path: File },
    Native { symbol: "java_io_UnixFileSystem_getLastModifiedTime", effect: Reads(LookedFor), path: File },
    Native { symbol: "java_io_UnixFileSystem_getLength", effect: Reads(Opened), path: File },
    Native { symbol: "java_io_UnixFileSystem_list", effect: Reads(Listed), path: File },
    Native { symbol: "java_io_UnixFileSystem_createFileExclusively", effect: Writes, path: Text },
    Native { symbol: "java_io_UnixFileSystem_createDirectory", effect: Writes, path: File },
    Native { symbol: "java_io_UnixFileSystem_rename", effect: Copies, path: File },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_open", effect: OpensWithFlags, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_openat", effect: OpensWithFlags, path: InFolder },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_opendir", effect: Reads(Listed), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_stat", effect: ReadsAttributes, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_stat1", effect: Reads(LookedFor), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_lstat", effect: ReadsAttributes, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_fstatat", effect: ReadsAttributes, path: InFolder },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_access", effect: Reads(LookedFor), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_exists", effect: Reads(LookedFor), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_realpath", effect: Reads(LookedFor), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_readlink", effect: Reads(Opened), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_mkdir", effect: Writes, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_rename", effect: Copies, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_link", effect: Copies, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_symlink", effect: Copies, path: Address },
    Native { symbol: "sun_nio_fs_BsdNativeDispatcher_clonefile", effect: Copies, path: Address },
];

/// Each of the natives takes at most four integers or references, and returns one or nothing. On every 64-bit system
/// those travel in the same registers, so one signature can pass them all on unchanged.
type Function = unsafe extern "system" fn(*mut JNIEnv, jobject, usize, usize, usize, usize) -> usize;

macro_rules! wrappers {
    ($($position:literal)*) => { [$(wrapper::<$position>),*] };
}

/// Both go by position in [`NATIVES`].
const WRAPPERS: [Function; NATIVES.len()] =
    wrappers!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26);
static ORIGINALS: [AtomicPtr<c_void>; NATIVES.len()] = [const { AtomicPtr::new(ptr::null_mut()) }; NATIVES.len()];

/// The function to bind in place of the one at this address, if any.
pub fn replacement(address: *mut c_void) -> Option<*mut c_void> {
    // Some natives are bound before JVMTI can name a method, so the dynamic linker is asked.
    let symbol = symbol_at(address.addr())?;
    let symbol = symbol.strip_prefix("Java_")?.trim_end_matches('0');
    let position = NATIVES.iter().position(|native| native.symbol == symbol)?;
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
) -> usize {
    // SAFETY: the JVM calls this in place of the native at this position, with that one's arguments.
    unsafe { call(POSITION, env, this, [first, second, third, fourth]) }
}

/// # Safety
/// The arguments must be those that the JVM passed for the native at this position.
unsafe fn call(position: usize, env: *mut JNIEnv, this: jobject, arguments: [usize; 4]) -> usize {
    // SAFETY: the caller's promise. The original was stored before its wrapper was bound.
    unsafe {
        let original = mem::transmute::<*mut c_void, Function>(ORIGINALS[position].load(Ordering::Acquire));
        let reading = thread::reading(env);
        // Ahead of the original, which may leave an exception pending.
        let writing = catch_unwind(AssertUnwindSafe(|| announce(&NATIVES[position], reading.as_ref()?, &arguments)));
        let result = original(env, this, arguments[0], arguments[1], arguments[2], arguments[3]);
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
    // These three are the same on every system.
    const ACCESS_MODE: usize = 3;
    const READ_ONLY: usize = 0;
    const READ_WRITE: usize = 2;
    const RANDOM_ACCESS_READ_ONLY: usize = 1;

    // SAFETY: the caller's promise.
    let path = unsafe { path_in(arguments, native.path, &reading.thread) }?;
    let rest = &arguments[if matches!(native.path, InFolder) { 2 } else { 1 }..];
    match native.effect {
        Reads(access) => reading.file(&path, access),
        ReadsAttributes => reading.attributes(&path),
        Writes => return reading.writes(&path, false),
        OpensWithFlags if rest[0] & ACCESS_MODE == READ_ONLY => reading.file(&path, Opened),
        OpensWithFlags => return reading.writes(&path, rest[0] & ACCESS_MODE == READ_WRITE),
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
