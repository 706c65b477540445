//! Compares how tests run, and advises on restructuring them.
