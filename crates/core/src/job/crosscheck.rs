//! Colleagues' answers side by side: who is right, who read the rules another way, and where they disagree.
//!
//! It serves the kind whose answers are lists of parts. The JSON calls the parts `boards`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::{self, Display, Formatter};
use std::hash::Hash;

use serde::Serialize;

use super::Summary;
use super::pairing::is_named_for_another;
use crate::puzzle::{Convention, PartNouns, PartResult, Role, Slip, Verdict};
use crate::puzzles::Kind;
use crate::text::{counted, listed, printable};
use crate::version::{SCHEMA, VERSION};

/// Past this many, a list of disagreements helps nobody.
const MAX_DISAGREEMENTS: usize = 500;
/// Among more problems than this, none is singled out as the one that an answer should have been for.
const MOST_PROBLEMS_BESIDE: usize = 200;

#[derive(Serialize)]
pub struct CrossCheck<'c> {
    schema: u32,
    version: &'static str,
    pub files: Vec<File<'c>>,
    pub readings: Vec<Reading<'c>>,
    pub disagreements: Vec<Disagreement<'c>>,
    /// How many more there are.
    pub omitted: usize,
    #[serde(skip)]
    pub nouns: &'static PartNouns,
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
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    pub caveats: &'c [String],
    /// The problem that it was checked against.
    pub problem: Option<&'c str>,
    /// The problem that its parts were compared with, even if they have none in common.
    pub compared_with: Option<&'c str>,
    pub boards: Boards,
    /// The numbers of the problem's parts that it leaves out.
    #[serde(skip)]
    left_out: Vec<usize>,
    /// How many of its parts the problem does not have.
    #[serde(skip)]
    foreign: usize,
    #[serde(skip)]
    pub summary: &'c Summary,
}

/// How an answer's parts compare with those of the problem beside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Boards {
    Same,
    Some,
    Other,
    NoProblem,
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
    /// `None` for the counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<&'c str>,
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
    pub fn title(&self, PartNouns { key, .. }: &PartNouns) -> String {
        let Self { side, labels, partial, expected, .. } = self;
        format!("{side}x{side}, {key} {labels}: the right {} is {expected}", partial.unwrap_or("count"))
    }

    pub fn ruling(&self, value: &Value) -> &'static str {
        match (value.value == self.expected, value.right) {
            (true, _) => "right",
            (false, true) => "right by its reading",
            (false, false) => "wrong",
        }
    }
}

/// The kind that is cross-checked, and its words.
pub fn subject() -> Option<(Kind, &'static PartNouns)> {
    Kind::all().find_map(|kind| Some((kind, kind.about().parts.as_ref()?)))
}

/// Whether a file is a problem or an answer of the kind that is cross-checked.
pub fn takes_part(file: &Summary) -> bool {
    subject().is_some_and(|(kind, _)| file.kind == Some(kind))
}

