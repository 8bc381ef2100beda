//! Pictures of grids and charts of values, as SVG and PNG.

mod chart;
mod plain_png;
mod svg;

use std::collections::HashSet;

pub use chart::{Axes, Chart};

use crate::grid::Point;

/// What a mark is drawn with. The hues are Okabe and Ito's, which colour-blind readers can tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Paper,
    Black,
    Grey,
    Mist,
    Blue,
    Sky,
    PaleBlue,
    Green,
    PaleGreen,
    Orange,
    PaleOrange,
    Red,
    PaleRed,
    Purple,
    PalePurple,
}

impl Ink {
    /// Each with its colour, in the order of the variants.
    const PALETTE: [(Self, u32); 15] = [
        (Self::Paper, 0xffffff),
        (Self::Black, 0x20242a),
        (Self::Grey, 0x8b929c),
        (Self::Mist, 0xe4e7eb),
        (Self::Blue, 0x0072b2),
        (Self::Sky, 0x56b4e9),
        (Self::PaleBlue, 0xd3eaf8),
        (Self::Green, 0x007f5c),
        (Self::PaleGreen, 0x9fdcc0),
        (Self::Orange, 0xe69f00),
        (Self::PaleOrange, 0xfbe3b0),
        (Self::Red, 0xd55e00),
        (Self::PaleRed, 0xf4b19a),
        (Self::Purple, 0xa8508a),
        (Self::PalePurple, 0xecd0e2),
    ];

    /// The ink in which a label on this one can be read.
    fn contrast(self) -> Self {
        match self {
            Self::Black | Self::Blue | Self::Green | Self::Red | Self::Purple => Self::Paper,
            _ => Self::Black,
        }
    }
}

/// From the centre of one cell to the centre of another.
pub type Segment = (Point, Point);

#[derive(Debug, Clone)]
pub enum Marks {
    /// Whole cells, in runs along a row.
    Fill(Vec<Segment>),
    /// Rooms and doors, coloured up to the middle of the thin walls around them.
    Regions(Vec<Segment>),
    /// Cells with a gap between them.
    Tiles(Vec<Point>),
    Walls(Vec<Segment>),
    Trail(Vec<Segment>),
    /// Steps to neighbouring cells. Each keeps to its right, so that a step back does not hide it.
    Arrows(Vec<Segment>),
    /// Small numbers, so many cells below the centres of theirs.
    Numbers(Vec<(Point, String)>, f32),
    /// Round pieces, each with a label that may be empty.
    Pieces(Vec<(Point, String)>),
    /// Frames around cells, to point at them.
    Frames(Vec<Point>),
    /// Words that begin at a cell.
    Captions(Vec<(Point, String)>),
}

#[derive(Debug, Clone)]
struct Layer {
    ink: Ink,
    legend: &'static str,
    marks: Marks,
}

/// Layers over a grid of cells, bottom first.
#[derive(Debug, Clone)]
pub struct Scene {
    pub title: String,
    width: usize,
    height: usize,
    style: Style,
    layers: Vec<Layer>,
}

/// The size of a cell in pixels, and of marks in cells.
#[derive(Debug, Clone, Copy)]
struct Style {
    pixels: usize,
    /// The least size at which the labels can be read, if the picture is made to be read.
    legible_pixels: Option<usize>,
    piece: f32,
    trail: f32,
}

impl Style {
    /// Smaller labels cannot be read, and would make most of the file.
    fn labels_pieces(self) -> bool {
        self.piece * self.pixels as f32 >= 8.0
    }
}

/// A picture of this many cells would be too large to be useful.
#[derive(Debug, Clone, Copy)]
pub struct TooLarge;

/// Past this side in cells, even two pixels a cell make a picture too large to open.
const MAX_SIDE: usize = 2501;
/// Past this many cells, browsers struggle with the SVG.
const MAX_SVG_CELLS: usize = 260_000;
/// The longer side that a picture aims to stay within, in pixels.
const COMFORTABLE_PIXELS: usize = 1600;

/// More frames than this would hide the picture.
const MAX_FAULTS: usize = 50;

const WALL_THICKNESS: f32 = 0.3;
const TILE_SIZE: f32 = 0.94;
const SWATCH: Style = Style { pixels: 20, legible_pixels: None, piece: 0.95, trail: 0.5 };

