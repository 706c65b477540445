//! The methods of the test frameworks that tell the shim what is running. The event numbers are the shim's.

use suitescope_classfile::edit::{Asm, ClassEditor, Splice};
use suitescope_classfile::op::{ACONST_NULL, ALOAD, DUP, ICONST_0, ILOAD};
use suitescope_classfile::{ClassFile, Error, Member, access, descriptor};

use super::calls;

const JUNIT3: i16 = 100;
const JUNIT4: i16 = 200;
const PLATFORM: i16 = 300;
const TESTNG: i16 = 400;
const SUREFIRE: i16 = 500;

#[derive(Clone, Copy)]
enum When {
    Entry,
    /// On a normal return.
    Return,
    /// On entry, and with this other event however the method ends.
    Around(i16),
}

/// A method's name and the start of its descriptor; when it raises which event; and the slots of the locals that the
/// event is given: up to three references, then perhaps an int.
struct Hook(&'static str, When, i16, &'static [u16], Option<u16>);

fn hooks_of(class: &[u8]) -> &'static [Hook] {
    use When::{Around, Entry, Return};
    const INSTANCE: Hook = Hook("createTest()", Around(JUNIT4 + 9), JUNIT4 + 8, &[], None);
    const NG_TEST: Hook = Hook("invokeMethod(Lorg/testng/internal/", Around(TESTNG + 3), TESTNG + 1, &[1], None);
    const NG_CONFIGURATION: Hook = Hook(
        "invokeConfigurationMethod(Ljava/lang/Object;Lorg/testng/ITestNGMethod;",
        Around(TESTNG + 6),
        TESTNG + 5,
        &[1, 2],
        None,
    );
    match class {
        b"junit/framework/TestResult" => &[
            Hook("startTest(", Entry, JUNIT3 + 1, &[0, 1], None),
            Hook("addError(", Entry, JUNIT3 + 2, &[0, 1, 2], None),
            Hook("addFailure(", Entry, JUNIT3 + 2, &[0, 1, 2], None),
            Hook("endTest(", Entry, JUNIT3 + 3, &[0, 1], None),
        ],
        b"junit/extensions/TestSetup" => &[Hook("run(", Around(JUNIT3 + 5), JUNIT3 + 4, &[0, 1], None)],
        b"junit/framework/TestSuite" => &[
            Hook("createTest(", Around(JUNIT3 + 8), JUNIT3 + 6, &[0, 1], None),
            Hook("exceptionToString(", Entry, JUNIT3 + 7, &[0], None),
        ],
        b"org/junit/internal/Throwables" => &[Hook("getStacktrace(", Entry, JUNIT3 + 7, &[0], None)],
        b"org/junit/runner/notification/RunNotifier" => &[
            // It throws, and starts nothing, if the run was asked to stop.
            Hook("fireTestStarted(", Return, JUNIT4 + 1, &[0, 1], None),
            Hook("fireTestFailure(", Entry, JUNIT4 + 2, &[0, 1], None),
            Hook("fireTestAssumptionFailed(", Entry, JUNIT4 + 3, &[0, 1], None),
            Hook("fireTestFinished(", Entry, JUNIT4 + 4, &[0, 1], None),
            Hook("fireTestIgnored(", Entry, JUNIT4 + 5, &[0, 1], None),
        ],
        b"org/junit/runners/ParentRunner" => &[Hook("run(", Around(JUNIT4 + 7), JUNIT4 + 6, &[0, 1], None)],
        // Before 4.13 the instance is built ahead of the test's start. Subclasses override one of these or the other.
        b"org/junit/runners/BlockJUnit4ClassRunner" => {
            &[INSTANCE, Hook("methodBlock(", Around(JUNIT4 + 9), JUNIT4 + 8, &[], None)]
        }
        b"org/junit/internal/runners/JUnit4ClassRunner" | b"org/junit/internal/runners/TestClassMethodsRunner" => {
            &[INSTANCE]
        }
        b"org/junit/runners/model/RunnerBuilder" => {
            &[Hook("safeRunnerForClass(", Around(JUNIT4 + 11), JUNIT4 + 10, &[1], None)]
        }
        b"org/junit/platform/launcher/core/ExecutionListenerAdapter" => &[
            Hook("executionStarted(", Entry, PLATFORM + 1, &[0, 1], None),
            Hook("executionFinished(", Entry, PLATFORM + 2, &[0, 1, 2], None),
            Hook("executionSkipped(", Entry, PLATFORM + 3, &[0, 1], None),
        ],
        b"org/junit/jupiter/engine/descriptor/TestMethodTestDescriptor" => {
            &[Hook("prepare(", Around(PLATFORM + 5), PLATFORM + 4, &[], None)]
        }
        b"org/testng/internal/Invoker" => &[
            Hook(
                "invokeMethod(Ljava/lang/Object;Lorg/testng/ITestNGMethod;[Ljava/lang/Object;I",
                Around(TESTNG + 3),
                TESTNG + 2,
                &[1, 2],
                Some(4),
            ),
            Hook("runTestListeners(Lorg/testng/ITestResult;)", Entry, TESTNG + 4, &[1], None),
            NG_CONFIGURATION,
        ],
        b"org/testng/internal/TestInvoker" | b"org/testng/internal/invokers/TestInvoker" => {
            &[NG_TEST, Hook("runTestResultListener(", Entry, TESTNG + 4, &[1], None)]
        }
        b"org/testng/internal/ConfigInvoker" | b"org/testng/internal/invokers/ConfigInvoker" => &[NG_CONFIGURATION],
        b"org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate" => {
            &[Hook("loadContext(", Around(4), 3, &[], None)]
        }
        b"org/apache/maven/surefire/testset/TestRequest" | b"org/apache/maven/surefire/api/testset/TestRequest" => {
            &[Hook("<init>(", Return, SUREFIRE + 1, &[0], None)]
        }
        _ => &[],
    }
}

