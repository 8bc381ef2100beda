//! A file, decoded, and what it is: by `--kind`, else its header, else its extension, else its content.

use std::sync::Arc;

use super::detect::{detect, is_bare_denial};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzle::{Answer, Content, Likeness, Problem, Reading, Role, Shape, Stop};
use crate::core::puzzles::{Kind, Puzzles};
use crate::core::text::{Binary, Finding, Text};
use crate::record::{Record, Status};

const NOT_TEXT: &str = "not-text";
const SOURCE_CODE: &str = "c h cc cpp cxx hpp hh cs java class jar kt scala go rs py pyc ipynb js ts rb pl php swift \
                           m r hs ml lisp sh bat ps1 mk cmake gradle sln vcxproj filters user csproj iml o obj exe \
                           dll so a pdb tex bib css yml yaml toml ini cfg lock pdf";
const SOURCE_NAMES: [&str; 4] = ["makefile", "cmakelists.txt", "license", "dockerfile"];
const MARKUP: &str = "md rst html htm xml json";
const DOCUMENTS: &str = "doc docx odt rtf pages xls xlsx ods ppt pptx png jpg jpeg gif bmp heic svg mp4 mov";
const ARCHIVES: &str = "rar 7z tar gz tgz bz2 xz zst zipx";

/// What a name alone shows to be no puzzle file, whatever it may quote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Foreign {
    SourceOrPdf,
    /// Mostly a README or a project's file, but it could hold an answer.
    Markup,
    /// It might show an answer to a person.
    Document,
    /// Other than a zip.
    Archive,
}

impl Foreign {
    pub fn of(path: &str) -> Option<Self> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
        let is_among =
            |list: &str| extension(&name).is_some_and(|own| list.split_whitespace().any(|known| known == own));
        if SOURCE_NAMES.contains(&name.as_str()) {
            return Some(Self::SourceOrPdf);
        }
        let lists = [
            (SOURCE_CODE, Self::SourceOrPdf),
            (MARKUP, Self::Markup),
            (DOCUMENTS, Self::Document),
            (ARCHIVES, Self::Archive),
        ];
        lists.into_iter().find_map(|(list, foreign)| is_among(list).then_some(foreign))
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::SourceOrPdf | Self::Markup => "source code or a report",
            Self::Document => "a document or a picture",
            Self::Archive => "an archive that is no zip",
        }
    }
}

fn extension(path: &str) -> Option<&str> {
    path.rsplit_once('.').map(|(_, extension)| extension).filter(|extension| !extension.contains(['/', '\\']))
}

pub struct Document {
    /// As a record names it.
    pub input: String,
    pub sha256: Option<String>,
    pub kind: Option<Kind>,
    pub role: Option<Role>,
    /// Or why there is none.
    text: Result<Text, Finding>,
    /// Why it cannot be used, though it may be a puzzle file.
    refusal: Option<Finding>,
    /// The text as its kind read it. `None` where it has no kind, or time ran out.
    reading: Option<Reading>,
    /// Whether time ran out before it was known what this is.
    pub is_undecided: bool,
}

impl Document {
    pub fn new(
        input: String,
        sha256: Option<String>,
        bytes: Vec<u8>,
        forced: Option<Kind>,
        puzzles: &Puzzles,
        budget: &Budget,
    ) -> Self {
        let is_request = extension(&input).is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let text = Text::decode(bytes)
            .map_err(|Binary| Finding::new(NOT_TEXT, "this is not a text file").mend("save it as plain text"));
        let mut document =
            Self { input, sha256, kind: None, role: None, text, refusal: None, reading: None, is_undecided: false };
        match document.text.as_ref().map_or(Ok(None), Kind::from_header) {
            _ if is_request && document.text().is_some_and(asks_for_something) => document.role = Some(Role::Request),
            Err(why) if forced.is_none() && Foreign::of(&document.input).is_none() => document.refusal = Some(why),
            header => document.is_undecided = document.read(forced.or(header.ok().flatten()), puzzles, budget).is_err(),
        }
        document
    }

    /// A file that was refused before it was read.
    pub fn unread(input: String, why: Finding) -> Self {
        let kind = extension(&input).and_then(Kind::from_extension);
        Self {
            input,
            sha256: None,
            kind,
            role: None,
            text: Err(why.clone()),
            refusal: Some(why),
            reading: None,
            is_undecided: false,
        }
    }

    fn read(&mut self, declared: Option<Kind>, puzzles: &Puzzles, budget: &Budget) -> Result<(), OutOfTime> {
        self.kind = declared.or_else(|| extension(&self.input).and_then(Kind::from_extension));
        let text = match (&self.text, self.kind) {
            (Err(why), kind) => {
                self.refusal = kind.map(|_| why.clone());
                return Ok(());
            }
            (Ok(_), None) if Foreign::of(&self.input).is_some() => return Ok(()),
            (Ok(text), _) => text,
        };
        (self.kind, self.reading) = match self.kind {
            Some(kind) => (Some(kind), Some(puzzles.get(kind).read(text, None, budget)?)),
            None => detect(text, puzzles, budget)?.unzip(),
        };
        self.role = self.reading.as_ref().map(Reading::role).or_else(|| is_bare_denial(text).then_some(Role::Answer));
        Ok(())
    }

