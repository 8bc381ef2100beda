//! Which of a student's candidates decides a problem's mark, or why a person must.
//!
//! Where the candidates disagree, the better one is never picked.

use std::collections::HashSet;

use puzzledrop_files::ReadError;

use super::candidate::{Bearing, Candidate, distinct, file_names};
use super::clutter::is_among_tools_files;
use super::marker::Marker;
use super::matching::Tie;
use super::scoring::quote;
use crate::content_hash::content_hash;
use crate::doubt::ReviewReason;
use crate::mark::Mark;

/// More different answers to one problem than this go to a person unchecked.
const MOST_COMPARED: usize = 16;

/// Keeps those that are preferred, if any are.
fn prefer(candidates: &mut Vec<&Candidate>, is_preferred: impl Fn(&Candidate) -> bool) {
    if candidates.iter().any(|candidate| is_preferred(candidate)) {
        candidates.retain(|candidate| is_preferred(candidate));
    }
}

/// Whether each answers something that none of the others does.
fn complement_each_other(answers: &[&Candidate]) -> bool {
    let mut seen = HashSet::new();
    let is_new = |answer: &&Candidate| {
        let portions: HashSet<String> = answer.portions.iter().cloned().collect();
        !portions.is_empty() && portions.into_iter().all(|portion| seen.insert(portion))
    };
    (2..=MOST_COMPARED).contains(&answers.len()) && answers.iter().all(is_new)
}

/// The different answers among which the mark is decided.
fn contenders<'c>(index: usize, relevant: &[&'c Candidate]) -> Vec<&'c Candidate> {
    let mut answers: Vec<&Candidate> = relevant.iter().copied().filter(|candidate| candidate.answers(index)).collect();
    if relevant.iter().any(|candidate| candidate.attempts(index) && candidate.tie() == Some(Tie::Content)) {
        answers.retain(|answer| answer.tie() != Some(Tie::Contradicted));
    }
    prefer(&mut answers, |answer| !is_among_tools_files(&answer.file));
    // A report often quotes a part of the output that is handed in beside it.
    prefer(&mut answers, Candidate::is_whole_file);
    // Of two copies, the one that is named after its problem is kept.
    answers.sort_by_key(|answer| (!answer.chosen.contains(&index), answer.fits_several()));
    let mut answers = distinct(answers);
    if !complement_each_other(&answers) {
        prefer(&mut answers, |answer| answer.chosen.contains(&index));
    }
    answers
}

fn right_parts(mark: &Mark) -> Option<u64> {
    Some(mark.answer.as_ref()?.summary.score?.right)
}

