//! When work is due, for the class and for each student.

use jiff::civil::DateTime;

use crate::grading::id::Id;
use crate::grading::{Assignment, Folder, GradingError};

#[derive(Default)]
pub struct Deadlines {
    closes: Option<DateTime>,
}

impl Deadlines {
    pub fn read(_folder: &Folder, _assignment: &Assignment) -> Result<Self, GradingError> {
        Ok(Self::default())
    }

    /// The time after which the student's attempts do not count.
    pub fn closes_for(&self, _student: &Id) -> Option<DateTime> {
        self.closes
    }
}
