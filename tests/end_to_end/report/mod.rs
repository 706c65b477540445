//! The `report` command, and its page in a real browser.

mod browser;
mod command;
