//! Moves the statements with which tests begin to their class's fixture, or to a helper.

use std::collections::BTreeSet;

use suitescope_source::{Call, Class, JavaFile, Method, Node, Splice, TokenKind};

use super::files::{Files, Outcome};
use super::shared::{self, Local, Opening};
use crate::edit::{Fate, Test, TestClass};
use crate::framework::{self, Framework};
use crate::imports::Importer;
use crate::layout::{Head, Layout};
use crate::naming::{self, Taken, capitalised};
use crate::obstacle::Obstacle;
use crate::spans::{self, Span};
use crate::throws;

/// Types that say less of an object than the name of its variable does.
const PLAIN_TYPES: [&str; 10] =
    ["String", "Object", "List", "ArrayList", "Set", "HashSet", "Map", "HashMap", "Collection", "File"];
/// A helper that ends in one of these calls is named for it.
const TELLING_VERBS: [&str; 5] = ["parse", "build", "load", "read", "open"];

/// A helper's name takes at most so many words from those of its tests.
const MOST_TOPIC_WORDS: usize = 3;

struct SetUp<'f> {
    java: &'f JavaFile,
    facts: &'f TestClass,
    class: Class<'f>,
    /// In the order of the file.
    copies: Vec<Opening<'f>>,
    /// The copy that moves: the one with most comments.
    model: Opening<'f>,
    layout: Layout,
}

/// A local that is to become a field.
struct Field<'f> {
    /// Among the tokens of each copy.
    position: usize,
    local: Local<'f>,
    name: String,
}

pub(super) fn make(tests: &[Test], length: usize, files: &mut Files) -> Result<Outcome, Obstacle> {
    let facts = &*tests[0].class;
    let document = files.of(facts);
    let java = document.java();
    let original = Opening::movable(tests[0].find_in(facts.document.java())?, length);
    if original.length < 2 {
        return Err(Obstacle::TooLittleToMove);
    }
    let group: Vec<Opening> = tests.iter().filter_map(|test| original.in_test(test.find_in(java).ok()?)).collect();
    if group.len() < 2 {
        return Err(Obstacle::Overtaken(tests[0].name.clone()));
    }

    let class = facts.find_in(java)?;
    let all_tests: Option<Vec<_>> =
        framework::possible_tests(java, class).iter().map(|&it| original.in_test(it)).collect();
    let whole_class = all_tests.filter(|all| all.len() >= group.len()).map(|all| SetUp::new(java, facts, class, all));
    let mut importer = Importer::new(java);
    let in_fixture = whole_class.and_then(|set_up| Some((set_up.in_fixture(&mut importer)?, set_up)));
    let (splices, set_up, indirections) = match in_fixture {
        Some((splices, set_up)) => (splices, set_up, 0),
        None => {
            let set_up = SetUp::new(java, facts, class, group);
            let splices = set_up.in_helper()?;
            // Fields that most of a class's tests use are as natural as a fixture's.
            let is_for_most = 2 * set_up.copies.len() > framework::possible_tests(java, class).len();
            let locals = set_up.handed_on().len();
            let fields = if locals > 1 && !is_for_most { locals } else { 0 };
            (splices, set_up, fields)
        }
    };
    files.edit(facts, splices, &importer.needed)?;
    let fates = set_up.copies.iter().map(|copy| Fate::edited_in_place(facts.test_named(copy.test.name())));
    Ok(Outcome { fates: fates.collect(), indirections })
}

impl<'f> SetUp<'f> {
    fn new(java: &'f JavaFile, facts: &'f TestClass, class: Class<'f>, mut copies: Vec<Opening<'f>>) -> Self {
        copies.sort_by_key(|copy| copy.test.node.bytes().start);
        let model = *copies.iter().rev().max_by_key(|copy| java.comments(copy.span(java)).len()).expect("a group");
        Self { java, facts, class, layout: Layout::of(java, model.test), copies, model }
    }