impl<'c> CrossCheck<'c> {
    /// Takes problems and answers, each with its folder, in the order of their paths. `None` without an answer.
    pub fn new<F: Eq + Hash>(files: &[(F, &'c Summary)]) -> Option<Self> {
        let (kind, nouns) = subject()?;
        let in_role = |role| files.iter().filter(move |(_, file)| file.kind == Some(kind) && file.role == Some(role));
        let problems: BTreeMap<&str, &Summary> =
            in_role(Role::Problem).map(|(_, problem)| (problem.input.as_str(), *problem)).collect();
        let mut beside: HashMap<&F, Vec<&Summary>> = HashMap::new();
        in_role(Role::Problem).for_each(|(folder, problem)| beside.entry(folder).or_default().push(problem));
        let files: Vec<File> = in_role(Role::Answer)
            .map(|(folder, answer)| File::new(answer, &problems, beside.get(folder).map_or(&[], Vec::as_slice)))
            .collect();
        if files.is_empty() {
            return None;
        }

        let mut readings: BTreeMap<Option<Convention>, Vec<&str>> = BTreeMap::new();
        // A file with nothing right and nothing explained shows no reading.
        for file in files.iter().filter(|file| file.right > 0 || !file.slips.is_empty()) {
            readings.entry(file.reading).or_default().push(file.input);
        }
        let readings = readings.into_iter().map(|(reading, files)| Reading { reading, files }).collect();
        let mut disagreements = disagreements(&files);
        let omitted = disagreements.drain(disagreements.len().min(MAX_DISAGREEMENTS)..).count();
        Some(Self { schema: SCHEMA, version: VERSION, files, readings, disagreements, omitted, nouns })
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.files.iter().filter(|file| file.verdict == Some(verdict)).count()
    }
}

impl<'c> File<'c> {
    fn new(summary: &'c Summary, problems: &BTreeMap<&str, &Summary>, beside: &[&'c Summary]) -> Self {
        let problem = summary.problem.as_ref().map(|source| source.input.as_str());
        let parts_of =
            |file: &Summary| file.shape.iter().flat_map(|shape| shape.parts.clone()).collect::<HashSet<u32>>();
        let may_be_its_own = |input: &&str| !is_named_for_another(input, &summary.input, summary.kind);
        let mut unpaired = beside.iter().take(MOST_PROBLEMS_BESIDE).map(|problem| problem.input.as_str());
        let compared_with = problem.or_else(|| unpaired.find(may_be_its_own));
        let boards = match problem.and_then(|input| problems.get(input)) {
            Some(problem) if parts_of(problem) == parts_of(summary) => Boards::Same,
            Some(_) => Boards::Some,
            None if compared_with.is_some() => Boards::Other,
            None => Boards::NoProblem,
        };
        let (own, asked) = (parts_of(summary), problem.and_then(|input| problems.get(input)?.shape.as_ref()));
        let foreign = asked.map_or(0, |shape| own.iter().filter(|part| !shape.parts.contains(part)).count());
        let asked = (1..).zip(asked.into_iter().flat_map(|shape| &shape.parts));
        let left_out = asked.filter(|(_, part)| !own.contains(part)).map(|(number, _)| number).collect();
        let (right, of) = summary.score.map_or((0, 0), |score| (score.right, score.of));
        let reading = summary.conventions.first().copied();
        Self {
            input: &summary.input,
            verdict: summary.verdict,
            right,
            of,
            reading,
            slips: &summary.slips,
            caveats: &summary.caveats,
            problem,
            compared_with,
            boards,
            left_out,
            foreign,
            summary,
        }
    }

    /// What explains the file besides its reading and its slips.
    pub fn remarks(&self, nouns: &PartNouns) -> Vec<String> {
        let PartNouns { part, problem_file, .. } = nouns;
        let whose = match self.boards {
            Boards::Other => Some(format!("None of its {part}s is in the {problem_file} beside it")),
            Boards::Some if self.foreign > 0 && !self.left_out.is_empty() => {
                Some(format!("It has {} that the {problem_file} does not have", counted(self.foreign, part)))
            }
            _ => None,
        };
        let is_older = whose.map(|whose| format!("{whose}, so it may answer an older {problem_file}."));
        let gaps = self.gaps(nouns).map(|gaps| format!("Not complete: {gaps}."));
        let is_wrong_elsewhere = self.right == self.of && self.summary.parts.iter().any(|part| !part.is_right);
        let unscored =
            is_wrong_elsewhere.then(|| "Some of its partials are wrong, but they were not asked for.".to_owned());
        self.caveats.iter().cloned().chain(gaps).chain(is_older).chain(unscored).collect()
    }

    /// Says which parts and values are not there at all, if any.
    fn gaps(&self, PartNouns { part, key, problem_file, values, .. }: &PartNouns) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let more =
            self.left_out.len().checked_sub(MOST_NAMED).filter(|&more| more > 0).map(|more| format!("{more} more"));
        let numbers = listed(self.left_out.iter().take(MOST_NAMED).map(usize::to_string).chain(more));
        let parts = match self.left_out.len() {
            0 => None,
            1 => Some(format!("{part} {numbers} of the {problem_file} is missing")),
            _ => Some(format!("{part}s {numbers} of the {problem_file} are missing")),
        };
        let lacking = self.summary.parts.iter().map(|part| (part, part.lacking(values)));
        let lacking: Vec<_> = lacking.filter(|(_, names)| !names.is_empty()).collect();
        let counts = lacking.first().map(|(first, _)| {
            let is_lacking = |name: &&&str| lacking.iter().any(|(_, names)| names.contains(name));
            let total: usize = lacking.iter().map(|(_, names)| names.len()).sum();
            let (names, verb) = (listed(values.iter().filter(is_lacking)), if total == 1 { "is" } else { "are" });
            let place = match lacking.len() {
                1 => format!("the {part} with the {key} {}", first.key),
                many => counted(many, part),
            };
            format!("{} ({names}) {verb} missing on {place}", counted(total, "count"))
        });
        Some(listed(parts.into_iter().chain(counts))).filter(|gaps| !gaps.is_empty() && self.right < self.of)
    }

