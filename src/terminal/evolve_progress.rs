//! Shows how far `evolve` has come: a bar with the time left on a terminal, and otherwise a line now and then.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use suitescope_pipeline::evolve::Event;

use crate::terminal::{say, say_error, text};

const STEPS: u64 = 1000;
/// How often a log hears of a step that goes on.
const LOG_EVERY: Duration = Duration::from_secs(30);
/// Sooner than this there is too little to estimate from.
const ESTIMATE_AFTER: Duration = Duration::from_secs(5);

pub struct Display {
    bar: ProgressBar,
    /// The step that was last logged, and when.
    logged: Mutex<(String, Instant)>,
}

impl Display {
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {bar:20} {percent:>3}% {wide_msg}").expect("the template is valid");
        let bar = ProgressBar::new(STEPS).with_style(style);
        bar.enable_steady_tick(Duration::from_millis(120));
        Self { bar, logged: Mutex::new((String::new(), Instant::now())) }
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Failed(error) => self.bar.suspend(|| say_error(error)),
            Event::Progress { done, activity } => {
                let elapsed = self.bar.elapsed();
                let left =
                    (done > 0.0 && elapsed > ESTIMATE_AFTER).then(|| elapsed.mul_f64((1.0 - done).max(0.0) / done));
                let left = left.map(|left| format!("about {} left; ", HumanDuration(left))).unwrap_or_default();
                let message = format!("{left}{}", text(&activity));
                self.log(activity.split(" (").next().unwrap_or_default(), &message);
                self.bar.set_position((done * STEPS as f64) as u64);
                self.bar.set_message(message);
            }
        }
    }

    fn log(&self, step: &str, message: &str) {
        let mut logged = self.logged.lock().unwrap_or_else(PoisonError::into_inner);
        if self.bar.is_hidden() && (logged.0 != step || logged.1.elapsed() > LOG_EVERY) {
            say(message);
            *logged = (step.into(), Instant::now());
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
