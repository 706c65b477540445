//! The annotations that change how a test runs, spelled alike for every JUnit.

use suitescope_bytecode::normal::{Place, fingerprint, simple_name};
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

/// An annotation without what only describes, under JUnit 4's name for it.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Setting {
    /// The simple name.
    name: String,
    /// Sorted by name.
    elements: Vec<(String, Value)>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Value {
    /// The hash of a number, a string or an enum's constant.
    Constant(u64),
    /// A descriptor.
    Class(String),
    Annotation(Setting),
    Array(Vec<Value>),
}

impl Setting {
    fn of(annotation: &Annotation) -> Self {
        let own = name_of(annotation);
        let name = SYNONYMS.iter().find(|(synonym, _)| *synonym == own).map_or(own.as_str(), |(_, name)| name);
        let counted = annotation.elements.iter().filter(|(element, _)| !only_describes(name, element));
        let mut elements: Vec<_> = counted.map(|(element, value)| (text(element).into(), Value::of(value))).collect();
        elements.sort_unstable();
        Self { name: name.into(), elements }
    }

    fn is_bare(&self, name: &str) -> bool {
        self.name == name && self.elements.is_empty()
    }

    fn names_default_runner(&self) -> bool {
        matches!(self.elements.last(), Some((_, Value::Class(runner))) if runner == "Lorg/junit/runners/JUnit4;")
    }
}

impl Value {
    fn of(value: &ElementValue) -> Self {
        match value {
            ElementValue::Constant(_) | ElementValue::Enum { .. } => Self::Constant(fingerprint(value)),
            ElementValue::Class(descriptor) => Self::Class(text(descriptor).into()),
            ElementValue::Annotation(annotation) => Self::Annotation(Setting::of(annotation)),
            ElementValue::Array(values) => Self::Array(values.iter().map(Self::of).collect()),
        }
    }
}

/// Sorted.
pub fn of_method((class, method): Place) -> Vec<Setting> {
    let mut all = settings(class, &method.attributes);
    // JUnit 3 says by a method's name what later ones say by these.
    let implied = match method.name {
        b"setUp" => "Before",
        b"tearDown" => "After",
        _ => "Test",
    };
    all.retain(|setting| !setting.is_bare(implied));
    all
}

/// Less those that only one JUnit needs to run a class at all.
pub fn of_class(class: &ClassFile) -> Vec<Setting> {
    let mut all = settings(class, &class.attributes);
    all.retain(|setting| !setting.is_bare("Nested") && !setting.names_default_runner());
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
            // A bare `@MethodSource` names the method that is called like the test.
            None if element == "value" => names.push(text(method.name).into()),
            None => {}
        }
    }
    // Jupiter also takes `a.Cases#all(int)`.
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

fn settings<'a>(class: &ClassFile<'a>, attributes: &[Attribute<'a>]) -> Vec<Setting> {
    let all = Annotation::all(attributes, &class.pool);
    let counted = all.iter().filter(|annotation| annotation.visible && !DESCRIPTIVE.contains(&&*name_of(annotation)));
    let mut settings: Vec<_> = counted.map(Setting::of).collect();
    settings.sort_unstable();
    settings
}

fn only_describes(annotation: &str, element: &[u8]) -> bool {
    match annotation {
        "Ignore" => true,
        "ParameterizedTest" | "RepeatedTest" | "Parameters" => element == b"name",
        _ => matches!(element, b"description" | b"testName" | b"groups" | b"disabledReason"),
    }
}
