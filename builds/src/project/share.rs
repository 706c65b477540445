//! Works out what one task can leave out, and still run a module's chosen tests as the full build would.
//!
//! A task is only ever told what to leave out. So its own filters still hold, and a test that we do not know of runs.

use std::collections::HashSet;

use suitescope_classfile::ClassFilter;
use suitescope_profile::Selected;
use suitescope_profile::class_names::{enclosing, is_within, top_level};

use super::report::{Report, Task};
use super::test_classes::{Methods, TestClasses};
use crate::Result;

/// Which of a module's tests are to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    All,
    /// Where the build lets us order classes, they run in this order.
    Only(Vec<Selected>),
}

/// One task's part in a choice.
#[derive(Default)]
pub(super) struct Share<'a> {
    /// The classes that it starts.
    pub started: Vec<&'a str>,
    /// Its other classes.
    pub left_classes: Vec<&'a str>,
    /// The tests of the started classes that need not run.
    pub left_methods: Vec<Methods>,
    /// Whether `started` is in an order that somebody asked for.
    pub is_ordered: bool,
    /// Whether every test that is to run bears the name of a started class.
    pub is_flat: bool,
    /// Whether the user's globs leave a class out. That is an order, where a choice only saves time.
    pub is_filtered: bool,
}

impl<'a> Share<'a> {
    pub fn of(task: &'a Task, report: &Report, choice: &Choice, filter: &ClassFilter) -> Result<Self> {
        let admitted: Vec<&str> = task.classes.iter().map(String::as_str).filter(|it| admits(filter, it)).collect();
        let is_filtered = admitted.len() < task.classes.len();
        let narrowed = match choice {
            Choice::All => None,
            Choice::Only(tests) if tests.is_empty() => Some(Self::default()),
            Choice::Only(tests) => {
                let class_path = report.build.modules[task.module].class_path();
                let classes = TestClasses::open(&task.note.paths("tests"), &class_path)?;
                Narrowing { task, report, classes, admitted: &admitted, tests }.share()
            }
        };
        let share = narrowed.unwrap_or(Self { started: admitted, ..Self::default() });
        let started: HashSet<&str> = share.started.iter().copied().collect();
        let left_classes = task.classes.iter().map(String::as_str).filter(|class| !started.contains(class)).collect();
        Ok(Self { left_classes, is_filtered, ..share })
    }
}

/// Gradle starts nested classes by themselves, so they must go where their outer class goes.
fn admits(filter: &ClassFilter, class: &str) -> bool {
    enclosing(class).any(|it| filter.admits(it)) && !enclosing(class).any(|it| filter.excludes(it))
}

struct Narrowing<'a, 'b> {
    task: &'a Task,
    report: &'b Report,
    classes: TestClasses,
    /// The task's classes, after the user's globs.
    admitted: &'b [&'a str],
    tests: &'b [Selected],
}

