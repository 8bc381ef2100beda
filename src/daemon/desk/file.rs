//! One file, from its bytes to its published record.

use std::sync::Arc;

use super::Desk;
use crate::card::Card;
use crate::config::Settings;
use crate::core::budget::Budget;
use crate::core::job::{self, Document, Outcome, Question};
use crate::core::puzzle::{Role, Terms, Verdict};
use crate::core::text::Finding;
use crate::daemon::task::Setback;
use crate::inbox::{Item, Unread};
use crate::outbox::Slot;
use crate::record::{Record, Status, sha256};

pub struct Filing<'f> {
    pub item: &'f Item,
    pub settings: &'f Settings,
    /// `None` until pairing has spoken: an answer is then only identified.
    pub problem: Option<Option<(&'f Card, &'f Item)>>,
    pub is_early: bool,
    pub is_crowded: bool,
    /// An assignment sets it, whatever its content makes it seem.
    pub is_given_as_problem: bool,
}

impl Filing<'_> {
    fn bearing(&self, record: &Record) -> String {
        self.settings.bearing_on(record.kind) + if self.is_given_as_problem { " given" } else { "" }
    }

    /// Whether a record is about this content, and needs no second try.
    fn is_answered_by(&self, record: &Record, content: &Result<(String, Vec<u8>), Finding>) -> bool {
        let is_same = match content {
            Ok((hash, _)) => record.sha256.as_ref() == Some(hash),
            Err(why) => record.sha256.is_none() && record.summary == why.message,
        };
        let has_same_problem =
            self.problem.is_none_or(|problem| record.problem == problem.map(|(card, _)| card.record.source()));
        let is_final = !matches!(record.status, Status::Undecided | Status::Failed);
        is_same
            && has_same_problem
            && is_final
            && record.is_by_this_version()
            && record.cache.settings == self.bearing(record)
    }
}

impl Desk {
    pub(super) fn file(&self, filing: &Filing, budget: &Budget) -> Result<Arc<Card>, Setback> {
        self.file_by(filing, budget, |document, slot, budget| self.outcome(filing, document, slot, budget))
    }

    fn file_by(
        &self,
        filing: &Filing,
        budget: &Budget,
        job: impl FnOnce(&Document, &Slot, &Budget) -> Result<Outcome, Setback>,
    ) -> Result<Arc<Card>, Setback> {
        let Filing { item, settings, .. } = *filing;
        let card = |place, record| Arc::new(Card::new(item.path.clone(), place, item.arrived(), record));
        let content = match item.read() {
            Ok(bytes) => Ok((sha256(&bytes), bytes)),
            Err(Unread::Refused(why)) => Err(why),
            Err(unsettled) => return Err(Setback::of(&unsettled, &item.path)),
        };
        let mut slot = self.outbox.slot(&item.path, filing.is_crowded);
        if let Some(record) = slot
            .record
            .take_if(|record| filing.is_answered_by(record, &content) && self.outbox.is_whole(&slot.place, record))
        {
            self.journal.detail(|| format!("{}: unchanged", item.path));
            return Ok(card(Some(slot.place), record));
        }

        let (input, hash) = (item.path.to_string(), content.as_ref().ok().map(|(hash, _)| hash.clone()));
        let work = || {
            let budget = budget.within(settings.time_limit());
            let document = match content {
                Ok((hash, bytes)) => {
                    Document::new(input.clone(), Some(hash), bytes, settings.kind, &settings.puzzles(), &budget)
                }
                Err(why) => Document::unread(input.clone(), why),
            };
            job(&document, &slot, &budget)
        };
        let mut outcome = job::contained(work).unwrap_or_else(|fault| Ok(failed(&input, hash.clone(), fault)))?;
        if outcome.record.role == Some(Role::Answer) && filing.problem.is_none() {
            return Ok(card(None, outcome.record));
        }
        if budget.was_interrupted() {
            let is_known_problem = outcome.record.role == Some(Role::Problem) && outcome.record.cache.shape.is_some();
            return Err(Setback::NeedsLonger(is_known_problem.then(|| card(None, outcome.record))));
        }
        if filing.is_early
            && outcome.record.status != Status::Solved
            && outcome.record.verdict != Some(Verdict::Correct)
        {
            return Err(Setback::TooEarly);
        }
        if !item.is_unchanged() {
            return Err(Setback::Changed(item.path.clone()));
        }
        let publish = |outcome: &mut Outcome| {
            outcome.record.cache.settings = filing.bearing(&outcome.record);
            self.outbox.publish(&item.path, filing.is_crowded, outcome)
        };
        // Solutions and pictures are made as they are written, so a fault of ours can still come here.
        let place = job::contained(|| publish(&mut outcome)).unwrap_or_else(|fault| {
            outcome = failed(&input, hash, fault);
            publish(&mut outcome)
        })?;
        let against =
            outcome.record.problem.as_ref().map_or(String::new(), |problem| format!(" (against {})", problem.input));
        let Record { status, summary, .. } = &outcome.record;
        self.journal.result(&outcome.record.outcome(), &input, &format!("{summary}{against}"), status.needs_a_person());
        Ok(card(Some(place), outcome.record))
    }

