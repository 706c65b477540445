//! The end of a stored profile: the facts of its run, and where each of its tables is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::table::{Extent, seal, unseal};
use crate::Run;

/// It is stored as JSON, and finds its tables by name. So a new fact or table needs no new format: a reader passes over
/// what it does not know, and takes what a file lacks to be empty.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Directory {
    pub run: Run,
    /// How many tests ran program code.
    pub tests_with_calls: u32,
    pub tables: BTreeMap<String, Extent>,
}

impl Directory {
    pub fn seal(&self) -> Vec<u8> {
        seal(&serde_json::to_string(self).expect("a directory is plain data, and paths are UTF-8"))
    }

    pub fn unseal(sealed: &[u8]) -> Option<Self> {
        serde_json::from_str(&unseal::<String>(sealed)?).ok()
    }
}
