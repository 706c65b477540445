//! Reads TestNG's suite files, and makes copies of them with fewer classes.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use roxmltree::{Document, ParsingOptions};

/// The classes and packages that these files list, also through other files, as Surefire's patterns.
pub(super) fn listed(mut pending: Vec<PathBuf>) -> Vec<String> {
    let (mut seen, mut patterns) = (HashSet::new(), Vec::new());
    while let Some(file) = pending.pop() {
        let text = fs::read_to_string(&file).unwrap_or_default();
        let Some(suite) = parse(&text) else { continue };
        for node in suite.descendants() {
            let Some(name) = node.attribute("name").or(node.attribute("path")) else { continue };
            match node.tag_name().name() {
                "class" => patterns.push(name.into()),
                "package" => patterns.push(match name.strip_suffix(".*") {
                    Some(root) => format!("{root}/**/*"),
                    None => format!("{name}/*"),
                }),
                "suite-file" => {
                    if let Ok(other) = dunce::canonicalize(file.with_file_name(name))
                        && seen.insert(other.clone())
                    {
                        pending.push(other);
                    }
                }
                _ => {}
            }
        }
    }
    patterns
}

/// The suite's text without these classes, and so with its parameters, listeners and groups.
/// `None` where it does not name each class itself.
pub(super) fn without(text: &str, classes: &[&str]) -> Option<String> {
    let suite = parse(text)?;
    let is_indirect = suite.descendants().any(|node| node.has_tag_name("package") || node.has_tag_name("suite-file"));
    if is_indirect || text.contains("<!ENTITY") {
        return None;
    }
    let (mut copy, mut copied_to) = (String::new(), 0);
    for node in suite.descendants().filter(|node| node.has_tag_name("class")) {
        if node.attribute("name").is_some_and(|name| classes.contains(&name)) {
            copy.push_str(text.get(copied_to..node.range().start)?);
            copied_to = node.range().end;
        }
    }
    copy.push_str(&text[copied_to..]);
    Some(copy)
}

fn parse(text: &str) -> Option<Document<'_>> {
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() }).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(inside: &str, expected: Option<&str>) {
        let suite = |inside| format!("<!DOCTYPE suite SYSTEM 'testng-1.0.dtd'><suite><test>{inside}</test></suite>");
        assert_eq!(without(&suite(inside), &["a.Slow"]), expected.map(suite));
    }

    #[test]
    fn a_copy_loses_only_the_classes() {
        check(
            "<parameter name='a.Slow'/><classes><class name='a.Slow'><methods/></class><class name='a.B'/></classes>",
            Some("<parameter name='a.Slow'/><classes><class name='a.B'/></classes>"),
        );
    }

    #[test]
    fn a_suite_of_packages_or_other_files_is_not_copied() {
        check("<packages><package name='a.*'/></packages>", None);
        check("<suite-files><suite-file path='more.xml'/></suite-files>", None);
    }
}
