//! The border with the JVM.

mod environment;
#[allow(unsafe_code)]
mod file_natives;
mod file_table;
#[allow(unsafe_code)]
mod getters;
#[allow(unsafe_code)]
mod lifecycle;
#[allow(unsafe_code)]
mod natives;
mod origin;
#[allow(unsafe_code)]
mod thread;
#[allow(unsafe_code)]
mod zip_file;

use std::sync::OnceLock;

use jni::errors::Result;
use jni::objects::{JObject, JString};
use jni::{Env, EnvUnowned, Outcome, jni_sig, jni_str};

use crate::session::Session;

static SESSION: OnceLock<Session> = OnceLock::new();

/// Runs a callback so that neither a panic nor an exception leaves it. After one, the answer is the default.
fn guarded<'local, T: Default>(
    env: &mut EnvUnowned<'local>,
    action: impl FnOnce(&mut Env<'local>, &'static Session) -> Result<T>,
) -> T {
    let Some(session) = SESSION.get() else { return T::default() };
    match env.with_env(|env| action(env, session).inspect_err(|_| env.exception_clear())).into_outcome() {
        Outcome::Ok(answer) => return answer,
        Outcome::Err(error) => session.log.notice(format_args!("the agent lost an event: {error}")),
        // The panic hook has made its own note.
        Outcome::Panic(_) => {}
    }
    T::default()
}

/// `None` for null.
fn string(env: &Env, text: &JString) -> Result<Option<String>> {
    if text.is_null() {
        return Ok(None);
    }
    Ok(Some(suitescope_classfile::text(text.mutf8_chars(env)?.to_bytes()).into_owned()))
}

#[allow(unsafe_code)]
fn string_in(env: &Env, text: JObject) -> Result<Option<String>> {
    // SAFETY: callers pass a local reference that a field or method of type `String` gave.
    string(env, &unsafe { JString::from_raw(env, text.into_raw()) })
}

/// Reads the table itself, where `System.getProperty` would ask a security manager.
fn system_property(env: &mut Env, name: &str) -> Result<String> {
    let table = env
        .get_static_field(jni_str!("java/lang/System"), jni_str!("props"), jni_sig!("Ljava/util/Properties;"))?
        .l()?;
    let name = env.new_string(name)?;
    let signature = jni_sig!("(Ljava/lang/String;)Ljava/lang/String;");
    let value = env.call_method(table, jni_str!("getProperty"), signature, &[(&name).into()])?.l()?;
    Ok(string_in(env, value)?.unwrap_or_default())
}
