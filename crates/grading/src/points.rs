//! Points, in exact decimal arithmetic.

use std::fmt::{self, Display, Formatter};

use puzzledrop_core::puzzle::Score;
use serde::{Deserialize, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

const ONE: u64 = 1_000_000;
const HUNDREDTH: u64 = ONE / 100;
const MOST: f64 = 1e6;

/// In millionths.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(u64);

impl Points {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(ONE);
    pub const HUNDRED: Self = Self(100 * ONE);

    /// As a spreadsheet writes a number in any locale.
    pub fn parse(text: &str) -> Option<Self> {
        text.nfkc().collect::<String>().replace(',', ".").parse::<f64>().ok()?.try_into().ok()
    }

    /// That share of these points, rounded half up to two decimals.
    #[must_use]
    pub fn times(self, share: Score) -> Self {
        let (above, below) =
            (u128::from(self.0) * u128::from(share.right), u128::from(share.of.max(1)) * u128::from(HUNDREDTH));
        Self(((2 * above + below) / (2 * below)) as u64 * HUNDREDTH)
    }

    /// These points less `percent` of them, rounded like a share.
    #[must_use]
    pub fn less_percent(self, percent: Self) -> Self {
        self.times(Self(Self::HUNDRED.0.saturating_sub(percent.0)).of(Self::HUNDRED))
    }

    #[must_use]
    pub fn saturating_mul(self, count: u64) -> Self {
        Self(self.0.saturating_mul(count))
    }

    /// These points as a share of `whole`.
    pub fn of(self, whole: Self) -> Score {
        Score { right: self.0, of: whole.0 }
    }
}

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Self, Self::Error> {
        (0.0..=MOST)
            .contains(&points)
            .then(|| Self((points * ONE as f64).round() as u64))
            .ok_or("expected points from 0 to 1000000")
    }
}

impl From<Points> for f64 {
    fn from(points: Points) -> Self {
        points.0 as Self / ONE as Self
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        Self(points.map(|points| points.0).sum())
    }
}

impl Display for Points {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(format!("{}.{:06}", self.0 / ONE, self.0 % ONE).trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((*self).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_up_where_floats_would_not() {
        let times = |points: &str, right, of| Points::parse(points).unwrap().times(Score { right, of }).to_string();
        assert_eq!(
            [times("1", 1, 8), times("2,01", 1, 2), times("10", 2, 3), times("10", 0, 3), times("100", 1, 1)],
            ["0.13", "1.01", "6.67", "0", "100"]
        );
    }

    #[test]
    fn points_are_numbers_in_any_of_a_spreadsheets_formats() {
        assert_eq!(["", "-1", "inf", "nan", "1.000,5", "50%"].map(Points::parse), [None; 6]);
        assert_eq!(["1,00E+00", "１"].map(Points::parse), [Some(Points::ONE); 2]);
    }
}
