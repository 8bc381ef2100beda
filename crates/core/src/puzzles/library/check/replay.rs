//! Walking a reported path by the rules.

use crate::puzzle::{Convention, Terms};
use crate::puzzles::library::answer::{ReportedRun, StepCount, mentions_loss};
use crate::puzzles::library::map::{Cell, Map, Scenario};
use crate::puzzles::library::write::Cells;
use crate::puzzles::library::{BLIND_LOSS, STEPS_COUNT_CELLS, shortest};
use crate::text::{Finding, Span, Text, excerpt};

/// So many timings and the like may follow a path.
const MOST_NUMBERS_BELOW: usize = 3;

/// What became of one run.
pub struct Replay {
    /// From the start to the first fault, as far as it stays on the grid.
    pub path: Vec<Cell>,
    pub ruling: Ruling,
    /// Whether the path keeps the rules, and if the run does not give up, wins. Its stated steps may still be wrong.
    pub is_playable: bool,
    /// A winning route, where the run lost needlessly and may be shown one.
    pub better: Vec<Cell>,
}

pub enum Ruling {
    /// With the convention that it needs.
    Right(Option<Convention>),
    /// With the cell to point at in the picture.
    Wrong(Finding, Option<Cell>),
    /// A person must decide.
    Unclear(Finding),
}

impl Ruling {
    pub fn is_right(&self) -> bool {
        matches!(self, Self::Right(_))
    }
}

/// Judges runs on one map.
pub struct Referee<'a> {
    pub map: &'a Map,
    pub is_winnable: bool,
    pub text: &'a Text,
    pub terms: &'a Terms<'a>,
}

impl Referee<'_> {
    /// The findings begin with `name`.
    pub fn replay(&self, name: &str, run: &ReportedRun) -> Replay {
        let walk = Walk::follow(self.map, run);
        let mut ruling = self.rule(run, &walk);
        if let Ruling::Wrong(..) = ruling
            && let Some(number) = self.spoiling_number(run)
        {
            let message = "is right without this line, which may be a cell or a number with a decimal comma";
            ruling = Ruling::Unclear(Finding::new("unread-data", message).at(number));
        }
        let mut better = Vec::new();
        if let Ruling::Wrong(finding, _) | Ruling::Unclear(finding) = &mut ruling {
            finding.message = format!("{name} {}", finding.message);
            if finding.code == "needless-loss" && self.terms.show_expected {
                better = shortest::route(self.map).unwrap_or_default();
                finding.message += &format!(", for example by {}", Cells(&better));
            }
        }
        let is_playable = match (run.is_win(), walk.fault) {
            (Some(false), fault) => matches!(fault, None | Some(Fault::Caught { .. })),
            (_, fault) => fault.is_none() && walk.has_book && walk.end() == self.map.exit,
        };
        Replay { path: walk.path, ruling, is_playable, better }
    }

    fn rule(&self, run: &ReportedRun, walk: &Walk) -> Ruling {
        match run.is_win() {
            Some(false) => self.judge_loss(run, walk),
            Some(true) => self.judge_win(run, walk),
            None => self.judge_bare_path(run, walk),
        }
    }

    /// A line such as `1,5` at the end of a path, if the run is right when it ends above that line.
    fn spoiling_number(&self, run: &ReportedRun) -> Option<Span> {
        let is_alone = |span: Span| self.text.line_at(span.start).text.trim() == self.text.slice(span);
        let last_cells = run.path.iter().map(|cell| cell.span()).enumerate().rev().take(MOST_NUMBERS_BELOW);
        let is_right_above = |&(length, _): &(usize, Span)| {
            let mut shorter = run.clone();
            shorter.path.truncate(length);
            self.rule(&shorter, &Walk::follow(self.map, &shorter)).is_right()
        };
        last_cells.take_while(|&(_, span)| is_alone(span)).find(is_right_above).map(|(_, span)| span)
    }

    fn judge_loss(&self, run: &ReportedRun, walk: &Walk) -> Ruling {
        if !self.is_winnable {
            Ruling::Right(None)
        } else if self.is_blind_loss(walk) {
            Ruling::Right(Some(BLIND_LOSS))
        } else if let Some(Fault::Caught { .. }) = walk.fault {
            let (end, danger) = (walk.end(), self.map.danger_at(walk.end(), walk.has_cloak));
            walk.wrong("needless-loss", format!("loses at {end}, in {danger}, but this map can be won"))
        } else {
            Ruling::Wrong(
                Finding::new("needless-loss", "gives the game up, but this map can be won").at(run.span),
                None,
            )
        }
    }

    /// Whether the last step, and no other, enters a zone on a cell that Harry never perceived.
    fn is_blind_loss(&self, walk: &Walk) -> bool {
        let scenario = self.map.scenario;
        let was_perceived = walk.path.iter().any(|&from| scenario.perceives(from, walk.end()));
        matches!(walk.fault, Some(Fault::Caught { is_last: true }))
            && scenario == Scenario::Far
            && !was_perceived
            && self.terms.allow(BLIND_LOSS)
    }

    /// A path with no outcome is taken for a win, unless a loss may be meant and would change the verdict.
    fn judge_bare_path(&self, run: &ReportedRun, walk: &Walk) -> Ruling {
        let as_win = self.judge_win(run, walk);
        let may_say_loss = run.unread.is_some_and(|line| mentions_loss(self.text.slice(line)));
        if self.judge_loss(run, walk).is_right() || (may_say_loss && as_win.is_right()) {
            let why = Finding::new("unclear-outcome", "has a path, but no outcome that could be read");
            return Ruling::Unclear(why.at(run.unread.unwrap_or(run.span)));
        }
        as_win
    }

    fn judge_win(&self, run: &ReportedRun, walk: &Walk) -> Ruling {
        let (map, end) = (self.map, walk.end());
        // A single cell is a place that the program mentions, unless it wins the game.
        if run.path.len() < 2 && !(walk.has_book && end == map.exit && run.path.len() == 1) {
            let message = if run.has_drawing() {
                "claims a win, but its path is only drawn, and a drawing does not give the order of the steps"
            } else {
                "claims a win, but no path was found to replay"
            };
            return Ruling::Unclear(Finding::new("no-path", message).at(run.span));
        }
        match walk.fault {
            Some(Fault::OffGrid) => walk.wrong("illegal-step", format!("steps from {end} off the grid")),
            Some(Fault::Jump { from }) => {
                walk.wrong("illegal-step", format!("jumps from {from} to {end}, which is no neighbour"))
            }
            Some(Fault::Caught { .. }) => {
                let (danger, cloak) =
                    (map.danger_at(end, walk.has_cloak), if walk.has_cloak { "" } else { ", without the cloak" });
                walk.wrong("caught", format!("claims a win, but at {end} Harry is in {danger}{cloak}"))
            }
            None if !walk.has_book => {
                let finding = Finding::new("no-book", format!("never stands on the book at {}", map.book));
                Ruling::Wrong(finding.at(walk.end_span), Some(map.book))
            }
            None if end != map.exit => {
                walk.wrong("not-at-exit", format!("ends at {end}, not at the exit {}", map.exit))
            }
            None => self.judge_steps(&run.steps, walk.path.len() - 1),
        }
    }

    fn judge_steps(&self, counts: &[StepCount], moves: usize) -> Ruling {
        let counts_moves = |count: &StepCount| count.value == Some(moves);
        let counts_cells = |count: &StepCount| count.value == Some(moves + 1) && self.terms.allow(STEPS_COUNT_CELLS);
        let agrees = |count: &StepCount| counts_moves(count) || counts_cells(count);
        let Some(wrong) = counts.iter().find(|count| !agrees(count)) else {
            return Ruling::Right(counts.iter().any(counts_cells).then_some(STEPS_COUNT_CELLS));
        };
        let stated = excerpt(self.text.slice(wrong.span));
        let finding = |code, message: String| Finding::new(code, message).at(wrong.span);
        if wrong.is_unclear() {
            Ruling::Unclear(finding("unread-data", format!("may mean {stated} as its steps, but its path has {moves}")))
        } else if counts.iter().any(agrees) {
            Ruling::Unclear(finding(
                "two-answers",
                format!("states its steps twice, and {stated} is not its path's {moves}"),
            ))
        } else {
            Ruling::Wrong(finding("wrong-steps", format!("says {stated} steps, but its path has {moves}")), None)
        }
    }
}

