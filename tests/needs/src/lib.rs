//! Marks a test as ignored where this machine lacks a tool, so that it is never counted as passed.

use proc_macro::TokenStream;

/// `#[needs(gradle)]`, before `#[test]`. `build.rs` lists what can be needed.
#[proc_macro_attribute]
pub fn needs(need: TokenStream, test: TokenStream) -> TokenStream {
    let need = need.to_string();
    let lacking = env!("LACKING").split(';').find_map(|entry| entry.strip_prefix(&need)?.strip_prefix('='));
    let Some(words) = lacking else { return test };
    let ignore: TokenStream = format!("#[ignore = \"needs {words}\"]").parse().expect("the attribute is valid");
    ignore.into_iter().chain(test).collect()
}
