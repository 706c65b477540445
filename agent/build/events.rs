//! Writes the shim's `Events`, which passes each event's number on to its handler in the table of hooks.

use crate::hook_table::{Argument, Handler, handlers};

pub fn java() -> String {
    let mut cases = String::new();
    for (position, handler) in handlers().enumerate() {
        // Several hooks may share a handler.
        if handler.event() == position {
            cases += &format!("            case {position}: {}({}); break;\n", handler.name, arguments(handler));
        }
    }
    format!(
        "package suitescope.runtime;

/** Generated from the agent's table of hooks. */
final class Events {{
    private Events() {{}}

    static void dispatch(int event, Object first, Object second, Object third, int number) {{
        switch (event) {{
{cases}            default: throw new IllegalArgumentException();
        }}
    }}
}}
"
    )
}

fn arguments(handler: &Handler) -> String {
    let mut references = ["first", "second", "third"].into_iter();
    let mut names = Vec::new();
    for argument in handler.arguments {
        names.push(match argument {
            Argument::Int(_) => "number",
            Argument::Object(_) | Argument::Result => references.next().expect("a handler takes at most three objects"),
        });
    }
    names.join(", ")
}
