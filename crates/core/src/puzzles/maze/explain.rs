//! The search told move by move: where it went, and where it backed out.
//!
//! The solver keeps no record, for speed. So the search is made again here, plainly, and only as far as it is told.

use std::collections::HashSet;

use serde_json::json;

use super::directions::{legs, marked_path};
use super::layout::Layout;
use super::solve::PATH;
use super::{Method, render};
use crate::budget::{Budget, OutOfTime};
use crate::picture::Ink;
use crate::puzzle::{Explanation, MAX_STEPS, Step};
use crate::text::counted;

/// One step of the explanation, by what it does to the way from the entry.
struct Move {
    /// How many cells of the way it keeps, and those that it adds.
    kept: usize,
    added: Vec<usize>,
}

/// `solved` has the solver's marks in it.
pub fn explain(solved: &Layout, method: Method, budget: &Budget) -> Explanation {
    let mut story = Story { layout: solved, steps: Vec::new(), moves: Vec::new() };
    let path = marked_path(solved);
    let told = match method {
        Method::Shortest => {
            story.shortest(path);
            Ok(())
        }
        Method::Backtracking => story.backtrack(path, budget),
    };
    let (Story { steps, moves, .. }, layout) = (story, solved.clone());
    steps.into_iter().collect::<Explanation>().cut_short_if(told.is_err()).with_pictures(move |done| {
        let mut way = Vec::new();
        for Move { kept, added } in &moves[..done] {
            way.truncate(*kept);
            way.extend(added);
        }
        let cells = &layout.drawing.cells;
        let on_way: HashSet<_> = way.iter().map(|&at| cells.point(at)).collect();
        let entered: HashSet<_> =
            moves[..done].iter().flat_map(|step| &step.added).map(|&at| cells.point(at)).collect();
        let left = ("dead end", |at| entered.contains(&at) && !on_way.contains(&at));
        let scene =
            render::scene(&layout, format!("After {}", counted(done, "step")), |at| on_way.contains(&at), left)?;
        Ok(scene.with_frames(Ink::Purple, "here", way.last().map(|&at| cells.point(at))))
    })
}

struct Story<'l> {
    layout: &'l Layout,
    steps: Vec<Step>,
    moves: Vec<Move>,
}

