//! Which of one sender's hand-ins count.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::civil::DateTime;
use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::counted;
use puzzledrop_files::ReadError;
use puzzledrop_grading::{Deadline, Origin, SubmissionDoubt, SubmissionTime, SubmittedFile};

use super::contents::contents;
use super::hand_in::HandIn;
use crate::site::{Label, Time};

/// What one student or group handed in before the assignment closed.
#[derive(Clone, Default)]
pub struct Work {
    pub files: Vec<SubmittedFile>,
    /// The names of the hand-ins that count, the latest first.
    pub labels: Vec<Label>,
    pub time: SubmissionTime,
    /// Whether the course site calls it late.
    pub is_late: bool,
    /// Whether there was any file, even one that came too late to count.
    pub is_in_download: bool,
    pub notes: Vec<String>,
    pub staff_notes: Vec<String>,
    pub doubts: Vec<SubmissionDoubt>,
}

impl Work {
    pub fn of(hand_ins: &[&HandIn], deadline: Deadline, budget: &Budget) -> Result<Self, ReadError> {
        let is_too_late =
            |hand_in: &&HandIn| matches!(hand_in.time(), Some(&Time::At(time)) if deadline.is_closed_at(time));
        let (too_late, mut in_time): (Vec<&HandIn>, Vec<&HandIn>) = hand_ins.iter().copied().partition(is_too_late);
        in_time.sort_by_key(|hand_in| Reverse(hand_in.time()));
        let attempts = Attempts::of(&in_time);

        let mut work = Self { time: attempts.time(), ..Self::default() };
        if matches!(work.time, SubmissionTime::At(time) if deadline.days_late(time) > 0) && attempts.times.len() > 1 {
            work.time = attempts.first_with_the_same_files(&in_time, budget)?;
        }
        for hand_in in &in_time {
            work.add(hand_in, &attempts);
        }
        work.is_in_download = hand_ins.iter().any(|hand_in| !hand_in.files.is_empty());
        work.is_late = work.labels.iter().any(|label| label.is_late);
        if work.is_late && work.time == SubmissionTime::Unknown {
            work.time = SubmissionTime::LateByUnknownTime;
        }
        work.doubts.extend(attempts.doubt(deadline.closes));
        work.notes.extend(attempts.note());
        work.notes.extend(match Attempts::of(&too_late).times.len() {
            0 => None,
            count => Some(format!("{} came after the assignment closed, and did not count", counted(count, "attempt"))),
        });
        Ok(work)
    }

    fn add(&mut self, hand_in: &HandIn, attempts: &Attempts) {
        let age = attempts.age(hand_in);
        let origin = match age {
            0 => Origin::Current,
            _ if attempts.is_order_unknown() => Origin::Current,
            _ if hand_in.adds_up() => Origin::Superseded(age),
            _ => Origin::EarlierAttempt,
        };
        if origin != Origin::EarlierAttempt {
            self.labels.extend(hand_in.label.clone());
        }
        for file in &hand_in.files {
            let file = SubmittedFile { origin, ..file.clone() };
            let folder = format!("attempt {}", attempts.times.len() - age);
            self.files.push(if age == 0 { file } else { file.under(&folder) });
        }
    }

    /// Whether anything in it can earn points.
    pub fn counts(&self) -> bool {
        self.files.iter().any(SubmittedFile::counts)
    }
}

/// Uploads that bear the same time are one attempt.
struct Attempts<'a> {
    /// The oldest first, and those that cannot be read last.
    times: Vec<&'a Time>,
    add_up: bool,
}

impl<'a> Attempts<'a> {
    fn of(hand_ins: &[&'a HandIn]) -> Self {
        let times: BTreeSet<&Time> = hand_ins.iter().filter_map(|hand_in| hand_in.time()).collect();
        let add_up = hand_ins.iter().all(|hand_in| hand_in.time().is_none() || hand_in.adds_up());
        Self { times: times.into_iter().collect(), add_up }
    }

    /// How many attempts came after the hand-in. One without a time goes with the latest.
    fn age(&self, hand_in: &HandIn) -> usize {
        let position = hand_in.time().and_then(|time| self.times.binary_search(&time).ok());
        position.map_or(0, |position| self.times.len() - 1 - position)
    }

    fn time(&self) -> SubmissionTime {
        match self.times.last() {
            Some(Time::At(time)) => SubmissionTime::At(*time),
            Some(Time::Unreadable(_)) => SubmissionTime::Unreadable,
            None => SubmissionTime::Unknown,
        }
    }

    /// Handing in the same files again does not make them late.
    fn first_with_the_same_files(&self, hand_ins: &[&HandIn], budget: &Budget) -> Result<SubmissionTime, ReadError> {
        let mut states: Vec<BTreeSet<String>> = Vec::new();
        for &time in &self.times {
            let at_that_time = hand_ins.iter().filter(|hand_in| hand_in.time() == Some(time));
            let mut state = contents(at_that_time.flat_map(|hand_in| &hand_in.files), budget)?;
            state.extend(states.last().filter(|_| self.add_up).cloned().unwrap_or_default());
            states.push(state);
        }
        let first = states.iter().position(|state| Some(state) == states.last());
        Ok(match first.map(|at| self.times[at]) {
            Some(&Time::At(time)) => SubmissionTime::At(time),
            _ => self.time(),
        })
    }

    fn is_order_unknown(&self) -> bool {
        self.times.len() > 1 && self.time() == SubmissionTime::Unreadable
    }

    /// The order of hand-ins that add up matters only if two of them differ on one problem, which marking notices.
    fn doubt(&self, closes: Option<DateTime>) -> Option<SubmissionDoubt> {
        match self.times.last()? {
            _ if self.is_order_unknown() && !self.add_up => Some(SubmissionDoubt::UnknownLatestAttempt),
            Time::Unreadable(date) if closes.is_some() => Some(SubmissionDoubt::MayBeAfterClosing(date.clone())),
            _ => None,
        }
    }

    fn note(&self) -> Option<String> {
        match self.times.len() {
            0 | 1 => None,
            count if self.add_up => Some(format!("{count} uploads add up")),
            count => (!self.is_order_unknown()).then(|| format!("the latest of {count} attempts counts")),
        }
    }
}
