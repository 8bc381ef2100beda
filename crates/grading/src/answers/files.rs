//! Going through one student's files, and finding in each what may be an answer.

use std::collections::HashSet;
use std::sync::Arc;

use puzzledrop_core::budget::OutOfTime;
use puzzledrop_core::job::{self, Document, OtherFile};
use puzzledrop_core::puzzle::Role;
use puzzledrop_core::text::to_string;
use puzzledrop_files::{Item, ReadError};

use super::candidate::{Bearing, Candidate, Location};
use super::clutter;
use super::marker::Marker;
use super::matching::{Match, Tie};
use crate::class::{Content, Origin, SubmittedFile};
use crate::content_hash::content_hash;
use crate::doubt::ReviewReason;

/// So much of a student's text stays in memory between matching and judging. The rest is read again.
const KEPT_BYTES: usize = 512 << 10;
/// A larger source file is generated, and is not searched for an answer.
const SEARCHED_SOURCE_BYTES: u64 = 128 << 10;
const HANDOUT: Bearing = Bearing::PassedOver("a copy of a file of the assignment");
const BUILD_OUTPUT: Bearing = Bearing::PassedOver("the output of a build");

pub struct File {
    pub item: Item,
    pub name: String,
    matched_name: String,
    pub origin: Origin,
    /// A plain file is one candidate. A document has one for each part that may bear on a mark.
    pub candidates: Vec<Candidate>,
}

/// The problems that a student chose, where an assignment asks for that.
#[derive(Default)]
pub struct OwnProblems {
    /// The first file that holds any.
    pub file: Option<String>,
    pub part_keys: HashSet<String>,
}

/// Reads the files of one student.
pub struct Examiner<'e> {
    marker: &'e Marker<'e>,
    kept_bytes: usize,
    pub own_problems: OwnProblems,
}

impl<'e> Examiner<'e> {
    pub fn new(marker: &'e Marker<'e>) -> Self {
        Self { marker, kept_bytes: 0, own_problems: OwnProblems::default() }
    }

