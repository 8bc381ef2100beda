//! The pages about a whole inbox or class.

mod feedback;
mod index;
mod report;

pub use feedback::{feedback, feedback_name, feedback_terms, feedback_text};
pub use index::{Index, STAMP_FILE};
pub use puzzledrop_pages::*;
pub use report::{Copies, FileCopy, report};
