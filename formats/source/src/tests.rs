//! Reads and parses small Java files through the public interface.

use std::fs;
use std::io::Write;

use suitescope_profile::{Build, Module, SourceFile, content_hash};

use crate::{Error, JavaFile, Method, RecordedSources, Sources};

fn parse(members: &str) -> JavaFile {
    JavaFile::parse("a/T.java", format!("package a;\nclass T {{\n{members}\n}}")).unwrap()
}

fn first(file: &JavaFile) -> Method<'_> {
    file.class("a.T").unwrap().methods().next().unwrap()
}

fn same(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|body| parse(&format!("void t() {{ {body} }}")));
    first(&left).words() == first(&right).words()
}

#[test]
fn layout_comments_and_local_names_do_not_count() {
    for (left, right) in [
        ("int a = 1; f(a);", "int  b=1; // why\n f( /* it */ b );"),
        ("for (String s : all) use(s);", "for (String t : all) use(t);"),
        ("for (int x : x) f(x);", "for (int y : x) f(y);"),
        ("run((a, b) -> a + b, c -> c);", "run((x, y) -> x + y, z -> z);"),
        (
            "try (R r = open()) { r.r(); } catch (E e) { f(e::e); }",
            "try (R s = open()) { s.r(); } catch (E x) { f(x::e); }",
        ),
        (
            "if (o instanceof P(int x) && o instanceof Q q) f(x, q);",
            "if (o instanceof P(int y) && o instanceof Q p) f(y, p);",
        ),
        ("{ int a; } f(a);", "{ int b; } f(a);"),
        ("int a; new O() { int g() { return a; } int a; };", "int b; new O() { int g() { return a; } int a; };"),
        ("f(\"\"\"\n  a\n   b\n  \"\"\");", "f(\"\"\"\n      a\n       b\n      \"\"\");"),
    ] {
        assert!(same(left, right), "{left}");
    }
}

#[test]
fn fields_values_and_the_flow_of_locals_count() {
    for (left, right) in [
        ("f(a);", "f(b);"),
        ("int a, b; f(a, b);", "int a, b; f(b, a);"),
        ("int a; f(this.a);", "int b; f(this.b);"),
        ("int a; a();", "int b; b();"),
        ("f(\"a b\");", "f(\"a  b\");"),
        ("f(\"// a\");", "f(\"// b\");"),
        ("f(\"\"\"\n  a\n  \"\"\");", "f(\"\"\"\n   a\n  \"\"\");"),
    ] {
        assert!(!same(left, right), "{left}");
    }
}

#[test]
fn methods_are_found_by_erased_parameter_types() {
    let file = parse(
        "void f() {}
         void f(Date d) {}
         void f(java.sql.Date d) {}
         <K extends Comparable<K>, V> void f(K k, V[] v, int... rest) {}
         void f(final @Deprecated Map.Entry<String, int[]> e, long grid[][]) {}
         enum In { A; void g() {} }",
    );
    let line = |parameters: &[&str]| file.class("a.T").unwrap().method("f", parameters).map(Method::line);
    assert_eq!(line(&[]), Some(3));
    assert_eq!(line(&["java.util.Date"]), Some(4));
    assert_eq!(line(&["java.sql.Date"]), Some(5));
    assert_eq!(line(&["java.lang.Comparable", "java.lang.Object[]", "int[]"]), Some(6));
    assert_eq!(line(&["java.util.Map$Entry", "long[][]"]), Some(7));
    assert_eq!(line(&["a.UpDate"]), None);
    assert_eq!(file.class("a.T$In").unwrap().methods().map(Method::name).collect::<Vec<_>>(), ["g"]);
    assert!(file.class("T").is_none());
}

