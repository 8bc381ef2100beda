//! Grading an assignment, and publishing its marks and its key.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::Bundle;
use crate::card::{AssignmentCard, Results};
use crate::config::Settings;
use crate::core::puzzles::Kind;
use crate::daemon::task::{Report, Setback};
use crate::grading::{self, Assignment, Folder, Halt, PROBLEMS, Standing};
use crate::inbox::{Item, RelPath};
use crate::outbox::mirror;
use crate::record::VERSION;

/// Larger files go into [`inputs_hash`] by their size alone.
const HASHED_BYTES: u64 = 4 << 20;

/// Tells `status` whether marks are about an assignment as it is now.
pub fn inputs_hash(folder: &RelPath, items: &[Item], settings: &Settings) -> String {
    let mut hasher = Sha256::new_with_prefix(VERSION.to_owned() + &settings.bearing_on(Some(Kind::Fifteen)));
    for item in items.iter().filter(|item| !item.is_folder()) {
        hasher.update(format!("\n{} {}\n", item.path.strip(folder).unwrap_or_default(), item.size));
        hasher.update((item.size <= HASHED_BYTES).then(|| item.read().ok()).flatten().unwrap_or_default());
    }
    hex::encode(hasher.finalize())
}

impl Bundle<'_> {
    /// `is_unchanged` tells whether `items` are still all that the folder holds.
    pub fn assignment(&self, path: &RelPath, name: &str, items: &[Item], is_unchanged: &dyn Fn() -> bool) -> Report {
        let (desk, place) = (self.desk, mirror(path));
        let (folder, earlier) = (Folder { inbox: &desk.inbox, path, name, items }, desk.outbox.earlier_grading(&place));
        let (mut settings, mut given) = (Settings { kind: None, ..desk.settings.clone() }, HashSet::new());
        let graded = Assignment::read(&folder, &desk.settings, self.budget).and_then(|assignment| {
            settings = assignment.settings.clone();
            given.extend(assignment.tasks.iter().filter_map(|task| Some(task.set()?.path.clone())));
            grading::grade(&folder, assignment, &earlier, self.budget, &|students| {
                desk.journal.student_graded(students)
            })
        });
        if self.budget.was_interrupted() {
            return Err(Setback::NeedsLonger(None));
        }
        if !is_unchanged() {
            return Err(Setback::Changed(path.clone()));
        }
        desk.outbox.withdraw_loose_results(path, &place)?;
        let inputs = inputs_hash(path, items, &desk.settings);
        let (is_news, summary, review) = match graded {
            Ok(book) => {
                let is_news = desk.outbox.publish_grades(&place, &book, &earlier, inputs)?;
                (is_news, book.summary(), Some(book.count(Standing::Review)))
            }
            Err(Halt::Stopped { summary, message }) => {
                (desk.outbox.publish_stop(&place, &message, &inputs)?, summary, None)
            }
            Err(Halt::Unsettled(unread)) => return Err(Setback::of(&unread, path)),
        };
        let card = AssignmentCard { path: path.clone(), place, summary, review };
        if is_news {
            desk.journal.result(card.outcome(), name, &card.summary, card.needs_a_person());
        }
        // The marks come first, since the key may hold a problem that is slow to solve.
        let (key, mut problems) = (path.join(PROBLEMS), Vec::new());
        for item in items
            .iter()
            .filter(|item| item.path.strip(&key).is_some_and(|below| !below.is_root()) && item.refusal().is_none())
        {
            problems.extend(desk.inbox.unfold(item.clone(), self.budget).map_err(|unread| Setback::of(&unread, path))?);
        }
        Ok(Results { files: self.files(problems, &settings, &given)?, assignments: vec![card] })
    }
}
