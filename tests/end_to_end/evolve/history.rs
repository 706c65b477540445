//! The example history, as git tags of a Maven project, and versions that cannot be built.

use serde_json::Value;

use crate::support::{Done, Sandbox};

#[test]
fn the_example_shows_all_eight_categories_and_a_bad_version_spoils_only_its_pair() {
    let sandbox = Sandbox::new();
    let mut show = sandbox.command(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/history/show.sh"));
    show.env("SUITESCOPE", env!("CARGO_BIN_EXE_suitescope")).env("TMPDIR", sandbox.path(""));
    let done = Done::of(show.env("XDG_CACHE_HOME", sandbox.path("cache")).args(["v9", "--json"])).exits(1);
    assert!(done.stderr.contains("`v9` is not a path"), "{}", done.stderr);

    let result: Value = serde_json::from_str(&done.stdout).unwrap();
    let [first, second, spoiled] = &result["pairs"].as_array().unwrap()[..] else { panic!("{result}") };
    let counts =
        |pair: &Value| pair["counts"].as_object().unwrap().values().map(|n| n.as_u64().unwrap()).collect::<Vec<_>>();
    assert_eq!(counts(first), [1; 8]);
    assert_eq!((&second["error"], &second["counts"]["TestRep"]), (&Value::Null, &2.into()));
    assert_eq!((&second["moved"]["TestDel(AE|RE)"], &second["findings"]), (&1.into(), &Value::Array(vec![])));
    assert!(spoiled["error"].as_str().unwrap().contains("v9"));
}

#[test]
fn wrong_usage_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    for arguments in
        [&["a"][..], &["a", "b", "--timeout", "0"], &["a", "b", "--shard", "3/2"], &["a", "b", "--fail-on", "x"]]
    {
        sandbox.suitescope(&[&["evolve"], arguments].concat()).exits(2);
    }
    assert!(!sandbox.path(".suitescope").exists());
}
