//! Reads any bytes as a recording.
#![no_main]

use suitescope_recording::{Record, Recording, work_entries};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(recording) = Recording::from_bytes(bytes.to_vec()) else { return };
    for record in recording.records() {
        if let Record::Work { words, .. } = record {
            assert!(work_entries(&words).count() <= words.len());
        }
    }
});
