//! The library search: find the book and get out unseen.

mod answer;
mod cases;
mod check;
mod coordinates;
mod dialogue;
mod draw;
mod explain;
mod generate;
mod map;
mod parse;
mod play;
mod shortest;
mod stats;
#[cfg(test)]
mod tests;
mod write;

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use rand_chacha::ChaCha8Rng;
use serde_json::json;

use self::answer::Transcript;
use self::dialogue::MapDialogue;
use self::map::{Cell, Map, Scenario};
use self::play::{Algorithm, Outcome, Run};
use crate::budget::{Budget, OutOfTime};
use crate::picture::{Scene, TooLarge};
use crate::puzzle::{
    self, About, Checker, Choice, Convention, Dialogue, Experiment, Explanation, Family, GeneratorLimits,
    GeneratorParams, Judgement, Likeness, Memo, Problem, Puzzle, Reading, Role, Shape, Sizes, Smaller, Solution, Terms,
};
use crate::text::{Text, counted};

pub struct Library;

const STEPS_COUNT_CELLS: Convention = Convention {
    name: "steps-count-cells",
    condition: "steps count the cells of the path, not its moves",
    earns_credit: true,
};
const BLIND_LOSS: Convention = Convention {
    name: "blind-loss",
    condition: "a step into a zone that Harry could not perceive is a fair loss",
    earns_credit: false,
};

const ABOUT: About = About {
    noun: "a library file",
    extensions: &["library"],
    has_png: false,
    may_be_unsolvable: false,
    answer_holds_problem: false,
    conventions: &[STEPS_COUNT_CELLS, BLIND_LOSS],
    slips: &[],
    faults: &[
        "missing-run",
        "no-path",
        "illegal-step",
        "caught",
        "no-book",
        "not-at-exit",
        "wrong-steps",
        "needless-loss",
    ],
    options: &[],
    typed_input: Some("one map"),
    parts: None,
    generator: GeneratorLimits {
        count: Some(Choice { range: 1..=parse::MAX_MAPS, default: 1 }),
        size: None,
        scenario: Some(Choice { range: 1..=2, default: 1 }),
        most_cells: usize::MAX,
    },
    testing: cases::TESTING,
    assignment: include_str!("assignment.toml"),
};

impl Puzzle for Library {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn read(&self, text: &Text, role: Option<Role>, budget: &Budget) -> Result<Reading, OutOfTime> {
        if role == Some(Role::Answer) {
            let transcript = answer::read(text, budget)?;
            let likeness = if transcript.is_evident { Likeness::Evident } else { Likeness::None };
            return Ok(Reading::answer(likeness, transcript));
        }
        if role.is_none()
            && let Some(transcript) = answer::read_if_likely(text, budget)?
        {
            return Ok(Reading::answer(Likeness::Evident, transcript));
        }
        let (likeness, maps) = parse::maps(text, budget)?;
        Ok(Reading::problem(likeness, maps.map(|maps| Maps { maps, survey: Memo::default() })))
    }

    fn dialogue(&self, rng: ChaCha8Rng) -> Option<Box<dyn Dialogue>> {
        Some(Box::new(MapDialogue::new(rng)))
    }

    fn experiment(&self) -> Option<&'static dyn Experiment> {
        Some(&stats::Comparisons)
    }

    fn families(&self) -> &'static [Family] {
        &cases::FAMILIES
    }

    fn generate(&self, params: GeneratorParams, rng: &mut ChaCha8Rng, _: &Budget) -> Result<String, OutOfTime> {
        let scenario = Scenario::from_number(params.scenario).unwrap_or(Scenario::Near);
        Ok((0..params.count).map(|_| write::problem(&generate::map(scenario, rng))).collect())
    }
}

/// What pairs an answer that quotes a map with its problem.
fn fingerprint(positions: [Cell; 6]) -> u32 {
    puzzle::fingerprint(positions.into_iter().flat_map(|cell| [cell.x, cell.y]).map(u64::from))
}

struct Maps {
    maps: Vec<Map>,
    survey: Memo<check::Survey>,
}

