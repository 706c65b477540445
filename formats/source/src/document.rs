//! A parsed file with its bytes, of which spans can be replaced while all other bytes stay.

use std::ops::Range;

use crate::{Error, JavaFile, encoding};

pub struct Document {
    path: String,
    bytes: Vec<u8>,
    /// As declared.
    encoding: Option<String>,
    java: JavaFile,
}

/// New text for a span of [`JavaFile::text`]. As there, its lines end in `\n`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub span: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn replace(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn delete(span: Range<usize>) -> Self {
        Self::replace(span, "")
    }
}

impl Document {
    /// `path` names the file in an error.
    pub fn new(path: &str, bytes: Vec<u8>, declared_encoding: Option<&str>) -> Result<Self, Error> {
        let java = encoding::parse(path, encoding::decode(&bytes, declared_encoding)?, declared_encoding)?;
        Ok(Self { path: path.into(), bytes, encoding: declared_encoding.map(String::from), java })
    }

    /// `com/acme/Cart.java`.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn java(&self) -> &JavaFile {
        &self.java
    }

    pub fn into_java(self) -> JavaFile {
        self.java
    }

    /// Some of its bytes, as text to show.
    pub fn decode(&self, bytes: &[u8]) -> String {
        let encoding = encoding::named(self.encoding.as_deref()).unwrap_or(encoding_rs::UTF_8);
        encoding.decode_without_bom_handling(bytes).0.into_owned()
    }

    /// New text gets the file's encoding and usual line end. Insertions at one place keep their order.
    ///
    /// # Panics
    /// If two spans overlap.
    pub fn spliced(&self, mut splices: Vec<Splice>) -> Result<Self, Error> {
        splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
        let (line_starts, line_end) = (self.line_starts(), self.usual_line_end());
        let mut bytes = Vec::new();
        let mut copied = 0;
        for Splice { span, text } in splices {
            bytes.extend(&self.bytes[copied..self.offset_in_bytes(span.start, &line_starts)?]);
            bytes.extend(self.encode(&text.replace('\n', line_end))?);
            copied = self.offset_in_bytes(span.end, &line_starts)?;
        }
        bytes.extend(&self.bytes[copied..]);
        Self::new(&self.path, bytes, self.encoding.as_deref())
    }

    /// Where each line of the text starts among the bytes.
    fn line_starts(&self) -> Vec<usize> {
        let first = encoding_rs::Encoding::for_bom(&self.bytes).map_or(0, |(_, length)| length);
        let ends_line = |&at: &usize| match self.bytes[at] {
            b'\n' => true,
            b'\r' => self.bytes.get(at + 1) != Some(&b'\n'),
            _ => false,
        };
        [first].into_iter().chain((0..self.bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
    }

    fn usual_line_end(&self) -> &'static str {
        let pairs = self.bytes.windows(2).filter(|pair| pair == b"\r\n").count();
        let alone = |wanted: u8| self.bytes.iter().filter(|&&byte| byte == wanted).count() - pairs;
        let counts = [(alone(b'\r'), "\r"), (pairs, "\r\n"), (alone(b'\n'), "\n")];
        counts.into_iter().max_by_key(|&(count, _)| count).map_or("\n", |(_, end)| end)
    }

    fn offset_in_bytes(&self, offset: usize, line_starts: &[usize]) -> Result<usize, Error> {
        let before = &self.java.text()[..offset];
        let in_line = self.encode(before.rsplit('\n').next().unwrap_or_default())?;
        let line_start = line_starts[before.bytes().filter(|&byte| byte == b'\n').count()];
        // A few encodings have two spellings for one letter.
        if !self.bytes[line_start..].starts_with(&in_line) {
            return Err(self.unencodable()?);
        }
        Ok(line_start + in_line.len())
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>, Error> {
        let encoding = self.actual_encoding()?;
        let (bytes, _, has_unmappable) = encoding.encode(text);
        // In a file with bytes that do not decode, a replacement character may stand for those, which would be lost.
        let may_lose_bytes = text.contains(char::REPLACEMENT_CHARACTER) && encoding.decode(&self.bytes).2;
        if has_unmappable || !encoding.is_ascii_compatible() || may_lose_bytes {
            return Err(self.unencodable()?);
        }
        Ok(bytes.into_owned())
    }

    /// A byte order mark wins over the declaration, as it does in decoding.
    fn actual_encoding(&self) -> Result<&'static encoding_rs::Encoding, Error> {
        match encoding_rs::Encoding::for_bom(&self.bytes) {
            Some((marked, _)) => Ok(marked),
            None => encoding::named(self.encoding.as_deref()),
        }
    }

    fn unencodable(&self) -> Result<Error, Error> {
        Ok(Error::Unencodable { path: self.path.clone(), encoding: self.actual_encoding()?.name() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Replaces the field `x` with `text`.
    fn splice(bytes: &[u8], encoding: Option<&str>, text: &str) -> Result<Vec<u8>, Error> {
        let document = Document::new("A.java", bytes.into(), encoding)?;
        let start = document.java().text().find("int x;").unwrap();
        Ok(document.spliced(vec![Splice::replace(start..start + 6, text)])?.bytes)
    }

    #[test]
    fn new_lines_get_the_usual_end_and_old_ones_keep_theirs() {
        let spliced = splice(b"class A {\r\n\r\nint a;\rint x;\n}\r\n", None, "int y;\nint z;");
        assert_eq!(spliced.unwrap(), b"class A {\r\n\r\nint a;\rint y;\r\nint z;\n}\r\n");
    }

    #[test]
    fn new_text_gets_the_declared_encoding() {
        let spliced = splice(b"class A { /* \xe9 */ int x; }", Some("ISO-8859-1"), "int ü;");
        assert_eq!(spliced.unwrap(), b"class A { /* \xe9 */ int \xfc; }");
        assert!(matches!(splice(b"class A { int x; }", Some("ISO-8859-1"), "int ж;"), Err(Error::Unencodable { .. })));
    }

    #[test]
    fn bytes_that_do_not_decode_stay_unless_the_edit_would_lose_them() {
        assert_eq!(splice(b"// \xe9\nclass A { int x; }", None, "").unwrap(), b"// \xe9\nclass A {  }");
        let comment = "/* \u{fffd} */";
        assert!(matches!(splice(b"// \xe9\nclass A { int x; }", None, comment), Err(Error::Unencodable { .. })));
        assert!(splice(b"class A { int x; }", None, comment).is_ok());
    }

    #[test]
    fn a_byte_order_mark_stays() {
        assert_eq!(
            splice("\u{feff}class A { int x; }".as_bytes(), None, "").unwrap(),
            "\u{feff}class A {  }".as_bytes()
        );
    }
}
