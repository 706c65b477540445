//! Reading classes and sources spends a fifth of its time in the system's allocator, so the binary brings its own.
//!
//! It replaces `malloc` for the Java parser's C code too, which has been tried only with this C library.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
