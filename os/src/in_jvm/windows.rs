//! Asks the loader what a function is called. It only goes from a name to an address, so each name is tried.

use std::ptr;

use windows_sys::Win32::Foundation::HMODULE;
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, GetModuleHandleExW,
    GetProcAddress,
};

/// A function that a library exports.
pub struct Export {
    library: HMODULE,
    address: usize,
}

impl Export {
    /// The answer is for use at once, since its library may be unloaded.
    pub fn at(address: usize) -> Option<Self> {
        let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
        let mut library = ptr::null_mut();
        // SAFETY: with these flags the address is only compared, and the handle needs no release.
        let is_found = unsafe { GetModuleHandleExW(flags, address as *const u16, &mut library) } != 0;
        is_found.then_some(Self { library, address })
    }

    /// Whether it is `Java_NAME` or `Java_NAME0`.
    pub fn is_native(&self, name: &str) -> bool {
        [format!("Java_{name}\0"), format!("Java_{name}0\0")].iter().any(|symbol| {
            // SAFETY: the library is loaded, and the symbol ends with a NUL.
            let function = unsafe { GetProcAddress(self.library, symbol.as_ptr()) };
            function.is_some_and(|function| function as usize == self.address)
        })
    }
}
