//! The pages about a whole inbox or class.

mod feedback;
mod index;
mod report;

pub use feedback::{Feedback, feedback_name, feedback_terms};
pub use index::{Index, PROGRESS_FILE, STAMP_FILE};
pub use puzzledrop_pages::*;
pub use report::{Copies, FileCopy, report, stopped_report};