impl Problem for Maps {
    fn shape(&self) -> Shape {
        Shape::new(Some(self.maps.len()), self.maps.iter().map(|map| fingerprint(map.positions())))
    }

    fn smaller<'p>(&'p self, _: &Text, _: &'p Sizes, _: &Budget) -> Smaller<'p> {
        cases::smaller(&self.maps)
    }

    fn solve(self: Arc<Self>, budget: &Budget) -> Result<Box<dyn Solution>, OutOfTime> {
        let games = self.maps.iter().map(|&map| budget.check().map(|()| Game::play(map, budget)));
        Ok(Box::new(Games(games.collect::<Result<_, _>>()?)))
    }
}

impl Checker for Maps {
    type Answer = Transcript;

    fn check(&self, transcript: &Transcript, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        let survey = self.survey.get(terms.budget, || check::Survey::of(&self.maps, terms.budget))?;
        check::judge(&self.maps, survey, transcript, text, terms)
    }
}

/// One map, played by both algorithms.
struct Game {
    map: Map,
    shortest: Option<Vec<Cell>>,
    runs: [(Algorithm, Run, Duration); 2],
}

impl Game {
    fn play(map: Map, budget: &Budget) -> Self {
        let timed = |algorithm| {
            let start = budget.now();
            (algorithm, play::play(&map, algorithm), budget.now() - start)
        };
        Self { map, shortest: shortest::route(&map), runs: Algorithm::ALL.map(timed) }
    }
}

struct Games(Vec<Game>);

impl Games {
    fn wins(&self) -> usize {
        self.0.iter().flat_map(|game| &game.runs).filter(|(_, run, _)| run.outcome == Outcome::Win).count()
    }
}

impl Solution for Games {
    fn summary(&self) -> String {
        match self.0.as_slice() {
            [game] => game.runs.each_ref().map(|(algorithm, run, _)| write::headline(*algorithm, run)).join(", "),
            games => format!("{}, {} of {} runs won", counted(games.len(), "map"), self.wins(), 2 * games.len()),
        }
    }

    fn details(&self, _: &Budget) -> serde_json::Value {
        let impossible = self.0.iter().filter(|game| game.shortest.is_none()).count();
        json!({ "maps": self.0.len(), "impossible": impossible, "wins": self.wins() })
    }

    fn notes(&self, _: &Budget) -> Vec<String> {
        let elsewhere = self.0.iter().filter(|game| game.map.harry != Cell::ORIGIN).count();
        let start =
            format!("On {}, Harry does not start at [0,0] as the assignment has it.", counted(elsewhere, "map"));
        (elsewhere > 0).then_some(start).into_iter().collect()
    }

    fn explain(&self, _: &Budget) -> Explanation {
        explain::explain(&self.0)
    }

    fn write(&self, out: &mut dyn Write, colour: bool) -> io::Result<()> {
        self.0.iter().enumerate().try_for_each(|(index, game)| {
            let gap = if index > 0 { "\n" } else { "" };
            out.write_all(format!("{gap}{}", write::Report { game, colour }).as_bytes())
        })
    }

    fn write_repeatable(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.iter().try_for_each(|game| {
            let report = write::Report { game, colour: false }.to_string();
            report.lines().filter(|line| !line.starts_with("Time:")).try_for_each(|line| writeln!(out, "{line}"))
        })
    }

    fn scene(&self, _: &Budget) -> Option<Result<Scene, TooLarge>> {
        let panels = self.0.iter().flat_map(|game| {
            game.runs.iter().map(|(algorithm, run, _)| {
                let caption = format!("Scenario {}: {}", game.map.scenario.number(), write::headline(*algorithm, run));
                draw::Panel::new(game.map, caption, run.path.clone())
            })
        });
        let cut = if self.0.len() > draw::MOST_MAPS {
            format!(": the first {} of {} maps", draw::MOST_MAPS, self.0.len())
        } else {
            String::new()
        };
        Some(draw::scene(format!("The library{cut}"), panels))
    }
}
