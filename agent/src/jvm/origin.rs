//! Learns from the JVM where classes come from: their code sources, and the class path.

use std::sync::OnceLock;

use jni::errors::Result;
use jni::objects::{JFieldID, JObject};
use jni::signature::JavaType;
use jni::{Env, jni_sig, jni_str};

use super::{string_in, system_property};
use crate::project::{CodeSource, Origin};
use crate::session::Session;

/// The way from a protection domain to its URL. Fields are read, as a method could be overridden or ask a security manager.
struct Fields {
    code_source: JFieldID,
    location: JFieldID,
    protocol: JFieldID,
    file: JFieldID,
}

static FIELDS: OnceLock<Fields> = OnceLock::new();

/// Does at start-up what could load a class, and so must not happen while one loads.
pub fn prepare(env: &mut Env, session: &Session) -> Result<()> {
    let (domain, source) = (jni_str!("java/security/ProtectionDomain"), jni_str!("java/security/CodeSource"));
    let fields = Fields {
        code_source: env.get_field_id(domain, jni_str!("codesource"), jni_sig!("Ljava/security/CodeSource;"))?,
        location: env.get_field_id(source, jni_str!("location"), jni_sig!("Ljava/net/URL;"))?,
        protocol: env.get_field_id(jni_str!("java/net/URL"), jni_str!("protocol"), jni_sig!("Ljava/lang/String;"))?,
        file: env.get_field_id(jni_str!("java/net/URL"), jni_str!("file"), jni_sig!("Ljava/lang/String;"))?,
    };
    FIELDS.get_or_init(|| fields);
    read_class_path(env, session)
}

/// Finds roots from which no class may ever load.
fn read_class_path(env: &mut Env, session: &Session) -> Result<()> {
    if session.project.finds_roots() {
        for property in ["java.class.path", "jdk.module.path", "surefire.test.class.path"] {
            let path = system_property(env, property)?;
            for entry in std::env::split_paths(&path).filter(|entry| !entry.as_os_str().is_empty()) {
                session.project.discover(&entry, &session.log);
            }
        }
    }
    Ok(())
}

/// Where a class with this protection domain comes from.
pub fn of(env: &mut Env, session: &Session, domain: &JObject) -> Result<Origin> {
    let Some(fields) = FIELDS.get() else { return Ok(Origin::Unknown) };
    env.with_local_frame(32, |env| {
        let source = field(env, domain, fields.code_source)?;
        let url = field(env, &source, fields.location)?;
        let (protocol, file) = (field(env, &url, fields.protocol)?, field(env, &url, fields.file)?);
        let (Some("file"), Some(path)) = (string_in(env, protocol)?.as_deref(), string_in(env, file)?) else {
            return Ok(Origin::Unknown);
        };
        let CodeSource { origin, is_new_test_root } = session.project.code_source(&path, &session.log);
        // Surefire and Gradle start with a class path of their own, and have set the real one by now.
        if is_new_test_root {
            read_class_path(env, session)?;
        }
        Ok(origin)
    })
}

/// Null where `object` is.
#[allow(unsafe_code)]
fn field<'local>(env: &mut Env<'local>, object: &JObject, field: JFieldID) -> Result<JObject<'local>> {
    if object.is_null() {
        return Ok(JObject::null());
    }
    // SAFETY: each of `FIELDS` is a reference field of the type that the one before it holds.
    unsafe { env.get_field_unchecked(object, field, JavaType::Object) }?.l()
}
