//! Keeps the latest result of `evolve` in the results folder.

use serde::Deserialize;
use suitescope_classifier::{Evolution, Pair, Shard};

use crate::results::{EVOLUTION, Kept, Kind};

/// It has no checksum. Other fields are refused, so that a later format with a damaged opening cannot pass for it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Format1 {
    shard: Option<Shard>,
    pairs: Vec<Pair>,
}

impl Kept for Evolution {
    const FILE: &'static str = EVOLUTION;
    const MADE_BY: &'static str = "suitescope evolve";
    const KIND: Kind = Kind::Evolution;

    fn of_format_1(bytes: &[u8]) -> Option<Self> {
        let Format1 { shard, mut pairs } = serde_json::from_slice(bytes).ok()?;
        // In that format, every notice tells of missing results.
        for pair in &mut pairs {
            pair.incomplete = pair.notices.clone();
        }
        Some(Self { shard, pairs })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::{Error, kept, sealed};

    fn decode(bytes: &[u8]) -> Result<Evolution, Error> {
        kept::decode(bytes, "result.json".into())
    }

    #[test]
    fn every_flipped_bit_is_refused_by_name() {
        let evolution = Evolution { shard: None, pairs: vec![Pair::of(Vec::new())] };
        let bytes = sealed::seal(&evolution).unwrap();
        assert_eq!(decode(&bytes).unwrap(), evolution);
        for bit in 0..bytes.len() * 8 {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(decode(&damaged).unwrap_err().to_string().starts_with("result.json "), "bit {bit}");
        }
    }

    #[test]
    fn an_incomplete_result_of_format_1_decides_nothing() {
        let pair = Pair { notices: vec!["v1 has no tests".into()], ..Pair::default() };
        let json = serde_json::to_string(&Evolution { shard: None, pairs: vec![pair] }).unwrap();
        let format_1 = json.replace(r#""incomplete":[],"#, "");
        assert!(!decode(format_1.as_bytes()).unwrap().is_conclusive());
    }
}
