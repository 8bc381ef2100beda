//! Maps with their paths, two panels abreast.

use super::map::{Cell, FILCH_REACH, Map, NORRIS_REACH, SIDE};
use super::write::LETTERS;
use crate::core::grid::Point;
use crate::core::picture::{Ink, Marks, Scene, TooLarge};

pub const MOST_MAPS: usize = 4;
const ABREAST: usize = 2;
const GRID: usize = SIDE as usize;
/// With a column for the y axis.
const PANEL_WIDTH: usize = GRID + 1;
/// With a row for the caption, and one for the x axis.
const PANEL_HEIGHT: usize = GRID + 2;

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
    pub fault: Option<Cell>,
}

pub fn scene(title: String, panels: impl Iterator<Item = Panel>) -> Result<Scene, TooLarge> {
    let panels: Vec<Panel> = panels.take(ABREAST * MOST_MAPS).collect();
    let mut scene =
        Scene::board(title, PANEL_WIDTH * panels.len().min(ABREAST), PANEL_HEIGHT * panels.len().div_ceil(ABREAST))?;
    let mut faults = Vec::new();
    for (index, Panel { map, caption, path, fault }) in panels.into_iter().enumerate() {
        let (top, left) = (index / ABREAST * PANEL_HEIGHT, index % ABREAST * PANEL_WIDTH);
        let place = |cell: Cell| Point::new(top + GRID - usize::from(cell.y), left + 1 + usize::from(cell.x));
        let near = |centre: Cell, reach: u8| {
            Marks::Tiles(Cell::all().filter(|cell| cell.distance(centre) <= reach).map(place).collect())
        };
        scene.add(Ink::Mist, "", Marks::Tiles(Cell::all().map(place).collect()));
        scene.add(Ink::PaleOrange, "Filch's zone", near(map.filch, FILCH_REACH));
        scene.add(Ink::PalePurple, "Mrs Norris's zone", near(map.norris, NORRIS_REACH));
        let axes = (0..GRID).flat_map(|at| {
            [Point::new(top + GRID - at, left), Point::new(top + GRID + 1, left + 1 + at)]
                .map(|point| (point, at.to_string()))
        });
        scene.add(Ink::Grey, "", Marks::Captions(axes.collect()));
        scene.add(Ink::Black, "", Marks::Captions(vec![(Point::new(top, left + 1), caption)]));
        scene.add(
            Ink::Blue,
            "path",
            Marks::Trail(path.windows(2).map(|step| (place(step[0]), place(step[1]))).collect()),
        );
        for (((ink, legend), letter), cell) in PIECES.into_iter().zip(LETTERS).zip(map.positions()) {
            scene.add_piece(ink, legend, place(cell), letter);
        }
        faults.extend(fault.map(place));
    }
    Ok(scene.with_faults(faults))
}
