//! Judging a marked maze: the same walls, and marks that are a path and nothing more.

use serde_json::json;

use super::draw;
use super::plan::Plan;
use super::route::{self, Fault, Faults};
use super::sketch::{FLOOR, Sketch};
use crate::core::budget::OutOfTime;
use crate::core::grid::{Grid, Point};
use crate::core::puzzle::{Judgement, Terms, whole::has_no_solution_line};
use crate::core::text::{Finding, Text, excerpt};

pub fn judge(plan: &Plan, shortest: Option<usize>, answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
    let sketch = Sketch::of_answer(answer, |sketch| sketch.shape() == plan.sketch.shape());
    // The words may stand beside the bare maze, or beside the dead ends that were searched.
    if has_no_solution_line(answer) && (shortest.is_none() || !sketch.as_ref().is_ok_and(Sketch::shows_a_path)) {
        return Ok(Judgement::on_giving_up(shortest.is_some()));
    }
    let sketch = match sketch {
        Ok(sketch) => sketch,
        Err(why) => return Ok(Judgement::unreadable(why)),
    };
    let mut judgement = Judgement::new();
    let (size, expected) = ((sketch.width(), sketch.height()), (plan.sketch.width(), plan.sketch.height()));
    if size != expected {
        let message = format!(
            "this maze is {}x{} characters, but the problem's is {}x{}",
            size.0, size.1, expected.0, expected.1
        );
        let at = sketch.span(answer, Point::new(size.1.min(expected.1) - 1, 0));
        judgement.find(|| Finding::new("wrong-size", message).at(at).mend("print the whole of the maze that was set"));
        return Ok(judgement.all_or_nothing(String::new()));
    }
    let (marks, mut faults) = marks_on_floor(plan, &sketch);
    let (path, route_faults) = best_path(plan, &marks, terms)?;
    if faults.is_empty() {
        faults = route_faults;
    }
    let is_dead_end = |at: Point| marks[at] != FLOOR && !path[at];
    if faults.is_empty() && marks.points().any(is_dead_end) {
        judgement.add_convention(crate::core::puzzles::maze::DEAD_ENDS_SHOWN);
    }
    for &(fault, at) in &faults {
        judgement.find(|| {
            fault.finding(&excerpt(&sketch.character(sketch.cells[at]).to_string())).at(sketch.span(answer, at))
        });
    }
    let length = path.cells().iter().filter(|&&on_path| on_path).count();
    let praise = format!("a path of {length} cells; the shortest has {}", shortest.unwrap_or(length));
    let mut judgement = judgement.all_or_nothing(praise);
    judgement.details = json!({ "length": faults.is_empty().then_some(length), "shortest": shortest });
    let scene = draw::scene(plan, format!("Answer: {}", judgement.verdict()), |at| path[at], is_dead_end);
    judgement.scene = Some(scene.map(|scene| scene.with_faults(faults.iter().map(|&(_, at)| at))));
    Ok(judgement)
}

/// What the answer has on the problem's floor, and where it changed a wall.
fn marks_on_floor(plan: &Plan, sketch: &Sketch) -> (Grid<u8>, Faults) {
    // With nothing else on the floor, even a wall's character may be the mark.
    let walls_are_marks = !sketch.shows_a_path();
    let mut faults = Vec::new();
    let marks = Grid::from_fn(sketch.width(), sketch.height(), |at| {
        let fault = match (plan.sketch.is_wall(at), sketch.is_wall(at)) {
            (true, true) => return FLOOR,
            (true, false) => Fault::WallRemoved,
            (false, true) if !walls_are_marks => Fault::WallAdded,
            (false, _) => return sketch.cells[at],
        };
        if faults.len() < route::MAX_FAULTS {
            faults.push((fault, at));
        }
        if fault == Fault::WallAdded { FLOOR } else { sketch.cells[at] }
    });
    (marks, faults)
}

/// All marks as the path; or, where two characters share the floor, the one that is not dead ends.
fn best_path(plan: &Plan, marks: &Grid<u8>, terms: &Terms) -> Result<(Grid<bool>, Faults), OutOfTime> {
    let path_of = |wanted: &dyn Fn(u8) -> bool| {
        let mut path =
            Grid::from_cells(marks.width(), marks.cells().iter().map(|&mark| mark != FLOOR && wanted(mark)).collect());
        for end in [&plan.entry, &plan.exit] {
            // Any letter may name an end, and a marker is on the path as it stands.
            for &at in end.opening.iter().filter(|_| end.opening.len() == 1) {
                path[at] = marks[at] != FLOOR || end.marker.is_some();
            }
        }
        route::faults(plan, &path, terms.budget).map(|faults| (path, faults))
    };
    let mut best = path_of(&|_| true)?;
    if best.1.is_empty() || !terms.allow(crate::core::puzzles::maze::DEAD_ENDS_SHOWN) {
        return Ok(best);
    }
    let mut characters: Vec<u8> = Vec::new();
    for at in marks.points().filter(|&at| marks[at] != FLOOR) {
        if !characters.contains(&marks[at]) && !plan.is_end(at) {
            characters.push(marks[at]);
        }
    }
    if let [first, second] = characters[..] {
        // The path's own character leads away from the entry, and its faults are the ones to report.
        let entry = plan.entry.opening.iter().copied();
        let near_entry: Vec<u8> =
            entry.flat_map(|at| std::iter::once(at).chain(marks.neighbours(at))).map(|at| marks[at]).collect();
        let likelier = near_entry.into_iter().find(|mark| characters.contains(mark));
        for character in [first, second] {
            let candidate = path_of(&|mark| mark == character)?;
            if candidate.1.is_empty() {
                return Ok(candidate);
            }
            if likelier == Some(character) {
                best = candidate;
            }
        }
    }
    Ok(best)
}
