//! A path through a maze drawn in text.

mod answer;
mod block;
mod cases;
mod cell_set;
mod check;
mod contents;
mod directions;
mod distance;
mod drawing;
mod ends;
mod explain;
mod generate;
mod layout;
mod listing;
mod locate;
mod marking;
mod read;
mod render;
mod rooms;
mod route;
mod solve;
#[cfg(test)]
mod tests;
mod walls;

use std::any::Any;
use std::io::{self, Write};
use std::sync::Arc;

use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::answer::MazeAnswer;
use self::block::MAX_SIDE;
use self::drawing::Drawing;
use self::layout::Layout;
use self::rooms::Rooms;
use crate::budget::{Budget, OutOfTime};
use crate::grid::Point;
use crate::picture::{Scene, TooLarge};
use crate::puzzle::{
    About, Answer, Checker, Convention, Explanation, Family, GeneratorLimits, GeneratorParams, Judgement, MakeShaped,
    Memo, NO_SOLUTION, OptionHelp, Problem, Puzzle, Reading, Role, Score, Shape, Sizes, Smaller, Solution, Terms,
    Witness,
};
use crate::text::{Text, counted};

/// The `[maze]` table of the settings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Maze {
    pub method: Method,
    pub dead_ends: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Try east, south, west, north, and back out of dead ends
    #[default]
    Backtracking,
    /// Find a shortest path
    Shortest,
}

const DEAD_ENDS_SHOWN: Convention =
    Convention { name: "dead-ends-shown", condition: "dead ends may be shown", earns_credit: true };

const ABOUT: About = About {
    noun: "a maze",
    extensions: &["maze"],
    has_png: true,
    may_be_unsolvable: true,
    answer_holds_problem: true,
    conventions: &[DEAD_ENDS_SHOWN],
    slips: &[],
    faults: &[
        "changed-wall",
        "no-path",
        "broken-path",
        "stray-mark",
        "spur",
        "two-routes",
        "wrong-size",
        "solution-exists",
    ],
    options: &[
        OptionHelp {
            key: "method",
            help: "how the path is found",
            values: &[
                ("backtracking", "Try east, south, west, north, and back out of dead ends"),
                ("shortest", "Find a shortest path"),
            ],
        },
        OptionHelp { key: "dead_ends", help: "leave dead ends in the solution, as D", values: &[] },
    ],
    typed_input: None,
    parts: None,
    generator: GeneratorLimits::by_size(1..=MAX_SIDE / 2, 15),
    testing: cases::TESTING,
    assignment: include_str!("assignment.toml"),
};

impl Puzzle for Maze {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn read(&self, text: &Text, role: Option<Role>, budget: &Budget) -> Result<Reading, OutOfTime> {
        read::read(text, role, *self, budget)
    }

    fn families(&self) -> &'static [Family] {
        &cases::FAMILIES
    }

    fn shaped(&self, family: &'static Family, rows: usize, columns: usize) -> Option<MakeShaped> {
        cases::shaped(family, rows, columns)
    }

    fn generates_rectangles(&self) -> bool {
        true
    }

    fn generate(&self, params: GeneratorParams, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
        generate::maze(params.size, params.columns.unwrap_or(params.size), rng, budget)
    }
}

struct MazeProblem {
    layout: Layout,
    options: Maze,
    /// The length of a shortest path, kept since a class's answers all ask for it.
    shortest: Memo<Option<usize>>,
}

impl MazeProblem {
    fn new(layout: Layout, options: Maze) -> Self {
        Self { layout, options, shortest: Memo::default() }
    }

    fn shortest(&self, budget: &Budget) -> Result<Option<usize>, OutOfTime> {
        self.shortest.get(budget, || distance::shortest_length(&self.layout, budget)).copied()
    }
}

impl Problem for MazeProblem {
    fn shape(&self) -> Shape {
        self.layout.drawing.shape()
    }

    /// The walls count as one clue. An answer's shape shows only its last drawing, but any of them may be of this maze.
    fn clues_kept(&self, answer: &dyn Answer) -> Option<Score> {
        let answer: &MazeAnswer = (answer as &dyn Any).downcast_ref()?;
        let is_attempt = |drawing: &Drawing| {
            marking::is_same_maze(&self.layout, drawing)
                && marking::has_marks(&self.layout, drawing)
                && drawing.shape() == self.shape()
        };
        answer.figures.iter().any(|figure| is_attempt(&figure.drawing)).then_some(Score::all_or_nothing(true))
    }