impl Marker<'_> {
    /// Marks one problem, given the candidates that bear on it. There is at least one.
    pub(super) fn decide(&self, index: usize, relevant: &[&Candidate]) -> Result<Mark, ReadError> {
        for candidate in relevant {
            if let Bearing::Unopened(reason) = &candidate.bearing {
                return Ok(Mark::for_review(reason.clone()));
            }
        }
        let answers = contenders(index, relevant);
        let mark = match answers[..] {
            [] => return self.without_answer(index, relevant),
            [answer] => self.mark_one(index, answer)?,
            _ if complement_each_other(&answers) => self.mark_joined(index, &answers)?,
            _ => self.mark_alike(index, &answers)?,
        };
        if mark.is_right() || mark.review.is_some() {
            return Ok(mark);
        }
        Ok(match self.doubt_about_wrong(index, &mark, &answers, relevant)? {
            Some(reason) => Mark { picture: mark.picture.clone(), ..mark.doubted(reason) },
            None => mark,
        })
    }

    fn mark_one(&self, index: usize, answer: &Candidate) -> Result<Mark, ReadError> {
        let mark = self.judge(&self.assignment.parts[index], answer)?;
        // A file that has the content of several problems may well answer them all.
        let is_settled = !answer.fits_several() || (answer.tie() == Some(Tie::Content) && mark.is_right());
        Ok(if is_settled {
            mark
        } else {
            Mark::for_review(ReviewReason::FitsSeveralProblems { file: answer.file.clone() })
        })
    }

    /// Different answers need no choice if all of them are right.
    fn mark_alike(&self, index: usize, answers: &[&Candidate]) -> Result<Mark, ReadError> {
        let different = || match file_names(answers) {
            files if answers.iter().all(|answer| answer.tie() == Some(Tie::Contradicted)) => {
                Mark::for_review(ReviewReason::AnswersOtherProblem { files })
            }
            files => Mark::for_review(ReviewReason::DifferentAnswers { files }),
        };
        if answers.len() > MOST_COMPARED {
            return Ok(different());
        }
        let mut first = None;
        for answer in answers {
            let mark = self.mark_one(index, answer)?;
            if !mark.is_right() {
                return Ok(different());
            }
            first.get_or_insert(mark);
        }
        Ok(first.unwrap_or_else(different))
    }

    fn mark_joined(&self, index: usize, answers: &[&Candidate]) -> Result<Mark, ReadError> {
        let task = &self.assignment.parts[index];
        let (mut text, mut right_apart) = (String::new(), 0);
        for answer in answers {
            let mark = self.mark_one(index, answer)?;
            if mark.review.is_some() {
                return Ok(mark);
            }
            right_apart += right_parts(&mark).unwrap_or(0);
            text.extend(self.load(answer)?.text().into_iter().flat_map(|part| [part.body(), "\n\n"]));
        }
        let label = answers.iter().map(|answer| answer.label.as_str()).collect::<Vec<_>>().join(" + ");
        let joined = self.document(&label, text.into_bytes());
        let mark = self.judge_document(task, &joined, &label);
        // Where joining loses something, the texts were no parts of one answer.
        if mark.review.is_some() || right_parts(&mark) < Some(right_apart) {
            return Ok(Mark::for_review(ReviewReason::DifferentAnswers { files: file_names(answers) }));
        }
        let files = answers.iter().map(|answer| answer.path.clone()).collect();
        Ok(Mark { content_hash: joined.text().map(content_hash), files, ..mark })
    }

    /// Why an answer that lost points may not be the one that the student meant.
    fn doubt_about_wrong(
        &self,
        index: usize,
        mark: &Mark,
        judged: &[&Candidate],
        relevant: &[&Candidate],
    ) -> Result<Option<ReviewReason>, ReadError> {
        if let Some(answer) = judged.iter().find(|answer| answer.is_word_processed()) {
            return Ok(Some(ReviewReason::WrongInWordProcessor { file: answer.file.clone() }));
        }
        let wrong = judged[0];
        // The assignment's `file` pattern has already chosen among the files.
        let is_rival = |other: &&Candidate| {
            let is_judged = judged.iter().any(|answer| answer.content_hash == other.content_hash);
            other.attempts(index) && !is_judged && !wrong.chosen.contains(&index)
        };
        for rival in distinct(relevant.iter().copied().filter(is_rival)).into_iter().take(MOST_COMPARED) {
            if self.judge(&self.assignment.parts[index], rival)?.points > mark.points {
                return Ok(Some(ReviewReason::DifferentAnswers { files: file_names(&[wrong, rival]) }));
            }
        }
        let may_be_sample = wrong.tie() == Some(Tie::Contradicted) || !wrong.is_whole_file();
        let may_be_meant = |other: &Candidate| {
            let is_better_named = other.named.contains(&index) && !wrong.named.contains(&index);
            is_better_named || other.origin < wrong.origin || (may_be_sample && other.is_unread())
        };
        let is_unclear =
            |other: &Candidate| other.casts_doubt_on(index) && !matches!(other.bearing, Bearing::Handout(..));
        let unread = relevant.iter().find(|other| is_unclear(other) && may_be_meant(other));
        Ok(unread
            .map(|unread| ReviewReason::WrongBesideUnread { wrong: wrong.file.clone(), unread: unread.file.clone() }))
    }

    /// Nothing was recognised as the answer, but a text may still check as a right one.
    fn without_answer(&self, index: usize, relevant: &[&Candidate]) -> Result<Mark, ReadError> {
        let task = &self.assignment.parts[index];
        let attempts = distinct(relevant.iter().copied().filter(|candidate| candidate.attempted.contains(&index)));
        let doubtful = distinct(relevant.iter().copied().filter(|other| matches!(other.bearing, Bearing::Doubtful(_))));
        match (&attempts[..], &doubtful[..]) {
            (&[attempt], _) => {
                let mark = self.judge(task, attempt)?;
                let unclear = ReviewReason::AnswerAmongOtherText { file: attempt.file.clone() };
                Ok(if mark.is_right() { mark } else { mark.doubted(unclear) })
            }
            ([_, _, ..], _) => Ok(Mark::for_review(ReviewReason::DifferentAnswers { files: file_names(&attempts) })),
            ([], &[only]) => {
                let mark = self.judge(task, only)?;
                if mark.is_right() { Ok(mark) } else { self.not_understood(relevant, Some(only)) }
            }
            ([], _) => self.not_understood(relevant, doubtful.first().copied()),
        }
    }

    /// Names the cause where one is known. Otherwise it lists the files, with the one that is quoted first.
    fn not_understood(&self, relevant: &[&Candidate], quoted: Option<&Candidate>) -> Result<Mark, ReadError> {
        let cause = relevant.iter().find_map(|candidate| match &candidate.bearing {
            Bearing::Handout(_, handout) => {
                Some(ReviewReason::CopyOfHandout { file: candidate.file.clone(), handout: handout.clone() })
            }
            Bearing::Unread(reason) => reason.clone(),
            _ => None,
        });
        if let Some(cause) = cause {
            return Ok(Mark::for_review(cause));
        }
        let listed: Vec<&Candidate> = quoted.into_iter().chain(relevant.iter().copied()).collect();
        let mark = Mark::for_review(ReviewReason::NotReadAsAnswer { files: file_names(&listed) });
        match quoted.map(|candidate| self.load(candidate)) {
            Some(Ok(document)) => Ok(Mark { quoted: quote(&document, |_| true), ..mark }),
            None | Some(Err(ReadError::Refused(_))) => Ok(mark),
            Some(Err(unsettled)) => Err(unsettled),
        }
    }
}