impl Story<'_> {
    /// `message` is given the words for the cell `at` which the step ends.
    fn tell(&mut self, rule: &'static str, at: usize, change: Move, message: impl FnOnce(String) -> String) {
        let point = self.layout.drawing.cells.point(at);
        self.steps.push(Step::new(rule, message(point.place())).with("cell", json!([point.row + 1, point.col + 1])));
        self.moves.push(change);
    }

    fn shortest(&mut self, path: Vec<usize>) {
        let cells = &self.layout.drawing.cells;
        let Some(moves) = path.len().checked_sub(1) else {
            let message = "The search spreads from the entry one move at a time, and ends without touching the exit.";
            let entry = cells.offset(self.layout.entry.cells[0]);
            return self.tell("no-way", entry, Move { kept: 0, added: Vec::new() }, |_| message.to_owned());
        };
        let directions = legs(&self.layout.drawing, &path);
        self.tell("shortest", path[moves], Move { kept: 0, added: path }, |exit| {
            format!(
                "The search spreads from the entry one move at a time, and first touches the exit at {exit} after {}. \
                 The way that it came is {directions}.",
                counted(moves, "move")
            )
        });
    }

    fn backtrack(&mut self, path: Vec<usize>, budget: &Budget) -> Result<(), OutOfTime> {
        let (layout, drawing) = (self.layout, &self.layout.drawing);
        let mut is_open: Vec<bool> =
            drawing.cells.cells().iter().map(|&cell| cell != b'\n' && !drawing.is_wall_byte(cell)).collect();
        let open_beside = |is_open: &[bool], here: usize| {
            drawing.steps().map(|step| here.wrapping_add(step)).into_iter().find(|&at| is_open.get(at) == Some(&true))
        };
        let is_exit = |at: usize| layout.exit.cells.contains(&drawing.cells.point(at));
        let mut way = vec![drawing.cells.offset(layout.entry.cells[0])];
        is_open[way[0]] = false;
        while self.steps.len() <= MAX_STEPS {
            budget.check()?;
            let from = way.len() - 1;
            while let Some(next) = open_beside(&is_open, way[way.len() - 1]).filter(|_| !is_exit(way[way.len() - 1])) {
                is_open[next] = false;
                way.push(next);
            }
            let (here, directions) = (way[way.len() - 1], legs(drawing, &way[from..]));
            let start = drawing.cells.point(way[from]).place();
            let advance = Move { kept: from, added: way[from..].to_vec() };
            if is_exit(here) {
                self.tell("exit", here, advance, |exit| {
                    format!("From {start}, go {directions}, to the exit at {exit}.")
                });
                self.cut_detours(&way, path);
                break;
            }
            if way.len() > from + 1 {
                self.tell("advance", here, advance, |end| format!("From {start}, go {directions}, to {end}."));
            }
            let Some(fork) = way.iter().rposition(|&at| open_beside(&is_open, at).is_some()) else {
                self.tell("no-way", here, Move { kept: 0, added: Vec::new() }, |_| {
                    "This is a dead end, and no way is left to try. The entry does not reach the exit.".to_owned()
                });
                break;
            };
            let back = counted(way.len() - 1 - fork, "cell");
            way.truncate(fork + 1);
            self.tell("back-out", way[fork], Move { kept: way.len(), added: Vec::new() }, |fork| {
                format!("This is a dead end. Back out {back} to {fork}, where a way is still untried.")
            });
        }
        Ok(())
    }

    fn cut_detours(&mut self, way: &[usize], path: Vec<usize>) {
        let cut = way.iter().filter(|&&at| self.layout.drawing.cells.cells()[at] != PATH).count();
        if cut > 0 {
            self.tell("shortcut", way[way.len() - 1], Move { kept: 0, added: path }, |_| {
                format!("The way runs beside itself in places. Cutting across there saves {}.", counted(cut, "cell"))
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::maze::Maze;
    use crate::testing::{explained, judged, read};

    const FORKED: &str = "+-+-+-+\n      |\n+ +-+-+\n|      \n+-+-+-+\n";
    const SHUT: &str = "+-+-+\n    |\n+-+-+\n|    \n+-+-+\n";

    #[test]
    fn the_search_says_where_it_backed_out() {
        assert_eq!(
            explained(&Maze::default(), FORKED).to_string(),
            "1. From row 2, column 1, go 5 east, to row 2, column 6.\n\
             2. This is a dead end. Back out 4 cells to row 2, column 2, where a way is still untried.\n\
             3. From row 2, column 2, go 2 south and 5 east, to the exit at row 4, column 7.\n"
        );
    }

    #[test]
    fn a_maze_with_no_way_through_shows_what_the_entry_reaches() {
        for method in [Method::Backtracking, Method::Shortest] {
            let (maze, budget) = (Maze { method, dead_ends: false }, Budget::unlimited());
            let solution = read(&maze, SHUT).solve(&budget).unwrap();
            assert_eq!(solution.explain(&budget).steps.last().unwrap().rule, "no-way");
            assert_eq!(
                solution.notes(&budget),
                ["The entry reaches 4 cells, all within rows 2 to 2 and columns 1 to 4, and not the exit."]
            );
            assert!(solution.scene(&budget).unwrap().unwrap().svg().contains("reached from the entry"));
        }
    }

    #[test]
    fn a_false_denial_is_shown_the_way() {
        let judgement = judged(&Maze::default(), FORKED, "No solution.");
        assert!(judgement.summary.ends_with("from the entry, go 1 east, 2 south and 5 east"), "{}", judgement.summary);
        assert!(judgement.scene.is_some());
    }
}
