//! Adds lines to a file's list of imports where its author would, and takes unused ones out.

use std::collections::BTreeSet;

use suitescope_source::{JavaFile, Splice};

use super::habits::ImportHabits;
use super::meaning::{Import, Imports, declarations, names_used};
use crate::spans::{self, Span};

/// Splices for `after` that add what it needs, and drop what only `before` used.
pub(crate) fn mend(
    before: &JavaFile,
    after: &JavaFile,
    needed: &[Import],
    habits: ImportHabits,
    references: &BTreeSet<String>,
) -> Vec<Splice> {
    let mut list = List::of(after);
    let present = Imports::of(after);
    let mut missing: Vec<_> = needed.iter().filter(|import| !present.provide(import)).collect();
    missing.sort();
    missing.dedup();
    for import in missing {
        list.add(import, habits);
    }
    let (used_before, used_after) = (names_used(before, before.root()), names_used(after, after.root()));
    // The references are those of one class before the edit, and lack the constants that were inlined.
    let knows_wildcards = after.classes().len() == 1 && needed.is_empty();
    let may_use_constants = used_after.iter().any(|name| name.len() > 1 && !name.contains(char::is_lowercase));
    list.remove(|import| {
        let is_known = import.name() != "*" || (knows_wildcards && !(import.is_static && may_use_constants));
        is_known && import.serves_any(&used_before, references) && !import.serves_any(&used_after, references)
    });
    list.splices(after)
}

/// The lines from the first import to the last.
struct List {
    span: Span,
    lines: Vec<Line>,
}

struct Line {
    content: Content,
    /// `None` for a new line.
    origin: Option<Span>,
}

#[derive(PartialEq)]
enum Content {
    /// Alone on its line, but for a comment.
    Import(Import),
    Blank,
    Other,
}

impl List {
    fn of(java: &JavaFile) -> Self {
        let text = java.text();
        let all: Vec<_> = declarations(java).collect();
        let span = match (all.first(), all.last()) {
            (Some(first), Some(last)) => {
                let start = spans::line_start(text, first.bytes().start);
                start..last.bytes().end.max(end_of_lone_line(java, *last).unwrap_or(0))
            }
            _ => {
                let package = java.root().child("package_declaration");
                let start = package.map_or(0, |it| end_of_lone_line(java, it).unwrap_or(it.bytes().end));
                start..start
            }
        };
        let mut lines = Vec::new();
        let mut start = span.start;
        for line in text[span.clone()].split_inclusive('\n') {
            let origin = start..start + line.len();
            let lone = all.iter().find(|it| {
                origin.contains(&it.bytes().start)
                    && spans::starts_line(text, it.bytes().start)
                    && end_of_lone_line(java, **it) == Some(origin.end)
            });
            let content = match lone {
                Some(&declaration) => Content::Import(Import::of(declaration)),
                None if line.trim().is_empty() => Content::Blank,
                None => Content::Other,
            };
            start = origin.end;
            lines.push(Line { content, origin: Some(origin) });
        }
        Self { span, lines }
    }

    /// The imports that pass, with their positions.
    fn imports(&self, wanted: impl Fn(&Import) -> bool) -> Vec<(usize, &Import)> {
        let imports = self.lines.iter().enumerate().filter_map(|(position, line)| match &line.content {
            Content::Import(import) if wanted(import) => Some((position, import)),
            _ => None,
        });
        imports.collect()
    }

