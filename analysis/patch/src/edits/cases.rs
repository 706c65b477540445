//! Writes the cases of a parameterized test in each framework's way.

use suitescope_source::Node;

use crate::imports::Importer;
use crate::layout::{Head, Layout};

const JUPITER: &str = "org.junit.jupiter.params";

pub(super) struct Table<'a> {
    pub layout: &'a Layout,
    pub cases: Vec<Case<'a>>,
    /// A free name for a method that gives the cases.
    pub provider: String,
    /// The `@Test` that the tests had.
    pub mark: Option<Node<'a>>,
}

/// What is left of one test.
pub(super) struct Case<'a> {
    /// Its old name, as a string literal.
    pub label: String,
    /// Literals.
    pub values: Vec<&'a str>,
    pub comments: Vec<&'a str>,
}

/// Where a parameterized test gets its cases.
pub(super) struct Source {
    /// For the test.
    pub annotations: Vec<String>,
    /// A whole method.
    pub provider: Option<String>,
}

/// `None` if the cases need a static method, and the class cannot have one.
pub(super) fn for_jupiter(table: &Table, takes_static_methods: bool, importer: &mut Importer) -> Option<Source> {
    let layout = table.layout;
    let mark = format!("@{}(name = \"{{0}}\")", importer.name(&format!("{JUPITER}.ParameterizedTest")));
    if table.cases.iter().all(|case| csv_row(case).is_some()) {
        let name = importer.name(&format!("{JUPITER}.provider.CsvSource"));
        let rows = table.rows(&layout.inside(0), |case| csv_row(case).unwrap_or_default());
        return Some(Source {
            annotations: vec![mark, format!("@{name}({{{rows}\n{}}})", layout.member)],
            provider: None,
        });
    }
    if !takes_static_methods {
        return None;
    }
    let stream = importer.name("java.util.stream.Stream");
    let [arguments, source] =
        ["Arguments", "MethodSource"].map(|it| importer.name(&format!("{JUPITER}.provider.{it}")));
    let indentation = layout.inside(2);
    let rows =
        table.rows(&indentation, |case| layout.call(&indentation, &format!("{arguments}.of"), &case.literals(), ""));
    let head = Head { start: format!("static {stream}<{arguments}> {}", table.provider), ..Head::default() };
    Some(Source {
        annotations: vec![mark, format!("@{source}(\"{}\")", table.provider)],
        provider: Some(layout.method(&head, &format!("return {stream}.of({rows});"))),
    })
}

pub(super) fn for_testng(table: &Table, importer: &mut Importer) -> Source {
    let layout = table.layout;
    let mark = match table.mark.and_then(|mark| mark.field("name")) {
        Some(written) => written.compact(),
        None => importer.name("org.testng.annotations.Test"),
    };
    let old_settings = table.mark.and_then(|mark| mark.field("arguments")).into_iter().flat_map(Node::children);
    let mut settings = vec![format!("dataProvider = \"{}\"", table.provider)];
    settings.extend(old_settings.map(|setting| setting.text().to_owned()));

    let head = Head {
        annotations: vec![format!("@{}", importer.name("org.testng.annotations.DataProvider"))],
        start: format!("public Object[][] {}", table.provider),
        ..Head::default()
    };
    let rows = table.rows(&layout.inside(1), |case| format!("{{{}}}", case.literals().join(", ")));
    Source {
        annotations: vec![layout.call(&layout.member, &format!("@{mark}"), &settings, "")],
        provider: Some(layout.method(&head, &format!("return new Object[][] {{{rows}\n{}}};", layout.inside(0)))),
    }
}

impl Table<'_> {
    /// Each case on a new line, under its comments, with commas between them.
    fn rows(&self, indentation: &str, write: impl Fn(&Case) -> String) -> String {
        let row = |case: &Case| {
            let lines = case.comments.iter().map(|&comment| comment.to_owned()).chain([write(case)]);
            lines.map(|line| format!("\n{indentation}{line}")).collect::<String>()
        };
        self.cases.iter().map(row).collect::<Vec<_>>().join(",")
    }
}

impl Case<'_> {
    fn literals(&self) -> Vec<String> {
        [&*self.label].into_iter().chain(self.values.iter().copied()).map(String::from).collect()
    }
}

/// `None` unless every value reads in CSV as it did in Java, and is sure to convert back to itself.
fn csv_row(case: &Case) -> Option<String> {
    let cells: Option<Vec<String>> = case.literals().iter().map(|literal| csv_cell(literal)).collect();
    // A row that starts with `#` is a comment.
    Some(format!("\"{}\"", cells?.join(", "))).filter(|row| !row.starts_with("\"#"))
}

fn csv_cell(literal: &str) -> Option<String> {
    if let Some(quoted) = literal.strip_prefix(['"', '\'']) {
        let text = &quoted[..quoted.len() - 1];
        if text.contains(['\\', '\'', '"']) || text.contains(char::is_control) {
            return None;
        }
        let needs_quotes = text.is_empty() || text.contains(',') || text.trim() != text;
        return Some(if needs_quotes { format!("'{text}'") } else { text.into() });
    }
    if matches!(literal, "true" | "false") {
        return Some(literal.into());
    }
    let number = literal.trim_end_matches(['l', 'L', 'f', 'F', 'd', 'D']);
    let digits = number.strip_prefix('-').unwrap_or(number);
    let is_decimal = !digits.is_empty() && digits.chars().all(|letter| letter.is_ascii_digit() || letter == '.');
    let is_octal = digits.len() > 1 && digits.starts_with('0') && !digits.contains('.');
    (is_decimal && !is_octal).then(|| number.into())
}

#[cfg(test)]
mod tests {
    use super::csv_cell;

    #[test]
    fn a_cell_is_quoted_where_csv_would_change_it() {
        let cells =
            [r#""rye""#, r#""""#, r#""a, b""#, r#"" a""#, "','", "-12L", "0.5f"].map(|it| csv_cell(it).unwrap());
        assert_eq!(cells, ["rye", "''", "'a, b'", "' a'", "','", "-12", "0.5"]);
    }

    #[test]
    fn what_csv_would_obscure_has_no_cell() {
        for literal in ["null", r#""a\n""#, r#""it's""#, "0x1F", "017", "1_000", "1e3", "\"\"\"\n a\"\"\""] {
            assert_eq!(csv_cell(literal), None, "{literal}");
        }
    }
}
