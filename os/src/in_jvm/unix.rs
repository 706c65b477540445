//! Asks the dynamic linker what a function is called.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem;

/// A function that a library exports.
pub struct Export {
    name: &'static str,
}

/// POSIX's `Dl_info`.
#[repr(C)]
struct Symbol {
    library: *const c_char,
    library_address: *mut c_void,
    name: *const c_char,
    address: usize,
}

unsafe extern "C" {
    fn dladdr(address: usize, symbol: *mut Symbol) -> c_int;
}

impl Export {
    /// The answer is for use at once, since its library may be unloaded.
    pub fn at(address: usize) -> Option<Self> {
        // SAFETY: null pointers are a valid `Symbol`. A name lives as long as its library.
        unsafe {
            let mut symbol: Symbol = mem::zeroed();
            let is_exact = dladdr(address, &mut symbol) != 0 && symbol.address == address && !symbol.name.is_null();
            if is_exact { CStr::from_ptr(symbol.name).to_str().ok().map(|name| Self { name }) } else { None }
        }
    }

    /// Whether it is `Java_NAME` or `Java_NAME0`.
    pub fn is_native(&self, name: &str) -> bool {
        matches!(self.name.strip_prefix("Java_").and_then(|own| own.strip_prefix(name)), Some("" | "0"))
    }
}
