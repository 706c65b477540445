//! Shows how far mutation has come: on a terminal as a bar, and elsewhere as a line now and then.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use suitescope_pipeline::mutate::Progress;

use crate::terminal::{number, say};

/// For a log, such as a CI job's.
const LINE_EVERY: Duration = Duration::from_secs(30);

pub struct Display {
    bar: ProgressBar,
    times: Mutex<Times>,
}

#[derive(Default)]
struct Times {
    first_trial: Option<Instant>,
    last_line: Option<Instant>,
}

impl Display {
    /// It shows nothing until it hears of progress.
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {wide_msg}").expect("the template is valid");
        Self { bar: ProgressBar::no_length().with_style(style), times: Mutex::default() }
    }

    pub fn show(&self, progress: Progress) {
        let mut times = self.times.lock().unwrap_or_else(PoisonError::into_inner);
        let (done, total, words) = match progress {
            Progress::Surveying { done, total } => (done, total, "tests run alone".into()),
            Progress::Judging { done, total, remembered } => {
                let spent = times.first_trial.get_or_insert_with(Instant::now).elapsed();
                let left = time_left(spent, done - remembered, total - done);
                (
                    done,
                    total,
                    left.map_or("mutants".into(), |left| format!("mutants, about {} left", HumanDuration(left))),
                )
            }
        };
        let message = format!("{} of {} {words}", number(done as u64), number(total as u64));
        if self.bar.is_hidden() && times.last_line.get_or_insert_with(Instant::now).elapsed() > LINE_EVERY {
            times.last_line = Some(Instant::now());
            say(&message);
        }
        self.bar.update(|bar| {
            bar.set_len(total as u64);
            bar.set_pos(done as u64);
        });
        self.bar.set_message(message);
    }
}

/// `None` until there is enough to go by.
fn time_left(spent: Duration, tried: usize, left: usize) -> Option<Duration> {
    (tried >= 10).then(|| spent.mul_f64(left as f64 / tried as f64))
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