#[derive(Clone, Copy)]
enum Fault {
    OffGrid,
    Jump { from: Cell },
    Caught { is_last: bool },
}

/// A path, followed to its end or its first fault.
struct Walk {
    /// It begins with the start, so it is never empty.
    path: Vec<Cell>,
    has_book: bool,
    has_cloak: bool,
    fault: Option<Fault>,
    /// Where the last cell stands in the answer.
    end_span: Span,
}

impl Walk {
    fn follow(map: &Map, run: &ReportedRun) -> Self {
        let mut walk = Self {
            path: vec![map.harry],
            has_book: map.harry == map.book,
            has_cloak: map.harry == map.cloak,
            fault: map.in_zone(map.harry).then_some(Fault::Caught { is_last: false }),
            end_span: run.span,
        };
        for (index, pair) in run.path.iter().enumerate() {
            if walk.fault.is_some() {
                break;
            }
            walk.end_span = pair.span();
            walk.fault = walk.step(map, pair.cell(), index + 1 == run.path.len()).err();
        }
        walk
    }

    fn step(&mut self, map: &Map, to: Option<Cell>, is_last: bool) -> Result<(), Fault> {
        let (from, to) = (self.end(), to.ok_or(Fault::OffGrid)?);
        // Naming the start is no move, and neither is repeating the cell where two legs join.
        if to == from {
            return Ok(());
        }
        self.path.push(to);
        if from.distance(to) > 1 {
            return Err(Fault::Jump { from });
        }
        if map.catches(to, self.has_cloak) {
            return Err(Fault::Caught { is_last });
        }
        self.has_book |= to == map.book;
        self.has_cloak |= to == map.cloak;
        Ok(())
    }

    fn end(&self) -> Cell {
        self.path[self.path.len() - 1]
    }

    fn wrong(&self, code: &'static str, message: String) -> Ruling {
        Ruling::Wrong(Finding::new(code, message).at(self.end_span), Some(self.end()))
    }
}
