//! What is kept of a file once its text and its solution have been dropped.

use serde::{Deserialize, Serialize};

use super::{Document, Outcome};
use crate::puzzle::{Convention, PartResult, Role, Score, Shape, Slip, Verdict, display_as_serialized};
use crate::puzzles::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Solved,
    Unsolvable,
    Checked,
    Generated,
    Unpaired,
    Unknown,
    Rejected,
    Undecided,
    Failed,
}

display_as_serialized!(Status);

impl Status {
    pub fn needs_a_person(self) -> bool {
        matches!(self, Self::Unpaired | Self::Rejected | Self::Undecided | Self::Failed)
    }

    /// Whether a second try on the same input would end the same way.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Undecided | Self::Failed)
    }
}

/// A file, by its name and its content.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub input: String,
    pub sha256: Option<String>,
}

/// It holds what pairing, the cross-check and the index need, and little more: a daemon keeps one for each file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub input: String,
    pub sha256: Option<String>,
    /// For a checked answer, this is the kind of its problem.
    pub kind: Option<Kind>,
    /// The kind that the file itself shows. A bare "No solution." has none.
    pub own_kind: Option<Kind>,
    pub role: Option<Role>,
    /// A refused problem has none.
    pub shape: Option<Shape>,
    pub status: Status,
    pub headline: String,
    /// The problem that an answer was paired with.
    pub problem: Option<Source>,
    pub verdict: Option<Verdict>,
    pub score: Option<Score>,
    pub conventions: Vec<Convention>,
    pub slips: Vec<Slip>,
    #[serde(default)]
    pub caveats: Vec<String>,
    pub parts: Vec<PartResult>,
}

impl Summary {
    /// For a file of which nothing is known but its name and its hash.
    pub fn bare(Source { input, sha256 }: Source, status: Status, headline: String) -> Self {
        Self {
            input,
            sha256,
            kind: None,
            own_kind: None,
            role: None,
            shape: None,
            status,
            headline,
            problem: None,
            verdict: None,
            score: None,
            conventions: Vec::new(),
            slips: Vec::new(),
            caveats: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// For a file that has been read, but not yet solved or checked. That is enough for pairing.
    pub fn identify(document: &Document) -> Self {
        Self {
            kind: document.kind,
            own_kind: document.kind,
            role: document.role,
            shape: document.shape(),
            ..Self::bare(document.source(), Status::Unpaired, String::new())
        }
    }

    pub fn new(document: &Document, outcome: &Outcome) -> Self {
        let known = Self { headline: outcome.headline(document), ..Self::identify(document) };
        match outcome {
            Outcome::Solved { shape, solution } => {
                let status = if solution.is_solvable() { Status::Solved } else { Status::Unsolvable };
                Self { status, role: Some(Role::Problem), shape: Some(shape.clone()), ..known }
            }
            Outcome::Checked(checked) => Self {
                status: Status::Checked,
                kind: Some(checked.kind),
                role: Some(Role::Answer),
                problem: checked.problem.clone(),
                verdict: Some(checked.judgement.verdict()),
                score: checked.judgement.score,
                conventions: checked.judgement.conventions.clone(),
                slips: checked.judgement.slips.clone(),
                caveats: checked.judgement.caveats.clone(),
                parts: checked.judgement.parts.clone(),
                ..known
            },
            Outcome::Unpaired => Self { status: Status::Unpaired, role: Some(Role::Answer), ..known },
            Outcome::Unknown(_) => Self { status: Status::Unknown, ..known },
            Outcome::Rejected { role, .. } => Self { status: Status::Rejected, role: *role, shape: None, ..known },
            Outcome::Undecided { role, .. } => Self { status: Status::Undecided, role: *role, ..known },
        }
    }

    pub fn source(&self) -> Source {
        Source { input: self.input.clone(), sha256: self.sha256.clone() }
    }

    /// The verdict where there is one, else the status.
    pub fn label(&self) -> String {
        self.verdict.map_or_else(|| self.status.to_string(), |verdict| verdict.to_string())
    }
}
