//! From one student's files to marks: never the better of two answers, and never a zero for what we
//! could not read.

use std::collections::HashSet;

use super::assignment::TaskSource;
use super::matching::{self, Match};
use super::overrides::{Override, Overrides, Ruling};
use super::submissions::{Handed, Submission};
use super::{Assignment, Earlier, Mark, Points, Standing, Student, Task};
use crate::budget::Budget;
use crate::inbox::{Inbox, Item, Unread};
use crate::job::{self, Document, Foreign};
use crate::puzzle::{Convention, Score, Terms, has_no_solution_line};
use crate::puzzles::Kind;
use crate::record::{Record, Status, sha256};
use crate::text::{counted, listed};

/// A larger picture is left out of the feedback.
const MOST_PICTURE_BYTES: usize = 400_000;
/// Files up to this size stay in memory between matching and judging. Larger ones are read again.
const KEPT_BYTES: u64 = 64 << 10;

pub struct Marker<'m> {
    pub inbox: &'m Inbox,
    pub assignment: &'m Assignment,
    pub overrides: &'m Overrides,
    pub earlier: &'m Earlier,
    pub has_roster: bool,
    pub budget: &'m Budget,
}

struct File {
    item: Item,
    name: String,
    /// `Err` with the reason, where it may hide any answer.
    matched: Result<Match, String>,
    /// The problems that its name points to.
    named: Vec<usize>,
    gist: String,
    kept: Option<Document>,
}

impl File {
    fn bears_on(&self, task: usize) -> bool {
        match &self.matched {
            Ok(Match::Chosen(index) | Match::Answer(index)) => *index == task,
            Ok(Match::Ambiguous(indices) | Match::Doubtful(indices)) => indices.contains(&task),
            Ok(Match::PassedOver(_)) => false,
            Err(_) => true,
        }
    }
}

fn names<'f>(files: impl IntoIterator<Item = &'f File>) -> String {
    let mut names: Vec<String> = files.into_iter().map(|file| file.name.clone()).collect();
    let more = names.drain(names.len().min(4)..).count();
    listed(names.into_iter().chain((more > 0).then(|| format!("{more} more"))))
}

fn for_review(why: String) -> Mark {
    Mark { working: why, ..Mark::default() }
}

fn no_answer() -> Mark {
    Mark { points: Some(Points::default()), working: "no answer was handed in".to_owned(), ..Mark::default() }
}

