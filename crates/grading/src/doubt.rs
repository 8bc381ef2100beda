//! Why a person must look at a submission.

use std::fmt::{self, Display, Formatter};

use puzzledrop_core::text::{counted, listed};
use puzzledrop_runner::build::{Language, MOST_BYTES, MOST_FILES};
use serde::{Deserialize, Serialize};

use crate::points::Points;

const MOST_NAMED_FILES: usize = 4;

/// Files go by the names that the student gave them.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum ReviewReason {
    #[error("not on the roster")]
    NotOnRoster,
    #[error(transparent)]
    Submission(#[from] SubmissionDoubt),
    #[error(transparent)]
    Policy(#[from] PolicyDoubt),
    #[error(transparent)]
    Program(#[from] ProgramDoubt),
    #[error("no answer was found {}", if files.is_empty() { "among the files".into() } else { format!("in {}", first_few(files)) })]
    NoAnswerFound { files: Vec<String> },
    #[error("{file} is an archive of a kind that cannot be opened")]
    UnsupportedArchive { file: String },
    #[error("{file}: {cause}")]
    CannotOpen { file: String, cause: String },
    #[error("{file}: time ran out, which proves nothing")]
    OutOfTime { file: String },
    #[error("{file}: {fault}")]
    OurFault { file: String, fault: String },
    /// The checker gave no score, because it could not tell what the answer is.
    #[error("{file}: {cause}")]
    Unreadable { file: String, cause: String },
    #[error("{} could not be read as an answer", first_few(files))]
    NotReadAsAnswer { files: Vec<String> },
    #[error("{}", match &files[..] { [file] => format!("there are different answers in {file}"), _ => first_few(files) + " are different answers" })]
    DifferentAnswers { files: Vec<String> },
    #[error("{} to another problem than the one that was set", first_few(files) + if files.len() == 1 { " is an answer" } else { " are answers" })]
    AnswersOtherProblem { files: Vec<String> },
    #[error("the answer was right until the problem was changed")]
    RightBeforeTheChange,
    #[error("{file} fits several problems")]
    FitsSeveralProblems { file: String },
    #[error("{file} seems to hold an answer among other text, but not a right one")]
    AnswerAmongOtherText { file: String },
    /// The wrong answer may be only a sample, and the real one may be in the file that was not read.
    #[error("{wrong} is not right, and {unread} could not be read")]
    WrongBesideUnread { wrong: String, unread: String },
    #[error("{file} is a copy of the assignment's {handout}")]
    CopyOfHandout { file: String, handout: String },
    #[error("the answer in {file} is not right, but a word processor may have changed it")]
    WrongInWordProcessor { file: String },
    #[error("only an earlier attempt has an answer, in {}", first_few(files))]
    OnlyInEarlierAttempt { files: Vec<String> },
    /// The answer's parts are none of those in the problem file that the student handed in with it.
    #[error("{file} answers no {part} of {problem_file}")]
    NotOwnParts { file: String, problem_file: String, part: String },
    #[error("{file} has too many faults to tell whether [credit] covers them all")]
    TooManyFaultsForCredit { file: String },
    #[error("the override picks {name}, which is not the name of just one file")]
    UnclearOverride { name: String },
}

/// Why it is not certain what a student handed in.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum SubmissionDoubt {
    #[error("the dates of the attempts cannot be read, so the latest is not known")]
    UnknownLatestAttempt,
    #[error("the time `{0}` is not certain, and may be after the assignment closed")]
    MayBeAfterClosing(String),
    #[error("the work was changed after the assignment closed, and the download holds no earlier version")]
    ChangedAfterClosing,
    #[error("the download's name `{0}` does not tell this student's work from somebody else's")]
    Namesakes(String),
    #[error("the group {0} handed in different submissions")]
    DifferentInGroup(String),
    #[error(
        "others in `{0}` handed in work that counts for this student if that is a team; set `groups` to true or false"
    )]
    MayBeInTeam(String),
    #[error("the course site holds only a draft, which was not submitted")]
    Draft,
    #[error("the course site says that work was submitted, but the download lacks it")]
    NotInDownload,
    #[error("{0} is still being written")]
    BeingWritten(String),
}

impl SubmissionDoubt {
    /// Whether some of the files under it are another student's.
    pub fn mixes_students(&self) -> bool {
        matches!(self, Self::Namesakes(_) | Self::DifferentInGroup(_))
    }
}

