//! The one submission that counts for all of a group's members.

use std::collections::BTreeSet;

use jiff::civil::DateTime;
use puzzledrop_files::{ReadError, sha256};
use puzzledrop_grading::{Content, SubmissionDoubt};

use super::attempts::Work;
use super::context::Context;
use super::hand_in::HandIn;

pub struct Group<'g> {
    pub name: &'g str,
    /// The hand-ins of each member, and those under the group's own name, each with who that is.
    pub senders: Vec<(&'g str, &'g [&'g HandIn])>,
}

impl Group<'_> {
    /// The work of a member for whom the assignment closes at `closes`.
    pub fn work(&self, closes: Option<DateTime>, context: Context) -> Result<Work, ReadError> {
        let all = self.senders.iter().map(|&(sender, hand_ins)| (sender, Work::of(hand_ins, closes)));
        let (mut handed_in, empty): (Vec<_>, Vec<_>) = all.partition(|(_, work)| work.counts());
        if handed_in.is_empty() {
            // An attempt that is empty or too late still explains why the group has no mark.
            let works = empty.into_iter().map(|(_, work)| work);
            return Ok(works.max_by_key(|work| (work.files.len(), work.is_in_download)).unwrap_or_default());
        }
        if !are_all_the_same(&handed_in, context)? {
            return Ok(self.disputed(handed_in));
        }
        // A second copy does not make late what one member had handed in on time.
        handed_in.sort_by_key(|(_, work)| work.time);
        let (sender, mut work) = handed_in.swap_remove(0);
        if sender != self.name {
            work.notes.push(format!("handed in by {sender} for the group {}", self.name));
        }
        Ok(work)
    }

    /// Everybody's files side by side, for a person to choose from.
    fn disputed(&self, handed_in: Vec<(&str, Work)>) -> Work {
        let doubts = vec![SubmissionDoubt::DifferentInGroup(self.name.to_owned())];
        let mut disputed = Work { doubts, is_in_download: true, ..Work::default() };
        disputed.time = handed_in.iter().map(|(_, work)| work.time).min().unwrap_or_default();
        for (sender, work) in handed_in {
            disputed.files.extend(work.files.into_iter().map(|file| file.under(sender)));
        }
        disputed
    }
}

fn are_all_the_same(handed_in: &[(&str, Work)], context: Context) -> Result<bool, ReadError> {
    let [(_, first), others @ ..] = handed_in else { return Ok(true) };
    if others.is_empty() {
        return Ok(true);
    }
    let expected = contents(first, context)?;
    for (_, other) in others {
        if contents(other, context)? != expected {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The hashes of the files that count, whatever they are called and however they are packed.
fn contents(work: &Work, context: Context) -> Result<BTreeSet<String>, ReadError> {
    let mut hashes = BTreeSet::new();
    for file in work.files.iter().filter(|file| file.counts()) {
        if let Content::TypedText(text) = &file.content {
            hashes.insert(sha256(text.as_bytes()));
            continue;
        }
        let items = file.item.unfold(context.budget)?;
        for item in items.iter().filter(|item| !item.is_folder()) {
            context.budget.check()?;
            hashes.insert(match item.read() {
                Ok(bytes) => sha256(&bytes),
                // A file that cannot be read is the same as no other.
                Err(ReadError::Refused(_)) => item.path.to_string(),
                Err(unsettled) => return Err(unsettled),
            });
        }
    }
    Ok(hashes)
}
