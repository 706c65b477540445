//! Small profiles for this crate's tests. In a specimen the classes whose names start with `T` are the test classes.

use suitescope_classfile::{ClassFile, text};
use suitescope_profile::{Class, Helper, Outcome, Profile, Role, Test, TestId};
use suitescope_specimens::Compiled;

/// A run in which these methods of the class `T` had these outcomes, and each entered every helper.
pub fn profile(compiled: &Compiled, outcomes: &[(&str, Outcome)]) -> Profile {
    let mut profile = Profile::default();
    for (index, class) in (0..).zip(compiled.classes()) {
        for method in ClassFile::parse(&class.bytes).unwrap().methods.iter().filter(|it| it.name.starts_with(b"help")) {
            let (name, descriptor) = (text(method.name).into(), text(method.descriptor).into());
            profile.helpers.push(Helper { class: index, name, descriptor });
        }
        let role = if class.name.starts_with('T') { Role::Test } else { Role::Program };
        profile.classes.push(Class { name: class.name, role, bytes: class.bytes, ..Class::default() });
    }
    for &(method, outcome) in outcomes {
        let (id, helpers) = (TestId::of_method("T", method, ""), (0..profile.helpers.len() as u32).collect());
        let (class, method) = ("T".into(), Some(method.into()));
        profile.tests.push(Test { id, class, method, outcome, helpers, ..Test::default() });
    }
    profile
}
