//! Building and testing students' programs.

mod testing;
