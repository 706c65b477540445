//! Keeps the latest result of `evolve` in the results folder.

use std::fs;
use std::io;
use std::path::Path;

use serde::Deserialize;
use suitescope_classifier::{Evolution, Pair, Shard};

use super::Error;
use crate::results::{EVOLUTION, Kind, Results, sealed};

/// It has no checksum. Other fields are refused, so that a later format with a damaged opening cannot pass for it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Format1 {
    shard: Option<Shard>,
    pairs: Vec<Pair>,
}

/// `None` if `evolve` has stored nothing there.
pub fn load(results: &Results) -> Result<Option<Evolution>, Error> {
    load_from(results.dir())
}

/// As [`load`], for a results folder that is only read.
pub fn load_from(folder: &Path) -> Result<Option<Evolution>, Error> {
    let path = folder.join(EVOLUTION);
    match fs::read(&path) {
        Ok(bytes) => decode(&bytes, &path).map(Some),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(source) => Err(Error::File { path, source }),
    }
}

/// Fails if [`save`] would have to replace a user's file.
pub fn check_replaceable(results: &Results) -> Result<(), Error> {
    results.file(EVOLUTION, Kind::Evolution)?;
    Ok(())
}

pub fn save(results: &Results, evolution: &Evolution) -> Result<(), Error> {
    let path = results.file(EVOLUTION, Kind::Evolution)?;
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::at(&path))?;
    sealed::write(&path, evolution).map_err(Error::at(&path))
}

fn decode(bytes: &[u8], path: &Path) -> Result<Evolution, Error> {
    sealed::open(bytes).or_else(|| decode_format_1(bytes)).ok_or_else(|| match sealed::format_of(bytes) {
        Some(found) if found > sealed::FORMAT => Error::Newer { path: path.into(), found, known: sealed::FORMAT },
        _ => Error::Damaged(path.into()),
    })
}

fn decode_format_1(bytes: &[u8]) -> Option<Evolution> {
    let Format1 { shard, mut pairs } = serde_json::from_slice(bytes).ok()?;
    // In that format, every notice tells of missing results.
    for pair in &mut pairs {
        pair.incomplete = pair.notices.clone();
    }
    Some(Evolution { shard, pairs })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flipped_bit_is_refused_by_name() {
        let evolution = Evolution { shard: None, pairs: vec![Pair::of(Vec::new())] };
        let (bytes, path) = (sealed::seal(&evolution).unwrap(), Path::new("result.json"));
        assert_eq!(decode(&bytes, path).unwrap(), evolution);
        for bit in 0..bytes.len() * 8 {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(decode(&damaged, path).unwrap_err().to_string().starts_with("result.json "), "bit {bit}");
        }
    }

    #[test]
    fn an_incomplete_result_of_format_1_decides_nothing() {
        let pair = Pair { notices: vec!["v1 has no tests".into()], ..Pair::default() };
        let json = serde_json::to_string(&Evolution { shard: None, pairs: vec![pair] }).unwrap();
        let format_1 = json.replace(r#""incomplete":[],"#, "");
        assert!(!decode(format_1.as_bytes(), Path::new("")).unwrap().is_conclusive());
    }
}
