//! Shows what a run is doing: a line for each step, and on a terminal a live count under it.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use suitescope_builds::Step;
use suitescope_pipeline::run::Event;

use crate::terminal::{FAINT, count, say, text, warn};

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
            Event::Step(step) => {
                let log = match &step {
                    Step::Testing { log, .. } => format!("; its output goes to {}", log.display()),
                    _ => String::new(),
                };
                self.0.suspend(|| say(format_args!("{}{FAINT}{}{FAINT:#}", text(&step.to_string()), text(&log))));
            }
            Event::Everything(reason) => self.0.suspend(|| warn(format_args!("running every test, as {reason}"))),
            Event::Progress(progress) => {
                let (tests, classes) = (count(progress.tests_done, "test"), count(progress.classes_total, "class"));
                self.0.set_message(format!("{tests} run, in {} of {classes}", progress.classes_done));
            }
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
