//! Reads the names of tests and methods as stack traces, build tools and IDEs print them.

/// A line of a stack trace: `at app//com.acme.Cart.add(Cart.java:12)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackFrame<'t> {
    pub class: &'t str,
    pub method: &'t str,
    /// The file's bare name, and the line.
    pub place: Option<(&'t str, u32)>,
}

impl<'t> StackFrame<'t> {
    /// The `at`, the loader and the module may be left out. A logger's `~[app.jar:1.0]` may follow.
    pub fn parse(text: &'t str) -> Option<Self> {
        let text = text.trim();
        let (call, rest) = text.strip_prefix("at ").unwrap_or(text).split_once('(')?;
        let (source, _) = rest.split_once(')')?;
        let place = source.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
        let is_source =
            place.is_some() || source.ends_with(".java") || ["Unknown Source", "Native Method"].contains(&source);
        let (class, method) = call.rsplit('/').next()?.trim().rsplit_once('.')?;
        is_source.then_some(Self { class, method, place })
    }
}

/// The endings of ids that the text may stand for, likeliest first. The first is the text itself.
pub fn readings(typed: &str) -> Vec<String> {
    let mut readings = vec![typed.to_owned()];
    let text = typed.trim();
    match StackFrame::parse(text) {
        Some(StackFrame { class, method, .. }) => {
            readings.push(format!("{class}#{method}"));
            // A lambda is a method of the program, but in a test it is a part of that test.
            let host = method.strip_prefix("lambda$").and_then(|rest| rest.rsplit_once('$'));
            readings.extend(host.map(|(host, _number)| format!("{class}#{host}")));
        }
        None => readings.extend([Some(text.into()), with_separator(text), class_last(text)].into_iter().flatten()),
    }
    readings.dedup();
    readings
}

/// A class may also be typed as its file: `CartTest.java`, or `src/test/java/com/acme/CartTest.java`.
pub fn class_ending(typed: &str) -> String {
    let text = typed.trim().replace('\\', "/");
    let stem = [".java", ".kt", ".groovy", ".class"].iter().find_map(|ending| text.strip_suffix(ending));
    let path = stem.unwrap_or(&text);
    let roots = ["/java/", "/kotlin/", "/groovy/"].into_iter();
    roots.filter_map(|root| path.split_once(root)).map(|(_, rest)| rest).next().unwrap_or(path).replace('/', ".")
}

/// Whether an id holds the text, whatever its case. A `*` stands for any text.
pub struct Filter(Vec<String>);

impl Filter {
    pub fn new(typed: &str) -> Self {
        Self(readings(typed).iter().chain([&class_ending(typed)]).map(|text| text.to_lowercase()).collect())
    }

    pub fn admits(&self, id: &str) -> bool {
        let id = id.to_lowercase();
        let holds =
            |text: &String| text.split('*').try_fold(&*id, |rest, piece| Some(rest.split_once(piece)?.1)).is_some();
        self.0.iter().any(holds)
    }
}

/// Surefire's `CartTest.totals:12`, Gradle's `CartTest > totals()` and Java's `CartTest::totals`.
fn with_separator(text: &str) -> Option<String> {
    let is_line = |(_, line): &(&str, &str)| line.parse::<u32>().is_ok();
    let text = text.rsplit_once(':').filter(is_line).map_or(text, |(name, _)| name);
    let (name, rest) = text.split_at(text.find(['(', '[']).unwrap_or(text.len()));
    let (class, method) = [" > ", "::", "#", "."].iter().find_map(|separator| name.rsplit_once(separator))?;
    Some(format!("{}#{method}{rest}", class.replace(" > ", "$")))
}

/// JUnit 4's `totals(com.acme.CartTest)`.
fn class_last(text: &str) -> Option<String> {
    let (method, class) = text.strip_suffix(')')?.rsplit_once('(')?;
    (!class.is_empty() && !method.contains(['#', '.'])).then(|| format!("{class}#{method}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(typed: &str, others: &[&str]) {
        assert_eq!(readings(typed)[1..], *others);
    }

    #[test]
    fn a_frame_names_its_method() {
        check("\tat app//a.B.c(B.java:12) ~[app.jar:1.0]", &["a.B#c"]);
        check("shop@1.0/a.B$C.<init>(Unknown Source)", &["a.B$C#<init>"]);
        check("at a.B.lambda$c$0(B.java:3)", &["a.B#lambda$c$0", "a.B#c"]);
    }

    #[test]
    fn each_tools_name_for_a_test_is_read() {
        check("B.c:12", &["B#c"]);
        check("a.B.c(java.lang.String)[2]", &["a.B#c(java.lang.String)[2]"]);
        check("B > In > c()", &["B$In#c()"]);
        check("B::c", &["B#c"]);
        check("c(a.B)", &["a.B#c"]);
    }

    #[test]
    fn a_class_may_be_typed_as_its_file() {
        let typed = ["a.B", "B.java", r"app\src\test\java\a\B.java", "a/B"];
        assert_eq!(typed.map(class_ending), ["a.B", "B", "a.B", "a.B"]);
    }

    #[test]
    fn a_filter_is_any_part_of_an_id_in_any_spelling() {
        let admits = |typed| Filter::new(typed).admits("shop.CartTest#addsTwo(int)[2]");
        assert!(["cart", "shop.*two", "CartTest.adds", "CartTest.java", "(int)[2]", ""].into_iter().all(admits));
        assert!(!["two*shop", "Till", "c.rt"].into_iter().any(admits));
    }

    #[test]
    fn an_id_has_no_other_reading() {
        check("a.B#c(a.D)[1]", &[]);
        check(" a.B#c\r\n", &["a.B#c"]);
    }
}
