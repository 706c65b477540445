//! The JVMTI events: loading, start-up, each class, and shutdown.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{self, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{ptr, slice};

use jni::errors::Result;
use jni::objects::{JClassLoader, JObject};
use jni::strings::JNIString;
use jni::{Env, EnvUnowned, jni_sig, jni_str};
use jvmti_bindings::env::Jvmti;
use jvmti_bindings::sys::jni::{JNIEnv, JavaVM, jclass, jint, jmethodID, jobject, jthread};
use jvmti_bindings::sys::jvmti::{self, jvmtiCapabilities, jvmtiEnv, jvmtiEventCallbacks};
use suitescope_classfile::ClassFile;
use suitescope_recording::{Bypass, Record};

use super::{SESSION, environment, file_natives, file_table, guarded, origin, thread, zip_file};
use crate::log::give_up;
use crate::session::Session;
use crate::shim::{self, ShimClass};

/// Whether the JVM lets us stand in front of its natives for files.
static BINDS_NATIVES: AtomicBool = AtomicBool::new(false);

/// Always succeeds: any other answer would stop the JVM.
///
/// # Safety
/// Only the JVM calls this, with itself and a null or NUL-terminated string.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Agent_OnLoad(vm: *mut JavaVM, options: *const c_char, _: *mut c_void) -> jint {
    let _ = catch_unwind(|| {
        // Named twice, as by both the build and the environment, the agent records once.
        if SESSION.get().is_some() {
            return;
        }
        panic::set_hook(Box::new(|panic| give_up(format_args!("the agent has a bug: {panic}"))));
        // SAFETY: the string is valid during this call, and is copied.
        let options = (!options.is_null()).then(|| unsafe { CStr::from_ptr(options) }.to_string_lossy());
        let mut callbacks = jvmtiEventCallbacks::default();
        callbacks.VMInit = Some(on_start);
        callbacks.VMDeath = Some(on_death);
        callbacks.NativeMethodBind = Some(on_bind);
        let started = Session::start(&options.unwrap_or_default()).and_then(|session| {
            let session = SESSION.get_or_init(|| session);
            // SAFETY: `vm` is the running JVM.
            let jvmti = unsafe { listen(vm, callbacks, &[jvmti::JVMTI_EVENT_VM_INIT, jvmti::JVMTI_EVENT_VM_DEATH]) }?;
            BINDS_NATIVES.store(session.reads.is_some() && listen_to_binding(&jvmti), Ordering::Release);
            Ok(())
        });
        started.unwrap_or_else(give_up);
    });
    0
}

/// Creates a JVMTI environment that gets these events.
///
/// # Safety
/// `vm` must be the running JVM.
unsafe fn listen(
    vm: *mut JavaVM,
    callbacks: jvmtiEventCallbacks,
    events: &[u32],
) -> std::result::Result<Jvmti, String> {
    // SAFETY: the caller's promise.
    let jvmti =
        unsafe { Jvmti::from_java_vm_raw(vm) }.map_err(|code| format!("this JVM has no JVMTI (error {code})"))?;
    let enabled = jvmti.set_event_callbacks(callbacks).and_then(|()| jvmti.enable_events_global(events));
    enabled.map_err(|error| format!("this JVM refuses the agent's events: {error:?}"))?;
    Ok(jvmti)
}

/// Returns whether this JVM's natives are known, and it will tell us as it binds each.
fn listen_to_binding(jvmti: &Jvmti) -> bool {
    let version = jvmti.get_system_property("java.vm.specification.version").unwrap_or_default();
    let release = version.strip_prefix("1.").unwrap_or(&version).parse();
    let mut capabilities = jvmtiCapabilities::default();
    capabilities.set_can_generate_native_method_bind_events(true);
    release.is_ok_and(|release| file_table::KNOWN_RELEASES.contains(&release))
        && jvmti.add_capabilities(&capabilities).is_ok()
        && jvmti.enable_events_global(&[jvmti::JVMTI_EVENT_NATIVE_METHOD_BIND]).is_ok()
}

