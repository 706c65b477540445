//! A child in a job object of its own, which the system ends if we die.
#![allow(unsafe_code)]

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{FILETIME, HANDLE, NTSTATUS};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetProcessTimes};

/// How long the system may take to end a job's processes.
pub const GRACE: Duration = Duration::from_secs(3);

#[link(name = "ntdll")]
unsafe extern "system" {
    /// `std` does not hand out the main thread, which `ResumeThread` would need.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

pub struct Tree {
    pub child: Child,
    job: OwnedHandle,
}

impl Tree {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        // SAFETY: both arguments are optional, and nothing else owns the new handle.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        // Suspended, it cannot start another process before it is in the job.
        let child = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        let mut tree = Self { child, job };
        if let Err(error) = tree.join_and_resume() {
            let _ = tree.child.kill();
            return Err(error);
        }
        Ok(tree)
    }

    fn join_and_resume(&self) -> io::Result<()> {
        self.set_limits(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)?;
        // SAFETY: both handles are open.
        checked(unsafe { AssignProcessToJobObject(self.job.as_raw_handle(), self.child.as_raw_handle()) })?;
        // SAFETY: the handle is open.
        match unsafe { NtResumeProcess(self.child.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("it could not be resumed (status {status:#x})"))),
        }
    }

    fn set_limits(&self, flags: u32) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        let (job, size) = (self.job.as_raw_handle(), size_of_val(&limits) as u32);
        // SAFETY: the handle is open, and `limits` is of the kind and the size that are named.
        checked(unsafe {
            SetInformationJobObject(job, JobObjectExtendedLimitInformation, (&raw const limits).cast(), size)
        })
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        let [mut began, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
        // SAFETY: the handle is open, and each time has a place of its own.
        checked(unsafe { GetProcessTimes(self.child.as_raw_handle(), &mut began, &mut ended, &mut kernel, &mut user) })
            .ok()?;
        Some(duration(kernel) + duration(user))
    }

    /// There is no polite way: Ctrl-Break only has a JVM print its threads.
    pub fn ask_to_end(&self) {
        self.kill();
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }
}

impl Drop for Tree {
    /// What a finished child has left running, such as Gradle's daemon, is meant to stay.
    fn drop(&mut self) {
        let _ = self.set_limits(0);
    }
}

fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn duration(time: FILETIME) -> Duration {
    Duration::from_nanos(100 * (u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)))
}
