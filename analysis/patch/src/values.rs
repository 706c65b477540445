//! The literals in which tests differ, as the parameters of one method.

use suitescope_source::{Call, Method, Node, TokenKind, Word};

use crate::edit::ParameterNames;
use crate::framework::Framework;
use crate::naming::{Taken, uncapitalised};
use crate::obstacle::Obstacle;

/// One parameter, with its value in each test.
pub(crate) struct Column<'f> {
    pub name: String,
    pub kind: &'static str,
    /// By test.
    pub values: Vec<Node<'f>>,
    /// Where the first test has its value.
    pub places: Vec<Node<'f>>,
    /// The first test's declaration of a local with this value, which the parameter replaces.
    pub declaration: Option<Node<'f>>,
}

/// Equal for two methods just if they differ only in values, layout, comments and the names of locals.
pub fn shape(method: Method<'_>) -> Vec<Option<Word<'_>>> {
    let signs: Vec<_> =
        values(method).into_iter().filter(|value| is_negated(*value)).map(|it| it.bytes().start).collect();
    let tokens = method.parameters().chain(method.body()).flat_map(Node::tokens);
    let unsigned = tokens.zip(method.words()).filter(|(token, _)| !signs.contains(&token.bytes().start));
    unsigned.map(|(token, word)| (token.kind() != TokenKind::Literal).then_some(word)).collect()
}

/// The literals of its body in order, a number with its minus sign.
fn values(method: Method<'_>) -> Vec<Node<'_>> {
    let literals = method.body().into_iter().flat_map(Node::descendants).filter(|&node| is_literal(node));
    literals.map(|literal| literal.parent().filter(|&parent| is_negated(parent)).unwrap_or(literal)).collect()
}

fn is_literal(node: Node) -> bool {
    let mut tokens = node.tokens();
    node.children().next().is_none() && tokens.len() == 1 && tokens.all(|token| token.kind() == TokenKind::Literal)
}

fn is_negated(node: Node) -> bool {
    node.kind() == "unary_expression" && node.text().starts_with('-') && node.children().all(is_literal)
}

/// The parameters that make the first of these tests, which have one shape, stand for them all.
pub(crate) fn columns<'f>(
    tests: &[Method<'f>],
    framework: Option<Framework>,
    parameter_names: &ParameterNames,
) -> Result<Vec<Column<'f>>, Obstacle> {
    let by_test: Vec<Vec<Node>> = tests.iter().map(|&test| values(test)).collect();
    let mut columns: Vec<Column<'f>> = Vec::new();
    for (position, &place) in by_test[0].iter().enumerate() {
        let values: Vec<Node> = by_test.iter().map(|values| values[position]).collect();
        if values.iter().all(|value| value.words() == place.words()) {
            continue;
        }
        let kind = common_type(&values).filter(|kind| can_vary(place, kind));
        let kind = kind.ok_or_else(|| Obstacle::AwkwardValue(place.one_line()))?;
        // Small numbers are often equal by chance, so those share a parameter only where they play one part.
        let part = |place: Node| name_as_argument(place, parameter_names);
        let is_same = |column: &&mut Column<'f>| {
            column.values.iter().zip(&values).all(|(a, b)| a.words() == b.words())
                && (kind == "String" || part(column.places[0]) == part(place))
        };
        match columns.iter_mut().find(is_same) {
            Some(column) => column.places.push(place),
            None => columns.push(Column { name: String::new(), kind, values, places: vec![place], declaration: None }),
        }
    }

    let unqualified = tests[0].body().into_iter().flat_map(Node::tokens);
    let unqualified = unqualified.filter(|token| token.previous().is_none_or(|previous| previous.text() != "."));
    let mut taken = Taken::of(unqualified.map(|token| token.text()));
    for column in &mut columns {
        if let Some((declaration, name)) = local_that_holds(tests[0], column.places[0], column.kind) {
            column.name = name.into();
            column.declaration = Some(declaration);
            column.places.remove(0);
        } else {
            column.name = taken.claim(&wishes(column, framework, parameter_names));
        }
    }
    Ok(columns)
}

/// A parameter of another type than the literal's could pick another overload.
fn common_type(values: &[Node]) -> Option<&'static str> {
    let kind = values.iter().find_map(|&value| type_of(value))?;
    values.iter().all(|&value| type_of(value).map_or(kind == "String", |own| own == kind)).then_some(kind)
}

/// `None` for `null`.
fn type_of(value: Node) -> Option<&'static str> {
    let literal = value.field("operand").unwrap_or(value);
    Some(match literal.kind() {
        "null_literal" => return None,
        "string_literal" => "String",
        "character_literal" if literal == value => "char",
        "true" | "false" => "boolean",
        kind if kind.ends_with("floating_point_literal") && literal.text().ends_with(['f', 'F']) => "float",
        kind if kind.ends_with("floating_point_literal") => "double",
        _ if literal.text().ends_with(['l', 'L']) => "long",
        _ => "int",
    })
}