impl Marker<'_> {
    pub fn student(&self, submission: &Submission) -> Result<Student, Unread> {
        let mut files = Vec::new();
        for handed in &submission.files {
            for item in
                self.inbox.unfold(handed.item.clone(), self.budget)?.into_iter().filter(|item| !item.is_folder())
            {
                files.push(self.examine(handed, item)?);
            }
        }
        let has_an_answer = files
            .iter()
            .any(|file| matches!(file.matched, Ok(Match::Chosen(_) | Match::Answer(_) | Match::Ambiguous(_))));
        let (mut marks, mut notes) = (Vec::new(), submission.notes.clone());
        for (index, task) in self.assignment.tasks.iter().enumerate() {
            let bearing: Vec<&File> = files.iter().filter(|file| file.bears_on(index)).collect();
            let mut mark = match bearing[..] {
                _ if !submission.is_latest_known => for_review("the dates of the attempts cannot be read".to_owned()),
                [] if has_an_answer => self.unanswered(task, &files)?,
                [] if submission.files.is_empty() => no_answer(),
                [] => for_review("no answer was found among the files".to_owned()),
                _ => self.mark(index, &bearing)?,
            };
            let passed_over = files.iter().filter(|file| {
                bearing.is_empty() && file.named.contains(&index) && file.name.to_lowercase().ends_with(".pdf")
            });
            notes
                .extend(passed_over.map(|file| format!("{}: no answer, and {} was passed over", task.name, file.name)));
            if let Some(ruled) = self.overrides.get(&submission.key, index) {
                mark = self.overrule(mark, ruled, task, &files)?;
                let handed_in = sha256(bearing.iter().map(|file| file.gist.as_str()).collect::<String>().as_bytes());
                let ruling = sha256(format!("{}\n{}", ruled.ruling, ruled.comment).as_bytes());
                let first_seen =
                    self.earlier.overridden_at(&submission.key, &task.name).filter(|[earlier, _]| *earlier == ruling);
                let has_changed = first_seen.is_some_and(|[_, then]| *then != handed_in);
                let above = if mark.points > Some(task.points) { " above the maximum" } else { "" };
                notes.push(format!(
                    "{}: overridden{above}{}",
                    task.name,
                    if has_changed { ", and the submission has changed since" } else { "" }
                ));
                mark.overridden_at = Some(first_seen.cloned().unwrap_or([ruling, handed_in]));
            }
            marks.push(mark);
        }
        let is_ruled_on = marks.iter().any(|mark| mark.comment.is_some());
        let mut reviews = self.reviews(&marks);
        if self.has_roster && !submission.is_on_roster {
            if is_ruled_on { &mut notes } else { &mut reviews }.push("not on the roster".to_owned());
        }
        let standing = match (reviews.is_empty(), submission.files.is_empty() && !is_ruled_on) {
            (false, _) => Standing::Review,
            (true, true) => Standing::Missing,
            (true, false) => Standing::Graded,
        };
        let files = files.iter().map(|file| (file.name.clone(), self.use_of(file, &marks))).collect();
        Ok(Student { id: submission.id.clone(), name: submission.name.clone(), standing, marks, reviews, notes, files })
    }

    /// Each reason once, after the problems that it holds up.
    fn reviews(&self, marks: &[Mark]) -> Vec<String> {
        let mut reasons: Vec<(&str, Vec<&str>)> = Vec::new();
        for (mark, task) in marks.iter().zip(&self.assignment.tasks).filter(|(mark, _)| mark.points.is_none()) {
            match reasons.iter_mut().find(|(why, _)| *why == mark.working) {
                Some((_, tasks)) => tasks.push(&task.name),
                None => reasons.push((&mark.working, vec![&task.name])),
            }
        }
        reasons.into_iter().map(|(why, tasks)| format!("{}: {why}", tasks.join(", "))).collect()
    }

    fn examine(&self, handed: &Handed, item: Item) -> Result<File, Unread> {
        self.budget.check()?;
        let inside = item.path.strip(&handed.item.path).unwrap_or_default();
        let within = |name: &str| if inside.is_root() { name.to_owned() } else { format!("{name}/{inside}") };
        let name =
            Some(within(&handed.name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "the folder".to_owned());
        let matched_name = within(&self.assignment.matched_name(&handed.label.rest, handed.label.is_canvas));
        let mut file = File {
            matched: Ok(Match::PassedOver("")),
            gist: format!("{name} {}", item.size),
            named: self.assignment.pointed_to(&matched_name),
            kept: None,
            item,
            name,
        };
        file.matched = match Foreign::of(&file.name) {
            _ if handed.label.is_receipt => Ok(Match::PassedOver("the course site's receipt")),
            _ if handed.label.is_text_entry => Ok(Match::Doubtful((0..self.assignment.tasks.len()).collect())),
            Some(Foreign::Archive) => Err(format!("{} cannot be opened: only zips can", file.name)),
            Some(foreign) => Ok(self.assignment.match_foreign(&matched_name, foreign)),
            None => match job::contained(|| self.read_and_match(&mut file, &matched_name)) {
                Ok(Ok(matched)) => Ok(matched),
                Ok(Err(Unread::Refused(why))) => Err(format!("{}: {}", file.name, why.message)),
                Ok(Err(unsettled)) => return Err(unsettled),
                Err(fault) => Err(format!("{}: {fault}", file.name)),
            },
        };
        Ok(file)
    }

    fn read_and_match(&self, file: &mut File, matched_name: &str) -> Result<Match, Unread> {
        let document = file.item.document(file.name.clone(), None)?;
        file.gist = document.text().map(matching::gist).or(document.sha256.clone()).unwrap_or_default();
        let matched = self.assignment.match_file(matched_name, &document, &file.gist);
        file.kept = (file.item.size <= KEPT_BYTES && matches!(matched, Match::Chosen(_) | Match::Answer(_)))
            .then_some(document);
        Ok(matched)
    }

    /// A zero, unless a file that went to another problem holds a right answer to this one as well.
    fn unanswered(&self, task: &Task, files: &[File]) -> Result<Mark, Unread> {
        // Two grids of one kind in a file are caught by the checker, and a claim of no solution fits anything.
        let may_hold_more = |file: &&File| {
            file.kept
                .as_ref()
                .and_then(|document| document.kind)
                .is_some_and(|kind| kind != task.kind || kind == Kind::Maze)
        };
        for file in files
            .iter()
            .filter(may_hold_more)
            .filter(|file| file.kept.as_ref().and_then(Document::text).is_some_and(|text| !has_no_solution_line(text)))
        {
            if self.judge(task, file)?.is_right() {
                return Ok(for_review(format!("{} answers more than one problem", file.name)));
            }
        }
        Ok(no_answer())
    }

    /// From the files that bear on one problem, of which there is at least one.
    fn mark(&self, index: usize, files: &[&File]) -> Result<Mark, Unread> {
        let task = &self.assignment.tasks[index];
        if let Some(why) = files.iter().find_map(|file| file.matched.as_ref().err()) {
            return Ok(for_review(why.clone()));
        }
        let distinct = |wanted: fn(&Match) -> bool| {
            let mut seen = HashSet::new();
            files
                .iter()
                .copied()
                .filter(|file| file.matched.as_ref().is_ok_and(wanted) && seen.insert(&file.gist))
                .collect::<Vec<_>>()
        };
        let chosen = distinct(|matched| matches!(matched, Match::Chosen(_)));
        let answers = if chosen.is_empty() {
            distinct(|matched| matches!(matched, Match::Answer(_) | Match::Ambiguous(_)))
        } else {
            chosen
        };
        let is_certain = |file: &File| {
            files.iter().any(|other| {
                other.gist == file.gist && matches!(other.matched, Ok(Match::Chosen(_) | Match::Answer(_)))
            })
        };
        Ok(match (&answers[..], &distinct(|matched| matches!(matched, Match::Doubtful(_)))[..]) {
            (&[answer], doubtful) if is_certain(answer) => {
                // A sample that merely fits must not stand in for the file that bears the problem's name.
                let rival =
                    doubtful.iter().find(|other| other.named.contains(&index) && !answer.named.contains(&index));
                match (self.judge(task, answer)?, rival) {
                    (mark, Some(rival)) if !mark.is_right() => {
                        for_review(format!("{} is not right, and {} could not be read", answer.name, rival.name))
                    }
                    (mark, _) => mark,
                }
            }
            (&[answer], _) => for_review(format!("{} fits several problems", answer.name)),
            ([_, _, ..], _) => for_review(format!("{} are different answers", names(answers.iter().copied()))),
            ([], doubtful) => {
                // What we did not know for an answer may still prove to be a right one.
                let only = doubtful.first().filter(|only| doubtful.len() == 1 && Foreign::of(&only.name).is_none());
                let judged = only.map(|only| self.judge(task, only)).transpose()?;
                judged.filter(Mark::is_right).unwrap_or_else(|| {
                    for_review(format!("{} could not be read as an answer", names(doubtful.iter().copied())))
                })
            }
        })
    }

    fn judge(&self, task: &Task, file: &File) -> Result<Mark, Unread> {
        let read = match file.kept.is_none().then(|| file.item.document(file.name.clone(), None)).transpose() {
            Err(Unread::Refused(why)) => return Ok(for_review(format!("{}: {}", file.name, why.message))),
            read => read?,
        };
        let judged = job::contained(|| file.kept.as_ref().or(read.as_ref()).map(|document| self.check(task, document)));
        let mut mark =
            judged.unwrap_or_else(|fault| Some(for_review(format!("{}: {fault}", file.name)))).unwrap_or_default();
        mark.gist = Some(file.gist.clone());
        Ok(mark)
    }

    fn check(&self, task: &Task, document: &Document) -> Mark {
        let Assignment { judging: settings, conventions: credited, show_expected, .. } = self.assignment;
        let budget = self.budget.within(settings.time_limit());
        let question = task.set().map(|set| &set.question);
        let under = |conventions: &[Convention]| {
            job::check(
                document,
                question,
                settings,
                &Terms { conventions, show_expected: *show_expected, budget: &budget },
            )
        };
        let mut outcome = under(&Convention::ALL);
        let uncredited: Vec<Convention> =
            outcome.record.conventions.iter().copied().filter(|used| !credited.contains(used)).collect();
        if !uncredited.is_empty() {
            outcome = under(credited);
            let note = |used: &Convention| {
                format!(
                    "The answer takes it that {} ({used}), which earns no credit in this assignment.",
                    used.condition()
                )
            };
            outcome.record.notes.splice(..0, uncredited.iter().map(note));
        }
        let mut record = outcome.record;
        record.notes.retain(|note| note != job::CHECKED_ALONE);
        let mut mark =
            match record.cache.score.filter(|_| record.status == Status::Checked && record.kind == Some(task.kind)) {
                Some(score) => self.award(task, score, &record),
                None => for_review(format!("{}: {}", record.input, record.summary)),
            };
        let is_short = mark.points.is_some() && record.cache.score.is_some_and(|score| !score.is_full());
        mark.expected = task
            .set()
            .filter(|_| *show_expected && is_short)
            .and_then(|set| set.expected(settings, &budget))
            .map(str::to_owned);
        mark.picture = outcome
            .scene
            .filter(|scene| scene.fits_svg())
            .map(|scene| scene.svg())
            .filter(|svg| svg.len() <= MOST_PICTURE_BYTES);
        Mark { answer: Some(record), ..mark }
    }

    fn award(&self, task: &Task, mut score: Score, record: &Record) -> Mark {
        let mut working = format!("{}/{} right", score.right, score.of);
        if let TaskSource::Own { side, at_least } = task.source {
            let sets: HashSet<&str> = record
                .cache
                .claims
                .iter()
                .filter(|claim| claim.side == side)
                .map(|claim| claim.labels.as_str())
                .collect();
            let brought = sets.len().min(at_least);
            working += &format!(
                " × {brought}/{at_least} for {} of {side}x{side} with different labels",
                counted(sets.len(), "board")
            );
            score = Score { right: score.right * brought as u64, of: score.of * at_least as u64 };
        }
        let earns = self.assignment.partial_credit || score.is_full();
        // Full marks are the problem's points to the last digit.
        let points = if score.is_full() {
            task.points
        } else {
            task.points.times(if earns { score } else { Score::all_or_nothing(false) })
        };
        working += &if earns {
            format!(" × {} = {points}", task.points)
        } else {
            ", and only a full score earns points".to_owned()
        };
        Mark { points: Some(points), working, ..Mark::default() }
    }

    fn overrule(&self, ours: Mark, ruled: &Override, task: &Task, files: &[File]) -> Result<Mark, Unread> {
        let mark = match &ruled.ruling {
            Ruling::Points(points) => {
                let before = ours.points.map_or(String::new(), |_| format!(" (before that: {})", ours.working));
                Mark { points: Some(*points), working: format!("set to {points} by the grader{before}"), ..ours }
            }
            Ruling::File(wanted) => match find(files, wanted) {
                Some(file) => self
                    .judge(task, file)
                    .map(|mark| Mark { working: format!("the grader picked this file: {}", mark.working), ..mark })?,
                None => for_review(format!("the override picks {wanted}, which is not the name of just one file")),
            },
        };
        Ok(Mark { comment: Some(ruled.comment.clone()), ..mark })
    }

    fn use_of(&self, file: &File, marks: &[Mark]) -> String {
        let tasks = |indices: &[usize]| listed(indices.iter().map(|&index| &self.assignment.tasks[index].name));
        let judged: Vec<usize> = (0..marks.len())
            .filter(|&index| marks[index].answer.as_ref().is_some_and(|record| record.input == file.name))
            .collect();
        match &file.matched {
            _ if !judged.is_empty() => format!("judged for {}", tasks(&judged)),
            Ok(Match::Chosen(index) | Match::Answer(index)) => format!("an answer to {}, not judged", tasks(&[*index])),
            Ok(Match::Ambiguous(indices)) => format!("may answer {}", tasks(indices)),
            Ok(Match::Doubtful(_)) => "not read as an answer".to_owned(),
            Ok(Match::PassedOver(what)) => format!("passed over: {what}"),
            Err(_) => "could not be opened".to_owned(),
        }
    }
}

/// By its name in the feedback, else by the end of its whole path.
fn find<'f>(files: &'f [File], wanted: &str) -> Option<&'f File> {
    let fold = |name: &str| super::id::Id::new(name).as_str().to_owned();
    let only = |is_it: &dyn Fn(&File) -> bool| {
        Some(files.iter().filter(|file| is_it(file)).collect::<Vec<_>>())
            .filter(|found| found.len() == 1)
            .map(|found| found[0])
    };
    let ending = fold(&format!("/{wanted}"));
    only(&|file| fold(&file.name) == fold(wanted))
        .or_else(|| only(&|file| fold(&file.item.path.to_string()).ends_with(&ending)))
}
