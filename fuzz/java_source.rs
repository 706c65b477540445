//! Parses any bytes as Java, and edits what parses. An edit that changes nothing must keep every byte.
#![no_main]

use suitescope_source::{Document, Splice};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for encoding in [None, Some("ISO-8859-1"), Some("Shift_JIS")] {
        let Ok(document) = Document::new("A.java", bytes.to_vec(), encoding) else { continue };
        let mut splices = Vec::new();
        for method in document.java().classes().into_iter().flat_map(|class| class.methods()) {
            let _ = (method.name(), method.parameter_types(), method.words(), method.body_lines());
            splices.extend(method.statements().map(|statement| Splice::insert(statement.bytes().end, "")));
        }
        if let Ok(edited) = document.spliced(splices) {
            assert_eq!(edited.bytes(), bytes);
        }
    }
});
