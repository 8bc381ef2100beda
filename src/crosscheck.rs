//! Colleagues' Solution-Files side by side: who is right, who read the rules another way, and where
//! they disagree. It works from the records alone.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::card::Card;
use crate::core::puzzle::{Convention, Role, Slip, Verdict};
use crate::core::puzzles::Kind;
use crate::core::text::{counted, listed, printable};
use crate::inbox::RelPath;
use crate::record::{SCHEMA, VERSION};

/// Past this many, a list of disagreements helps nobody.
const MAX_DISAGREEMENTS: usize = 500;

#[derive(Serialize)]
pub struct CrossCheck<'c> {
    schema: u32,
    version: &'static str,
    pub files: Vec<File<'c>>,
    pub readings: Vec<Reading<'c>>,
    pub disagreements: Vec<Disagreement<'c>>,
    /// How many more there are.
    pub omitted: usize,
}

#[derive(Serialize)]
pub struct File<'c> {
    pub input: &'c str,
    /// `None` when time ran out, or we failed.
    pub verdict: Option<Verdict>,
    pub right: u64,
    pub of: u64,
    pub reading: Option<Convention>,
    pub slips: &'c [Slip],
    /// The 15-File that it was checked against.
    pub problem: Option<&'c str>,
    pub boards: Boards,
    #[serde(skip)]
    pub card: &'c Card,
}

/// How a Solution-File's boards compare with those of the 15-File beside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Boards {
    Same,
    Some,
    Other,
    NoProblem,
}

impl Boards {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Same => "those of its 15-File",
            Self::Some => "partly those of its 15-File",
            Self::Other => "not those of the 15-File",
            Self::NoProblem => "no 15-File beside it",
        }
    }
}

#[derive(Serialize)]
pub struct Reading<'c> {
    /// `None` for the settings' own.
    pub reading: Option<Convention>,
    pub files: Vec<&'c str>,
}

impl Reading<'_> {
    pub fn title(&self) -> String {
        self.reading.map_or("as set: the reading of the settings".to_owned(), |reading| {
            format!("{reading}: {}", reading.condition)
        })
    }
}

#[derive(Serialize)]
pub struct Disagreement<'c> {
    pub side: usize,
    pub labels: &'c str,
    /// By the settings' reading.
    pub expected: &'c str,
    pub values: Vec<Value<'c>>,
}

#[derive(Serialize)]
pub struct Value<'c> {
    pub value: &'c str,
    /// Whether it is right by the reading of some file that gives it.
    pub right: bool,
    pub files: Vec<&'c str>,
}

impl Disagreement<'_> {
    pub fn ruling(&self, value: &Value) -> &'static str {
        match (value.value == self.expected, value.right) {
            (true, _) => "right",
            (false, true) => "right by its reading",
            (false, false) => "wrong",
        }
    }
}

pub fn is_solution_file(card: &Card) -> bool {
    card.record.kind == Some(Kind::Fifteen) && card.record.role == Some(Role::Answer)
}

