//! A request for random problems or for statistics, which comes from flags or from a small TOML file.

use std::str::FromStr;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use super::on_threads;
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Choice, Experiment, GeneratorParams, Report, Stop, past_limit};
use crate::puzzles::{Kind, Puzzles};
use crate::text::{Finding, Text};
use crate::toml_file::parse_toml;

const MAX_REQUEST_BYTES: usize = 64 << 10;

#[derive(Debug)]
pub enum Request {
    Generate(Generate),
    Stats(Stats),
}

/// The `[generate]` table. A value that is left out takes the kind's default.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    pub kind: Kind,
    pub count: Option<usize>,
    pub size: Option<Size>,
    pub seed: Option<u64>,
    pub scenario: Option<i64>,
}

/// A side, or `ROWSxCOLUMNS`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Size {
    rows: usize,
    columns: Option<usize>,
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse().map_err(|_| "expected a whole number, or a size such as 2x25");
        Ok(match text.split_once(['x', 'X', '×']) {
            Some((rows, columns)) => Self { rows: number(rows)?, columns: Some(number(columns)?) },
            None => Self { rows: number(text)?, columns: None },
        })
    }
}

impl TryFrom<toml::Value> for Size {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        value.as_integer().map(|side| side.to_string()).as_deref().or(value.as_str()).unwrap_or_default().parse()
    }
}

/// The `[stats]` table.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stats {
    pub maps: Option<usize>,
    pub seed: Option<u64>,
}

impl Request {
    pub fn parse(text: &Text) -> Result<Self, Finding> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Tables {
            generate: Option<Generate>,
            stats: Option<Stats>,
        }
        if text.body().len() > MAX_REQUEST_BYTES {
            return Err(past_limit(format!("a request is limited to {} KiB", MAX_REQUEST_BYTES >> 10)));
        }
        match parse_toml(text)? {
            Tables { generate: Some(generate), stats: None } => Ok(Self::Generate(generate)),
            Tables { generate: None, stats: Some(stats) } => Ok(Self::Stats(stats)),
            _ => Err(Finding::new("bad-setting", "a request has either [generate] or [stats]")
                .hint("make one file for each")),
        }
    }

    /// Gives a refused value its line in the file. Such a refusal quotes the value's key first.
    pub fn locate(why: Finding, text: &Text) -> Finding {
        let key = why.message.split('`').nth(1).unwrap_or_default();
        let span = text
            .lines()
            .find(|line| line.text.split('=').next().is_some_and(|name| name.trim() == key))
            .map(|line| line.span());
        Finding { span: why.span.or(span), ..why }
    }
}

/// The value that was asked for if the kind allows it, or the default if none was.
fn choose(key: &str, asked: Option<usize>, choice: Option<&Choice>, kind: Kind) -> Result<usize, Finding> {
    match (asked, choice) {
        (None, choice) => Ok(choice.map_or(1, |choice| choice.default)),
        (Some(_), None) => {
            Err(Finding::new("bad-setting", format!("`{key}` does not apply to {kind}")).hint("leave it out"))
        }
        (Some(asked), Some(Choice { range, .. })) if range.contains(&asked) => Ok(asked),
        (Some(asked), Some(Choice { range, .. })) => {
            let code = if asked > *range.end() { "too-large" } else { "bad-setting" };
            Err(Finding::new(
                code,
                format!("`{key}` is {asked}, but for {kind} it goes from {} to {}", range.start(), range.end()),
            ))
        }
    }
}

impl Generate {
    fn params(&self) -> Result<GeneratorParams, Finding> {
        let (kind, limits) = (self.kind, &self.kind.about().generator);
        let count = choose("count", self.count, limits.count.as_ref(), kind)?;
        let size = choose("size", self.size.map(|size| size.rows), limits.size.as_ref(), kind)?;
        let columns = self.size.and_then(|size| size.columns);
        if columns.is_some() && !Puzzles::default().get(kind).generates_rectangles() {
            return Err(Finding::new("bad-setting", format!("`size` is one number for {kind}, which is square")));
        }
        choose("size", columns, limits.size.as_ref(), kind)?;
        let asked_scenario = self.scenario.map(|number| number.max(0) as usize);
        let scenario = choose("scenario", asked_scenario, limits.scenario.as_ref(), kind)? as i64;
        let most = limits.most_cells / (size * size);
        if count > most {
            return Err(past_limit(format!("`count` is {count}, but at size {size} the limit is {most}")));
        }
        Ok(GeneratorParams { count, size, columns, scenario })
    }

    pub fn run(&self, seed: u64, budget: &Budget) -> Result<String, Stop> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        Ok(Puzzles::default().get(self.kind).generate(self.params()?, &mut rng, budget)?)
    }
}

impl Stats {
    /// Checks the request against the experiment's limits.
    pub fn plan(&self) -> Result<StatsPlan, Finding> {
        let (kind, experiment) =
            Kind::with_experiment().ok_or_else(|| Finding::new("bad-setting", "no kind of puzzle has statistics"))?;
        let maps = choose("maps", self.maps, Some(&experiment.sample_size()), kind)?;
        Ok(StatsPlan { kind, maps, experiment })
    }
}

/// A request for statistics that is ready to run.
pub struct StatsPlan {
    pub kind: Kind,
    pub maps: usize,
    experiment: &'static dyn Experiment,
}

impl StatsPlan {
    /// Calls `on_progress` after each map.
    pub fn run(
        &self,
        seed: u64,
        threads: usize,
        budget: &Budget,
        on_progress: &(dyn Fn() + Sync),
    ) -> Result<Box<dyn Report>, OutOfTime> {
        on_threads(threads, || self.experiment.run(self.maps, seed, budget, on_progress))
    }
}
