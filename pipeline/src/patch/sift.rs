//! Finds the rows that are at fault in a failed proof, with as few more builds as it can.

use std::collections::BTreeMap;

/// A position among the rows that were asked for.
pub(super) type Row = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    /// The same whenever this fault shows, whichever other rows are applied.
    pub symptom: String,
    pub reason: String,
    pub blame: Blame,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Blame {
    /// Leaving any one of these mends it. Never empty.
    AnyOf(Vec<Row>),
    /// Only a search can tell, which tries the others first. It may be empty.
    Likely(Vec<Row>),
}

/// The rows that pass together, and why each other one was left.
pub(super) struct Sifted {
    pub kept: Vec<Row>,
    pub left: BTreeMap<Row, String>,
}

/// `trial` gives the faults of some rows together, in ascending order. It is asked about each set once, and never about none.
pub(super) fn sift<E>(rows: Vec<Row>, mut trial: impl FnMut(&[Row]) -> Result<Vec<Fault>, E>) -> Result<Sifted, E> {
    let mut known = BTreeMap::from([(Vec::new(), Vec::new())]);
    let mut faults_of = |rows: &[Row]| -> Result<Vec<Fault>, E> {
        let mut rows = rows.to_vec();
        rows.sort_unstable();
        if !known.contains_key(&rows) {
            known.insert(rows.clone(), trial(&rows)?);
        }
        Ok(known[&rows].clone())
    };

    let mut sifted = Sifted { kept: rows, left: BTreeMap::new() };
    loop {
        let faults = faults_of(&sifted.kept)?;
        let Some(first) = faults.first() else { return Ok(sifted) };
        let mut culprits = certain_culprits(&faults);
        if culprits.is_empty() {
            culprits.extend([search(&sifted.kept, first, &mut faults_of)?]);
        }
        sifted.kept.retain(|row| !culprits.contains_key(row));
        sifted.left.append(&mut culprits);
    }
}

/// One row for each fault that no other culprit's leaving mends. Where there is a choice, the last goes.
fn certain_culprits(faults: &[Fault]) -> BTreeMap<Row, String> {
    let mut certain = Vec::from_iter(faults.iter().filter_map(|fault| match &fault.blame {
        Blame::AnyOf(rows) => Some((rows, &fault.reason)),
        Blame::Likely(_) => None,
    }));
    certain.sort_by_key(|(rows, _)| rows.len());
    let mut culprits = BTreeMap::new();
    for (rows, reason) in certain {
        if !rows.iter().any(|row| culprits.contains_key(row)) {
            culprits.extend(rows.last().map(|&last| (last, reason.clone())));
        }
    }
    culprits
}

/// Adds the rows one by one, the likely ones last, and finds by halving the one with which the fault first shows.
fn search<E>(
    rows: &[Row],
    fault: &Fault,
    faults_of: &mut impl FnMut(&[Row]) -> Result<Vec<Fault>, E>,
) -> Result<(Row, String), E> {
    let (Blame::Likely(likely) | Blame::AnyOf(likely)) = &fault.blame;
    let (last, mut order): (Vec<Row>, Vec<Row>) = rows.iter().partition(|row| likely.contains(row));
    let mut first_guess = Some(order.len()).filter(|&unlikely| unlikely > 0 && !last.is_empty());
    order.extend(last);

    let (mut sound, mut faulty, mut reason) = (0, order.len(), fault.reason.clone());
    while faulty - sound > 1 {
        let length = first_guess.take().unwrap_or(sound.midpoint(faulty));
        match faults_of(&order[..length])?.into_iter().find(|other| other.symptom == fault.symptom) {
            Some(same) => (faulty, reason) = (length, same.reason),
            None => sound = length,
        }
    }
    Ok((order[sound], reason))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A fault shows when all its rows are applied. Gives the rows that were left, and the number of trials.
    fn check(rows: usize, faults: &[(&[Row], Blame)]) -> (Vec<Row>, usize) {
        let mut trials = 0;
        let sifted = sift((0..rows).collect(), |applied| {
            trials += 1;
            let showing = faults.iter().filter(|(causes, _)| causes.iter().all(|row| applied.contains(row)));
            let fault = |(causes, blame): &(&[Row], Blame)| Fault {
                symptom: format!("{causes:?}"),
                reason: String::new(),
                blame: blame.clone(),
            };
            Ok::<_, ()>(showing.map(fault).collect())
        });
        (sifted.unwrap().left.into_keys().collect(), trials)
    }

    #[test]
    fn sound_rows_take_one_trial() {
        assert_eq!(check(30, &[]), (vec![], 1));
    }

    #[test]
    fn all_certain_culprits_take_one_more_trial() {
        assert_eq!(check(30, &[(&[3], Blame::AnyOf(vec![3])), (&[5, 9], Blame::AnyOf(vec![5, 9]))]), (vec![3, 9], 2));
    }

    #[test]
    fn a_row_that_must_go_anyway_spares_its_partner() {
        assert_eq!(check(9, &[(&[2, 7], Blame::AnyOf(vec![2, 7])), (&[2], Blame::AnyOf(vec![2]))]), (vec![2], 2));
    }

    #[test]
    fn a_right_guess_takes_one_more_trial_and_a_wrong_one_is_not_blamed() {
        assert_eq!(check(32, &[(&[4], Blame::Likely(vec![4]))]), (vec![4], 2));
        assert_eq!(check(32, &[(&[20], Blame::Likely(vec![4]))]).0, [20]);
    }

    #[test]
    fn without_a_guess_the_rows_are_halved() {
        assert_eq!(check(32, &[(&[11, 20], Blame::Likely(vec![]))]), (vec![20], 7));
        assert_eq!(check(1, &[(&[0], Blame::Likely(vec![]))]), (vec![0], 1));
    }
}