impl<'a> Narrowing<'a, '_> {
    /// `None` if only running everything is sure to run these tests properly.
    fn share(&self) -> Option<Share<'a>> {
        let mut started = self.classes_to_start()?;
        if started.iter().any(|class| self.classes.is_testng(class)) {
            self.add_testng_prerequisites(&mut started)?;
        }
        // Filters may know an inherited test by the class that declares it, where it would be lost to the heir too.
        let inherited = self.classes.supertypes(&started);
        let mut share = Share { is_ordered: true, is_flat: true, ..Share::default() };
        for &class in &started {
            let methods = self.classes.methods_within(class);
            share.is_flat &= methods.len() == 1 && !self.classes.may_gather(class);
            if !inherited.contains(class) && !enclosing(class).any(|it| self.classes.must_run_whole(it)) {
                share.left_methods.extend(self.unchosen(class, methods));
            }
        }
        // Where a task starts an inner class by itself too, it has come up twice.
        share.left_methods.sort_by(|a, b| a.class.cmp(&b.class));
        share.left_methods.dedup_by(|a, b| a.class == b.class);
        Some(Share { started, ..share })
    }

    /// In the order of the choice. A class and those nested in it start together.
    fn classes_to_start(&self) -> Option<Vec<&'a str>> {
        let (mut started, mut seen) = (Vec::new(), HashSet::new());
        let mut needs_suites = false;
        for outermost in self.tests.iter().map(|test| top_level(&test.class)).filter(|class| seen.insert(*class)) {
            if self.is_started_by_any_task(outermost) {
                started.extend(self.admitted.iter().filter(|class| is_within(class, outermost)));
            } else if self.may_be_for_a_later_task(outermost) {
                needs_suites = true;
            } else {
                // An engine's id, or a class that runs in a way that we cannot see.
                return None;
            }
        }
        if needs_suites {
            self.add_where(&mut started, |class| self.classes.may_gather(class));
        }
        Some(started)
    }

    fn is_started_by_any_task(&self, outermost: &str) -> bool {
        let tasks = self.report.tasks.iter().filter(|task| task.module == self.task.module);
        tasks.flat_map(|task| &task.classes).any(|class| is_within(class, outermost))
    }

    /// Such a class runs in this task only if a suite gathers it.
    fn may_be_for_a_later_task(&self, class: &str) -> bool {
        let left_out = &self.report.build.modules[self.task.module].left_out;
        let scans_libraries = self.task.note.all("unfollowed").any(|setting| setting == "dependenciesToScan");
        !scans_libraries && (ClassFilter::new(&[], left_out).excludes(class) || self.classes.is_elsewhere(class))
    }

    /// `None` where a test may depend on tests of any other class.
    fn add_testng_prerequisites(&self, started: &mut Vec<&'a str>) -> Option<()> {
        self.add_where(started, |class| self.classes.serves_others(class));
        let others: Vec<&str> = self.admitted.iter().copied().filter(|class| !started.contains(class)).collect();
        // Those that start may still lose methods, so they count as others to each other.
        let has_prerequisites = |class: &&str| {
            let rest: Vec<&str> = others.iter().chain(started.iter()).copied().filter(|it| it != class).collect();
            self.classes.may_depend_on(class, &rest)
        };
        if started.iter().any(has_prerequisites) { None } else { Some(()) }
    }

    fn add_where(&self, started: &mut Vec<&'a str>, is_needed: impl Fn(&str) -> bool) {
        for &class in self.admitted {
            if !started.contains(&class) && is_needed(class) {
                started.push(class);
            }
        }
    }

    /// Those of a started class's `methods` that can be left out.
    fn unchosen(&self, class: &str, mut methods: Vec<Methods>) -> Vec<Methods> {
        let chosen: Vec<&Selected> =
            self.tests.iter().filter(|test| top_level(&test.class) == top_level(class)).collect();
        // It was not chosen but is needed, or it has tests that only its engine can name.
        if chosen.is_empty() || chosen.iter().any(|test| is_within(&test.class, class) && !is_listed(test, &methods)) {
            return Vec::new();
        }
        for test in chosen {
            match &test.methods {
                None => methods.retain(|inner| !is_within(&inner.class, &test.class)),
                // In each of the classes, as Gradle also tries a method's name on the class around it.
                Some(names) => {
                    for inner in &mut methods {
                        inner.names.retain(|name| !names.contains(name));
                    }
                }
            }
        }
        methods.retain(|inner| !inner.names.is_empty());
        methods
    }
}

/// Whether the class files show every test that was asked for by name.
fn is_listed(test: &Selected, methods: &[Methods]) -> bool {
    let listed = methods.iter().find(|inner| inner.class == test.class);
    test.methods.iter().flatten().all(|name| listed.is_some_and(|inner| inner.names.contains(name)))
}

#[cfg(test)]
mod tests {
    use suitescope_notes::Note;
    use suitescope_specimens::{Compiled, java};

    use super::*;

    fn shop() -> Compiled {
        java(
            r#"
            import org.junit.jupiter.api.*;
            class CartTest {
                @Test void adds() {}
                @Test void totals() {}
                @Nested class Empty { @Test void isFree() {} @Test void hasNoFirst() {} }
            }
            class TaxTest { @Test void rounds() {} @Test void exempts() {} }
            class VatTest extends TaxTest {}
            class CartIT { @Test void ships() {} }
            class Gathered { @org.junit.Test public void passes() {} }
            @org.junit.runner.RunWith(org.junit.runners.Suite.class)
            class RunnerTest { @org.junit.Test public void one() {} @org.junit.Test public void two() {} }
        "#,
        )
    }

