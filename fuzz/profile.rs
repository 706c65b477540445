//! Opens any bytes as a profile, and queries it.
#![no_main]

use suitescope_profile::ProfileFile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("suitescope-fuzz-{}", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    if let Ok(file) = ProfileFile::open(&path) {
        let _ = (file.load(), file.find_test("totals"), file.find_method("Cart#add"), file.callers.get(1), file.callers.length_of(1), file.calls_of(&[0]));
    }
    std::fs::remove_file(path).unwrap();
});
