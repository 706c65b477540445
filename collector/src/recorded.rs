//! Keeps one copy of a class that many JVMs have recorded alike.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;
use suitescope_recording::{LoadedClass, Measure};

#[derive(PartialEq, Eq, Hash)]
pub struct RecordedClass {
    /// The class file's name in its root.
    pub entry: String,
    pub bytes: Vec<u8>,
    /// In the class file's order.
    pub methods: Vec<Measure>,
}

#[derive(Default)]
pub struct RecordedClasses(Mutex<FxHashSet<Arc<RecordedClass>>>);

impl RecordedClasses {
    /// Equal classes get the same pointer.
    pub fn share(&self, class: LoadedClass) -> Arc<RecordedClass> {
        let class = RecordedClass { entry: class.entry, bytes: class.bytes.into_owned(), methods: class.methods };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(equal) = known.get(&class) {
            return Arc::clone(equal);
        }
        let class = Arc::new(class);
        known.insert(Arc::clone(&class));
        class
    }
}
