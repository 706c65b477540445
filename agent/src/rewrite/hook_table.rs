//! The table of hooks: the methods of the test frameworks that tell the shim what is running.
//!
//! To record another framework, add its rows here, and a class to `java-shim/runtime` with the handlers that they name.
//! The build script compiles this file too, to generate the shim's dispatch, so it uses nothing else of the crate.

use Argument::{Int, Object};

/// Classes that get the same hooks, by their internal names.
pub struct Hooked {
    pub classes: &'static [&'static str],
    pub hooks: &'static [Hook],
}

pub struct Hook {
    /// The method's name, and as much of its descriptor as tells it from its overloads in every release.
    pub method: &'static str,
    pub on_entry: Option<Handler>,
    pub on_return: Option<Handler>,
    pub on_throw: Option<Handler>,
}

/// A static method of the shim. It declares each reference as an `Object`, and takes at most three, and one int.
#[derive(Clone, Copy)]
pub struct Handler {
    /// As `Class.method`.
    pub name: &'static str,
    pub arguments: &'static [Argument],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The reference in this slot of the hooked method's locals.
    Object(u16),
    /// The int in this slot.
    Int(u16),
    /// What the method returns or throws; null if it returns no object. It must come first.
    Result,
}

const THIS: Argument = Object(0);

/// The rewriter adds these two to the project's own classes, and passes the class's name in place of a local.
pub const INITIALIZER_BEGINS: Handler = call("Initializers.begins", &[Object(0)]);
pub const INITIALIZER_ENDS: Handler = call("Initializers.ends", &[Argument::Result, Object(0)]);

const TABLE: &[&[Hooked]] = &[JUNIT3, JUNIT4, PLATFORM, TESTNG, SPRING, SUREFIRE, ARCHIVES];

const JUNIT3: &[Hooked] = &[
    Hooked {
        classes: &["junit/framework/TestResult"],
        hooks: &[
            on_entry("startTest(", call("JUnit3.testBegins", &[THIS, Object(1)])),
            on_entry("addError(", call("JUnit3.testFails", &[THIS, Object(1), Object(2)])),
            on_entry("addFailure(", call("JUnit3.testFails", &[THIS, Object(1), Object(2)])),
            on_entry("endTest(", call("JUnit3.testEnds", &[THIS, Object(1)])),
        ],
    },
    Hooked {
        classes: &["junit/extensions/TestSetup"],
        hooks: &[around("run(", call("JUnit3.setupBegins", &[THIS, Object(1)]), call("JUnit3.setupEnds", &[]))],
    },
    Hooked {
        classes: &["junit/framework/TestSuite"],
        hooks: &[
            around(
                "createTest(",
                call("JUnit3.creationBegins", &[Object(0), Object(1)]),
                call("JUnit3.creationEnds", &[]),
            ),
            on_entry("exceptionToString(", call("JUnit3.creationFails", &[Object(0)])),
        ],
    },
    Hooked {
        classes: &["org/junit/internal/Throwables"],
        hooks: &[on_entry("getStacktrace(", call("JUnit3.creationFails", &[Object(0)]))],
    },
];

const JUNIT4: &[Hooked] = &[
    Hooked {
        classes: &["org/junit/runner/notification/RunNotifier"],
        hooks: &[
            // It throws, and starts nothing, if JUnit was asked to stop.
            on_return("fireTestStarted(", call("JUnit4.testBegins", &[THIS, Object(1)])),
            on_entry("fireTestFailure(", call("JUnit4.testFails", &[THIS, Object(1)])),
            on_entry("fireTestAssumptionFailed(", call("JUnit4.assumptionFails", &[THIS, Object(1)])),
            on_entry("fireTestFinished(", call("JUnit4.testEnds", &[THIS, Object(1)])),
            on_entry("fireTestIgnored(", call("JUnit4.testIsIgnored", &[THIS, Object(1)])),
        ],
    },
    Hooked {
        classes: &["org/junit/runners/ParentRunner"],
        hooks: &[around("run(", call("JUnit4.classBegins", &[THIS, Object(1)]), call("JUnit4.classEnds", &[]))],
    },
    // Before 4.13 the instance is built ahead of the test's start. Subclasses override one of these or the other.
    Hooked {
        classes: &["org/junit/runners/BlockJUnit4ClassRunner"],
        hooks: &[builds_junit4_instance("createTest()"), builds_junit4_instance("methodBlock(")],
    },
    Hooked {
        classes: &["org/junit/internal/runners/JUnit4ClassRunner", "org/junit/internal/runners/TestClassMethodsRunner"],
        hooks: &[builds_junit4_instance("createTest()")],
    },
    Hooked {
        classes: &["org/junit/runners/model/RunnerBuilder"],
        hooks: &[around(
            "safeRunnerForClass(",
            call("JUnit4.runnerBegins", &[Object(1)]),
            call("JUnit4.runnerEnds", &[]),
        )],
    },
];

const fn builds_junit4_instance(method: &'static str) -> Hook {
    around(method, call("JUnit4.instanceBegins", &[]), call("JUnit4.instanceEnds", &[]))
}

