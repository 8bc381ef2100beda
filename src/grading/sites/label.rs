//! What a name in a bulk download says.

use std::collections::HashSet;

use jiff::civil::DateTime;

use super::Site;
use crate::grading::id::Id;
use crate::grading::roster::Roster;

/// What a course site's name for a file or folder says about its owner and its attempt.
#[derive(Debug, Clone)]
pub struct Label {
    pub site: &'static dyn Site,
    pub owner: Owner,
    /// The owner's name, as the download spells it.
    pub name: Option<String>,
    pub time: Option<Time>,
    pub is_late: bool,
    /// The student's own name for the file. It is empty for a folder.
    pub rest: String,
    pub role: Role,
    /// The whole name, as it was downloaded.
    pub original: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owner {
    /// The id that the site's sheet has too.
    Id(String),
    /// A group's name. The download does not say who its members are.
    Group(String),
    /// Somebody whom the sheet knows only by [`Label::name`].
    Name {
        /// The download's own number for them, which serves as the id if no row of the roster is theirs.
        id: String,
        /// Whether the download holds somebody else of the same name.
        has_namesake: bool,
    },
}

/// When an attempt was handed in, on the site's clock.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Time {
    At(DateTime),
    /// The text of a date that we cannot read. It still tells one attempt from another.
    Unreadable(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    File,
    /// Typed into the site's form, and saved as an HTML page.
    TextEntry,
    /// The site's note of an attempt.
    Receipt,
}

/// The names that lie side by side in one folder or archive, and what is known of the class.
pub struct Listing<'l> {
    /// The name of that folder or archive.
    pub folder: &'l str,
    pub names: &'l [&'l str],
    pub roster: Option<&'l Roster>,
    /// Known ids show where an id begins and ends, when it may hold the separator itself.
    pub known: &'l HashSet<Id>,
}

impl Label {
    pub(super) fn new(site: &'static dyn Site, original: &str, owner: Owner, rest: &str) -> Self {
        let (original, rest) = (original.to_owned(), rest.to_owned());
        Self { site, owner, name: None, time: None, is_late: false, rest, role: Role::File, original }
    }
}

impl Owner {
    /// What stands for the owner when the roster does not know them.
    pub fn id(&self) -> &str {
        match self {
            Self::Id(id) | Self::Group(id) | Self::Name { id, .. } => id,
        }
    }
}

impl Time {
    pub(super) fn read(text: &str) -> Self {
        super::dates::read(text).map_or_else(|| Self::Unreadable(text.to_owned()), Self::At)
    }
}

impl Listing<'_> {
    pub(super) fn knows(&self, id: &str) -> bool {
        self.known.contains(&Id::new(id))
    }
}
