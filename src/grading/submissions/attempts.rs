//! Which of one sender's uploads count.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::civil::DateTime;
use puzzledrop_core::text::counted;

use super::upload::Upload;
use super::{Origin, SubmissionDoubt, SubmissionTime, SubmittedFile};
use crate::grading::sites::{Label, Time};

/// What one student or group handed in before the assignment closed.
#[derive(Clone, Default)]
pub struct Work {
    pub files: Vec<SubmittedFile>,
    /// The names of the uploads that count, the latest first.
    pub labels: Vec<Label>,
    pub time: SubmissionTime,
    /// Whether the course site calls it late.
    pub is_late: bool,
    /// Whether there was any file, even one that came too late to count.
    pub is_in_download: bool,
    pub notes: Vec<String>,
    pub doubts: Vec<SubmissionDoubt>,
}

impl Work {
    pub fn of(uploads: &[&Upload], closes: Option<DateTime>) -> Self {
        let is_too_late = |upload: &&Upload| match (upload.time(), closes) {
            (Some(Time::At(time)), Some(closes)) => *time > closes,
            _ => false,
        };
        let (too_late, mut in_time): (Vec<&Upload>, Vec<&Upload>) = uploads.iter().copied().partition(is_too_late);
        in_time.sort_by_key(|upload| Reverse(upload.time()));
        let attempts = Attempts::of(&in_time);

        let mut work = Self { time: attempts.time(), ..Self::default() };
        for upload in &in_time {
            work.add(upload, &attempts);
        }
        work.is_in_download = uploads.iter().any(|upload| !upload.files.is_empty());
        work.is_late = work.labels.iter().any(|label| label.is_late);
        if work.is_late && work.time == SubmissionTime::Unknown {
            work.time = SubmissionTime::LateByUnknownTime;
        }
        work.doubts.extend(attempts.doubt(closes));
        work.notes.extend(attempts.note());
        work.notes.extend(match Attempts::of(&too_late).times.len() {
            0 => None,
            count => Some(format!("{} came after the assignment closed, and did not count", counted(count, "attempt"))),
        });
        work
    }

    fn add(&mut self, upload: &Upload, attempts: &Attempts) {
        let age = attempts.age(upload);
        let origin = match age {
            0 => Origin::Current,
            _ if attempts.is_order_unknown() => Origin::Current,
            _ if upload.adds_up() => Origin::Superseded(age),
            _ => Origin::EarlierAttempt,
        };
        if origin != Origin::EarlierAttempt {
            self.labels.extend(upload.label.clone());
        }
        for file in &upload.files {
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
    fn of(uploads: &[&'a Upload]) -> Self {
        let times: BTreeSet<&Time> = uploads.iter().filter_map(|upload| upload.time()).collect();
        let add_up = uploads.iter().all(|upload| upload.time().is_none() || upload.adds_up());
        Self { times: times.into_iter().collect(), add_up }
    }

    /// How many attempts came after the upload. One without a time goes with the latest.
    fn age(&self, upload: &Upload) -> usize {
        let position = upload.time().and_then(|time| self.times.binary_search(&time).ok());
        position.map_or(0, |position| self.times.len() - 1 - position)
    }

    fn time(&self) -> SubmissionTime {
        match self.times.last() {
            Some(Time::At(time)) => SubmissionTime::At(*time),
            Some(Time::Unreadable(_)) => SubmissionTime::Unreadable,
            None => SubmissionTime::Unknown,
        }
    }

    fn is_order_unknown(&self) -> bool {
        self.times.len() > 1 && self.time() == SubmissionTime::Unreadable
    }

    /// The order of uploads that add up matters only if two of them differ on one problem, which marking notices.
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
