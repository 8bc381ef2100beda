//! What became of a file.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Checked, Document, JobOptions, OtherFile};
use crate::puzzle::{Role, Shape, Solution};
use crate::text::{Finding, Text, printable};

pub enum Outcome {
    /// A problem has its solution, or a proof that there is none.
    Solved {
        shape: Shape,
        solution: Box<dyn Solution>,
    },
    Checked(Box<Checked>),
    /// An answer cannot be checked without its problem.
    Unpaired,
    /// It is no puzzle file, for the reason given.
    Unknown(&'static str),
    /// It is broken, or past a limit.
    Rejected {
        role: Option<Role>,
        why: Finding,
    },
    /// Time ran out, which proves nothing about the file.
    Undecided {
        role: Option<Role>,
        time_limit: Duration,
    },
}

impl Outcome {
    pub fn rejected(document: &Document, why: Finding) -> Self {
        Self::Rejected { role: document.role, why }
    }

    pub fn undecided(role: Option<Role>, options: &JobOptions) -> Self {
        Self::Undecided { role, time_limit: options.time_limit }
    }

    /// For a document in which no puzzle was read. It is rejected if it should have held one.
    pub fn without_puzzle(document: &Document) -> Self {
        if let Err(Some(why)) = document.puzzle() {
            return Self::rejected(document, why.clone());
        }
        Self::Unknown(match (OtherFile::of(&document.input), document.text()) {
            (Some(other_file), _) => other_file.noun(),
            (None, None) => "not text",
            (None, Some(text)) if text.body().trim().is_empty() => "it is empty",
            (None, Some(_)) => "its content is of no kind that we know",
        })
    }

    /// One line for people.
    pub fn headline(&self, document: &Document) -> String {
        match self {
            Self::Solved { solution, .. } => solution.summary(),
            Self::Checked(checked) => checked.judgement.summary.clone(),
            Self::Unpaired => "an answer that waits for its problem in the same folder".to_owned(),
            Self::Unknown(why) => format!("no puzzle file: {why}"),
            Self::Rejected { why, .. } => Located::new(why, document.text()).brief(),
            Self::Undecided { time_limit, .. } => {
                format!("time ran out after {} s, which proves nothing", time_limit.as_secs_f64())
            }
        }
    }

    pub fn findings(&self, document: &Document) -> Vec<Located> {
        let findings = match self {
            Self::Checked(checked) => checked.judgement.findings.as_slice(),
            Self::Rejected { why, .. } => std::slice::from_ref(why),
            _ => &[],
        };
        findings.iter().map(|finding| Located::new(finding, document.text())).collect()
    }

    /// The whole text for people, safe to print: an answer's report, or why there is no result.
    pub fn report(&self, document: &Document) -> String {
        let (name, headline) = (printable(&document.input), self.headline(document));
        match self {
            Self::Checked(checked) => checked.report(document),
            Self::Rejected { why, .. } => format!("{name}\n{}", why.render(document.text())),
            Self::Solved { .. } => format!("{name}: {}\n", printable(&headline)),
            _ => format!("{name}\nerror: {}\n", printable(&headline)),
        }
    }
}

/// A finding with its line and column, which can be shown after the text has been dropped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Located {
    pub code: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: String,
    #[serde(rename = "mend")]
    pub hint: Option<String>,
}

impl Located {
    pub fn new(finding: &Finding, text: Option<&Text>) -> Self {
        let position = text.zip(finding.span).map(|(text, span)| text.position(span.start));
        let (line, column) = position.map(|position| (position.line, position.column)).unzip();
        let (code, message, hint) = (finding.code.to_owned(), finding.message.clone(), finding.hint.clone());
        Self { code, line, column, message, hint }
    }

    /// The message, after its line if it has one.
    pub fn brief(&self) -> String {
        self.line.map_or_else(|| self.message.clone(), |line| format!("line {line}: {}", self.message))
    }
}
