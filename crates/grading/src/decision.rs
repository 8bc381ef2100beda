//! What a person decided, and about which version of which work.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use puzzledrop_files::sha256;
use serde::{Deserialize, Serialize};

use crate::id::Id;
use crate::points::Points;

const VERSION_DIGITS: usize = 12;
const NAME_DIGITS: usize = 7;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// The student, as the decision spells them.
    pub id: String,
    /// The name of a part. `None` for the student as a whole.
    pub part: Option<String>,
    /// `None` if it only comments, or undoes what it replaces.
    pub ruling: Option<Ruling>,
    pub comment: String,
    /// Without one, it is about the work that is there when it first applies.
    pub version: Option<Version>,
    /// The [names](Self::name) of the decisions on the same part that no longer count.
    pub replaces: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ruling {
    Points(Points),
    /// Judge the student's file of this name as the answer.
    File(String),
    Excused,
}

/// Stands for the work that a mark is about. It begins with a letter, so that no spreadsheet takes it for a number.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version(pub String);

/// What a new decision on one mark, or on a total, must say in order to stand.
#[derive(Debug, Clone, Default)]
pub struct Basis {
    pub version: Version,
    /// The names of all decisions on it so far.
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

    /// Changes with the ruling or the comment. It is stored, so its form must stay.
    pub(crate) fn fingerprint(&self) -> String {
        let ruling = self.ruling.as_ref().map_or_else(String::new, Ruling::to_string);
        sha256(format!("{ruling}\n{}", self.comment).as_bytes())
    }
}

impl Version {
    pub fn of_hash(hash: &str) -> Self {
        Self(format!("v{}", hash.get(..VERSION_DIGITS).unwrap_or(hash)))
    }
}

impl Display for Ruling {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Points(points) => points.fmt(f),
            Self::File(name) => name.fmt(f),
            Self::Excused => "EX".fmt(f),
        }
    }
}
