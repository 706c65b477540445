//! What the agent must know of the platform.

use std::path::Path;

/// Whether the JDK's natives for files are those of Unix, and [`symbol_at`] can name them.
pub const HAS_UNIX_NATIVES: bool = cfg!(unix);

/// The file that the decoded path of a `file:` URL stands for.
pub fn file_of_url(path: &str) -> &Path {
    // Java writes `C:\a` as `/C:/a`.
    let has_drive = cfg!(windows) && matches!(path.as_bytes(), [b'/', _, b':', ..]);
    Path::new(if has_drive { &path[1..] } else { path })
}

/// The name of the exported function that starts at this address.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn symbol_at(address: usize) -> Option<&'static str> {
    use std::ffi::{CStr, c_char, c_int, c_void};

    /// POSIX's `Dl_info`.
    #[repr(C)]
    struct Symbol {
        library: *const c_char,
        library_address: *mut c_void,
        name: *const c_char,
        address: usize,
    }
    unsafe extern "C" {
        fn dladdr(address: *const c_void, symbol: *mut Symbol) -> c_int;
    }
    // SAFETY: null pointers are a valid `Symbol`. A name lives as long as its library, and the JDK's are never unloaded.
    unsafe {
        let mut symbol: Symbol = std::mem::zeroed();
        let is_known = dladdr(address as *const c_void, &mut symbol) != 0;
        let is_exact = is_known && symbol.address == address && !symbol.name.is_null();
        if is_exact { CStr::from_ptr(symbol.name).to_str().ok() } else { None }
    }
}

#[cfg(windows)]
pub fn symbol_at(_address: usize) -> Option<&'static str> {
    None
}
