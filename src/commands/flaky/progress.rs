//! Shows a search's progress: a line for each step of the build, and on a terminal a bar under it.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use suitescope_builds::Step;
use suitescope_order::Phase;
use suitescope_pipeline::flaky::Event;

use crate::terminal::{FAINT, count, say, text};

pub struct Display(ProgressBar);

impl Display {
    pub fn new() -> Self {
        let bar = ProgressBar::new(0).with_style(style("{spinner} {elapsed}"));
        bar.enable_steady_tick(Duration::from_millis(120));
        Self(bar)
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Step(step) => {
                let mut log = String::new();
                if let Step::Testing { log: path, .. } = &step {
                    log = format!("; its output goes to {}", path.display());
                    self.0.set_style(
                        style("{spinner} {elapsed} [{bar:20}] {pos}/{len} {wide_msg}").progress_chars("=> "),
                    );
                }
                self.0.suspend(|| say(format_args!("{}{FAINT}{}{FAINT:#}", text(&step.to_string()), text(&log))));
            }
            Event::Recording(progress) => {
                self.set(progress.classes_done, progress.classes_total, "classes recorded", progress.tests_done);
            }
            Event::Searching { progress, test_runs } => {
                let what = match progress.phase {
                    Phase::WholeOrders => "orders of the whole suite",
                    Phase::AimedOrders => "orders aimed at shared state",
                    Phase::Alone => "suspects run alone",
                    Phase::Shrinking => "suspects examined",
                    Phase::Confirming => "suspects run after a known cause",
                };
                self.set(progress.done, progress.total, what, test_runs as usize);
            }
        }
    }

    fn set(&self, done: usize, total: usize, what: &str, test_runs: usize) {
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
        self.0.set_message(format!("{what}; {} so far", count(test_runs, "test run")));
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
