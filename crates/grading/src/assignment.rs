//! What was set: the parts that earn points, and the terms on which they are marked.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::OnceLock;
use std::time::Duration;

use puzzledrop_core::budget::{Budget, OutOfTime};
use puzzledrop_core::job::pairing::{Problems, natural_order};
use puzzledrop_core::job::suite::{Case, FamilyLabel, Suite, SuiteParams};
use puzzledrop_core::job::{Document, JobOptions, ProblemFile};
use puzzledrop_core::puzzle::{Convention, Quota, Score, Stop};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_files::{Glob, Item, Key};
use puzzledrop_runner::build::Language;
use puzzledrop_runner::process::Limits;
use puzzledrop_runner::settings::ProgramSettings;
use serde::Serialize;

use crate::cache::Cache;
use crate::content_hash::content_hash;
use crate::points::Points;
use crate::rubric::RubricItem;
use crate::schedule::Schedule;

/// A longer solution is left out of the feedback.
const MOST_EXPECTED_BYTES: usize = 100_000;
const TIME_TO_TELL_UNSOLVABLE: Duration = Duration::from_secs(5);

pub struct Assignment {
    pub title: String,
    pub parts: Parts,
    pub scoring: Scoring,
    pub schedule: Schedule,
    pub options: JobOptions,
    pub handouts: Vec<Handout>,
}

#[derive(Serialize)]
pub struct Scoring {
    pub partial_credit: bool,
    /// The conventions that earn credit.
    pub conventions: Vec<Convention>,
    /// By finding code, the share of the points that a wrong answer keeps.
    pub credit: BTreeMap<String, Score>,
    pub show_expected: bool,
    /// Whether a grader may give more than the maximum.
    pub bonus: bool,
}

/// A file that students may have been given, so that a copy of it is no work of theirs.
pub struct Handout {
    pub name: String,
    pub item: Item,
}

/// Something for which every student gets a mark.
pub struct Part {
    pub name: String,
    pub points: Points,
    /// The student's files that it is about, if the assignment says so.
    pub files: Vec<Glob>,
    pub rubric: Vec<RubricItem>,
    pub task: Task,
}

pub enum Task {
    Answer(Problem),
    Program(Box<ProgramTask>),
    ByHand,
}

pub enum Problem {
    Set(Box<SetProblem>),
    /// Students bring boards of their own, with different sets of labels.
    Own(Kind, Quota),
}

pub struct SetProblem {
    pub problem_file: ProblemFile,
    /// Recognises a copy of the problem, however it was saved.
    pub content_hash: String,
    pub(crate) bytes: u64,
    /// As much of its text as a person would read.
    pub beginning: String,
    expected: OnceLock<Option<String>>,
}

/// A program that every student hands in.
pub struct ProgramTask {
    pub generated: SuiteParams,
    /// Otherwise the seed in `generated` gives way to one that is drawn.
    pub has_own_seed: bool,
    pub staff_cases: Vec<Case>,
    /// Whether feedback may show them.
    pub shows_staff_cases: bool,
    /// Whether a program may be given the problem in another form than the standard one.
    pub adapts: bool,
    /// Empty for any.
    pub languages: Vec<Language>,
    pub limits: Limits,
    /// For the keys that a student's own settings leave out.
    pub defaults: ProgramSettings,
}

/// In the order of a student's marks: the problems, the programs and the parts marked by hand, each by name.
pub struct Parts {
    all: Vec<Part>,
    /// The problems' names and shapes, by their positions.
    pub(crate) index: Problems,
}

impl Parts {
    pub fn new(mut all: Vec<Part>) -> Self {
        all.sort_by_key(|part| (part.problem().is_none(), part.program().is_none(), natural_order(&part.name)));
        let mut index = Problems::default();
        for part in &all {
            match part.problem() {
                Some(Problem::Set(set)) => {
                    index.push(&part.name, set.problem_file.kind, Some(&set.problem_file.problem.shape()));
                }
                Some(Problem::Own(kind, _)) => index.push_open(&part.name, *kind),
                None => {}
            }
        }
        Self { all, index }
    }

    /// The parts that a file answers. They come first, so they have the same positions here.
    pub fn problems(&self) -> &[Part] {
        &self.all[..self.all.partition_point(|part| part.problem().is_some())]
    }

    pub fn has_set_problems(&self) -> bool {
        self.all.iter().any(|part| part.set().is_some())
    }

    /// The positions of the problems that a name mentions.
    pub fn problems_named(&self, name: &str) -> Vec<usize> {
        self.index.named(name, |_, _| true)
    }

    pub fn programs(&self) -> impl Iterator<Item = (&Part, &ProgramTask)> {
        self.all.iter().filter_map(|part| Some((part, part.program()?)))
    }

    /// Leaves only what a student may learn before the deadline: programs get other cases than those that are marked.
    pub fn make_rehearsal(&mut self) {
        self.drop_those_by_hand();
        for part in &mut self.all {
            if let Task::Program(task) = &mut part.task {
                (task.has_own_seed, task.staff_cases) = (false, Vec::new());
                task.generated.cases.take_if(|cases| *cases == 0);
            }
        }
    }

