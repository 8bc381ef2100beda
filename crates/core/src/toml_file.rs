//! Reads the TOML files that users write. A mistake gets its line, and a misspelt name the nearest right one.

use std::time::Duration;

use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue, Error};

use crate::puzzles::{Kind, OptionValues, Puzzles};
use crate::text::{Finding, Span, Text};

const MAX_MESSAGE_CHARS: usize = 400;

/// A positive length of time.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(pub Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let duration = Duration::try_from_secs_f64(seconds).ok().filter(|duration| !duration.is_zero());
        duration.map(Self).ok_or("expected a positive number of seconds")
    }
}

/// Reads a whole number from `LEAST` to `MOST`.
pub fn within<'de, D: Deserializer<'de>, const LEAST: u64, const MOST: u64>(deserializer: D) -> Result<u64, D::Error> {
    let number = u64::try_from(i64::deserialize(deserializer)?).ok().filter(|number| (LEAST..=MOST).contains(number));
    number.ok_or_else(|| serde::de::Error::custom(format!("expected a whole number from {LEAST} to {MOST}")))
}

pub fn parse_toml<T: DeserializeOwned>(text: &Text) -> Result<T, Finding> {
    toml::from_str(text.body()).map_err(|error| finding(&error, ""))
}

/// Reads a file that holds the keys of `T` and may also hold a table of options for each of `kinds`.
/// Those tables change `puzzles`, in which an option that is left out keeps its value.
///
/// `#[serde(flatten)]` cannot do this, because it loses both the lines of mistakes and the unknown keys.
pub fn parse_toml_with_options<T: DeserializeOwned>(
    text: &Text,
    kinds: impl Iterator<Item = Kind>,
    puzzles: &mut Puzzles,
) -> Result<T, Finding> {
    let mut file = DeTable::parse(text.body()).map_err(|error| finding(&error, ""))?;
    let mut table_names = String::new();
    for kind in kinds.filter(|kind| !kind.about().options.is_empty()) {
        table_names += &format!(", `{kind}`");
        if let Some(table) = file.get_mut().remove(kind.name()) {
            read_options(table, kind, puzzles)?;
        }
    }
    let top_keys: Vec<_> = file.get_ref().keys().map(Spanned::span).collect();
    T::deserialize(file.into_deserializer()).map_err(|error| {
        let is_top_key = error.span().is_some_and(|span| top_keys.contains(&span));
        let is_unknown_table = is_top_key && error.message().starts_with("unknown field");
        finding(&error, if is_unknown_table { &table_names } else { "" })
    })
}

fn read_options(table: Spanned<DeValue>, kind: Kind, puzzles: &mut Puzzles) -> Result<(), Finding> {
    // The table is first read alone, while each value still knows its line.
    Puzzles::default().replace_options(kind, table.clone().into_deserializer()).map_err(|error| finding(&error, ""))?;
    let values = OptionValues::deserialize(table.into_deserializer()).map_err(|error| finding(&error, ""))?;
    puzzles.set_options(kind, values).map_err(|error| Finding::new("bad-setting", error.to_string()))
}

/// `more_names` continues the list of expected names with which serde's message ends.
fn finding(error: &Error, more_names: &str) -> Finding {
    let message: String = error.message().trim().chars().chain(more_names.chars()).take(MAX_MESSAGE_CHARS).collect();
    // The message quotes the unknown name first, and then those that were expected.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted.next().filter(|_| message.starts_with("unknown"));
    let hint = unknown.and_then(|unknown| nearest(unknown, quoted)).map(|name| format!("did you mean `{name}`?"));
    let span = error.span().map(|span| Span::new(span.start, span.end));
    let message = message.replace("unknown field", "unknown key").replace("unknown variant", "unknown value");
    Finding { span, hint, ..Finding::new("bad-setting", message) }
}

pub fn span_of<T>(value: &Spanned<T>) -> Span {
    Span::new(value.span().start, value.span().end)
}

/// The name most like `word`.
pub fn nearest<'n>(word: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let word = word.to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&word, &name.to_lowercase());
    names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct NoKeys {}

    fn parse(toml: &str, puzzles: &mut Puzzles) -> Result<NoKeys, Finding> {
        parse_toml_with_options(&Text::verbatim(toml), [Kind::Fifteen].into_iter(), puzzles)
    }

    #[test]
    fn a_later_file_changes_only_the_options_that_it_names() {
        let mut puzzles = Puzzles::default();
        parse("[fifteen]\npartials = true\nfull_lines_only = true", &mut puzzles).unwrap();
        parse("fifteen.full_lines_only = false", &mut puzzles).unwrap();
        assert_eq!(puzzles.options(Kind::Fifteen), Some(json!({ "partials": true, "full_lines_only": false })));
    }

    #[test]
    fn the_table_of_a_kind_that_is_not_allowed_is_unknown() {
        let why = parse("[maze]\ndead_ends = true", &mut Puzzles::default()).unwrap_err();
        assert!(why.message.starts_with("unknown key `maze`"), "{}", why.message);
    }
}
