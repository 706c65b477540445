//! `covering`: the tests that ran some lines, a method, a class or a file.

mod files;
mod place;

use std::collections::BTreeSet;
use std::io::{self, Write};

use files::find_file;
use place::Place;
use suitescope_explain::Bodiless;
use suitescope_output::read as json;
use suitescope_profile::class_names::enclosing;
use suitescope_profile::endings::has_name_ending;
use suitescope_profile::{Class, Found, MethodIndex, ProfileFile, Role, StoreError, TestIndex};

use crate::context::{Context, only};
use crate::terminal::{say, text, warn};

const EXAMPLES: &str = "Examples:
  suitescope covering Cart.java:12
  suitescope covering Cart.java:12-30
  suitescope covering 'Cart#add'
  suitescope covering src/main/java/shop/Cart.java
  suitescope covering 'at shop.Cart.add(Cart.java:12)'";
const HINT: &str = "write a method as Class#method; `suitescope coverage` lists the files";
/// Of a method that has no body.
const MAX_CALLS: usize = 5;

/// List the tests that ran a line, some lines, a method, a class or a file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Covering {
    /// FILE:LINE, FILE:FIRST-LAST, a file, a class, a method or a line of a stack trace; a unique ending will do
    #[arg(value_name = "WHAT")]
    what: String,
}

impl Covering {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?;
        let rows = match Place::parse(&self.what)? {
            Some(place) => rows_running_lines(&profile, &place)?,
            None => rows_running_named(&profile, &self.what)?,
        };
        let mut answer = json::Covering { tests: Vec::new() };
        for &row in rows.iter().flatten() {
            answer.tests.push(&profile.tests.get(row)?.id);
        }
        Ok(context.answer(&answer, |out| print(out, &answer, rows.is_some()))?)
    }
}

/// `None` where there is no code to run, which a warning has then said.
type Rows = Option<BTreeSet<TestIndex>>;

fn print(out: &mut dyn Write, answer: &json::Covering, has_code: bool) -> io::Result<()> {
    if answer.tests.is_empty() && has_code {
        // On stderr, so that a script that reads the list finds it empty.
        say("No test ran it. Static initialisers and class-level fixtures belong to no test.");
    }
    for test in &answer.tests {
        writeln!(out, "{}", text(test))?;
    }
    Ok(())
}

/// The first kind of thing wins of which any has this name. The cheapest look-ups come first.
fn rows_running_named(profile: &ProfileFile, typed: &str) -> anyhow::Result<Rows> {
    let is_unknown = |found: &Found<MethodIndex>| found.as_ref().is_err_and(Vec::is_empty);
    let mut found = profile.find_method(typed)?;
    if is_unknown(&found) {
        found = find_file(profile, typed)?;
    }
    if is_unknown(&found) {
        let classes = profile.classes.all()?;
        found = find_class(profile, &classes, typed.trim())?;
        if is_unknown(&found) {
            match Bodiless::find(&classes, typed) {
                Ok(method) => return Ok(warn_of_bodiless(profile, &method).map(|()| None)?),
                Err(candidates) => found = Err(candidates),
            }
        }
    }
    let (name, methods) = only(found, "method, class or file of the program", typed, HINT)?;
    if methods.is_empty() {
        warn(format_args!("{name} has no method with a body, so no test can be seen to run it"));
        return Ok(None);
    }
    let mut rows = BTreeSet::new();
    for method in methods {
        rows.extend(profile.callers.get(method)?.iter().map(|&(row, _)| row));
    }
    Ok(Some(rows))
}

/// A class of the program, with its methods and those of the classes nested in it.
fn find_class(profile: &ProfileFile, classes: &[Class], typed: &str) -> Result<Found<MethodIndex>, StoreError> {
    let program = classes.iter().filter(|class| class.role == Role::Program && has_name_ending(&class.name, typed));
    let named: Vec<&Class> = program.collect();
    let Some(class) = named.iter().find(|class| class.name == typed || named.len() == 1) else {
        return Ok(Err(named.iter().map(|class| class.name.clone()).collect()));
    };
    let mut methods = Vec::new();
    for &method in &profile.files.get(class.file)?.methods {
        if enclosing(&classes[profile.methods.get(method)?.class as usize].name).any(|name| name == class.name) {
            methods.push(method);
        }
    }
    Ok(Ok((class.name.clone(), methods)))
}

fn warn_of_bodiless(profile: &ProfileFile, method: &Bodiless) -> Result<(), StoreError> {
    let mut places = Vec::new();
    for &(file, line) in method.calls.iter().take(MAX_CALLS) {
        places.push(format!("{}:{line}", profile.files.get(file)?.path));
    }
    let more = if method.calls.len() > MAX_CALLS { " and more" } else { "" };
    let callers =
        if places.is_empty() { String::new() } else { format!(", or about a call: {}{more}", places.join(", ")) };
    warn(format_args!(
        "{} has no body, so calls of it are not measured\nhint: ask about a class that implements it{callers}",
        method.id
    ));
    Ok(())
}

fn rows_running_lines(profile: &ProfileFile, Place { file, lines }: &Place) -> anyhow::Result<Rows> {
    let (path, methods) = only(find_file(profile, file)?, "program file", file, "`suitescope coverage` lists them")?;
    let mut rows = None;
    // A lambda shares a line with the method around it, so several methods can hold one.
    for method in methods {
        if !profile.methods.get(method)?.lines.iter().any(|own| lines.contains(&own.number)) {
            continue;
        }
        let rows = rows.get_or_insert_with(BTreeSet::new);
        for &(row, trace) in profile.callers.get(method)? {
            if profile.traces.get(trace)?.line_numbers().any(|covered| lines.contains(&covered)) {
                rows.insert(row);
            }
        }
    }
    if rows.is_none() {
        let last = if lines.start() < lines.end() { format!("-{}", lines.end()) } else { String::new() };
        warn(format_args!("{path}:{}{last} has no code that is measured", lines.start()));
    }
    Ok(rows)
}
