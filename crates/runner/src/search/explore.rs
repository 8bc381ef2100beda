//! Walking through a program's dialogue, the likeliest way first. Each step starts the program afresh.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use puzzledrop_core::text::to_string;

use super::menu::Intent;
use super::places::Places;
use super::probing::{Find, Prober, Sighting, Spent};
use super::replies::{Prompt, Reply, Stage, arguments_from_usage};
use crate::call::{Call, IN, LINES, PROBLEM, USUAL_INPUT, USUAL_OUTPUT};
use crate::case::{CaseError, Run};
use crate::process::Ending;
use crate::program::Freedom;

const MOST_KEYS: usize = 12;
const MOST_SPENT: Spent = Spent { runs: 400, time_outs: 4, time: Duration::from_secs(15) };
/// A find that is not perfect may be all that a wrong program has, so only so many more runs go to bettering it.
const RUNS_AFTER_A_FIND: usize = 80;
/// How many other replies are tried in the place of each key.
const NEIGHBOURS: usize = 3;
/// Puts the steps that have got the problem in ahead of those that have not.
const PROGRESS: i32 = 4;
const URGENT: i32 = -100;

#[derive(Clone)]
struct Step {
    call: Call,
    penalty: i32,
    stage: Stage,
    /// What the last key was for.
    intent: Intent,
    /// For each key, the others that its prompt suggested.
    alternatives: Vec<Vec<String>>,
    /// Whether it is another form of an earlier step, or that step with one key changed.
    is_variant: bool,
}

pub struct Explorer<'e, 'p> {
    prober: &'e mut Prober<'p>,
    /// Whether the problem may be given in another form than the standard one.
    adapts: bool,
    /// By penalty, then the deepest first, then in the order in which they came.
    queue: BTreeMap<(i32, usize, usize), Step>,
    queued: HashSet<Call>,
    seen: HashSet<(String, Stage, Option<Ending>)>,
    most_runs: usize,
    pub best: Option<Find>,
    /// The first screen at which the program waited.
    pub prompt: Option<String>,
}

impl<'e, 'p> Explorer<'e, 'p> {
    /// `best` is what is known already.
    pub fn new(prober: &'e mut Prober<'p>, adapts: bool, best: Option<Find>) -> Self {
        let most_runs = if best.is_some() { RUNS_AFTER_A_FIND } else { MOST_SPENT.runs };
        Self {
            prober,
            adapts,
            queue: BTreeMap::new(),
            queued: HashSet::new(),
            seen: HashSet::new(),
            most_runs,
            best,
            prompt: None,
        }
    }

    fn start_from(&mut self, call: Call, penalty: i32) {
        let (stage, alternatives) = (Stage::default(), Vec::new());
        self.push(Step { call, penalty, stage, intent: Intent::Unknown, alternatives, is_variant: false });
    }

    /// Tries a call that is not perfect with the problem in other forms.
    pub fn vary(&mut self, call: Call) {
        self.start_from(call, URGENT);
    }

    /// Starts with no keys, from each likely list of arguments.
    pub fn start_from_arguments(&mut self, bare: &Call, places: &Places) {
        if self.prober.trial.runner.program.freedom != Freedom::Everything {
            return self.start_from(bare.clone(), 0);
        }
        let name = |path: &PathBuf| path.to_string_lossy().into_owned();
        let (input, output) = (USUAL_INPUT.to_owned(), USUAL_OUTPUT.to_owned());
        let mut lists =
            vec![(vec![], 0), (vec![input.clone(), output.clone()], 1), (vec![input], 1), (vec!["in".to_owned()], 6)];
        for input in places.files.iter().skip(1).filter(|file| file.file_stem().is_some_and(|stem| stem == "in")) {
            lists.extend([(vec![name(input)], 7), (vec![name(input), output.clone()], 7)]);
            lists.extend(places.folders.iter().map(|folder| (vec![name(input), name(&folder.join(&output))], 8)));
        }
        lists.into_iter().for_each(|(arguments, penalty)| self.start_from(Call { arguments, ..bare.clone() }, penalty));
    }

