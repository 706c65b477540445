//! The natives behind the shim's `Getter`. They use bare JNI, so that an exception simply reaches the shim's catch.

use std::ptr;

use jni::sys::{JNIEnv, jboolean, jclass, jint, jlong, jmethodID, jobject, jstring};

/// # Safety
/// Only the JVM calls this, with a class and two strings that are not null.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Java_java_lang_SuitescopeAgent_methodId(
    env: *mut JNIEnv,
    _: jclass,
    class: jclass,
    name: jstring,
    descriptor: jstring,
) -> jlong {
    // SAFETY: each string's characters are checked for null, and released once the look-up is done.
    unsafe {
        let jni = &(**env).v1_1;
        let chars = [name, descriptor].map(|text| (jni.GetStringUTFChars)(env, text, ptr::null_mut()));
        let found = if chars.contains(&ptr::null()) {
            ptr::null_mut()
        } else {
            (jni.GetMethodID)(env, class, chars[0], chars[1])
        };
        (jni.ExceptionClear)(env);
        for (text, chars) in [name, descriptor].into_iter().zip(chars).filter(|(_, chars)| !chars.is_null()) {
            (jni.ReleaseStringUTFChars)(env, text, chars);
        }
        found as jlong
    }
}

macro_rules! getter {
    ($name:ident, $call:ident, $result:ty) => {
        /// # Safety
        /// Only the JVM calls this, with an id that `methodId` gave for the target's class and this return type.
        #[unsafe(no_mangle)]
        pub unsafe extern "system" fn $name(env: *mut JNIEnv, _: jclass, target: jobject, method: jlong) -> $result {
            // SAFETY: the method is the target's, and takes no arguments.
            unsafe { ((**env).v1_1.$call)(env, target, method as jmethodID, ptr::null()) }
        }
    };
}

getter!(Java_java_lang_SuitescopeAgent_callObject, CallObjectMethodA, jobject);
getter!(Java_java_lang_SuitescopeAgent_callInt, CallIntMethodA, jint);
getter!(Java_java_lang_SuitescopeAgent_callBoolean, CallBooleanMethodA, jboolean);
