//! `compare`: the test difference blueprint, as a tree by class.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use suitescope_output::compare::{Comparison, color_name};
use suitescope_output::text::without_package;
use suitescope_profile::TestRef;
use suitescope_surgeon::{Blueprint, Color, MethodBox, Relation, SelfCall, Sides};

use crate::context::Context;
use crate::terminal::{FAINT, HEADING, count, number, share, text};

const RED: Style = AnsiColor::Red.on_default();
const BLUE: Style = AnsiColor::BrightBlue.on_default();
/// A longer signature pushes its own figures to the right, and not everyone's.
const MAX_COLUMN_WIDTH: usize = 60;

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
        let (red, red_rows) = context.find_test(&file, &self.red)?;
        let (blue, blue_rows) = context.find_test(&file, &self.blue)?;
        let blueprint = suitescope_surgeon::compare(&file, &red_rows, &blue_rows)?;
        let has_receivers = file.run.receiver_cap > 0;
        // Where nothing differs, what ran alike is all there is to see.
        let shows_alike = self.all || blueprint.methods.iter().all(MethodBox::ran_alike);

        let json = Comparison::new(TestRef::new(&red), TestRef::new(&blue), &blueprint, has_receivers);
        Ok(context.answer(&json, |out| {
            writeln!(out, "{RED}red   {}{RED:#}\n{BLUE}blue  {}{BLUE:#}", text(&red), text(&blue))?;
            Tree { blueprint: &blueprint, has_receivers, shows_alike }.print(out)
        })?)
    }
}

struct Tree<'a> {
    blueprint: &'a Blueprint<'a>,
    has_receivers: bool,
    /// Whether the methods that ran alike in both are listed, or only counted.
    shows_alike: bool,
}

impl Tree<'_> {
    fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        self.print_headline(out)?;
        let methods = &self.blueprint.methods;
        let mut by_class = BTreeMap::<&str, Vec<&MethodBox>>::new();
        for shown in methods.iter().filter(|shown| self.shows_alike || !shown.ran_alike()) {
            by_class.entry(shown.class).or_default().push(shown);
        }
        let mut classes = Vec::from_iter(by_class);
        classes.sort_by_key(|(_, methods)| Reverse(methods.iter().filter(|shown| !shown.ran_alike()).count()));
        for (class, methods) in classes {
            self.print_class(out, class, methods)?;
        }

        let alike = methods.iter().filter(|shown| shown.ran_alike()).count();
        if alike > 0 && !self.shows_alike {
            writeln!(out, "\n{FAINT}{} ran alike in both; --all lists them.{FAINT:#}", count(alike, "method"))?;
        }
        Ok(())
    }

    fn print_headline(&self, out: &mut dyn Write) -> io::Result<()> {
        let methods = &self.blueprint.methods;
        let relation = match self.blueprint.relation {
            _ if methods.is_empty() => "Neither ran program code",
            Relation::SameMethods => "They run the same methods",
            Relation::RedSuperset => "Red runs all of blue's methods, and more",
            Relation::BlueSuperset => "Blue runs all of red's methods, and more",
            Relation::Overlap => "Each runs methods that the other does not",
            Relation::Disjoint => "They share no method",
        };
        let methods_in = |color| methods.iter().filter(|shown| shown.color == color).count();
        writeln!(
            out,
            "\nSimilarity {}. {relation}: {} red, {} blue, {} shared.",
            share(self.blueprint.similarity),
            methods_in(Color::Red),
            methods_in(Color::Blue),
            methods_in(Color::Gray),
        )
    }

    fn print_class(&self, out: &mut dyn Write, class: &str, mut methods: Vec<&MethodBox>) -> io::Result<()> {
        write!(out, "\n{HEADING}{}{HEADING:#}", text(class))?;
        if let Some(link) = self.blueprint.inherits.iter().find(|link| link.class == class) {
            write!(out, " {FAINT}extends {}{FAINT:#}", text(link.superclass))?;
        }
        writeln!(out)?;

        methods
            .sort_by_key(|shown| (shown.color, Reverse(shown.calls.red.abs_diff(shown.calls.blue)), shown.ran_alike()));
        let widest = methods.iter().map(|shown| signature(&shown.method.id).chars().count()).max().unwrap_or(0);
        for (position, shown) in methods.iter().enumerate() {
            let is_last = position + 1 == methods.len();
            write!(out, "{} ", if is_last { "└─" } else { "├─" })?;
            self.print_method(out, shown, widest.min(MAX_COLUMN_WIDTH))?;
            for call in self.self_calls_from(&shown.method.id) {
                let trunk = if is_last { " " } else { "│" };
                writeln!(out, "{trunk}          {FAINT}→ {}{FAINT:#}", callee(call.to, class))?;
            }
        }
        Ok(())
    }

    fn print_method(&self, out: &mut dyn Write, shown: &MethodBox, width: usize) -> io::Result<()> {
        let style = match shown.color {
            Color::Red => RED,
            Color::Blue => BLUE,
            Color::Gray if shown.ran_alike() => FAINT,
            Color::Gray => Style::new(),
        };
        write!(out, "{style}{:<4}  {:<width$}{style:#}", color_name(shown.color), signature(&shown.method.id))?;
        write!(out, "  calls {}", figures(shown.calls))?;
        // A static method has none on either side.
        if self.has_receivers && shown.receivers != Sides::default() {
            write!(out, "  receivers {}", figures(shown.receivers.map(u64::from)))?;
        }
        writeln!(out)
    }

    fn self_calls_from(&self, method: &str) -> &[SelfCall<'_>] {
        let calls = &self.blueprint.self_calls;
        &calls[calls.partition_point(|call| call.from < method)..calls.partition_point(|call| call.from <= method)]
    }
}

fn figures(Sides { red, blue }: Sides<u64>) -> String {
    format!("{RED}{}{RED:#}/{BLUE}{}{BLUE:#}", number(red), number(blue))
}

/// `add(Item, int[])` for `com.acme.Cart#add(com.acme.Item,int[])`.
fn signature(method_id: &str) -> String {
    // A method's id has the shape of a test's.
    let id = TestRef::new(method_id);
    let parameters: Vec<_> = id.parameters().split(',').map(without_package).collect();
    text(&format!("{}({})", id.without_parameters().member(), parameters.join(", "))).into_owned()
}

/// `this.add(Item)` within the caller's class, and else `Cart.add(Item)`.
fn callee(method_id: &str, class_of_caller: &str) -> String {
    let class = TestRef::new(method_id).owner();
    let receiver = if class == class_of_caller { "this" } else { without_package(class) };
    format!("{}.{}", text(receiver), signature(method_id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_callee_goes_without_packages_and_by_this_in_its_own_class() {
        assert_eq!(callee("a.Cart#add(a.Item,int[])", "a.Cart"), "this.add(Item, int[])");
        assert_eq!(callee("a.Base#<init>()", "a.Cart"), "Base.<init>()");
    }
}
