//! The layout of every JSON file that we write.

use serde::Serialize;

/// Serialising fails only for a map whose keys are not strings, and none of our types has one.
pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}