    fn outcome(&self, filing: &Filing, document: &Document, slot: &Slot, budget: &Budget) -> Result<Outcome, Setback> {
        let settings = filing.settings;
        let problem = match (document.role, filing.problem) {
            _ if filing.is_given_as_problem => return Ok(job::solve(document, settings, budget)),
            (Some(Role::Request), _) => return Ok(self.request(document, slot, budget)),
            (Some(Role::Answer), None) => return Ok(Outcome::new(document.unpaired())),
            (Some(Role::Answer), Some(problem)) => problem,
            (Some(Role::Problem) | None, _) => return Ok(job::solve(document, settings, budget)),
        };
        let question = problem.map(|(card, item)| question(card, item, settings, budget)).transpose()?;
        let mut outcome = match question.transpose() {
            Ok(question) => job::check(document, question.as_ref(), settings, &Terms::open(budget)),
            Err(_) => Outcome::undecided(document, settings),
        };
        // Pairing goes by these, on the next start too.
        let identity = document.unpaired().cache;
        (outcome.record.cache.own_kind, outcome.record.cache.shape) = (identity.own_kind, identity.shape);
        outcome.record.problem = problem.map(|(card, _)| card.record.source());
        Ok(outcome)
    }
}

/// The problem that pairing picked. It was read once, so only time can keep it from being read again.
fn question(
    card: &Card,
    item: &Item,
    settings: &Settings,
    budget: &Budget,
) -> Result<Result<Question, Box<Outcome>>, Setback> {
    let document = item
        .document(card.record.input.clone(), settings, budget)
        .map_err(|unread| Setback::of(&unread, &item.path))?;
    if document.sha256 != card.record.sha256 {
        return Err(Setback::Changed(item.path.clone()));
    }
    Ok(Question::read(&document, settings, budget))
}

fn failed(input: &str, sha256: Option<String>, fault: String) -> Outcome {
    Outcome::new(Record { sha256, ..Record::new(input.to_owned(), Status::Failed, fault) })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::daemon::journal::{Journal, Verbosity};
    use crate::daemon::once;

    /// No input is known to cause a panic, so these faults are put in by hand.
    #[test]
    fn a_panic_and_a_change_in_mid_job_stay_with_their_file() {
        let scratch = tempfile::tempdir().unwrap();
        let settings =
            Settings { inbox: scratch.path().join("in"), outbox: scratch.path().join("out"), ..Settings::default() };
        let input = settings.inbox.join("a.txt");
        fs::create_dir(&settings.inbox).and_then(|()| fs::write(&input, "1 2\n3\n")).unwrap();
        let (desk, _lock) = once::open(settings, Journal::new(Verbosity::Quiet, false), false).unwrap();
        let (item, budget) = (&desk.inbox.items(&desk.inbox.scan_top())[0], crate::clock::budget());
        let filing = Filing {
            item,
            settings: &desk.settings,
            problem: None,
            is_early: false,
            is_crowded: false,
            is_given_as_problem: false,
        };
        let published = || desk.outbox.slot(&item.path, false).record.map(|record| record.status);

        desk.file_by(&filing, &budget, |_, _, _| panic!("a bug")).unwrap();
        assert_eq!(published(), Some(Status::Failed));
        desk.file(&filing, &budget).unwrap();
        assert_eq!(published(), Some(Status::Solved), "a failure is tried again");

        fs::remove_file(desk.outbox.root().join("a.txt.result.json")).unwrap();
        let removing = |document: &Document, slot: &Slot, budget: &Budget| {
            fs::remove_file(&input).unwrap();
            desk.outcome(&filing, document, slot, budget)
        };
        assert_eq!(
            (desk.file_by(&filing, &budget, removing), published()),
            (Err(Setback::Changed(item.path.clone())), None)
        );
    }
}
