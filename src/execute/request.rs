//! Answering a request file.

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::request::{Generate, Request, Stats};
use puzzledrop_core::job::{self, Document, Outcome, Status, Summary};
use puzzledrop_core::puzzle::{Role, Stop};
use puzzledrop_core::text::{Text, to_string};
use serde_json::json;

use super::executor::Executor;
use crate::outbox::{Outputs, Slot};
use crate::pages;
use crate::results::OutputFile;

impl Executor {
    pub(super) fn request(&self, document: &Document, slot: &Slot, budget: &Budget) -> Outputs {
        let without_result = |outcome| Outputs::new(document, outcome, &[], budget);
        let Some(text) = document.text() else { return without_result(Outcome::without_puzzle(document)) };
        // A request without a seed takes one from its hash, so that the same file always gives the same problem.
        let default_seed =
            document.sha256.as_deref().and_then(|hash| u64::from_str_radix(hash.get(..12)?, 16).ok()).unwrap_or(0);
        match self.answer(document, text, slot, default_seed, budget) {
            Ok(outputs) => outputs,
            Err(Stop::Refused(why)) => without_result(Outcome::rejected(document, Request::locate(why, text))),
            Err(Stop::OutOfTime) => without_result(Outcome::undecided(document.role, &self.settings.job_options())),
        }
    }

    fn answer(
        &self,
        document: &Document,
        text: &Text,
        slot: &Slot,
        default_seed: u64,
        budget: &Budget,
    ) -> Result<Outputs, Stop> {
        match Request::parse(text)? {
            Request::Generate(params) => {
                self.generate(document, params, slot, params.seed.unwrap_or(default_seed), budget)
            }
            Request::Stats(params) => self.stats(document, params, params.seed.unwrap_or(default_seed), budget),
        }
    }

    fn stats(&self, request: &Document, params: Stats, seed: u64, budget: &Budget) -> Result<Outputs, Stop> {
        let plan = params.plan()?;
        let report = plan.run(seed, self.settings.workers(), budget, &|| ())?;
        let (status, kind, headline) = (Status::Generated, Some(plan.kind), report.summary());
        let mut outputs = Outputs::bare(Summary { status, kind, headline, ..Summary::identify(request) });
        outputs.details = report.json();
        outputs.texts = vec![
            (OutputFile::StatsText, report.text()),
            (OutputFile::StatsCsv, report.csv()),
            (OutputFile::StatsHtml, pages::stats(&report.page())),
        ];
        Ok(outputs)
    }

    fn generate(
        &self,
        request: &Document,
        params: Generate,
        slot: &Slot,
        seed: u64,
        budget: &Budget,
    ) -> Result<Outputs, Stop> {
        // An unchanged request keeps its problem: somebody may be working on it, and a new version may generate another.
        let is_same_request = slot.stored.as_ref().is_some_and(|stored| stored.summary.sha256 == request.sha256);
        let problem = match self.outbox.output(slot, OutputFile::Problem).filter(|_| is_same_request) {
            Some(kept) => to_string(kept),
            None => params.run(seed, budget)?,
        };
        let options = self.settings.job_options().with_kind(Some(params.kind));
        let document = Document::new(
            request.input.clone(),
            request.sha256.clone(),
            problem.clone().into_bytes(),
            &options,
            budget,
        );
        let outcome = job::solve(&document, &options, budget);
        let mut outputs = Outputs::new(&document, outcome, &self.settings.output.pictures, budget);
        (outputs.summary.role, outputs.summary.shape) = (Some(Role::Request), None);
        outputs.details["seed"] = json!(seed.to_string());
        if outputs.summary.status == Status::Solved {
            outputs.summary.status = Status::Generated;
        }
        outputs.texts.push((OutputFile::Problem, problem));
        Ok(outputs)
    }
}
