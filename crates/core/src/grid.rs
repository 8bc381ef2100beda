//! One flat grid and a small point type, for every puzzle that lies on squares.

use std::ops::{Index, IndexMut};

/// A cell, counted from 0 at the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    pub row: usize,
    pub col: usize,
}

impl Point {
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// As people count, from 1: "row 1, column 2".
    pub fn place(self) -> String {
        format!("row {}, column {}", self.row + 1, self.col + 1)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    East,
    South,
    West,
    North,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    #[must_use]
    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The neighbour of `from` on a grid of that size, unless it lies off the edge.
    #[inline]
    pub fn step(self, from: Point, width: usize, height: usize) -> Option<Point> {
        let Point { row, col } = from;
        let to = match self {
            Self::East => Point::new(row, col + 1),
            Self::South => Point::new(row + 1, col),
            Self::West => Point::new(row, col.wrapping_sub(1)),
            Self::North => Point::new(row.wrapping_sub(1), col),
        };
        (to.row < height && to.col < width).then_some(to)
    }
}

/// Cells stored row by row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid<T> {
    width: usize,
    height: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub fn filled(width: usize, height: usize, value: T) -> Self
    where
        T: Clone,
    {
        Self { width, height, cells: vec![value; width * height] }
    }

    /// `cells` holds whole rows of a positive `width`.
    pub fn from_cells(width: usize, cells: Vec<T>) -> Self {
        debug_assert!(cells.len().is_multiple_of(width));
        Self { width, height: cells.len() / width, cells }
    }

    pub fn from_fn(width: usize, height: usize, cell: impl FnMut(Point) -> T) -> Self {
        Self { width, height, cells: points(width, height).map(cell).collect() }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    pub fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }

    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks(self.width)
    }

    /// Every cell, in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<T> {
        points(self.width, self.height)
    }

    /// Where `point` lies in [`Grid::cells`].
    pub fn offset(&self, point: Point) -> usize {
        point.row * self.width + point.col
    }

    pub fn point(&self, offset: usize) -> Point {
        Point::new(offset / self.width, offset % self.width)
    }

    pub fn step(&self, from: Point, direction: Direction) -> Option<Point> {
        direction.step(from, self.width, self.height)
    }

    /// The up to four cells beside `point`.
    pub fn neighbours(&self, point: Point) -> impl Iterator<Item = Point> + use<T> {
        let (width, height) = (self.width, self.height);
        Direction::ALL.into_iter().filter_map(move |direction| direction.step(point, width, height))
    }
}

impl Grid<u8> {
    /// Closed rooms drawn in `+ - |`. Each row ends in a line feed.
    pub fn walled_rooms(rows: usize, columns: usize) -> Self {
        let lines = [b"+-", b"| "].map(|pair| [pair.repeat(columns), vec![pair[0], b'\n']].concat());
        let mut cells = lines.concat().repeat(rows);
        cells.extend_from_slice(&lines[0]);
        Self::from_cells(2 * columns + 2, cells)
    }

    /// For a grid of ASCII whose rows end in line feeds.
    pub fn into_text(self) -> String {
        String::from_utf8(self.cells).unwrap_or_default()
    }
}

fn points(width: usize, height: usize) -> impl Iterator<Item = Point> {
    (0..height).flat_map(move |row| (0..width).map(move |col| Point::new(row, col)))
}

impl<T> Index<Point> for Grid<T> {
    type Output = T;

    fn index(&self, point: Point) -> &T {
        &self.cells[self.offset(point)]
    }
}

impl<T> IndexMut<Point> for Grid<T> {
    fn index_mut(&mut self, point: Point) -> &mut T {
        let offset = self.offset(point);
        &mut self.cells[offset]
    }
}