    fn add(&mut self, new: &Import, habits: ImportHabits) {
        let of_its_kind = self.imports(|old| old.is_static == new.is_static);
        let mut of_its_group = of_its_kind.clone();
        if !new.is_static && (habits.sets_jdk_apart || habits.puts_jdk_last) {
            of_its_group.retain(|(_, old)| old.is_of_the_jdk() == new.is_of_the_jdk());
        }
        if let Some(position) = sorted_position(&of_its_group, new) {
            self.insert(position, [Content::Import(new.clone())]);
        } else if let (Some(&(first, _)), Some(&(last, _))) = (of_its_kind.first(), of_its_kind.last()) {
            let goes_last = new.is_of_the_jdk() == habits.puts_jdk_last;
            self.add_group(first..last + 1, new, goes_last, habits.sets_jdk_apart);
        } else {
            let goes_last = new.is_static == habits.puts_static_last;
            self.add_group(0..self.lines.len(), new, goes_last, !self.lines.is_empty());
        }
    }

    fn add_group(&mut self, others: Span, new: &Import, goes_last: bool, is_apart: bool) {
        let (import, blank) = (Content::Import(new.clone()), is_apart.then_some(Content::Blank));
        if goes_last {
            self.insert(others.end, blank.into_iter().chain([import]));
        } else {
            self.insert(others.start, [import].into_iter().chain(blank));
        }
    }

    fn insert(&mut self, position: usize, contents: impl IntoIterator<Item = Content>) {
        self.lines.splice(position..position, contents.into_iter().map(|content| Line { content, origin: None }));
    }

    fn remove(&mut self, is_unused: impl Fn(&Import) -> bool) {
        let unused: Vec<_> = self.imports(is_unused).iter().map(|&(at, _)| at).collect();
        for position in unused.into_iter().rev() {
            self.lines.remove(position);
            // A group that has lost its last import takes one of the blank lines around it along.
            let is_blank = |at: usize| self.lines.get(at).map(|line| line.content == Content::Blank);
            match (position.checked_sub(1).and_then(is_blank), is_blank(position)) {
                (None | Some(true), Some(true)) => drop(self.lines.remove(position)),
                (Some(true), None) => drop(self.lines.pop()),
                _ => {}
            }
        }
    }

    fn splices(&self, java: &JavaFile) -> Vec<Splice> {
        let mut splices = Vec::new();
        let mut pending = Splice::insert(self.span.start, "");
        for line in &self.lines {
            match (&line.origin, &line.content) {
                (Some(origin), _) => {
                    splices.push(Splice::replace(pending.span.start..origin.start, pending.text));
                    pending = Splice::insert(origin.end, "");
                }
                (None, Content::Import(Import { path, is_static })) => {
                    pending.text += &format!("import {}{path};\n", if *is_static { "static " } else { "" });
                }
                (None, _) => pending.text.push('\n'),
            }
        }
        // A file's first imports are set apart from its package, or else from its class.
        if self.span.is_empty() && !pending.text.is_empty() {
            let has_package = java.root().child("package_declaration").is_some();
            pending.text.insert(if has_package { 0 } else { pending.text.len() }, '\n');
        }
        splices.push(Splice::replace(pending.span.start..self.span.end, pending.text));
        splices.retain(|splice| !splice.span.is_empty() || !splice.text.is_empty());
        splices
    }
}

/// Just past the line on which a declaration ends, if no other code follows it there.
fn end_of_lone_line(java: &JavaFile, declaration: suitescope_source::Node) -> Option<usize> {
    let end = spans::end_with_comments(java, declaration);
    let next_line = spans::next_line(java.text(), end);
    java.text()[end..next_line].trim().is_empty().then_some(next_line)
}

/// Among the imports that share the most leading parts with it, in alphabetical order. `None` if there are no others.
fn sorted_position(others: &[(usize, &Import)], new: &Import) -> Option<usize> {
    let shared_parts = |old: &Import| old.path.split('.').zip(new.path.split('.')).take_while(|(a, b)| a == b).count();
    let most = others.iter().map(|(_, old)| shared_parts(old)).max()?;
    let nearest: Vec<_> = others.iter().filter(|(_, old)| shared_parts(old) == most).collect();
    let last_before = nearest.iter().rfind(|(_, old)| old.path < new.path);
    Some(last_before.map_or(nearest[0].0, |(position, _)| position + 1))
}
