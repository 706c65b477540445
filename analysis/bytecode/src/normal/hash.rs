//! The hash by which normal forms are compared.

use std::hash::{DefaultHasher, Hash, Hasher};

/// A 64-bit hash, for comparing within one process.
pub fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
