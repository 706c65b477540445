//! `compare` and `similar` on classes with inheritance, a bridge and a default method.

use super::{lines, recorded};

const VISIT: &str = "Animal#visit(java.lang.Object,Animal,boolean)";

#[test]
fn the_blueprint_follows_calls_on_this_through_the_hierarchy() {
    let sandbox = recorded("advice", 0, |_| {});
    let blueprint = sandbox.json(&["compare", "LionTest#eats", "snores[1]"]);
    assert_eq!((&blueprint["red"], &blueprint["relation"]), (&"zoo.LionTest#eats".into(), &"overlap".into()));
    let methods = lines(&blueprint["methods"], &["method", "color", "calls", "receivers"]);
    for method in ["Lion#<init>() gray [4,1] [4,1]", "Lion#noise() red [2,0] [2,0]", "Animal#snore() blue [0,1] [0,1]"]
    {
        assert!(methods.iter().any(|found| found == method), "{method} in {methods:#?}");
    }
    // visit's call of noise is on `this` on one path only, and its call of snore never ran.
    assert_eq!(
        lines(&blueprint["self_calls"], &["from", "to"]),
        [
            &format!("{VISIT} Cat#eat(java.lang.String)"),
            &format!("{VISIT} Named#label()"),
            "Cat#<init>() Animal#<init>()",
            "Lion#<init>() Cat#<init>()",
            "Lion#noise() Animal#noise()",
        ]
    );
    assert_eq!(lines(&blueprint["inherits"], &["class", "superclass"]), ["Cat Animal", "Lion Cat"]);
    let tree = sandbox.suitescope(&["compare", "LionTest#eats", "snores[1]"]).exits(0).stdout;
    assert!(tree.contains("zoo.Lion extends zoo.Cat\n├─ red   noise()") && tree.contains("→ Animal.noise()"), "{tree}");

    let nearest = |test| lines(&sandbox.json(&["similar", test, "--limit", "2"])["neighbours"], &["id"]);
    assert_eq!(nearest("eats[1]"), ["LionTest#eats[2]", "LionTest#snores[1]"]);
    assert_eq!(nearest("eats"), ["LionTest#snores[1]", "LionTest#snores[2]"]);
    assert!(sandbox.suitescope(&["similar", "isNotBlank"]).exits(2).stderr.contains("zoo.SundaySignTest#isNotBlank"));

    sandbox.suitescope(&["run", "version.toml", "--receivers", "0"]).exits(0);
    let without = sandbox.json(&["compare", "summer", "allYear"]);
    assert_eq!(lines(&without["methods"], &["calls", "receivers"]), ["[1,2] null"]);
    assert_eq!(without["similarity"], 0.833333333);
}