/// It also runs before the JVM has started, with no JNI environment.
unsafe extern "system" fn on_bind(
    _: *mut jvmtiEnv,
    _: *mut JNIEnv,
    _: jthread,
    _: jmethodID,
    address: *mut c_void,
    new_address: *mut *mut c_void,
) {
    if let Some(replacement) = file_natives::replacement(address) {
        // SAFETY: the JVM gave this place to write to.
        unsafe { *new_address = replacement };
    }
}

unsafe extern "system" fn on_start(jvmti: *mut jvmtiEnv, env: *mut JNIEnv, _: jthread) {
    // SAFETY: the JVM passes this thread's JNI environment.
    guarded(&mut unsafe { EnvUnowned::from_raw(env.cast()) }, |env, session| {
        define_shim(env).inspect_err(|error| give_up(format_args!("cannot set up in this JVM: {error}")))?;
        environment::note_host(env)?;
        origin::prepare(env, session)?;
        // SAFETY: `jvmti` is our environment.
        let loaded_early = loaded_classes(env, &unsafe { Jvmti::from_raw(jvmti) })?;
        // An environment made now, and unable to retransform, rewrites after JaCoCo and before Mockito. So JaCoCo still
        // recognises its classes, and our probes survive mocking.
        let mut callbacks = jvmtiEventCallbacks::default();
        callbacks.ClassFileLoadHook = Some(on_class);
        let vm = env.get_java_vm()?.get_raw().cast();
        // SAFETY: `vm` is the running JVM.
        if let Err(reason) = unsafe { listen(vm, callbacks, &[jvmti::JVMTI_EVENT_CLASS_FILE_LOAD_HOOK]) } {
            give_up(reason);
        }
        for name in loaded_early {
            session.project.note_bypass(&name, Bypass::LoadedEarly, &session.log);
        }
        // SAFETY: the environments are this thread's and ours, and the shim is defined.
        let watches_files = BINDS_NATIVES.load(Ordering::Acquire) && unsafe { thread::prepare(env.get_raw(), jvmti) };
        let watches_reads = watches_files && (zip_file::load(env)? || hook_zip_file_late(env)?);
        session.log.append(&Record::WatchesReads(watches_reads));
        Ok(())
    });
}

/// Retransforms `ZipFile` in an environment of its own, as the one that rewrites all else must not be able to.
fn hook_zip_file_late(env: &mut Env) -> Result<bool> {
    // SAFETY: this is the running JVM.
    let Ok(jvmti) = (unsafe { Jvmti::from_java_vm_raw(env.get_java_vm()?.get_raw().cast()) }) else { return Ok(false) };
    let mut capabilities = jvmtiCapabilities::default();
    capabilities.set_can_retransform_classes(true);
    let mut callbacks = jvmtiEventCallbacks::default();
    callbacks.ClassFileLoadHook = Some(on_retransform);
    // It goes on listening, since Mockito's retransformation of the class would otherwise drop the hooks.
    let listens = jvmti.add_capabilities(&capabilities).is_ok()
        && jvmti.set_event_callbacks(callbacks).is_ok()
        && jvmti.enable_events_global(&[jvmti::JVMTI_EVENT_CLASS_FILE_LOAD_HOOK]).is_ok();
    Ok(listens && zip_file::retransform(env, &jvmti)?)
}

unsafe extern "system" fn on_retransform(
    jvmti: *mut jvmtiEnv,
    env: *mut JNIEnv,
    redefined: jclass,
    loader: jobject,
    name: *const c_char,
    domain: jobject,
    length: jint,
    bytes: *const u8,
    new_length: *mut jint,
    new_bytes: *mut *mut u8,
) {
    // SAFETY: the JVM lends the name for this call, and the arguments are those of the same event.
    unsafe {
        if loader.is_null() && !name.is_null() && zip_file::is_wanted(CStr::from_ptr(name).to_bytes()) {
            on_class(jvmti, env, redefined, loader, name, domain, length, bytes, new_length, new_bytes);
        }
    }
}

