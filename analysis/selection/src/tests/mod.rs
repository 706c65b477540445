//! One test for each rule in `docs/select.md`.

mod classes;
mod files;
mod kit;
mod methods;
mod minimize;
mod state;
mod suites;
