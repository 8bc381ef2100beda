//! A scanned folder whose files a whole job needs, and the error for one that is unfit.

use puzzledrop_core::job::Located;
use puzzledrop_core::text::{Finding, Text, printable};

use crate::item::{Item, ReadError};
use crate::path::RelPath;

/// Why a job cannot be done.
#[derive(Debug)]
pub enum InputError {
    /// A person must fix something. It holds a line for the log, and the whole message.
    Invalid { summary: String, message: String },
    /// A file is still changing, so the job must be tried again later.
    Unsettled(ReadError),
}

impl From<ReadError> for InputError {
    fn from(unsettled: ReadError) -> Self {
        Self::Unsettled(unsettled)
    }
}

impl InputError {
    pub fn invalid(file: &RelPath, why: &Finding, text: Option<&Text>) -> Self {
        let summary = format!("{file}: {}", Located::new(why, text).brief());
        Self::Invalid { summary, message: format!("{}\n{}", printable(&file.to_string()), why.render(text)) }
    }

    pub fn unread(file: &RelPath, unread: ReadError) -> Self {
        match unread {
            ReadError::Refused(why) => Self::invalid(file, &why, None),
            unsettled => Self::Unsettled(unsettled),
        }
    }
}

pub struct Folder<'f> {
    pub path: &'f RelPath,
    /// What people call it. The path may be the root, or an archive's.
    pub name: &'f str,
    pub items: &'f [Item],
}

impl<'f> Folder<'f> {
    /// The files and folders that lie directly in it.
    pub fn top(&self) -> impl Iterator<Item = &'f Item> {
        self.items.iter().filter(|item| item.path != *self.path && item.path.is_directly_in(self.path))
    }

    /// A file at the top, in any letter case.
    pub fn file(&self, name: &str) -> Option<&'f Item> {
        self.top().find(|item| !item.is_folder() && item.path.name().eq_ignore_ascii_case(name.as_bytes()))
    }

    /// The folder `name` and all that is in it.
    pub fn below(&self, name: &str) -> impl Iterator<Item = &'f Item> + use<'f> {
        let folder = self.path.join(name);
        self.items.iter().filter(move |item| item.path.strip(&folder).is_some())
    }
}
