//! Makes one test, or one helper, of tests that differ only in literals.

use suitescope_source::{JavaFile, Method, Node, Splice};

use super::cases::{self, Case, Table};
use super::drop::check_nothing_needs;
use super::files::{Files, Outcome};
use crate::edit::{Fate, ParameterNames, Test, TestClass};
use crate::framework::{self, Framework, annotation_name};
use crate::imports::Importer;
use crate::layout::{Head, Layout};
use crate::naming::{self, Taken};
use crate::obstacle::Obstacle;
use crate::spans::{self, Span};
use crate::throws;
use crate::values::{self, Column};

struct Merge<'f> {
    java: &'f JavaFile,
    class: &'f TestClass,
    /// In the order of the file.
    tests: Vec<Method<'f>>,
    columns: Vec<Column<'f>>,
    layout: Layout,
}

pub(super) fn make(set: &[Test], parameter_names: &ParameterNames, files: &mut Files) -> Result<Outcome, Obstacle> {
    let class = &*set[0].class;
    let document = files.of(class);
    let java = document.java();
    let mut tests: Vec<Method> = set.iter().filter_map(|test| test.find_in(java).ok()).collect();
    tests.sort_by_key(|test| test.node.bytes().start);
    if tests.len() < 2 || tests.iter().any(|&test| values::shape(test) != values::shape(tests[0])) {
        return Err(Obstacle::Overtaken(set[0].name.clone()));
    }
    let framework = Framework::of(java, tests[0]);
    let columns = values::columns(&tests, framework, parameter_names)?;
    if columns.is_empty() || tests[0].parameters().next().is_some() {
        return Err(Obstacle::SourcesDiffer);
    }
    let merge = Merge { java, class, layout: Layout::of(java, tests[0]), tests, columns };

    let mut importer = Importer::new(java);
    let name = merge.name_of_one_test();
    let as_one_test = framework.and_then(|framework| merge.as_one_test(framework, &name, &mut importer));
    let fates = merge.tests.iter().map(|test| Fate {
        test: class.test_named(test.name()),
        becomes: Some(class.test_named(if as_one_test.is_some() { &name } else { test.name() })),
    });
    let outcome = Outcome { fates: fates.collect(), indirections: merge.columns.len() };
    match as_one_test {
        Some(splices) => files.edit(class, splices, &importer.needed)?,
        None => files.edit(class, merge.with_a_helper(), &[])?,
    }
    Ok(outcome)
}

impl<'f> Merge<'f> {
    /// `None` where the framework has no way to write one, or the tests cannot lose their names or annotations.
    fn as_one_test(&self, framework: Framework, name: &str, importer: &mut Importer) -> Option<Vec<Splice>> {
        let first = self.tests[0];
        let kept_annotations =
            |test: Method<'f>| test.node.annotations().filter(|&it| annotation_name(it) != "DisplayName");
        let annotations_agree =
            |&test: &Method<'f>| kept_annotations(test).map(Node::words).eq(kept_annotations(first).map(Node::words));
        if !self.tests.iter().all(|test| annotations_agree(test) && check_nothing_needs(self.java, *test).is_ok()) {
            return None;
        }

        let shared_comments = self.comments_of_all(|test| self.span_above(test));
        let label = Taken::of(first.node.tokens().map(|it| it.text()).chain(self.columns.iter().map(|it| &*it.name)))
            .claim(&["name".into(), "label".into()]);
        let table = Table {
            layout: &self.layout,
            cases: (0..self.tests.len()).map(|position| self.case(position, &shared_comments)).collect(),
            provider: Taken::for_members(self.java, self.class).claim(&[provider_name(name)]),
            mark: framework::annotation(first.node, "Test"),
        };
        let source = match framework {
            Framework::Jupiter if self.class.has_jupiter_params && table.mark.is_some() => {
                let class = self.class.find_in(self.java).ok()?;
                cases::for_jupiter(&table, framework::takes_static_methods(class), importer)?
            }
            Framework::TestNg => cases::for_testng(&table, importer),
            _ => return None,
        };

        let others = kept_annotations(first).filter(|&it| Some(it) != table.mark).map(|it| it.text().to_owned());
        let head = Head {
            annotations: source.annotations.into_iter().chain(others).collect(),
            start: format!("{}void {name}", super::shared::modifiers(first.node)),
            parameters: [format!("String {label}")].into_iter().chain(self.parameters()).collect(),
            throws: throws::declared_by(first),
        };
        let next_member = format!("\n{}{}", self.layout.gap, self.layout.member);
        let mut text = source.provider.map(|provider| provider + &next_member).unwrap_or_default();
        text.extend(shared_comments.iter().map(|comment| format!("{comment}\n{}", self.layout.member)));
        text += &self.layout.method(&head, &self.body());

        let later: Vec<Node> = self.tests[1..].iter().map(|test| test.node).collect();
        let mut splices = spans::remove_members(self.java, &later);
        splices.push(Splice::replace(spans::with_comments(self.java, first.node), text));
        Some(splices)
    }

