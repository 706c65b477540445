//! `suitescope compare`: the test difference blueprint, as a tree by class.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use suitescope_output::compare::{Comparison, color_name};
use suitescope_surgeon::{Blueprint, Color, MethodBox, Relation};

use crate::context::Context;
use crate::terminal::share;
use crate::terminal::{FAINT, HEADING, count, number, text};

const RED: Style = AnsiColor::Red.on_default();
const BLUE: Style = AnsiColor::BrightBlue.on_default();

/// Show how two tests' executions differ, method by method
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope compare CartTest#totals CartTest#discounts")]
pub struct Compare {
    /// A test's id, or a unique ending of it
    red: String,
    /// Another test
    blue: String,
    /// Also list the methods that ran alike in both
    #[arg(long)]
    all: bool,
}

impl Compare {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let file = context.profile()?;
        let ((red, red_rows), (blue, blue_rows)) =
            (context.find_test(&file, &self.red)?, context.find_test(&file, &self.blue)?);
        let blueprint = suitescope_surgeon::compare(&file, &red_rows, &blue_rows)?;
        let tree = Tree { blueprint: &blueprint, has_receivers: file.run.receiver_cap > 0, all: self.all };
        let json = Comparison::new(&red, &blue, &blueprint, tree.has_receivers);
        Ok(context.answer(&json, |out| {
            writeln!(out, "{RED}red   {}{RED:#}\n{BLUE}blue  {}{BLUE:#}", text(&red), text(&blue))?;
            tree.print(out)
        })?)
    }
}

struct Tree<'a> {
    blueprint: &'a Blueprint<'a>,
    has_receivers: bool,
    all: bool,
}

impl Tree<'_> {
    fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let methods = &self.blueprint.methods;
        let relation = match self.blueprint.relation {
            _ if methods.is_empty() => "Neither ran program code",
            Relation::SameMethods => "They run the same methods",
            Relation::RedSuperset => "Red runs all of blue's methods, and more",
            Relation::BlueSuperset => "Blue runs all of red's methods, and more",
            Relation::Overlap => "Each runs methods that the other does not",
            Relation::Disjoint => "They share no method",
        };
        let [red, blue, gray] =
            [Color::Red, Color::Blue, Color::Gray].map(|color| methods.iter().filter(|m| m.color == color).count());
        writeln!(
            out,
            "\nSimilarity {}. {relation}: {red} red, {blue} blue, {gray} shared.",
            share(self.blueprint.similarity)
        )?;

        let mut classes = BTreeMap::<&str, Vec<&MethodBox>>::new();
        // Where nothing differs, what ran alike is all there is to see.
        let all = self.all || methods.iter().all(MethodBox::ran_alike);
        for shown in methods.iter().filter(|shown| all || !shown.ran_alike()) {
            classes.entry(split(&shown.method.id).0).or_default().push(shown);
        }
        let mut classes: Vec<_> = classes.into_iter().collect();
        classes
            .sort_by_key(|(_, methods)| std::cmp::Reverse(methods.iter().filter(|shown| !shown.ran_alike()).count()));
        for (class, methods) in classes {
            self.print_class(out, class, methods)?;
        }
        match methods.iter().filter(|shown| shown.ran_alike()).count() {
            alike if alike > 0 && !all => {
                writeln!(out, "\n{FAINT}{} ran alike in both; --all lists them.{FAINT:#}", count(alike, "method"))
            }
            _ => Ok(()),
        }
    }

    fn print_class(&self, out: &mut dyn Write, class: &str, mut methods: Vec<&MethodBox>) -> io::Result<()> {
        write!(out, "\n{HEADING}{}{HEADING:#}", text(class))?;
        if let Some((_, superclass)) = self.blueprint.inherits.iter().find(|&&(child, _)| child == class) {
            write!(out, " {FAINT}extends {}{FAINT:#}", text(superclass))?;
        }
        writeln!(out)?;
        methods.sort_by_key(|shown| {
            (shown.color, std::cmp::Reverse(shown.calls[0].abs_diff(shown.calls[1])), shown.ran_alike())
        });
        let names: Vec<_> = methods.iter().map(|shown| signature(&shown.method.id)).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(60);
        for (position, (shown, name)) in methods.iter().zip(&names).enumerate() {
            let (branch, trunk) = if position + 1 == methods.len() { ("└─", "  ") } else { ("├─", "│ ") };
            let style = match shown.color {
                Color::Red => RED,
                Color::Blue => BLUE,
                Color::Gray if shown.ran_alike() => FAINT,
                Color::Gray => Style::new(),
            };
            write!(
                out,
                "{branch} {style}{:<4}  {name:<width$}{style:#}  calls {}",
                color_name(shown.color),
                pair(shown.calls)
            )?;
            if self.has_receivers && shown.receivers != [0, 0] {
                write!(out, "  receivers {}", pair(shown.receivers.map(u64::from)))?;
            }
            writeln!(out)?;
            let calls = &self.blueprint.self_calls;
            let from_here = calls[calls.partition_point(|&(from, _)| *from < *shown.method.id)..].iter();
            for (_, to) in from_here.take_while(|&&(from, _)| from == shown.method.id) {
                let owner = split(to).0;
                let owner = if owner == class { "this" } else { owner.rsplit('.').next().unwrap_or(owner) };
                writeln!(out, "{trunk}         {FAINT}→ {}.{}{FAINT:#}", text(owner), signature(to))?;
            }
        }
        Ok(())
    }
}

fn pair([red, blue]: [u64; 2]) -> String {
    format!("{RED}{}{RED:#}/{BLUE}{}{BLUE:#}", number(red), number(blue))
}

/// A method's id as its class and the rest.
fn split(id: &str) -> (&str, &str) {
    id.split_once('#').unwrap_or(("", id))
}

/// `add(Item, int[])` for `com.acme.Cart#add(com.acme.Item,int[])`.
fn signature(id: &str) -> String {
    let (name, parameters) = split(id).1.split_once('(').unwrap_or_default();
    let simple: Vec<_> =
        parameters.split(',').map(|parameter| parameter.rsplit('.').next().unwrap_or(parameter)).collect();
    text(&format!("{name}({}", simple.join(", "))).into_owned()
}
