//! A maze as rooms and the doors between them, which is how test cases are built and shrunk.

use std::ops::Range;

use super::drawing::FLOOR;
use crate::grid::{Direction, Grid, Point};
use crate::puzzle::{Sizes, Smaller, cuts};

/// Two rooms side by side, the one to the west or north first.
pub type Door = [Point; 2];

/// Whether each room is open to the east and to the south. The entry is at top left, and the exit at bottom right.
#[derive(Debug, Clone)]
pub struct Rooms(Grid<[bool; 2]>);

impl Rooms {
    pub fn closed(rows: usize, columns: usize) -> Self {
        Self(Grid::filled(columns, rows, [false; 2]))
    }

    /// `is_wall` tells of each character of a drawing in which a room takes one character.
    pub fn from_drawing(rows: usize, columns: usize, is_wall: impl Fn(Point) -> bool) -> Self {
        let mut rooms = Self::closed(rows, columns);
        rooms.doors().into_iter().for_each(|door| rooms.set(door, !is_wall(character_of(door))));
        rooms
    }

    fn size(&self) -> (usize, usize) {
        (self.0.height(), self.0.width())
    }

    /// Every place for a door, open or not.
    pub fn doors(&self) -> Vec<Door> {
        let beside = |room| [Direction::East, Direction::South].map(|way| Some([room, self.0.step(room, way)?]));
        self.0.points().flat_map(beside).flatten().collect()
    }

    pub fn is_open(&self, [first, second]: Door) -> bool {
        self.0[first][second.row - first.row]
    }

    pub fn set(&mut self, [first, second]: Door, is_open: bool) {
        self.0[first][second.row - first.row] = is_open;
    }

    /// For each room that the entry reaches, the room before it on a shortest way there.
    pub fn reached(&self) -> Grid<Option<Point>> {
        let (mut before, entry) = (Grid::filled(self.0.width(), self.0.height(), None), Point::new(0, 0));
        before[entry] = Some(entry);
        let mut queue = std::collections::VecDeque::from([entry]);
        while let Some(room) = queue.pop_front() {
            for next in self.0.neighbours(room) {
                if before[next].is_none() && self.is_open(door_between(room, next)) {
                    before[next] = Some(room);
                    queue.push_back(next);
                }
            }
        }
        before
    }

    /// The rooms from the exit back to the entry, or only the exit if there is no way through.
    pub fn way_back(&self) -> Vec<Point> {
        let (before, exit) = (self.reached(), Point::new(self.0.height() - 1, self.0.width() - 1));
        std::iter::successors(Some(exit), |&room| before[room].filter(|&earlier| earlier != room)).collect()
    }

    pub fn text(&self) -> String {
        let (rows, columns) = self.size();
        let mut cells = Grid::walled_rooms(rows, columns);
        let open = self.doors().into_iter().filter(|&door| self.is_open(door)).map(character_of);
        open.chain([Point::new(1, 0), Point::new(2 * rows - 1, 2 * columns)]).for_each(|at| cells[at] = FLOOR);
        cells.into_text()
    }

    #[must_use]
    pub fn transposed(&self) -> Self {
        Self(Grid::from_fn(self.0.height(), self.0.width(), |at| {
            let [east, south] = self.0[Point::new(at.col, at.row)];
            [south, east]
        }))
    }

    /// Cuts rows out. With `keeps_doors`, the row beside them takes over their doors, so that no way is lost.
    fn without_rows(&self, cut: Range<usize>, keeps_doors: bool) -> Self {
        let (rows, columns) = self.size();
        let heir = cut.start.saturating_sub(1);
        Self(Grid::from_fn(columns, rows - cut.len(), |at| {
            let doors_of = |row: usize| self.0[Point::new(row, at.col)];
            let [mut east, mut south] = doors_of(if at.row < cut.start { at.row } else { at.row + cut.len() });
            if keeps_doors && at.row == heir {
                east |= cut.clone().any(|row| doors_of(row)[0]);
                south = if cut.start > 0 { doors_of(cut.end - 1)[1] } else { south };
            }
            [east, south && at.row + 1 < rows - cut.len()]
        }))
    }

    fn without_columns(&self, cut: Range<usize>, keeps_doors: bool) -> Self {
        self.transposed().without_rows(cut, keeps_doors).transposed()
    }

    /// Mazes with fewer rooms, and then with fewer doors. Where sizes are set, a square stays one.
    pub fn smaller(self, sizes: &Sizes) -> Smaller<'_> {
        let (rows, columns) = self.size();
        let may_be_oblong = sizes.0.is_none() || rows != columns;
        let both = cuts(rows.min(columns)).map(|cut| (cut.clone(), cut));
        let one_way = cuts(rows).map(|cut| (cut, 0..0)).chain(cuts(columns).map(|cut| (0..0, cut)));
        let mut crops: Vec<_> = both.chain(one_way.filter(|_| may_be_oblong)).collect();
        crops.retain(|(down, across)| sizes.allow((rows - down.len()).max(columns - across.len())));
        crops.sort_by_key(|(down, across)| (rows - down.len()) * (columns - across.len()));

        let (whole, open) =
            (self.clone(), self.doors().into_iter().filter(|&door| self.is_open(door)).collect::<Vec<_>>());
        let cropped = crops.into_iter().flat_map(|crop| [(crop.clone(), true), (crop, false)]).map(
            move |((down, across), keeps)| {
                whole
                    .without_rows(down.clone(), keeps && !down.is_empty())
                    .without_columns(across.clone(), keeps && !across.is_empty())
            },
        );
        let closed = cuts(open.len()).map(move |cut| {
            let mut rooms = self.clone();
            open[cut].iter().for_each(|&door| rooms.set(door, false));
            rooms
        });
        Box::new(cropped.chain(closed).map(|rooms| rooms.text()))
    }
}

pub fn door_between(one: Point, other: Point) -> Door {
    [one.min(other), one.max(other)]
}

fn character_of([first, second]: Door) -> Point {
    Point::new(first.row + second.row + 1, first.col + second.col + 1)
}
