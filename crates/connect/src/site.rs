//! What an adapter tells about a site, and does on it.

use jiff::Timestamp;
use puzzledrop_core::budget::Budget;
use puzzledrop_files::sha256;
use puzzledrop_grading::SubmissionDoubt;

/// A sentence for the user. It never holds the token.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SiteError(pub String);

pub type Result<T> = std::result::Result<T, SiteError>;

pub trait Site: Send + Sync {
    /// Everybody, or an error. Nothing is ever left out for a failure.
    fn roll(&self, budget: &Budget) -> Result<Roll>;

    /// Differs whenever work has been handed in since that time. It takes few requests.
    fn activity(&self, since: Timestamp, budget: &Budget) -> Result<String>;

    /// At most `size` bytes and one more.
    fn download(&self, url: &str, size: u64, budget: &Budget) -> Result<Vec<u8>>;

    /// What the site holds for the student at this moment.
    fn standing(&self, entry: &Entry, budget: &Budget) -> Result<Standing>;

    /// Sets the grade, and adds the page if there is one. It keeps all that a person has put there.
    fn send(&self, entry: &Entry, grade: f64, page: Option<&Page>, budget: &Budget) -> Result<()>;

    /// Adds a comment that only the student or the team reads, unless one has the `mark` in it already.
    fn comment_once(&self, entry: &Entry, mark: &str, text: &str, budget: &Budget) -> Result<()>;
}

pub struct Roll {
    pub entries: Vec<Entry>,
    pub due: Option<Timestamp>,
    pub closes: Option<Timestamp>,
    /// The site's full marks, or why it cannot be given points.
    pub maximum: std::result::Result<f64, &'static str>,
    pub takes_off_for_lateness: bool,
    /// Whether a grade for one member is a grade for all of the team.
    pub grades_whole_teams: bool,
    /// Why students would not see early feedback.
    pub hides_comments: Option<&'static str>,
}

/// One student.
#[derive(Default)]
pub struct Entry {
    pub(crate) user: u64,
    /// The user's number, unless marking is blind.
    pub id: String,
    pub(crate) name: String,
    pub(crate) team: Option<String>,
    pub(crate) work: Option<Work>,
    /// Their own dates, where these differ from everybody's.
    pub(crate) due: Option<Timestamp>,
    pub(crate) closes: Option<Timestamp>,
    pub(crate) is_excused: bool,
    pub(crate) doubt: Option<SubmissionDoubt>,
}

#[derive(Clone)]
pub(crate) struct Work {
    pub id: u64,
    pub attempt: i64,
    pub time: Timestamp,
    pub files: Vec<RemoteFile>,
    /// What was typed into the site's form, as HTML.
    pub typed: Option<String>,
}

#[derive(Clone)]
pub(crate) struct RemoteFile {
    pub name: String,
    /// Without what the site adds to a name that came before.
    pub matched_name: String,
    pub url: String,
    pub size: u64,
    /// Differs for any other file, and for a file that replaces this one.
    pub identity: String,
}

#[derive(Default)]
pub struct Standing {
    pub(crate) grade: Option<f64>,
    /// The marks of our pages that are there. `None` if feedback exists that the site will not show us.
    pub(crate) pages: Option<Vec<String>>,
    /// When the grade or the feedback was last saved.
    pub(crate) saved: Option<i64>,
    pub(crate) takes_no_feedback: bool,
    /// Why the API cannot change the grade.
    pub(crate) frozen: Option<&'static str>,
    pub(crate) is_excused: bool,
}

/// A student's feedback, in both forms.
pub struct Page {
    pub html: String,
    pub text: String,
}

impl Page {
    const PREFIX: &str = "puzzledrop-feedback-";
    const DIGITS: usize = 10;

    /// It stands in the file's name, so the site itself tells whether a page has been sent.
    pub(crate) fn mark(&self) -> String {
        format!("{}{}", Self::PREFIX, &sha256(self.text.as_bytes())[..Self::DIGITS])
    }

    pub(crate) fn file_name(&self) -> String {
        self.mark() + ".html"
    }

    pub(crate) fn marks_in(text: &str) -> impl Iterator<Item = String> {
        let marks =
            text.match_indices(Self::PREFIX).filter_map(|(at, _)| text.get(at..at + Self::PREFIX.len() + Self::DIGITS));
        marks.map(str::to_owned)
    }
}

impl Entry {
    pub(crate) fn attempt(&self) -> Option<i64> {
        self.work.as_ref().map(|work| work.attempt)
    }

    /// Stands for the work that is there now. `None` if there is none, or it is in doubt.
    pub fn work_mark(&self) -> Option<String> {
        let work = self.work.as_ref().filter(|_| self.doubt.is_none())?;
        let files: Vec<&str> = work.files.iter().map(|file| file.identity.as_str()).collect();
        Some(format!("ref. {}", &sha256(format!("{} {} {files:?}", work.id, work.time).as_bytes())[..10]))
    }
}
