//! One student's files, each matched with the problems, and the mark for each problem.

use puzzledrop_core::job::pairing::only;
use puzzledrop_core::text::listed;
use puzzledrop_files::{Item, ReadError, sha256};

use super::candidate::{self, Bearing, Candidate, Location, file_names};
use super::files::{Examiner, File, OwnProblems};
use super::marker::Marker;
use super::matching::Tie;
use crate::assignment::Part;
use crate::class::{Origin, Submission, SubmittedFile};
use crate::decision::Version;
use crate::doubt::ReviewReason;
use crate::id::Id;
use crate::mark::{FileUse, Mark};
use crate::points::Points;

pub struct Examined {
    files: Vec<File>,
    own_problems: OwnProblems,
    /// Whether nothing at all was handed in.
    is_empty: bool,
}

impl Examined {
    fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.files.iter().flat_map(|file| &file.candidates)
    }

    fn counting(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates().filter(|candidate| candidate.origin != Origin::EarlierAttempt)
    }

    /// The candidates that bear on a problem: those of the latest upload that attempts it, and of any later one.
    fn relevant(&self, index: usize) -> Vec<&Candidate> {
        let is_own_test = |found: &Candidate| found.tie() == Some(Tie::Contradicted) && !found.named.contains(&index);
        let attempts = self.counting().filter(|found| found.attempts(index) && !is_own_test(found));
        let latest = attempts.map(|found| found.origin).min();
        let is_mended = self.files.iter().any(|file| file.origin == Origin::Mended);
        let is_relevant = |candidate: &&Candidate| {
            let is_superseded = latest.is_some_and(|latest| candidate.origin > latest);
            let is_settled = is_mended && candidate.origin != Origin::Mended && candidate.is_unread();
            !is_superseded && !is_settled && (candidate.attempts(index) || candidate.casts_doubt_on(index))
        };
        self.counting().filter(is_relevant).collect()
    }

    fn in_earlier_attempts(&self, index: usize) -> Vec<&Candidate> {
        self.candidates().filter(|found| found.origin == Origin::EarlierAttempt && found.attempts(index)).collect()
    }

    /// Changes when what may answer the problem at `index` does. It is stored, so its form must stay.
    pub fn version(&self, index: usize) -> Version {
        let mut relevant = self.relevant(index);
        if relevant.is_empty() {
            relevant = self.in_earlier_attempts(index);
        }
        // A report that is revised beside an unchanged answer leaves the answer's override bearing.
        if relevant.iter().any(|candidate| candidate.answers(index) && candidate.is_whole_file()) {
            relevant.retain(|other| !matches!(other.bearing, Bearing::Unread(_)) || other.named.contains(&index));
        }
        let hashes: String = relevant.iter().map(|candidate| candidate.content_hash.as_str()).collect();
        Version::of_hash(&sha256(hashes.as_bytes()))
    }

    /// Finds a file by its name in the feedback, or else by the end of its whole path. Later uploads win.
    fn find(&self, wanted: &str) -> Option<&File> {
        let fold = |name: &str| Id::new(name).as_str().to_owned();
        let (name, ending) = (fold(wanted), fold(&format!("/{wanted}")));
        let latest = |is_wanted: &dyn Fn(&File) -> bool| {
            let found = || self.files.iter().filter(|file| is_wanted(file));
            let origin = found().map(|file| file.origin).min()?;
            only(found().filter(|file| file.origin == origin))
        };
        latest(&|file| fold(&file.name) == name)
            .or_else(|| latest(&|file| fold(&file.item.path.to_string()).ends_with(&ending)))
    }
}

