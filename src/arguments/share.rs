//! A share from 0 to 1, as an option's value.

/// `0.8` or `80%`. A bare `80` is refused: `1` could then be either.
pub fn parse_share(typed: &str) -> Result<f64, String> {
    let (digits, whole) = typed.trim().strip_suffix('%').map_or((typed, 1.0), |percent| (percent, 100.0));
    let share = digits.trim().parse::<f64>().ok().map(|value| value / whole);
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or("write a share from 0 to 1, such as 0.8, or 80%".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_a_fraction_or_has_a_percent_sign() {
        assert_eq!(["0.75", "75%", "75 %"].map(|typed| parse_share(typed).unwrap()), [0.75; 3]);
        assert!(["75", "-0.1", "101%", "NaN", "0,75", ""].iter().all(|typed| parse_share(typed).is_err()));
    }
}