    fn smaller<'p>(&'p self, _: &Text, sizes: &'p Sizes, _: &Budget) -> Smaller<'p> {
        let drawing = &self.layout.drawing;
        Rooms::from_drawing(drawing.height() / 2, drawing.width() / 2, |at| drawing.is_wall(at)).smaller(sizes)
    }

    fn solve(self: Arc<Self>, budget: &Budget) -> Result<Box<dyn Solution>, OutOfTime> {
        let options = self.options;
        let mut layout = Arc::try_unwrap(self).map_or_else(|shared| shared.layout.clone(), |own| own.layout);
        let length = solve::mark_path(&mut layout, options.method, budget)?;
        Ok(Box::new(Solved { layout, length, options }))
    }
}

impl Checker for MazeProblem {
    type Answer = MazeAnswer;

    fn check(&self, answer: &MazeAnswer, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(self, answer, text, terms)
    }

    fn is_solvable(&self, budget: &Budget) -> Result<bool, OutOfTime> {
        Ok(self.shortest(budget)?.is_some())
    }

    fn witness(&self, terms: &Terms) -> Option<Witness> {
        let (mut layout, options) = (self.layout.clone(), Maze { method: Method::Shortest, dead_ends: false });
        let length = solve::mark_path(&mut layout, options.method, terms.budget).ok()?;
        let words =
            format!("from the entry, go {}", directions::legs(&layout.drawing, &directions::marked_path(&layout)));
        let solved = Solved { layout, length, options };
        Some(Witness { words, scene: terms.wants_picture.then(|| solved.scene(terms.budget)).flatten() })
    }
}

struct Solved {
    /// With the path and the dead ends marked in it.
    layout: Layout,
    length: Option<usize>,
    options: Maze,
}

impl Solution for Solved {
    fn is_solvable(&self) -> bool {
        self.length.is_some()
    }

    fn summary(&self) -> String {
        let size = format!("{}x{} maze", self.layout.drawing.width(), self.layout.drawing.height());
        match self.length {
            Some(length) => format!("{size}, a path of {length} cells"),
            None => format!("{size} with no way through"),
        }
    }

    fn details(&self, _: &Budget) -> serde_json::Value {
        let drawing = &self.layout.drawing;
        json!({ "rows": drawing.height(), "columns": drawing.width(), "length": self.length })
    }

    fn notes(&self, _: &Budget) -> Vec<String> {
        if self.is_solvable() {
            return Vec::new();
        }
        let cells = &self.layout.drawing.cells;
        let (mut count, mut first, mut last) = (0, self.layout.entry.cells[0], self.layout.entry.cells[0]);
        for at in cells.points().filter(|&at| cells[at] == solve::DEAD_END) {
            count += 1;
            first = Point::new(first.row.min(at.row), first.col.min(at.col));
            last = Point::new(last.row.max(at.row), last.col.max(at.col));
        }
        let area =
            format!("rows {} to {} and columns {} to {}", first.row + 1, last.row + 1, first.col + 1, last.col + 1);
        vec![format!("The entry reaches {}, all within {area}, and not the exit.", counted(count, "cell"))]
    }

    fn explain(&self, budget: &Budget) -> Explanation {
        explain::explain(&self.layout, self.options.method, budget)
    }

    fn write(&self, out: &mut dyn Write, _colour: bool) -> io::Result<()> {
        if self.is_solvable() {
            render::write_text(&self.layout, self.options.dead_ends, out)
        } else {
            writeln!(out, "{NO_SOLUTION}")
        }
    }

    fn scene(&self, _: &Budget) -> Option<Result<Scene, TooLarge>> {
        let cells = &self.layout.drawing.cells;
        // With no way through, what was searched shows why.
        let shows_dead_ends = self.options.dead_ends || !self.is_solvable();
        let (on_path, is_dead) = (|at| cells[at] == solve::PATH, |at| shows_dead_ends && cells[at] == solve::DEAD_END);
        let legend = if self.is_solvable() { "dead end" } else { "reached from the entry" };
        Some(render::scene(&self.layout, self.summary(), on_path, (legend, is_dead)))
    }
}