impl<'c> CrossCheck<'c> {
    /// `cards` are in the order of their paths, and hold the 15-Files too.
    pub fn new(cards: &[&'c Card]) -> Self {
        let is_problem =
            |card: &&&Card| card.record.kind == Some(Kind::Fifteen) && card.record.role == Some(Role::Problem);
        let problems: BTreeMap<&str, &Card> =
            cards.iter().filter(is_problem).map(|card| (card.record.input.as_str(), *card)).collect();
        let with_problem: HashSet<RelPath> = problems.values().map(|card| card.path.parent()).collect();
        let files: Vec<File> = cards
            .iter()
            .filter(|card| is_solution_file(card))
            .map(|card| File::new(card, &problems, &with_problem))
            .collect();

        let mut readings: BTreeMap<Option<Convention>, Vec<&str>> = BTreeMap::new();
        // A file with nothing right and nothing explained shows no reading.
        for file in files.iter().filter(|file| file.right > 0 || !file.slips.is_empty()) {
            readings.entry(file.reading).or_default().push(file.input);
        }
        let readings = readings.into_iter().map(|(reading, files)| Reading { reading, files }).collect();
        let mut disagreements = disagreements(&files);
        let omitted = disagreements.drain(disagreements.len().min(MAX_DISAGREEMENTS)..).count();
        Self { schema: SCHEMA, version: VERSION, files, readings, disagreements, omitted }
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.files.iter().filter(|file| file.verdict == Some(verdict)).count()
    }

    /// Each slip that some file shows.
    pub fn slips(&self) -> Vec<Slip> {
        let slips: BTreeSet<Slip> = self.files.iter().flat_map(|file| file.slips).copied().collect();
        slips.into_iter().collect()
    }
}

impl<'c> File<'c> {
    fn new(card: &'c Card, problems: &BTreeMap<&str, &Card>, with_problem: &HashSet<RelPath>) -> Self {
        let record = &card.record;
        let problem = record.problem.as_ref().map(|source| source.input.as_str());
        let boards_of = |card: &Card| {
            card.record.cache.shape.iter().flat_map(|shape| shape.parts.clone()).collect::<HashSet<u32>>()
        };
        let boards = match problem.and_then(|input| problems.get(input)) {
            Some(problem) if boards_of(problem) == boards_of(card) => Boards::Same,
            Some(_) => Boards::Some,
            None if with_problem.contains(&card.path.parent()) => Boards::Other,
            None => Boards::NoProblem,
        };
        let (right, of) = record.cache.score.map_or((0, 0), |score| (score.right, score.of));
        let reading = record.conventions.first().copied();
        Self {
            input: &record.input,
            verdict: record.verdict,
            right,
            of,
            reading,
            slips: &record.slips,
            problem,
            boards,
            card,
        }
    }
}

fn disagreements<'c>(files: &[File<'c>]) -> Vec<Disagreement<'c>> {
    let mut sets: BTreeMap<(usize, &str, &str), BTreeMap<&str, Value>> = BTreeMap::new();
    for (file, claim) in
        files.iter().flat_map(|file| file.card.record.cache.claims.iter().map(move |claim| (file, claim)))
    {
        // On 2×2 the order matters too, and shows in the right value.
        let values = sets.entry((claim.size, &claim.key, &claim.expected)).or_default();
        let value = values.entry(&claim.given).or_insert_with(|| Value {
            value: &claim.given,
            right: false,
            files: Vec::new(),
        });
        value.right |= claim.is_right;
        value.files.extend((value.files.last() != Some(&file.input)).then_some(file.input));
    }
    let disagreement = |((side, labels, expected), values): (_, BTreeMap<_, Value<'c>>)| {
        let mut values: Vec<Value> = values.into_values().collect();
        let is_between_files = values.iter().flat_map(|value| &value.files).any(|file| *file != values[0].files[0]);
        values.sort_by_key(|value| (value.value != expected, !value.right));
        (values.len() > 1 && is_between_files).then_some(Disagreement { side, labels, expected, values })
    };
    sets.into_iter().filter_map(disagreement).collect()
}

impl Display for CrossCheck<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let names = |files: &[&str]| printable(&files.join(", ")).into_owned();
        let width = self.files.iter().map(|file| printable(file.input).chars().count()).max().unwrap_or(0).min(60);
        for file in &self.files {
            let reading = file.reading.map_or("as set".to_owned(), |reading| reading.to_string());
            let slips = if file.slips.is_empty() { "none named".to_owned() } else { listed(file.slips) };
            let (name, score) = (printable(file.input), format!("{} of {}", file.right, file.of));
            let (outcome, boards) = (file.card.record.outcome(), file.boards.phrase());
            writeln!(
                f,
                "{name:width$}  {outcome:10}  {score:>10} right;  reading: {reading};  slips: {slips};  boards: {boards}"
            )?;
        }
        writeln!(f, "\nReadings")?;
        for reading in &self.readings {
            writeln!(f, "  {}\n    {}", reading.title(), names(&reading.files))?;
        }
        for (index, slip) in self.slips().into_iter().enumerate() {
            writeln!(f, "{}  {slip}: {}", if index == 0 { "\nSlips\n" } else { "" }, slip.explanation)?;
        }
        writeln!(f, "\nFiles disagree on {} of labels", counted(self.disagreements.len() + self.omitted, "set"))?;
        for disagreement in &self.disagreements {
            let Disagreement { side, labels, expected, values } = disagreement;
            writeln!(f, "  {side}x{side}, labels {labels}: the right count is {expected}")?;
            for value in values {
                writeln!(f, "    {} ({}): {}", value.value, disagreement.ruling(value), names(&value.files))?;
            }
        }
        if self.omitted > 0 { writeln!(f, "  and {} more", self.omitted) } else { Ok(()) }
    }
}
