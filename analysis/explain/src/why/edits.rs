//! Finds the methods and lines that differ from a baseline's. Lines that only moved do not.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use suitescope_bytecode::normal::{Detail, Normaliser, Place, without_numbering};
use suitescope_classfile::{ClassFile, Member, text};
use suitescope_profile::{ClassIndex, HelperIndex, MethodIndex, Profile};

use crate::last_passes::Baseline;

pub(super) struct Edits<'b> {
    pub baseline: &'b Baseline,
    /// The changed methods of the program, each with its edited lines. With none, any of its lines may be.
    pub methods: BTreeMap<MethodIndex, BTreeSet<u32>>,
    /// The changed methods of the tests' classes, with their ids.
    pub helpers: BTreeMap<HelperIndex, String>,
}

/// How a line stands to a baseline, from the least suspect to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    #[default]
    None,
    /// Another line of its method was edited.
    Nearby,
    Edited,
}

impl<'b> Edits<'b> {
    /// `None` if no failing test has this baseline.
    pub fn if_needed(profile: &Profile, baseline: &'b Baseline) -> Option<Self> {
        let mut failing = profile.tests.iter().filter(|test| test.outcome.is_failure());
        failing.any(|test| baseline.tests.contains(&test.id)).then(|| Self::of(profile, baseline))
    }

    fn of(profile: &Profile, baseline: &'b Baseline) -> Self {
        let comparer = Comparer::new(profile, baseline);
        let mut edits = Self { baseline, methods: BTreeMap::new(), helpers: BTreeMap::new() };
        for (index, method) in (0..).zip(&profile.methods) {
            let place = comparer.changed(method.class, &method.name, &method.descriptor);
            edits.methods.extend(place.map(|place| (index, comparer.edited_lines(place))));
        }
        for (index, helper) in (0..).zip(&profile.helpers) {
            let place = comparer.changed(helper.class, &helper.name, &helper.descriptor);
            edits.helpers.extend(place.map(|(class, method)| (index, class.method_id(method))));
        }
        edits
    }

    /// `number` is `None` for a method as a whole.
    pub fn change_of(&self, method: MethodIndex, number: Option<u32>) -> Change {
        match (self.methods.get(&method), number) {
            (None, _) => Change::None,
            (Some(lines), Some(number)) if !lines.is_empty() && !lines.contains(&number) => Change::Nearby,
            _ => Change::Edited,
        }
    }
}

/// The classes that differ, then and now.
struct Comparer<'c> {
    old: Normaliser<'c>,
    new: Normaliser<'c>,
    /// By name without the compiler's numbers, which shift when an anonymous class is added.
    old_classes: FxHashMap<String, Vec<ClassFile<'c>>>,
    new_classes: FxHashMap<ClassIndex, ClassFile<'c>>,
}

impl<'c> Comparer<'c> {
    fn new(profile: &'c Profile, baseline: &'c Baseline) -> Self {
        let old_bytes = || baseline.classes.values().flatten().map(|bytes| &bytes.0[..]);
        let mut old_classes = FxHashMap::<_, Vec<_>>::default();
        for class in old_bytes().filter_map(|bytes| ClassFile::parse(bytes).ok()) {
            old_classes.entry(without_numbering(class.name)).or_default().push(class);
        }
        let differing = || (0..).zip(&profile.classes).filter(|(_, class)| baseline.classes.contains_key(&class.name));
        let parsed = differing().filter_map(|(index, class)| Some((index, ClassFile::parse(&class.bytes).ok()?)));
        Self {
            old: Normaliser::new(old_bytes()),
            new: Normaliser::new(differing().map(|(_, class)| &class.bytes[..])),
            old_classes,
            new_classes: parsed.collect(),
        }
    }

    /// The method, if it is new or its code differs.
    fn changed(&self, class: ClassIndex, name: &str, descriptor: &str) -> Option<Place<'_, 'c>> {
        let class = self.new_classes.get(&class)?;
        let method = class.methods.iter().find(|it| text(it.name) == name && text(it.descriptor) == descriptor)?;
        let code = self.new.instructions((class, method), Detail::Shallow);
        let is_same = |&old: &Place<'_, 'c>| self.old.instructions(old, Detail::Shallow) == code;
        (!self.forerunners((class, method)).iter().any(is_same)).then_some((class, method))
    }

    /// The old methods that it may have been. Only a lambda, or a method of an anonymous class, can have several.
    fn forerunners(&self, (class, method): Place) -> Vec<Place<'_, 'c>> {
        let signature = |it: &Member| (without_numbering(it.name), without_numbering(it.descriptor));
        let wanted = signature(method);
        let classes = self.old_classes.get(&without_numbering(class.name)).into_iter().flatten();
        let places = classes.flat_map(|class| class.methods.iter().map(move |method| (class, method)));
        places.filter(|(_, old)| signature(old) == wanted).collect()
    }

    /// Against the forerunner that is closest.
    fn edited_lines(&self, place: Place<'_, 'c>) -> BTreeSet<u32> {
        let (numbers, code): (Vec<u32>, Vec<_>) = code_by_line(&self.new, place).into_iter().unzip();
        let against = |old: Place<'_, 'c>| {
            let old_code: Vec<_> = code_by_line(&self.old, old).into_values().collect();
            let touched = capture_diff_slices(Algorithm::Myers, &old_code, &code).into_iter().flat_map(touched_by);
            touched.filter_map(|position| numbers.get(position).copied()).collect::<BTreeSet<u32>>()
        };
        self.forerunners(place).into_iter().map(against).min_by_key(BTreeSet::len).unwrap_or_default()
    }
}

/// Positions among the new lines. A deletion leaves no line of its own, so those on both sides stand for it.
fn touched_by(step: DiffOp) -> Range<usize> {
    match step {
        DiffOp::Equal { .. } => 0..0,
        DiffOp::Delete { new_index, .. } => new_index.saturating_sub(1)..new_index + 1,
        DiffOp::Insert { .. } | DiffOp::Replace { .. } => step.new_range(),
    }
}

/// Hashes of each line's statements.
fn code_by_line<'c>(normaliser: &Normaliser<'c>, place: Place<'_, 'c>) -> BTreeMap<u32, Vec<u64>> {
    let instructions = place.0.code(place.1).ok().flatten().map(|code| code.instructions).unwrap_or_default();
    let mut ranges = BTreeMap::<u32, Vec<Range<u32>>>::new();
    for (index, instruction) in (0..).zip(&instructions) {
        ranges.entry(instruction.line.into()).or_default().push(index..index + 1);
    }
    ranges.into_iter().map(|(number, ranges)| (number, normaliser.statements_run(place, &ranges))).collect()
}
