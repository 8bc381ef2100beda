//! Maps with their walks, two panels abreast.

use super::map::{Cell, FILCH_REACH, Map, NORRIS_REACH, SIDE};
use super::write::LETTERS;
use crate::grid::Point;
use crate::picture::{Ink, Marks, Scene, Segment, TooLarge};

pub const MOST_MAPS: usize = 4;
const ABREAST: usize = 2;
const GRID: usize = SIDE as usize;
/// With a column for the y axis.
const PANEL_WIDTH: usize = GRID + 1;
/// With rows for the caption, the x axis and the finds.
const PANEL_HEIGHT: usize = GRID + 3;
/// The two numbers of a cell that both legs cross stand so far above and below its centre.
const NUMBER_SHIFT: f32 = 0.13;

const PIECES: [(Ink, &str); 6] = [
    (Ink::Blue, "Harry's start"),
    (Ink::Orange, "Filch"),
    (Ink::Purple, "Mrs Norris"),
    (Ink::Black, "book"),
    (Ink::Sky, "cloak"),
    (Ink::Green, "exit"),
];

pub struct Panel {
    pub map: Map,
    pub caption: String,
    pub path: Vec<Cell>,
    /// A winning route, to show beside a needless loss.
    pub better: Vec<Cell>,
    /// The cells that Harry has proved safe.
    pub safe: Vec<Cell>,
    pub fault: Option<Cell>,
}

impl Panel {
    pub fn new(map: Map, caption: String, path: Vec<Cell>) -> Self {
        Self { map, caption, path, better: Vec::new(), safe: Vec::new(), fault: None }
    }

    fn arrival_at(&self, cell: Cell) -> Option<usize> {
        self.path.iter().position(|&walked| walked == cell)
    }

    /// A piece hides the number of its cell, so the finds get theirs here.
    fn finds(&self) -> String {
        let finds = [("Book", self.map.book), ("Cloak", self.map.cloak)].into_iter();
        finds.filter_map(|(name, cell)| Some(format!("{name} at step {}. ", self.arrival_at(cell)?))).collect()
    }

    fn draw_floor(&self, scene: &mut Scene, place: impl Fn(Cell) -> Point) {
        let near = |centre: Cell, reach: u8| {
            Marks::Tiles(Cell::all().filter(|cell| cell.distance(centre) <= reach).map(&place).collect())
        };
        scene.add(Ink::Mist, "", Marks::Tiles(Cell::all().map(&place).collect()));
        scene.add(Ink::PaleBlue, "proved safe", Marks::Tiles(self.safe.iter().copied().map(&place).collect()));
        scene.add(Ink::PaleOrange, "Filch's zone", near(self.map.filch, FILCH_REACH));
        scene.add(Ink::PalePurple, "Mrs Norris's zone", near(self.map.norris, NORRIS_REACH));
    }

    /// Each leg numbers a cell by the step that first enters it.
    fn draw_walk(&self, scene: &mut Scene, place: impl Fn(Cell) -> Point) {
        let segments = |cells: &[Cell]| {
            let mut steps: Vec<Segment> = cells.windows(2).map(|step| (place(step[0]), place(step[1]))).collect();
            steps.sort_unstable();
            steps.dedup();
            steps
        };
        scene.add(Ink::PaleGreen, "a winning route", Marks::Trail(segments(&self.better)));
        let Some(last) = self.path.len().checked_sub(1) else { return };
        let turn = self.arrival_at(self.map.book).unwrap_or(last);
        let (out, back) = (&self.path[..=turn], if turn < last { &self.path[turn..] } else { &[] });
        for (ink, legend, leg, first_step, other, shift) in [
            (Ink::Blue, "to the book", out, 0, back, -NUMBER_SHIFT),
            (Ink::Green, "with the book", back, turn, out, NUMBER_SHIFT),
        ] {
            scene.add(ink, legend, Marks::Arrows(segments(leg)));
            for (is_shared, shift) in [(false, 0.0), (true, shift)] {
                let cells = Cell::all()
                    .filter(|cell| other.contains(cell) == is_shared && !self.map.positions().contains(cell));
                let number =
                    |cell| Some((place(cell), (first_step + leg.iter().position(|&at| at == cell)?).to_string()));
                scene.add(ink, "", Marks::Numbers(cells.filter_map(number).collect(), shift));
            }
        }
    }
}

pub fn in_first_panel(cell: Cell) -> Point {
    Point::new(GRID - usize::from(cell.y), 1 + usize::from(cell.x))
}

pub fn scene(title: String, panels: impl Iterator<Item = Panel>) -> Result<Scene, TooLarge> {
    let panels: Vec<Panel> = panels.take(ABREAST * MOST_MAPS).collect();
    let mut scene =
        Scene::map(title, PANEL_WIDTH * panels.len().min(ABREAST), PANEL_HEIGHT * panels.len().div_ceil(ABREAST))?;
    let mut faults = Vec::new();
    for (index, panel) in panels.iter().enumerate() {
        let (top, left) = (index / ABREAST * PANEL_HEIGHT, index % ABREAST * PANEL_WIDTH);
        let place = |cell: Cell| {
            let Point { row, col } = in_first_panel(cell);
            Point::new(top + row, left + col)
        };
        panel.draw_floor(&mut scene, place);
        let axes = (0..GRID).flat_map(|at| {
            [Point::new(top + GRID - at, left), Point::new(top + GRID + 1, left + 1 + at)]
                .map(|point| (point, at.to_string()))
        });
        scene.add(Ink::Grey, "", Marks::Captions(axes.collect()));
        let caption = (Point::new(top, left), panel.caption.clone());
        let finds = (Point::new(top + GRID + 2, left), panel.finds());
        scene.add(Ink::Black, "", Marks::Captions(vec![caption, finds]));
        panel.draw_walk(&mut scene, place);
        for (((ink, legend), letter), cell) in PIECES.into_iter().zip(LETTERS).zip(panel.map.positions()) {
            scene.add_piece(ink, legend, place(cell), letter);
        }
        faults.extend(panel.fault.map(place));
    }
    Ok(scene.with_faults(faults))
}
