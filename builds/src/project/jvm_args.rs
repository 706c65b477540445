//! The arguments of a task's test JVMs, as our own runner is to repeat them.

use suitescope_notes::Note;

use super::properties;

pub(super) fn of(task: &Note) -> Vec<String> {
    let line = task.one("arg-line").unwrap_or_default();
    let mut arguments = shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(String::from).collect());
    // A placeholder that no plugin filled would be taken for a class's name or a file of arguments.
    arguments.retain(|argument| !argument.starts_with("${") && !argument.starts_with("@{"));
    arguments.extend(task.texts("jvm-arg"));
    arguments.retain(|argument| !is_jacoco(argument) && !is_set_by_us(argument));
    arguments.iter().map(|argument| argument.replace("${surefire.forkNumber}", "1")).collect()
}

/// Under our runner JaCoCo would only cost time, and write over the project's own coverage.
fn is_jacoco(argument: &str) -> bool {
    let jar = argument.strip_prefix("-javaagent:").and_then(|rest| rest.split('=').next()?.rsplit('/').next());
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
    fn only_jacocos_own_agent_is_dropped() {
        check("-javaagent:/r/org.jacoco.agent.jar=destfile=/a/b", &[]);
        check("-javaagent:/jacoco/weaver.jar=jacoco", &["-javaagent:/jacoco/weaver.jar=jacoco"]);
    }

    #[test]
    fn what_we_told_maven_is_no_part_of_the_build() {
        check("-Dstyle.color=never -Drat.skip=true -Dslow.skip=true", &["-Dslow.skip=true"]);
    }
}
