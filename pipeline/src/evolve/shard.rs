//! Splits a history among machines, and puts their results together again.

use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use suitescope_classifier::{Evolution, Shard};

use super::Error;

/// `--shard I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let number = |digits: &str| digits.trim().parse::<u16>().ok().map(usize::from);
        let share = typed.split_once('/').and_then(|(i, n)| Some(Self { index: number(i)?, count: number(n)? }));
        share
            .filter(|share| (1..=share.count).contains(&share.index))
            .ok_or("expected I/N with I from 1 to N, such as 2/4")
    }
}

impl Share {
    /// Its pairs are neighbours, so that most versions are built and run by one shard only.
    pub(super) fn of(self, pairs: usize) -> Range<usize> {
        let boundary = |index: usize| (pairs * index).div_ceil(self.count);
        boundary(self.index - 1)..boundary(self.index)
    }
}

/// The result that one unsharded call would have given, from each folder's result.
pub fn merge_shards(mut parts: Vec<(PathBuf, Evolution)>) -> Result<Evolution, Error> {
    if let [(_, whole @ Evolution { shard: None, .. })] = &mut parts[..] {
        return Ok(std::mem::take(whole));
    }
    parts.sort_by_key(|(_, part)| part.shard.as_ref().map(|shard| shard.index));
    let mut shards = Vec::<(&PathBuf, &Shard)>::new();
    for (folder, part) in &parts {
        let refuse = |problem: String| Err(Error::Shards(format!("{} {problem}", folder.display())));
        let Some(shard) = &part.shard else {
            return refuse(
                "holds a whole result, not a shard\nhint: merge takes the results of `evolve --shard I/N`".into(),
            );
        };
        if let Some(&(other, known)) = shards.last() {
            let (other, hint) = (other.display(), "hint: give every shard the same versions, options and N");
            if (&known.versions, &known.options, known.count) != (&shard.versions, &shard.options, shard.count) {
                return refuse(format!("is `{}`, but {other} is `{}`\n{hint}", command(shard), command(known)));
            } else if known.index == shard.index {
                return refuse(format!("and {other} both hold shard {}\nhint: name each shard once", shard.index));
            }
        }
        shards.push((folder, shard));
    }
    let count = shards.first().map_or(0, |(_, shard)| shard.count);
    let is_missing = |index: &usize| shards.binary_search_by_key(index, |(_, shard)| shard.index).is_err();
    let missing: Vec<_> = (1..=count).filter(is_missing).map(|index| format!("{index}/{count}")).collect();
    if let Some(first) = missing.first() {
        let (which, are) = (missing.join(", "), if missing.len() == 1 { "shard is" } else { "shards are" });
        let hint =
            format!("hint: run `suitescope evolve` with --shard {first}, and add its results folder to the merge");
        return Err(Error::Shards(format!("{} {are} missing: {which}\n{hint}", missing.len())));
    }
    Ok(Evolution { shard: None, pairs: parts.into_iter().flat_map(|(_, part)| part.pairs).collect() })
}

fn command(shard: &Shard) -> String {
    let share = format!("--shard {}/{}", shard.index, shard.count);
    [&["evolve".into()], &shard.versions[..], &shard.options, &[share]].concat().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_cover_every_pair_once_and_evenly() {
        for (pairs, count) in (0..12).flat_map(|pairs| (1..8).map(move |count| (pairs, count))) {
            let shares: Vec<_> = (1..=count).map(|index| Share { index, count }.of(pairs)).collect();
            assert!(shares.iter().cloned().flatten().eq(0..pairs));
            assert!(shares.iter().all(|share| share.len() <= pairs.div_ceil(count)));
        }
    }

    #[test]
    fn a_share_is_counted_from_one() {
        assert_eq!("2/4".parse(), Ok(Share { index: 2, count: 4 }));
        for typed in ["0/4", "5/4", "1/0", "2", "a/b", "-1/2", ""] {
            assert!(typed.parse::<Share>().is_err(), "{typed}");
        }
    }
}
