//! `covering`: the tests that ran a line or a method.

use std::collections::BTreeSet;
use std::io::{self, Write};

use suitescope_output::read as json;
use suitescope_profile::{Found, MethodIndex, ProfileFile, Role, SourceFile, StoreError, TestIndex};

use crate::context::{Context, only};
use crate::terminal::{say, text, warn};

/// List the tests that ran a line or a method
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  suitescope covering Cart.java:12\n  suitescope covering 'Cart#add'")]
pub struct Covering {
    /// FILE:LINE, or a method's id; for either, a unique ending will do
    #[arg(value_name = "FILE:LINE|METHOD")]
    what: String,
}

impl Covering {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?;
        let rows = match file_and_line(&self.what) {
            Some((file, line)) => rows_running_line(&profile, file, line)?,
            None => rows_running_method(&profile, &self.what)?,
        };
        let mut answer = json::Covering { tests: Vec::new() };
        for row in rows {
            answer.tests.push(&profile.tests.get(row)?.id);
        }
        Ok(context.answer(&answer, |out| print(out, &answer))?)
    }
}

fn print(out: &mut dyn Write, answer: &json::Covering) -> io::Result<()> {
    if answer.tests.is_empty() {
        // On stderr, so that a script that reads the list finds it empty.
        say("No test ran it. Static initialisers and class-level fixtures belong to no test.");
    }
    for test in &answer.tests {
        writeln!(out, "{}", text(test))?;
    }
    Ok(())
}

fn file_and_line(typed: &str) -> Option<(&str, u32)> {
    let (file, line) = typed.rsplit_once(':')?;
    Some((file, line.parse().ok()?))
}

fn rows_running_method(profile: &ProfileFile, typed: &str) -> anyhow::Result<BTreeSet<TestIndex>> {
    let hint = "write it as Class#method, or give FILE:LINE";
    let (_, methods) = only(profile.find_method(typed)?, "program method", typed, hint)?;
    let mut rows = BTreeSet::new();
    for method in methods {
        rows.extend(profile.callers.get(method)?.iter().map(|&(row, _)| row));
    }
    Ok(rows)
}

fn rows_running_line(profile: &ProfileFile, typed: &str, line: u32) -> anyhow::Result<BTreeSet<TestIndex>> {
    let (path, methods) = only(find_file(profile, typed)?, "program file", typed, "`suitescope coverage` lists them")?;
    let mut is_measured = false;
    let mut rows = BTreeSet::new();
    // A lambda shares a line with the method around it, so several methods can hold one.
    for method in methods {
        if profile.methods.get(method)?.lines.iter().all(|own| own.number != line) {
            continue;
        }
        is_measured = true;
        for &(row, trace) in profile.callers.get(method)? {
            if profile.traces.get(trace)?.line_numbers().any(|covered| covered == line) {
                rows.insert(row);
            }
        }
    }
    if !is_measured {
        warn(format_args!("{path}:{line} has no code that is measured"));
    }
    Ok(rows)
}

/// Takes the file's id, an ending of it such as `Cart.java`, or a longer path such as `src/main/java/shop/Cart.java`.
fn find_file(profile: &ProfileFile, typed: &str) -> Result<Found<MethodIndex>, StoreError> {
    // An exact id is found without reading every file's row.
    let position = profile.files.partition_point(|file| file.path.as_str() < typed)?;
    if let Ok(file) = profile.files.get(position)
        && file.path == typed
        && file.role == Role::Program
    {
        return Ok(Ok((file.path.clone(), file.methods.clone())));
    }
    Ok(match_ending(profile.files.all()?, typed))
}

fn match_ending(mut files: Vec<SourceFile>, typed: &str) -> Found<MethodIndex> {
    files.retain(|file| file.role == Role::Program);
    let within_typed = files.iter().filter(|file| ends_in(typed, &file.path));
    if let Some(longest) = within_typed.max_by_key(|file| file.path.len()) {
        return Ok((longest.path.clone(), longest.methods.clone()));
    }
    files.retain(|file| ends_in(&file.path, typed));
    match &files[..] {
        [only] => Ok((only.path.clone(), only.methods.clone())),
        _ => Err(files.into_iter().map(|file| file.path).collect()),
    }
}

/// Whether `ending` is some whole last parts of `path`, and not all of it.
fn ends_in(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|head| head.ends_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(typed: &str, expected: Result<&str, &[&str]>) {
        let paths = ["old/shop/Cart.java", "shop/Cart.java", "shop/Till.java"];
        let files = paths.map(|path| SourceFile { path: path.into(), ..SourceFile::default() });
        match match_ending(files.into(), typed) {
            Ok((path, _)) => assert_eq!(Ok(path.as_str()), expected),
            Err(candidates) => assert_eq!(candidates, expected.unwrap_err()),
        }
    }

    #[test]
    fn an_ending_names_a_file_only_if_it_is_whole_and_unique() {
        check("Till.java", Ok("shop/Till.java"));
        check("ill.java", Err(&[]));
        check("Cart.java", Err(&["old/shop/Cart.java", "shop/Cart.java"]));
    }

    #[test]
    fn a_longer_path_names_the_longest_id_that_it_ends_in() {
        check("src/old/shop/Cart.java", Ok("old/shop/Cart.java"));
        check("src/shop/Cart.java", Ok("shop/Cart.java"));
    }
}
