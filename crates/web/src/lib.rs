//! The engine of the web page. It keeps the page's files, and answers its requests with the jobs of the core.
//!
//! The requests are private to the page, which is built from the same sources.

mod about;
#[cfg(target_family = "wasm")]
mod exports;
#[cfg(test)]
mod tests;
mod view;

use std::collections::BTreeMap;
use std::time::Duration;

use puzzledrop_core::budget::{Budget, Clock};
use puzzledrop_core::job::crosscheck::CrossCheck;
use puzzledrop_core::job::request::Generate;
use puzzledrop_core::job::{self, DEFAULT_TIME_LIMIT, Document, JobOptions, Outcome, ProblemFile, Summary, pairing};
use puzzledrop_core::puzzle::{Explanation, Role, Stop, Terms};
use puzzledrop_core::puzzles::{Kind, OptionValues};
use puzzledrop_pages as pages;
use serde::Deserialize;
use serde_json::{Value, json};

/// Somebody is waiting for the first step, and the page says why the later ones are missing.
const EXPLAINING_TIME: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    About,
    /// The files must be added again, since options change how they are read.
    Configure(BTreeMap<Kind, OptionValues>),
    /// The file's bytes come with it.
    Add(String),
    Remove(String),
    /// Which files are problems, which problem each answer goes with, and which the other files could go with.
    Pair,
    Show(Job),
    Solution(Job),
    Svg(Job),
    Png(Job),
    Explain(Job),
    /// The picture after so many steps of a problem's explanation.
    Step(Job, usize),
    Crosscheck(Vec<Job>),
    Generate(Generate),
}

/// A file, and for an answer the problem to check it against.
#[derive(Deserialize, Clone, PartialEq)]
struct Job {
    name: String,
    problem: Option<String>,
}

struct File {
    document: Document,
    /// The latest job on it.
    done: Option<Done>,
}

struct Done {
    job: Job,
    outcome: Outcome,
    explanation: Option<Explanation>,
}

pub struct Engine {
    clock: Clock,
    options: JobOptions,
    files: BTreeMap<String, File>,
}

