//! A small profile for the quick tests.

use suitescope_mutants::{Judged, Mutant, Mutation, Operator, Status};
use suitescope_profile::{Call, Class, Failure, Line, Method, Outcome, Profile, SourceFile, Test, Trace};

/// `Cart.add` ran, and took one of its two branches. `Cart$Line.total` never ran. One test passed, one failed and one
/// was skipped.
pub fn profile() -> Profile {
    let line = |number, decisions| Line { number, instructions: 2, decisions };
    let trace = Trace { lines: vec![(3, 2), (4, 2)], branches: vec![0], ..Trace::default() };
    let add = Method {
        id: "shop.Cart#add(int,int)".into(),
        name: "add".into(),
        descriptor: "(II)V".into(),
        lines: vec![line(3, vec![2]), line(4, vec![]), line(5, vec![])],
        covered: Some(trace.clone()),
        ..Method::default()
    };
    let total = Method {
        id: "shop.Cart$Line#total()".into(),
        class: 1,
        name: "total".into(),
        descriptor: "()I".into(),
        lines: vec![line(9, vec![])],
        ..Method::default()
    };

    let test = |name: &str, outcome| Test {
        id: format!("shop.CartTest#{name}").into(),
        class: "shop.CartTest".into(),
        outcome,
        attempts: 1,
        duration_ns: 2_000_000,
        ..Test::default()
    };
    let calls = vec![Call { calls: 3, receivers: 1, ..Call::default() }];
    let failure = Failure { kind: "Error".into(), message: Some("<1>\n\u{7}".into()), stack_trace: "at a & b".into() };

    let mut profile = Profile {
        classes: ["shop.Cart", "shop.Cart$Line"].map(|name| Class { name: name.into(), ..Class::default() }).into(),
        files: vec![SourceFile { path: "shop/Cart.java".into(), methods: vec![0, 1], ..SourceFile::default() }],
        methods: vec![add, total],
        traces: vec![trace],
        tests: vec![
            Test { calls, ..test("adds", Outcome::Pass) },
            Test { failure: Some(failure), ..test("fails", Outcome::FailAe) },
            test("in/out", Outcome::Skip),
        ],
        ..Profile::default()
    };
    profile.run.build.name = "shop".into();
    profile.run.receiver_cap = 10;
    profile
}

/// Two tests reach the mutant in `Cart.add`, and one of them kills it. None reaches the one in `Cart$Line.total`.
pub fn mutation() -> Mutation {
    let in_add = Mutant {
        id: "a1".into(),
        method: "shop.Cart#add(int,int)".into(),
        descriptor: "(II)V".into(),
        file: "shop/Cart.java".into(),
        line: 3,
        instruction: 2,
        change: "< became <=".into(),
        ..Mutant::default()
    };
    let in_total = Mutant {
        id: "b2".into(),
        method: "shop.Cart$Line#total()".into(),
        descriptor: "()I".into(),
        line: 9,
        operator: Operator::ReturnZero,
        change: "the result became 0".into(),
        ..in_add.clone()
    };
    let killed = Judged {
        mutant: in_add,
        status: Status::Killed,
        killed_by: [0].into_iter().collect(),
        reached_by: (0..2).collect(),
    };
    Mutation {
        tests: ["shop.CartTest#adds", "shop.CartTest#this|that"].map(Into::into).into(),
        mutants: vec![killed, Judged { mutant: in_total, ..Judged::default() }],
        ..Mutation::default()
    }
}
