//! Names a specimen's folder, for the build script and for the tests alike.

pub fn of(source: &str) -> String {
    blake3::hash(source.as_bytes()).to_hex()[..16].into()
}
