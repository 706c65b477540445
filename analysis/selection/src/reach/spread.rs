//! Spreads changes through static fields and initialisers, until no more work is touched.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use suitescope_bytecode::normal::Normaliser;
use suitescope_classfile::{MemberRef, binary_name, internal_name};
use suitescope_profile::{MethodIndex, Profile, ReadIndex, SharedKind, SharedWork, Test, TraceIndex};

use super::touched::Touched;
use crate::code::Changes;
use crate::reason::{Fate, Touch};
use suitescope_bytecode::state::{Fills, Graph, Method, Node, key, sets_global_state};

/// How each piece of recorded work met a change, if it did.
#[derive(Default)]
pub(crate) struct Reach {
    /// By the profile's indexes.
    pub tests: Vec<Option<Arc<Touch>>>,
    /// An initialiser has an entry only if it may reach more than its class's users, who have their own.
    pub shared: Vec<Option<Arc<Touch>>>,
    /// The touched methods that may have run unseen.
    pub unmeasured: Vec<MethodIndex>,
    /// The classes whose first initialiser sets state outside the project.
    pub leaking: Vec<(String, Arc<Touch>)>,
}

pub(crate) struct Spread<'c, 'a> {
    pub profile: &'a Profile,
    pub old: &'c Normaliser<'a>,
    pub new: &'c Normaliser<'a>,
    pub changes: &'c Changes<'a>,
    /// By the profile's indexes.
    pub reads: &'c [Option<Arc<Touch>>],
}

/// A test's work, or shared work.
struct Work<'a> {
    owner: Owner<'a>,
    entered: Vec<Node>,
    /// A changed file that it read.
    read: Option<Arc<Touch>>,
    /// The class whose initialiser it is.
    initialises: Option<&'a [u8]>,
    /// How many of its methods were marked when it was last looked at.
    marked: Option<usize>,
}

#[derive(Clone, Copy)]
enum Owner<'a> {
    Test(&'a Test),
    Shared(&'a SharedWork),
}

impl Owner<'_> {
    fn trace_of(self, method: MethodIndex) -> Option<TraceIndex> {
        match self {
            Self::Test(test) => test.calls.iter().find(|call| call.method == method).map(|call| call.trace),
            Self::Shared(work) => work.methods.iter().find(|(ran, _)| *ran == method).map(|&(_, trace)| trace),
        }
    }
}

impl Work<'_> {
    /// True where that is not recorded.
    fn has_run(&self, profile: &Profile, method: &Method, instruction: u32) -> bool {
        let Some(trace) = method.index.and_then(|index| self.owner.trace_of(index)) else { return true };
        let ran = &profile.trace(trace).instructions;
        ran.is_empty() || ran.iter().any(|range| range.contains(&instruction))
    }

    /// A change that it met itself is a better reason than one that was left for it.
    fn touch(&self, touched: &Touched) -> Option<Arc<Touch>> {
        let all = self.entered.iter().filter_map(|&node| touched.get(node)).chain(&self.read);
        let rank = |touch: &&Arc<Touch>| match ***touch {
            Touch::Ran { .. } => 0,
            Touch::ReadField { .. } | Touch::Used { .. } => 2,
            _ => 1,
        };
        all.min_by_key(rank).cloned()
    }
}

impl<'c, 'a> Spread<'c, 'a> {
    pub fn reach(&self) -> Reach {
        let profile = self.profile;
        if self.changes.files.is_empty() && self.reads.iter().all(Option::is_none) {
            let (tests, shared) = (vec![None; profile.tests.len()], vec![None; profile.shared.len()]);
            return Reach { tests, shared, ..Reach::default() };
        }
        let graph = Graph::of(profile, self.old);
        let (fills, mut touched) = (Fills::of(&graph), Touched::of(&graph, self.changes));
        let mut reach = Reach::default();
        self.follow_new_code(&graph, &fills, &mut touched, &mut reach);

        let mut works = self.works(&graph);
        loop {
            let known = touched.count;
            for work in &mut works {
                self.follow(work, &graph, &fills, &mut touched);
            }
            if touched.count == known {
                break;
            }
        }

        let (tests, shared) = works.split_at(profile.tests.len());
        reach.tests = tests.iter().map(|work| work.touch(&touched)).collect();
        for work in shared {
            let touch = work.touch(&touched);
            let is_contained = work.initialises.is_some() && touch.is_some() && !self.leaks(&graph, work);
            reach.shared.push(if is_contained { None } else { touch });
        }
        for (index, method) in (0..).zip(&profile.methods) {
            if method.unmeasured.is_some() && graph.of_method(index).is_some_and(|node| touched.get(node).is_some()) {
                reach.unmeasured.push(index);
            }
        }
        reach
    }

