//! Records survive the file, damage costs only what follows it, and options survive their text.

use std::fs;

use crate::{Options, OptionsError, Record, Recording, Writer, files_in, work_entries};

fn records(random: &mut fastrand::Rng, count: u32, longest: usize) -> Vec<Record<'static>> {
    let record = |scope| match random.bool() {
        true => Record::Work {
            scope,
            words: (0..random.usize(..longest)).map(|_| random.u64(..) >> random.u8(..64)).collect(),
        },
        false => Record::Notice((0..random.usize(..40)).map(|_| random.char(..)).collect::<String>().into()),
    };
    (0..count).map(record).collect()
}

/// The file as a killed JVM would leave it: never closed.
fn written(records: &[Record]) -> Vec<u8> {
    let (folder, mut writer) = (tempfile::tempdir().unwrap(), Writer::default());
    writer.append(&records[0]).unwrap();
    assert!(files_in(folder.path()).unwrap().is_empty());
    writer.publish(folder.path()).unwrap();
    for record in &records[1..] {
        writer.append(record).unwrap();
    }
    fs::read(&files_in(folder.path()).unwrap()[0]).unwrap()
}

#[test]
fn records_come_back_across_windows() {
    let records = records(&mut fastrand::Rng::with_seed(1), 400, 6000);
    let bytes = written(&records);
    assert!(bytes.len() > 2 << 20);
    assert!(Recording::from_bytes(bytes).unwrap().records().eq(records));
}

#[test]
fn a_cut_or_a_flipped_bit_leaves_the_records_before_it() {
    let mut random = fastrand::Rng::with_seed(2);
    let records = records(&mut random, 30, 20);
    let ends: Vec<u64> =
        (1..=30).map(|count| Recording::from_bytes(written(&records[..count])).unwrap().committed()).collect();
    let whole = written(&records)[..ends[29] as usize].to_vec();
    for _ in 0..300 {
        let (mut bytes, at) = (whole.clone(), random.usize(24..whole.len()));
        if random.bool() {
            bytes.truncate(at)
        } else {
            bytes[at] ^= 1 << random.u8(..8)
        }
        let intact = ends.partition_point(|&end| end <= at as u64);
        assert_eq!(Recording::from_bytes(bytes).unwrap().records().collect::<Vec<_>>(), records[..intact]);
    }
}

#[test]
fn a_newer_format_is_refused() {
    let mut bytes = written(&[Record::End]);
    bytes[8] = 3;
    assert_eq!(Recording::from_bytes(bytes).err(), Some(3));
}

#[test]
fn work_entries_stop_at_one_that_is_cut() {
    let entries: Vec<_> = work_entries(&[7, 3, 1, 2, 1, 0b101, 8, 1, 1, 0, u64::MAX]).collect();
    assert_eq!(
        entries.iter().map(|entry| (entry.method, entry.calls, entry.probes)).collect::<Vec<_>>(),
        [(7, 3, &[0b101][..])]
    );
}

#[test]
fn any_value_survives_the_options_text() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut word = || {
        (0..random.usize(1..12))
            .map(|_| random.choice([' ', ',', '=', '%', '2', 'C', '"', '\'', 'é', '/', '*']).unwrap())
            .collect::<String>()
    };
    for receivers in 0..300 {
        let (dir, program, tests) = (word().into(), vec![word().into(), word().into()], vec![word().into()]);
        let (include, exclude, reruns) = (vec![word()], vec![word()], Some(word()));
        let options = Options { dir, program, tests, include, exclude, receivers, reruns, reads: receivers % 2 == 0 };
        let text = options.to_string();
        assert!(text.is_ascii() && !text.contains([' ', '"', '\'']));
        assert_eq!(Options::default().parse(&text), Ok(options));
    }
}

#[test]
fn wrong_options_are_named() {
    let parse = |text| Options::default().parse(text);
    assert_eq!(parse("dir=a,b"), Err(OptionsError::Unknown("b".into())));
    assert_eq!(parse("tests="), Err(OptionsError::Empty("tests=".into())));
    assert_eq!(parse("receivers=-1"), Err(OptionsError::Receivers("-1".into())));
    assert_eq!(parse("reads=no"), Err(OptionsError::Reads("no".into())));
    assert_eq!(parse(" dir=100% sure, ").unwrap().dir.to_str(), Some("100% sure"));
}

#[test]
fn a_record_past_the_limit_ends_the_recording_and_marks_it() {
    let (folder, mut writer) = (tempfile::tempdir().unwrap(), Writer::default());
    writer.publish(folder.path()).unwrap();
    writer.append(&Record::Notice("small".into())).unwrap();
    let error = writer.append(&Record::Notice("x".repeat(65 << 20).into())).unwrap_err();
    assert_eq!(error.to_string(), "a record is too large");
    let recording = Recording::open(&files_in(folder.path()).unwrap()[0]).unwrap();
    assert_eq!((recording.lost_records(), recording.records().count()), (true, 1));
}
