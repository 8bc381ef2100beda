//! What the outbox holds, as the daemon remembers it.

use std::collections::BTreeMap;
use std::sync::Arc;

use puzzledrop_core::job::{Summary, pairing};
use puzzledrop_files::RelPath;
use serde::{Deserialize, Serialize};

/// One of the files that an input may get.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OutputFile {
    Problem,
    Solution,
    Check,
    CheckPage,
    Error,
    StatsText,
    StatsCsv,
    StatsHtml,
    Maze,
    Svg,
    Png,
    Record,
}

impl OutputFile {
    /// None of these endings is the end of another, so two inputs never want the same output.
    pub const ALL: [(Self, &str); 12] = [
        (Self::Problem, ".problem.txt"),
        (Self::Solution, ".solution.txt"),
        (Self::Check, ".check.txt"),
        (Self::CheckPage, ".check.html"),
        (Self::Error, ".error.txt"),
        (Self::StatsText, ".stats.txt"),
        (Self::StatsCsv, ".stats.csv"),
        (Self::StatsHtml, ".stats.html"),
        (Self::Maze, ".maze.txt"),
        (Self::Svg, ".svg"),
        (Self::Png, ".png"),
        (Self::Record, ".result.json"),
    ];

    pub fn ending(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct FileResult {
    pub path: RelPath,
    /// The path of its outputs in the outbox, without their endings. `None` until they are published.
    pub place: Option<RelPath>,
    /// The files beside its record.
    pub outputs: Vec<OutputFile>,
    /// In nanoseconds since 1970.
    pub arrived: i64,
    pub summary: Summary,
    /// See [`Problem::weight`](puzzledrop_core::puzzle::Problem::weight).
    pub weight: u64,
}

impl FileResult {
    /// Whether this answer has yet to be checked against that problem.
    pub fn is_stale_for(&self, problem: Option<&Self>) -> bool {
        self.place.is_none() || self.summary.problem != problem.map(|problem| problem.summary.source())
    }
}

/// An answer whose published result is not about the problem that pairing picks for it.
pub struct StaleAnswer {
    pub answer: usize,
    pub problem: Option<usize>,
}

/// Pairs each folder's files, and returns the positions of the answers that must be checked, or checked again.
pub fn stale_answers(files: &[Arc<FileResult>]) -> Vec<StaleAnswer> {
    let mut folders: BTreeMap<RelPath, Vec<usize>> = BTreeMap::new();
    for (position, file) in files.iter().enumerate() {
        folders.entry(file.path.parent()).or_default().push(position);
    }
    let mut stale = Vec::new();
    for members in folders.values() {
        let summaries: Vec<&Summary> = members.iter().map(|&position| &files[position].summary).collect();
        for (answer, problem) in pairing::pair(&summaries) {
            let (answer, problem) = (members[answer], problem.map(|problem| members[problem]));
            if files[answer].is_stale_for(problem.map(|problem| &*files[problem])) {
                stale.push(StaleAnswer { answer, problem });
            }
        }
    }
    stale
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct AssignmentResult {
    pub path: RelPath,
    /// Its folder in the outbox.
    pub place: RelPath,
    pub summary: String,
    /// How many students and warnings need a person; `None` if the grading stopped.
    pub review: Option<usize>,
    /// The files that were published for it.
    pub outputs: Arc<[RelPath]>,
    /// Students' files that somebody had open for writing. The marks are not final until those are closed.
    pub open_files: Vec<RelPath>,
}

impl AssignmentResult {
    pub fn label(&self) -> &'static str {
        self.review.map_or("stopped", |review| if review == 0 { "graded" } else { "review" })
    }

    pub fn needs_a_person(&self) -> bool {
        self.review != Some(0)
    }
}

/// What the outbox holds for some part of the inbox.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Results {
    pub files: Vec<Arc<FileResult>>,
    pub assignments: Vec<AssignmentResult>,
    /// What has been held up for long, each with the cause.
    pub waiting: Vec<(RelPath, String)>,
}

impl Results {
    pub fn of_file(file: Arc<FileResult>) -> Self {
        Self { files: vec![file], ..Self::default() }
    }

    pub fn extend(&mut self, more: &Self) {
        self.files.extend_from_slice(&more.files);
        self.assignments.extend_from_slice(&more.assignments);
    }

    /// The files that lie in no assignment.
    pub fn loose_files(&self) -> impl Iterator<Item = &FileResult> {
        let is_loose =
            |file: &&FileResult| self.assignments.iter().all(|graded| file.path.strip(&graded.path).is_none());
        self.files.iter().map(|file| &**file).filter(is_loose)
    }

    /// How many files and assignments need a person.
    pub fn needing_a_person(&self) -> usize {
        let files = self.files.iter().filter(|result| result.summary.status.needs_a_person());
        files.count() + self.assignments.iter().filter(|result| result.needs_a_person()).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_ending_is_the_end_of_another() {
        for (part, ending) in OutputFile::ALL {
            assert_eq!(part.ending(), ending);
            assert_eq!(OutputFile::ALL.iter().filter(|(_, other)| other.ends_with(ending)).count(), 1, "{ending}");
        }
    }
}
