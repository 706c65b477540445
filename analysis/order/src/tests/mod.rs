//! Searches on pretended suites, and what is read from class files.

mod declared;
mod pretend;
mod searches;
mod sharing;
