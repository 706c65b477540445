//! Keeps away the advice that a project's settings dismiss.

use std::path::Path;

use suitescope_builds::{Result, Settings};
use suitescope_profile::Profile;
use suitescope_surgeon::Advice;

/// The settings are those of the project that was run, or else those of the folder that we are in.
pub fn undismissed(profile: &Profile, mut advice: Vec<Advice>) -> Result<Vec<Advice>> {
    let origin = profile.run.origin.as_ref().map(|origin| origin.path.as_path());
    let folder = origin.and_then(|path| path.ancestors().take(2).find(|folder| folder.is_dir()));
    let dismissed = Settings::in_folder(folder.unwrap_or(Path::new(".")))?.dismissed;
    if !dismissed.is_empty() {
        advice.retain(|advice| {
            let id = advice.id();
            !dismissed.iter().any(|typed| typed.trim().eq_ignore_ascii_case(&id))
        });
    }
    Ok(advice)
}