impl Scene {
    /// For a board whose every cell holds something to read.
    pub fn board(title: String, width: usize, height: usize) -> Result<Self, TooLarge> {
        Self::new(title, width, height, Style { pixels: 40, legible_pixels: Some(20), piece: 0.8, trail: 0.12 })
    }

    /// For a board that is walked on, whose small pieces leave room for arrows and numbers.
    pub fn map(title: String, width: usize, height: usize) -> Result<Self, TooLarge> {
        // Its numbers are small already, so its cells keep their size however many there are.
        let style = Style { pixels: 44, legible_pixels: Some(36), piece: 0.58, trail: 0.32 };
        Ok(Self { style, ..Self::new(title, width, height, style)? })
    }

    /// For a maze, where rooms and the walls between them are cells alike.
    pub fn plan(title: String, width: usize, height: usize) -> Result<Self, TooLarge> {
        // The few pieces must stay visible, however large the maze.
        let piece = (width.max(height) as f32 / 70.0).max(1.45);
        Self::new(title, width, height, Style { pixels: 16, legible_pixels: None, piece, trail: 0.55 })
    }

    fn new(title: String, width: usize, height: usize, largest: Style) -> Result<Self, TooLarge> {
        let side = width.max(height);
        let style = Style { pixels: (COMFORTABLE_PIXELS / side.max(1)).clamp(2, largest.pixels), ..largest };
        (side <= MAX_SIDE).then_some(Self { title, width, height, style, layers: vec![] }).ok_or(TooLarge)
    }

    /// Adds a layer, unless it is empty. `legend` may be empty too.
    pub fn add(&mut self, ink: Ink, legend: &'static str, marks: Marks) {
        let is_empty = match &marks {
            Marks::Fill(segments)
            | Marks::Regions(segments)
            | Marks::Walls(segments)
            | Marks::Trail(segments)
            | Marks::Arrows(segments) => segments.is_empty(),
            Marks::Pieces(labelled) | Marks::Captions(labelled) | Marks::Numbers(labelled, _) => labelled.is_empty(),
            Marks::Tiles(cells) | Marks::Frames(cells) => cells.is_empty(),
        };
        if !is_empty {
            self.layers.push(Layer { ink, legend, marks });
        }
    }

    pub fn add_piece(&mut self, ink: Ink, legend: &'static str, at: Point, label: &str) {
        self.add(ink, legend, Marks::Pieces(vec![(at, label.to_owned())]));
    }

    #[must_use]
    pub fn with_faults(self, cells: impl IntoIterator<Item = Point>) -> Self {
        self.with_frames(Ink::Red, "fault", cells.into_iter().take(MAX_FAULTS))
    }

    #[must_use]
    pub fn with_frames(mut self, ink: Ink, legend: &'static str, cells: impl IntoIterator<Item = Point>) -> Self {
        self.add(ink, legend, Marks::Frames(cells.into_iter().collect()));
        self
    }

    /// The cells for which `holds`, as runs along the rows.
    pub fn runs(&self, holds: impl Fn(Point) -> bool) -> Vec<Segment> {
        (0..self.height).flat_map(|row| stretches(self.width, move |col| Point::new(row, col), &holds)).collect()
    }

    /// Lines that join the cells for which `holds` to their like neighbours; a dot for a lone one.
    pub fn lines(&self, holds: impl Fn(Point) -> bool) -> Vec<Segment> {
        let down = (0..self.width).flat_map(|col| stretches(self.height, move |row| Point::new(row, col), &holds));
        let mut lines: Vec<Segment> = down.filter(|(from, to)| from != to).collect();
        let joined_down = |Point { row, col }| {
            (row > 0 && holds(Point::new(row - 1, col))) || (row + 1 < self.height && holds(Point::new(row + 1, col)))
        };
        lines.extend(self.runs(&holds).into_iter().filter(|&(from, to)| from != to || !joined_down(from)));
        lines
    }

    pub fn fits_svg(&self) -> bool {
        self.width * self.height <= MAX_SVG_CELLS
    }

    /// The SVG, unless the scene has too many cells for one or it would take more than `most_bytes`.
    pub fn svg_within(&self, most_bytes: usize) -> Option<String> {
        self.fits_svg().then(|| self.svg()).filter(|svg| svg.len() <= most_bytes)
    }

    /// Whether the cells are large enough to gain from smooth edges.
    pub fn has_large_cells(&self) -> bool {
        self.style.pixels >= 16
    }

