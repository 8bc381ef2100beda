//! A solved maze as text and as a picture.

use std::io::{self, Write};

use super::plan::Plan;
use super::sketch::FLOOR;
use super::solve::{DEAD_END, PATH};
use crate::core::grid::Point;
use crate::core::picture::{Ink, Marks, Scene, TooLarge};

const BLOCK_BYTES: usize = 64 << 10;

pub fn write_text(plan: &Plan, dead_ends: bool, out: &mut dyn Write) -> io::Result<()> {
    let sketch = &plan.sketch;
    let (path, dead_end) = (if sketch.has_hash_walls { b'*' } else { b'#' }, if dead_ends { b'D' } else { FLOOR });
    let markers =
        [&plan.entry, &plan.exit].map(|end| end.marker.map(|letter| (sketch.cells.offset(end.cells[0]), letter)));
    let mut shown = Vec::with_capacity(BLOCK_BYTES);
    for (index, block) in sketch.cells.cells().chunks(BLOCK_BYTES).enumerate() {
        shown.clear();
        shown.extend(block.iter().map(|&byte| match byte {
            PATH => path,
            DEAD_END => dead_end,
            other => other,
        }));
        for (offset, letter) in markers.into_iter().flatten().filter(|(offset, _)| offset / BLOCK_BYTES == index) {
            shown[offset % BLOCK_BYTES] = letter;
        }
        if sketch.is_ascii() {
            out.write_all(&shown)?;
        } else {
            out.write_all(shown.iter().map(|&byte| sketch.character(byte)).collect::<String>().as_bytes())?;
        }
    }
    Ok(())
}

pub fn scene(
    plan: &Plan,
    title: String,
    on_path: impl Fn(Point) -> bool,
    is_dead_end: impl Fn(Point) -> bool,
) -> Result<Scene, TooLarge> {
    let sketch = &plan.sketch;
    let mut scene = Scene::plan(title, sketch.width(), sketch.height())?;
    scene.add(Ink::PaleOrange, "dead end", Marks::Fill(scene.runs(is_dead_end)));
    let is_solid = sketch.has_hash_walls || sketch.character(sketch.cells.cells()[0]) >= '▀';
    let is_wall = |at| sketch.is_wall(at);
    scene.add(
        Ink::Black,
        "wall",
        if is_solid { Marks::Fill(scene.runs(is_wall)) } else { Marks::Walls(scene.lines(is_wall)) },
    );
    scene.add(Ink::Blue, "path", Marks::Trail(scene.lines(on_path)));
    scene.add_piece(Ink::Green, "entry", plan.entry.cells[0], "S");
    scene.add_piece(Ink::Orange, "exit", plan.exit.cells[0], &char::from(plan.exit.marker.unwrap_or(b'E')).to_string());
    Ok(scene)
}
