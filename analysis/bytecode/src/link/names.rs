//! Finds the names of classes in descriptors, and names the classes that stand in for missing ones.

use suitescope_classfile::descriptor;

/// The package under which empty classes stand in for missing ones. Reflection can then list a method that names a
/// missing class, while `Class.forName` still fails to find it.
pub(super) const STAND_INS: &str = "suitescope/missing/";
pub(super) const OBJECT: &[u8] = b"java/lang/Object";

/// A patched descriptor with the missing classes under their own names again.
pub fn as_compiled(descriptor: &str) -> String {
    descriptor.replace(STAND_INS, "")
}

pub(super) fn stand_in_for(missing: &[u8]) -> Vec<u8> {
    [STAND_INS.as_bytes(), missing].concat()
}

/// The classes in a descriptor or a generic signature.
pub(super) fn classes_in(descriptor: &[u8]) -> impl Iterator<Item = &[u8]> {
    // A name ends at `;`, or at the `<` of its type arguments. Punctuation and primitive types stand before its `L`.
    descriptor.split_inclusive(|byte| b";<".contains(byte)).filter_map(|piece| {
        let piece = piece.strip_suffix(b";").or(piece.strip_suffix(b"<"))?;
        let types = piece.rsplit(|byte| b"()[+-*>:^".contains(byte)).next()?;
        let primitives = types.iter().position(|byte| !b"BCDFIJSZ".contains(byte))?;
        types[primitives..].strip_prefix(b"L")
    })
}

/// The class that must load for a class constant: itself, or an array's element.
pub(super) fn element(name: &[u8]) -> &[u8] {
    if name.starts_with(b"[") { descriptor::class_in(name).unwrap_or(OBJECT) } else { name }
}