    /// Where the title, the grid and the legend go, for a font whose letters are `letter` pixels wide.
    fn layout(&self, letter: usize) -> Layout<'_> {
        const MARGIN: usize = 16;
        const LINE: usize = 26;
        // A piece may reach beyond its cell.
        let overhang = ((self.style.piece - 1.0).max(0.0) * self.style.pixels as f32 / 2.0) as usize;
        let grid = |cells: usize| cells * self.style.pixels + 2 * overhang;
        let inner = grid(self.width).max(self.title.chars().count() * letter).max(30 * letter);
        let (mut x, mut y) = (0, MARGIN + LINE + grid(self.height) + 10);
        let (mut legend, mut listed) = (Vec::new(), HashSet::new());
        for layer in self.layers.iter().filter(|layer| !layer.legend.is_empty() && listed.insert(layer.legend)) {
            let length = SWATCH.pixels + 6 + layer.legend.len() * letter;
            if x > 0 && x + length > inner {
                (x, y) = (0, y + LINE);
            }
            legend.push((MARGIN + x, y, layer));
            x += length + 18;
        }
        let origin = (MARGIN + overhang, MARGIN + LINE + overhang);
        Layout { width: inner + 2 * MARGIN, height: y + LINE + 8, title: (MARGIN, 10), origin, legend }
    }
}

/// In pixels from the top left.
struct Layout<'s> {
    width: usize,
    height: usize,
    title: (usize, usize),
    origin: (usize, usize),
    legend: Vec<(usize, usize, &'s Layer)>,
}

impl Layer {
    /// The layer in small, as one cell at the top left, for the legend.
    fn swatch(&self) -> Self {
        let cell = Point::new(0, 0);
        let marks = match &self.marks {
            Marks::Fill(_) | Marks::Regions(_) | Marks::Captions(_) | Marks::Numbers(..) => {
                Marks::Fill(vec![(cell, cell)])
            }
            Marks::Arrows(_) => Marks::Arrows(vec![(cell, cell)]),
            Marks::Tiles(_) => Marks::Tiles(vec![cell]),
            Marks::Walls(_) => Marks::Walls(vec![(cell, cell)]),
            Marks::Trail(_) => Marks::Trail(vec![(cell, cell)]),
            Marks::Frames(_) => Marks::Frames(vec![cell]),
            Marks::Pieces(pieces) => {
                let letter = pieces.first().map(|(_, label)| label).filter(|label| label.parse::<i64>().is_err());
                Marks::Pieces(vec![(cell, letter.cloned().unwrap_or_default())])
            }
        };
        Self { marks, ..*self }
    }
}

/// The longest stretches of a line of `length` cells for which `holds`.
fn stretches(
    length: usize,
    cell: impl Fn(usize) -> Point,
    holds: impl Fn(Point) -> bool,
) -> impl Iterator<Item = Segment> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let first = (next..length).find(|&index| holds(cell(index)))?;
        next = (first..length).find(|&index| !holds(cell(index))).unwrap_or(length);
        Some((cell(first), cell(next - 1)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corner() -> Scene {
        let mut scene = Scene::plan("<A & B>".to_owned(), 3, 3).unwrap();
        let walls = scene.lines(|cell| cell.row == 0 || cell.col == 0 || cell == Point::new(2, 2));
        scene.add(Ink::Black, "wall", Marks::Walls(walls));
        scene.add_piece(Ink::Green, "entry", Point::new(1, 1), "S");
        scene.with_faults([Point::new(2, 1)])
    }

    #[test]
    fn the_palette_is_in_the_order_of_the_inks() {
        assert!(Ink::PALETTE.iter().enumerate().all(|(place, &(ink, _))| ink as usize == place));
    }

    #[test]
    fn the_svg_is_as_reviewed() {
        insta::assert_snapshot!(corner().svg());
    }

    #[test]
    fn the_png_shows_walls_where_the_scene_has_them() {
        let (scene, mut bytes) = (corner(), Vec::new());
        scene.write_plain_png(&mut bytes).unwrap();
        let mut reader = ::png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut pixels).unwrap().width as usize;
        let (left, top) = scene.layout(1).origin;
        let centre = |row: usize, col: usize| pixels[(top + 16 * row + 8) * width + left + 16 * col + 8];
        assert_eq!(
            [centre(0, 2), centre(2, 0), centre(1, 2)],
            [Ink::Black, Ink::Black, Ink::Paper].map(|ink| ink as u8)
        );
    }
}
