//! Judging an answer: choosing the drawing that counts, and wording the verdict on it.

use serde_json::json;

use super::answer::MazeAnswer;
use super::contents::Contents;
use super::drawing::Drawing;
use super::layout::{Layout, short_row};
use super::marking::{Marking, has_marks, is_same_maze, keeps_walls};
use super::{DEAD_ENDS_SHOWN, MazeProblem, render};
use crate::budget::OutOfTime;
use crate::grid::Point;
use crate::puzzle::{Conflict, Judgement, Terms};
use crate::text::{Finding, Text, excerpt};

/// In a smaller maze, a second thread saves less than it costs.
const PARALLEL_CELLS: usize = 256 << 10;

pub fn judge(problem: &MazeProblem, answer: &MazeAnswer, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
    let layout = &problem.layout;
    let drawings = answer.figures.iter().map(|figure| &figure.drawing);
    let copies: Vec<&Drawing> = drawings.filter(|drawing| is_same_maze(layout, drawing)).collect();
    let attempts: Vec<&Drawing> = copies.iter().copied().filter(|drawing| has_marks(layout, drawing)).collect();
    let (choose, measure) = (|| choose(layout, &attempts, terms), || problem.shortest(terms.budget));
    let is_large = layout.drawing.cells.cells().len() >= PARALLEL_CELLS;
    let (chosen, shortest) = if is_large { rayon::join(choose, measure) } else { (choose(), measure()) };
    let shortest = shortest?;
    if let Some(chosen) = chosen? {
        let mut judgement = verdict(layout, shortest, chosen.drawing, &chosen.marking, text, terms);
        judgement.conflicts.extend(chosen.rival.map(|rival| two_answers(chosen.drawing, rival, text)));
        return Ok(judgement);
    }
    // A drawing that could not be read may be the answer, beside an echo of the problem.
    let unmarked = || copies.last().copied().or_else(|| answer.main_drawing()).filter(|_| answer.refusal.is_none());
    let Some(drawing) = answer.last_with(Contents::Path).or_else(unmarked) else {
        return Ok(Judgement::unreadable(answer.why_no_maze(text)));
    };
    if drawing.size() != layout.drawing.size() {
        return Ok(wrong_size(layout, drawing, answer, text));
    }
    Ok(verdict(layout, shortest, drawing, &Marking::new(layout, drawing, terms)?, text, terms))
}

/// The drawing that counts among those that mark the problem's maze.
struct Chosen<'a> {
    drawing: &'a Drawing,
    marking: Marking,
    /// Another finished drawing that would get the opposite verdict.
    rival: Option<&'a Drawing>,
}

/// The last drawing counts, unless it only shows the search for an earlier one's path. Frames that lead up
/// to it are passed over. Where two real answers disagree, neither is preferred.
fn choose<'a>(layout: &Layout, attempts: &[&'a Drawing], terms: &Terms) -> Result<Option<Chosen<'a>>, OutOfTime> {
    let Some((&last, earlier)) = attempts.split_last() else { return Ok(None) };
    let mut chosen = Chosen { drawing: last, marking: Marking::new(layout, last, terms)?, rival: None };
    let mut unfinished_frames = 0;
    let mut rivals = Vec::new();
    for &drawing in earlier.iter().rev() {
        terms.budget.check()?;
        let marking = Marking::new(layout, drawing, terms)?;
        match (marking.is_right(), chosen.marking.is_right()) {
            (true, false) if chosen.marking.shows_search_for(&marking, layout) => {
                chosen = Chosen { drawing, marking, rival: None };
            }
            (false, true) if marking.is_unfinished() => unfinished_frames += 1,
            (false, true) if marking.shows_search_for(&chosen.marking, layout) => {}
            (true, false) | (false, true) => rivals.push(drawing),
            (true, true) | (false, false) => {}
        }
    }
    // An animation's last frame reaches the exit with the whole search still marked.
    let ends_an_animation = unfinished_frames >= 2 && rivals.len() == 1;
    chosen.rival = rivals.first().copied().filter(|_| !ends_an_animation);
    Ok(Some(chosen))
}

