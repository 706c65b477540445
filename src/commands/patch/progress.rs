//! Shows how far a proof has come.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use suitescope_pipeline::mutate::Progress;
use suitescope_pipeline::patch::Event;

use crate::terminal::{count, number, say};

pub struct Display(ProgressBar);

impl Display {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("the template is valid");
        let bar = ProgressBar::new_spinner().with_style(style);
        bar.enable_steady_tick(Duration::from_millis(120));
        Self(bar)
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Testing { rows: 0 } => self.step("testing an unedited copy".into()),
            Event::Testing { rows } => self.step(format!("testing the copy with the edits of {}", count(rows, "row"))),
            Event::Alone { tests: 0 } => {}
            Event::Alone { tests } => self.step(format!("running {} alone", count(tests, "edited test"))),
            Event::Mutating(Progress::Surveying { done, total }) => self.count(done, total, "test", "surveyed"),
            Event::Mutating(Progress::Judging { done, total, .. }) => self.count(done, total, "mutant", "judged"),
        }
    }

    fn step(&self, line: String) {
        self.0.set_message("");
        self.0.suspend(|| say(line));
    }

    fn count(&self, done: usize, total: usize, noun: &str, verb: &str) {
        self.0.set_message(format!("{} of {} {verb}", number(done as u64), count(total, noun)));
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