/// Java wants a constant in a label or an annotation, and narrows only a constant `int` unasked.
fn can_vary(place: Node, kind: &str) -> bool {
    let needs_constant = place.ancestors().any(|node| matches!(node.kind(), "switch_label" | "annotation"));
    let mut holders =
        place.ancestors().skip_while(|node| matches!(node.kind(), "array_initializer" | "variable_declarator"));
    let target = holders.next().filter(|node| node.kind() != "cast_expression").and_then(|node| node.field("type"));
    let is_narrowed = kind == "int" && target.is_some_and(|it| matches!(&*it.raw_type(), "byte" | "short" | "char"));
    !needs_constant && !is_narrowed
}

/// The statement `String text = "…";` and its name, if the local never gets another value.
fn local_that_holds<'f>(test: Method<'f>, place: Node<'f>, kind: &str) -> Option<(Node<'f>, &'f str)> {
    let declarator = place.parent().filter(|parent| parent.kind() == "variable_declarator")?;
    let statement = test.statements().find(|&statement| declarator.parent() == Some(statement))?;
    let name = declarator.field("name")?;
    let is_alone = statement.children().filter(|part| part.kind() == "variable_declarator").count() == 1;
    // A parameter is in scope from the start, where the name may have meant something else.
    let mut namesakes = test.body()?.tokens().filter(|token| token.text() == name.text());
    let is_first_of_its_name = namesakes.next().is_some_and(|first| first.bytes() == name.bytes());
    let is_assigned = test.node.descendants().any(|node| {
        matches!(node.kind(), "assignment_expression" | "update_expression")
            && node.children().next().is_some_and(|target| target.text() == name.text())
    });
    let has_that_type = [kind, "var"].contains(&statement.field("type")?.text());
    (is_alone && is_first_of_its_name && has_that_type && !is_assigned).then(|| (statement, name.text()))
}

/// Names for a parameter, best first. What a value is given to says more than that it is also expected back.
fn wishes(column: &Column, framework: Option<Framework>, parameter_names: &ParameterNames) -> Vec<String> {
    let given = column.places.iter().filter_map(|&place| name_as_argument(place, parameter_names));
    let expected = column.places.iter().flat_map(|&place| names_in_assertion(place, framework));
    let mut wishes: Vec<String> = given.chain(expected).collect();
    wishes.push(if column.kind == "String" { "text" } else { "value" }.into());
    wishes
}

/// The call of which the value is an argument or a part of one, and that argument's position.
fn argument_of(place: Node<'_>) -> Option<(Call<'_>, usize)> {
    let call = Call::of(place.ancestors().find(|node| node.kind() == "argument_list")?.parent()?)?;
    Some((call, call.arguments().position(|argument| argument.contains(place))?))
}

/// What the callee calls the value, or the property that a setter is for.
fn name_as_argument(place: Node, parameter_names: &ParameterNames) -> Option<String> {
    let (call, position) = argument_of(place)?;
    let count = call.arguments().count();
    let declared = parameter_names.get(&(call.name().into(), count)).and_then(|names| names.get(position));
    let property = ["set", "with"].iter().find_map(|prefix| call.name().strip_prefix(prefix));
    let property = property.filter(|property| count == 1 && property.starts_with(char::is_uppercase));
    declared.filter(|name| name.len() > 1).cloned().or(property.map(uncapitalised))
}

/// `expected`, and `expectedSize` for a value that is compared with what `size()` or `getSize()` gives.
fn names_in_assertion(place: Node, framework: Option<Framework>) -> Vec<String> {
    let Some((call, position)) = argument_of(place) else { return Vec::new() };
    let count = call.arguments().count();
    let is_comparison = ["Equals", "Same"].iter().any(|ending| call.name().ends_with(ending));
    let is_matcher = ["isEqualTo", "is", "equalTo", "hasSize", "contains"].contains(&call.name());
    if !is_matcher && !call.name().starts_with("assert") && call.name() != "fail" {
        return Vec::new();
    }
    let has_message =
        call.name() == "fail" || count > if is_comparison || call.name() == "assertThrows" { 2 } else { 1 };
    let message = if matches!(framework, Some(Framework::Jupiter | Framework::TestNg)) { count - 1 } else { 0 };
    if !is_matcher && has_message && position == message && place.kind() == "string_literal" {
        return vec!["message".into()];
    }
    let measured = call.arguments().filter(|argument| !argument.contains(place)).find_map(Call::of);
    let measured = measured.map(|call| crate::naming::capitalised(call.name().trim_start_matches("get")));
    ["expected".into()].into_iter().chain(measured.map(|what| format!("expected{what}"))).collect()
}
