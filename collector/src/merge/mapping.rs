//! What the indexes of one profile are in another.

use suitescope_profile::{HelperIndex, MethodIndex, ModuleIndex};

/// Each list is by the first profile's indexes. What has no counterpart is left out.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    pub modules: Vec<Option<ModuleIndex>>,
    /// Counterparts have the same code, and the same lines but for their numbers.
    pub methods: Vec<Option<MethodIndex>>,
    pub helpers: Vec<Option<HelperIndex>>,
}

impl Mapping {
    pub(super) fn module(&self, index: ModuleIndex) -> Option<ModuleIndex> {
        *self.modules.get(index as usize)?
    }

    pub(super) fn helpers(&self, indexes: &[HelperIndex]) -> Vec<HelperIndex> {
        indexes.iter().filter_map(|&index| self.helpers[index as usize]).collect()
    }
}