#[test]
fn a_body_has_lines_statements_and_calls() {
    let file = parse(
        "@Test\nvoid t() { int a = 1; // one\n\n/* two\nlines */ if (a > 0) {\n  new x.Box<T>(a, /* b */ 2)\n.open(\"é\");\n}}",
    );
    let method = first(&file);
    assert_eq!((method.lines(), method.line()), (3..=10, 4));
    assert_eq!(method.body_lines(), ["int a = 1;", "if (a > 0) {", "new x.Box<T>(a, 2)", ".open(\"é\");", "}"]);
    assert_eq!(method.statements().map(|statement| statement.lines()).collect::<Vec<_>>(), [4..=4, 7..=10]);
    let calls: Vec<_> = method.node.calls().collect();
    assert_eq!(
        calls.iter().map(|call| (call.name(), call.arguments().count())).collect::<Vec<_>>(),
        [("open", 1), ("Box", 2)]
    );
    assert_eq!(calls[1].next_in_chain(), Some(calls[0]));
    assert_eq!(calls[0].node.one_line(), "new x.Box<T>(a, 2).open(\"é\")");
}

#[test]
fn a_syntax_error_names_its_line() {
    let error = JavaFile::parse("T.java", "class T {\n void f() {\n int = ;\n }\n}".into()).err().unwrap();
    assert_eq!(error.to_string(), "T.java does not parse as Java at line 3");
    assert!(JavaFile::parse("package-info.java", "// nothing".into()).unwrap().classes().is_empty());
}

#[test]
fn a_very_deep_expression_parses() {
    let file = parse(&format!("void t() {{ int a = 0; f(a{}); }}", " + a".repeat(20_000)));
    assert_eq!(first(&file).node.calls().count(), 1);
}

#[test]
fn text_comes_from_folders_and_jars_in_the_declared_encoding() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Marked.java"), "\u{feff}// é\r\nclass Marked {}\r").unwrap();
    let mut jar = zip::ZipWriter::new(fs::File::create(folder.path().join("sources.jar")).unwrap());
    jar.start_file("a/Latin.java", zip::write::SimpleFileOptions::default()).unwrap();
    jar.write_all(b"// \xe9").unwrap();
    jar.finish().unwrap();
    let roots = [folder.path().into(), folder.path().join("sources.jar")];
    assert_eq!(Sources::open(&roots, None).unwrap().text("Marked.java").unwrap(), "// é\nclass Marked {}\n");
    let latin = Sources::open(&roots, Some("ISO-8859-1")).unwrap();
    assert_eq!(latin.text("a/Latin.java").unwrap(), "// é");
    assert!(matches!(latin.text("a/Gone.java"), Err(Error::Missing(_))));
}

#[test]
fn a_file_edited_since_the_run_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let found = Some((folder.path().into(), content_hash(b"class T {}")));
    let file = SourceFile { path: "T.java".into(), found, ..SourceFile::default() };
    let build = Build { modules: vec![Module::default()], ..Build::default() };
    let sources = RecordedSources::new(&build, [&file]);
    fs::write(folder.path().join("T.java"), "class T {}").unwrap();
    assert!(sources.java(&file).unwrap().class("T").is_some());
    fs::write(folder.path().join("T.java"), "\nclass T {}").unwrap();
    assert!(matches!(sources.java(&file), Err(Error::Edited(_))));
}

#[test]
fn a_file_has_a_package_imports_and_classes_outside_methods() {
    let text = "package a . b; import static c.D.*; import e.F;
                class T { int x, y; record R(int z) {} void f() { class Local {} } }";
    let file = JavaFile::parse("T.java", text.into()).unwrap();
    assert_eq!(file.imports().collect::<Vec<_>>(), ["c.D.*", "e.F"]);
    assert_eq!(file.classes().iter().map(|class| class.binary_name()).collect::<Vec<_>>(), ["a.b.T", "a.b.T$R"]);
    assert_eq!(file.classes()[0].field_names().collect::<Vec<_>>(), ["x", "y"]);
}

#[test]
fn a_byte_of_another_encoding_matters_only_where_it_breaks_the_syntax() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Comment.java"), b"class T {} // \xe9").unwrap();
    fs::write(folder.path().join("Name.java"), b"class T {\n int caf\xe9; }").unwrap();
    let sources = Sources::open(&[folder.path().into()], None).unwrap();
    assert!(sources.java("Comment.java").is_ok());
    assert!(matches!(sources.java("Name.java"), Err(Error::Undecodable { line: 2, .. })));
}
