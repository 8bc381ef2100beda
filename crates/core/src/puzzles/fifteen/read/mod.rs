//! Reading 15-Files and Solution-Files.
//!
//! Both build their boards in [`assemble`]. A 15-File is held to its grammar and refused at the first
//! fault. A Solution-File stands among a program's other output, so its boards are searched for.

mod answer;
mod assemble;
mod clause;
mod grids;
mod nameless;
mod opening;
mod phrasebook;
mod pieces;
mod problem;
mod program_runs;
mod rival_runs;
mod row;
mod shelf;
mod source_code;
mod under_board;
mod used;
mod usual;
mod wording;

pub use opening::{Opening, is_reverse_count};
pub use pieces::solution_file;
pub use problem::boards;
