//! What the methods on a thread's stack say about a read: whether it is one, and who else it serves.

use suitescope_recording::Access;

const JDK: &[&str] = &["java/", "javax/", "jdk/", "sun/", "com/sun/"];

/// They start tests and report on them. The files that they read for themselves differ from run to run.
const TOOLS: &[&str] = &[
    "com/intellij/rt/",
    "dev/suitescope/runner/",
    "net/rubygrapefruit/",
    "org/apache/maven/",
    "org/codehaus/plexus/",
    "org/gradle/",
    "org/jacoco/",
    "sun/launcher/",
    "worker/org/gradle/",
];

/// Its listeners write reports from within the frameworks' calls.
const SUREFIRE: &[&str] = &["org/apache/maven/plugin/surefire/", "org/apache/maven/surefire/"];

/// Surefire calls a test framework through this, also in Maven's own JVM.
const PROVIDER: &str = "org/apache/maven/surefire/booter/ProviderFactory";

/// They read a file once, and keep the result for the life of the JVM.
const CACHES: &[&str] = &[
    "ch/qos/logback/",
    "java/util/ResourceBundle",
    "java/util/ServiceLoader",
    "java/util/logging/LogManager",
    "org/apache/commons/logging/",
    "org/apache/log4j/",
    "org/apache/logging/log4j/",
    "org/jboss/logmanager/",
    "org/slf4j/",
    "org/springframework/boot/logging/",
    "org/springframework/core/io/support/SpringFactoriesLoader",
    "org/tinylog/",
];

/// They read class files for their declarations and annotations.
const SCANNERS: &[&str] = &["org/hibernate/boot/archive/", "org/springframework/core/type/classreading/"];

/// What is kept of a method on a stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    owner: Owner,
    job: Job,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Owner {
    Jdk,
    Tool,
    Surefire,
    /// Surefire's way into a test framework.
    Provider,
    /// The project, or a library.
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Job {
    LoadingAClass,
    Caching,
    Scanning,
    /// It asks for a file's size, which the JDK's native cannot tell from looking for the file.
    Sizing,
    /// It is `ZipFile`, whose own hooks tell which entries are read.
    Unzipping,
    #[default]
    Other,
}

impl Frame {
    /// `is_loader` and `is_projects` say whether the class is a class loader, or the project's. They are seldom asked.
    pub fn of(class: &str, method: &str, is_loader: impl Fn() -> bool, is_projects: impl Fn() -> bool) -> Self {
        let frame = Self { owner: owner_of(class), job: job_of(class, method, is_loader) };
        // The project may itself be a build's plugin or a logger. Its static initialisers have scopes of their own.
        let is_in_doubt =
            matches!(frame.owner, Owner::Tool | Owner::Surefire) || matches!(frame.job, Job::Caching | Job::Scanning);
        if is_in_doubt && is_projects() { Self::default() } else { frame }
    }
}

fn is_among(class: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| class.starts_with(prefix))
}

fn owner_of(class: &str) -> Owner {
    if class.starts_with(PROVIDER) {
        Owner::Provider
    } else if is_among(class, SUREFIRE) {
        Owner::Surefire
    } else if is_among(class, TOOLS) {
        Owner::Tool
    } else if is_among(class, JDK) {
        Owner::Jdk
    } else {
        Owner::Other
    }
}

fn job_of(class: &str, method: &str, is_loader: impl Fn() -> bool) -> Job {
    match (class, method) {
        (_, "loadClass" | "findClass" | "defineClass" | "findClassOnClassPathOrNull") if is_loader() => {
            Job::LoadingAClass
        }
        // Whoever first asks a jar for anything has its manifest checked for a class path.
        ("java/util/jar/JarFile", "checkForSpecialAttributes") => Job::LoadingAClass,
        ("java/nio/file/Files", "size") => Job::Sizing,
        (_, "<clinit>") => Job::Caching,
        _ if class.starts_with("java/util/zip/ZipFile") => Job::Unzipping,
        _ if is_among(class, CACHES) => Job::Caching,
        _ if is_among(class, SCANNERS) => Job::Scanning,
        _ => Job::Other,
    }
}

/// A stack, or its top, with the innermost method first.
pub struct Callers(pub Vec<Frame>);

impl Callers {
    fn have(&self, job: Job) -> bool {
        self.0.iter().any(|frame| frame.job == job)
    }

    pub fn load_a_class(&self) -> bool {
        self.have(Job::LoadingAClass)
    }

    pub fn open_a_zip_file(&self) -> bool {
        self.have(Job::Unzipping)
    }

    pub fn ask_for_a_size(&self) -> bool {
        self.have(Job::Sizing)
    }

    /// Whether what is read serves later tests too. A weaver reads its settings while the first class loads.
    pub fn keep_the_result(&self) -> bool {
        self.have(Job::Caching) || self.load_a_class()
    }

    /// Whether a tool acts for itself. Tests may use Maven or Gradle as a library, and may run the JDK's code on a thread.
    pub fn are_a_tool_alone(&self) -> bool {
        let mut owners = self.0.iter().map(|frame| frame.owner).filter(|&owner| owner != Owner::Jdk);
        match owners.next() {
            Some(Owner::Surefire) => true,
            Some(Owner::Tool | Owner::Provider) => owners.all(|owner| owner != Owner::Other),
            _ => false,
        }
    }

    pub fn are_inside_surefire(&self) -> bool {
        self.0.iter().any(|frame| frame.owner == Owner::Provider)
    }

    /// How much of a class file they see.
    pub fn access_to_class_file(&self, access: Access) -> Access {
        if access == Access::Opened && self.have(Job::Scanning) { Access::Outlined } else { access }
    }
}
