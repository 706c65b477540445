//! Takes out what a build stamps anew each time: dates, commit ids, and who built it where.

use std::borrow::Cow;
use std::sync::LazyLock;

use fancy_regex::Regex;

/// A pattern on a file's name in its root, and one on the parts of its text that are stamps.
const STAMPS: [(&str, &str); 5] = [
    // A header goes on in lines that start with a space.
    (
        r"(^|/)MANIFEST\.MF$",
        r"(?mi)^(Bnd-LastModified|Created-By|Originally-Created-By|Tool|Implementation-Build[\w-]*|(X-)?(Build|Built|Git|SCM)-[\w-]+|[\w-]*(Date|Time|Timestamp|Commit|Commit-Id|Revision)):.*\n( .*\n)*",
    ),
    (r"(^|/)pom\.properties$", r"(?m)^#.*\n?"),
    (r"(^|/)git\.(properties|json)$", r#"(?m)^\s*(#|"?git\.(?!build\.version)).*\n?"#),
    (r"(^|/)build-info\.properties$", r"(?m)^(#|build\.(time|date|user|by|host|commit|revision|number)).*\n?"),
    (
        r"(^|/)sbom/|(^|[/.-])(s?bom|cyclonedx|cdx|spdx)\.(json|xml)$",
        r#""(serialNumber|timestamp|created|documentNamespace)"\s*:\s*"[^"]*"|serialNumber="[^"]*"|<timestamp>[^<]*"#,
    ),
];

struct Rule {
    file: Regex,
    stamp: Regex,
}

static RULES: LazyLock<[Rule; STAMPS.len()]> = LazyLock::new(|| {
    let compile = |pattern| Regex::new(pattern).expect("the patterns are valid");
    STAMPS.map(|(file, stamp)| Rule { file: compile(file), stamp: compile(stamp) })
});

/// Any other file comes back as it is.
pub(super) fn without_stamps<'a>(file: &str, bytes: &'a [u8]) -> Cow<'a, [u8]> {
    let Some(rule) = RULES.iter().find(|rule| rule.file.is_match(file).unwrap_or(false)) else { return bytes.into() };
    // One letter for each byte, so that no two files become one text, whatever their encoding.
    let text: String = bytes.iter().copied().map(char::from).collect();
    rule.stamp.try_replacen(&text, 0, "").map_or(bytes.into(), |rest| rest.into_owned().into_bytes().into())
}

/// The plugin that writes `git.properties` can hand the same stamps to the tests' JVM.
pub(super) fn is_stamp_option(option: &str) -> bool {
    option.starts_with("-Dgit.") && !option.starts_with("-Dgit.build.version=")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `text` has `STAMP` where a build puts one, and `KEPT` in what counts.
    #[track_caller]
    fn check(file: &str, text: &str) {
        let rest = |text: String| without_stamps(file, text.as_bytes()).into_owned();
        assert_eq!(rest(text.into()), rest(text.replace("STAMP", "other")));
        assert_ne!(rest(text.into()), rest(text.replace("KEPT", "other")));
    }

    #[test]
    fn a_manifest_loses_its_stamps_with_their_further_lines() {
        let text =
            "Bnd-LastModified: STAMP\r\nBuilt-By: a\r\n STAMP\r\nImplementation-Version: KEPT\r\nBuild-Jdk: STAMP\r\n";
        check("META-INF/MANIFEST.MF", text);
    }

    #[test]
    fn properties_lose_their_dates_and_commits() {
        check("META-INF/maven/g/a/pom.properties", "#STAMP\nversion=KEPT\n");
        check("git.properties", "#STAMP\ngit.commit.id=STAMP\ngit.build.version=KEPT\ngit.dirty=STAMP");
        check("META-INF/build-info.properties", "build.time=STAMP\nbuild.version=KEPT\n");
    }

    #[test]
    fn an_sbom_loses_its_serial_number_and_time() {
        check("META-INF/sbom/application.cdx.json", r#"{"serialNumber" : "STAMP","timestamp":"STAMP","name":"KEPT"}"#);
        check("bom.xml", r#"<bom serialNumber="STAMP"><timestamp>STAMP</timestamp><name>KEPT</name></bom>"#);
    }

    #[test]
    fn any_other_file_counts_whole() {
        check("legit.properties", "#KEPT\n");
    }
}
