//! The one submission that counts for all of a group's members.

use puzzledrop_files::ReadError;
use puzzledrop_grading::{Deadline, SubmissionDoubt};

use super::attempts::Work;
use super::contents::contents;
use super::context::Context;
use super::hand_in::HandIn;

pub struct Group<'g> {
    pub name: &'g str,
    /// The hand-ins of each member, and those under the group's own name, each with who that is.
    pub senders: Vec<(&'g str, &'g [&'g HandIn])>,
}

impl Group<'_> {
    pub fn work(&self, deadline: Deadline, context: Context) -> Result<Work, ReadError> {
        let all =
            self.senders.iter().map(|&(sender, hand_ins)| Ok((sender, Work::of(hand_ins, deadline, context.budget)?)));
        let all: Vec<_> = all.collect::<Result<_, ReadError>>()?;
        let (mut handed_in, empty): (Vec<_>, Vec<_>) = all.into_iter().partition(|(_, work)| work.counts());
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
            work.staff_notes.push(format!("handed in by {sender} for the group {}", self.name));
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
    let expected = contents(&first.files, context.budget)?;
    for (_, other) in others {
        if contents(&other.files, context.budget)? != expected {
            return Ok(false);
        }
    }
    Ok(true)
}
