//! Shows how far `evolve` has come: a bar with the time left on a terminal, and otherwise a line now and then.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use suitescope_pipeline::evolve::Event;

use crate::terminal::{say, say_error, text};

/// How finely the bar moves.
const BAR_LENGTH: u64 = 1000;
/// How often a log hears of a step that goes on.
const LOG_EVERY: Duration = Duration::from_secs(30);
/// Sooner than this there is too little to estimate from.
const ESTIMATE_AFTER: Duration = Duration::from_secs(5);

/// Clears its bar when it is dropped.
pub struct Display {
    bar: ProgressBar,
    last_logged: Mutex<Logged>,
}

struct Logged {
    step: String,
    at: Instant,
}

impl Display {
    /// The bar starts at once, as the first build can take long.
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {bar:20} {percent:>3}% {wide_msg}").expect("the template is valid");
        let bar = ProgressBar::new(BAR_LENGTH).with_style(style);
        bar.enable_steady_tick(Duration::from_millis(120));
        Self { bar, last_logged: Mutex::new(Logged { step: String::new(), at: Instant::now() }) }
    }

    /// Any thread may call it.
    pub fn show(&self, event: Event) {
        match event {
            Event::Failed(error) => self.bar.suspend(|| say_error(error)),
            Event::Progress { done, step, tally } => self.show_progress(done, &step, &tally),
        }
    }

    fn show_progress(&self, done: f64, step: &str, tally: &str) {
        let activity = &if tally.is_empty() { step.to_owned() } else { format!("{step} ({tally})") };
        let message = match time_left(done, self.bar.elapsed()) {
            Some(left) => format!("about {} left; {}", HumanDuration(left), text(activity)),
            None => text(activity).into_owned(),
        };
        if self.bar.is_hidden() {
            self.log(step, &message);
        }
        self.bar.set_position((done * BAR_LENGTH as f64) as u64);
        self.bar.set_message(message);
    }

    fn log(&self, step: &str, message: &str) {
        let mut last = self.last_logged.lock().unwrap_or_else(PoisonError::into_inner);
        if last.step != step || last.at.elapsed() > LOG_EVERY {
            say(message);
            *last = Logged { step: step.into(), at: Instant::now() };
        }
    }
}

/// If the rest goes as fast as the share that is done.
fn time_left(done: f64, elapsed: Duration) -> Option<Duration> {
    (done > 0.0 && elapsed > ESTIMATE_AFTER).then(|| elapsed.mul_f64((1.0 - done).max(0.0) / done))
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_is_told_once_there_is_something_to_go_by() {
        let left = |done, seconds| time_left(done, Duration::from_secs(seconds)).map(|left| left.as_secs());
        assert_eq!([left(0.25, 10), left(1.01, 10), left(0.25, 4), left(0.0, 10)], [Some(30), Some(0), None, None]);
    }
}
