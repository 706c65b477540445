//! The natives of the shim's `Agent`, which turn its calls into records.
//!
//! The JVM finds them by name. Registering them would make it warn on stdout, as the shim is in `java.base`.

use jni::errors::Result;
use jni::objects::{JClass, JIntArray, JLongArray, JObjectArray, JString};
use jni::sys::{jboolean, jint, jlong};
use jni::{Env, EnvUnowned};
use suitescope_recording::{Case, Record, Series, Span, TestName, Thrown};

use super::{environment, guarded, string, thread};
use crate::shim::numbers;

/// Exports each function under its JNI name, and runs its body [`guarded`], with the JNI environment and the session.
macro_rules! natives {
    ($(fn $name:ident($env:pat, $session:pat $(, $argument:ident: $type:ty)*) $(-> $result:ty)? $body:block)*) => {$(
        #[unsafe(export_name = concat!("Java_java_lang_SuitescopeAgent_", stringify!($name)))]
        #[allow(non_snake_case)]
        extern "system" fn $name<'j>(mut env: EnvUnowned<'j>, _: JClass<'j> $(, $argument: $type)*) $(-> $result)? {
            guarded(&mut env, |$env, $session| $body)
        }
    )*};
}

type Failure<'j> = JObjectArray<'j, JString<'j>>;

natives! {
    fn receiverCap(_, session) -> jint {
        Ok(session.receivers.min(i32::MAX as u32) as jint)
    }

    fn probeCount(_, session, method: jint) -> jint {
        Ok(session.classes.probe_count(method as usize).into())
    }

    fn beginExecution(env, session) {
        environment::begin_execution(env, session)
    }

    fn endExecution(env, _) {
        environment::end_execution(env)
    }

    fn scope(env, session, scope: jint, kind: jint, class: JString<'j>) {
        let kind = numbers::SCOPE_KIND[kind as usize];
        session.log.append(&Record::Scope { scope: scope as u32, kind, class: text(env, &class)? });
        Ok(())
    }

    fn work(env, session, scope: jint, words: JLongArray<'j>, length: jint) {
        let mut copy = vec![0; length as usize];
        words.get_region(env, 0, &mut copy)?;
        let words = copy.into_iter().map(|word| word as u64).collect();
        session.log.append(&Record::Work { scope: scope as u32, words });
        Ok(())
    }

    fn name(env, session, scope: jint, is_member: jboolean, class: JString<'j>, method: JString<'j>,
            parameters: JString<'j>, unique_id: JString<'j>, round: jint, instance: jint, row: jint, certain: jboolean) {
        let (scope, round) = (scope as u32, round as u32);
        let case = match (string(env, &unique_id)?, u32::try_from(row)) {
            (Some(id), _) => Case::UniqueId(id),
            (None, Ok(row)) => Case::Invocation { round, instance: instance as u32, row, certain },
            (None, Err(_)) => Case::InName { round },
        };
        let (class, method, parameters) = (text(env, &class)?, text(env, &method)?, string(env, &parameters)?);
        let name = TestName { class, method, parameters, case };
        session.log.append(&if is_member { Record::Member { scope, name } } else { Record::Started { scope, name } });
        Ok(())
    }

    fn failed(env, session, scope: jint, failure: Failure<'j>) {
        session.log.append(&Record::Failed { scope: scope as u32, thrown: thrown(env, &failure)? });
        Ok(())
    }

    fn finished(_, session, scope: jint, nanoseconds: jlong, ending: jint) {
        let ending = numbers::ENDING[ending as usize];
        session.log.append(&Record::Finished { scope: scope as u32, duration_ns: nanoseconds.max(0) as u64, ending });
        Ok(())
    }

    fn ended(_, session, scope: jint, within: jint, start_ns: jlong, end_ns: jlong, asserted: jboolean) {
        let (scope, within) = (scope as u32, u32::try_from(within).ok());
        session.log.append(&Record::Ended(Span { scope, within, start_ns, end_ns, asserted }));
        Ok(())
    }

    fn group(env, session, scope: jint, class: JString<'j>, reach: jint, failure: Failure<'j>) {
        let reach = numbers::REACH[reach as usize];
        let failure = (!failure.is_null()).then(|| thrown(env, &failure)).transpose()?;
        session.log.append(&Record::Group { scope: scope as u32, class: text(env, &class)?, reach, failure });
        Ok(())
    }

    fn initializerFailed(env, session, class: JString<'j>, failure: Failure<'j>) {
        session.log.append(&Record::InitializerFailed { class: text(env, &class)?, thrown: thrown(env, &failure)? });
        Ok(())
    }

    fn reruns(_, session, are_on: jboolean) {
        session.log.append(&Record::Reruns(if are_on { Series::ThisExecution } else { Series::None }));
        Ok(())
    }

    fn context(env, session, scope: jint, class: JString<'j>, contexts: JIntArray<'j>) {
        let mut hashes = vec![0; contexts.len(env)?];
        contexts.get_region(env, 0, &mut hashes)?;
        let contexts = hashes.into_iter().map(|hash| hash as u32).collect();
        session.log.append(&Record::Context { scope: scope as u32, class: text(env, &class)?, contexts });
        Ok(())
    }

    fn watchesArchive(env, _, path: JString<'j>) -> jboolean {
        let path = text(env, &path)?;
        // SAFETY: this is the thread's environment, within a native call.
        Ok(unsafe { thread::reading(env.get_raw()) }.is_some_and(|reading| reading.watches_archive(&path)))
    }

    fn archiveRead(env, _, path: JString<'j>, entry: JString<'j>, access: jint) {
        // SAFETY: this is the thread's environment, within a native call.
        if let Some(reading) = unsafe { thread::reading(env.get_raw()) } {
            reading.archive(&text(env, &path)?, string(env, &entry)?.as_deref(), numbers::ACCESS[access as usize]);
        }
        Ok(())
    }

    fn notice(env, session, message: JString<'j>) {
        session.log.notice(text(env, &message)?);
        Ok(())
    }
}

/// Empty for null.
fn text(env: &Env, text: &JString) -> Result<String> {
    Ok(string(env, text)?.unwrap_or_default())
}

/// Reads what the shim's `Failures.describe` wrote.
fn thrown(env: &mut Env, failure: &Failure) -> Result<Vec<Thrown>> {
    const FIELDS: usize = 4;
    let mut throwables = Vec::new();
    for first in (0..failure.len(env)?).step_by(FIELDS) {
        throwables.push(Thrown {
            suppressed: element(env, failure, first)?.is_some(),
            types: element(env, failure, first + 1)?.unwrap_or_default().lines().map(String::from).collect(),
            message: element(env, failure, first + 2)?,
            frames: element(env, failure, first + 3)?.unwrap_or_default(),
        });
    }
    Ok(throwables)
}

fn element(env: &mut Env, failure: &Failure, index: usize) -> Result<Option<String>> {
    let element = failure.get_element(env, index)?;
    let text = string(env, &element);
    // A failure has more strings than a native call has room for references.
    env.delete_local_ref(element);
    text
}