    /// What changed code stores now is not in the profile, so it is read from the new build.
    fn follow_new_code(
        &self,
        graph: &Graph<'c, 'a>,
        fills: &Fills<'_, 'c, 'a>,
        touched: &mut Touched<'_, 'c, 'a>,
        reach: &mut Reach,
    ) {
        let edited = self.changes.methods.iter().filter(|(method, touch)| {
            matches!(***touch, Touch::Ran { fate: Fate::Changed, .. }) && graph.node(**method).is_some()
        });
        let mut new_code: FxHashMap<MemberRef, Arc<Touch>> = edited.map(|(&it, touch)| (it, touch.clone())).collect();
        for &class in &self.changes.initialised {
            let initialiser = MemberRef { owner: class, name: b"<clinit>", descriptor: b"()V" };
            let touch =
                Arc::new(Touch::Ran { method: format!("{}#<clinit>()", binary_name(class)), fate: Fate::Added });
            touched.reinitialise(class, &touch);
            if self.leaks_now(initialiser) {
                reach.leaking.push((binary_name(class), Arc::clone(&touch)));
            }
            new_code.insert(initialiser, touch);
        }
        for (method, touch) in new_code {
            for field in fills.of_new_form(self.new, method) {
                touched.refill(field, &touch);
            }
        }
    }

    /// The tests', and then the shared.
    fn works(&self, graph: &Graph<'c, 'a>) -> Vec<Work<'a>> {
        let read = |reads: &[ReadIndex]| reads.iter().find_map(|&read| self.reads[read as usize].clone());
        let mut works = Vec::new();
        for test in &self.profile.tests {
            let entered = graph.entered(test.calls.iter().map(|call| call.method), &test.helpers);
            works.push(Work {
                owner: Owner::Test(test),
                entered,
                read: read(&test.reads),
                initialises: None,
                marked: None,
            });
        }
        for shared in &self.profile.shared {
            let entered = graph.entered(shared.methods.iter().map(|&(method, _)| method), &shared.helpers);
            let initialises = match &shared.kind {
                SharedKind::Initializer(class) => self.old.class(&internal_name(class)).map(|class| class.name),
                _ => None,
            };
            works.push(Work {
                owner: Owner::Shared(shared),
                entered,
                read: read(&shared.reads),
                initialises,
                marked: None,
            });
        }
        works
    }

    /// Whether an initialiser's work sets state outside the project, in either build.
    fn leaks(&self, graph: &Graph, work: &Work) -> bool {
        work.entered.iter().map(|&node| &graph.methods[node]).any(|method| {
            sets_global_state(method.class, &method.code, |class| self.old.class(class).is_some())
                || self.leaks_now(key((method.class, method.member)))
        })
    }

    fn leaks_now(&self, method: MemberRef) -> bool {
        let Some(class) = self.new.class(method.owner) else { return false };
        let code = class.method(method.name, method.descriptor).and_then(|member| class.code(member).ok()?);
        code.is_some_and(|code| sets_global_state(class, &code, |class| self.new.class(class).is_some()))
    }

    /// Marks the readers of what this work left behind, where a change had a say in it.
    fn follow(&self, work: &mut Work<'a>, graph: &Graph, fills: &Fills<'_, 'c, 'a>, touched: &mut Touched<'_, 'c, 'a>) {
        let marked: Vec<Node> = work.entered.iter().copied().filter(|&node| touched.get(node).is_some()).collect();
        let was_touched = work.marked.is_some_and(|count| count > 0 || work.read.is_some());
        if work.marked.replace(marked.len()) == Some(marked.len()) {
            return;
        }
        let Some(touch) = work.touch(touched) else { return };
        // It is not known which method read a file, and all that an initialiser does is there to last.
        if work.read.is_some() || work.initialises.is_some() {
            if !was_touched {
                for field in fills.all(&work.entered) {
                    touched.refill(field, &touch);
                }
                if let Some(class) = work.initialises {
                    touched.reinitialise(class, &touch);
                }
            }
            return;
        }
        let has_run = |node: Node, instruction| work.has_run(self.profile, &graph.methods[node], instruction);
        for (field, cause) in fills.helped(&work.entered, &marked, touched.refilled(), has_run) {
            let cause = touched.get(cause).cloned().unwrap_or_else(|| Arc::clone(&touch));
            touched.refill(field, &cause);
        }
    }
}