    /// The problem in it. Only a text that was taken for an answer is read a second time.
    pub fn problem(&self, puzzles: &Puzzles, budget: &Budget) -> Option<Result<Arc<dyn Problem>, Stop>> {
        let (kind, text) = self.puzzle().ok()?;
        let problem = |reading: &Reading| match &reading.content {
            Content::Problem(problem) => Some(problem.clone().map_err(Stop::Refused)),
            Content::Answer(_) => None,
        };
        self.reading.as_ref().and_then(problem).or_else(|| {
            match puzzles.get(kind).read(text, Some(Role::Problem), budget) {
                Ok(reading) => problem(&reading),
                Err(late) => Some(Err(late.into())),
            }
        })
    }

    /// The answer in it to a problem of `kind`, and how like one it is. Only a text that was taken for
    /// something else is read a second time.
    pub fn answer(
        &self,
        kind: Kind,
        puzzles: &Puzzles,
        budget: &Budget,
    ) -> Result<Option<(Arc<dyn Answer>, Likeness)>, OutOfTime> {
        let answer = |reading: &Reading| match &reading.content {
            Content::Answer(answer) => Some((answer.clone(), reading.likeness)),
            Content::Problem(_) => None,
        };
        match (self.reading.as_ref().filter(|_| self.kind == Some(kind)).and_then(answer), self.text()) {
            (None, Some(text)) => Ok(answer(&puzzles.get(kind).read(text, Some(Role::Answer), budget)?)),
            (read, _) => Ok(read),
        }
    }

    pub fn likeness(&self) -> Likeness {
        self.reading.as_ref().map_or(Likeness::None, |reading| reading.likeness)
    }

    /// What pairing goes by. A refused problem has none.
    pub fn shape(&self) -> Option<Shape> {
        match &self.reading.as_ref()?.content {
            Content::Problem(problem) => problem.as_ref().ok().map(|problem| problem.shape()),
            Content::Answer(answer) => Some(answer.shape()),
        }
    }

    /// Lets go of the text and the reading, which may be large, and keeps what a record needs.
    pub fn release(&mut self) {
        (self.text, self.reading) = (Ok(Text::verbatim("")), None);
    }

    pub fn text(&self) -> Option<&Text> {
        self.text.as_ref().ok()
    }

    /// The text, or why there is none.
    pub fn readable(&self) -> Result<&Text, &Finding> {
        self.text.as_ref()
    }

    /// Why it was refused before it was read, if it was.
    pub fn why_unread(&self) -> Option<&Finding> {
        self.text.as_ref().err().filter(|why| why.code != NOT_TEXT)
    }

    /// The kind and the text; else the reason for refusing the file, or `None` if it is no puzzle file.
    pub fn puzzle(&self) -> Result<(Kind, &Text), Option<&Finding>> {
        self.kind.zip(self.text()).filter(|_| self.refusal.is_none()).ok_or(self.refusal.as_ref())
    }

    pub fn record(&self, status: Status, summary: impl Into<String>) -> Record {
        Record {
            sha256: self.sha256.clone(),
            kind: self.kind,
            role: self.role,
            ..Record::new(self.input.clone(), status, summary)
        }
    }

    /// The record of an answer that has not been checked, with what pairing needs to know.
    pub fn unpaired(&self) -> Record {
        let mut record = self.record(Status::Unpaired, "an answer that waits for its problem in the same folder");
        (record.cache.own_kind, record.cache.shape) = (self.kind, Some(self.shape().unwrap_or_default()));
        record
    }
}

/// Any other TOML file is somebody's settings. A table's name may be misspelt, and is then refused.
fn asks_for_something(text: &Text) -> bool {
    text.sample_lines()
        .filter_map(|line| line.text.trim().split(['[', ']', '.', '=', ' ']).find(|word| !word.is_empty()))
        .any(|word| {
            ["generate", "stats"].iter().any(|table| {
                strsim::osa_distance(&word.chars().take(12).collect::<String>().to_lowercase(), table)
                    <= table.len() / 6
            })
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flag_beats_the_header_beats_the_extension_beats_the_content() {
        let kind = |name: &str, content: &str, forced| {
            Document::new(name.to_owned(), None, content.into(), forced, &Puzzles::default(), &Budget::unlimited()).kind
        };
        let board = "2\n0 0\n0 0\n";
        assert_eq!(kind("a.txt", board, None), Some(Kind::OhNo));
        assert_eq!(kind("a.MAZE", board, None), Some(Kind::Maze));
        assert_eq!(kind("a.maze", &format!("kind: 15\n{board}"), None), Some(Kind::Fifteen));
        assert_eq!(kind("a.maze", &format!("kind: 15\n{board}"), Some(Kind::Library)), Some(Kind::Library));
        assert_eq!(kind("src.maze/a.py", board, None), None);
    }

    #[test]
    fn only_a_toml_file_that_asks_for_something_is_a_request() {
        let role = |content: &str| {
            Document::new("a.toml".to_owned(), None, content.into(), None, &Puzzles::default(), &Budget::unlimited())
                .role
        };
        assert_eq!(
            [role("# ten\n[generate]\n"), role("[genrate]\n"), role("stats.maps = 5\n")],
            [Some(Role::Request); 3]
        );
        assert_eq!(role("[package]\nname = 'stats'\n"), None);
    }
}
