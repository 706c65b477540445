//! An init script for Gradle: a list of patterns, and then `apply.gradle`, which sets them on every test task.

use super::names::Selection;
use super::pattern::Dialect;
use crate::file::GENERATED;

/// The JVM allows a string constant 65,535 bytes.
const GROOVY_STRING_BYTES: usize = 50_000;

/// For `-I`.
pub fn gradle(selection: &Selection) -> String {
    if selection.unnamed.is_some() {
        return format!("// {GENERATED}\n");
    }
    format!(
        "// {GENERATED}\ndef selected = [{}].join().tokenize('\\n')\n\n{}",
        groovy_strings(&patterns(selection)).join(", "),
        include_str!("apply.gradle")
    )
}

fn patterns(selection: &Selection) -> Vec<String> {
    let mut patterns = Vec::new();
    for (name, selected) in &selection.classes {
        let class = Dialect::Gradle.class(name, ".");
        match Dialect::Gradle.methods(selected) {
            Some(methods) => patterns.extend(methods.iter().map(|method| format!("{class}.{method}"))),
            None => patterns.push(class),
        }
    }
    patterns
}

/// Literals that together hold the lines. One for each line would outgrow the JVM's limit on a method.
pub(super) fn groovy_strings(lines: &[String]) -> Vec<String> {
    let mut texts = Vec::new();
    let mut text = String::new();
    for line in lines {
        if text.len() > GROOVY_STRING_BYTES {
            texts.push(std::mem::take(&mut text));
        }
        text += line;
        text.push('\n');
    }
    texts.push(text);
    texts.iter().map(|text| format!("'''\n{text}'''")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_cut_between_lines_into_constants_that_the_jvm_takes() {
        let strings = groovy_strings(&vec!["x".repeat(99); 1200]);
        assert!(strings.len() == 3 && strings.iter().all(|string| string.len() < 65_535));
        assert_eq!(strings.iter().flat_map(|string| string.lines()).filter(|line| line.len() == 99).count(), 1200);
    }
}
