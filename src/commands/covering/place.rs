//! Reads a place in a source file, as people, compilers, code hosts and stack traces write it.

use std::ops::RangeInclusive;

use suitescope_profile::spellings::StackFrame;

use crate::error::Usage;

#[derive(Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub lines: RangeInclusive<u32>,
}

impl Place {
    /// `None` if it has no line, and so may be a method, a class or a whole file.
    pub fn parse(typed: &str) -> Result<Option<Self>, Usage> {
        if let Some(StackFrame { class, place: Some((file, line)), .. }) = StackFrame::parse(typed) {
            let package = class.rsplit_once('.').map(|(package, _)| package.replace('.', "/") + "/");
            return Ok(Some(Self { file: package.unwrap_or_default() + file, lines: line..=line }));
        }
        let text = typed.trim().trim_end_matches(':');
        let Some((file, lines)) = text.rsplit_once("#L").or(text.rsplit_once(':')) else { return Ok(None) };
        let (first, last) = lines.split_once('-').or(lines.split_once("..")).unwrap_or((lines, lines));
        let (Ok(first), Ok(last)) = (first.parse(), last.trim_start_matches('L').parse()) else { return Ok(None) };
        if first > last {
            return Err(Usage(format!("the lines {first} to {last} run backwards; write the first line first")));
        }
        // What follows a line is a column.
        Ok(Self::parse(file)?.or(Some(Self { file: file.into(), lines: first..=last })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(typed: &str, file: &str, lines: RangeInclusive<u32>) {
        assert_eq!(Place::parse(typed).unwrap(), Some(Place { file: file.into(), lines }));
    }

    #[test]
    fn a_line_may_come_with_a_column_or_in_a_frame() {
        check("Cart.java:12", "Cart.java", 12..=12);
        check("C:/shop/Cart.java:12:5:", "C:/shop/Cart.java", 12..=12);
        check("\tat shop.Cart$Line.add(Cart.java:12)", "shop/Cart.java", 12..=12);
    }

    #[test]
    fn a_range_may_be_written_as_a_code_host_does() {
        for typed in ["Cart.java:3-9", "Cart.java:3..9", "Cart.java#L3-L9"] {
            check(typed, "Cart.java", 3..=9);
        }
        assert!(Place::parse("Cart.java:9-3").is_err());
    }

    #[test]
    fn a_name_has_no_line() {
        for typed in ["Cart.java", "Cart#Load", "Cart::add", "at shop.Cart.add(Unknown Source)"] {
            assert_eq!(Place::parse(typed).unwrap(), None);
        }
    }
}