    /// For a system that has its own way to mark by hand.
    pub fn drop_those_by_hand(&mut self) {
        self.all.retain(|part| !part.is_by_hand());
    }
}

impl Deref for Parts {
    type Target = [Part];

    fn deref(&self) -> &[Part] {
        &self.all
    }
}

impl Assignment {
    pub fn max(&self) -> Points {
        self.parts.iter().map(|part| part.points).sum()
    }

    /// How the options affect the marks, for each kind of puzzle in the assignment.
    pub fn marking_rules(&self) -> Vec<String> {
        let kinds = Kind::all().filter(|&kind| self.parts.iter().any(|part| part.kind() == Some(kind)));
        kinds.filter_map(|kind| self.options.puzzles.get(kind).marking_rules()).collect()
    }
}

impl Part {
    /// Worth one point.
    pub fn new(name: String, task: Task) -> Self {
        Self { name, points: Points::ONE, files: Vec::new(), rubric: Vec::new(), task }
    }

    /// `None` for a part that is marked by hand.
    pub fn kind(&self) -> Option<Kind> {
        match &self.task {
            Task::Answer(Problem::Set(set)) => Some(set.problem_file.kind),
            Task::Answer(Problem::Own(kind, _)) => Some(*kind),
            Task::Program(program) => Some(program.kind()),
            Task::ByHand => None,
        }
    }

    pub fn problem(&self) -> Option<&Problem> {
        if let Task::Answer(problem) = &self.task { Some(problem) } else { None }
    }

    pub fn set(&self) -> Option<&SetProblem> {
        if let Task::Answer(Problem::Set(set)) = &self.task { Some(set) } else { None }
    }

    pub fn program(&self) -> Option<&ProgramTask> {
        if let Task::Program(program) = &self.task { Some(program) } else { None }
    }

    pub fn is_by_hand(&self) -> bool {
        matches!(self.task, Task::ByHand)
    }

    /// Whether one of its patterns fits a student's file, by its path or its last name.
    pub fn names(&self, path: &str) -> bool {
        let last = path.rsplit('/').next().unwrap_or(path);
        self.files.iter().any(|glob| glob.0.is_match(path) || glob.0.is_match(last))
    }
}

impl ProgramTask {
    pub const STAFF_CASES: FamilyLabel = FamilyLabel { name: "course", aim: "The course's own cases." };

    pub fn is_secret(&self, case: &Case) -> bool {
        case.family == Self::STAFF_CASES && !self.shows_staff_cases
    }

    pub fn kind(&self) -> Kind {
        self.generated.kind
    }

    /// The generated cases and the staff's own, the shortest first. `cases = 0` leaves only the staff's.
    pub fn suite(&self, drawn_seed: u64, budget: &Budget) -> Result<Suite, OutOfTime> {
        let seed = if self.has_own_seed { self.generated.seed } else { drawn_seed };
        let mut cases = match Suite::new(&SuiteParams { seed, ..self.generated.clone() }, budget) {
            Ok(suite) => suite.cases,
            Err(Stop::OutOfTime) => return Err(OutOfTime),
            // Whoever built the assignment has checked the settings, so only `cases = 0` is refused.
            Err(_) => Vec::new(),
        };
        cases.extend(self.staff_cases.iter().map(Case::copy));
        cases.sort_by_key(|case| case.text.len());
        Ok(Suite { cases })
    }
}

impl SetProblem {
    pub fn new(problem_file: ProblemFile, document: &Document) -> Self {
        let (content_hash, bytes) =
            document.text().map(|text| (content_hash(text), text.body().len() as u64)).unwrap_or_default();
        let text = document.text().map_or("", |text| text.body());
        let beginning = text[..text.floor_char_boundary(2 * MOST_EXPECTED_BYTES)].to_owned();
        Self { problem_file, content_hash, bytes, beginning, expected: OnceLock::new() }
    }

    /// False also where that takes more than a moment to tell.
    pub(crate) fn is_unsolvable(&self, cache: &dyn Cache, budget: &Budget) -> bool {
        let key = Key::of(&("is unsolvable", &self.content_hash));
        serde_json::from_slice(&cache.read(&key)).unwrap_or_else(|_| {
            let solved = self.problem_file.problem.clone().solve(&budget.within(TIME_TO_TELL_UNSOLVABLE));
            let is_unsolvable = solved.is_ok_and(|solution| !solution.is_solvable());
            if !budget.was_interrupted() {
                cache.write(&key, is_unsolvable.to_string().as_bytes());
            }
            is_unsolvable
        })
    }

    /// Our own solution, unless it is too long or too hard to show.
    pub fn expected(&self, budget: &Budget) -> Option<&str> {
        let solve = || {
            let mut written = vec![0; MOST_EXPECTED_BYTES];
            let mut room = written.as_mut_slice();
            self.problem_file.problem.clone().solve(budget).ok()?.write_repeatable(&mut room).ok()?;
            let length = MOST_EXPECTED_BYTES - room.len();
            str::from_utf8(&written[..length]).ok().map(str::to_owned)
        };
        self.expected.get_or_init(solve).as_deref()
    }
}
