//! What the results in the outbox depend on.

use puzzledrop_core::job::Source;
use puzzledrop_core::puzzles::Kind;
use puzzledrop_files::{ContentId, Item, Key, RelPath};
use serde::Serialize;

use crate::config::Settings;

/// All that one file's result depends on, apart from the settings.
#[derive(Serialize)]
pub struct FileInputs<'i> {
    pub content: &'i ContentId,
    /// The problem that an answer is checked against.
    pub problem: Option<&'i Source>,
    /// Whether an assignment sets the file as a problem.
    pub is_given_as_problem: bool,
}

/// Only the options of the result's own `kind` affect it.
pub fn of_file(inputs: &FileInputs, kind: Option<Kind>, settings: &Settings) -> Key {
    Key::of(&(inputs, settings.kind, &settings.output.pictures, kind.map(|kind| settings.puzzles.options(kind))))
}

/// The options of every kind count, since the kinds in an assignment are not known before it is read.
pub fn of_assignment(folder: &RelPath, items: &[Item], settings: &Settings) -> Key {
    let input = |item: &Item| (item.path.strip(folder).unwrap_or_default().to_string(), item.content_id().ok());
    let inputs: Vec<_> = items.iter().filter(|item| !item.is_folder()).map(input).collect();
    let options: Vec<_> = Kind::all().map(|kind| settings.puzzles.options(kind)).collect();
    Key::of(&(inputs, &settings.programs, &settings.output.pictures, options))
}