/// The internal names of the classes that are loaded, less the JDK's.
fn loaded_classes(env: &mut Env, jvmti: &Jvmti) -> Result<Vec<String>> {
    // The frame frees the reference that each class comes with.
    env.with_local_frame(1, |_| {
        let name_of = |class| {
            // SAFETY: `class` is a live local reference.
            let (signature, _) = unsafe { jvmti.get_class_signature(class) }.ok()?;
            let name = signature.strip_prefix('L')?.strip_suffix(';')?;
            (!is_of_the_jdk(name.as_bytes())).then(|| name.to_owned())
        };
        Ok(jvmti.get_loaded_classes().unwrap_or_default().into_iter().filter_map(name_of).collect())
    })
}

fn is_of_the_jdk(name: &[u8]) -> bool {
    ["java/", "jdk/", "sun/"].iter().any(|package| name.starts_with(package.as_bytes()))
}

/// Defines the shim in the boot loader, and initialises it now, while there is stack and heap to spare.
fn define_shim(env: &mut Env) -> Result<()> {
    let has_modules = !super::system_property(env, "java.specification.version")?.starts_with("1.");
    let classes = shim::classes(has_modules).expect("javac's output is well formed");
    for ShimClass { name, bytes } in &classes {
        env.define_class(Some(JNIString::new(name)), JClassLoader::null(), bytes)?;
    }
    env.call_static_method(jni_str!("java/lang/SuitescopeHooks"), jni_str!("prepare"), jni_sig!("()V"), &[])?;
    Ok(())
}

unsafe extern "system" fn on_death(_: *mut jvmtiEnv, env: *mut JNIEnv) {
    // SAFETY: the JVM passes this thread's JNI environment.
    guarded(&mut unsafe { EnvUnowned::from_raw(env.cast()) }, |env, session| {
        if environment::has_run_tests() {
            env.call_static_method(jni_str!("java/lang/SuitescopeScopes"), jni_str!("shutDown"), jni_sig!("()V"), &[])?;
        }
        session.log.close();
        Ok(())
    });
}

/// Runs concurrently and under class loaders' locks, so it loads no class and holds no lock across JNI.
unsafe extern "system" fn on_class(
    jvmti: *mut jvmtiEnv,
    env: *mut JNIEnv,
    _redefined: jclass,
    loader: jobject,
    name: *const c_char,
    domain: jobject,
    length: jint,
    bytes: *const u8,
    new_length: *mut jint,
    new_bytes: *mut *mut u8,
) {
    // SAFETY: the JVM lends the name, if there is one, for this call.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_bytes());
    let is_zip_file = loader.is_null() && name.is_some_and(zip_file::is_wanted);
    // The boot loader has classes of the project only under -Xbootclasspath/a.
    if bytes.is_null() || loader.is_null() && name.is_none_or(is_of_the_jdk) && !is_zip_file {
        return;
    }
    // SAFETY: the JVM passes this thread's JNI environment.
    guarded(&mut unsafe { EnvUnowned::from_raw(env.cast()) }, |env, session| {
        // SAFETY: the JVM lends the class file and its protection domain (if any) for this call.
        let (bytes, domain) =
            unsafe { (slice::from_raw_parts(bytes, length as usize), JObject::from_raw(env, domain.cast())) };
        let Some(name) = name.or_else(|| Some(ClassFile::parse(bytes).ok()?.name)) else { return Ok(()) };
        let rewritten = if is_zip_file {
            zip_file::hooked(bytes, session)
        } else {
            let origin = origin::of(env, session, &domain)?;
            session.classes.transform(name, origin, bytes, &session.project, &session.log)
        };
        if let Some(rewritten) = rewritten {
            // SAFETY: `jvmti` is our environment. The JVM frees what it allocated, and gave both places to write to.
            unsafe {
                if let Ok(copy) = Jvmti::from_raw(jvmti).allocate_raw(rewritten.len() as i64) {
                    ptr::copy_nonoverlapping(rewritten.as_ptr(), copy, rewritten.len());
                    (*new_bytes, *new_length) = (copy, rewritten.len() as jint);
                }
            }
        }
        Ok(())
    });
}
