//! Finds the file that a loaded class was made from, though a tool may have copied, altered or renamed it since.

use std::sync::Arc;

use suitescope_classfile::{ClassFile, variant};
use suitescope_recording::Bypass;

use super::paths::split;
use super::root::ProjectRoot;
use super::{Origin, Project};
use crate::log::Log;
use crate::sync::lock;

/// A class of the project.
pub struct Found {
    /// The root's number in the recording, and the class file's name in it.
    pub root: u32,
    pub entry: String,
    pub is_tests: bool,
    /// Its file's bytes, where they are not the ones that the JVM was given.
    pub compiled: Option<Vec<u8>>,
}

/// A file of the project that a class may have been made from.
struct Candidate {
    root: Arc<ProjectRoot>,
    entry: String,
    bytes: Vec<u8>,
}

impl Candidate {
    fn read(root: &Arc<ProjectRoot>, entry: String) -> Option<Self> {
        Some(Self { root: root.clone(), bytes: root.read(&entry)?, entry })
    }
}

impl Project {
    /// `None` for a class that is not the project's. A generated proxy has no file, though it may share its target's code source.
    pub fn locate(&self, name: &str, origin: Origin, received: &[u8], log: &Log) -> Option<Found> {
        let mut candidates = match &origin {
            Origin::Root(number) => {
                let root = lock(&self.roots).get(*number)?.clone();
                let entry = format!("{name}.class");
                // The usual case needs no reading.
                if !root.has_variants() && root.length_of(&entry)? == received.len() as u64 {
                    return Some(Found { root: *number, entry, is_tests: root.is_tests, compiled: None });
                }
                if root.has_variants() {
                    files_of(name, &[root])
                } else {
                    Vec::from_iter(Candidate::read(&root, entry))
                }
            }
            Origin::Packed(jar) => self.files_packed_as(name, jar),
            Origin::Elsewhere | Origin::Unknown => files_of(name, &self.roots_for(name)),
        };
        let first = candidates.first()?;
        let is_surely_ours = match origin {
            Origin::Root(_) => true,
            // A test's class that is taken for a stranger would leave its test without helpers.
            Origin::Unknown => first.root.is_tests,
            Origin::Packed(_) | Origin::Elsewhere => false,
        };
        let position = match best_match(&candidates, received) {
            Some(position) => position,
            None if is_surely_ours => 0,
            None => {
                self.note_bypass(name, Bypass::Namesake, log);
                return None;
            }
        };
        let Candidate { root, entry, bytes } = candidates.swap_remove(position);
        let number = lock(&self.roots).number(&root, log);
        Some(Found { root: number, entry, is_tests: root.is_tests, compiled: (bytes != received).then_some(bytes) })
    }

    /// What a class in one of the project's own jars may have been packed from.
    fn files_packed_as(&self, name: &str, jar: &ProjectRoot) -> Vec<Candidate> {
        let roots = self.roots_for(name);
        let mut candidates = files_of(name, &roots);
        let of_package = roots.iter().find(|root| root.has_package(split(name).0));
        // Gradle compiles variants into folders of their own, so only the jar says what they are.
        // A variant in none of the project's packages is a shaded library's.
        if let Some(root) = candidates.first().map(|file| &file.root).or(of_package).cloned() {
            for entry in jar.entries_of(name) {
                if variant::release_of(&entry).is_some()
                    && let Some(bytes) = jar.read(&entry)
                {
                    candidates.push(Candidate { root: root.clone(), entry, bytes });
                }
            }
        }
        // A generated proxy shares the jar's code source, and is no reason to list every root.
        let may_be_relocated = candidates.is_empty() && !jar.entries_of(name).is_empty();
        if may_be_relocated { self.files_before_relocation(name) } else { candidates }
    }

    /// Shading moves a class to another package, and keeps its simple name.
    fn files_before_relocation(&self, name: &str) -> Vec<Candidate> {
        let roots: Vec<_> = lock(&self.roots).all().filter(|root| !root.is_tests).cloned().collect();
        let mut candidates = Vec::new();
        for root in &roots {
            let entries = root.entries_named(split(name).1).iter();
            candidates.extend(entries.filter_map(|entry| Candidate::read(root, entry.clone())));
        }
        candidates
    }
}

fn files_of(name: &str, roots: &[Arc<ProjectRoot>]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for root in roots {
        candidates.extend(root.entries_of(name).into_iter().filter_map(|entry| Candidate::read(root, entry)));
    }
    candidates
}

/// The first file that has these very bytes, or else the first that they were made from.
fn best_match(candidates: &[Candidate], received: &[u8]) -> Option<usize> {
    candidates.iter().position(|file| file.bytes == received).or_else(|| {
        let received = ClassFile::parse(received).ok()?;
        let is_source = |file: &Candidate| ClassFile::parse(&file.bytes).is_ok_and(|it| received.is_made_from(&it));
        candidates.iter().position(is_source)
    })
}
