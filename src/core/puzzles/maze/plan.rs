//! A maze that keeps the rules: walls, floor and two ends.

use super::locate::{is_border, is_entry_marker, is_exit_marker, is_marker};
use super::sketch::{FLOOR, Sketch};
use crate::core::grid::Point;
use crate::core::text::{Finding, Span, Text, counted, excerpt};

#[derive(Clone)]
pub struct Plan {
    /// With floor wherever the drawing had a mark or a marker.
    pub sketch: Sketch,
    pub entry: End,
    pub exit: End,
}

#[derive(Clone)]
pub struct End {
    /// Where our own path may end.
    pub cells: Vec<Point>,
    /// Where anyone's may: the whole gap in the border, if it is wider than one character.
    pub opening: Vec<Point>,
    /// The letter that stood here, and stays in the solution.
    pub marker: Option<u8>,
}

impl Plan {
    pub fn read(text: &Text) -> Result<Self, Finding> {
        let sketch = Sketch::of_problem(text)?;
        refuse_missing_rows(&sketch, text)?;
        let marks: Vec<(Point, u8)> = sketch.marks().take(3).collect();
        let stray = |sketch: &Sketch, (at, byte): (Point, u8)| {
            let shown = excerpt(&sketch.character(byte).to_string());
            let finding = Finding::new(
                "stray-character",
                format!("`{shown}` is neither wall nor floor, nor one of a pair of markers"),
            );
            finding.at(sketch.span(text, at)).mend("leave the floor blank, but for one S and one of E, F, G or T")
        };
        if let Some(&mark) = marks.iter().find(|(_, byte)| !is_marker(*byte)) {
            return Err(stray(&sketch, mark));
        }
        let plan = Self::under_marks(sketch, text)?;
        if let Some(&mark) = marks.iter().rev().find(|(at, _)| !plan.is_end(*at)) {
            return Err(stray(&plan.sketch, mark));
        }
        // Only an opening has trailing blanks to lose, and none runs through a row of corners.
        let holds_an_end = |&&row: &&usize| {
            plan.is_end(Point::new(row, plan.sketch.width() - 1)) && plan.sketch.cells[Point::new(row, 0)] != b'+'
        };
        match plan.sketch.short_rows.iter().find(|row| !holds_an_end(row)) {
            Some(&row) => Err(short_row(&plan.sketch, text, row)),
            None => Ok(plan),
        }
    }

    pub fn is_end(&self, at: Point) -> bool {
        self.entry.opening.contains(&at) || self.exit.opening.contains(&at)
    }

    /// The maze that lies under whatever is marked in a drawing.
    pub fn under_marks(mut sketch: Sketch, text: &Text) -> Result<Self, Finding> {
        let last_row = sketch.height() - 1;
        let corner = sketch.span(text, Point::new(last_row, 0));
        let bottom = text.slice(Span::new(corner.start, sketch.span(text, Point::new(last_row, sketch.width())).end));
        if last_row < 2 || !is_border(bottom) || sketch.short_rows.contains(&last_row) {
            let finding = Finding::new("maze-cut-short", "the maze ends without a whole bottom border");
            return Err(finding.at(corner).mend("add what is missing of its last rows"));
        }
        let [entry, exit] = markers(&sketch).map_or_else(|| openings(&sketch, text), Ok)?;
        let marks: Vec<Point> = sketch.marks().map(|(at, _)| at).collect();
        marks.into_iter().for_each(|at| sketch.cells[at] = FLOOR);
        Ok(Self { sketch, entry, exit })
    }
}

/// A maze that was cut off after a row of walls looks whole, and only its size line knows better.
fn refuse_missing_rows(sketch: &Sketch, text: &Text) -> Result<(), Finding> {
    let (mut rows, top) = (text.rows(), sketch.span(text, Point::new(0, 0)).start);
    while let Some(row) = rows.next_row().filter(|row| row.span().start < top) {
        let [Some(a), Some(b)] = [0, 1].map(|at| row.tokens.get(at).filter(|_| row.tokens.len() == 2)?.number) else {
            continue;
        };
        let (width, height) = (sketch.width() as i64, sketch.height() as i64);
        if let Some(said) =
            [(a, b), (b, a)].into_iter().find_map(|(across, down)| (across == width && down > height).then_some(down))
        {
            let finding =
                Finding::new("maze-cut-short", format!("the size line says {said} rows, but the maze has {height}"));
            return Err(finding.at(row.span()).mend("add the rows that are missing, or mend this line"));
        }
    }
    Ok(())
}

fn short_row(sketch: &Sketch, text: &Text, row: usize) -> Finding {
    let finding =
        Finding::new("row-length", format!("this row is shorter than the top border's {} characters", sketch.width()));
    finding.at(sketch.span(text, Point::new(row, sketch.width()))).mend("make every row as long as the top one")
}

/// A marker's letter stands once. One that stands more often is somebody's path.
fn markers(sketch: &Sketch) -> Option<[End; 2]> {
    let mut seen = [(0_usize, Point::new(0, 0)); 256];
    for (at, byte) in sketch.marks() {
        seen[usize::from(byte)] = (seen[usize::from(byte)].0 + 1, at);
    }
    let only = |is_wanted: fn(u8) -> bool| {
        let mut letters = (0..=u8::MAX).filter(|&byte| is_wanted(byte) && seen[usize::from(byte)].0 == 1);
        let letter = letters.next().filter(|_| letters.next().is_none())?;
        let cells = vec![seen[usize::from(letter)].1];
        Some(End { opening: cells.clone(), cells, marker: Some(letter.to_ascii_uppercase()) })
    };
    Some([only(is_entry_marker)?, only(is_exit_marker)?])
}

/// The two usual places where both are open, else the border's only two gaps.
fn openings(sketch: &Sketch, text: &Text) -> Result<[End; 2], Finding> {
    let (right, bottom) = (sketch.width() - 1, sketch.height() - 1);
    let clockwise: Vec<Point> = ((0..right).map(|col| Point::new(0, col)))
        .chain((0..bottom).map(|row| Point::new(row, right)))
        .chain((1..=right).rev().map(|col| Point::new(bottom, col)))
        .chain((1..=bottom).rev().map(|row| Point::new(row, 0)))
        .collect();
    let mut gaps: Vec<Vec<Point>> =
        clockwise.split(|&at| sketch.is_wall(at)).filter(|gap| !gap.is_empty()).map(<[Point]>::to_vec).collect();
    let usual = |at: Point| {
        gaps.iter().find(|gap| gap.contains(&at)).map(|gap| End { cells: vec![at], opening: gap.clone(), marker: None })
    };
    if let (Some(entry), Some(exit)) = (usual(Point::new(1, 0)), usual(Point::new(bottom - 1, right))) {
        return Ok([entry, exit]);
    }
    // The entry is the gap nearer to the top left.
    gaps.sort_by_key(|gap| gap.iter().map(|at| at.row + at.col).min());
    match <[Vec<Point>; 2]>::try_from(gaps) {
        Ok(two) => Ok(two.map(|gap| End { cells: gap.clone(), opening: gap, marker: None })),
        Err(gaps) => {
            let message = format!("the border has {}, so the two ends are not certain", counted(gaps.len(), "opening"));
            let at = gaps.get(2).map_or(Point::new(1, 0), |third| third[0]);
            Err(Finding::new("no-ends", message)
                .at(sketch.span(text, at))
                .mend("leave just two openings, or mark the ends S and E"))
        }
    }
}
