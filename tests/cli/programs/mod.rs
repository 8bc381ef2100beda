//! Building and testing students' programs.

mod building;
mod testing;
