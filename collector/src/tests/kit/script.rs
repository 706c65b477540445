//! Takes a script apart into JVMs, events and clauses.

use std::str::FromStr;

/// A word, and what follows it.
#[derive(Clone, Copy)]
pub struct Clause<'s> {
    pub word: &'s str,
    pub rest: &'s str,
}

/// Its first clause says what kind of event it is.
pub struct Line<'s>(pub Vec<Clause<'s>>);

impl<'s> Line<'s> {
    fn parse(text: &'s str) -> Self {
        let mut clauses = Vec::new();
        for clause in text.split('|').map(str::trim) {
            let (word, rest) = clause.split_once(' ').unwrap_or((clause, ""));
            clauses.push(Clause { word, rest });
        }
        Self(clauses)
    }

    pub fn head(&self) -> Clause<'s> {
        self.0[0]
    }

    pub fn get(&self, word: &str) -> Option<&'s str> {
        self.0.iter().find(|clause| clause.word == word).map(|clause| clause.rest)
    }

    pub fn has(&self, word: &str) -> bool {
        self.get(word).is_some()
    }

    pub fn number<N: FromStr>(&self, word: &str) -> Option<N> {
        self.get(word).map(|rest| rest.parse().unwrap_or_else(|_| panic!("`{rest}` is no number")))
    }
}

pub struct JvmScript<'s> {
    pub settings: Line<'s>,
    pub events: Vec<Line<'s>>,
}

impl JvmScript<'_> {
    pub fn loads(&self, class: &str) -> bool {
        let clauses = self.events.iter().flat_map(|line| &line.0);
        let mut words = clauses.flat_map(|clause| clause.rest.split(['#', '.', ' ']));
        words.any(|word| word == class) && self.settings.get("unseen") != Some(class)
    }
}

pub fn parse(script: &str) -> Vec<JvmScript<'_>> {
    let mut jvms = Vec::new();
    for line in script.lines().filter(|line| !line.trim().is_empty()).map(Line::parse) {
        match jvms.last_mut() {
            _ if line.head().word == "jvm" => jvms.push(JvmScript { settings: line, events: Vec::new() }),
            Some(jvm) => jvm.events.push(line),
            None => jvms.push(JvmScript { settings: Line::parse("jvm"), events: vec![line] }),
        }
    }
    jvms
}
