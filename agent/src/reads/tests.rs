//! Which of the JDK's doings become reads, and whose.

use std::fs;
use std::path::PathBuf;

use suitescope_recording::{Access, Options, Place, Record, Recording, ScopeId, files_in};

use super::{Frame, Reading, Reads, Thread};
use crate::log::Log;
use crate::project::Project;
use crate::project::paths::resolved;

const TEST: &str = "a/CartTest.adds";
const FILES: [&str; 4] =
    ["data/a.txt", "target/classes/a/Cart.class", "target/shop.jar", "target/test-classes/a/CartTest.class"];

/// Its stack is the words of a text, innermost first. The word `building` stands for Maven's JVM between executions.
struct Scripted<'s> {
    stack: &'s str,
    project: &'s Project,
}

impl Thread for Scripted<'_> {
    fn frames(&self, depth: usize) -> Vec<Frame> {
        let methods = self.stack.split(' ').filter_map(|word| word.split_once('.')).take(depth);
        let frame = |(class, method): (&str, &str)| {
            Frame::of(class, method, || class.ends_with("Loader"), || self.project.has_class(class))
        };
        methods.map(frame).collect()
    }

    fn scope(&self) -> Option<ScopeId> {
        Some(1)
    }

    fn is_building(&self) -> bool {
        self.stack.contains("building")
    }
}

/// Each step is `VERB PATH by STACK`, in a project that has [`FILES`]. Expects the records.
#[track_caller]
fn check(steps: &[&str], expected: &[&str]) {
    let temporary = tempfile::tempdir().unwrap();
    let base = resolved(temporary.path());
    for file in FILES.map(|file| base.join(file)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "old").unwrap();
    }
    let (program, tests) = (vec![base.join("target/classes")], vec![base.join("target/test-classes")]);
    let options = Options { dir: base.join("results/.scratch/run-1"), program, tests, ..Options::default() };
    let log = Log::new(options.dir.clone());
    let (project, reads) = (Project::new(&options, &log).unwrap(), Reads::new(&options, base.clone()));
    for step in steps {
        let (action, stack) = step.split_once(" by ").unwrap_or((step, TEST));
        let reading =
            Reading { reads: &reads, project: &project, log: &log, thread: Scripted { stack, project: &project } };
        let (verb, path) = action.split_once(' ').unwrap();
        act(&reading, verb, path, base.join(path));
    }
    log.publish();
    let recording = Recording::open(&files_in(&options.dir).unwrap()[0]).unwrap();
    let lines: Vec<_> = recording.records().filter_map(|record| describe(record, base.to_str().unwrap())).collect();
    assert_eq!(lines, expected);
}

fn act(reading: &Reading<Scripted>, verb: &str, path: &str, file: PathBuf) {
    match (verb, path.split_once('!')) {
        ("open", None) => reading.file(path, Access::Opened),
        ("open", Some((archive, entry))) => reading.archive(archive, Some(entry), Access::Opened),
        ("stat", _) => reading.attributes(path),
        _ => {
            let writing = reading.writes(path, verb == "update");
            match verb {
                "mkdir" => fs::create_dir(file).unwrap(),
                "truncate" => fs::write(file, "").unwrap(),
                _ => {}
            }
            if let Some(writing) = writing {
                reading.wrote(writing);
            }
        }
    }
}

fn describe(record: Record, base: &str) -> Option<String> {
    let Record::Read { scope, place, access } = record else { return None };
    let name = match place {
        Place::Path(path) => path.replace(&format!("{base}/"), ""),
        Place::Packed(entry) => format!("!{entry}"),
    };
    Some(format!("{access:?} {name}{}", if scope.is_some() { "" } else { " for all" }))
}

#[test]
fn a_read_is_recorded_once_however_its_path_is_spelled() {
    check(&["open data/a.txt", "open ./target/../data/a.txt", "stat none"], &["Opened data/a.txt", "LookedFor none"]);
}

