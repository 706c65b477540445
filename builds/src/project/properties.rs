//! What we add to Maven's command line.

pub(super) const EXTENSION_PATH: &str = "-Dmaven.ext.class.path=";
/// A build cache would skip the very steps that we learn from.
pub(super) const ALWAYS: [&str; 3] = ["--batch-mode", "-Dstyle.color=never", "-Dmaven.build.cache.enabled=false"];
/// These judge sources and make no classes. They cost time, and old revisions often fail them.
pub(super) const CHECKS: [&str; 8] =
    ["rat", "checkstyle", "enforcer", "spotless.check", "animal.sniffer", "pmd", "spotbugs", "license"];

pub(super) fn skip(check: &str) -> String {
    format!("-D{check}.skip=true")
}

/// Surefire hands the tests every property of the command line, but ours are no part of the build.
pub(super) fn is_our_property(argument: &str) -> bool {
    argument.starts_with(EXTENSION_PATH) || ALWAYS.contains(&argument) || CHECKS.map(skip).contains(&argument.into())
}
