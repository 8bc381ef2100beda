//! A decoded file, read once. Its kind comes from `--kind`, else its header, else its extension, else its content.

use std::sync::Arc;

use super::detect::{detect, is_bare_denial};
use super::other_file::extension;
use super::{JobOptions, OtherFile, Source, merge_conflict};
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Answer, Content, Likeness, Problem, Reading, Role, Shape, Stop};
use crate::puzzles::{Kind, Puzzles};
use crate::text::{Binary, Finding, Line, Sort, Text};

const NOT_TEXT: &str = "not-text";
/// So much of a text decides whether it is prose.
const SAMPLE_BYTES: usize = 256 << 10;

/// An answer, and how much its text looks like one of that kind.
type ReadAnswer = (Arc<dyn Answer>, Likeness);

pub struct Document {
    /// The file's name, as it is shown to people.
    pub input: String,
    pub sha256: Option<String>,
    pub kind: Option<Kind>,
    pub role: Option<Role>,
    /// The text, or why there is none.
    text: Result<Text, Finding>,
    /// Why it cannot be used, though it may be a puzzle file.
    refusal: Option<Finding>,
    /// Where the markers of a merge conflict begin. Nothing in such a file is solved or judged.
    conflict: Option<Finding>,
    /// The text as its kind read it. `None` where it has no kind, or time ran out.
    reading: Option<Reading>,
    /// Whether time ran out before it was known what this is.
    pub is_undecided: bool,
}

impl Document {
    pub fn new(input: String, sha256: Option<String>, bytes: Vec<u8>, options: &JobOptions, budget: &Budget) -> Self {
        let is_request = extension(&input).is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let text = Text::decode(bytes)
            .map_err(|Binary| Finding::new(NOT_TEXT, "this is not a text file").hint("save it as plain text"));
        let (forced, puzzles, conflict) =
            (options.kind, &options.puzzles, text.as_ref().ok().and_then(merge_conflict::find));
        let mut document = Self {
            input,
            sha256,
            kind: None,
            role: None,
            text,
            refusal: None,
            conflict,
            reading: None,
            is_undecided: false,
        };
        match document.text.as_ref().map_or(Ok(None), Kind::from_header) {
            _ if is_request && document.text().is_some_and(is_request_text) => document.role = Some(Role::Request),
            Err(why) if forced.is_none() && OtherFile::of(&document.input).is_none() => document.refusal = Some(why),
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
            conflict: None,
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
            (Ok(_), None) if OtherFile::never_a_puzzle(&self.input).is_some() => return Ok(()),
            (Ok(text), _) => text,
        };
        (self.kind, self.reading) = match self.kind {
            Some(kind) => (Some(kind), Some(puzzles.get(kind).read(text, None, budget)?)),
            None if OtherFile::of(&self.input) == Some(OtherFile::Json) => match detect(text, puzzles, budget)? {
                Some((kind, reading)) if reading.likeness >= Likeness::Sound => (Some(kind), Some(reading)),
                _ => return Ok(()),
            },
            None => detect(text, puzzles, budget)?.unzip(),
        };
        self.role = match &self.reading {
            Some(reading) => Some(reading.role()),
            None => is_bare_denial(text, budget)?.then_some(Role::Answer),
        };
        Ok(())
    }

    /// The problem in it. Only a text that was taken for an answer is read a second time.
    pub fn problem(&self, puzzles: &Puzzles, budget: &Budget) -> Option<Result<Arc<dyn Problem>, Stop>> {
        let (kind, text) = self.puzzle().ok()?;
        if let Some(conflict) = &self.conflict {
            return Some(Err(conflict.clone().into()));
        }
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
    pub fn answer(&self, kind: Kind, puzzles: &Puzzles, budget: &Budget) -> Result<Option<ReadAnswer>, OutOfTime> {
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
            Content::Problem(problem) => {
                problem.as_ref().ok().filter(|_| self.conflict.is_none()).map(|problem| problem.shape())
            }
            Content::Answer(answer) => Some(answer.shape()),
        }
    }

    /// See [`Problem::weight`].
    pub fn weight(&self) -> u64 {
        match self.reading.as_ref().map(|reading| &reading.content) {
            Some(Content::Problem(Ok(problem))) => problem.weight(),
            _ => 0,
        }
    }

    /// Frees the text and the reading, which may be large.
    pub fn release(&mut self) {
        (self.text, self.reading) = (Ok(Text::verbatim("")), None);
    }

