//! What `run --json` prints.

use serde::Serialize;
use suitescope_output::read::Summary;
use suitescope_pipeline::run::Saving;
use suitescope_profile::Profile;

#[derive(Serialize)]
pub struct Answer<'p> {
    #[serde(flatten)]
    summary: Summary<'p>,
    impacted: Option<Impacted>,
}

#[derive(Serialize)]
struct Impacted {
    ran: usize,
    spared: usize,
    spared_ms: f64,
}

impl<'p> Answer<'p> {
    pub fn new(profile: &'p Profile, saving: Option<Saving>) -> Self {
        let impacted =
            |Saving { ran, spared, spared_time }| Impacted { ran, spared, spared_ms: spared_time.as_secs_f64() * 1e3 };
        Self { summary: Summary::of(profile), impacted: saving.map(impacted) }
    }
}
