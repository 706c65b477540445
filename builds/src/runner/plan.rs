//! Turns a job's choice of tests into orders for the runner.

use std::collections::{BTreeSet, HashSet};

use crossbeam_channel::Receiver;

use suitescope_profile::Module;

use super::Job;
use crate::discover::{Framework, TestClass, discover};
use crate::filter::test_filter;
use crate::{ClassPath, Result};

/// What one order runs: a class, or all of TestNG's classes.
pub(super) struct Unit {
    pub framework: Framework,
    pub classes: Vec<String>,
}

impl Unit {
    pub fn order(&self) -> String {
        let framework = match self.framework {
            Framework::JUnit3 => "junit3",
            Framework::JUnit4 => "junit4",
            Framework::Platform => "platform",
            Framework::TestNg => "testng",
        };
        line(&format!("run\t{framework}"), &self.classes)
    }
}

pub(super) struct Plan {
    /// What each new JVM is told first.
    pub settings: String,
    pub class_path: ClassPath,
    pub needs_platform: bool,
    units: Receiver<Unit>,
    class_count: usize,
}

impl Plan {
    pub fn new(job: &Job) -> Result<Self> {
        let (module, class_path) = (job.module, ClassPath::open(job.class_path)?);
        let (known, filter) = (discover(&module.tests, &class_path)?, test_filter(module));
        let (mut whole, mut only) = (BTreeSet::new(), BTreeSet::new());
        for selected in job.classes {
            match &selected.methods {
                None => drop(whole.insert(selected.class.clone())),
                Some(methods) => only.extend(methods.iter().map(|method| format!("{}#{method}", selected.class))),
            }
        }
        only.extend(whole.iter().cloned());

        // A class that cannot run by itself is looked for in every class that may hold it.
        let named: HashSet<&str> = job.classes.iter().map(|selected| selected.class.as_str()).collect();
        let is_named = |class: &TestClass| named.contains(class.name.as_str());
        let has_strays = known.iter().filter(|class| is_named(class)).count() < named.len();
        let runs = |class: &&TestClass| is_named(class) || has_strays && class.hosts && filter.admits(&class.name);
        let mut units = Vec::new();
        let mut test_ng = Unit { framework: Framework::TestNg, classes: Vec::new() };
        for class in known.iter().filter(runs) {
            for &framework in class.frameworks.iter().filter(|framework| framework.runs_in(module)) {
                match framework {
                    Framework::TestNg => test_ng.classes.push(class.name.clone()),
                    _ => units.push(Unit { framework, classes: vec![class.name.clone()] }),
                }
            }
        }
        if !test_ng.classes.is_empty() {
            let fixtures =
                known.iter().filter(|class| class.only_fixtures && !runs(class) && !filter.excludes(&class.name));
            test_ng.classes.extend(fixtures.map(|class| class.name.clone()));
            units.push(test_ng);
        }

        let is_elsewhere =
            |class: &&TestClass| is_named(class) || filter.admits(&class.name) || filter.excludes(&class.name);
        let settings = [
            line("elsewhere", known.iter().filter(is_elsewhere).map(|class| &class.name)),
            line("whole", &whole),
            line("only", &only),
            line("tag-include", &module.tag_include),
            line("tag-exclude", &module.tag_exclude),
            line("tag-rules", &[tag_rules(module, &class_path).into()]),
            line("engine-include", &module.engine_include),
            line("engine-exclude", &module.engine_exclude),
            line("suite-files", &module.suite_files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>()),
            line("method-include", &module.method_include),
            line("method-exclude", &module.method_exclude),
        ];
        let needs_platform = units.iter().any(|unit| unit.framework == Framework::Platform);
        let class_count = units.iter().map(|unit| unit.classes.len()).sum();
        let (queue, waiting) = crossbeam_channel::unbounded();
        units.into_iter().try_for_each(|unit| queue.send(unit)).expect("the receiver is at hand");
        Ok(Self { settings: settings.concat(), class_path, needs_platform, units: waiting, class_count })
    }

    pub fn next(&self) -> Option<Unit> {
        self.units.try_recv().ok()
    }

    pub fn remaining(&self) -> usize {
        self.units.len()
    }

    pub fn class_count(&self) -> usize {
        self.class_count
    }
}

/// Surefire matches a JUnit 4 category by any ending of its name, unless it leaves that to the Platform's tags.
fn tag_rules(module: &Module, class_path: &ClassPath) -> &'static str {
    let has_vintage = class_path.find("org.junit.vintage.engine.VintageTestEngine").is_some();
    if module.surefire.is_some() && !has_vintage { "surefire" } else { "exact" }
}

/// A word, then its values, with tabs between.
pub(super) fn line<'a>(word: &str, values: impl IntoIterator<Item = &'a String>) -> String {
    let values = values.into_iter().flat_map(|value| ["\t".into(), value.replace(['\t', '\n', '\r'], " ")]);
    [word.to_owned()].into_iter().chain(values).chain(["\n".into()]).collect()
}
