//! Marks a test as ignored where this machine lacks a tool, so that it is never counted as passed.

use proc_macro::TokenStream;

/// `#[needs(npm, chromium)]`, before `#[test]`. `build.rs` lists what can be needed.
#[proc_macro_attribute]
pub fn needs(needs: TokenStream, test: TokenStream) -> TokenStream {
    let Some(words) = needs.into_iter().find_map(|need| lacking(&need.to_string())) else { return test };
    let ignore: TokenStream = format!("#[ignore = \"needs {words}\"]").parse().expect("the attribute is valid");
    ignore.into_iter().chain(test).collect()
}

/// What to install, if the need is not met.
fn lacking(need: &str) -> Option<&'static str> {
    env!("LACKING").split(';').find_map(|entry| entry.strip_prefix(need)?.strip_prefix('='))
}
