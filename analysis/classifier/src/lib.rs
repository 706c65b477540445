//! Classifies the changes to a test suite between two versions.
