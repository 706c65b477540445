//! Keeps the agent out of the JVMs that tests start, by taking its option out of `JAVA_TOOL_OPTIONS`.

use std::env;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use jni::errors::Result;
use jni::{Env, jni_sig, jni_str};

use crate::session::Session;
use crate::sync::lock;

const VARIABLE: &str = "JAVA_TOOL_OPTIONS";

/// Maven can run one module's tests in its own JVM, and then fork another for the next, which needs the option.
static IS_MAVEN: AtomicBool = AtomicBool::new(false);
static HAS_RUN_TESTS: AtomicBool = AtomicBool::new(false);
/// Executions nest: an engine's holds a class's, which holds a test's.
static OPEN_EXECUTIONS: AtomicUsize = AtomicUsize::new(0);
/// The variable as it was, while our option is out of it.
static HIDDEN: Mutex<Option<String>> = Mutex::new(None);

/// Learns whether this JVM is Maven's own.
pub fn note_host(env: &mut Env) -> Result<()> {
    IS_MAVEN.store(!super::system_property(env, "classworlds.conf")?.is_empty(), SeqCst);
    Ok(())
}

pub fn has_run_tests() -> bool {
    HAS_RUN_TESTS.load(SeqCst)
}

/// Whether this is Maven's own JVM, with no test framework executing.
pub fn is_building() -> bool {
    IS_MAVEN.load(SeqCst) && OPEN_EXECUTIONS.load(SeqCst) == 0
}

/// The first execution shows that this JVM runs tests, and makes its recording a file.
pub fn begin_execution(env: &mut Env, session: &Session) -> Result<()> {
    let is_first = !HAS_RUN_TESTS.swap(true, SeqCst);
    if is_first {
        session.log.publish();
    }
    if OPEN_EXECUTIONS.fetch_add(1, SeqCst) == 0 && (is_first || IS_MAVEN.load(SeqCst)) {
        let options = env::var(VARIABLE).unwrap_or_default();
        if let Some(others) = without_agent(&options) {
            *lock(&HIDDEN) = Some(options);
            set(env, &others)?;
        }
    }
    Ok(())
}

/// Gives Maven the option back when the outermost execution ends.
pub fn end_execution(env: &mut Env) -> Result<()> {
    let was_outermost = OPEN_EXECUTIONS.fetch_sub(1, SeqCst) == 1;
    if !was_outermost || !IS_MAVEN.load(SeqCst) {
        return Ok(());
    }
    let hidden = lock(&HIDDEN).take();
    hidden.map_or(Ok(()), |options| set(env, &options))
}

/// The other options, as they were written; `None` if ours is not among them.
fn without_agent(options: &str) -> Option<String> {
    let mut quote = None;
    let is_between_options = |c: char| {
        match quote {
            Some(open) if c == open => quote = None,
            None if c == '"' || c == '\'' => quote = Some(c),
            _ => {}
        }
        quote.is_none() && c.is_whitespace()
    };
    let is_ours = |option: &&str| option.contains("-agentpath:") && option.contains("suitescope_agent");
    let (ours, others): (Vec<_>, Vec<_>) = options.split(is_between_options).partition(is_ours);
    (!ours.is_empty()).then(|| others.join(" ").trim().to_owned())
}

/// Sets the variable or, if `value` is empty, removes it: a JVM announces even an empty one.
#[allow(unsafe_code)]
fn set(env: &mut Env, value: &str) -> Result<()> {
    // Java copies the environment once, and gives its copy to children whose environment a test edits.
    let (class, map) = (jni_str!("java/lang/ProcessEnvironment"), jni_sig!("Ljava/util/Map;"));
    let view = env.get_static_field(class, jni_str!("theUnmodifiableEnvironment"), &map)?.l()?;
    let copy = env.get_field(view, jni_str!("m"), &map)?.l()?;
    let (name, text) = (env.new_string(VARIABLE)?, env.new_string(value)?);
    if value.is_empty() {
        env.call_method(
            copy,
            jni_str!("remove"),
            jni_sig!("(Ljava/lang/Object;)Ljava/lang/Object;"),
            &[(&name).into()],
        )?;
    } else {
        let put = jni_sig!("(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
        env.call_method(copy, jni_str!("put"), put, &[(&name).into(), (&text).into()])?;
    }
    // SAFETY: no test is running, and the JVM's own threads read the environment only while it starts.
    unsafe { if value.is_empty() { env::remove_var(VARIABLE) } else { env::set_var(VARIABLE, value) } };
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::without_agent;

    #[test]
    fn only_our_option_is_taken_out() {
        let ours = "'-agentpath:/a b/libsuitescope_agent.so=dir=x'";
        assert_eq!(without_agent(ours).as_deref(), Some(""));
        assert_eq!(without_agent(&format!("-Da=\"1  2\" {ours} -ea")).as_deref(), Some("-Da=\"1  2\" -ea"));
        assert_eq!(without_agent("-agentpath:/other.so -ea"), None);
    }
}