    pub fn text(&self) -> Option<&Text> {
        self.text.as_ref().ok()
    }

    /// The text, or why it cannot be judged as an answer.
    pub fn readable(&self) -> Result<&Text, &Finding> {
        self.conflict.as_ref().map_or(self.text.as_ref(), Err)
    }

    /// Why it was refused before it was read, if it was.
    pub fn why_unread(&self) -> Option<&Finding> {
        self.text.as_ref().err().filter(|why| why.code != NOT_TEXT)
    }

    /// The kind and the text; else the reason for refusing the file, or `None` if it is no puzzle file.
    pub fn puzzle(&self) -> Result<(Kind, &Text), Option<&Finding>> {
        self.kind.zip(self.text()).filter(|_| self.refusal.is_none()).ok_or(self.refusal.as_ref())
    }

    pub fn source(&self) -> Source {
        Source { input: self.input.clone(), sha256: self.sha256.clone() }
    }

    /// Whether over two thirds of the text is words, so that it cannot be data that we failed to read.
    pub fn is_prose(&self) -> bool {
        let Some(text) = self.text() else { return false };
        let start = text.first_part(SAMPLE_BYTES);
        let (mut words, mut data) = (0, 0);
        for segment in start.as_ref().unwrap_or(text).lines().flat_map(Line::segments) {
            let tokens = segment.text.split_whitespace().count();
            match segment.sort {
                Sort::Label | Sort::Prose => words += tokens,
                Sort::Values | Sort::Drawing => data += tokens,
            }
        }
        words > 2 * data
    }
}

/// Whether a TOML file has a request's table. A near miss counts, so that the misspelling gets an error.
fn is_request_text(text: &Text) -> bool {
    text.lines().filter_map(|line| line.text.trim().split(['[', ']', '.', '=', ' ']).find(|word| !word.is_empty())).any(
        |word| {
            ["generate", "stats"].iter().any(|table| {
                strsim::osa_distance(&word.chars().take(12).collect::<String>().to_lowercase(), table)
                    <= table.len() / 6
            })
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flag_beats_the_header_beats_the_extension_beats_the_content() {
        let kind = |name: &str, content: &str, forced| {
            Document::new(
                name.to_owned(),
                None,
                content.into(),
                &JobOptions::default().with_kind(forced),
                &Budget::unlimited(),
            )
            .kind
        };
        let board = "2\n0 0\n0 0\n";
        assert_eq!(kind("a.txt", board, None), Some(Kind::OhNo));
        assert_eq!(kind("a.MAZE", board, None), Some(Kind::Maze));
        assert_eq!(kind("a.maze", &format!("kind: 15\n{board}"), None), Some(Kind::Fifteen));
        assert_eq!(kind("a.maze", &format!("kind: 15\n{board}"), Some(Kind::Library)), Some(Kind::Library));
        assert_eq!(kind("src.maze/a.py", board, None), None);
    }

    #[test]
    fn a_file_whose_reading_ran_out_of_time_is_undecided_in_every_job() {
        use crate::job::{self, Outcome, ProblemFile};
        use crate::puzzle::Terms;

        let (options, budget) = (JobOptions::default(), Budget::unlimited());
        let read = |content: &str| Document::new("a.txt".to_owned(), None, content.into(), &options, &budget);
        let problem = ProblemFile::read(&read("2\n0 0\n0 0\n"), &options, &budget).ok();
        let late = Document { is_undecided: true, ..read("") };
        assert!(problem.is_some());
        for outcome in [
            job::solve(&late, &options, &budget),
            job::check(&late, None, &options, &Terms::open(&budget)),
            job::check(&late, problem.as_ref(), &options, &Terms::open(&budget)),
        ] {
            assert!(matches!(outcome, Outcome::Undecided { .. }));
        }
    }

    #[test]
    fn only_a_toml_file_that_is_request_text_is_a_request() {
        let role = |content: &str| {
            Document::new("a.toml".to_owned(), None, content.into(), &JobOptions::default(), &Budget::unlimited()).role
        };
        assert_eq!(
            [role("# ten\n[generate]\n"), role("[genrate]\n"), role("stats.maps = 5\n")],
            [Some(Role::Request); 3]
        );
        assert_eq!(role("[package]\nname = 'stats'\n"), None);
    }
}
