//! Reads any bytes as the map that Kotlin's compiler leaves of inlined code.
#![no_main]

use suitescope_classfile::{ClassFile, source_map};

/// A class `A` with no members, up to the length of its one attribute.
const OPENING: &[u8] = b"\xCA\xFE\xBA\xBE\0\0\0\x34\
    \0\x04\x01\0\x01A\x07\0\x01\x01\0\x14SourceDebugExtension\
    \0\0\0\x02\0\0\0\0\0\0\0\0\0\x01\0\x03";

libfuzzer_sys::fuzz_target!(|map: &[u8]| {
    let bytes = [OPENING, &(map.len() as u32).to_be_bytes(), map].concat();
    source_map::inlined(&ClassFile::parse(&bytes).expect("an attribute may hold anything"));
});