/// Why the course's rules and the graders' decisions give no mark.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum PolicyDoubt {
    #[error("marked by hand, out of {0}")]
    MarkedByHand(Points),
    #[error("the course site says that the work is late, but not by how much")]
    LateByUnknownTime,
    #[error("the date of the submission cannot be read, so it may be late")]
    UnreadableTime,
    #[error("the latest attempt is late, but a file of an earlier one was picked, so the penalty is not certain")]
    LateButEarlierAttemptPicked,
    #[error("overridden with `{0}`, but the work has changed since")]
    ChangedSinceOverride(String),
    #[error("the overrides disagree: {}", listed(.0))]
    Disagreement(Vec<String>),
    #[error("the total was set to {0}, but a mark under it has changed since")]
    MarkChangedUnderTotal(String),
    #[error("overridden with {points} of {then}, but the maximum is now {now}")]
    OtherMaximum { points: Points, then: Points, now: Points },
    #[error("overridden with {0}, which is more than the maximum of {1}; `bonus = true` allows that")]
    AboveMaximum(Points, Points),
    #[error("overridden with `{0}`, which may mean the mark or a change to it")]
    Signed(String),
    #[error("the time of the submission has a zone, and the course's zone decides how late it is; set `timezone`")]
    UnknownZone,
}

impl PolicyDoubt {
    /// What a student is told of a doubt about the staff's own decisions.
    pub(crate) const AS_TOLD: &str = "the staff have yet to decide this";
}

/// Why a program gets no mark without a person.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum ProgramDoubt {
    #[error("no C, C++, Java or Python program was found among the files")]
    NoProgram,
    #[error("no folder or source file is named `{0}`, and no program.toml names its kind")]
    NotToldApart(String),
    #[error("the program has over {MOST_FILES} files or {} MiB", MOST_BYTES >> 20)]
    TooLarge,
    #[error("{0}")]
    NotBuilt(String),
    #[error("the program could not be run: {0}")]
    CannotRun(String),
    #[error("the program is written in {0}, which the assignment does not allow")]
    OtherLanguage(Language),
    #[error("no way was found to give the program a problem and get its answer ({0})")]
    WayNotFound(String),
    #[error("a way to call the program was found, but no case passed, so it may be the wrong way")]
    WayScoresNothing,
    #[error("the program answers only problems of size {0}")]
    OneSizeOnly(usize),
    #[error("the program gave no readable answer to any case, so it may have been called wrongly ({0})")]
    NeverAnswered(String),
    #[error("the program gave the same answer to every case, so it may not have read them")]
    AlwaysTheSame,
    #[error("the program may have read its own {0} in place of the cases")]
    MayReadOwnFile(String),
    #[error("the program's output for {} could not be read; the other cases earn {least}", counted(*.cases, "case"))]
    NotUnderstood { cases: usize, least: Points },
    #[error("the student's own files earn {0}, which is more than the mended ones do")]
    BetterThanMended(Points),
}

impl ReviewReason {
    /// Whether the work only awaits its mark by hand, and nothing is in doubt.
    pub fn is_hand_mark(&self) -> bool {
        matches!(self, Self::Policy(PolicyDoubt::MarkedByHand(_)))
    }

    /// The same for all reasons that differ only in the files that they name.
    pub fn cause(&self) -> String {
        // What a program does in its own way needs a look of its own.
        if let Self::Program(doubt) = self {
            return doubt.to_string();
        }
        let debug = format!("{self:?}");
        debug[..debug.find(|c: char| !c.is_alphabetic() && c != '(').unwrap_or(debug.len())].to_owned()
    }

    /// The reason without the staff's rulings and settings.
    pub fn for_student(&self) -> String {
        use PolicyDoubt::{LateByUnknownTime, MarkedByHand, UnreadableTime};
        match self {
            Self::Policy(MarkedByHand(_) | LateByUnknownTime | UnreadableTime) => self.to_string(),
            Self::Policy(_) | Self::Submission(SubmissionDoubt::MayBeInTeam(_)) => PolicyDoubt::AS_TOLD.to_owned(),
            _ => self.to_string(),
        }
    }

    /// The files that a person should look at, by their names in the student's list of files.
    pub fn files(&self) -> Vec<&str> {
        match self {
            Self::NotOnRoster
            | Self::Submission(_)
            | Self::Policy(_)
            | Self::Program(_)
            | Self::RightBeforeTheChange
            | Self::UnclearOverride { .. } => Vec::new(),
            Self::NoAnswerFound { files }
            | Self::NotReadAsAnswer { files }
            | Self::DifferentAnswers { files }
            | Self::AnswersOtherProblem { files }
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

impl Review {
    pub fn for_student(&self) -> String {
        self.about() + &self.reason.for_student()
    }

    fn about(&self) -> String {
        if self.problems.is_empty() { String::new() } else { format!("{}: ", self.problems.join(", ")) }
    }

    pub(crate) fn of_student(reason: impl Into<ReviewReason>) -> Self {
        Self { reason: reason.into(), problems: Vec::new() }
    }
}

impl Display for Review {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.about(), self.reason)
    }
}
