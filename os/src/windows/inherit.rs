//! Gives a child a pipe besides its three standard files. Java cannot open an inherited handle, so this one has a name.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, PipeReader};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::process::Command;
use std::{ptr, thread};

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_FIRST_PIPE_INSTANCE, PIPE_ACCESS_OUTBOUND};
use windows_sys::Win32::System::Pipes::{ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};

const BUFFER_BYTES: u32 = 1 << 16;

/// Returns the path by which the child opens it.
pub fn hand_down(mut pipe: PipeReader, _command: &mut Command) -> io::Result<String> {
    let path = format!(r"\\.\pipe\suitescope-{:x}", RandomState::new().hash_one(std::process::id()));
    let mut named = create(&path)?;
    thread::spawn(move || {
        wait_for_reader(&named);
        // This fails when the child has ended, which whoever waits for it will find.
        let _ = io::copy(&mut pipe, &mut named);
    });
    Ok(path)
}

#[allow(unsafe_code)]
fn create(path: &str) -> io::Result<File> {
    let name: Vec<u16> = path.encode_utf16().chain([0]).collect();
    let access = PIPE_ACCESS_OUTBOUND | FILE_FLAG_FIRST_PIPE_INSTANCE;
    // SAFETY: the name ends with a NUL, and a valid handle is new, so nothing else owns it.
    unsafe {
        match CreateNamedPipeW(name.as_ptr(), access, PIPE_REJECT_REMOTE_CLIENTS, 1, BUFFER_BYTES, 0, 0, ptr::null()) {
            INVALID_HANDLE_VALUE => Err(io::Error::last_os_error()),
            handle => Ok(File::from_raw_handle(handle)),
        }
    }
}

#[allow(unsafe_code)]
fn wait_for_reader(pipe: &File) {
    // SAFETY: the handle is open. The call also "fails" where the reader was first, so its answer is of no use.
    unsafe { ConnectNamedPipe(pipe.as_raw_handle(), ptr::null_mut()) };
}
