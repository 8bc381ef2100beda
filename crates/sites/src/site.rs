//! What a course site must tell us, and what a name in its bulk download says.

use std::collections::HashSet;

use jiff::civil::DateTime;
use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};
use puzzledrop_grading::Id;

use crate::columns::{Entries, Identity, Target, header, named};
use crate::members::Members;
use crate::upload::{Results, Upload};

pub struct Site {
    pub name: &'static str,
    /// For each name of the listing, its label if it is one that this site gives.
    pub labels: fn(&Listing) -> Vec<Option<Label>>,
    /// Whether a later upload adds to the earlier ones. Otherwise it replaces them.
    pub uploads_add_up: bool,
    /// Whether its sheet has groups only where they hand in together.
    pub lists_only_teams: bool,
    /// A student's name for a file, without what the site has added to it.
    pub name_for_matching: fn(&str) -> String,
    /// The name and the id of the student whose receipt this is.
    pub person_on: fn(&str) -> Option<(&str, &str)>,
    /// What the student typed into the site's form, if the receipt holds any.
    pub typed_text: fn(&str) -> Option<String>,
    /// Whether a row is the header of the sheet that the site exports, given the rows below it.
    pub is_header: fn(&Row, &[Row]) -> bool,
    /// The students on that sheet.
    pub entries: for<'s> fn(&'s Sheet, &Target) -> Result<Entries<'s>, InputError>,
    /// That sheet with the grades filled in, made so that importing it changes nothing else.
    pub upload: fn(&mut Results) -> Result<Upload, InputError>,
    /// Where in `feedback.zip` the site looks for the feedback on the upload with this label.
    pub feedback_entry: fn(&Label) -> Option<FeedbackEntry>,
}

/// No site: a list of ids, and perhaps names and groups. Each real site names only what it does otherwise.
pub const PLAIN: Site = Site {
    name: "",
    labels: |_| Vec::new(),
    uploads_add_up: false,
    lists_only_teams: false,
    name_for_matching: str::to_owned,
    person_on: |_| None,
    typed_text: |_| None,
    is_header: |row, _| named(row, ID).is_some(),
    entries: |sheet, target| {
        Identity::with_id(header(sheet), named(header(sheet), ID).unwrap_or_default()).entries(sheet, target)
    },
    upload: |_| Ok(Upload::default()),
    feedback_entry: |_| None,
};

const ID: &[&str] = &["id", "student id"];

/// Where a site looks for one student's feedback in the zip, and in which form it shows it best.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FeedbackEntry {
    Html(String),
    Text(String),
}

/// What a course site's name for a file or folder says about its owner and its attempt.
#[derive(Clone)]
pub struct Label {
    pub site: &'static Site,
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
    /// The site that is asked whether they are its own.
    pub site: &'static Site,
    /// The name of that folder or archive.
    pub folder: &'l str,
    pub names: &'l [&'l str],
    pub roster: Option<&'l Members>,
    /// Known ids show where an id begins and ends, when it may hold the separator itself.
    pub known: &'l HashSet<Id>,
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
    /// `read` is what the text was read as.
    pub fn new(text: &str, read: Option<DateTime>) -> Self {
        read.map_or_else(|| Self::Unreadable(text.to_owned()), Self::At)
    }
}

impl Listing<'_> {
    pub fn knows(&self, id: &str) -> bool {
        self.known.contains(&Id::new(id))
    }

    pub fn label(&self, original: &str, owner: Owner, rest: &str) -> Label {
        let (site, original, rest) = (self.site, original.to_owned(), rest.to_owned());
        Label { site, owner, name: None, time: None, is_late: false, rest, role: Role::File, original }
    }
}
