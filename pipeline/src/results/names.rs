//! What the files of a results folder are called.

use std::path::Path;

pub(super) const PROFILE: &str = "profile";
/// Lists the recordings of a run that is being replaced, until they are gone.
pub(super) const REPLACED: &str = "replaced";
pub(super) const GIT_IGNORE: &str = ".gitignore";
pub(crate) const EVOLUTION: &str = "evolve/result.json";
pub(crate) const EVOLVE_CACHE: &str = "evolve/cache";
/// The folders of the files that are [kept](super::Kept).
pub(super) const KEPT: [&str; 3] = ["mutate", "flaky", "history"];
pub const REPORT: &str = "report.html";
/// Logs and finished builds.
pub(crate) const BUILDS: &str = "builds";

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
