//! A scene as SVG: no script, no style sheet and no link, so it can stand inside any page.

use std::fmt::{self, Display, Formatter};

use askama::filters::{Escaper, Html};

use super::{Ink, Layer, Layout, Marks, SWATCH, Scene, Segment, Style, TILE_SIZE, WALL_THICKNESS};
use crate::grid::Point;
use crate::text::printable;

const LETTER_PIXELS: usize = 8;
const CENTRED: &str = r#"text-anchor="middle" font-weight="600""#;

impl Scene {
    pub fn svg(&self) -> String {
        fmt::from_fn(|f| self.write_svg(f)).to_string()
    }

    fn write_svg(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Layout { width, height, origin, legend, .. } = self.layout(LETTER_PIXELS);
        let legible = self.style.legible_pixels.filter(|_| self.style.labels_pieces());
        opening(f, &self.title, width, height, legible.map(|pixels| width * pixels / self.style.pixels))?;
        cells(f, origin, self.style, &self.layers)?;
        for (x, y, layer) in legend {
            cells(f, (x, y), SWATCH, &[layer.swatch()])?;
            let left = x + SWATCH.pixels + 6;
            writeln!(f, r#"<text x="{left}" y="{}">{}</text>"#, y + 15, escaped(layer.legend))?;
        }
        writeln!(f, "</svg>")
    }
}

pub(super) fn escaped(text: &str) -> impl Display {
    // XML has no way to write most control characters, or these two, and one of them spoils the whole file.
    fmt::from_fn(move |f| Html.write_escaped_str(f, &printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")))
}

impl Display for Ink {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", Self::PALETTE[*self as usize].1)
    }
}

/// The root element, the paper and the title. Our pages scroll a picture rather than shrink it below `legible_width`.
pub(super) fn opening(
    f: &mut Formatter<'_>,
    title: &str,
    width: usize,
    height: usize,
    legible_width: Option<usize>,
) -> fmt::Result {
    let (title, paper, black) = (escaped(title), Ink::Paper, Ink::Black);
    write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img""#)?;
    write!(f, r#" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="13""#)?;
    if let Some(least) = legible_width {
        write!(f, r#" class="labelled" style="--legible-width: {least}px""#)?;
    }
    writeln!(f, r#" fill="{black}">"#)?;
    writeln!(f, r#"<title>{title}</title><rect width="{width}" height="{height}" fill="{paper}"/>"#)?;
    writeln!(f, r#"<text x="16" y="26" font-weight="600">{title}</text>"#)
}

/// Draws in units of one cell, with whole numbers at the cells' centres.
fn cells(f: &mut Formatter<'_>, (x, y): (usize, usize), style: Style, layers: &[Layer]) -> fmt::Result {
    let Style { pixels, piece, trail, .. } = style;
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
            Marks::Arrows(steps) => arrows(f, steps, *ink)?,
            Marks::Numbers(numbers, shift) => labels(f, numbers, *ink, 0.25, *shift, CENTRED)?,
            Marks::Pieces(pieces) => {
                let centres: Vec<Segment> = pieces.iter().map(|&(at, _)| (at, at)).collect();
                lines(f, &centres, *ink, piece, r#"stroke-linecap="round""#)?;
                if style.labels_pieces() {
                    labels(f, pieces, ink.contrast(), piece * 0.56, 0.0, CENTRED)?;
                }
            }
            Marks::Captions(captions) => labels(f, captions, *ink, 0.32, 0.0, "")?,
            Marks::Frames(frames) => {
                // Within its cell, so that four frames never seem to frame the cell between them.
                let size = piece.max(0.86);
                for Point { row, col } in frames {
                    let (x, y) = (*col as f32 - size / 2.0, *row as f32 - size / 2.0);
                    let thickness = size * 0.09;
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

/// An arrow from a cell to itself fills that cell, as the legend needs.
fn arrows(f: &mut Formatter<'_>, steps: &[Segment], ink: Ink) -> fmt::Result {
    write!(f, r#"<path fill="{ink}" d=""#)?;
    for (from, to) in steps {
        let [x, y, to_x, to_y] = [from.col, from.row, to.col, to.row].map(|place| place as f32);
        let length = (to_x - x).hypot(to_y - y);
        let ((along_x, along_y), reach, aside, scale) = if from == to {
            ((1.0, 0.0), 0.5, 0.0, 2.4)
        } else {
            (((to_x - x) / length, (to_y - y) / length), length / 2.0 - 0.29, 0.075, 1.0)
        };
        let (shaft, barb, neck) = (0.022 * scale, 0.075 * scale, reach - 0.17 * scale);
        let half = [(-reach, shaft), (neck, shaft), (neck, barb)];
        let outline = half.into_iter().chain([(reach, 0.0)]).chain(half.into_iter().rev().map(|(on, out)| (on, -out)));
        for (index, (on, out)) in outline.enumerate() {
            let corner_x = x.midpoint(to_x) + on * along_x - (out + aside) * along_y;
            let corner_y = y.midpoint(to_y) + on * along_y + (out + aside) * along_x;
            write!(f, "{}{corner_x:.2} {corner_y:.2}", if index == 0 { 'M' } else { 'L' })?;
        }
        write!(f, "Z")?;
    }
    writeln!(f, r#""/>"#)
}

/// Laid out at a hundred times the size and scaled down, since renderers mangle tiny fonts.
fn labels(
    f: &mut Formatter<'_>,
    labels: &[(Point, String)],
    ink: Ink,
    size: f32,
    shift: f32,
    style: &str,
) -> fmt::Result {
    let (baseline, size) = ((size * 35.0 + shift * 100.0) as isize, (size * 100.0) as usize);
    writeln!(f, r#"<g transform="scale(.01)" fill="{ink}" font-size="{size}" {style}>"#)?;
    for (Point { row, col }, label) in labels.iter().filter(|(_, label)| !label.is_empty()) {
        writeln!(f, r#"<text x="{}" y="{}">{}</text>"#, col * 100, *row as isize * 100 + baseline, escaped(label))?;
    }
    writeln!(f, "</g>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_stays_text() {
        assert_eq!(escaped("<b>\x01\u{ffff}").to_string(), "&#60;b&#62;\\u{1}\u{fffd}");
    }
}
