//! Holds the code to the layout that `ARCHITECTURE.md` describes.
#![cfg(test)]

mod circles;
mod levels;
mod workspace;
