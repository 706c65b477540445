//! Packs woven classes into a jar, with the table of their marks that `Woven.java` reads.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::weave::Weaving;

/// It has no entries for folders, so that on a class path it hides nothing but class files.
pub fn write_jar(weaving: &Weaving, path: &Path) -> io::Result<()> {
    let mut jar = ZipWriter::new(io::Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for woven in &weaving.classes {
        jar.start_file(format!("{}.class", woven.class.name.replace('.', "/")), stored)?;
        jar.write_all(&woven.bytes)?;
    }
    jar.start_file("META-INF/suitescope-marks", stored)?;
    write_table(weaving, &mut BufWriter::new(&mut jar))?;
    File::create(path)?.write_all(jar.finish()?.get_ref())
}

/// The number of marks, and then a line for each class, after one for its root.
fn write_table(weaving: &Weaving, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", weaving.program.marks())?;
    for of_root in weaving.classes.chunk_by(|a, b| a.class.root == b.class.root) {
        writeln!(out, "root\t{}", of_root[0].class.root.display())?;
        for woven in of_root {
            let (name, marks) = (&woven.class.name, &woven.class.marks);
            write!(out, "class\t{name}\t{}\t{}\t{}", marks.start, marks.end, woven.has_bare_statics)?;
            woven.initialized_with.iter().try_for_each(|supertype| write!(out, "\t{supertype}"))?;
            writeln!(out)?;
        }
    }
    out.flush()
}
