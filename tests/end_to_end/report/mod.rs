//! The `report` command, and its page in a real browser.

mod bank;
mod browser;
mod command;
