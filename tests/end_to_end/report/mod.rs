//! The `report` command, its page in a real browser, and the exports of mutants.

mod bank;
mod browser;
mod command;
mod exports;