    /// `item` is the submitted file itself, or one of the files in it if it is an archive.
    pub fn examine(&mut self, submitted: &SubmittedFile, item: Item) -> Result<File, ReadError> {
        let inside = item.path.strip(&submitted.item.path).unwrap_or_default();
        let within = |name: &str| if inside.is_root() { name.to_owned() } else { format!("{name}/{inside}") };
        let name =
            Some(within(&submitted.name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "the folder".to_owned());
        let matched_name = within(&submitted.matched_name);
        let mut file = File { item, name, matched_name, origin: submitted.origin, candidates: Vec::new() };
        file.candidates = match job::contained(|| self.candidates(&file, &submitted.content)) {
            Ok(Ok(candidates)) => candidates,
            Ok(Err(ReadError::Refused(why))) => vec![self.whole(&file, refused(&file, why.message))],
            Ok(Err(ReadError::Interrupted)) if self.marker.is_out_of_time() => {
                vec![self.whole(&file, Bearing::Unopened(ReviewReason::OutOfTime { file: file.name.clone() }))]
            }
            Ok(Err(unsettled)) => return Err(unsettled),
            Err(fault) => {
                vec![self.whole(&file, Bearing::Unopened(ReviewReason::OurFault { file: file.name.clone(), fault }))]
            }
        };
        Ok(file)
    }

    fn candidates(&mut self, file: &File, content: &Content) -> Result<Vec<Candidate>, ReadError> {
        self.marker.budget.check()?;
        let bearing = match (content, OtherFile::never_a_puzzle(&file.name)) {
            (Content::Receipt, _) => Bearing::PassedOver("the course site's receipt"),
            (Content::TypedText(text), _) => {
                return Ok(vec![self.read(
                    file,
                    file.name.clone(),
                    Location::Typed((&**text).into()),
                    text.clone().into(),
                )]);
            }
            (Content::TypedPage, _) => return self.in_document(file),
            _ if self.marker.assignment.parts.problems().is_empty() => {
                Bearing::PassedOver("it lies outside the program, or the grader replaced it")
            }
            _ if clutter::is_among_tools_files(&file.name) => return Ok(vec![self.among_tools_files(file)?]),
            (_, None) => return Ok(vec![self.plain(file)?]),
            (_, Some(OtherFile::ReadableDocument)) => return self.in_document(file),
            (_, Some(OtherFile::OpaqueDocument)) => return Ok(vec![self.opaque(file, Bearing::Unread(None))?]),
            (_, Some(OtherFile::Archive)) => {
                let reason = ReviewReason::UnsupportedArchive { file: file.name.clone() };
                return Ok(vec![self.opaque(file, Bearing::Unopened(reason))?]);
            }
            (_, Some(OtherFile::Markup)) if !self.marker.assignment.pointed_to(&file.matched_name).is_empty() => {
                return Ok(vec![self.plain(file)?]);
            }
            (_, Some(sort)) => return Ok(vec![self.source_code(file, sort)?]),
        };
        Ok(vec![self.whole(file, bearing)])
    }

    /// The candidate for a file whose content has not been looked at.
    fn whole(&self, file: &File, bearing: Bearing) -> Candidate {
        Candidate {
            file: file.name.clone(),
            path: file.item.path.to_string(),
            label: file.name.clone(),
            origin: file.origin,
            location: Location::File(file.item.clone()),
            bearing,
            named: self.marker.assignment.pointed_to(&file.matched_name),
            chosen: self.marker.assignment.chosen(&file.matched_name),
            attempted: Vec::new(),
            portions: Vec::new(),
            content_hash: format!("{} {}", file.name, file.item.size),
            kept: None,
        }
    }

    fn opaque(&self, file: &File, bearing: Bearing) -> Result<Candidate, ReadError> {
        let content_hash = file.item.hash()?;
        let bearing = if self.marker.handouts.has(&content_hash) { HANDOUT } else { bearing };
        Ok(Candidate { content_hash, ..self.whole(file, bearing) })
    }

    fn plain(&mut self, file: &File) -> Result<Candidate, ReadError> {
        if file.item.size > self.marker.most_answer_bytes && file.item.is_within_limit() {
            let cause =
                format!("it has over {} MiB, which is far more than an answer", self.marker.most_answer_bytes >> 20);
            return Ok(
                self.whole(file, Bearing::Unread(Some(ReviewReason::CannotOpen { file: file.name.clone(), cause })))
            );
        }
        let bytes = file.item.read()?;
        if clutter::is_program(&bytes) {
            return Ok(self.whole(file, Bearing::PassedOver("a compiled program")));
        }
        Ok(self.read(file, file.name.clone(), Location::File(file.item.clone()), bytes))
    }

    /// Source code is no answer, but a comment or a LaTeX report may quote one.
    fn source_code(&mut self, file: &File, sort: OtherFile) -> Result<Candidate, ReadError> {
        let may_hold_data = clutter::may_hold_data(&file.name);
        let passed_over =
            self.whole(file, if may_hold_data { Bearing::Unread(None) } else { Bearing::PassedOver(sort.noun()) });
        let bytes = match (file.item.size <= SEARCHED_SOURCE_BYTES).then(|| file.item.read()) {
            None | Some(Err(ReadError::Refused(_))) => return Ok(passed_over),
            Some(bytes) => bytes?,
        };
        let searched = self.read(file, file.name.clone(), Location::File(file.item.clone()), bytes);
        Ok(if searched.attempted.is_empty() {
            passed_over
        } else {
            Candidate { bearing: passed_over.bearing, ..searched }
        })
    }

    /// Here a file counts only if it plainly has to do with a problem, since tools write all sorts of data.
    fn among_tools_files(&mut self, file: &File) -> Result<Candidate, ReadError> {
        let tools_own = self.whole(file, Bearing::PassedOver("a tool's own file"));
        if OtherFile::never_a_puzzle(&file.name).is_some() || file.item.refusal().is_some() {
            return Ok(tools_own);
        }
        let found = self.plain(file)?;
        let is_hidden_answer = found.tie().is_some() && clutter::is_hidden(&file.name);
        let is_named = !found.named.is_empty() && matches!(found.bearing, Bearing::Answer(..) | Bearing::Doubtful(_));
        let counts = found.tie() == Some(Tie::Content) || !found.attempted.is_empty() || is_hidden_answer || is_named;
        Ok(if counts { found } else { tools_own })
    }

    fn in_document(&mut self, file: &File) -> Result<Vec<Candidate>, ReadError> {
        let unread = self.opaque(file, Bearing::Unread(None))?;
        if !unread.is_unread() {
            return Ok(vec![unread]);
        }
        let Some(extracted) = file.item.extract().transpose()? else { return Ok(vec![unread]) };
        let is_word_processed = extracted.is_word_processed;
        let mut candidates = Vec::new();
        for (index, excerpt) in extracted.excerpts.into_iter().enumerate() {
            self.marker.budget.check()?;
            let location = Location::Excerpt { document: file.item.clone(), index, is_word_processed };
            let candidate = self.read(file, format!("{}, {}", file.name, excerpt.place), location, excerpt.text.into());
            if !matches!(candidate.bearing, Bearing::PassedOver(_)) || !candidate.attempted.is_empty() {
                candidates.push(candidate);
            }
        }
        let has_answer = candidates.iter().any(|candidate| candidate.tie().is_some());
        let hides_links = !is_word_processed && !file.name.ends_with(".ipynb");
        if extracted.has_pictures || (hides_links && clutter::has_link(&to_string(file.item.read()?))) {
            candidates.push(unread);
        } else if !has_answer && !unread.named.is_empty() {
            candidates.push(Candidate { bearing: Bearing::Doubtful(unread.named.clone()), ..unread });
        }
        Ok(candidates)
    }

    fn read(&mut self, file: &File, label: String, location: Location, bytes: Vec<u8>) -> Candidate {
        let (size, document) = (bytes.len(), self.marker.document(&label, bytes));
        let content_hash = document.text().map(content_hash).or(document.sha256.clone()).unwrap_or_default();
        let mut candidate = Candidate { label, location, content_hash, ..self.whole(file, Bearing::Unread(None)) };
        if self.understand(&mut candidate, file, &document).is_err() {
            candidate.bearing = Bearing::Unopened(ReviewReason::OutOfTime { file: file.name.clone() });
        }
        if (candidate.tie().is_some() || !candidate.attempted.is_empty()) && self.kept_bytes + size <= KEPT_BYTES {
            self.kept_bytes += size;
            candidate.kept = Some(Arc::new(document));
        }
        candidate
    }

    /// Fills in what a candidate's text shows.
    fn understand(&mut self, candidate: &mut Candidate, file: &File, document: &Document) -> Result<(), OutOfTime> {
        let Marker { assignment, handouts, .. } = self.marker;
        let (budget, hash) = (self.marker.budget.clone(), &candidate.content_hash);
        if document.is_undecided {
            return Err(OutOfTime);
        }
        if assignment.parts.problems().iter().any(|task| task.set().is_some_and(|set| set.content_hash == *hash)) {
            candidate.bearing = Bearing::PassedOver("a copy of a problem");
            return Ok(());
        }
        let is_blank = document.text().is_some_and(|text| text.body().trim().is_empty());
        if document.role != Some(Role::Answer) && !is_blank && handouts.has(hash) {
            candidate.bearing = HANDOUT;
            return Ok(());
        }
        if document.role == Some(Role::Problem) && document.kind.is_some_and(|kind| kind.about().parts.is_some()) {
            self.note_own_problem(candidate, document);
            candidate.bearing = Bearing::PassedOver("a problem, not an answer");
            return Ok(());
        }
        let handout = handouts.original_of(&file.matched_name, hash).filter(|_| !is_blank);
        candidate.bearing = match (assignment.match_puzzle(&file.matched_name, document, &budget)?, handout) {
            (Some(Match::Answer(tasks, _)), Some(handout)) => Bearing::Handout(tasks, handout.clone()),
            (_, Some(_)) => HANDOUT,
            (Some(Match::Answer(tasks, tie)), None) => Bearing::Answer(tasks, tie),
            (Some(Match::Doubtful(tasks)), None) => Bearing::Doubtful(tasks),
            (Some(Match::PassedOver(what)), None) => Bearing::PassedOver(what),
            (None, None) => self.without_puzzle(candidate, document),
        };
        if handout.is_none() {
            candidate.attempted = assignment.attempted_within(document, &budget)?;
        }
        if let Some(kind) = document.kind.filter(|_| candidate.tie().is_some()) {
            let answer = document.answer(kind, &assignment.options.puzzles, &budget)?;
            candidate.portions = answer.map(|(answer, _)| answer.portions()).unwrap_or_default();
        }
        Ok(())
    }

    /// Where students choose their own parts, they hand in the problem file beside the answer.
    fn note_own_problem(&mut self, candidate: &Candidate, document: &Document) {
        let Marker { assignment, budget, .. } = self.marker;
        let is_asked_for = assignment.parts.problems().iter().any(|task| task.set().is_none());
        if is_asked_for
            && candidate.is_whole_file()
            && candidate.origin != Origin::EarlierAttempt
            && let Some(Ok(problem)) = document.problem(&assignment.options.puzzles, budget)
        {
            self.own_problems.file.get_or_insert_with(|| candidate.file.clone());
            self.own_problems.part_keys.extend(problem.part_keys());
        }
    }

    /// For a text that reads as no puzzle. It raises a doubt only if it may be an answer in a form that we do not know.
    fn without_puzzle(&self, candidate: &Candidate, document: &Document) -> Bearing {
        let any_problem = || Bearing::Doubtful(self.marker.assignment.every_task());
        let no_puzzle = Bearing::PassedOver("no puzzle file");
        match document.text() {
            Some(text) if !candidate.is_whole_file() && clutter::has_block_of_data(text) => any_problem(),
            Some(text) if !candidate.is_whole_file() && clutter::has_link(text.body()) => Bearing::Unread(None),
            Some(_) if !candidate.is_whole_file() => no_puzzle,
            _ if clutter::is_build_output(&candidate.file) => BUILD_OUTPUT,
            _ if !candidate.named.is_empty() => Bearing::Doubtful(candidate.named.clone()),
            _ if clutter::may_hold_data(&candidate.file) => Bearing::Unread(None),
            _ if OtherFile::of(&candidate.file).is_some() => no_puzzle,
            None => Bearing::Unread(None),
            Some(text) if text.body().trim().is_empty() => Bearing::PassedOver("it is empty"),
            Some(text) if !document.is_prose() || clutter::has_block_of_data(text) => any_problem(),
            Some(text) if clutter::has_link(text.body()) => Bearing::Unread(None),
            Some(_) => no_puzzle,
        }
    }
}

/// A document that cannot be opened counts like a picture. Any other file may hide a second answer to any problem.
fn refused(file: &File, cause: String) -> Bearing {
    let reason = ReviewReason::CannotOpen { file: file.name.clone(), cause };
    match OtherFile::of(&file.name) {
        _ if file.item.path.is_archive() => Bearing::Unopened(reason),
        Some(OtherFile::ReadableDocument | OtherFile::OpaqueDocument | OtherFile::Json) => {
            Bearing::Unread(Some(reason))
        }
        None if clutter::is_build_output(&file.name) => BUILD_OUTPUT,
        _ => Bearing::Unopened(reason),
    }
}