fn two_answers(chosen: &Drawing, rival: &Drawing, text: &Text) -> Conflict {
    let line = text.line_number(rival.rows[0].start);
    let message = format!("this maze and the one at line {line} are marked differently, and only one is right");
    Conflict::Possible(Finding::new("two-answers", message).at(chosen.rows[0]).hint("print the final answer only"))
}

fn verdict(
    layout: &Layout,
    shortest: Option<usize>,
    drawing: &Drawing,
    marking: &Marking,
    text: &Text,
    terms: &Terms,
) -> Judgement {
    let Marking { path, faults, .. } = marking;
    if let Some(row) = shifted_row(layout, drawing).filter(|_| !marking.is_right()) {
        return Judgement::unreadable(short_row(drawing, row).hint("put back the blanks that it lost"));
    }
    let mut judgement = Judgement::new();
    if marking.is_right() && marking.has_dead_ends() {
        judgement.add_convention(DEAD_ENDS_SHOWN);
    }
    for &(fault, at) in faults {
        let shown = || excerpt(&drawing.character(drawing.cells[at]).to_string());
        judgement.find(|| fault.finding(&shown()).at(drawing.span(text, at)));
    }
    let length = path.count();
    let praise = format!("a path of {length} cells; the shortest has {}", shortest.unwrap_or(length));
    let mut judgement = judgement.all_or_nothing(praise);
    judgement.details = json!({ "length": marking.is_right().then_some(length), "shortest": shortest });
    if terms.wants_picture {
        let title = format!("Answer: {}", judgement.verdict());
        let offset = |at| drawing.cells.offset(at);
        let scene = render::scene(
            layout,
            title,
            |at| path.contains(offset(at)),
            ("dead end", |at| marking.is_dead_end(offset(at))),
        );
        judgement.scene = Some(scene.map(|scene| scene.with_faults(faults.iter().map(|&(_, at)| at))));
    }
    judgement
}

/// A short row whose walls are not the problem's has probably lost blanks to a paste, which moved the rest.
fn shifted_row(layout: &Layout, drawing: &Drawing) -> Option<usize> {
    let differs = |at: Point| layout.drawing.is_wall(at) != drawing.is_wall(at);
    drawing.short_rows.iter().copied().find(|&row| (0..drawing.width()).any(|col| differs(Point::new(row, col))))
}

fn wrong_size(layout: &Layout, drawing: &Drawing, answer: &MazeAnswer, text: &Text) -> Judgement {
    let ((width, height), (set_width, set_height)) = (drawing.size(), layout.drawing.size());
    let message = format!("this maze is {width}x{height} characters, but the problem's is {set_width}x{set_height}");
    let at = drawing.span(text, Point::new(height.min(set_height) - 1, 0));
    let finding = Finding::new("wrong-size", message).at(at).hint("print the whole of the maze that was set");
    if may_be_misread(layout, drawing, answer) {
        return Judgement::unreadable(finding);
    }
    let mut judgement = Judgement::new();
    judgement.find(|| finding);
    judgement.all_or_nothing(String::new())
}

/// Whether a drawing's size may be wrong only through where we took it to begin and end.
fn may_be_misread(layout: &Layout, drawing: &Drawing, answer: &MazeAnswer) -> bool {
    let ((width, height), (set_width, set_height)) = (drawing.size(), layout.drawing.size());
    if width != set_width {
        // There is room for several mazes side by side.
        return height == set_height && width > 2 * set_width;
    }
    if height > set_height {
        // The maze is whole, and a frame or a rule touches it.
        return keeps_walls(layout, drawing, 0) || keeps_walls(layout, drawing, height - set_height);
    }
    // Other output cut the maze into pieces.
    let pieces = answer.figures.iter().map(|figure| &figure.drawing);
    pieces.filter(|piece| piece.width() == set_width && piece.height() < set_height).count() > 1
}
