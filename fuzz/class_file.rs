//! Parses and rewrites any bytes as a class. What comes out must parse too.
#![no_main]

use suitescope_agent::rewrite::{self, Treatment};
use suitescope_bytecode::discover::test_methods;
use suitescope_classfile::probe::Flow;
use suitescope_classfile::{ClassFile, Code, source_map};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(class) = ClassFile::parse(bytes) else { return };
    let _ = (class.source_path(), source_map::inlined(&class), test_methods(&class, &|_| Some(bytes)), rewrite::hook(&class));
    for code in class.methods.iter().filter_map(|method| class.code(method).ok()?) {
        let flow = Flow::of(&code);
        flow.infer(flow.plan());
    }
    let mut last = |code: &Code| vec![code.instructions.len() as u32 - 1];
    let (same, copy) = (&class, class.clone());
    for (received, treatment) in [(same, Treatment::Program { receivers: true }), (&copy, Treatment::Program { receivers: true }), (same, Treatment::Tests(&mut last))] {
        if let (Some(output), _) = rewrite::class(&class, received, 40_000, treatment) {
            ClassFile::parse(&output).expect("the rewritten class is well formed");
        }
    }
});
