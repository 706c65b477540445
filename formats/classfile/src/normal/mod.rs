//! Code in a normal form, for comparing methods across builds.
