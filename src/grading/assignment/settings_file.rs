//! `assignment.toml` as it is written, and the checks that need the problems.

use std::collections::BTreeMap;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::puzzle::{Choice, Convention, MAX_PART_RESULTS, Score, Stop};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{Finding, Span, excerpt, listed};
use puzzledrop_core::toml_file::nearest;
use puzzledrop_files::Glob;
use serde::Deserialize;
use toml::Spanned;

use super::programs::{ProgramTable, ProgramTask};
use super::schedule::WrittenTime;
use super::{ManualPart, TOTAL, Task, TaskSource};
use crate::grading::Points;
use crate::grading::id::Id;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AssignmentToml {
    pub title: Option<String>,
    pub column: Option<String>,
    pub partial_credit: bool,
    pub conventions: Vec<Convention>,
    pub show_expected: bool,
    pub due: Option<Spanned<WrittenTime>>,
    pub closes: Option<Spanned<WrittenTime>>,
    pub late_per_day: Option<Spanned<f64>>,
    problems: BTreeMap<Spanned<String>, ProblemTable>,
    programs: BTreeMap<Spanned<String>, ProgramTable>,
    credit: BTreeMap<Spanned<String>, f64>,
}

impl Default for AssignmentToml {
    fn default() -> Self {
        Self {
            title: None,
            column: None,
            partial_credit: true,
            conventions: Convention::credited(),
            show_expected: false,
            due: None,
            closes: None,
            late_per_day: None,
            problems: BTreeMap::new(),
            programs: BTreeMap::new(),
            credit: BTreeMap::new(),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProblemTable {
    points: Option<Points>,
    file: Option<Glob>,
    kind: Option<Kind>,
    #[serde(default)]
    own: bool,
    size: Option<usize>,
    at_least: Option<usize>,
    #[serde(default)]
    manual: bool,
}

pub fn span_of<T>(value: &Spanned<T>) -> Span {
    Span::new(value.span().start, value.span().end)
}

impl AssignmentToml {
    /// Gives `tasks` their settings, adds those whose boards students bring, and returns the parts marked by hand.
    pub fn apply_problem_tables(&self, tasks: &mut Vec<Task>) -> Result<Vec<ManualPart>, Finding> {
        let (mut manual, mut seen) = (Vec::new(), Vec::new());
        for (key, table) in &self.problems {
            let (name, id) = (key.get_ref().as_str(), Id::new(key.get_ref()));
            let task = tasks.iter_mut().find(|task| Id::new(&task.name) == id);
            let applied = match task {
                _ if seen.contains(&id) => Err(refusal(name, "has two tables", "keep one of them")),
                _ if ["", TOTAL].contains(&id.as_str()) => Err(refusal(name, "needs another name", "use a word")),
                Some(task) => table.apply_to(task),
                None if table.manual => table.manual_part(name).map(|part| manual.push(part)),
                None if table.own => table.own_task(name).map(|task| tasks.push(task)),
                None => Err(unknown_problem(name, tasks)),
            };
            applied.map_err(|why| why.at(span_of(key)))?;
            seen.push(id);
        }
        Ok(manual)
    }

    /// The programs, with their generated cases. `taken` are the names of the other columns.
    pub fn take_programs<'n>(
        &mut self,
        taken: impl Iterator<Item = &'n String>,
        budget: &Budget,
    ) -> Result<Vec<ProgramTask>, Stop> {
        let mut taken: Vec<Id> = taken.map(|name| Id::new(name)).chain(["", TOTAL].map(Id::new)).collect();
        let mut programs = Vec::new();
        for (key, table) in std::mem::take(&mut self.programs) {
            let (span, name) = (span_of(&key), key.into_inner());
            // The name is also that of a folder in cases/, and of an exported package.
            if taken.contains(&Id::new(&name)) || name.contains(['/', '\\']) || name.starts_with('.') {
                let why = Finding::new("bad-setting", format!("program `{}` needs another name", excerpt(&name)));
                return Err(why.hint("use a word that no problem or other program has").at(span).into());
            }
            taken.push(Id::new(&name));
            programs.push(Stop::split(table.into_task(name, budget))?.map_err(|why| why.at(span))?);
        }
        Ok(programs)
    }

    /// The shares in `[credit]`. A misspelt code is refused, since it would silently cost students points.
    pub fn credit_for(&self, tasks: &[Task]) -> Result<BTreeMap<String, Score>, Finding> {
        let mut credit = BTreeMap::new();
        for (key, &share) in &self.credit {
            let code = key.get_ref();
            let refuse = |why: String, hint: String| Finding::new("bad-setting", why).hint(hint).at(span_of(key));
            // The codes of other puzzles are allowed, so that one table can serve a whole course.
            if !Kind::all().any(|kind| kind.about().faults.contains(&code.as_str())) {
                let codes = tasks.iter().flat_map(|task| task.kind.about().faults).copied();
                let hint =
                    nearest(code, codes).map_or("remove it".to_owned(), |near| format!("did you mean `{near}`?"));
                return Err(refuse(format!("no wrong answer has the finding `{}`", excerpt(code)), hint));
            }
            let Some(share) = Points::try_from(share).ok().filter(|&share| share <= Points::ONE) else {
                let why = format!("the credit for `{code}` is not a share from 0 to 1");
                return Err(refuse(why, "write 0.5 for half of the points".to_owned()));
            };
            credit.insert(code.clone(), share.of(Points::ONE));
        }
        Ok(credit)
    }
}

impl ProblemTable {
    fn points(&self) -> Points {
        self.points.unwrap_or(Points::ONE)
    }

    fn matcher(&self) -> Option<globset::GlobMatcher> {
        self.file.as_ref().map(|glob| glob.0.clone())
    }

    fn describes_own_boards(&self) -> bool {
        self.size.is_some() || self.at_least.is_some()
    }

    fn apply_to(&self, task: &mut Task) -> Result<(), Finding> {
        let refuse = |why: &str, hint: &str| Err(refusal(&task.name, why, hint));
        if self.own {
            return refuse("has a file, so students cannot bring their own", "remove the file, or `own`");
        }
        if self.manual {
            return refuse("has a file, so it is not marked by hand", "remove the file, or `manual`");
        }
        if self.describes_own_boards() {
            return refuse("is not the students' own", "remove `size` and `at_least`");
        }
        if self.kind.is_some_and(|kind| kind != task.kind) {
            return refuse(
                &format!("reads as {}", task.kind),
                "mend `kind`, or begin the file with a line `kind: NAME`",
            );
        }
        task.points = self.points();
        task.glob = self.matcher();
        Ok(())
    }

    fn manual_part(&self, name: &str) -> Result<ManualPart, Finding> {
        if self.own || self.kind.is_some() || self.file.is_some() || self.describes_own_boards() {
            return Err(refusal(name, "is marked by hand", "remove every key but `manual` and `points`"));
        }
        Ok(ManualPart { name: name.to_owned(), points: self.points() })
    }

    fn own_task(&self, name: &str) -> Result<Task, Finding> {
        let can_be_own = |kind: &Kind| kind.about().parts.is_some();
        let Some(kind) = self.kind.or_else(|| Kind::all().find(can_be_own)).filter(can_be_own) else {
            let kinds = listed(Kind::all().filter(can_be_own).map(|kind| format!("`{kind}`")));
            return Err(refusal(name, "cannot be the students' own", &format!("only {kinds} can")));
        };
        let sizes = kind.about().generator.size.as_ref().unwrap_or(&Choice { range: 1..=usize::MAX, default: 1 });
        let (side, at_least) = (self.size.unwrap_or(sizes.default), self.at_least.unwrap_or(1));
        if !sizes.range.contains(&side) || !(1..=MAX_PART_RESULTS).contains(&at_least) {
            let (least, most) = (sizes.range.start(), sizes.range.end());
            let limits = format!("`size` goes from {least} to {most}, and `at_least` from 1 to {MAX_PART_RESULTS}");
            return Err(refusal(name, "is past the limits", &limits));
        }
        let source = TaskSource::Own { side, at_least };
        Ok(Task { name: name.to_owned(), kind, points: self.points(), glob: self.matcher(), source })
    }
}

fn refusal(problem: &str, why: &str, hint: &str) -> Finding {
    Finding::new("bad-setting", format!("problem `{}` {why}", excerpt(problem))).hint(hint)
}

fn unknown_problem(name: &str, tasks: &[Task]) -> Finding {
    let near = nearest(name, tasks.iter().map(|task| task.name.as_str()));
    let guess = near.map_or(String::new(), |near| format!("did you mean `{near}`? If not, "));
    refusal(name, "has no file in problems/", &format!("{guess}add the file, or set `own = true` or `manual = true`"))
}