impl Engine {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            options: JobOptions { time_limit: DEFAULT_TIME_LIMIT, ..JobOptions::default() },
            files: BTreeMap::new(),
        }
    }

    /// Gives JSON or a file's bytes, as the request calls for, or else a message for the user.
    pub fn answer(&mut self, request: &[u8], bytes: Vec<u8>) -> Result<Vec<u8>, String> {
        let budget = Budget::new(self.clock).within(DEFAULT_TIME_LIMIT);
        let value = match serde_json::from_slice(request).map_err(|error| error.to_string())? {
            Request::About => about::about(),
            Request::Configure(options) => self.configure(options)?,
            Request::Add(name) => {
                let document = Document::new(name.clone(), None, bytes, &self.options, &budget);
                self.remove(&name);
                self.files.insert(name, File { document, done: None });
                Value::Null
            }
            Request::Remove(name) => self.remove(&name),
            Request::Pair => self.pair(),
            Request::Show(job) => {
                self.run(&job, &budget).map(|(document, done)| view::show(document, &done.outcome, &budget))?
            }
            Request::Solution(job) => return view::solution(&self.run(&job, &budget)?.1.outcome),
            Request::Svg(job) => return view::svg(&self.run(&job, &budget)?.1.outcome, &budget),
            Request::Png(job) => return view::png(&self.run(&job, &budget)?.1.outcome, &budget),
            Request::Explain(job) => view::steps(self.explanation(&job, &budget)?),
            Request::Step(job, done) => json!(view::step_picture(self.explanation(&job, &budget)?, done)),
            Request::Crosscheck(jobs) => self.crosscheck(&jobs, &budget)?,
            Request::Generate(order) => match order.run(order.seed.unwrap_or_default(), &budget) {
                Ok(problem) => return Ok(problem.into_bytes()),
                Err(Stop::Refused(why)) => return Err(why.message),
                Err(Stop::OutOfTime) => return Err("time ran out".to_owned()),
            },
        };
        Ok(value.to_string().into_bytes())
    }

    fn configure(&mut self, options: BTreeMap<Kind, OptionValues>) -> Result<Value, String> {
        self.files.clear();
        for (kind, values) in options {
            self.options.puzzles.set_options(kind, values).map_err(|error| error.to_string())?;
        }
        Ok(Value::Null)
    }

    /// It also forgets the verdicts that rested on the file.
    fn remove(&mut self, name: &str) -> Value {
        self.files.remove(name);
        for file in self.files.values_mut() {
            file.done.take_if(|done| done.job.problem.as_deref() == Some(name));
        }
        Value::Null
    }

    fn pair(&self) -> Value {
        let summaries: Vec<Summary> = self.files.values().map(|file| Summary::identify(&file.document)).collect();
        let problems = || summaries.iter().filter(|file| file.role == Some(Role::Problem));
        let pairs = pairing::pair(&summaries.iter().collect::<Vec<_>>()).into_iter();
        let pairs: BTreeMap<&str, &str> = pairs
            .filter_map(|(answer, problem)| Some((&*summaries[answer].input, &*summaries[problem?].input)))
            .collect();
        let (mut candidates, mut guesses) = (Vec::new(), Vec::new());
        for file in summaries.iter().filter(|file| !pairs.contains_key(&*file.input)) {
            let is_alike = |other: &&Summary| file.own_kind.is_none_or(|kind| other.kind == Some(kind));
            let alike = names(problems().filter(is_alike).filter(|other| other.input != file.input));
            let stands_alone =
                file.role == Some(Role::Problem) || file.own_kind.is_some_and(|kind| kind.about().answer_holds_problem);
            if let ([only], false) = (&alike[..], stands_alone) {
                guesses.push((&file.input, *only));
            }
            candidates.push((&file.input, alike));
        }
        let pairs = Vec::from_iter(pairs);
        json!({ "problems": names(problems()), "pairs": pairs, "candidates": candidates, "guesses": guesses })
    }

    fn run(&mut self, job: &Job, budget: &Budget) -> Result<(&Document, &mut Done), String> {
        let is_done =
            self.files.get(&job.name).and_then(|file| file.done.as_ref()).is_some_and(|done| done.job == *job);
        let outcome = if is_done { None } else { Some(self.outcome(job, budget)?) };
        let File { document, done } = self.files.get_mut(&job.name).ok_or_else(|| absent(&job.name))?;
        if let Some(outcome) = outcome {
            *done = Some(Done { job: job.clone(), outcome, explanation: None });
        }
        Ok((document, done.as_mut().ok_or_else(|| absent(&job.name))?))
    }

    fn outcome(&self, job: &Job, budget: &Budget) -> Result<Outcome, String> {
        let document = |name: &str| self.files.get(name).map(|file| &file.document).ok_or_else(|| absent(name));
        let read_problem = |name: &str| {
            let problem = document(name)?;
            ProblemFile::read(problem, &self.options, budget)
                .map_err(|outcome| format!("its problem, {name}, cannot be used: {}", outcome.headline(problem)))
        };
        let (file, problem) = (document(&job.name)?, job.problem.as_deref().map(read_problem).transpose()?);
        Ok(if problem.is_some() || file.role == Some(Role::Answer) {
            job::check(file, problem.as_ref(), &self.options, &Terms::open(budget))
        } else {
            job::solve(file, &self.options, budget)
        })
    }

    fn explanation(&mut self, job: &Job, budget: &Budget) -> Result<&Explanation, String> {
        let Done { outcome: Outcome::Solved { solution, .. }, explanation, .. } = self.run(job, budget)?.1 else {
            return Err("only a problem can be explained".to_owned());
        };
        Ok(explanation.get_or_insert_with(|| solution.explain(&budget.within(EXPLAINING_TIME))))
    }

    /// A page, if there are at least two answers to compare.
    fn crosscheck(&mut self, jobs: &[Job], budget: &Budget) -> Result<Value, String> {
        let summarise = |job| self.run(job, budget).map(|(document, done)| Summary::new(document, &done.outcome));
        let mut summaries = jobs.iter().map(summarise).collect::<Result<Vec<_>, _>>()?;
        summaries.sort_by(|a, b| a.input.cmp(&b.input));
        let check = CrossCheck::new(&summaries.iter().map(|summary| ((), summary)).collect::<Vec<_>>());
        Ok(json!(check.filter(|check| check.files.len() > 1).map(|check| pages::crosscheck(&check, "", &|_| None))))
    }
}

fn names<'s>(files: impl Iterator<Item = &'s Summary>) -> Vec<&'s str> {
    files.map(|file| file.input.as_str()).collect()
}

fn absent(name: &str) -> String {
    format!("{name} has not been read")
}
