//! The maze that the removals leave, as text and as a picture.

use std::collections::VecDeque;

use super::wall::Wall;
use crate::grid::{Direction, Grid, Point};
use crate::picture::{Ink, Marks, Scene, TooLarge};

const OPEN: u8 = b' ';
const WAY: u8 = b'#';
/// A region's cells hold its base plus the direction that leads back to its animal.
const MOUSE_REGION: u8 = 0;
const CAT_REGION: u8 = 4;

/// Rooms and walls alike are cells. Each row ends in a line feed.
pub struct Floor {
    cells: Grid<u8>,
    mouse: Point,
    cat: Point,
    food: Point,
}

/// Comes before the floor, so that one too large to draw is never laid out.
pub fn canvas(title: String, side: usize) -> Result<Scene, TooLarge> {
    Scene::plan(title, 2 * side + 1, 2 * side + 1)
}

pub fn cell_of(wall: Wall, side: usize) -> Point {
    let [a, b] = wall.points(side);
    Point::new(a.row + b.row + 1, a.col + b.col + 1)
}

impl Floor {
    pub fn new(side: usize, removed: impl Iterator<Item = Wall>) -> Self {
        let far = 2 * side - 1;
        let mut cells = Grid::walled_rooms(side, side);
        removed.for_each(|wall| cells[cell_of(wall, side)] = OPEN);
        let mut floor = Self { cells, mouse: Point::new(1, 1), cat: Point::new(1, far), food: Point::new(far, far) };
        floor.flood(floor.mouse, MOUSE_REGION);
        floor.flood(floor.cat, CAT_REGION);
        floor.mark_way();
        floor
    }

    fn flood(&mut self, home: Point, region: u8) {
        let mut queue = VecDeque::from([home]);
        self.cells[home] = region;
        while let Some(here) = queue.pop_front() {
            for direction in Direction::ALL {
                if let Some(next) = self.cells.step(here, direction).filter(|&next| self.cells[next] == OPEN) {
                    self.cells[next] = region + direction.opposite() as u8;
                    queue.push_back(next);
                }
            }
        }
    }

    fn mark_way(&mut self) {
        let mut at = Some(self.food).filter(|&food| self.cells[food] < CAT_REGION);
        while let Some(here) = at {
            let back = Direction::ALL[usize::from(std::mem::replace(&mut self.cells[here], WAY))];
            at = self.cells.step(here, back).filter(|_| here != self.mouse);
        }
    }

    pub fn into_text(mut self) -> String {
        self.cells.cells_mut().iter_mut().filter(|cell| **cell < CAT_REGION + 4).for_each(|cell| *cell = OPEN);
        (self.cells[self.mouse], self.cells[self.cat], self.cells[self.food]) = (b'M', b'C', b'F');
        self.cells.into_text()
    }

    pub fn draw(&self, mut scene: Scene) -> Scene {
        let cells = &self.cells;
        let is_in = |region: u8, at: Point| (region..region + 4).contains(&cells[at]);
        let tinted = |region: u8, at: Point| is_in(region, at) || (region == MOUSE_REGION && cells[at] == WAY);
        scene.add(Ink::PaleBlue, "mouse's region", Marks::Regions(scene.lines(|at| tinted(MOUSE_REGION, at))));
        scene.add(Ink::PaleOrange, "cat's region", Marks::Regions(scene.lines(|at| tinted(CAT_REGION, at))));
        scene.add(Ink::Black, "", Marks::Walls(scene.lines(|at| b"+-|".contains(&cells[at]))));
        scene.add(Ink::Blue, "way to the food", Marks::Trail(scene.lines(|at| cells[at] == WAY)));
        scene.add_piece(Ink::Blue, "mouse", self.mouse, "M");
        scene.add_piece(Ink::Orange, "cat", self.cat, "C");
        scene.add_piece(Ink::Green, "food", self.food, "F");
        scene
    }
}
