//! Finds the mutants of any bytes that parse as a class, and weaves them in.
#![no_main]

use std::{env, fs, process};

use suitescope_classfile::ClassFile;
use suitescope_mutation::{Outline, Program, Weaving};
use suitescope_profile::{Build, Module};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(class) = ClassFile::parse(bytes) else { return };
    // The name decides where the file goes.
    let is_plain = |part: &str| !part.is_empty() && part.chars().all(|it| it.is_ascii_alphanumeric() || it == '$');
    let name = String::from_utf8_lossy(class.name);
    if name.len() > 100 || !name.split('/').all(is_plain) {
        return;
    }
    let root = env::temp_dir().join(format!("suitescope-fuzz-mutants-{}", process::id()));
    let file = root.join(format!("{name}.class"));
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
    let module = Module { program: vec![root.clone()], ..Module::default() };
    let program = Program::read(&Build { modules: vec![module], ..Build::default() }, &|_| true).unwrap();
    fs::remove_dir_all(root).unwrap();
    Outline::of(&program);
    Weaving::new(&program, 0, &|_| true);
});