    fn with_a_helper(&self) -> Vec<Splice> {
        let names: Vec<&str> = self.tests.iter().map(|test| test.name()).collect();
        let topic = naming::topic(&names);
        let wishes = [format!("check{topic}"), format!("verify{topic}")];
        let name = Taken::for_members(self.java, self.class).claim(&wishes);
        let head = Head {
            annotations: super::shared::suppressed_warnings(&self.tests),
            start: format!("private void {name}"),
            parameters: self.parameters().collect(),
            throws: throws::narrowest(&self.tests),
        };
        let helper = self.layout.method(&head, &self.body());
        let mut splices = vec![self.layout.insert_before(self.java, self.tests[0].node, &helper)];

        let inside = self.layout.inside(0);
        for (position, &test) in self.tests.iter().enumerate() {
            let values: Vec<_> = self.columns.iter().map(|column| column.values[position].text().to_owned()).collect();
            let mut text: String = self.own_comments(test).iter().map(|it| format!("{it}\n{inside}")).collect();
            text += &self.layout.call(&inside, &name, &values, ";");
            splices.push(Splice::replace(self.body_span(test), text));
        }
        splices
    }

    fn parameters(&self) -> impl Iterator<Item = String> {
        self.columns.iter().map(|column| format!("{} {}", column.kind, column.name))
    }

    /// The tests' name without its running number, or else the words that their names share.
    fn name_of_one_test(&self) -> String {
        let names: Vec<&str> = self.tests.iter().map(|test| test.name()).collect();
        let unnumbered = |name: &str| {
            let name = name.replace(|letter: char| letter.is_ascii_digit(), "");
            name.replace("__", "_").trim_end_matches('_').to_owned()
        };
        let topic = naming::topic(&names);
        let wish = if names.iter().all(|name| unnumbered(name) == unnumbered(names[0])) {
            unnumbered(names[0])
        } else if names[0].starts_with("test") && !topic.is_empty() {
            format!("test{topic}")
        } else {
            naming::uncapitalised(&topic)
        };
        // `test1` and `test2` say nothing, so what they call must.
        let first_call = self.tests[0].node.calls().map(|call| call.name()).find(|name| !name.starts_with("assert"));
        let wish = match first_call {
            Some(callee) if naming::is_filler(&wish) => format!("{wish}{}", naming::capitalised(callee)),
            _ => wish,
        };
        let is_free = names.contains(&&*wish) || !Taken::for_members(self.java, self.class).has(&wish);
        if is_free && !wish.is_empty() { wish } else { names[0].into() }
    }

    /// The first test's, with parameters for its values and only the comments that every test has.
    fn body(&self) -> String {
        let (text, span) = (self.java.text(), self.body_span(self.tests[0]));
        let shared = self.comments_of_all(|test| self.body_span(test));
        let own_comments = self.java.comments(span.clone()).iter().filter(|it| !shared.contains(&&text[(*it).clone()]));
        let declarations = self.columns.iter().filter_map(|column| column.declaration).map(Node::bytes);
        let mut splices = spans::remove_all(text, own_comments.cloned().chain(declarations).collect());
        for column in &self.columns {
            splices.extend(column.places.iter().map(|place| Splice::replace(place.bytes(), &column.name)));
        }
        spans::rewritten(text, span, splices).trim().into()
    }

    /// From a test's first statement or comment to its last.
    fn body_span(&self, test: Method) -> Span {
        let braces = test.body().map_or(0..2, Node::bytes);
        let inner = &self.java.text()[braces.start + 1..braces.end - 1];
        let start = braces.end - 1 - inner.trim_start().len();
        start..start + inner.trim().len()
    }

    /// From the comments above a test to its opening brace.
    fn span_above(&self, test: Method) -> Span {
        spans::with_comments(self.java, test.node).start..test.body().map_or(0, |body| body.bytes().start)
    }

    /// The comments that each test has in this part of it.
    fn comments_of_all(&self, part: impl Fn(Method<'f>) -> Span) -> Vec<&'f str> {
        let mut shared = spans::comments(self.java, part(self.tests[0]));
        for &test in &self.tests[1..] {
            let own = spans::comments(self.java, part(test));
            shared.retain(|comment| own.contains(comment));
        }
        shared
    }

    /// Those in its body that some other test lacks. They are about its values, and stay with them.
    fn own_comments(&self, test: Method<'f>) -> Vec<&'f str> {
        let shared = self.comments_of_all(|test| self.body_span(test));
        spans::comments(self.java, self.body_span(test)).into_iter().filter(|it| !shared.contains(it)).collect()
    }

    fn case(&self, position: usize, shared_comments: &[&str]) -> Case<'f> {
        let test = self.tests[position];
        let display_name = framework::annotation(test.node, "DisplayName").and_then(|it| it.field("arguments"));
        let mut comments = spans::comments(self.java, self.span_above(test));
        comments.retain(|comment| !shared_comments.contains(comment));
        comments.extend(self.own_comments(test));
        comments
            .extend(spans::comments(self.java, test.node.bytes().end..spans::end_with_comments(self.java, test.node)));
        Case {
            label: match display_name.and_then(|it| it.child("string_literal")) {
                Some(literal) => literal.text().into(),
                None => format!("\"{}\"", test.name()),
            },
            values: self.columns.iter().map(|column| column.values[position].text()).collect(),
            comments,
        }
    }
}

/// `addsCases` for `testAdds`.
fn provider_name(test: &str) -> String {
    let stem = test.strip_prefix("test").filter(|rest| !rest.starts_with(char::is_lowercase)).unwrap_or(test);
    naming::uncapitalised(&format!("{}Cases", stem.trim_start_matches('_')))
}