    /// Whether it gives a wrong value of which nothing can be said.
    pub fn is_unexplained(&self, nouns: &PartNouns) -> bool {
        let is_wrong =
            |part: &PartResult| !part.is_right && part.name.is_none() && part.lacking(nouns.values).is_empty();
        self.slips.is_empty()
            && self.caveats.is_empty()
            && self.right < self.of
            && (self.gaps(nouns).is_none() || self.summary.parts.iter().any(is_wrong))
    }

    /// Says whose parts the file has. `shown` gives a file's name as it is to be shown.
    pub fn origin(&self, nouns: &PartNouns, shown: impl Fn(&str) -> String) -> String {
        let problem = self.compared_with.map(shown).unwrap_or_default();
        match self.boards {
            Boards::Same => format!("those of {problem}"),
            Boards::Some => format!("partly those of {problem}"),
            Boards::Other => format!("not those of {problem}"),
            Boards::NoProblem => format!("no {} of its own", nouns.problem_file),
        }
    }
}

fn disagreements<'c>(files: &[File<'c>]) -> Vec<Disagreement<'c>> {
    let mut sets: BTreeMap<_, BTreeMap<&str, Value>> = BTreeMap::new();
    for (file, part) in files.iter().flat_map(|file| file.summary.parts.iter().map(move |part| (file, part))) {
        // Two parts with one key are compared only if their right values agree too.
        let values = sets
            .entry((part.name.is_some(), part.size, &*part.key, part.name.as_deref(), &*part.expected))
            .or_default();
        let value =
            values.entry(&part.given).or_insert_with(|| Value { value: &part.given, right: false, files: Vec::new() });
        value.right |= part.is_right;
        value.files.extend((value.files.last() != Some(&file.input)).then_some(file.input));
    }
    let disagreement = |((_, side, labels, partial, expected), values): (_, BTreeMap<_, Value<'c>>)| {
        let mut values: Vec<Value> = values.into_values().collect();
        let is_between_files = values.iter().flat_map(|value| &value.files).any(|file| *file != values[0].files[0]);
        values.sort_by_key(|value| (value.value != expected, !value.right));
        (values.len() > 1 && is_between_files).then_some(Disagreement { side, labels, partial, expected, values })
    };
    sets.into_iter().filter_map(disagreement).collect()
}

impl Display for CrossCheck<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let part = self.nouns.part;
        let names = |files: &[&str]| printable(&files.join(", ")).into_owned();
        let width = self.files.iter().map(|file| printable(file.input).chars().count()).max().unwrap_or(0).min(60);
        for file in &self.files {
            let reading = file.reading.map_or("as set".to_owned(), |reading| reading.to_string());
            let slips = if file.slips.is_empty() { "none named".to_owned() } else { listed(file.slips) };
            let (name, score) = (printable(file.input), format!("{} of {}", file.right, file.of));
            let (outcome, boards) =
                (file.summary.label(), file.origin(self.nouns, |input| printable(input).into_owned()));
            writeln!(
                f,
                "{name:width$}  {outcome:10}  {score:>10} right;  reading: {reading};  slips: {slips};  {part}s: {boards}"
            )?;
            file.remarks(self.nouns).iter().try_for_each(|remark| writeln!(f, "  {remark}"))?;
        }
        for (index, reading) in self.readings.iter().enumerate() {
            let heading = if index == 0 { "\nReadings\n" } else { "" };
            writeln!(f, "{heading}  {}\n    {}", reading.title(), names(&reading.files))?;
        }
        let slips: BTreeSet<&Slip> = self.files.iter().flat_map(|file| file.slips).collect();
        for (index, slip) in slips.into_iter().enumerate() {
            writeln!(f, "{}  {slip}: {}", if index == 0 { "\nSlips\n" } else { "" }, slip.explanation)?;
        }
        if self.disagreements.is_empty() {
            return Ok(());
        }
        writeln!(f, "\nFiles disagree on {}", counted(self.disagreements.len() + self.omitted, "value"))?;
        for disagreement in &self.disagreements {
            writeln!(f, "  {}", disagreement.title(self.nouns))?;
            for value in &disagreement.values {
                writeln!(
                    f,
                    "    {} ({}): {}",
                    printable(value.value),
                    disagreement.ruling(value),
                    names(&value.files)
                )?;
            }
        }
        if self.omitted > 0 { writeln!(f, "  and {} more", self.omitted) } else { Ok(()) }
    }
}
