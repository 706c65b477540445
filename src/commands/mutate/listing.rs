//! `mutate`'s text: the survivors first, each with its source line and its tests, and then the totals.

use std::io::{self, Write};

use suitescope_mutants::{Judged, Mutation, Status};
use suitescope_profile::{Counter, Profile, Role, SourceFile};
use suitescope_source::RecordedSources;

use crate::terminal::{FAINT, HEADING, NOTABLE, count, number, percent, sources, text};

/// Without `--all`, a list ends here.
const MOST_LISTED: usize = 50;
/// Of a survivor's tests.
const MOST_TESTS: usize = 3;

pub struct Listing<'a> {
    pub mutation: &'a Mutation,
    /// Without one there are no source lines.
    pub profile: Option<&'a Profile>,
    pub shows_all: bool,
}

impl Listing<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_mutants(Status::Survived, "Survived", out)?;
        if self.shows_all {
            self.write_mutants(Status::NotCovered, "Not covered", out)?;
        }
        let unchecked = self.mutation.unchecked_methods();
        self.write_names("Run by tests that check nothing of them", &unchecked, out)?;
        if self.mutation.is_matrix {
            let tests = self.mutation.test_kills().into_iter().filter(|test| test.reaches > 0 && test.kills == 0);
            let idle: Vec<_> = tests.map(|test| test.id.as_str()).collect();
            self.write_names("Tests that reach mutants and kill none", &idle, out)?;
        }
        self.write_totals(out)
    }

    fn limit(&self) -> usize {
        if self.shows_all { usize::MAX } else { MOST_LISTED }
    }

    fn write_mutants(&self, status: Status, heading: &str, out: &mut dyn Write) -> io::Result<()> {
        let all: Vec<_> = self.mutation.mutants.iter().filter(|judged| judged.status == status).collect();
        if all.is_empty() {
            return Ok(());
        }
        writeln!(out, "{HEADING}{heading}{HEADING:#}")?;
        let recorded = self.profile.map(|profile| RecordedSources::new(&profile.run.build, &profile.files));
        for of_file in all[..all.len().min(self.limit())].chunk_by(|a, b| a.mutant.file == b.mutant.file) {
            let file = self.file_of(of_file[0]);
            let path = file.map_or(of_file[0].mutant.file.clone(), sources::path);
            let source = file.and_then(|file| recorded.as_ref()?.text(file).ok()).unwrap_or_default();
            for of_line in of_file.chunk_by(|a, b| a.mutant.line == b.mutant.line) {
                let line = of_line[0].mutant.line;
                let code = line.checked_sub(1).and_then(|index| source.lines().nth(index as usize));
                let code = code.map_or(of_line[0].mutant.method.as_str(), str::trim);
                writeln!(out, "{}:{line}  {}", text(&path), text(code))?;
                of_line.iter().try_for_each(|judged| self.write_mutant(judged, out))?;
            }
        }
        self.write_rest(all.len(), out)
    }

    fn file_of(&self, judged: &Judged) -> Option<&SourceFile> {
        let mutant = &judged.mutant;
        self.profile?
            .files
            .iter()
            .find(|it| it.role == Role::Program && it.module == mutant.module && it.path == mutant.file)
    }

    fn write_mutant(&self, judged: &Judged, out: &mut dyn Write) -> io::Result<()> {
        let names: Vec<_> = self.mutation.ids(&judged.reached_by).take(MOST_TESTS).map(|id| id.short()).collect();
        let tests = match judged.reached_by.len() - names.len() {
            _ if names.is_empty() => String::new(),
            0 => format!("; reached by {}", names.join(", ")),
            more => format!("; reached by {} and {} more", names.join(", "), number(more as u64)),
        };
        let (change, operator) = (text(&judged.mutant.change), judged.mutant.operator);
        writeln!(out, "    {NOTABLE}{change}{NOTABLE:#} {FAINT}({operator}{}){FAINT:#}", text(&tests))
    }

    fn write_names(&self, heading: &str, names: &[&str], out: &mut dyn Write) -> io::Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        writeln!(out, "{HEADING}{heading}{HEADING:#}")?;
        names.iter().take(self.limit()).try_for_each(|name| writeln!(out, "{}", text(name)))?;
        self.write_rest(names.len(), out)
    }

    fn write_rest(&self, length: usize, out: &mut dyn Write) -> io::Result<()> {
        if length > self.limit() {
            writeln!(out, "{FAINT}and {} more, which --all lists{FAINT:#}", number((length - self.limit()) as u64))?;
        }
        writeln!(out)
    }

    fn write_totals(&self, out: &mut dyn Write) -> io::Result<()> {
        let (counts, scope) = (self.mutation.counts(), &self.mutation.scope);
        let since = scope.since.as_ref().map(|revision| format!(" since {}", text(revision))).unwrap_or_default();
        let shard = scope.shard.map(|it| format!(" in shard {}/{}", it.index, it.count)).unwrap_or_default();
        if counts.total() == 0 {
            return writeln!(out, "No mutants{since}{shard}");
        }
        let [killed, timed_out, survived, not_covered] =
            [counts.killed, counts.timed_out, counts.survived, counts.not_covered].map(|it| number(it as u64));
        let score = percent(Counter { covered: counts.detected() as u64, total: counts.total() as u64 });
        writeln!(
            out,
            "{HEADING}{}{since}{shard}{HEADING:#}: {killed} killed, {timed_out} timed out, {survived} survived, \
             {not_covered} not covered; score {score}",
            count(counts.total(), "mutant")
        )
    }
}
