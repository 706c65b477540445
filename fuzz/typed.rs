//! Reads any text as a settings file, as the name of a test, and as a stored set of numbers.
#![no_main]

use std::{env, fs, process};

use suitescope_builds::Settings;
use suitescope_mutants::Numbers;
use suitescope_profile::spellings::Filter;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = env::temp_dir().join(format!("suitescope-fuzz-typed-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("suitescope.toml"), bytes).unwrap();
    let _ = Settings::in_folder(&folder).map_err(|error| error.to_string());
    fs::remove_dir_all(folder).unwrap();

    let text = String::from_utf8_lossy(bytes);
    Filter::new(&text).admits("a.BTest#c(int)[2]");
    if let Ok(numbers) = Numbers::try_from(text.into_owned()) {
        assert!(numbers.is_sorted_by(|one, next| one < next));
    }
});
