//! Kotlin's inline functions run only as copies in their callers. As in JaCoCo, a line that the program has copied counts
//! as one instruction with no branches, and is covered if it or any copy ran.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use suitescope_classfile::{ClassFile, source_map};
use suitescope_profile::{Class, Line, Method, Profile, Trace};

use super::member_of;

/// The lines that have copies.
#[derive(Default)]
pub struct InlinedLines {
    /// By their class's binary name: each line, and whether a copy of it ran.
    by_class: HashMap<String, BTreeMap<u32, bool>>,
}

impl InlinedLines {
    /// Goes by the coverage that the methods have so far.
    pub fn of(profile: &Profile) -> Self {
        let mut found = Self::default();
        for methods in profile.methods.chunk_by(|one, next| one.class == next.class) {
            let class = &profile.classes[methods[0].class as usize];
            if profile.files[class.file as usize].is_kotlin() {
                found.add_copies_in(class, methods);
            }
        }
        found
    }

    fn add_copies_in(&mut self, class: &Class, methods: &[Method]) {
        let Ok(class) = ClassFile::parse(&class.bytes) else { return };
        let copies = source_map::inlined(&class);
        if copies.is_empty() {
            return;
        }
        for method in methods {
            for (line, has_run) in lines_in(&class, method) {
                for copy in copies.iter().filter(|copy| copy.here.contains(&line)) {
                    let lines = self.by_class.entry(copy.class.replace('/', ".")).or_default();
                    *lines.entry(copy.first_line + line - copy.here.start).or_default() |= has_run;
                }
            }
        }
    }

    pub fn in_class(&self, class: &Class) -> BTreeSet<u32> {
        self.by_class.get(&class.name).into_iter().flat_map(BTreeMap::keys).copied().collect()
    }
}

/// Each line of the method, counted or not, and whether any of it ran.
fn lines_in(class: &ClassFile, method: &Method) -> BTreeMap<u32, bool> {
    let code = member_of(class, method).and_then(|member| class.code(member).ok().flatten());
    let ran = method.covered.as_ref().map_or(&[][..], |trace| &trace.instructions);
    let mut lines = BTreeMap::<u32, bool>::new();
    for (index, instruction) in (0..).zip(code.iter().flat_map(|code| &code.instructions)) {
        *lines.entry(instruction.line.into()).or_default() |= ran.iter().any(|range| range.contains(&index));
    }
    lines
}

/// Adds the lines whose copies ran to the whole coverage of their own methods.
pub fn cover_originals(profile: &mut Profile) {
    let inlined = InlinedLines::of(profile);
    for methods in profile.methods.chunk_by_mut(|one, next| one.class == next.class) {
        let Some(lines) = inlined.by_class.get(&profile.classes[methods[0].class as usize].name) else { continue };
        for (&number, &has_run) in lines {
            give_a_home(number, methods);
            if has_run {
                methods.iter_mut().filter(|method| has_line(method, number)).for_each(|method| cover(method, number));
            }
        }
    }
}

fn has_line(method: &Method, number: u32) -> bool {
    method.lines.binary_search_by_key(&number, |line| line.number).is_ok()
}

/// A `crossinline` lambda has no code but its copy. Its lines go to the method that has the nearest line before them.
fn give_a_home(number: u32, methods: &mut [Method]) {
    let last_before = |method: &Method| method.lines.iter().map(|line| line.number).rfind(|&own| own < number);
    let goes_on = methods.iter().any(|method| method.lines.last().is_some_and(|last| last.number > number));
    if !goes_on || methods.iter().any(|method| has_line(method, number)) {
        return;
    }
    let candidates = methods.iter_mut().filter(|method| last_before(method).is_some_and(|line| line > 0));
    if let Some(home) = candidates.max_by_key(|method| last_before(method)) {
        let place = home.lines.partition_point(|line| line.number < number);
        home.lines.insert(place, Line { number, instructions: 1, decisions: Vec::new() });
    }
}

fn cover(method: &mut Method, number: u32) {
    let covered = &mut method.covered.get_or_insert_with(Trace::default).lines;
    if let Err(place) = covered.binary_search_by_key(&number, |&(line, _)| line) {
        covered.insert(place, (number, 1));
    }
}
