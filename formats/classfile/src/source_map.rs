//! Reads from Kotlin's source map (JSR 45) where the code that was inlined into a class came from.

use std::collections::HashMap;
use std::ops::Range;

use crate::{ClassFile, text};

/// Consecutive lines of a class that were copied from an inline function.
#[derive(Debug, PartialEq, Eq)]
pub struct Inlined {
    /// The numbers that they have in this class, which lie past the end of its file.
    pub here: Range<u32>,
    /// The internal name of the class that they came from.
    pub class: String,
    /// The number that the first of them has there.
    pub first_line: u32,
}

pub fn inlined(class: &ClassFile) -> Vec<Inlined> {
    let map = class.attribute("SourceDebugExtension");
    map.and_then(|map| parse(&text(map.data), &text(class.name))).unwrap_or_default()
}

fn parse(map: &str, own_name: &str) -> Option<Vec<Inlined>> {
    let (_, kotlin) = map.split_once("*S Kotlin\n*F\n")?;
    let (files, rows) = kotlin.split_once("*L\n")?;
    // A file takes two lines: `+ NUMBER NAME`, and its class.
    let files: Vec<&str> = files.lines().collect();
    let classes = files.chunks_exact(2).filter_map(|file| Some((file[0].split(' ').nth(1)?, file[1]))).collect();
    let rows = rows.lines().take_while(|row| !row.starts_with('*')).filter_map(|row| parse_row(row, &classes));
    Some(rows.filter(|row| row.class != own_name || row.first_line != row.here.start).collect())
}

/// `LINE#FILE[,COUNT]:LINE_HERE[,STEP]`
fn parse_row(row: &str, classes: &HashMap<&str, &str>) -> Option<Inlined> {
    let (there, here) = row.split_once(':')?;
    let (there, count) = there.split_once(',').unwrap_or((there, "1"));
    let (first_line, file) = there.split_once('#')?;
    let number = |digits: &str| digits.parse::<u16>().ok().map(u32::from);
    let start = number(here.split(',').next()?)?;
    Some(Inlined {
        here: start..start + number(count)?,
        class: (*classes.get(file)?).into(),
        first_line: number(first_line)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAP: &str = "SMAP\nA.kt\nKotlin\n*S Kotlin\n*F\n+ 1 A.kt\np/A\n+ 2 B.kt\np/BKt\n*L\n1#1,12:1\n7#2,2:13\n3#1:15\n\
                       *S KotlinDebug\n*F\n+ 1 A.kt\np/A\n*L\n5#1:13,2\n*E\n";

    #[test]
    fn a_class_may_inline_its_own_functions_too() {
        let expected = [
            Inlined { here: 13..15, class: "p/BKt".into(), first_line: 7 },
            Inlined { here: 15..16, class: "p/A".into(), first_line: 3 },
        ];
        assert_eq!(parse(MAP, "p/A").unwrap(), expected);
    }

    #[test]
    fn another_languages_map_says_nothing() {
        assert_eq!(parse(&MAP.replace("*S Kotlin", "*S JSP"), "p/A"), None);
    }
}
