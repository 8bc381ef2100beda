//! A student's id, as it is compared.

use puzzledrop_core::text::is_number;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// Equal whatever the letter case or Unicode form, and whether or not a spreadsheet has eaten a
/// number's leading zeros.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id(String);

impl Id {
    pub fn new(spelling: &str) -> Self {
        let folded: String = spelling.trim().nfkc().flat_map(char::to_lowercase).nfc().collect();
        match folded.trim_start_matches('0') {
            number if !number.is_empty() && is_number(number) => Self(number.to_owned()),
            _ => Self(folded),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_id_are_equal() {
        assert_eq!(Id::new(" ZOE\u{308}"), Id::new("zoë"));
        assert_eq!(Id::new("007"), Id::new("7"));
        assert_ne!(Id::new("0a"), Id::new("a"));
    }
}
