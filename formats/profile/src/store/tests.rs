//! A stored profile comes back whole or is refused, and its indexes agree with its rows.

use std::fs;

use super::*;
use crate::{Access, SharedKind, Target};

fn sample(random: &mut fastrand::Rng) -> Profile {
    let methods = (0..100).map(|index| Method { id: format!("a.B#m{index:02}()"), ..Method::default() }).collect();
    let mut test = |index: u32| {
        let calls = (0..100).filter(|_| random.u8(..10) == 0).map(|method| Call {
            method,
            calls: index.into(),
            ..Call::default()
        });
        Test {
            id: format!("a.T#t{:02}[{}]", index / 3, index % 3 + 1).into(),
            calls: calls.collect(),
            turn: (index > 0).then_some(Turn { jvm: index % 2, position: index / 2 }),
            reads: (0..index % 2).collect(),
            ..Test::default()
        }
    };
    let tests = (0..200).map(&mut test).collect();
    let reads = vec![Read { target: Target::Resource("prices.csv".into()), access: Access::Opened }];
    let work = SharedWork { kind: SharedKind::Startup, module: 0, methods: vec![], helpers: vec![], reads: vec![0] };
    Profile { methods, traces: vec![Trace::default()], tests, shared: vec![work], reads, ..Profile::default() }
}

/// Stores the profile as another release would, whose directory differs by `edit`, and loads it.
fn load_edited(profile: &Profile, edit: impl FnOnce(&mut serde_json::Value)) -> Profile {
    let mut bytes = profile.encode();
    let sealed = sealed_directory(&bytes).unwrap();
    let mut directory = serde_json::from_str(&table::unseal::<String>(sealed).unwrap()).unwrap();
    edit(&mut directory);
    let end = bytes.len() - size_of::<u64>();
    let start = end - sealed.len();
    bytes.splice(start..end, table::seal(&directory.to_string()));
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    ProfileFile::open(file.path()).unwrap().load().unwrap()
}

#[test]
fn a_table_that_a_file_lacks_is_empty() {
    let mut profile = sample(&mut fastrand::Rng::with_seed(3));
    let loaded = load_edited(&profile, |directory| {
        directory["tables"].as_object_mut().unwrap().remove("turns").unwrap();
    });
    for test in &mut profile.tests {
        test.turn = None;
    }
    assert_eq!(loaded, profile);
}

#[test]
fn a_table_or_a_fact_of_a_later_release_is_passed_over() {
    let profile = sample(&mut fastrand::Rng::with_seed(4));
    let loaded = load_edited(&profile, |directory| {
        directory["tables"]["moods"] = directory["tables"]["tests"].clone();
        directory["run"]["weather"] = "fine".into();
    });
    assert_eq!(loaded, profile);
}

#[test]
fn rows_and_indexes_come_back() {
    let (folder, profile) = (tempfile::tempdir().unwrap(), sample(&mut fastrand::Rng::with_seed(1)));
    profile.save(&folder.path().join("p")).unwrap();
    let file = ProfileFile::open(&folder.path().join("p")).unwrap();
    assert_eq!(file.load().unwrap(), profile);
    assert_eq!(file.find_test("t41").unwrap(), Ok(("a.T#t41".into(), vec![123, 124, 125])));
    assert_eq!(file.find_method("B#m07").unwrap(), Ok(("a.B#m07()".into(), vec![7])));
    let callers = (0..).zip(&profile.tests).filter(|(_, test)| test.calls.iter().any(|call| call.method == 77));
    assert_eq!(*file.callers.get(77).unwrap(), callers.map(|(row, _)| (row, 0)).collect::<Vec<_>>());
    assert_eq!(file.callers.length_of(77).unwrap(), file.callers.get(77).unwrap().len());
    assert!(file.callers.get(100).is_err() && file.callers.length_of(100).is_err());
}

#[test]
fn damage_never_gives_another_profile() {
    let mut random = fastrand::Rng::with_seed(2);
    let (folder, profile) = (tempfile::tempdir().unwrap(), sample(&mut random));
    let path = folder.path().join("p");
    profile.save(&path).unwrap();
    let whole = fs::read(&path).unwrap();
    for _ in 0..100 {
        let (mut bytes, at) = (whole.clone(), random.usize(12..whole.len()));
        if random.bool() {
            bytes.truncate(at)
        } else {
            bytes[at] ^= 1 << random.u8(..8)
        }
        fs::write(&path, bytes).unwrap();
        match ProfileFile::open(&path).and_then(|file| file.load()) {
            // The damage was in an index, which loading does not read.
            Ok(loaded) => assert_eq!(loaded, profile),
            Err(error) => assert!(error.to_string().contains("is damaged"), "{error}"),
        }
    }
}
