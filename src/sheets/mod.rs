//! A gradebook as sheets and as JSON.

pub mod changes;
mod grades;
mod grades_json;
mod review;

pub use grades::grades_csv;
pub use grades_json::{GradesCache, grades_json};
pub use review::{review_csv, withdrawn_csv};
