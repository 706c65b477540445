//! Tokens, and the form in which two pieces of source are compared.

use std::borrow::Cow;
use std::ops::Range;

use crate::JavaFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// A keyword, an operator or punctuation.
    Symbol,
    /// A number, character, string, text block, `true`, `false` or `null`.
    Literal,
    /// The name of a type, method, field or package.
    Name,
    /// A local variable or parameter, with a number that only its declaration and uses have in the file.
    Local(u32),
}

#[derive(Clone, Copy)]
pub struct Token<'f> {
    pub(crate) file: &'f JavaFile,
    pub(crate) index: u32,
}

impl<'f> Token<'f> {
    pub fn kind(self) -> TokenKind {
        self.file.tokens[self.index as usize].kind
    }

    /// Whether it is the name in a local's declaration.
    pub fn declares(self) -> bool {
        self.kind() == TokenKind::Local(self.index)
    }

    /// Where it is in [`JavaFile::text`].
    pub fn bytes(self) -> Range<usize> {
        let bytes = &self.file.tokens[self.index as usize].bytes;
        bytes.start as usize..bytes.end as usize
    }

    pub fn text(self) -> &'f str {
        &self.file.text[self.bytes()]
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
        self.file.tokens[self.index as usize].line
    }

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

/// Two runs of tokens have equal words when they differ only in layout, comments and the names of locals.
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
