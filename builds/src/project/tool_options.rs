//! Gets an option into every JVM that a command starts.

use std::process::Command;

/// Adds a JVM option to the user's own `JAVA_TOOL_OPTIONS`, which every JVM that the command starts will read.
pub(super) fn add_tool_option(command: &mut Command, option: &str) {
    let mut value = std::env::var_os("JAVA_TOOL_OPTIONS").unwrap_or_default();
    if !value.is_empty() {
        value.push(" ");
    }
    value.push(quoted(option));
    command.env("JAVA_TOOL_OPTIONS", value);
}

/// The JVM splits at white space and knows no escapes, but joins pieces in single and double quotes.
fn quoted(option: &str) -> String {
    if option.contains(|c: char| c.is_whitespace() || c == '"' || c == '\'') {
        format!("\"{}\"", option.replace('"', "\"'\"'\""))
    } else {
        option.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_with_spaces_or_quotes_stays_one_option() {
        assert_eq!(quoted("-agentpath:/a/b"), "-agentpath:/a/b");
        assert_eq!(quoted("-agentpath:/a b"), r#""-agentpath:/a b""#);
        assert_eq!(quoted(r#"a"b"#), r#""a"'"'"b""#);
    }
}