const PLATFORM: &[Hooked] = &[
    Hooked {
        classes: &["org/junit/platform/launcher/core/ExecutionListenerAdapter"],
        hooks: &[
            on_entry("executionStarted(", call("Platform.started", &[THIS, Object(1)])),
            on_entry("executionFinished(", call("Platform.finished", &[THIS, Object(1), Object(2)])),
            on_entry("executionSkipped(", call("Platform.skipped", &[THIS, Object(1)])),
        ],
    },
    Hooked {
        classes: &["org/junit/jupiter/engine/descriptor/TestMethodTestDescriptor"],
        hooks: &[around("prepare(", call("Platform.instanceBegins", &[]), call("Platform.instanceEnds", &[]))],
    },
];

const TESTNG: &[Hooked] = &[
    // Before version 7.
    Hooked {
        classes: &["org/testng/internal/Invoker"],
        hooks: &[
            around(
                "invokeMethod(Ljava/lang/Object;Lorg/testng/ITestNGMethod;[Ljava/lang/Object;I",
                call("TestNg.testBegins", &[Object(1), Object(2), Int(4)]),
                call("TestNg.testEnds", &[Argument::Result]),
            ),
            on_entry("runTestListeners(Lorg/testng/ITestResult;)", call("TestNg.resultIsKnown", &[Object(1)])),
            TESTNG_CONFIGURATION,
        ],
    },
    Hooked {
        classes: &["org/testng/internal/TestInvoker", "org/testng/internal/invokers/TestInvoker"],
        hooks: &[
            around(
                "invokeMethod(Lorg/testng/internal/",
                call("TestNg.invocationBegins", &[Object(1)]),
                call("TestNg.testEnds", &[Argument::Result]),
            ),
            on_entry("runTestResultListener(", call("TestNg.resultIsKnown", &[Object(1)])),
        ],
    },
    Hooked {
        classes: &["org/testng/internal/ConfigInvoker", "org/testng/internal/invokers/ConfigInvoker"],
        hooks: &[TESTNG_CONFIGURATION],
    },
];

const TESTNG_CONFIGURATION: Hook = around(
    "invokeConfigurationMethod(Ljava/lang/Object;Lorg/testng/ITestNGMethod;",
    call("TestNg.configurationBegins", &[Object(1), Object(2)]),
    call("TestNg.configurationEnds", &[Argument::Result]),
);

const SPRING: &[Hooked] = &[Hooked {
    classes: &["org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate"],
    hooks: &[around(
        "loadContext(",
        call("Spring.loadingBegins", &[]),
        call("Spring.loadingEnds", &[Argument::Result]),
    )],
}];

const SUREFIRE: &[Hooked] = &[Hooked {
    classes: &["org/apache/maven/surefire/testset/TestRequest", "org/apache/maven/surefire/api/testset/TestRequest"],
    hooks: &[on_return("<init>(", call("Surefire.executionBegins", &[THIS]))],
}];

/// The one class of the JDK that is rewritten.
pub const ZIP_FILE: &str = "java/util/zip/ZipFile";

const ARCHIVES: &[Hooked] = &[Hooked {
    classes: &[ZIP_FILE],
    hooks: &[
        on_entry("<init>(Ljava/io/File;ILjava/nio/charset/Charset;)", call("Archives.opens", &[Object(1)])),
        on_return("getEntry(Ljava/lang/String;", call("Archives.looksFor", &[Argument::Result, THIS, Object(1)])),
        on_entry("getInputStream(", call("Archives.reads", &[THIS, Object(1)])),
        lists_archive("entries("),
        lists_archive("stream("),
        // From JDK 9 on, `JarFile` lists by these.
        lists_archive("jarEntries("),
        lists_archive("jarStream("),
        lists_archive("entryNameStream("),
    ],
}];

const fn lists_archive(method: &'static str) -> Hook {
    on_entry(method, call("Archives.lists", &[THIS]))
}

const fn call(name: &'static str, arguments: &'static [Argument]) -> Handler {
    Handler { name, arguments }
}

const fn on_entry(method: &'static str, handler: Handler) -> Hook {
    Hook { method, on_entry: Some(handler), on_return: None, on_throw: None }
}

const fn on_return(method: &'static str, handler: Handler) -> Hook {
    Hook { method, on_entry: None, on_return: Some(handler), on_throw: None }
}

/// `ends` is called however the method ends. Its only argument can be the result, as a throw leaves no locals.
const fn around(method: &'static str, begins: Handler, ends: Handler) -> Hook {
    Hook { method, on_entry: Some(begins), on_return: Some(ends), on_throw: Some(ends) }
}

fn rows() -> impl Iterator<Item = &'static Hooked> {
    TABLE.iter().copied().flatten()
}

/// Empty for all but a few classes.
pub fn hooks_of(class: &[u8]) -> &'static [Hook] {
    rows().find(|row| row.classes.iter().any(|name| name.as_bytes() == class)).map_or(&[], |row| row.hooks)
}

/// Every mention of a handler.
pub fn handlers() -> impl Iterator<Item = &'static Handler> {
    let of_hooks = rows().flat_map(|row| row.hooks).flat_map(|hook| [&hook.on_entry, &hook.on_return, &hook.on_throw]);
    [&INITIALIZER_BEGINS, &INITIALIZER_ENDS].into_iter().chain(of_hooks.flatten())
}

impl Handler {
    /// The number by which rewritten code asks for it: the position of its first mention.
    pub fn event(&self) -> usize {
        handlers().position(|other| other.name == self.name).expect("every handler is in the table")
    }
}
