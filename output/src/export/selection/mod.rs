//! Files that make Surefire or Gradle run just some tests. Each may run more than was asked for, and never less.

mod gradle;
mod names;
mod part;
mod pattern;
mod surefire;

pub use gradle::gradle;
pub use names::Selection;
pub use part::{gradle_part, surefire_part};
pub use surefire::surefire;

#[cfg(test)]
mod tests {
    use suitescope_profile::{Build, Class, Module};
    use suitescope_specimens::java;

    use super::*;

    fn compiled() -> Vec<Class> {
        let compiled = java(
            r#"
            package a;
            class B { void c(int n, int[] m) {} void d() {} void adds() {} void é() {} void 𝒳y() {} }
            class E { class In { void f() {} } }
            class Heir extends E {}
            @org.junit.runner.RunWith(org.junit.runners.Parameterized.class) abstract class Rows { void g() {} }
            class MoreRows extends Rows {}
            "#,
        );
        let classes = compiled.classes().into_iter();
        classes.map(|class| Class { name: class.name, bytes: class.bytes, ..Class::default() }).collect()
    }

    fn build(surefire: &str) -> Build {
        Build { modules: vec![Module { surefire: Some(surefire.into()), ..Module::default() }], ..Build::default() }
    }

    fn includes(version: &str, tests: &[&str]) -> Vec<String> {
        let file = surefire(&Selection::new(&build(version), &compiled(), tests.iter().copied()));
        file.lines().skip(1).map(String::from).collect()
    }

    /// The patterns of each tool, with spaces between.
    #[track_caller]
    fn check(tests: &[&str], for_surefire: &str, for_gradle: &str) {
        assert_eq!(includes("3.5.4", tests).join(" "), for_surefire);
        let script = gradle(&Selection::new(&build("3.5.4"), &compiled(), tests.iter().copied()));
        assert_eq!(script.split("'''").nth(1).unwrap_or("").trim().replace('\n', " "), for_gradle);
    }

    #[test]
    fn a_pattern_has_no_module_parameters_or_case() {
        check(&["app:a.B#c(int,int[])[2]", "a.B#d"], "a/B#c+d", "a.B.c a.B.d");
    }

    #[test]
    fn an_inner_class_goes_by_its_class_file_and_has_its_outer_one_opened() {
        check(&["a.E$In#f"], "a/E#no-method a/E$In#f", "a.E$In.f");
        check(&["a.Heir$In#f"], "a/E$In#f a/Heir#no-method", "a.E$In.f");
    }

    #[test]
    fn parentheses_in_a_name_are_not_its_parameters() {
        check(&["a.B#adds (two) numbers"], "a/B#adds??two??numbers*", "a.B.adds*two*numbers*");
        check(&["a.B#adds (two) numbers(int)[1]"], "a/B#adds??two??numbers*", "a.B.adds*two*numbers*");
    }

    #[test]
    fn a_name_is_open_at_its_end_unless_the_class_file_bears_it_out() {
        check(&["a.B#adds"], "a/B#adds", "a.B.adds");
        check(&["a.B#adds(twice)"], "a/B#adds*", "a.B.adds*");
        check(&["a.B#item [2]"], "a/B#item*", "a.B.item*");
    }

    #[test]
    fn a_letter_outside_the_bmp_is_more_than_one_character_to_java() {
        check(&["a.B#𝒳y", "a.B#é"], "a/B#?+*y", "a.B.* a.B.*y");
    }

    #[test]
    fn no_sign_of_a_name_is_taken_for_syntax() {
        for sign in "+,#*?!([%.'\"|".chars() {
            check(&[&format!("a.B#x{sign}y")], "a/B#x?y*", "a.B.x*y*");
        }
    }

    #[test]
    fn a_space_at_either_end_of_a_name_may_be_trimmed() {
        check(&["a.B# x y "], "a/B#*x?y*", "a.B.*x*y*");
    }

    #[test]
    fn a_name_that_no_wildcard_spans_runs_its_whole_class() {
        for name in ["in/out", "in\\out", "in\nout"] {
            check(&["a.B#d", &format!("a.B#{name}")], "a/B.java", "a.B");
        }
    }

    #[test]
    fn the_cases_that_a_junit_4_runner_may_add_have_a_pattern_too() {
        check(&["a.MoreRows#g"], "a/MoreRows#g+g[*/**", "a.MoreRows.g a.MoreRows.g[*");
    }

    #[test]
    fn surefire_gets_methods_only_where_it_reads_them() {
        assert_eq!(includes("3.0.0-M6", &["a.E$In#f"]), ["a/E#no-method", "a/E$In#f"]);
        assert_eq!(includes("3.0.0-M5", &["a.E$In#f"]), ["a/E.java", "a/E$In.java"]);
    }

    #[test]
    fn no_test_runs_nothing_and_a_test_with_no_method_runs_all() {
        check(&[], "!**/*", "");
        assert!(includes("3.5.4", &["a.B#d", "cucumber#[feature:a.feature]/[scenario:3]"]).is_empty());
    }
}
