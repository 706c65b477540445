//! Parses any text as the agent's options. What is accepted must survive being written again.
#![no_main]

use suitescope_classfile::ClassFilter;
use suitescope_recording::Options;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(options) = Options::default().parse(text) {
        ClassFilter::new(&options.include, &options.exclude).admits("com.acme.Cart$Line");
        assert_eq!(Options::default().parse(&options.to_string()), Ok(options));
    }
});
