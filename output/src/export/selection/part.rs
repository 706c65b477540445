//! Files that make a build run one part of a split. Over all parts, every class that the build would run runs once.
//!
//! One part is written as what it leaves out, so that it also runs the classes that were added after the profile.

use std::collections::BTreeSet;

use suitescope_classfile::ClassFilter;
use suitescope_explain::Part;
use suitescope_profile::class_names::top_level;
use suitescope_profile::{Class, OverheadKind, Profile};

use super::gradle::groovy_strings;
use super::pattern::Dialect;
use crate::file::GENERATED;

/// An includes file takes the place of these, so the part with the rest has to repeat them.
const SUREFIRE_DEFAULTS: [&str; 4] = ["**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java"];

/// For `-Dsurefire.includesFile`. `parts` holds `part`.
pub fn surefire_part(profile: &Profile, parts: &[Part], part: &Part) -> String {
    let exclusion = |regex: String| format!("!%regex[{regex}\\.class]");
    let own = started_classes(profile, part);
    let mut lines: Vec<String> = own.iter().map(|class| Dialect::Surefire.class(class, "/") + ".java").collect();
    if part.takes_the_rest {
        lines.extend(SUREFIRE_DEFAULTS.map(String::from));
        lines.extend(other_classes(parts, part).iter().map(|class| exclusion(regex_of_family(class))));
        lines.extend(left_out(profile, &own).iter().map(|class| exclusion(regex_of(class))));
    } else if part.classes.is_empty() {
        lines.push("!**/*".into());
    } else {
        // Surefire adds the pom's own includes to the file's, so all else has to be excluded.
        let families: Vec<String> = part.classes.iter().map(|class| regex_of_family(class)).collect();
        lines.push(format!("!%regex[(?!(?:{})\\.class).*]", families.join("|")));
    }
    format!("# {GENERATED}\n{}\n", lines.join("\n"))
}

/// For `-I`. It only narrows the build's own choice.
pub fn gradle_part(parts: &[Part], part: &Part) -> String {
    let listed = if part.takes_the_rest { other_classes(parts, part) } else { part.classes.clone() };
    let regexes: Vec<String> = listed.iter().map(|class| regex_of_family(class).replace('\\', "\\\\")).collect();
    format!(
        "// {GENERATED}\ndef listed = [{}].join().tokenize('\\n').join('|')\ndef runsListed = {}\n\n{}",
        groovy_strings(&regexes).join(", "),
        !part.takes_the_rest,
        include_str!("part.gradle")
    )
}

fn other_classes<'p>(parts: &[Part<'p>], part: &Part) -> BTreeSet<&'p str> {
    parts.iter().flat_map(|other| &other.classes).copied().filter(|class| !part.classes.contains(class)).collect()
}

/// The part's classes that Surefire itself started. To name a suite's member would run it twice.
fn started_classes<'p>(profile: &'p Profile, part: &Part<'p>) -> BTreeSet<&'p str> {
    let modules = &profile.run.build.modules;
    let filters: Vec<_> = modules.iter().map(|it| ClassFilter::new(&it.test_include, &it.test_exclude)).collect();
    let is_admitted = |class: &str| filters.iter().any(|filter| filter.admits(class));
    let mut classes = part.classes.clone();
    for overhead in &profile.overheads {
        let OverheadKind::Fixture { members } = &overhead.kind else { continue };
        for member in members.iter().filter(|member| !is_admitted(member)) {
            classes.remove(member.as_str());
        }
    }
    let nested = profile.tests.iter().map(|test| test.holder()).filter(|class| top_level(class) != *class);
    classes.extend(nested.filter(|class| part.classes.contains(top_level(class)) && is_admitted(class)));
    classes
}

/// The compiled classes that no module runs, though Surefire's default patterns may match them.
fn left_out<'p>(profile: &'p Profile, own: &BTreeSet<&str>) -> BTreeSet<&'p str> {
    let filters: Vec<_> = profile.run.build.modules.iter().map(|it| ClassFilter::new(&[], &it.left_out)).collect();
    let is_left_out = |class: &&Class| {
        let simple_name = class.name.rsplit('.').next().unwrap_or_default();
        let filter = filters.get(class.module as usize);
        simple_name.contains("Test") && filter.is_some_and(|filter| filter.excludes(&class.name))
    };
    let names = profile.classes.iter().filter(is_left_out).map(|class| class.name.as_str());
    names.filter(|name| !own.contains(top_level(name))).collect()
}

/// Matches the class's file without its ending. Wildcards would not do, as an exclusion must not be wider than was meant.
/// It is plain ASCII, without the commas and `#` at which Surefire would cut it.
fn regex_of(class: &str) -> String {
    let spell = |letter: char| match letter {
        '.' => r"\W".into(),
        _ if letter.is_ascii_alphanumeric() || letter == '_' => letter.to_string(),
        _ => format!(r"\x{{{:x}}}", u32::from(letter)),
    };
    class.chars().map(spell).collect()
}

/// As [`regex_of`], with the classes that are nested in it.
fn regex_of_family(class: &str) -> String {
    regex_of(class) + r"(?:\$.*)?"
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn the_part_with_the_rest_names_what_it_leaves_out_and_another_what_it_runs() {
        let part = |classes: &[&'static str], takes_the_rest| Part {
            classes: classes.iter().copied().collect(),
            takes_the_rest,
            ..Part::default()
        };
        let parts = [part(&["a.B", "É"], false), part(&["C"], true), part(&[], false)];
        let lines =
            |part| surefire_part(&Profile::default(), &parts, part).lines().skip(1).collect::<Vec<_>>().join(" ");
        expect![[r#"
            a/B.java ?.java !%regex[(?!(?:a\WB(?:\$.*)?|\x{c9}(?:\$.*)?)\.class).*]
            C.java **/Test*.java **/*Test.java **/*Tests.java **/*TestCase.java !%regex[a\WB(?:\$.*)?\.class] !%regex[\x{c9}(?:\$.*)?\.class]
            !**/*
        "#]]
        .assert_eq(&parts.iter().map(|part| lines(part) + "\n").collect::<String>());
    }
}
