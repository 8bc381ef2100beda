//! What every step of the sorting may need to consult.

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::pairing::only;
use puzzledrop_files::Folder;
use puzzledrop_grading::{Assignment, History};

use crate::extensions::Extensions;
use crate::members::Members;

#[derive(Clone, Copy)]
pub struct Context<'c> {
    pub folder: &'c Folder<'c>,
    pub assignment: &'c Assignment,
    pub roster: Option<&'c Members>,
    pub extensions: &'c Extensions,
    /// It tells who is in the class where no roster does.
    pub history: &'c History,
    pub budget: &'c Budget,
}

impl<'c> Context<'c> {
    /// The roster's group that `name` stands for, if there is just one.
    pub fn group_named(&self, name: &str) -> Option<&'c str> {
        only(self.roster?.groups_named(name).into_iter())
    }
}
