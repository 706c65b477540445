//! Writes indented XML in which any text stays text.

use std::fmt::Display;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

/// Names with their values.
pub(super) type Attributes<'a> = &'a [(&'a str, &'a dyn Display)];

/// A document that is being written.
pub(super) struct Xml<'w>(Writer<&'w mut dyn Write>);

impl<'w> Xml<'w> {
    pub fn new(out: &'w mut dyn Write, doctype: Option<&str>) -> io::Result<Self> {
        let mut writer = Writer::new_with_indent(out, b' ', 1);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        if let Some(doctype) = doctype {
            writer.write_event(Event::DocType(BytesText::from_escaped(doctype)))?;
        }
        Ok(Self(writer))
    }

    /// Hands back what `content` gives, so that a parent can sum its children.
    pub fn element<T>(
        &mut self,
        name: &str,
        attributes: Attributes,
        content: impl FnOnce(&mut Self) -> io::Result<T>,
    ) -> io::Result<T> {
        self.0.write_event(Event::Start(start(name, attributes)))?;
        let result = content(self)?;
        self.0.write_event(Event::End(BytesEnd::new(name)))?;
        Ok(result)
    }

    pub fn empty(&mut self, name: &str, attributes: Attributes) -> io::Result<()> {
        self.0.write_event(Event::Empty(start(name, attributes)))
    }

    /// An element with a child for each item.
    pub fn list<T>(
        &mut self,
        name: &str,
        items: impl IntoIterator<Item = T>,
        mut write_item: impl FnMut(&mut Self, T) -> io::Result<()>,
    ) -> io::Result<()> {
        self.element(name, &[], |xml| {
            for item in items {
                write_item(xml, item)?;
            }
            Ok(())
        })
    }

    pub fn text(&mut self, text: &str) -> io::Result<()> {
        self.0.write_event(Event::Text(BytesText::from_escaped(escape(text, &['\r']))))
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().write_all(b"\n")
    }
}

fn start<'n>(name: &'n str, attributes: Attributes) -> BytesStart<'n> {
    let mut start = BytesStart::new(name);
    for (key, value) in attributes {
        start.push_attribute((key.as_bytes(), escape(&value.to_string(), &['\r', '\n', '\t']).as_bytes()));
    }
    start
}

/// `fragile` is the white space that a parser would change. What XML cannot hold at all is spelled as Java does.
fn escape(text: &str, fragile: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in quick_xml::escape::escape(text).chars() {
        match letter {
            _ if fragile.contains(&letter) => escaped += &format!("&#{};", u32::from(letter)),
            '\t' | '\n' => escaped.push(letter),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped += &format!("\\u{:04x}", u32::from(letter)),
            _ => escaped.push(letter),
        }
    }
    escaped
}
