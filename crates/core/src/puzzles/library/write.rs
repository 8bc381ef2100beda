//! Maps and games as text.

use std::fmt::{self, Display, Formatter};

use super::Game;
use super::map::{Cell, Map, SIDE};
use super::play::{Algorithm, Outcome, Run};
use crate::text::counted;

/// Beside the rows of a drawing, from the top.
const LEGEND: [&str; 8] =
    ["H Harry's start", "F Filch", "N Mrs Norris", "B book", "C cloak", "E exit", "* walked", "! in a zone"];

pub struct Cells<'c>(pub &'c [Cell]);

impl Display for Cells<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, cell)| write!(f, "{}{cell}", if index > 0 { " " } else { "" }))
    }
}

pub fn problem(map: &Map) -> String {
    format!("{}\n{}\n", Cells(&map.positions()), map.scenario.number())
}

pub fn headline(algorithm: Algorithm, run: &Run) -> String {
    let outcome = if run.outcome == Outcome::Win { "wins in" } else { "loses after" };
    format!("{} {outcome} {}", algorithm.name(), counted(run.steps(), "step"))
}

pub struct Report<'g> {
    pub game: &'g Game,
    pub colour: bool,
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Game { map, shortest, runs } = self.game;
        writeln!(f, "Map: {}\nScenario: {}", Cells(&map.positions()), map.scenario.number())?;
        match shortest {
            Some(route) => writeln!(f, "Shortest: {} steps, {}", route.len() - 1, Cells(route))?,
            None => writeln!(f, "Shortest: impossible")?,
        }
        for (algorithm, run, time) in runs {
            writeln!(f, "\nAlgorithm: {}", algorithm.name())?;
            match reason(map, run) {
                None => writeln!(f, "Outcome: Win")?,
                Some(reason) => writeln!(f, "Outcome: Lose\nReason: {reason}")?,
            }
            writeln!(f, "Steps: {}\nPath: {}", run.steps(), Cells(&run.path))?;
            write!(f, "{}", Drawing { map, path: &run.path, colour: self.colour })?;
            writeln!(f, "Time: {:.3} ms", time.as_secs_f64() * 1e3)?;
        }
        Ok(())
    }
}

/// Why the run is lost, if it is.
pub fn reason(map: &Map, run: &Run) -> Option<String> {
    let (&last, earlier) = run.path.split_last()?;
    let danger = map.danger_at(last, earlier.contains(&map.cloak));
    match run.outcome {
        Outcome::Win => None,
        Outcome::Caught if earlier.is_empty() => Some(format!("Harry starts inside {danger}")),
        Outcome::Caught => Some(format!("nothing safe was left, and Harry was seen in {danger}")),
        Outcome::BookOutOfReach => Some("the book is out of reach".to_owned()),
        Outcome::ExitOutOfReach => Some("the exit is out of reach".to_owned()),
    }
}

/// The six pieces' letters, in the order of [`Map::positions`].
pub const LETTERS: [&str; 6] = ["H", "F", "N", "B", "C", "E"];

pub struct Drawing<'m> {
    pub map: &'m Map,
    pub path: &'m [Cell],
    pub colour: bool,
}

impl Display for Drawing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const WALKED: &str = "\x1b[1;97;44m";
        const ZONE: &str = "\x1b[33m";
        let positions = self.map.positions();
        for (row, y) in (0..SIDE).rev().enumerate() {
            write!(f, "{y} ")?;
            for cell in (0..SIDE).map(|x| Cell { x, y }) {
                let (symbol, style) = match (self.path.contains(&cell), self.map.in_zone(cell)) {
                    (true, _) => ("*", WALKED),
                    (false, true) => ("!", ZONE),
                    (false, false) => (".", ""),
                };
                let symbol = positions.iter().rposition(|&piece| piece == cell).map_or(symbol, |which| LETTERS[which]);
                if self.colour && !style.is_empty() {
                    write!(f, "{style} {symbol}\x1b[0m")?
                } else {
                    write!(f, " {symbol}")?
                }
            }
            LEGEND.get(row).map_or(Ok(()), |entry| write!(f, "    {entry}"))?;
            writeln!(f)?;
        }
        writeln!(f, "   0 1 2 3 4 5 6 7 8")
    }
}
