//! Statistics over random problems, for a kind whose assignment asks for them.

use super::{Answer, Choice, Problem, Stop};
use crate::budget::{Budget, OutOfTime};
use crate::picture::{Chart, Scene};
use crate::text::Text;

/// Plays many random problems, and reports on them.
pub trait Experiment: Sync {
    /// What it does, as a line of help.
    fn purpose(&self) -> &'static str;

    /// How many problems it can play.
    fn sample_size(&self) -> Choice;

    /// Plays on the current thread pool, and calls `on_progress` after each problem.
    /// Apart from measured times, the same seed gives the same report.
    fn run(
        &self,
        sample_size: usize,
        seed: u64,
        budget: &Budget,
        on_progress: &(dyn Fn() + Sync),
    ) -> Result<Box<dyn Report>, OutOfTime>;

    /// The same report on a program's own answer to `problem`. It is refused if nothing in it can be counted.
    fn analyse(
        &self,
        problem: &dyn Problem,
        answer: &dyn Answer,
        text: &Text,
        budget: &Budget,
    ) -> Result<Box<dyn Report>, Stop>;
}

/// An experiment's results, in each form that users can ask for.
pub trait Report: Send {
    /// One line, for the log and the index.
    fn summary(&self) -> String;

    fn text(&self) -> String;

    /// A row for each run.
    fn csv(&self) -> String;

    /// An object, whose fields are released interface.
    fn json(&self) -> serde_json::Value;

    fn page(&self) -> ReportPage;
}

/// What a report's page says, without its markup. Every string is plain text.
pub struct ReportPage {
    pub title: String,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Heading(String),
    Subheading(String),
    Paragraph(String),
    /// Lines of small print.
    Note(Vec<String>),
    /// The columns are those after the rows' names.
    Table {
        columns: Vec<&'static str>,
        rows: Vec<TableRow>,
    },
    Charts(Vec<Chart>),
    Picture(Box<Scene>),
}

pub struct TableRow {
    pub name: String,
    pub figures: Vec<String>,
}