    pub fn explore(&mut self) -> Result<(), CaseError> {
        while !self.is_done()
            && let Some((_, step)) = self.queue.pop_first()
        {
            self.take(step)?;
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        let Spent { runs, time_outs, time } = self.prober.spent;
        self.best.as_ref().is_some_and(|best| best.is_perfect)
            || runs >= self.most_runs
            || time_outs >= MOST_SPENT.time_outs
            || time >= MOST_SPENT.time
    }

    fn push(&mut self, step: Step) {
        if self.queued.insert(step.call.clone()) {
            self.queue.insert((step.penalty, usize::MAX - step.call.keys().len(), self.queued.len()), step);
        }
    }

    fn take(&mut self, mut step: Step) -> Result<(), CaseError> {
        let (sighting, keys) = (self.prober.look(&step.call)?, step.call.keys());
        let finished = &sighting.run.finished;
        let screens: Vec<String> = finished.screens().map(|screen| to_string(screen.to_vec())).collect();
        let silent = screens.iter().rev().take_while(|screen| screen.trim().is_empty()).count();
        let screen = match screens.last().filter(|_| silent == 0) {
            Some(screen) => screen.clone(),
            None => to_string(finished.stderr.clone()),
        };
        let has_problem = !sighting.run.read.is_empty() || keys.iter().any(|key| key == PROBLEM || key == LINES[0]);
        let has_just_got_it = has_problem && !step.stage.has_problem;
        if has_just_got_it {
            (step.stage.has_problem, step.penalty) = (true, step.penalty - PROGRESS);
        }
        // Numbers differ from one random board to the next, and mean no other state.
        let words: String =
            screen.chars().filter(|c| c.is_alphabetic()).chain(std::iter::repeat_n(' ', silent)).collect();
        let is_waiting = finished.ending == Ending::Waiting;
        let is_new = self.seen.insert((words, step.stage.clone(), (!is_waiting).then_some(finished.ending)));

        let is_better = self.consider(&step, &sighting)?;
        if is_better {
            self.try_neighbours(&step);
        }
        let may_need_form =
            has_just_got_it || (sighting.has_attempt && has_problem) || (keys.is_empty() && !is_waiting);
        if is_better || (may_need_form && !step.is_variant && (is_new || has_just_got_it)) {
            self.try_forms(&step, &sighting, is_better);
        }
        if is_waiting && keys.last().is_some_and(|key| key == PROBLEM) {
            let call = Call { stop_when_waiting: false, ..step.call.clone() };
            self.push(Step { call, ..step.clone() });
        }
        if is_waiting && is_new && keys.len() < MOST_KEYS {
            self.prompt = self.prompt.take().or(Some(screen.clone()).filter(|screen| !screen.trim().is_empty()));
            self.follow_prompt(&step, &keys, &screen);
        } else if keys.is_empty() && self.prober.trial.runner.program.freedom == Freedom::Everything {
            let printed = to_string([&finished.stdout[..], &finished.stderr].concat());
            arguments_from_usage(&printed)
                .into_iter()
                .for_each(|arguments| self.start_from(Call { arguments, ..step.call.clone() }, 0));
        }
        Ok(())
    }

    /// Returns whether the step is the best so far.
    fn consider(&mut self, step: &Step, Sighting { answer, run, .. }: &Sighting) -> Result<bool, CaseError> {
        const A_LITTLE: f64 = 1e-6;
        let Some(output) = answer.clone().filter(|_| !self.confuses_lines_and_constants(step, run)) else {
            return Ok(false);
        };
        let names_input =
            self.prober.trial.runner.program.command.iter().chain(&step.call.arguments).any(|word| word.contains(IN));
        let mut inputs = step.call.inputs.clone();
        inputs.retain(|input| {
            run.read.contains(input) || (input.as_os_str() == USUAL_INPUT && (names_input || run.read.is_empty()))
        });
        let least = self.best.as_ref().map_or(0.0, |best| best.score + A_LITTLE);
        // The other places are kept only for a program that needs their folders, or a disk that does not tell what was read.
        let mut find = self.prober.confirm(&Call { inputs, output: output.clone(), ..step.call.clone() }, least)?;
        if find.is_none() && self.best.is_none() {
            find = self.prober.confirm(&Call { output, ..step.call.clone() }, least)?;
        }
        let is_better = find.is_some();
        if is_better && self.best.is_none() {
            self.most_runs = self.prober.spent.runs + RUNS_AFTER_A_FIND;
        }
        self.best = find.or(self.best.take());
        Ok(is_better)
    }

    /// Whether a key is right only for this probe: a constant where a line of the problem belongs, or the other way
    /// round. The step is then tried with each such key exchanged.
    fn confuses_lines_and_constants(&mut self, step: &Step, run: &Run) -> bool {
        let (keys, lines) =
            (step.call.keys(), self.prober.probes[0].text.lines().map(str::to_owned).collect::<Vec<_>>());
        let has = |name: &str| keys.iter().any(|key| key == name);
        if has(PROBLEM)
            || !has(LINES[0]) && !has(LINES[1])
            || (lines.len() == LINES.len() && LINES.into_iter().all(has))
        {
            return false;
        }
        for (name, line) in LINES.into_iter().zip(&lines) {
            let (old, new) = if run.read.is_empty() && !has(name) { (&**line, name) } else { (name, &**line) };
            for place in (0..keys.len()).filter(|&place| keys[place] == old && line.len() == 1) {
                let mut keys = keys.clone();
                new.clone_into(&mut keys[place]);
                self.push(Step { call: step.call.with_keys(&keys), penalty: URGENT, is_variant: true, ..step.clone() });
            }
        }
        // A program may ask for a size or a count that the first line of its file gives too.
        run.read.is_empty() || lines[0].len() == 1 && self.prober.side().is_some()
    }

    fn follow_prompt(&mut self, step: &Step, keys: &[String], screen: &str) {
        let replies =
            Prompt { screen, stage: &step.stage, keys, last_intent: step.intent, side: self.prober.side() }.replies();
        for Reply { key, intent, penalty } in replies.clone() {
            let mut next =
                Step { intent, penalty: step.penalty.max(-PROGRESS) + penalty, is_variant: false, ..step.clone() };
            if intent == Intent::Solve && step.stage.has_problem && !step.stage.solving_keys.contains(&key) {
                next.stage.solving_keys.push(key.clone());
                next.stage.solving_keys.sort();
            }
            next.alternatives.resize(keys.len(), Vec::new());
            next.alternatives.push(
                replies.iter().map(|other| other.key.clone()).filter(|other| *other != key).take(NEIGHBOURS).collect(),
            );
            next.call = step.call.with_keys(&[keys, &[key]].concat());
            self.push(next);
        }
    }

    /// A neighbouring item of a menu may count something else.
    fn try_neighbours(&mut self, step: &Step) {
        for (place, others) in step.alternatives.iter().enumerate().rev() {
            for other in others {
                let mut keys = step.call.keys();
                keys[place].clone_from(other);
                self.push(Step {
                    call: step.call.with_keys(&keys),
                    penalty: URGENT + 1,
                    is_variant: true,
                    ..step.clone()
                });
            }
        }
    }

    fn try_forms(&mut self, step: &Step, sighting: &Sighting, is_urgent: bool) {
        let (call, mut calls) = (&step.call, Vec::new());
        if self.adapts {
            let forms = self.prober.trial.kind.about().testing.forms.iter().map(|form| form.name.to_owned());
            let missing: Vec<String> = forms.filter(|form| !call.forms.contains(form)).collect();
            let added = missing.iter().map(std::slice::from_ref).chain([&missing[..]]);
            calls.extend(added.map(|added| Call { forms: [&call.forms, added].concat(), ..call.clone() }));
            calls.extend(
                (!sighting.run.read.is_empty() || call.keys().is_empty())
                    .then(|| Call { final_newline: false, ..call.clone() }),
            );
        }
        calls.extend(sighting.has_attempt.then(|| Call { first_answer: true, ..call.clone() }));
        let penalty = if is_urgent { URGENT } else { step.penalty + i32::from(!sighting.has_attempt) };
        calls.into_iter().for_each(|call| self.push(Step { call, penalty, is_variant: true, ..step.clone() }));
    }
}
