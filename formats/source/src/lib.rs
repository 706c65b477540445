//! Java source as methods, statements and tokens.
