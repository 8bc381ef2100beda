//! A solved maze as text and as a picture.

use std::hint::select_unpredictable;
use std::io::{self, Write};

use super::drawing::{DOT, FLOOR};
use super::layout::Layout;
use super::solve::{DEAD_END, PATH};
use super::walls::WallStyle;
use crate::grid::Point;
use crate::picture::{Ink, Marks, Scene, TooLarge};

const BLOCK_BYTES: usize = 64 << 10;

pub fn write_text(layout: &Layout, dead_ends: bool, out: &mut dyn Write) -> io::Result<()> {
    let drawing = &layout.drawing;
    let floor = if drawing.has_dotted_floor { DOT } else { FLOOR };
    let (path, dead_end) = (drawing.style.path_mark(), if dead_ends { b'D' } else { floor });
    let markers =
        [&layout.entry, &layout.exit].map(|end| end.marker.map(|letter| (drawing.cells.offset(end.cells[0]), letter)));
    let mut shown = Vec::with_capacity(BLOCK_BYTES);
    for (index, block) in drawing.cells.cells().chunks(BLOCK_BYTES).enumerate() {
        block.clone_into(&mut shown);
        // Three plain choices compile to vector instructions, which a `match` does not.
        for (cell, &byte) in shown.iter_mut().zip(block) {
            let character = select_unpredictable(byte == PATH, path, byte);
            let character = select_unpredictable(byte == DEAD_END, dead_end, character);
            *cell = select_unpredictable(byte == FLOOR, floor, character);
        }
        for (offset, letter) in markers.into_iter().flatten().filter(|(offset, _)| offset / BLOCK_BYTES == index) {
            shown[offset % BLOCK_BYTES] = letter;
        }
        if drawing.is_ascii() {
            out.write_all(&shown)?;
        } else {
            out.write_all(shown.iter().map(|&byte| drawing.character(byte)).collect::<String>().as_bytes())?;
        }
    }
    Ok(())
}

pub fn scene(
    layout: &Layout,
    title: String,
    on_path: impl Fn(Point) -> bool,
    (shade_legend, is_shaded): (&'static str, impl Fn(Point) -> bool),
) -> Result<Scene, TooLarge> {
    let drawing = &layout.drawing;
    let mut scene = Scene::plan(title, drawing.width(), drawing.height())?;
    scene.add(Ink::PaleOrange, shade_legend, Marks::Fill(scene.runs(is_shaded)));
    let is_solid = matches!(drawing.style, WallStyle::Solid(_)) || drawing.character(drawing.cells.cells()[0]) >= '▀';
    let is_wall = |at| drawing.is_wall(at);
    let walls = if is_solid { Marks::Fill(scene.runs(is_wall)) } else { Marks::Walls(scene.lines(is_wall)) };
    scene.add(Ink::Black, "wall", walls);
    scene.add(Ink::Blue, "path", Marks::Trail(scene.lines(on_path)));
    scene.add_piece(Ink::Green, "entry", layout.entry.cells[0], "S");
    let exit_letter = char::from(layout.exit.marker.unwrap_or(b'E')).to_string();
    scene.add_piece(Ink::Orange, "exit", layout.exit.cells[0], &exit_letter);
    Ok(scene)
}
