//! Reads the JDK's own class files: from `rt.jar` in JDK 8, and from the module image after it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rustc_hash::FxHashMap;
use suitescope_classfile::{Root, RootError, text};

const IMAGE_MAGIC: u32 = 0xCAFE_DADA;
const IMAGE_HEADER: usize = 7 * 4;

/// The classes of one JDK. Opening one reads its whole index, so callers share it.
pub struct JdkClasses(Store);

enum Store {
    Jar(Root),
    /// With each class's place in it, by internal name.
    Image(File, FxHashMap<Vec<u8>, Extent>),
}

#[derive(Clone, Copy)]
struct Extent {
    offset: u64,
    length: u64,
}

impl JdkClasses {
    /// `home` is the JDK's folder.
    pub fn open(home: &Path) -> Result<Self, RootError> {
        let jars = ["jre/lib/rt.jar", "lib/rt.jar"].map(|jar| home.join(jar));
        if let Some(jar) = jars.iter().find(|jar| jar.is_file()) {
            return Ok(Self(Store::Jar(Root::open(jar)?)));
        }
        let path = home.join("lib/modules");
        File::open(&path).and_then(read_image).map(Self).map_err(|source| RootError { path, source })
    }

    pub(super) fn read(&self, name: &[u8]) -> Option<Vec<u8>> {
        match &self.0 {
            Store::Jar(jar) => jar.read(&format!("{}.class", text(name))).ok()?,
            Store::Image(file, index) => {
                let &Extent { offset, length } = index.get(name)?;
                let mut bytes = vec![0; usize::try_from(length).ok()?];
                suitescope_os::files::read_at(file, offset, &mut bytes).ok().map(|()| bytes)
            }
        }
    }
}

/// An image is a header, a hash table, the locations' offsets, the locations, their strings, and then the files.
fn read_image(mut file: File) -> io::Result<Store> {
    let malformed = || io::Error::other("it is not a JDK's module image");
    let mut header = [0; IMAGE_HEADER];
    file.read_exact(&mut header)?;
    let words: Vec<_> = header.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word) as usize).collect();
    let [magic, _, _, _, entries, locations_size, strings_size] = words[..] else { return Err(malformed()) };
    if magic != IMAGE_MAGIC as usize {
        return Err(malformed());
    }
    let size = entries * 8 + locations_size + strings_size;
    let mut tables = Vec::new();
    if (&file).take(size as u64).read_to_end(&mut tables)? < size {
        return Err(malformed());
    }
    let (offsets, rest) = tables[entries * 4..].split_at(entries * 4);
    let (locations, strings) = rest.split_at(locations_size);
    let string = |offset: u64| strings.get(offset as usize..)?.split(|&byte| byte == 0).next();
    let class_at = |offset: &[u8; 4]| {
        let [_, _, package, base, extension, start, compressed, length] =
            attributes(locations.get(u32::from_ne_bytes(*offset) as usize..)?)?;
        // A compressed class stays unknown, and whatever depends on it is left to the JVM.
        if string(extension)? != b"class" || compressed != 0 {
            return None;
        }
        let extent = Extent { offset: (IMAGE_HEADER + size) as u64 + start, length };
        Some(([string(package)?, b"/", string(base)?].concat(), extent))
    };
    let index = offsets.as_chunks().0.iter().filter_map(class_at).collect();
    Ok(Store::Image(file, index))
}

/// A location's values by kind. Each is a byte of kind and length, then a big-endian number; kind 0 ends them.
fn attributes(mut location: &[u8]) -> Option<[u64; 8]> {
    let mut values = [0; 8];
    loop {
        let head = *location.split_off_first()?;
        let (kind, last_byte) = (usize::from(head >> 3), usize::from(head & 7));
        if kind == 0 {
            return Some(values);
        }
        let bytes = location.split_off(..=last_byte)?;
        if let Some(value) = values.get_mut(kind) {
            *value = bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte));
        }
    }
}
