//! Records the fixture, writes its reports, and hands them to the tests in `output/page/tests/`.

use std::fs;
use std::path::Path;
use std::process::Command;

use suitescope_needs::needs;

use super::bank;
use crate::support::{Done, JUNIT4, Sandbox, jars};

#[needs(npm, chromium)]
#[test]
fn every_view_works_in_a_browser() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("output/page");
    if !page.join("node_modules/playwright-core").exists() {
        Done::of(Command::new("npm").arg("ci").current_dir(&page)).exits(0);
    }
    let sandbox = reports();
    bank::write_report(&sandbox);
    let mut tests = Command::new("npm");
    tests.args(["test", "--silent"]).current_dir(page).env("SUITESCOPE", env!("CARGO_BIN_EXE_suitescope"));
    tests.env("SUITESCOPE_DIR", sandbox.path(".suitescope")).env("SUITESCOPE_BANK", sandbox.path("bank/results"));
    tests.env("SUITESCOPE_REPORTS", sandbox.path("reports"));
    let output = Done::of(&mut tests).exits(0).stdout;
    assert!(output.contains("# fail 0") && !output.contains("# pass 0"), "{output}");
}

fn reports() -> Sandbox {
    let (sandbox, junit) = (Sandbox::from("tests/fixtures/report"), jars(&[JUNIT4]));
    let report = |name: &str, dir: &str| {
        sandbox.suitescope(&["report", "--dir", dir, "--output", &format!("reports/{name}.html")]).exits(0)
    };
    // The fixture's old version holds only the files that differ.
    for class in ["Item", "Letter", "Parcel", "Sack"] {
        let file = |version| sandbox.path(format!("{version}/main/post/{class}.java"));
        fs::copy(file("new"), file("old")).unwrap();
    }
    write_wide_program(&sandbox);
    let [old, new] = ["old", "new"].map(|name| sandbox.version(name, name, &junit));

    let history = sandbox.suitescope(&["evolve", &old, &new, &old, "--json"]).exits(0).stdout;
    sandbox.write("reports/evolve.json", history);
    report("only-history", ".suitescope");
    sandbox.suitescope(&["run", &new]).exits(3);
    assert_eq!(report("full", ".suitescope").stderr, "");
    sandbox.suitescope(&["run", &old, "--dir", "other"]).exits(0);
    report("only-run", "other");

    let full = fs::read_to_string(sandbox.path("reports/full.html")).unwrap();
    sandbox.write("reports/cut-short.html", &full[..full.find("id=\"part:tests\"").unwrap()]);

    let changed = ["new/main/post/Sack.java", "new/test/post/SackTest.java", "new/main/post/Letter.java"];
    let originals = changed.map(|path| fs::read_to_string(sandbox.path(path)).unwrap());
    sandbox.write(changed[0], format!("// One more line\n{}", originals[0]));
    sandbox.write(changed[1], format!("// One more line\n{}", originals[1]));
    fs::remove_file(sandbox.path(changed[2])).unwrap();
    let warnings = report("edited", ".suitescope").stderr;
    assert!(warnings.contains("post/Sack.java has been edited") && warnings.contains("post/Letter.java"), "{warnings}");
    changed.iter().zip(originals).for_each(|(path, text)| sandbox.write(path, text));
    sandbox
}

/// Two tests that run over 500 methods, most of them alike, in files with CRLF line ends.
fn write_wide_program(sandbox: &Sandbox) {
    const CLASSES: usize = 20;
    const METHODS: usize = 26;
    for class in 0..CLASSES {
        let method = |index: usize| {
            let callees = (3 * index + 1..=3 * index + 3).filter(|&callee| callee < METHODS);
            format!("  void m{index}() {{ {} }}\r\n", callees.map(|callee| format!("m{callee}();")).collect::<String>())
        };
        let methods: String = (0..METHODS).map(method).collect();
        let text = format!("package post;\r\n\r\nclass Wide{class} {{\r\n{methods}}}\r\n");
        sandbox.write(&format!("new/main/post/Wide{class}.java"), text);
    }
    let all: String = (0..CLASSES).map(|class| format!("new Wide{class}().m0();\n")).collect();
    let test = |name: &str, more: &str| format!("@org.junit.Test public void {name}() {{\n{all}{more}\n}}\n");
    let tests = test("one", "new Wide3().m1();") + &test("other", "new Wide7().m2(); new Wide9().m0();");
    sandbox.write("new/test/post/WideTest.java", format!("package post;\npublic class WideTest {{\n{tests}}}\n"));
}
