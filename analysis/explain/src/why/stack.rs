//! Finds the program's lines in a failure's stack trace.

use rustc_hash::FxHashMap;
use suitescope_profile::spellings::StackFrame;
use suitescope_profile::{Failure, MethodIndex, Profile};

/// A line of the program that was running when something was thrown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Frame {
    pub method: MethodIndex,
    pub line: u32,
    /// 1 for the program's innermost frame in a throwable, 1/2 for its caller, and so on.
    pub weight: f64,
}

/// The program's methods by class and name.
pub(super) struct Frames<'p> {
    profile: &'p Profile,
    methods: FxHashMap<(&'p str, &'p str), Vec<MethodIndex>>,
}

impl<'p> Frames<'p> {
    pub fn of(profile: &'p Profile) -> Self {
        let mut methods = FxHashMap::<_, Vec<_>>::default();
        for (index, method) in (0..).zip(&profile.methods) {
            let class = profile.classes[method.class as usize].name.as_str();
            methods.entry((class, method.name.as_str())).or_default().push(index);
        }
        Self { profile, methods }
    }

    /// Its causes count too.
    pub fn find(&self, failure: &Failure) -> Vec<Frame> {
        let (mut frames, mut depth) = (Vec::new(), 0.0);
        for text in failure.stack_trace.lines() {
            let Some(frame) = text.strip_prefix("\tat ") else {
                depth = 0.0;
                continue;
            };
            if let Some((method, line)) = self.resolve(frame) {
                depth += 1.0;
                frames.push(Frame { method, line, weight: 1.0 / depth });
            }
        }
        frames
    }

    fn resolve(&self, frame: &str) -> Option<(MethodIndex, u32)> {
        let StackFrame { class, method, place } = StackFrame::parse(frame)?;
        let (overloads, (_, line)) = (self.methods.get(&(class, method))?, place?);
        let holds_line = |&&method: &&MethodIndex| self.profile.method(method).lines.iter().any(|it| it.number == line);
        Some((*overloads.iter().find(holds_line)?, line))
    }
}
