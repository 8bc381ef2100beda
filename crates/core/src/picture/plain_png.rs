//! A scene as a PNG with a small palette, which is quick to make and to compress.
//!
//! It serves the outbox, which draws every maze, and pictures that are too large for an SVG.

use std::io::{self, Write};

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::{Ink, Layer, Marks, SWATCH, Scene, Segment, Style, TILE_SIZE, WALL_THICKNESS};
use crate::grid::{Grid, Point};

const LETTER_PIXELS: usize = get_raster_width(FontWeight::Regular, RasterHeight::Size20);
const LETTER_HEIGHT: f32 = 20.0;
/// Greys from white to black follow the inks in the palette, for the edges of letters.
const GREYS: u8 = 16;

impl Scene {
    pub fn write_plain_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let layout = self.layout(LETTER_PIXELS);
        let mut canvas = Canvas(Grid::filled(layout.width, layout.height, Ink::Paper as u8));
        canvas.words(layout.title, &self.title, None);
        for layer in &self.layers {
            canvas.layer(layer, layout.origin, self.style);
        }
        for &(x, y, layer) in &layout.legend {
            canvas.layer(&layer.swatch(), (x, y), SWATCH);
            canvas.words((x + SWATCH.pixels + 6, y), layer.legend, None);
        }
        let inks = Ink::PALETTE.iter().flat_map(|(_, rgb)| rgb.to_be_bytes().into_iter().skip(1));
        let greys = (0..GREYS).flat_map(|level| [255 - level * 15; 3]);
        let mut encoder = png::Encoder::new(out, layout.width as u32, layout.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(inks.chain(greys).collect::<Vec<u8>>());
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(canvas.0.cells())?;
        Ok(writer.finish()?)
    }
}

struct Canvas(Grid<u8>);

impl Canvas {
    fn layer(&mut self, layer: &Layer, (left, top): (usize, usize), style: Style) {
        let (ink, cell) = (layer.ink, style.pixels as f32);
        let centre =
            |at: Point| (left as f32 + (at.col as f32 + 0.5) * cell, top as f32 + (at.row as f32 + 0.5) * cell);
        let mut bars = |segments: &[Segment], thickness: f32| {
            for &(from, to) in segments {
                self.bar(centre(from), centre(to), (thickness * cell).round().max(1.0), ink);
            }
        };
        match &layer.marks {
            Marks::Fill(runs) => bars(runs, 1.0),
            Marks::Regions(rooms) => bars(rooms, 2.0),
            Marks::Tiles(tiles) => tiles.iter().for_each(|&at| bars(&[(at, at)], TILE_SIZE)),
            Marks::Walls(walls) => bars(walls, WALL_THICKNESS),
            Marks::Trail(trail) => bars(trail, style.trail.max(2.0 / cell)),
            Marks::Pieces(pieces) => {
                for (at, label) in pieces {
                    self.piece(centre(*at), style.piece * cell / 2.0, label, ink);
                }
            }
            Marks::Frames(frames) => {
                let reach = style.piece * cell / 2.0;
                for (x, y) in frames.iter().map(|&at| centre(at)) {
                    for side in [-reach, reach] {
                        self.bar((x - reach, y + side), (x + reach, y + side), 3.0, ink);
                        self.bar((x + side, y - reach), (x + side, y + reach), 3.0, ink);
                    }
                }
            }
            // Only small maps have these, and those are rendered from their SVG.
            Marks::Arrows(_) | Marks::Numbers(..) | Marks::Captions(_) => {}
        }
    }

    /// A level or upright bar with square ends, from its top left end to the other.
    fn bar(&mut self, from: (f32, f32), to: (f32, f32), thickness: f32, ink: Ink) {
        let (width, height) = (self.0.width(), self.0.height());
        let range = |from: f32, to: f32, most: usize| {
            ((from - thickness / 2.0) as usize).min(most)..((to + thickness / 2.0) as usize).min(most)
        };
        let columns = range(from.0, to.0, width);
        for row in range(from.1, to.1, height) {
            self.0.cells_mut()[row * width..][columns.clone()].fill(ink as u8);
        }
    }

    fn piece(&mut self, (x, y): (f32, f32), radius: f32, label: &str, ink: Ink) {
        for row in (y - radius) as usize..=(y + radius) as usize {
            let middle = row as f32 + 0.5;
            let reach = (radius * radius - (middle - y).powi(2)).sqrt();
            if reach >= 0.5 {
                self.bar((x - reach + 1.0, middle), (x + reach, middle), 1.0, ink);
            }
        }
        if 2.0 * radius < LETTER_HEIGHT - 2.0 {
            return;
        }
        let corner = (x - (label.len() * LETTER_PIXELS) as f32 / 2.0, y - LETTER_HEIGHT / 2.0);
        self.words((corner.0.round() as usize, corner.1 as usize), label, Some(ink.contrast()));
    }

    /// With smooth edges on paper, or in a plain `ink` on anything else.
    fn words(&mut self, (left, top): (usize, usize), words: &str, ink: Option<Ink>) {
        for (index, letter) in words.chars().enumerate() {
            let Some(raster) = get_raster(letter, FontWeight::Regular, RasterHeight::Size20) else { continue };
            for (y, row) in raster.rows().enumerate() {
                for (x, &cover) in row.iter().enumerate() {
                    let at = Point::new(top + y, left + index * LETTER_PIXELS + x);
                    let colour = match ink {
                        Some(ink) => (cover >= 80).then_some(ink as u8),
                        None => (cover >= GREYS).then_some(Ink::PALETTE.len() as u8 + cover / GREYS),
                    };
                    if let Some(colour) = colour.filter(|_| at.row < self.0.height() && at.col < self.0.width()) {
                        self.0[at] = colour;
                    }
                }
            }
        }
    }
}