    fn tests(&self) -> Vec<Method<'f>> {
        self.copies.iter().map(|copy| copy.test).collect()
    }

    fn handed_on(&self) -> BTreeSet<usize> {
        self.copies.iter().flat_map(|copy| copy.handed_on()).collect()
    }

    /// `None` where a fixture would also serve other tests, or would run the statements under other conditions.
    fn in_fixture(&self, importer: &mut Importer) -> Option<Vec<Splice>> {
        let tests = self.tests();
        let framework = Framework::of(self.java, tests[0])?;
        // A test's time limit, thread, groups and expected exception do not extend to its fixture.
        let has_conditions = |declaration: Node| {
            framework::annotation(declaration, "Test").is_some_and(|mark| mark.field("arguments").is_some())
                || ["Timeout", "TestFactory"].iter().any(|name| framework::annotation(declaration, name).is_some())
        };
        if !self.facts.stands_alone
            || framework::has_nested_tests(self.class)
            || has_conditions(self.class.node)
            || tests.iter().any(|&test| has_conditions(test.node) || Framework::of(self.java, test) != Some(framework))
        {
            return None;
        }

        let fields = self.fields().ok()?;
        let mut splices = self.declare(&fields);
        let body = self.body(fields.iter().map(|field| self.assignment(field)).collect(), &fields);
        match framework.fixtures(self.class)[..] {
            [] => splices.push(self.new_fixture(framework, &body, importer)),
            [fixture] => splices.extend(self.extend_fixture(fixture, &body, &fields)?),
            _ => return None,
        }
        for &copy in &self.copies {
            splices.push(self.replace(copy, None));
            splices.extend(renames(copy.rest(), copy, &fields));
        }
        Some(splices)
    }

    fn new_fixture(&self, framework: Framework, body: &str, importer: &mut Importer) -> Splice {
        let first = self.copies[0].test;
        let mut annotations = shared::suppressed_warnings(&self.tests());
        let fixture = match framework.fixture_mark() {
            Some(mark) => {
                annotations.insert(0, format!("@{}", importer.name(mark)));
                let name = Taken::for_members(self.java, self.facts).claim(&["setUp".into(), self.name_of_steps()]);
                let access = if first.node.has_modifier("public") { "public " } else { "" };
                let (start, throws) = (format!("{access}void {name}"), throws::narrowest(&self.tests()));
                self.layout.method(&Head { annotations, start, throws, ..Head::default() }, body)
            }
            None => {
                annotations.insert(0, "@Override".into());
                // An inherited one may be public, which an override cannot take back.
                let access = if self.facts.names_in_scope.contains("setUp") { "public" } else { "protected" };
                let (start, throws) = (format!("{access} void setUp"), vec!["Exception".into()]);
                let body = format!("super.setUp();\n{}{body}", self.layout.inside(0));
                self.layout.method(&Head { annotations, start, throws, ..Head::default() }, &body)
            }
        };
        self.layout.insert_before(self.java, first.node, &fixture)
    }

    /// `None` if the fixture can end early, or has a local with a name that the statements use.
    fn extend_fixture(&self, fixture: Method, body: &str, fields: &[Field]) -> Option<Vec<Splice>> {
        let names = self.model.tokens().map(|token| token.text()).chain(fields.iter().map(|field| &*field.name));
        let names: BTreeSet<&str> = names.collect();
        let has_clash = fixture.node.tokens().any(|token| token.declares() && names.contains(token.text()));
        let has_conditions = fixture.node.annotations().any(|annotation| annotation.field("arguments").is_some());
        if has_clash || has_conditions || fixture.statements().any(shared::leaves_test) {
            return None;
        }
        let text = self.java.text();
        let closing_brace = fixture.body()?.bytes().end - 1;
        let end = text[..closing_brace].trim_end().len();
        let addition = format!("\n{}{body}", self.layout.inside(0));
        let mut splices = vec![if spans::starts_line(text, closing_brace) {
            Splice::insert(end, addition)
        } else {
            Splice::replace(end..closing_brace, format!("{addition}\n{}", self.layout.member))
        }];

        let declared = throws::declared_by(fixture);
        let mut missing = throws::narrowest(&self.tests());
        missing.retain(|name| !declared.contains(name) && !throws::covers_all(&declared));
        if !missing.is_empty() {
            splices.push(match fixture.node.child("throws") {
                Some(clause) => Splice::insert(clause.bytes().end, format!(", {}", missing.join(", "))),
                None => Splice::insert(
                    fixture.node.field("parameters")?.bytes().end,
                    format!(" throws {}", missing.join(", ")),
                ),
            });
        }
        Some(splices)
    }

    /// One local that is needed afterwards is the helper's result, and several become fields.
    fn in_helper(&self) -> Result<Vec<Splice>, Obstacle> {
        let handed_on = Vec::from_iter(self.handed_on());
        let result = if let [position] = handed_on[..] { Some((position, self.model.local(position)?)) } else { None };
        let fields = if result.is_some() { Vec::new() } else { self.fields()? };
        let (stem, kind, body) = match &result {
            Some((_, local)) => (self.name_of_result(local), &*local.kind, self.body_that_returns(local)),
            None => {
                let assignments = fields.iter().map(|field| self.assignment(field)).collect();
                (self.name_of_steps(), "void", self.body(assignments, &fields))
            }
        };
        let name = Taken::for_members(self.java, self.facts).claim(&self.names_with_topic(stem));
        let head = Head {
            annotations: shared::suppressed_warnings(&self.tests()),
            start: format!("private {kind} {name}"),
            throws: throws::narrowest(&self.tests()),
            ..Head::default()
        };

        let mut splices = self.declare(&fields);
        splices.push(self.layout.insert_before(self.java, self.copies[0].test.node, &self.layout.method(&head, &body)));
        for &copy in &self.copies {
            let call = match &result {
                Some((position, _)) if copy.handed_on().contains(position) => {
                    let own = copy.local(*position)?;
                    let is_inferred = own.statement.field("type").is_some_and(|written| written.text() == "var");
                    let kind = if is_inferred { "var" } else { &own.kind };
                    format!("{}{kind} {} = {name}();", shared::modifiers(own.statement), own.name.text())
                }
                _ => format!("{name}();"),
            };
            splices.push(self.replace(copy, Some(&call)));
            splices.extend(renames(copy.rest(), copy, &fields));
        }
        Ok(splices)
    }

    /// Each keeps its local's name, unless the class or one of the tests means something else by that.
    fn fields(&self) -> Result<Vec<Field<'f>>, Obstacle> {
        let mut taken = Taken::for_members(self.java, self.facts);
        let mut fields = Vec::new();
        for position in self.handed_on() {
            let local = self.model.local(position)?;
            let is_hidden_in = |copy: &Opening, name: &str| {
                let own = copy.tokens().nth(position).map(|token| token.kind());
                copy.test.node.tokens().any(|it| it.declares() && it.text() == name && Some(it.kind()) != own)
            };
            let names = self.copies.iter().filter_map(|copy| copy.tokens().nth(position));
            let mut wishes: Vec<String> = [local.name].into_iter().chain(names).map(|it| it.text().into()).collect();
            wishes.retain(|name| !self.copies.iter().any(|copy| is_hidden_in(copy, name)));
            wishes.push(format!("shared{}", capitalised(local.name.text())));
            if self.class.node.kind() != "class_declaration" {
                return Err(Obstacle::AwkwardLocal(local.name.text().into()));
            }
            fields.push(Field { position, name: taken.claim(&wishes), local });
        }
        Ok(fields)
    }

    /// After the fields at the top of the class, or else ahead of all its members.
    fn declare(&self, fields: &[Field]) -> Vec<Splice> {
        let (Some(first_member), false) = (self.class.members().next(), fields.is_empty()) else { return Vec::new() };
        let next_line = format!("\n{}", self.layout.member);
        let lines: Vec<_> =
            fields.iter().map(|field| format!("private {} {};", field.local.kind, field.name)).collect();
        let ahead_of_methods = self.class.members().take_while(|&member| Method::of(member).is_none());
        vec![match ahead_of_methods.filter(|member| member.kind() == "field_declaration").last() {
            Some(last) => {
                let gap = if last.has_modifier("static") { self.layout.gap } else { "" };
                Splice::insert(
                    spans::end_with_comments(self.java, last),
                    format!("{gap}{next_line}{}", lines.join(&next_line)),
                )
            }
            None => self.layout.insert_before(self.java, first_member, &lines.join(&next_line)),
        }]
    }

    /// Turns the local's declaration into an assignment to its field.
    fn assignment(&self, field: &Field) -> Splice {
        match field.local.declaring_part() {
            Some((span, creation)) => Splice::replace(span, format!("{} = {creation}", field.name)),
            None => spans::remove(self.java.text(), field.local.statement.bytes()),
        }
    }

    /// The statements that move, with their comments.
    fn body(&self, mut splices: Vec<Splice>, fields: &[Field]) -> String {
        splices.extend(renames(self.model.tokens().filter(|token| !token.declares()), self.model, fields));
        spans::rewritten(self.java.text(), self.moving_span(self.model), splices).trim().into()
    }

    fn body_that_returns(&self, local: &Local) -> String {
        match local.declaring_part().filter(|_| self.model.statements().last() == Some(local.statement)) {
            Some((span, creation)) => self.body(vec![Splice::replace(span, format!("return {creation}"))], &[]),
            None => format!("{}\n{}return {};", self.body(Vec::new(), &[]), self.layout.inside(0), local.name.text()),
        }
    }

    /// A comment above the first statement moves only if every test has it. Otherwise it is about the test.
    fn moving_span(&self, copy: Opening) -> Span {
        let above = |copy: Opening| {
            let first = copy.statements().next().expect("an opening has statements");
            spans::with_comments(self.java, first).start..first.bytes().start
        };
        let own = spans::comments(self.java, above(copy));
        let is_shared = self.copies.iter().all(|&other| spans::comments(self.java, above(other)) == own);
        let span = copy.span(self.java);
        if is_shared { above(copy).start..span.end } else { span }
    }

    /// Takes one test's copy out. Comments that the moved copy lacks stay behind.
    fn replace(&self, copy: Opening, call: Option<&str>) -> Splice {
        let span = self.moving_span(copy);
        let moved = spans::comments(self.java, self.moving_span(self.model));
        let mut lines = spans::comments(self.java, span.clone());
        lines.retain(|comment| !moved.contains(comment));
        let next_line = format!("\n{}", self.layout.inside(0));
        match call {
            Some(call) => Splice::replace(span, [&lines[..], &[call]].concat().join(&next_line)),
            None if lines.is_empty() => spans::remove(self.java.text(), span),
            None => {
                // What follows on the line must not end up in a comment.
                let text = self.java.text();
                let is_followed = !text[span.end..spans::next_line(text, span.end)].trim().is_empty();
                Splice::replace(span, lines.join(&next_line) + if is_followed { &next_line } else { "" })
            }
        }
    }

    /// `createCart`, or `parseDocument` where that is the last thing that the helper does.
    fn name_of_result(&self, local: &Local) -> String {
        let is_last = self.model.statements().last() == Some(local.statement);
        let last_call = local.value.and_then(Call::of).filter(|_| is_last).map(Call::name);
        let verb = last_call.filter(|name| TELLING_VERBS.contains(name)).unwrap_or("create");
        format!("{verb}{}", noun_for(local))
    }

    /// `prepareTill`, for the object that the statements call most. A class that they call counts for less than any object.
    fn name_of_steps(&self) -> String {
        let calls = self.model.statements().flat_map(Node::calls);
        let receivers = calls.filter_map(|call| call.receiver()).filter(|it| it.kind() == "identifier");
        let declared = self.model.tokens().filter(|token| token.declares());
        let names: Vec<&str> = receivers.map(Node::text).chain(declared.map(|token| token.text())).collect();
        let uses = |name: &str| names.iter().filter(|&&other| other == name).count();
        let Some(&name) = names.iter().rev().max_by_key(|name| (name.starts_with(char::is_lowercase), uses(name)))
        else {
            return "prepare".into();
        };
        let position = self.model.tokens().position(|token| token.declares() && token.text() == name);
        match position.and_then(|position| self.model.local(position).ok()) {
            Some(local) => format!("prepare{}", noun_for(&local)),
            None => format!("prepare{}", capitalised(name)),
        }
    }

    /// Best first: `createCartForFullRefund`, where the names of all the tests have those words. One word alone is most
    /// often a verb, and only serves to tell two helpers apart.
    fn names_with_topic(&self, stem: String) -> Vec<String> {
        let topic = naming::topic(&self.copies.iter().map(|copy| copy.test.name()).collect::<Vec<_>>());
        let said = naming::words(&stem);
        let phrase = naming::words(&topic).into_iter().take_while(|word| !naming::is_filler(word));
        let news: Vec<&str> = phrase.filter(|word| !said.contains(word)).take(MOST_TOPIC_WORDS).collect();
        let longer = format!("{stem}For{}", news.concat());
        match news.len() {
            0 => vec![stem],
            1 => vec![stem, longer],
            _ => vec![longer],
        }
    }
}

/// The name of its type, unless that of the variable says more.
fn noun_for(local: &Local) -> String {
    let raw = local.kind.split(['<', '[']).next().and_then(|raw| raw.rsplit('.').next()).unwrap_or_default();
    let is_plain = PLAIN_TYPES.contains(&raw) || raw.starts_with(char::is_lowercase) || local.kind.ends_with(']');
    capitalised(if is_plain && local.name.text().len() > 2 { local.name.text() } else { raw })
}

/// Gives each of these tokens that names a former local of this copy the name of its field.
fn renames<'f>(
    tokens: impl Iterator<Item = suitescope_source::Token<'f>>,
    copy: Opening<'f>,
    fields: &[Field],
) -> Vec<Splice> {
    let locals: Vec<(TokenKind, &str)> =
        fields.iter().filter_map(|field| Some((copy.tokens().nth(field.position)?.kind(), &*field.name))).collect();
    let renamed = tokens.filter_map(|token| {
        let &(_, name) = locals.iter().find(|(kind, name)| *kind == token.kind() && *name != token.text())?;
        Some(Splice::replace(token.bytes(), name))
    });
    renamed.collect()
}
