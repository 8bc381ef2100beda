//! Whole numbers of any size. Those of boards up to 5×5 need no allocation.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;

use crate::puzzle::fingerprint;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Whole {
    Small(i128),
    /// Only for what is too large for the other, so that equal numbers compare equal.
    Large(Arc<BigInt>),
}

impl Whole {
    pub const ZERO: Self = Self::Small(0);

    /// A number in full, or if it is long its first digits and a tag that tells it from its neighbours.
    pub fn abbreviated(&self) -> String {
        let digits = self.to_string();
        if digits.len() <= 40 {
            return digits;
        }
        let tag = fingerprint(digits.bytes().map(u64::from)) >> 16;
        format!("{}... ({} digits, #{tag:04x})", &digits[..16], digits.len())
    }

    pub fn big(&self) -> Cow<'_, BigInt> {
        match self {
            Self::Small(small) => Cow::Owned((*small).into()),
            Self::Large(large) => Cow::Borrowed(large),
        }
    }
}

impl From<BigInt> for Whole {
    fn from(number: BigInt) -> Self {
        i128::try_from(&number).map_or_else(|_| Self::Large(Arc::new(number)), Self::Small)
    }
}

impl From<u64> for Whole {
    fn from(number: u64) -> Self {
        Self::Small(number.into())
    }
}

impl fmt::Display for Whole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(small) => small.fmt(f),
            Self::Large(large) => large.fmt(f),
        }
    }
}
