//! A stored profile comes back whole or is refused, and its indexes agree with its rows.

use std::fs;

use suitescope_profile::{Call, Method, Profile, ProfileFile, Test, Trace};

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
            ..Test::default()
        }
    };
    Profile { methods, traces: vec![Trace::default()], tests: (0..200).map(&mut test).collect(), ..Profile::default() }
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
    for _ in 0..300 {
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
