//! The arguments of a task's test JVMs, as our own runner is to repeat them.

use suitescope_notes::Note;

use super::properties;

pub(super) fn of(task: &Note) -> Vec<String> {
    let mut arguments = words_of(task.one("arg-line").unwrap_or_default());
    // A placeholder that no plugin filled would be taken for a class's name or a file of arguments.
    arguments.retain(|argument| !argument.starts_with("${") && !argument.starts_with("@{"));
    arguments.extend(task.texts("jvm-arg"));
    arguments.retain(|argument| !is_jacoco(argument) && !is_set_by_us(argument));
    arguments.iter().map(|argument| argument.replace("${surefire.forkNumber}", "1")).collect()
}

/// As Surefire splits it: quotes join, and a backslash is no escape, since Windows has them in paths.
fn words_of(line: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    for letter in line.chars() {
        match quote {
            Some(open) if letter == open => quote = None,
            None if letter == '"' || letter == '\'' => quote = Some(letter),
            None if letter.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(letter),
        }
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).collect()
}

/// Under our runner JaCoCo would only cost time, and write over the project's own coverage.
pub fn is_jacoco(argument: &str) -> bool {
    let jar = argument.strip_prefix("-javaagent:").and_then(|rest| rest.split('=').next()?.rsplit(['/', '\\']).next());
    jar.is_some_and(|jar| jar.contains("jacoco"))
}

/// Each of our JVMs gets a folder of its own for temporary files.
fn is_set_by_us(argument: &str) -> bool {
    argument.starts_with("-Djava.io.tmpdir=") || properties::is_our_property(argument)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(line: &str, expected: &[&str]) {
        assert_eq!(of(&Note::parse(&format!("arg-line\t{line}"))), expected);
    }

    #[test]
    fn placeholders_are_dropped_or_filled() {
        check("@{argLine} ${more} '-Da=b c' -Dport=80${surefire.forkNumber}", &["-Da=b c", "-Dport=801"]);
    }

    #[test]
    fn a_backslash_is_kept() {
        check(
            r#"-Da=C:\b "-Dc=D:\e f\" -javaagent:C:\jacoco\w.jar"#,
            &[r"-Da=C:\b", r"-Dc=D:\e f\", r"-javaagent:C:\jacoco\w.jar"],
        );
    }

    #[test]
    fn only_jacocos_own_agent_is_dropped() {
        check("-javaagent:/r/org.jacoco.agent.jar=destfile=/a/b", &[]);
        check("-javaagent:/jacoco/weaver.jar=jacoco", &["-javaagent:/jacoco/weaver.jar=jacoco"]);
    }

    #[test]
    fn what_we_told_maven_is_no_part_of_the_build() {
        check("-Dstyle.color=never -Drat.skip=true -Dslow.skip=true", &["-Dslow.skip=true"]);
    }
}
