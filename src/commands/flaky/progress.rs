//! Shows a search's progress: a line for each step of the build, and on a terminal a bar under it.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use suitescope_builds::Step;
use suitescope_order::Phase;
use suitescope_pipeline::flaky::Event;

use crate::terminal::{FAINT, count, say, text};

/// Where there is no terminal, as in CI, a line is written this often instead.
const LINE_EVERY: Duration = Duration::from_secs(30);

pub struct Display {
    bar: ProgressBar,
    last_line: Mutex<Instant>,
}

impl Display {
    pub fn new() -> Self {
        let bar = ProgressBar::new(0).with_style(style("{spinner} {elapsed}"));
        bar.enable_steady_tick(Duration::from_millis(120));
        Self { bar, last_line: Mutex::new(Instant::now()) }
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Step(step) => {
                let mut log = String::new();
                if let Step::Testing { log: path, .. } = &step {
                    log = format!("; its output goes to {}", path.display());
                    self.bar.set_style(
                        style("{spinner} {elapsed} [{bar:20}] {pos}/{len} {wide_msg}").progress_chars("=> "),
                    );
                }
                self.bar.suspend(|| say(format_args!("{}{FAINT}{}{FAINT:#}", text(&step.to_string()), text(&log))));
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
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
        self.bar.set_message(format!("{what}; {} so far", count(test_runs, "test run")));
        let mut last_line = self.last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if self.bar.is_hidden() && last_line.elapsed() > LINE_EVERY {
            *last_line = Instant::now();
            say(format_args!("{done} of {total} {}", self.bar.message()));
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
