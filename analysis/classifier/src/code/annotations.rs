//! The annotations that change how a test runs, spelled alike for every JUnit.

use suitescope_bytecode::normal::{Place, simple_name};
use suitescope_classfile::{Annotation, Attribute, ClassFile, Constant, ElementValue, descriptor, text};

/// Annotations that only describe or file a test.
const DESCRIPTIVE: [&str; 20] = [
    "Category",
    "CheckForNull",
    "Deprecated",
    "Description",
    "DisplayName",
    "DisplayNameGeneration",
    "Epic",
    "Feature",
    "IndicativeSentencesGeneration",
    "Issue",
    "Label",
    "Link",
    "Metadata",
    "NonNull",
    "Nonnull",
    "Nullable",
    "SafeVarargs",
    "Story",
    "Tag",
    "Tags",
];

/// Jupiter's and TestNG's names for JUnit 4's annotations.
const SYNONYMS: [(&str, &str); 7] = [
    ("BeforeEach", "Before"),
    ("BeforeMethod", "Before"),
    ("AfterEach", "After"),
    ("AfterMethod", "After"),
    ("BeforeAll", "BeforeClass"),
    ("AfterAll", "AfterClass"),
    ("Disabled", "Ignore"),
];

pub fn of_method((class, method): Place) -> Vec<String> {
    let mut all = spelled(class, &method.attributes);
    // JUnit 3 says by a method's name what later ones say by these.
    let implied = match method.name {
        b"setUp" => "Before[]",
        b"tearDown" => "After[]",
        _ => "Test[]",
    };
    all.retain(|annotation| annotation != implied);
    all
}

pub fn of_class(class: &ClassFile) -> Vec<String> {
    let mut all = spelled(class, &class.attributes);
    all.retain(|annotation| annotation != "Nested[]" && !annotation.ends_with("org/junit/runners/JUnit4;\"]"));
    all
}

/// The names by which a test's annotations can refer to the methods that supply its cases.
pub fn suppliers((class, method): Place) -> Vec<String> {
    let mut names = Vec::new();
    for annotation in Annotation::all(&method.attributes, &class.pool) {
        let element = if name_of(&annotation) == "MethodSource" { "value" } else { "dataProvider" };
        match annotation.element(element) {
            Some(ElementValue::Array(values)) => names.extend(values.iter().filter_map(string)),
            Some(value) => names.extend(string(value)),
            None if element == "value" => names.push(text(method.name).into()),
            None => {}
        }
    }
    let bare = |name: String| name.split('(').next().and_then(|name| name.rsplit('#').next()).map(String::from);
    names.into_iter().filter_map(bare).collect()
}

/// The name by which tests would ask this method for cases.
pub fn supplier_name((class, method): Place) -> String {
    let all = Annotation::all(&method.attributes, &class.pool);
    let declared = all.iter().find(|annotation| name_of(annotation) == "DataProvider");
    declared.and_then(|provider| string(provider.element("name")?)).unwrap_or_else(|| text(method.name).into())
}

fn string(value: &ElementValue) -> Option<String> {
    if let ElementValue::Constant(Constant::Utf8(string)) = value { Some(text(string).into()) } else { None }
}

fn name_of(annotation: &Annotation) -> String {
    simple_name(descriptor::class_in(annotation.descriptor).unwrap_or_default())
}

fn spelled<'a>(class: &ClassFile<'a>, attributes: &[Attribute<'a>]) -> Vec<String> {
    let all = Annotation::all(attributes, &class.pool);
    let counted = all.iter().filter(|annotation| annotation.visible && !DESCRIPTIVE.contains(&&*name_of(annotation)));
    let mut spelled: Vec<_> = counted.map(spell).collect();
    spelled.sort_unstable();
    spelled
}

fn spell(annotation: &Annotation) -> String {
    let own = name_of(annotation);
    let name = SYNONYMS.iter().find(|(synonym, _)| *synonym == own).map_or(own.as_str(), |(_, name)| name);
    let only_describes = |element: &[u8]| match name {
        "Ignore" => true,
        "ParameterizedTest" | "RepeatedTest" | "Parameters" => element == b"name",
        _ => matches!(element, b"description" | b"testName" | b"groups" | b"disabledReason"),
    };
    let elements = annotation.elements.iter().filter(|(element, _)| !only_describes(element));
    let mut elements: Vec<_> = elements.map(|(key, value)| format!("{}={}", text(key), spell_value(value))).collect();
    elements.sort_unstable();
    format!("{name}{elements:?}")
}

fn spell_value(value: &ElementValue) -> String {
    match value {
        ElementValue::Constant(constant) => format!("{constant:?}"),
        ElementValue::Enum { descriptor, name } => format!("{}{}", text(descriptor), text(name)),
        ElementValue::Class(descriptor) => text(descriptor).into(),
        ElementValue::Annotation(annotation) => spell(annotation),
        ElementValue::Array(values) => format!("[{}]", values.iter().map(spell_value).collect::<Vec<_>>().join(",")),
    }
}
