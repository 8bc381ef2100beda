//! What a person decided, and about which version of which work.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use jiff::civil::DateTime;
use puzzledrop_files::sha256;
use serde::{Deserialize, Serialize};

use crate::id::Id;
use crate::points::Points;
use crate::schedule::shown_time;

/// In place of an id, it stands for all who handed something in.
pub const EVERYBODY: &str = "*";
const VERSION_DIGITS: usize = 12;
const NAME_DIGITS: usize = 7;
/// In the version of a total, a mark that is not known yet.
const OPEN_MARK: &str = "x";

/// It is stored in the history, so its fields must stay.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    /// A student, a group or [`EVERYBODY`], as the decision spells them.
    pub id: String,
    /// The name of a part. `None` for the student as a whole.
    pub part: Option<String>,
    /// `None` if it only comments, or undoes what it replaces.
    pub ruling: Option<Ruling>,
    pub comment: String,
    /// Without one, it is about the work that is there when it first applies.
    pub version: Option<Version>,
    /// What the part was worth. Without it, that is what the part is worth when the decision first applies.
    pub maximum: Option<Points>,
    /// The decisions on the same part that no longer count, each by its [name](Self::name) or its author.
    pub replaces: BTreeSet<String>,
    pub author: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ruling {
    Points(Points),
    /// The ids of the items that apply, in order.
    Rubric(Vec<String>),
    /// A number with a sign, which may be meant as the mark or as a change to it.
    Signed(String),
    /// Judge the student's file of this name as the answer.
    File(String),
    Excused,
    /// When the work was handed in, on the course's clock.
    Submitted(DateTime),
}

/// Stands for the work that a mark is about, and for a total also for the marks under it: `v1a2b3c4d5e6f-4-x`.
///
/// It begins with a letter, so that no spreadsheet takes it for a number.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version(pub String);

/// What a new decision on one mark, or on a total, must say in order to stand.
#[derive(Debug, Clone, Default)]
pub struct Basis {
    pub version: Version,
    pub maximum: Points,
    /// The names of the decisions on it so far.
    pub decisions: BTreeSet<String>,
}

impl Decision {
    /// It depends only on what was decided, so it stays the same wherever the decision is copied to.
    pub fn name(&self) -> String {
        let comment: Vec<&str> = self.comment.split_whitespace().collect();
        let ruling = self.ruling.as_ref().map(Ruling::to_string);
        let content = serde_json::json!([Id::new(&self.id), self.part, ruling, comment, self.replaces]);
        format!("r{}", &sha256(content.to_string().as_bytes())[..NAME_DIGITS])
    }

    pub fn is_about_the_same(&self, other: &Self) -> bool {
        Id::new(&self.id) == Id::new(&other.id) && self.part == other.part
    }

    /// Whether its `replaces` names the other.
    pub(crate) fn names(&self, other: &Self) -> bool {
        let is_named = |name: &String| *name == other.name() || Id::new(name) == Id::new(&other.author);
        self.part == other.part && self.replaces.iter().any(is_named)
    }

    pub fn gives_the_time(&self) -> bool {
        matches!(self.ruling, Some(Ruling::Submitted(_)))
    }

    /// Changes with the ruling, the comment or the version. It is stored, so its form must stay.
    pub(crate) fn fingerprint(&self) -> String {
        let ruling = self.ruling.as_ref().map_or_else(String::new, Ruling::to_string);
        let version = self.version.as_ref().map_or_else(String::new, |version| format!("\n{}", version.0));
        sha256(format!("{ruling}\n{}{version}", self.comment).as_bytes())
    }
}

impl Version {
    pub fn of_hash(hash: &str) -> Self {
        Self(format!("v{}", hash.get(..VERSION_DIGITS).unwrap_or(hash)))
    }

    /// The version of a total over these marks.
    pub(crate) fn with_marks(&self, marks: impl Iterator<Item = Option<Points>>) -> Self {
        let marks = marks.map(|mark| mark.map_or_else(|| OPEN_MARK.to_owned(), |points| points.to_string()));
        Self([self.0.clone()].into_iter().chain(marks).collect::<Vec<_>>().join("-"))
    }

    pub(crate) fn is_of_the_same_work(&self, other: &Self) -> bool {
        self.0.split('-').next() == other.0.split('-').next()
    }

    /// Whether all that it says is still so. It says nothing of a mark that was open.
    pub(crate) fn holds_for(&self, present: &Self) -> bool {
        self.0.split('-').zip(present.0.split('-')).all(|(then, now)| then == now || then == OPEN_MARK)
    }
}

impl Display for Ruling {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Points(points) => points.fmt(f),
            Self::Rubric(ids) => ids.join(" ").fmt(f),
            Self::Signed(text) | Self::File(text) => text.fmt(f),
            Self::Excused => "EX".fmt(f),
            Self::Submitted(time) => shown_time(*time).fmt(f),
        }
    }
}
