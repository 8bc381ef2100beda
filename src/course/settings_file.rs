//! `assignment.toml` as it is written, and the checks that need the problems.

use std::collections::BTreeMap;

use puzzledrop_core::puzzle::{Choice, Convention, MAX_PART_RESULTS, Quota, Score};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{Finding, excerpt, listed};
use puzzledrop_core::toml_file::{nearest, span_of};
use puzzledrop_files::Glob;
use puzzledrop_grading::{Id, Part, Points, Problem, RubricItem, Task};
use serde::Deserialize;
use toml::Spanned;

use super::layout::TOTAL;
use super::programs::ProgramTable;
use super::schedule::WrittenTime;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AssignmentToml {
    pub title: Option<String>,
    pub column: Option<String>,
    pub site: Option<Spanned<String>>,
    pub early_feedback: bool,
    pub partial_credit: bool,
    pub conventions: Vec<Convention>,
    pub show_expected: bool,
    pub bonus: bool,
    pub groups: Option<bool>,
    pub timezone: Option<Spanned<String>>,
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
            site: None,
            early_feedback: false,
            partial_credit: true,
            conventions: Convention::credited(),
            show_expected: false,
            bonus: false,
            groups: None,
            timezone: None,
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
    #[serde(default)]
    files: Vec<Glob>,
    #[serde(default)]
    rubric: Vec<RubricItem>,
    kind: Option<Kind>,
    #[serde(default)]
    own: bool,
    size: Option<usize>,
    at_least: Option<usize>,
    #[serde(default)]
    manual: bool,
}

impl AssignmentToml {
    /// Gives the set problems in `parts` their settings, and adds a part for each other table.
    pub fn apply_tables(&mut self, parts: &mut Vec<Part>) -> Result<(), Finding> {
        let mut seen = Vec::new();
        for (key, table) in &self.problems {
            let (name, id) = (key.get_ref().as_str(), Id::new(key.get_ref()));
            let applied = match parts.iter_mut().find(|part| Id::new(&part.name) == id) {
                _ if seen.contains(&id) => Err(refusal(name, "has two tables", "keep one of them")),
                _ if ["", TOTAL].contains(&id.as_str()) => Err(refusal(name, "needs another name", "use a word")),
                _ if !table.manual && !table.rubric.is_empty() => {
                    Err(refusal(name, "has a rubric", "set `manual = true`, or remove it"))
                }
                Some(part) => table.apply_to(part),
                None if table.manual => table.by_hand(name).map(|task| parts.push(table.part(name, task))),
                None if table.own => table.own_problem(name).map(|task| parts.push(table.part(name, task))),
                None => Err(unknown_problem(name, parts)),
            };
            applied.map_err(|why| why.at(span_of(key)))?;
            seen.push(id);
        }
        for (key, table) in std::mem::take(&mut self.programs) {
            let (span, name) = (span_of(&key), key.into_inner());
            let is_taken =
                parts.iter().map(|part| &*part.name).chain(["", TOTAL]).any(|other| Id::new(other) == Id::new(&name));
            // The name is also that of a folder in cases/, and of an exported package.
            if is_taken || name.contains(['/', '\\']) || name.starts_with('.') {
                let why = Finding::new("bad-setting", format!("program `{}` needs another name", excerpt(&name)));
                return Err(why.hint("use a word that no problem or other program has").at(span));
            }
            parts.push(table.into_part(name).map_err(|why| why.at(span))?);
        }
        Ok(())
    }

    /// The shares in `[credit]`. A misspelt code is refused, since it would silently cost students points.
    pub fn credit_for(&self, parts: &[Part]) -> Result<BTreeMap<String, Score>, Finding> {
        let mut credit = BTreeMap::new();
        for (key, &share) in &self.credit {
            let code = key.get_ref();
            let refuse = |why: String, hint: String| Finding::new("bad-setting", why).hint(hint).at(span_of(key));
            // The codes of other puzzles are allowed, so that one table can serve a whole course.
            if !Kind::all().any(|kind| kind.about().faults.contains(&code.as_str())) {
                let codes = parts.iter().filter_map(Part::kind).flat_map(|kind| kind.about().faults).copied();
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
    fn part(&self, name: &str, task: Task) -> Part {
        let mut part = Part::new(name.to_owned(), task);
        self.give_settings(&mut part);
        part
    }

    fn give_settings(&self, part: &mut Part) {
        part.points = self.points.unwrap_or(part.points);
        part.files.extend(self.file.iter().chain(&self.files).cloned());
        part.rubric.clone_from(&self.rubric);
    }

    fn describes_own_boards(&self) -> bool {
        self.size.is_some() || self.at_least.is_some()
    }

    fn apply_to(&self, part: &mut Part) -> Result<(), Finding> {
        let refuse = |why: &str, hint: &str| Err(refusal(&part.name, why, hint));
        if self.own {
            return refuse("has a file, so students cannot bring their own", "remove the file, or `own`");
        }
        if self.manual {
            return refuse("has a file, so it is not marked by hand", "remove the file, or `manual`");
        }
        if self.describes_own_boards() {
            return refuse("is not the students' own", "remove `size` and `at_least`");
        }
        if let Some(kind) = part.kind().filter(|&own| self.kind.is_some_and(|kind| kind != own)) {
            return refuse(&format!("reads as {kind}"), "correct `kind`, or begin the file with a line `kind: NAME`");
        }
        self.give_settings(part);
        Ok(())
    }

    fn by_hand(&self, name: &str) -> Result<Task, Finding> {
        if self.own || self.kind.is_some() || self.file.is_some() || self.describes_own_boards() {
            return Err(refusal(
                name,
                "is marked by hand",
                "remove every key but `manual`, `points`, `files` and `rubric`",
            ));
        }
        for (at, item) in self.rubric.iter().enumerate() {
            let is_repeated = self.rubric[..at].iter().any(|other| Id::new(&other.id) == Id::new(&item.id));
            if let Some(fault) = item.fault().or(is_repeated.then_some("has the id of another")) {
                let hint = "write it like { id = \"long\", points = -2, text = \"A function is too long\" }";
                return Err(refusal(name, &format!("has a rubric item `{}` that {fault}", excerpt(&item.id)), hint));
            }
        }
        Ok(Task::ByHand)
    }

    fn own_problem(&self, name: &str) -> Result<Task, Finding> {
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
        Ok(Task::Answer(Problem::Own(kind, Quota { size: side, at_least })))
    }
}

fn refusal(problem: &str, why: &str, hint: &str) -> Finding {
    Finding::new("bad-setting", format!("problem `{}` {why}", excerpt(problem))).hint(hint)
}

fn unknown_problem(name: &str, parts: &[Part]) -> Finding {
    let near = nearest(name, parts.iter().map(|part| part.name.as_str()));
    let guess = near.map_or(String::new(), |near| format!("did you mean `{near}`? If not, "));
    refusal(name, "has no file in problems/", &format!("{guess}add the file, or set `own = true` or `manual = true`"))
}