#[test]
fn opening_a_folder_lists_it() {
    check(&["open data"], &["Listed data"]);
}

#[test]
fn a_files_size_depends_on_its_bytes() {
    check(&["stat data/a.txt by java/nio/file/Files.size"], &["Opened data/a.txt"]);
}

#[test]
fn the_results_and_the_build_tools_jars_are_no_input() {
    check(&["open results/profile", "open .gradle/worker.jar!x", "open target/surefire/surefirebooter7.jar!x"], &[]);
}

#[test]
fn what_the_jvm_created_or_truncated_is_no_input() {
    check(&["truncate new", "open new", "truncate data/a.txt", "open data/a.txt", "mkdir out", "stat out/x"], &[]);
}

#[test]
fn what_it_only_added_to_or_updated_is() {
    check(&["append data/a.txt", "open data/a.txt"], &["Opened data/a.txt"]);
    check(&["update data/a.txt"], &["Opened data/a.txt"]);
}

#[test]
fn a_class_loaders_reading_of_a_class_is_no_read() {
    check(&["open target/classes/a/Cart.class by java/net/URLClassLoader.findClass a/CartTest.adds"], &[]);
}

#[test]
fn another_method_of_that_name_reads() {
    check(&["open target/classes/a/Cart.class by bcel/Repository.loadClass"], &["Opened target/classes/a/Cart.class"]);
}

#[test]
fn a_scanner_outlines_a_class_and_hides_no_later_opening() {
    let scan = "open target/shop.jar!a/Cart.class by org/springframework/core/type/classreading/Reader.read";
    check(
        &[scan, scan, scan, scan, scan, "open target/shop.jar!a/Cart.class"],
        &["Outlined !a/Cart.class", "Opened !a/Cart.class"],
    );
}

#[test]
fn what_a_library_caches_is_read_for_all() {
    for cache in ["lib/Config.<clinit>", "java/util/ResourceBundle.getBundle", "org/slf4j/LoggerFactory.bind"] {
        let step = format!("open data/a.txt by {cache} {TEST}");
        check(&["open data/a.txt", &step], &["Opened data/a.txt", "Opened data/a.txt for all"]);
    }
}

#[test]
fn the_projects_own_initialiser_keeps_its_read() {
    check(&["open data/a.txt by a/Cart.<clinit> a/CartTest.adds"], &["Opened data/a.txt"]);
}

#[test]
fn a_tool_reads_for_itself_unless_a_test_called_it() {
    check(&["open data/a.txt by java/io/File.exists org/gradle/Worker.run"], &[]);
    check(&["open data/a.txt by org/gradle/ProjectBuilder.build a/CartTest.adds"], &["Opened data/a.txt"]);
    check(&["open data/a.txt by java/lang/Thread.run"], &["Opened data/a.txt"]);
}

#[test]
fn surefire_reads_for_itself_even_as_a_frameworks_listener() {
    check(
        &["stat target by java/io/File.mkdirs org/apache/maven/plugin/surefire/Report.write org/junit/Notifier.fire"],
        &[],
    );
}

#[test]
fn mavens_own_jvm_reads_for_tests_only_inside_surefire_and_what_it_builds_is_input() {
    let discovery =
        "open data/a.txt by org/junit/Launcher.create org/apache/maven/surefire/booter/ProviderFactory.invoke building";
    check(
        &[
            "stat data by plugin/Mojo.execute building",
            "truncate data/a.txt by plugin/Mojo.execute building",
            discovery,
        ],
        &["Opened data/a.txt"],
    );
}

#[test]
fn the_projects_jar_is_read_by_entry_and_another_archive_whole() {
    check(
        &["open target/shop.jar by java/util/zip/ZipFile.<init>", "open target/shop.jar!a/", "open data/b.zip!a"],
        &["Opened !a", "Opened data/b.zip"],
    );
}
