//! The JDK's natives for files, on all platforms, and what each does with its path.

use Effect::*;
use PathAs::*;
use suitescope_recording::Access::{self, Listed, LookedFor, Opened};

/// The releases of Java whose natives are as [`NATIVES`] says. Reading another's arguments could crash the JVM.
pub const KNOWN_RELEASES: std::ops::RangeInclusive<u32> = 8..=25;

pub struct Native {
    /// Its symbol, without `Java_`, and without the `0` that some releases append.
    pub symbol: &'static str,
    pub effect: Effect,
    pub path: PathAs,
}

#[derive(Clone, Copy)]
pub enum Effect {
    Reads(Access),
    ReadsAttributes,
    Writes,
    /// The flags of `open(2)` follow the path.
    OpensWithFlags,
    /// The access mask of `CreateFile` follows the path.
    OpensWithAccess,
    /// It lists a folder if the path ends in `\*`, and otherwise reads attributes.
    Finds,
    /// `RandomAccessFile`'s mode follows the path.
    OpensForRandomAccess,
    /// It makes the contents of its first path appear at its second.
    Copies,
}

/// How a native is given a path.
#[derive(Clone, Copy)]
pub enum PathAs {
    Text,
    File,
    /// The address of a C string.
    Address,
    /// The address of UTF-16 that ends with a NUL.
    WideAddress,
    /// A folder's descriptor, and then an address.
    InFolder,
}

pub const NATIVES: [Native; 45] = [
    Native { symbol: "java_io_FileInputStream_open", effect: Reads(Opened), path: Text },
    Native { symbol: "java_io_FileOutputStream_open", effect: Writes, path: Text },
    Native { symbol: "java_io_RandomAccessFile_open", effect: OpensForRandomAccess, path: Text },
    Native { symbol: "java_io_UnixFileSystem_getBooleanAttributes", effect: Reads(LookedFor), path: File },
    Native { symbol: "java_io_UnixFileSystem_checkAccess", effect: Reads(LookedFor), path: File },
    Native { symbol: "java_io_UnixFileSystem_getLastModifiedTime", effect: Reads(LookedFor), path: File },
    Native { symbol: "java_io_UnixFileSystem_getLength", effect: Reads(Opened), path: File },
    Native { symbol: "java_io_UnixFileSystem_list", effect: Reads(Listed), path: File },
    Native { symbol: "java_io_UnixFileSystem_createFileExclusively", effect: Writes, path: Text },
    Native { symbol: "java_io_UnixFileSystem_createDirectory", effect: Writes, path: File },
    Native { symbol: "java_io_UnixFileSystem_rename", effect: Copies, path: File },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_open", effect: OpensWithFlags, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_openat", effect: OpensWithFlags, path: InFolder },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_opendir", effect: Reads(Listed), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_stat", effect: ReadsAttributes, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_stat1", effect: Reads(LookedFor), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_lstat", effect: ReadsAttributes, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_fstatat", effect: ReadsAttributes, path: InFolder },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_access", effect: Reads(LookedFor), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_exists", effect: Reads(LookedFor), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_realpath", effect: Reads(LookedFor), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_readlink", effect: Reads(Opened), path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_mkdir", effect: Writes, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_rename", effect: Copies, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_link", effect: Copies, path: Address },
    Native { symbol: "sun_nio_fs_UnixNativeDispatcher_symlink", effect: Copies, path: Address },
    Native { symbol: "sun_nio_fs_BsdNativeDispatcher_clonefile", effect: Copies, path: Address },
    Native { symbol: "java_io_WinNTFileSystem_getBooleanAttributes", effect: Reads(LookedFor), path: File },
    Native { symbol: "java_io_WinNTFileSystem_checkAccess", effect: Reads(LookedFor), path: File },
    Native { symbol: "java_io_WinNTFileSystem_getLastModifiedTime", effect: Reads(LookedFor), path: File },
    Native { symbol: "java_io_WinNTFileSystem_getLength", effect: Reads(Opened), path: File },
    Native { symbol: "java_io_WinNTFileSystem_list", effect: Reads(Listed), path: File },
    Native { symbol: "java_io_WinNTFileSystem_createFileExclusively", effect: Writes, path: Text },
    Native { symbol: "java_io_WinNTFileSystem_createDirectory", effect: Writes, path: File },
    Native { symbol: "java_io_WinNTFileSystem_rename", effect: Copies, path: File },
    Native { symbol: "sun_nio_fs_WindowsNativeDispatcher_CreateFile", effect: OpensWithAccess, path: WideAddress },
    Native { symbol: "sun_nio_fs_WindowsNativeDispatcher_FindFirstFile", effect: Finds, path: WideAddress },
    Native { symbol: "sun_nio_fs_WindowsNativeDispatcher_FindFirstFile1", effect: Finds, path: WideAddress },
    Native {
        symbol: "sun_nio_fs_WindowsNativeDispatcher_GetFileAttributes",
        effect: Reads(LookedFor),
        path: WideAddress,
    },
    Native {
        symbol: "sun_nio_fs_WindowsNativeDispatcher_GetFileAttributesEx",
        effect: ReadsAttributes,
        path: WideAddress,
    },
    Native {
        symbol: "sun_nio_fs_WindowsNativeDispatcher_GetFileInformationByName",
        effect: ReadsAttributes,
        path: WideAddress,
    },
    Native {
        symbol: "sun_nio_fs_WindowsNativeDispatcher_GetFileSecurity",
        effect: Reads(LookedFor),
        path: WideAddress,
    },
    Native { symbol: "sun_nio_fs_WindowsNativeDispatcher_CreateDirectory", effect: Writes, path: WideAddress },
    Native { symbol: "sun_nio_fs_WindowsNativeDispatcher_CopyFileEx", effect: Copies, path: WideAddress },
    Native { symbol: "sun_nio_fs_WindowsNativeDispatcher_MoveFileEx", effect: Copies, path: WideAddress },
];