impl Marker<'_> {
    pub fn examine(&self, submission: &Submission, items: Vec<(&SubmittedFile, Item)>) -> Result<Examined, ReadError> {
        let mut examiner = Examiner::new(self);
        let files = items.into_iter().map(|(submitted, item)| examiner.examine(submitted, item));
        let mut files = files.collect::<Result<Vec<File>, _>>()?;
        let counting = files.iter_mut().filter(|file| file.origin != Origin::EarlierAttempt);
        self.undo_swaps(&mut counting.flat_map(|file| &mut file.candidates).collect::<Vec<_>>())?;
        Ok(Examined { files, own_problems: examiner.own_problems, is_empty: submission.files.is_empty() })
    }

    /// The mark for the problem at `index`, before any override or penalty.
    pub fn mark_task(&self, index: usize, examined: &Examined) -> Result<Mark, ReadError> {
        let relevant = examined.relevant(index);
        if relevant.is_empty() {
            return Ok(unanswered(index, examined));
        }
        let mark = self.decide(index, &relevant)?;
        if let Some(reason) = self.hidden_by_mended(index, &mark, &relevant, examined)? {
            return Ok(Mark::for_review(reason));
        }
        Ok(match foreign_parts(&self.assignment.parts[index], &mark, examined) {
            Some(reason) => mark.doubted(reason),
            None => mark,
        })
    }

    /// A mended file survives a new download, so it may hide better work that the student has handed in since.
    fn hidden_by_mended(
        &self,
        index: usize,
        mark: &Mark,
        judged: &[&Candidate],
        examined: &Examined,
    ) -> Result<Option<ReviewReason>, ReadError> {
        if mark.is_right() || mark.points.is_none() || judged.iter().all(|found| found.origin != Origin::Mended) {
            return Ok(None);
        }
        let own: Vec<&Candidate> =
            examined.counting().filter(|found| found.origin != Origin::Mended && found.attempts(index)).collect();
        let is_better = !own.is_empty() && self.decide(index, &own)?.points > mark.points;
        Ok(is_better.then(|| ReviewReason::DifferentAnswers { files: file_names(&[judged, &own].concat()) }))
    }

    /// The mark for the file that the grader picked by its name.
    pub fn mark_picked(&self, index: usize, wanted: &str, examined: &Examined) -> Result<Mark, ReadError> {
        let Some(file) = examined.find(wanted) else {
            return Ok(Mark::for_review(ReviewReason::UnclearOverride { name: wanted.to_owned() }));
        };
        let attempts = candidate::distinct(file.candidates.iter().filter(|candidate| candidate.attempts(index)));
        let mark = match (&attempts[..], file.candidates.first()) {
            (&[picked], _) | (&[], Some(picked)) => self.judge(&self.assignment.parts[index], picked)?,
            ([], None) => Mark::for_review(ReviewReason::NoAnswerFound { files: vec![file.name.clone()] }),
            _ => self.decide(index, &attempts)?,
        };
        Ok(Mark { working: format!("the grader picked this file: {}", mark.working), ..mark })
    }

    /// Every file, and what became of it unless a mark is based on it.
    pub fn file_uses(&self, examined: &Examined) -> Vec<FileUse> {
        let file_use = |file: &File| FileUse {
            name: file.name.clone(),
            path: file.item.path.to_string(),
            origin: file.origin,
            outcome: self.use_of(file),
        };
        examined.files.iter().map(file_use).collect()
    }

    fn use_of(&self, file: &File) -> String {
        let names = |tasks: &[usize]| listed(tasks.iter().map(|&index| &self.assignment.parts[index].name));
        if file.origin == Origin::EarlierAttempt {
            return "from an earlier attempt, not judged".to_owned();
        }
        let telling = file.candidates.iter().find(|candidate| candidate.tie().is_some()).or(file.candidates.first());
        match telling.map(|candidate| (&candidate.bearing, &candidate.location)) {
            Some((Bearing::Answer(_, Tie::Contradicted), _)) => "an answer to a problem that was not set".to_owned(),
            Some((Bearing::Answer(tasks, _), _)) if tasks.len() > 1 => format!("may answer {}", names(tasks)),
            Some((Bearing::Answer(tasks, _), _)) => format!("an answer to {}, not judged", names(tasks)),
            Some((Bearing::Handout(_, handout), _)) => format!("a copy of the assignment's {handout}, not judged"),
            Some((Bearing::Doubtful(_) | Bearing::Unread(None), _)) => "not read as an answer".to_owned(),
            Some((Bearing::Unopened(ReviewReason::OutOfTime { .. }), _)) => "not read in time".to_owned(),
            Some((Bearing::Unopened(_) | Bearing::Unread(Some(_)), _)) => "could not be opened".to_owned(),
            Some((Bearing::PassedOver(what), Location::File(_))) => format!("passed over: {what}"),
            Some((Bearing::PassedOver(_), _)) | None => "passed over: its text holds no answer".to_owned(),
        }
    }
}

/// For a problem that nothing in the work that counts could answer.
fn unanswered(index: usize, examined: &Examined) -> Mark {
    let earlier = examined.in_earlier_attempts(index);
    if !earlier.is_empty() {
        return Mark::for_review(ReviewReason::OnlyInEarlierAttempt { files: file_names(&earlier) });
    }
    if examined.is_empty || examined.counting().any(|found| found.tie().is_some() || !found.attempted.is_empty()) {
        return Mark {
            points: Some(Points::default()),
            working: "no answer was handed in".to_owned(),
            ..Mark::default()
        };
    }
    let counting = examined.files.iter().filter(|file| file.origin != Origin::EarlierAttempt);
    Mark::for_review(ReviewReason::NoAnswerFound { files: counting.map(|file| file.name.clone()).collect() })
}

/// An answer to none of the student's own parts may be somebody else's.
fn foreign_parts(task: &Part, mark: &Mark, examined: &Examined) -> Option<ReviewReason> {
    let OwnProblems { file, part_keys } = &examined.own_problems;
    let (problem_file, nouns) = (file.clone()?, task.kind()?.about().parts.as_ref()?);
    let parts = &mark.answer.as_ref().filter(|_| task.set().is_none() && mark.review.is_none())?.summary.parts;
    if parts.is_empty() || parts.iter().any(|part| part_keys.contains(&part.key)) {
        return None;
    }
    let file = examined.candidates().find(|candidate| mark.files.contains(&candidate.path))?.file.clone();
    Some(ReviewReason::NotOwnParts { file, problem_file, part: nouns.part.to_owned() })
}
