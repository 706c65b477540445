//! Matches ids against the endings that users type. A method's id has the shape of a test's, and is matched alike.

use crate::spellings::readings;
use crate::test_id::TestRef;

/// An id or an ending, cut in three: `a.B#c`, `(int)`, `[2]`.
struct Parts<'i> {
    name: &'i str,
    parameters: &'i str,
    case: &'i str,
}

fn parts(id: &str) -> Parts<'_> {
    let id = TestRef::new(id);
    let (name, parameters) = id.without_case().as_str().split_at(id.without_parameters().len());
    Parts { name, parameters, case: id.case() }
}

/// What follows the last `.`, `$` or `#` of the name. An id and each of its endings have the same last word.
pub(crate) fn last_word(id: &str) -> &str {
    parts(id).name.rsplit(['.', '$', '#']).next().unwrap_or_default()
}

/// Whether `ending` names `id`, or the test or dynamic container of which `id` is a case.
pub fn has_ending(id: &str, ending: &str) -> bool {
    let Parts { name, parameters, case } = parts(id);
    let typed = parts(ending);
    has_name_ending(name, typed.name)
        && (typed.parameters.is_empty() || has_parameters(parameters, typed.parameters))
        && case.starts_with(typed.case)
}

/// Both are in parentheses, or the id's are empty. Types may be typed without their packages, and with spaces.
fn has_parameters(own: &str, typed: &str) -> bool {
    fn types(list: &str) -> Vec<&str> {
        list.trim_matches(['(', ')']).split(',').map(str::trim).filter(|it| !it.is_empty()).collect()
    }
    let (own, typed) = (types(own), types(typed));
    own.len() == typed.len() && own.iter().zip(typed).all(|(own, typed)| has_name_ending(own, typed))
}

/// Whether `ending` is `name`, or its last words: `Cart` for `com.acme.Cart`.
pub fn has_name_ending(name: &str, ending: &str) -> bool {
    name.strip_suffix(ending).is_some_and(|head| head.is_empty() || head.ends_with(['.', '$', '#', ':']))
}

/// The one id that `typed` names among `ids`, or else all that it could mean, sorted. It is an ending, or a name as
/// [other tools spell it](crate::spellings).
///
/// A test's cases answer as one id, without the `[n]` that the ending leaves out.
pub fn resolve<'a>(ids: impl IntoIterator<Item = &'a str>, typed: &str) -> Result<String, Vec<String>> {
    let ids = Vec::from_iter(ids);
    let mut answers = readings(typed).into_iter().map(|ending| resolve_ending(&ids, &ending));
    answers.find(|answer| *answer != Err(Vec::new())).unwrap_or(Err(Vec::new()))
}

fn resolve_ending(ids: &[&str], ending: &str) -> Result<String, Vec<String>> {
    let typed_case = parts(ending).case;
    let mut found: Vec<String> = ids
        .iter()
        .filter(|id| has_ending(id, ending))
        .map(|id| format!("{}{typed_case}", TestRef::new(id).without_case()))
        .collect();
    found.sort();
    found.dedup();
    // A whole id wins over the longer ones that end in it.
    match found.iter().position(|id| id == ending).or_else(|| whole_but_for_parameters(&found, ending)) {
        Some(position) => Ok(found.swap_remove(position)),
        None if found.len() == 1 => Ok(found.swap_remove(0)),
        None => Err(found),
    }
}

/// Tools print `()` after a test whose id has none.
fn whole_but_for_parameters(found: &[String], ending: &str) -> Option<usize> {
    let mut whole = (0..found.len()).filter(|&position| parts(&found[position]).name == parts(ending).name);
    whole.next().filter(|_| whole.next().is_none() && parts(ending).parameters == "()")
}

#[cfg(test)]
mod tests {
    use super::*;

    const IDS: [&str; 7] = [
        "a.CartTest#adds",
        "old.a.CartTest#adds",
        "a.CartTest#rows(int,int[])[1]",
        "a.CartTest#rows(int,int[])[10]",
        "a.CartTest$Inner#tree[2][1]",
        "app:a.Smoke#starts",
        "core:a.Smoke#starts",
    ];

    #[test]
    fn an_ending_names_one_id() {
        for (ending, id) in [
            ("a.CartTest#adds", "a.CartTest#adds"),
            ("rows", "a.CartTest#rows(int,int[])"),
            ("rows[1]", "a.CartTest#rows(int,int[])[1]"),
            ("CartTest#rows(int,int[])[10]", "a.CartTest#rows(int,int[])[10]"),
            ("Inner#tree[2]", "a.CartTest$Inner#tree[2]"),
            ("app:a.Smoke#starts", "app:a.Smoke#starts"),
            ("rows(int, int[])", "a.CartTest#rows(int,int[])"),
            ("\tat a.CartTest.adds(CartTest.java:12)", "a.CartTest#adds"),
            ("CartTest.rows[10]", "a.CartTest#rows(int,int[])[10]"),
            ("a.CartTest#adds()", "a.CartTest#adds"),
        ] {
            assert_eq!(resolve(IDS, ending).as_deref(), Ok(id));
        }
    }

    #[test]
    fn an_unclear_ending_gives_its_candidates() {
        assert_eq!(resolve(IDS, "adds").unwrap_err(), ["a.CartTest#adds", "old.a.CartTest#adds"]);
        assert_eq!(resolve(IDS, "a.Smoke#starts").unwrap_err().len(), 2);
        for ending in ["dds", "rows(int)", "rows[2]", ""] {
            assert!(resolve(IDS, ending).unwrap_err().is_empty(), "{ending}");
        }
    }
}
