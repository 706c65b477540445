//! The numbers that Rust and the shim pass to each other. They stand here alone, and both sides are generated.

/// Where the probes start in a cell, after the header that the shim's `Probes` and `Seen` describe.
const FIRST_PROBE: i32 = 5;
/// How many methods have a cell in the shim's `Lead`. A longer table would take a whole region of a small G1 heap.
const LEAD_METHODS: i32 = 15 << 13;

/// An enum of the recording, which the shim passes as a position in `variants`.
struct Numbered {
    name: &'static str,
    variants: &'static [&'static str],
}

const ENUMS: &[Numbered] = &[
    Numbered { name: "ScopeKind", variants: &["Unowned", "Startup", "Fixture", "Initializer"] },
    Numbered { name: "Ending", variants: &["Done", "Skipped", "Retried"] },
    Numbered { name: "Reach", variants: &["Members", "WholeClass", "ThoseThatRan"] },
    Numbered { name: "Access", variants: &["LookedFor", "Listed", "Outlined", "Opened"] },
];

pub struct JavaClass {
    pub name: &'static str,
    pub source: String,
}

/// For each enum an array of its variants by number, such as `SCOPE_KIND`.
pub fn rust() -> String {
    let mut source = format!("pub const FIRST_PROBE: i16 = {FIRST_PROBE};\n");
    source += &format!("pub const LEAD_METHODS: u32 = {LEAD_METHODS};\n");
    for Numbered { name, variants } in ENUMS {
        let path = format!("suitescope_recording::{name}");
        let values: Vec<_> = variants.iter().map(|variant| format!("{path}::{variant}")).collect();
        source += &format!("pub const {}: &[{path}] = &[{}];\n", constant_name(name), values.join(", "));
    }
    source
}

/// For each enum a class of constants, such as `Reach.WHOLE_CLASS`.
pub fn java() -> Vec<JavaClass> {
    let mut classes = vec![java_class("Cell", [(FIRST_PROBE, &"FirstProbe"), (LEAD_METHODS, &"LeadMethods")])];
    classes.extend(ENUMS.iter().map(|numbered| java_class(numbered.name, (0..).zip(numbered.variants))));
    classes
}

fn java_class<'a>(name: &'static str, constants: impl IntoIterator<Item = (i32, &'a &'a str)>) -> JavaClass {
    let mut source =
        format!("package suitescope.numbers;\n\npublic final class {name} {{\n    private {name}() {{}}\n\n");
    for (number, constant) in constants {
        source += &format!("    public static final int {} = {number};\n", constant_name(constant));
    }
    JavaClass { name, source: source + "}\n" }
}

/// `WholeClass` as `WHOLE_CLASS`.
fn constant_name(camel_case: &str) -> String {
    let mut name = String::new();
    for letter in camel_case.chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_uppercase());
    }
    name
}
