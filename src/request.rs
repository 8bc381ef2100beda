//! Asking for random problems or for statistics, by flags or by a small TOML file.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use crate::config::parse_toml;
use crate::core::budget::{Budget, OutOfTime};
use crate::core::job::on_threads;
use crate::core::puzzle::{Choice, GeneratorParams, Stop, past_limit};
use crate::core::puzzles::library::stats::{self, Study};
use crate::core::puzzles::{Kind, Puzzles};
use crate::core::text::{Finding, Text};

const MAX_REQUEST_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, Deserialize, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    /// The kind of problem
    #[arg(id = "generated_kind", value_name = "KIND")]
    pub kind: Kind,
    /// How many boards (fifteen, default 10) or maps (library, default 1)
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    /// The side in blocks (fifteen, default 4), rooms (maze 15, catmouse 10) or cells (ohno 9)
    #[arg(long, value_name = "N")]
    pub size: Option<usize>,
    /// The same seed gives the same bytes [default: a random one, which is printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// What Harry perceives (library, default 1)
    #[arg(long, value_name = "1|2")]
    pub scenario: Option<i64>,
}

#[derive(Debug, Clone, Copy, Deserialize, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Stats {
    /// How many random maps [default: 1000]
    #[arg(long, value_name = "N")]
    pub maps: Option<usize>,
    /// The same seed gives the same figures, times aside [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Debug)]
pub enum Request {
    Generate(Generate),
    Stats(Stats),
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
                .mend("make one file for each")),
        }
    }

    /// Points a refusal of [`Generate::run`] or [`Stats::maps`] at the key that it begins with.
    pub fn locate(why: Finding, text: &Text) -> Finding {
        let key = why.message.split('`').nth(1).unwrap_or_default();
        let span = text
            .lines()
            .find(|line| line.text.split('=').next().is_some_and(|name| name.trim() == key))
            .map(|line| line.span());
        Finding { span: why.span.or(span), ..why }
    }
}

fn choose(key: &str, asked: Option<usize>, choice: Option<&Choice>, kind: Kind) -> Result<usize, Finding> {
    match (asked, choice) {
        (None, choice) => Ok(choice.map_or(1, |choice| choice.default)),
        (Some(_), None) => {
            Err(Finding::new("bad-setting", format!("`{key}` does not apply to {kind}")).mend("leave it out"))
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
    fn order(&self) -> Result<GeneratorParams, Finding> {
        let (kind, orders) = (self.kind, &self.kind.about().generator);
        let count = choose("count", self.count, orders.count.as_ref(), kind)?;
        let size = choose("size", self.size, orders.size.as_ref(), kind)?;
        let scenario =
            choose("scenario", self.scenario.map(|number| number.max(0) as usize), orders.scenario.as_ref(), kind)?
                as i64;
        let most = orders.most_cells / (size * size);
        if count > most {
            return Err(past_limit(format!("`count` is {count}, but at size {size} the limit is {most}")));
        }
        Ok(GeneratorParams { count, size, scenario })
    }

    pub fn run(&self, seed: u64, budget: &Budget) -> Result<String, Stop> {
        Ok(Puzzles::default().get(self.kind).generate(self.order()?, &mut ChaCha8Rng::seed_from_u64(seed), budget)?)
    }
}

impl Stats {
    pub fn maps(&self) -> Result<usize, Finding> {
        choose(
            "maps",
            self.maps,
            Some(&Choice { range: 1..=stats::MAX_MAPS, default: stats::DEFAULT_MAPS }),
            Kind::Library,
        )
    }

    pub fn run(
        maps: usize,
        seed: u64,
        threads: usize,
        budget: &Budget,
        played: &(dyn Fn() + Sync),
    ) -> Result<Study, OutOfTime> {
        on_threads(threads, || Study::run(maps, seed, budget, played))
    }
}
