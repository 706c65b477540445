//! The options of a JVM for trials. Ours only make it quicker or more like a fresh one, and give way to the build's.

use std::env;
use std::path::Path;

use suitescope_builds::project::is_jacoco;
use suitescope_profile::Module;

const ALWAYS: [&str; 5] = [
    // A warm JVM would drop the messages and traces that a fresh one gives.
    "-XX:-OmitStackTraceInFastThrow",
    // Weaving makes methods longer.
    "-XX:-DontCompileHugeMethods",
    // The switch's methods are too long for the first compiler to inline by itself, and a call at each site makes a hot loop
    // ten times slower.
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=inline,dev.suitescope.runner.Switch::*",
    "-XX:-UsePerfData",
];
/// Each JVM has one core, for which the other collectors' threads would only compete. What outlives one collection is an
/// endless mutant's hoard, which is not worth copying twice.
const ONE_CORE_COLLECTOR: [&str; 2] = ["-XX:+UseSerialGC", "-XX:MaxTenuringThreshold=0"];
/// The optimising compiler would not earn its time back.
const QUICK_COMPILER: &str = "-XX:TieredStopAtLevel=1";
/// The properties by which builds tell tests where they run.
const WORKDIR_PROPERTIES: [&str; 2] = ["-Dbasedir=", "-Duser.dir="];

/// Those that come before the module's own.
pub(super) fn ours(module: &Module, is_short_lived: bool) -> Vec<String> {
    let collector = ONE_CORE_COLLECTOR.into_iter().filter(|_| !chooses_collector(module));
    ALWAYS.into_iter().chain(collector).chain(is_short_lived.then_some(QUICK_COMPILER)).map(String::from).collect()
}

/// The module's own, for a JVM that runs in other folders.
pub(super) fn moved(module: &Module, workdir: &Path, temporary: &Path) -> Vec<String> {
    let moved = |option: &String| {
        let is_workdir = |name: &&str| option.strip_prefix(name).is_some_and(|it| Path::new(it) == module.workdir);
        let name = WORKDIR_PROPERTIES.into_iter().find(is_workdir);
        name.map_or(option.clone(), |name| format!("{name}{}", workdir.display()))
    };
    // What mutants cover must not end up in the project's own report.
    let options = module.jvm_args.iter().filter(|option| !is_jacoco(option)).map(moved);
    options.chain([format!("-Djava.io.tmpdir={}", temporary.display())]).collect()
}

/// A JVM refuses to start with two.
fn chooses_collector(module: &Module) -> bool {
    let variables = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"].into_iter().flat_map(env::var);
    let of_build = module.jvm_args.iter().chain(module.environment.iter().map(|(_, value)| value)).cloned();
    let may_choose = |word: &str| word.starts_with("-XX:+Use") && word.ends_with("GC") || word.starts_with('@');
    variables.chain(of_build).any(|options| options.split_whitespace().any(may_choose))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module(options: &[&str]) -> Module {
        Module { workdir: "/p".into(), jvm_args: options.iter().map(|&it| it.into()).collect(), ..Module::default() }
    }

    #[test]
    fn the_builds_own_collector_is_the_only_one() {
        assert!(!ours(&module(&["-XX:+UseG1GC"]), false).concat().contains("SerialGC"));
    }

    #[test]
    fn the_projects_folder_gives_way_to_its_copy_and_jacoco_is_left_out() {
        let module = module(&["-Dbasedir=/p", "-Duser.dir=/q", "-javaagent:jacocoagent.jar", "-javaagent:mockito.jar"]);
        let expected = ["-Dbasedir=/copy", "-Duser.dir=/q", "-javaagent:mockito.jar", "-Djava.io.tmpdir=/t"];
        assert_eq!(moved(&module, Path::new("/copy"), Path::new("/t")), expected);
    }
}
