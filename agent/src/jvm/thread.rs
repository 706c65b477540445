//! Asks the JVM about the thread that touches a file: what is on its stack, and which scope it works for.
//!
//! It uses bare JNI with ids that are looked up once, as it runs inside the JDK's natives for every class that loads.

use std::ffi::CStr;
use std::ptr;
use std::sync::OnceLock;

use dashmap::DashMap;
use jni::sys::{JNIEnv, JNINativeInterface__1_2, jclass, jfieldID, jmethodID, jobject};
use jvmti_bindings::env::Jvmti;
use jvmti_bindings::sys::jvmti::jvmtiEnv;
use rustc_hash::FxBuildHasher;
use suitescope_classfile::text;
use suitescope_recording::ScopeId;

use super::{SESSION, environment};
use crate::project::Project;
use crate::reads::{Frame, Reading, Thread};

struct Handles {
    jvmti: *mut jvmtiEnv,
    class_loader: jclass,
    scopes: jclass,
    reader: jmethodID,
    file_path: jfieldID,
}

// SAFETY: a JVMTI environment, global references and ids are valid on every thread.
unsafe impl Send for Handles {}
// SAFETY: as above, and none of them is ever changed.
unsafe impl Sync for Handles {}

static HANDLES: OnceLock<Handles> = OnceLock::new();
/// By method id. The JVM never gives a method's id to another.
static FRAMES: OnceLock<DashMap<usize, Frame, FxBuildHasher>> = OnceLock::new();

/// From here on, reads are recorded. Returns whether this JDK has all that is needed.
///
/// # Safety
/// `env` must be this thread's, `jvmti` must be ours, and the shim must be defined.
pub unsafe fn prepare(env: *mut JNIEnv, jvmti: *mut jvmtiEnv) -> bool {
    // SAFETY: the caller's promise. The classes exist in any JDK, and a missing member gives null and an exception.
    unsafe {
        let jni = &(**env).v1_2;
        let class = |name: &CStr| (jni.NewGlobalRef)(env, (jni.FindClass)(env, name.as_ptr()));
        let (class_loader, scopes) = (class(c"java/lang/ClassLoader"), class(c"java/lang/SuitescopeScopes"));
        let reader = (jni.GetStaticMethodID)(env, scopes, c"reader".as_ptr(), c"()I".as_ptr());
        let file_path = (jni.GetFieldID)(env, class(c"java/io/File"), c"path".as_ptr(), c"Ljava/lang/String;".as_ptr());
        (jni.ExceptionClear)(env);
        !file_path.is_null() && HANDLES.set(Handles { jvmti, class_loader, scopes, reader, file_path }).is_ok()
    }
}

/// The current thread, during one native call. No method leaves an exception pending.
pub struct JavaThread {
    env: *mut JNIEnv,
    handles: &'static Handles,
    project: &'static Project,
}

/// `None` while no reads are recorded.
///
/// # Safety
/// `env` must be this thread's, with no exception pending, and the result must not outlive the native call.
pub unsafe fn reading(env: *mut JNIEnv) -> Option<Reading<'static, JavaThread>> {
    let session = SESSION.get()?;
    let thread = JavaThread { env, handles: HANDLES.get()?, project: &session.project };
    Some(Reading { reads: session.reads.as_ref()?, project: &session.project, log: &session.log, thread })
}

impl JavaThread {
    fn jni(&self) -> &JNINativeInterface__1_2 {
        // SAFETY: `env` is this thread's, by the promise of `reading`.
        unsafe { &(**self.env).v1_2 }
    }

    fn jvmti(&self) -> Jvmti {
        // SAFETY: the environment is ours, and is never disposed of.
        unsafe { Jvmti::from_raw(self.handles.jvmti) }
    }

    /// # Safety
    /// `string` must be null or a live reference to a `String`.
    pub unsafe fn string(&self, string: jobject) -> Option<String> {
        if string.is_null() {
            return None;
        }
        // SAFETY: the caller's promise. The characters are checked for null, and copied before they are released.
        unsafe {
            let chars = (self.jni().GetStringUTFChars)(self.env, string, ptr::null_mut());
            if chars.is_null() {
                (self.jni().ExceptionClear)(self.env);
                return None;
            }
            let copy = text(CStr::from_ptr(chars).to_bytes()).into_owned();
            (self.jni().ReleaseStringUTFChars)(self.env, string, chars);
            Some(copy)
        }
    }

    /// # Safety
    /// `file` must be null or a live reference to a `File`.
    pub unsafe fn path_of(&self, file: jobject) -> Option<String> {
        if file.is_null() {
            return None;
        }
        // SAFETY: the caller's promise, and the field is `File`'s string.
        unsafe { self.string((self.jni().GetObjectField)(self.env, file, self.handles.file_path)) }
    }

    /// `method` must be on this thread's stack, which keeps its class loaded.
    fn describe(&self, method: jmethodID) -> Option<Frame> {
        let jvmti = self.jvmti();
        // SAFETY: the method's id is live, and so is the reference to its class until it is deleted here.
        unsafe {
            let (name, ..) = jvmti.get_method_name(method.cast()).ok()?;
            let class = jvmti.get_method_declaring_class(method.cast()).ok()?;
            let signature = jvmti.get_class_signature(class).map(|(signature, _)| signature).unwrap_or_default();
            let class_name = signature.strip_prefix('L').unwrap_or_default().trim_end_matches(';');
            let is_loader = || (self.jni().IsAssignableFrom)(self.env, class.cast(), self.handles.class_loader);
            let frame = Frame::of(class_name, &name, is_loader, || self.project.has_class(class_name));
            (self.jni().DeleteLocalRef)(self.env, class.cast());
            Some(frame)
        }
    }

    fn frame(&self, method: jmethodID) -> Frame {
        let known = FRAMES.get_or_init(DashMap::default);
        if let Some(frame) = known.get(&method.addr()) {
            return *frame;
        }
        let frame = self.describe(method).unwrap_or_default();
        known.insert(method.addr(), frame);
        frame
    }
}

impl Thread for JavaThread {
    fn frames(&self, depth: usize) -> Vec<Frame> {
        // SAFETY: null stands for the current thread.
        let stack = unsafe { self.jvmti().get_stack_trace(ptr::null_mut(), 0, depth as i32) };
        stack.unwrap_or_default().iter().map(|frame| self.frame(frame.method.cast())).collect()
    }

    fn scope(&self) -> Option<ScopeId> {
        let Handles { scopes, reader, .. } = *self.handles;
        // SAFETY: `reader` is a static method of `scopes` that takes nothing and returns an int.
        unsafe {
            let scope = (self.jni().CallStaticIntMethodA)(self.env, scopes, reader, ptr::null());
            // The test has filled the stack or the heap, and its own call would not have failed here.
            if (self.jni().ExceptionCheck)(self.env) {
                (self.jni().ExceptionClear)(self.env);
                return None;
            }
            Some(scope as ScopeId)
        }
    }

    fn is_building(&self) -> bool {
        environment::is_building()
    }
}
