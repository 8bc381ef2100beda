//! Why a person must look at a submission.

use std::fmt::{self, Display, Formatter};

use puzzledrop_core::text::listed;
use serde::{Deserialize, Serialize};

use super::policy::PolicyDoubt;
use super::programs::ProgramDoubt;
use super::submissions::SubmissionDoubt;

const MOST_NAMED_FILES: usize = 4;

/// Files go by the names that the student gave them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReviewReason {
    NotOnRoster,
    Submission(SubmissionDoubt),
    Policy(PolicyDoubt),
    Program(ProgramDoubt),
    NoAnswerFound {
        files: Vec<String>,
    },
    UnsupportedArchive {
        file: String,
    },
    CannotOpen {
        file: String,
        cause: String,
    },
    OutOfTime {
        file: String,
    },
    OurFault {
        file: String,
        fault: String,
    },
    /// The checker gave no score, because it could not tell what the answer is.
    Unreadable {
        file: String,
        cause: String,
    },
    NotReadAsAnswer {
        files: Vec<String>,
    },
    DifferentAnswers {
        files: Vec<String>,
    },
    FitsSeveralProblems {
        file: String,
    },
    AnswerAmongOtherText {
        file: String,
    },
    /// The wrong answer may be only a sample, and the real one may be in the file that was not read.
    WrongBesideUnread {
        wrong: String,
        unread: String,
    },
    CopyOfHandout {
        file: String,
        handout: String,
    },
    /// A word processor may have changed the blanks, the dashes or the lines of a right answer.
    WrongInWordProcessor {
        file: String,
    },
    OnlyInEarlierAttempt {
        files: Vec<String>,
    },
    /// The answer's parts are none of those in the problem file that the student handed in with it.
    NotOwnParts {
        file: String,
        problem_file: String,
        part: String,
    },
    /// It cannot be told whether all of the answer's faults are among those that keep a share of the points.
    TooManyFaultsForCredit {
        file: String,
    },
    /// The name in an override matches no file, or several.
    UnclearOverride {
        name: String,
    },
}

impl ReviewReason {
    /// The files that a person should look at, by their names in the student's list of files.
    pub fn files(&self) -> Vec<&str> {
        match self {
            Self::NotOnRoster
            | Self::Submission(_)
            | Self::Policy(_)
            | Self::Program(_)
            | Self::UnclearOverride { .. } => Vec::new(),
            Self::NoAnswerFound { files }
            | Self::NotReadAsAnswer { files }
            | Self::DifferentAnswers { files }
            | Self::OnlyInEarlierAttempt { files } => files.iter().map(String::as_str).collect(),
            Self::UnsupportedArchive { file }
            | Self::CannotOpen { file, .. }
            | Self::OutOfTime { file }
            | Self::OurFault { file, .. }
            | Self::Unreadable { file, .. }
            | Self::FitsSeveralProblems { file }
            | Self::CopyOfHandout { file, .. }
            | Self::WrongInWordProcessor { file }
            | Self::TooManyFaultsForCredit { file }
            | Self::AnswerAmongOtherText { file } => vec![file],
            Self::NotOwnParts { file, problem_file, .. } => vec![file, problem_file],
            Self::WrongBesideUnread { wrong, unread } => vec![wrong, unread],
        }
    }
}

impl Display for ReviewReason {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotOnRoster => write!(f, "not on the roster"),
            Self::Submission(doubt) => doubt.fmt(f),
            Self::Policy(doubt) => doubt.fmt(f),
            Self::Program(doubt) => doubt.fmt(f),
            Self::NoAnswerFound { files } if files.is_empty() => write!(f, "no answer was found among the files"),
            Self::NoAnswerFound { files } => write!(f, "no answer was found in {}", first_few(files)),
            Self::UnsupportedArchive { file } => write!(f, "{file} is an archive of a kind that cannot be opened"),
            Self::CannotOpen { file, cause } | Self::Unreadable { file, cause } => write!(f, "{file}: {cause}"),
            Self::OutOfTime { file } => write!(f, "{file}: time ran out, which proves nothing"),
            Self::OurFault { file, fault } => write!(f, "{file}: {fault}"),
            Self::NotReadAsAnswer { files } => write!(f, "{} could not be read as an answer", first_few(files)),
            Self::DifferentAnswers { files } if files.len() == 1 => {
                write!(f, "there are different answers in {}", files[0])
            }
            Self::DifferentAnswers { files } => write!(f, "{} are different answers", first_few(files)),
            Self::FitsSeveralProblems { file } => write!(f, "{file} fits several problems"),
            Self::AnswerAmongOtherText { file } => {
                write!(f, "{file} seems to hold an answer among other text, but not a right one")
            }
            Self::WrongBesideUnread { wrong, unread } => {
                write!(f, "{wrong} is not right, and {unread} could not be read")
            }
            Self::CopyOfHandout { file, handout } => write!(f, "{file} is a copy of the assignment's {handout}"),
            Self::WrongInWordProcessor { file } => {
                write!(f, "the answer in {file} is not right, but a word processor may have changed it")
            }
            Self::OnlyInEarlierAttempt { files } => {
                write!(f, "only an earlier attempt has an answer, in {}", first_few(files))
            }
            Self::NotOwnParts { file, problem_file, part } => write!(f, "{file} answers no {part} of {problem_file}"),
            Self::TooManyFaultsForCredit { file } => {
                write!(f, "{file} has too many faults to tell whether [credit] covers them all")
            }
            Self::UnclearOverride { name } => {
                write!(f, "the override picks {name}, which is not the name of just one file")
            }
        }
    }
}

fn first_few(files: &[String]) -> String {
    let (named, rest) = files.split_at(files.len().min(MOST_NAMED_FILES));
    listed(named.iter().cloned().chain((!rest.is_empty()).then(|| format!("{} more", rest.len()))))
}

/// One reason, and the problems whose marks wait for it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Review {
    pub reason: ReviewReason,
    /// Empty if the reason is about the student, and not about a problem.
    pub problems: Vec<String>,
}

impl Display for Review {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.problems.is_empty() {
            write!(f, "{}: ", self.problems.join(", "))?;
        }
        self.reason.fmt(f)
    }
}
