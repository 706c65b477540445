# The shim that runs inside every test JVM compiles without a warning, and passes its own tests.
cargo test --locked --workspace --test shim
