//! The first page of `--help`, which lists the commands by the question that they answer.

use std::fmt::Write;

use super::style::HEADING;

pub struct Question {
    text: &'static str,
    /// Each with a few words, so that a line fits in 80 columns.
    pub commands: &'static [(&'static str, &'static str)],
}

pub const QUESTIONS: [Question; 7] = [
    Question {
        text: "What does each test do?",
        commands: &[
            ("run", "Run the tests and record them; start here"),
            ("tests", "List the tests and their outcomes"),
            ("show", "The methods, calls and lines of a test or a class of tests"),
            ("covering", "The tests that ran a line, a method or a file"),
        ],
    },
    Question {
        text: "Why did it fail?",
        commands: &[
            ("why", "Failures by likely cause, with the lines to suspect"),
            ("flaky", "Find tests that depend on order or on chance"),
            ("replay", "Run just some tests, in a given order"),
        ],
    },
    Question {
        text: "Why is it slow, and what can be skipped?",
        commands: &[
            ("time", "The time of tests, fixtures and start-up"),
            ("impacted", "The tests that a change can reach"),
            ("minimize", "Few or quick tests with all the coverage"),
            ("split", "Parts of equal time, for parallel jobs"),
        ],
    },
    Question {
        text: "Would the tests catch a fault?",
        commands: &[
            ("coverage", "Lines and branches, in all or since a revision"),
            ("mutate", "Small changes to the program that no test notices"),
            ("evolve", "What each version did to the suite, and why"),
        ],
    },
    Question {
        text: "Which tests should be merged, moved or dropped?",
        commands: &[
            ("advise", "Duplicates, shared set-up and misplaced tests"),
            ("patch", "Turn advice into a diff that is proven safe"),
            ("similar", "The tests that run most like one test"),
            ("compare", "Two tests, method by method"),
            ("clones", "Tests with like source, and how alike they run"),
        ],
    },
    Question {
        text: "How do I pass the results on?",
        commands: &[
            ("report", "Everything as one HTML page"),
            ("export", "Other tools' formats, such as JaCoCo's and LCOV"),
            ("merge", "Join the results of several shards"),
        ],
    },
    Question {
        text: "How do I set it up and tidy up?",
        commands: &[
            ("agent-path", "The agent's library, to start it yourself"),
            ("prepare-agent", "The JVM options for a new run, as the plugins use"),
            ("collect", "Turn the agent's recordings into a profile"),
            ("clean", "Remove what suitescope wrote"),
            ("completions", "A shell's completions"),
            ("help", "A command's options and examples"),
        ],
    },
];

/// A template for clap, which can only list all commands under one heading.
pub fn template() -> String {
    let heading = HEADING.underline();
    let mut page = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for Question { text, commands } in QUESTIONS {
        let _ = writeln!(page, "\n{heading}{text}{heading:#}");
        for (name, purpose) in commands {
            let _ = writeln!(page, "  {HEADING}{name:<12}{HEADING:#} {purpose}");
        }
    }
    page + &format!("\n{heading}Every command:{heading:#}\n{{options}}{{after-help}}")
}