    /// `chosen` has `Class` and `Class#method` words, and `!GLOB` for the user's excludes. `expected` has the started
    /// classes, and after a minus each method that is left out.
    #[track_caller]
    fn check(classes: Compiled, chosen: &str, expected: &str) {
        let task = format!("kind\ttests\nfolder\t/shop\ntests\t{}", classes.folder.display());
        let notes = [Note::parse("kind\tproject\nfolder\t/shop\nhas-failsafe\ttrue"), Note::parse(&task)];
        let report = Report::new(&notes).unwrap();
        let (mut tests, mut excludes) = (Vec::new(), Vec::new());
        for word in chosen.split_whitespace() {
            match (word.strip_prefix('!'), word.split_once('#')) {
                (Some(glob), _) => excludes.push(glob.to_owned()),
                (None, Some((class, method))) => tests.push(Selected::method(class, method)),
                (None, None) => tests.push(Selected::whole(word)),
            }
        }
        let share = Share::of(&report.tasks[0], &report, &Choice::Only(tests), &ClassFilter::new(&[], &excludes));
        let Share { started, left_methods, .. } = share.unwrap();
        let mut words: Vec<String> = started.into_iter().map(String::from).collect();
        for Methods { class, names } in left_methods {
            words.extend(names.iter().map(|name| format!("-{class}#{name}")));
        }
        assert_eq!(words.join(" "), expected);
    }

    #[test]
    fn an_empty_choice_starts_nothing() {
        check(shop(), "", "");
    }

    #[test]
    fn classes_start_in_the_order_of_the_choice() {
        check(shop(), "VatTest#rounds CartTest", "VatTest CartTest -VatTest#exempts");
    }

    #[test]
    fn an_inner_class_runs_through_its_outer_one() {
        check(shop(), "CartTest$Empty#isFree", "CartTest -CartTest#adds -CartTest#totals -CartTest$Empty#hasNoFirst");
        check(shop(), "CartTest$Empty CartTest#adds", "CartTest -CartTest#totals");
    }

    #[test]
    fn a_name_that_the_class_file_lacks_runs_the_whole_class() {
        check(shop(), "TaxTest#rounds-half-up", "TaxTest");
    }

    #[test]
    fn a_class_with_a_runner_runs_whole() {
        check(shop(), "RunnerTest#one", "RunnerTest");
    }

    #[test]
    fn a_class_runs_whole_beside_its_heir() {
        check(shop(), "TaxTest#rounds VatTest#exempts", "TaxTest VatTest -VatTest#rounds");
    }

    #[test]
    fn a_test_that_no_task_starts_runs_everything() {
        check(shop(), "cucumber", "CartTest RunnerTest TaxTest VatTest");
        check(shop(), "Gathered#passes", "CartTest RunnerTest TaxTest VatTest");
    }

    #[test]
    fn a_later_tasks_test_runs_only_what_may_gather_it() {
        check(shop(), "CartIT#ships", "RunnerTest");
    }

    #[test]
    fn the_users_globs_hold_whatever_is_chosen() {
        check(shop(), "TaxTest CartTest !Tax*", "CartTest");
        check(shop(), "cucumber !*a*Test", "RunnerTest");
    }

    fn testng() -> Compiled {
        java(
            r#"
            package a;
            import org.testng.annotations.*;
            @interface After { String dependsOnMethods(); }
            class ServerTest { @BeforeSuite public void starts() {} }
            class PlainTest { @Test public void one() {} @Test public void two() {} }
            class ChainTest { @Test public void opens() {} @Test @After(dependsOnMethods = "opens") public void reads() {} }
            class FarTest { @Test @After(dependsOnMethods = "a.PlainTest.one") public void follows() {} }
        "#,
        )
    }

    #[test]
    fn testngs_fixtures_for_the_whole_suite_run_too() {
        check(testng(), "a.PlainTest#one", "a.PlainTest a.ServerTest -a.PlainTest#two");
    }

    #[test]
    fn a_testng_test_runs_with_those_that_it_depends_on() {
        check(testng(), "a.ChainTest#reads", "a.ChainTest a.ServerTest");
        check(testng(), "a.FarTest#follows", "a.ChainTest a.FarTest a.PlainTest a.ServerTest");
    }
}
