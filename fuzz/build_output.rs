//! Reads any text as each thing that a build tool, git or one of our JVMs tells us.
#![no_main]
// The private parsers are compiled in from their own files, of which the rest goes unused.
#![allow(dead_code)]

#[path = "../builds/src/changes/diff.rs"]
mod diff;
#[path = "../builds/src/project/jvm_args.rs"]
mod jvm_args;
#[path = "../builds/src/project/properties.rs"]
mod properties;
#[path = "../runner/src/protocol.rs"]
mod protocol;
#[path = "../builds/src/project/testng.rs"]
mod testng;
#[path = "../runner/src/trials/protocol.rs"]
mod trials;

use suitescope_notes::Note;
use suitescope_profile::SurefireVersion;

libfuzzer_sys::fuzz_target!(|text: &str| {
    diff::parse(text);
    jvm_args::of(&Note::parse(text));
    SurefireVersion::parse(text);
    testng::without(text, &["a.B"]);
    if let Some(protocol::Message::Trial(line)) = protocol::Message::parse(text.as_bytes()) {
        trials::Report::parse(&line);
    }
});
