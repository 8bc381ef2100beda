//! A scene as SVG: no script, no style sheet and no link, so it can stand inside any page.

use std::fmt::{self, Display, Formatter};

use askama::filters::{Escaper, Html};

use super::{Ink, Layer, Layout, Marks, Scene, Segment, Style, TILE_SIZE, WALL_THICKNESS};
use crate::core::grid::Point;
use crate::core::text::printable;

const LETTER_PIXELS: usize = 8;

impl Scene {
    pub fn svg(&self) -> String {
        Svg(self).to_string()
    }
}

struct Svg<'s>(&'s Scene);

struct Escaped<'t>(&'t str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // XML has no way to write most control characters, or these two, and one of them spoils the whole file.
        Html.write_escaped_str(f, &printable(self.0).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
    }
}

impl Display for Ink {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.rgb())
    }
}

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let scene = self.0;
        let Layout { width, height, title: (x, y), origin, legend } = scene.layout(LETTER_PIXELS);
        let (title, paper, black) = (Escaped(&scene.title), Ink::Paper, Ink::Black);
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img""#)?;
        write!(f, r#" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="13""#)?;
        writeln!(f, r#" fill="{black}">"#)?;
        writeln!(f, r#"<title>{title}</title><rect width="{width}" height="{height}" fill="{paper}"/>"#)?;
        writeln!(f, r#"<text x="{x}" y="{}" font-weight="600">{title}</text>"#, y + 16)?;
        cells(f, origin, scene.style, &scene.layers)?;
        for (x, y, layer) in legend {
            cells(f, (x, y), Layout::SWATCH, &[layer.swatch()])?;
            writeln!(
                f,
                r#"<text x="{}" y="{}">{}</text>"#,
                x + Layout::SWATCH.pixels + 6,
                y + 15,
                Escaped(layer.legend)
            )?;
        }
        writeln!(f, "</svg>")
    }
}

/// Draws in units of one cell, with whole numbers at the cells' centres.
fn cells(f: &mut Formatter<'_>, (x, y): (usize, usize), style: Style, layers: &[Layer]) -> fmt::Result {
    let Style { pixels, piece, trail } = style;
    writeln!(f, r#"<g transform="translate({x} {y}) scale({pixels}) translate(.5 .5)">"#)?;
    for Layer { ink, marks, .. } in layers {
        match marks {
            Marks::Fill(runs) => lines(f, runs, *ink, 1.0, r#"stroke-linecap="square" shape-rendering="crispEdges""#)?,
            Marks::Regions(rooms) => lines(f, rooms, *ink, 2.0, r#"stroke-linecap="square""#)?,
            Marks::Tiles(tiles) => {
                let centres: Vec<Segment> = tiles.iter().map(|&at| (at, at)).collect();
                lines(f, &centres, *ink, TILE_SIZE, r#"stroke-linecap="square""#)?;
            }
            Marks::Walls(walls) => lines(f, walls, *ink, WALL_THICKNESS, r#"stroke-linecap="square""#)?,
            Marks::Trail(steps) => lines(f, steps, *ink, trail, r#"stroke-linecap="round""#)?,
            Marks::Pieces(pieces) => {
                let centres: Vec<Segment> = pieces.iter().map(|&(at, _)| (at, at)).collect();
                lines(f, &centres, *ink, piece, r#"stroke-linecap="round""#)?;
                // Labels of this size cannot be read, and would make most of the file.
                if piece * pixels as f32 >= 8.0 {
                    labels(f, pieces, ink.contrast(), piece * 0.56, r#"text-anchor="middle" font-weight="600""#)?;
                }
            }
            Marks::Captions(captions) => labels(f, captions, *ink, 0.34, "")?,
            Marks::Frames(frames) => {
                let size = piece.max(1.0);
                for Point { row, col } in frames {
                    let (x, y) = (*col as f32 - size / 2.0, *row as f32 - size / 2.0);
                    let thickness = size * 0.14;
                    write!(f, r#"<rect x="{x:.2}" y="{y:.2}" width="{size:.2}" height="{size:.2}" fill="none""#)?;
                    writeln!(f, r#" stroke="{ink}" stroke-width="{thickness:.2}"/>"#)?;
                }
            }
        }
    }
    writeln!(f, "</g>")
}

fn lines(f: &mut Formatter<'_>, segments: &[Segment], ink: Ink, thickness: f32, style: &str) -> fmt::Result {
    write!(f, r#"<path fill="none" stroke="{ink}" stroke-width="{thickness:.2}" {style} d=""#)?;
    let mut number = itoa::Buffer::new();
    let mut data = String::with_capacity(segments.len() * 12);
    for (from, to) in segments {
        let mut push = |command: char, value: usize| {
            data.push(command);
            data.push_str(number.format(value));
        };
        push('M', from.col);
        push(' ', from.row);
        if from.row == to.row {
            push('H', to.col);
        } else if from.col == to.col {
            push('V', to.row);
        } else {
            push('L', to.col);
            push(' ', to.row);
        }
    }
    writeln!(f, r#"{data}"/>"#)
}

/// Laid out at a hundred times the size and scaled down, since renderers mangle tiny fonts.
fn labels(f: &mut Formatter<'_>, labels: &[(Point, String)], ink: Ink, size: f32, style: &str) -> fmt::Result {
    let size = (size * 100.0) as usize;
    writeln!(f, r#"<g transform="scale(.01)" fill="{ink}" font-size="{size}" {style}>"#)?;
    for (Point { row, col }, label) in labels.iter().filter(|(_, label)| !label.is_empty()) {
        writeln!(f, r#"<text x="{}" y="{}">{}</text>"#, col * 100, row * 100 + size * 35 / 100, Escaped(label))?;
    }
    writeln!(f, "</g>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_stays_text() {
        assert_eq!(Escaped("<b>\x01\u{ffff}").to_string(), "&#60;b&#62;\\u{1}\u{fffd}");
    }
}
