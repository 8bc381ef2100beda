//! Answering a request file.

use serde_json::json;

use super::Desk;
use crate::core::budget::Budget;
use crate::core::job::request::{Generate, Request, Stats};
use crate::core::job::{self, Document, Outcome};
use crate::core::puzzle::{Role, Stop};
use crate::core::text::{Text, to_string};
use crate::outbox::Slot;
use crate::pages;
use crate::record::{Part, Status};

impl Desk {
    pub(super) fn request(&self, document: &Document, slot: &Slot, budget: &Budget) -> Outcome {
        let Some(text) = document.text() else { return Outcome::without_puzzle(document, None) };
        // A request without a seed takes one from its hash, so that the same file always gives the same problem.
        let default_seed =
            document.sha256.as_deref().and_then(|hash| u64::from_str_radix(hash.get(..12)?, 16).ok()).unwrap_or(0);
        match self.answer(document, text, slot, default_seed, budget) {
            Ok(outcome) => outcome,
            Err(Stop::Refused(why)) => Outcome::rejected(document, &Request::locate(why, text)),
            Err(Stop::OutOfTime) => Outcome::undecided(document, &self.settings),
        }
    }

    fn answer(
        &self,
        document: &Document,
        text: &Text,
        slot: &Slot,
        default_seed: u64,
        budget: &Budget,
    ) -> Result<Outcome, Stop> {
        match Request::parse(text)? {
            Request::Generate(params) => {
                self.generate(document, params, slot, params.seed.unwrap_or(default_seed), budget)
            }
            Request::Stats(params) => self.stats(document, params, params.seed.unwrap_or(default_seed), budget),
        }
    }

    fn stats(&self, request: &Document, params: Stats, seed: u64, budget: &Budget) -> Result<Outcome, Stop> {
        let plan = params.plan()?;
        let report = plan.run(seed, self.settings.workers(), budget, &|| ())?;
        let mut outcome = Outcome::new(request.record(Status::Generated, report.summary()));
        outcome.record.kind = Some(plan.kind);
        outcome.record.details = report.json();
        outcome.texts = vec![
            (Part::StatsText, report.text()),
            (Part::StatsCsv, report.csv()),
            (Part::StatsHtml, pages::stats(&*report)),
        ];
        Ok(outcome)
    }

    fn generate(
        &self,
        request: &Document,
        params: Generate,
        slot: &Slot,
        seed: u64,
        budget: &Budget,
    ) -> Result<Outcome, Stop> {
        // An unchanged request keeps its problem: somebody may be working on it, and a new version may generate another.
        let is_same_request = slot.record.as_ref().is_some_and(|record| record.sha256 == request.sha256);
        let problem = match self.outbox.output(slot, Part::Problem).filter(|_| is_same_request) {
            Some(kept) => to_string(kept),
            None => params.run(seed, budget)?,
        };
        let document = Document::new(
            request.input.clone(),
            request.sha256.clone(),
            problem.clone().into_bytes(),
            Some(params.kind),
            &self.settings.puzzles(),
            budget,
        );
        let mut outcome = job::solve(&document, &self.settings, budget);
        let record = &mut outcome.record;
        (record.role, record.cache.shape) = (Some(Role::Request), None);
        record.details["seed"] = json!(seed.to_string());
        if record.status == Status::Solved {
            record.status = Status::Generated;
        }
        outcome.texts.push((Part::Problem, problem));
        Ok(outcome)
    }
}