pub fn is_hooked(class: &[u8]) -> bool {
    !hooks_of(class).is_empty()
}

/// The class with its hooks.
pub fn hook(class: &ClassFile) -> Result<Vec<u8>, Error> {
    let mut editor = ClassEditor::new(class);
    for (position, method) in class.methods.iter().enumerate().filter(|(_, method)| !method.is(access::BRIDGE)) {
        let signature = [method.name, method.descriptor].concat();
        if let Some(hook) = hooks_of(class.name).iter().find(|hook| signature.starts_with(hook.0.as_bytes()))
            && let Some(code) = class.code(method)?
        {
            let splice = splice(&mut editor, hook, method, &code)?;
            editor.splice(position, &code, &splice)?;
        }
    }
    Ok(editor.finish().unwrap_or_else(|| class.bytes.to_vec()))
}

fn splice(
    editor: &mut ClassEditor,
    hook: &Hook,
    method: &Member,
    code: &suitescope_classfile::Code,
) -> Result<Splice, Error> {
    let &Hook(_, when, event, references, number) = hook;
    let load = |asm: Asm, index| match references.get(index) {
        Some(&slot) => asm.local(ALOAD, slot),
        None => asm.op(ACONST_NULL),
    };
    let arguments = (0..3).fold(Asm::default(), load);
    let arguments = match number {
        Some(slot) => arguments.local(ILOAD, slot),
        None => arguments.op(ICONST_0),
    };
    let call = calls::event(editor, arguments, event)?;
    let mut splice = Splice { stack: 5, ..Splice::default() };
    match when {
        When::Entry => splice.prologue = call,
        When::Return => splice.add_before_returns(code, &call),
        When::Around(end) => {
            let mut exit = |first| calls::event(editor, Asm(vec![first, ACONST_NULL, ACONST_NULL, ICONST_0]), end);
            let returns_object = descriptor::class_in(descriptor::return_type(method.descriptor)).is_some();
            splice.prologue = call;
            splice.add_before_returns(code, &exit(if returns_object { DUP } else { ACONST_NULL })?);
            splice.on_throw = Some(exit(DUP)?);
        }
    }
    Ok(splice)
}
