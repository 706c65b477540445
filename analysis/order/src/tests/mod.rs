//! Searches on pretended suites, and what is read from class files.
