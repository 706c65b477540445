//! Tokens, and the form in which two pieces of source are compared.

use std::borrow::Cow;
use std::ops::Range;

use crate::tree::{TokenKind, Tree};

/// A word or a sign of the source. Comments are none.
#[derive(Clone, Copy)]
pub struct Token<'f> {
    pub(crate) tree: &'f Tree,
    pub(crate) index: u32,
}

impl<'f> Token<'f> {
    pub fn kind(self) -> TokenKind {
        self.tree.tokens[self.index as usize].kind
    }

    /// The token before it in the file.
    pub fn previous(self) -> Option<Self> {
        Some(Self { index: self.index.checked_sub(1)?, ..self })
    }

    /// Whether it is the name in a local's declaration.
    pub fn declares(self) -> bool {
        self.kind() == TokenKind::Local(self.index)
    }

    /// Where it is in [`crate::JavaFile::text`].
    pub fn bytes(self) -> Range<usize> {
        let bytes = &self.tree.tokens[self.index as usize].bytes;
        bytes.start as usize..bytes.end as usize
    }

    pub fn text(self) -> &'f str {
        &self.tree.text[self.bytes()]
    }

    /// Its text, less the indentation that Java strips from a text block.
    pub fn value(self) -> Cow<'f, str> {
        let Some((opening, rest)) = self.text().split_once('\n') else { return self.text().into() };
        let indentation = |line: &str| line.len() - line.trim_ascii_start().len();
        let margin = rest.lines().filter(|line| !line.trim_ascii().is_empty()).map(indentation).min().unwrap_or(0);
        let lines = rest.lines().map(|line| line.get(margin..).unwrap_or("").trim_ascii_end());
        std::iter::once(opening.trim_end()).chain(lines).collect::<Vec<_>>().join("\n").into()
    }

    /// Counted from 1.
    pub fn line(self) -> u32 {
        self.tree.tokens[self.index as usize].line
    }

    /// Differs from [`Self::line`] only for a text block.
    pub fn last_line(self) -> u32 {
        self.line() + self.text().matches('\n').count() as u32
    }
}

/// A token without its place, and a local without its name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Word<'f> {
    Symbol(&'f str),
    Literal(Cow<'f, str>),
    Name(&'f str),
    /// Numbered from 0 in order of first appearance.
    Local(u32),
}

/// Two sequences of tokens have equal words when they differ only in layout, comments and the names of locals.
pub fn words<'f>(tokens: impl IntoIterator<Item = Token<'f>>) -> Vec<Word<'f>> {
    let mut locals = std::collections::BTreeMap::new();
    let word = |token: Token<'f>| match token.kind() {
        TokenKind::Symbol => Word::Symbol(token.text()),
        TokenKind::Literal => Word::Literal(token.value()),
        TokenKind::Name => Word::Name(token.text()),
        TokenKind::Local(declaration) => {
            let next = locals.len() as u32;
            Word::Local(*locals.entry(declaration).or_insert(next))
        }
    };
    tokens.into_iter().map(word).collect()
}
