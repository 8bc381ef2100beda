//! Giving each hand-in to its student or group, and holding the result against the roster.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use jiff::civil::DateTime;
use puzzledrop_core::job::pairing::only;
use puzzledrop_core::text::is_number;
use puzzledrop_files::ReadError;
use puzzledrop_grading::{Id, Submission, SubmissionDoubt, SubmissionTime};

use super::attempts::Work;
use super::context::Context;
use super::groups::Group;
use super::hand_in::HandIn;
use super::join::Resolved;
use crate::members::{Member, Members};
use crate::site::{Label, Owner};

pub struct Owners<'c> {
    context: Context<'c>,
    students: BTreeMap<Id, Person<'c>>,
    /// The hand-ins that bear a group's name.
    by_group: HashMap<&'c str, Vec<&'c HandIn>>,
}

#[derive(Default)]
struct Person<'c> {
    member: Option<&'c Member>,
    hand_ins: Vec<&'c HandIn>,
    /// Uploads that are either theirs or a namesake's.
    uncertain: Vec<&'c HandIn>,
}

impl<'c> Owners<'c> {
    pub fn new(context: Context<'c>, hand_ins: &'c [HandIn]) -> Self {
        let members = context.roster.into_iter().flat_map(|roster| &roster.by_id);
        let students = members.map(|(id, member)| (id.clone(), Person { member: Some(member), ..Person::default() }));
        let mut owners = Self { context, students: students.collect(), by_group: HashMap::new() };
        for hand_in in hand_ins {
            owners.assign(hand_in);
        }
        owners
    }

    fn assign(&mut self, hand_in: &'c HandIn) {
        let group = match self.context.roster.map_or(Resolved::Nobody, |roster| resolve(roster, hand_in)) {
            Resolved::One(id) => return self.students.entry(id).or_default().hand_ins.push(hand_in),
            Resolved::Each(ids) => {
                return ids.into_iter().for_each(|id| self.students.entry(id).or_default().hand_ins.push(hand_in));
            }
            Resolved::Several(ids) => {
                return ids.into_iter().for_each(|id| self.students.entry(id).or_default().uncertain.push(hand_in));
            }
            Resolved::Group(ids) => ids.iter().find_map(|id| self.students.get(id)?.group()),
            Resolved::Nobody => possible_group_name(hand_in).and_then(|name| self.context.group_named(name)),
        };
        match group {
            Some(group) => self.by_group.entry(group).or_default().push(hand_in),
            None => self.students.entry(Id::new(&hand_in.sender)).or_default().hand_ins.push(hand_in),
        }
    }

    /// Sorted by key, each with the names in the download of the work that counts.
    pub fn submissions(&self) -> Result<Vec<(Submission, Vec<Label>)>, ReadError> {
        // Comparing a group's files means reading them, so it is done once for all members who share a deadline.
        let mut of_groups = HashMap::new();
        let mut submissions = Vec::new();
        for (key, person) in &self.students {
            let deadline = self.context.assignment.schedule.deadline(self.context.extensions.of(key));
            let closes = deadline.closes;
            let mut work = Work::of(&person.hand_ins, closes);
            if let Some(group) = person.group() {
                let shared: &Work = match of_groups.entry((group, closes)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.group(group).work(closes, self.context)?),
                };
                // Feedback goes back to the member's own hand-in, where there is one.
                let labels = if work.labels.is_empty() { shared.labels.clone() } else { work.labels };
                work = Work { labels, ..shared.clone() };
            }
            person.add_uncertain_uploads(&mut work);
            if let Some(member) = person.member {
                add_what_the_site_says(member, closes, &mut work);
            }
            let (labels, is_stranger) =
                (std::mem::take(&mut work.labels), self.context.roster.is_some() && person.member.is_none());
            submissions.push((Submission { deadline, is_stranger, ..person.submission(key, work) }, labels));
        }
        Ok(submissions)
    }

    fn group<'g>(&'g self, name: &'g str) -> Group<'g> {
        let members = self.students.values().filter(|person| person.group() == Some(name));
        let own = self.by_group.get(name).map(|hand_ins| (name, &hand_ins[..]));
        Group {
            name,
            senders: own.into_iter().chain(members.map(|person| (person.id(), &person.hand_ins[..]))).collect(),
        }
    }
}

impl<'c> Person<'c> {
    /// As the roster spells it, or else the first file's name.
    fn id(&self) -> &'c str {
        let on_roster = self.member.map(|member| member.id.as_str());
        on_roster.or(self.hand_ins.first().map(|hand_in| hand_in.sender.as_str())).unwrap_or_default()
    }

    fn group(&self) -> Option<&'c str> {
        self.member?.group.as_deref()
    }

    fn add_uncertain_uploads(&self, work: &mut Work) {
        let Some(first) = self.uncertain.first() else { return };
        work.doubts.push(SubmissionDoubt::Namesakes(first.full_name.as_ref().unwrap_or(&first.sender).clone()));
        work.is_in_download = true;
        for hand_in in &self.uncertain {
            let folder = hand_in.label.as_ref().map_or(&hand_in.sender, |label| &label.original);
            work.files.extend(hand_in.files.iter().map(|file| file.clone().under(folder)));
        }
    }

    fn submission(&self, key: &Id, work: Work) -> Submission {
        let on_roster = self.member.map(|member| &member.name).filter(|name| !name.is_empty());
        let name = on_roster.or_else(|| self.hand_ins.iter().find_map(|hand_in| hand_in.full_name.as_ref()));
        Submission {
            key: key.clone(),
            id: self.id().to_owned(),
            name: name.cloned().unwrap_or_default(),
            notes: work.is_late.then(|| "late".to_owned()).into_iter().chain(work.notes).collect(),
            doubts: work.doubts,
            files: work.files,
            group: self.group().map(str::to_owned),
            time: work.time,
            is_excused_on_site: self.member.is_some_and(|member| member.is_excused),
            ..Submission::default()
        }
    }
}

/// A plain name is a student's id, or else their username.
fn resolve(roster: &Members, hand_in: &HandIn) -> Resolved {
    let sender = Id::new(&hand_in.sender);
    match &hand_in.label {
        Some(label) => roster.resolve(label),
        None if roster.by_id.contains_key(&sender) => Resolved::One(sender),
        None => {
            let users = roster.by_id.iter().filter(|(_, member)| member.username.as_ref() == Some(&sender));
            only(users).map_or(Resolved::Nobody, |(id, _)| Resolved::One(id.clone()))
        }
    }
}

/// A group's name can stand wherever a student's name or username does, but never for a site's own number.
fn possible_group_name(hand_in: &HandIn) -> Option<&str> {
    match hand_in.label.as_ref().map(|label| &label.owner) {
        Some(Owner::Name { .. }) => hand_in.full_name.as_deref(),
        Some(Owner::Id(id)) if is_number(id) => None,
        _ => Some(&hand_in.sender),
    }
}

/// A site's sheet may know of a draft, a time or a whole submission that its download does not show.
fn add_what_the_site_says(member: &Member, closes: Option<DateTime>, work: &mut Work) {
    if member.is_draft {
        work.doubts.push(SubmissionDoubt::Draft);
    } else if member.has_submitted && !work.is_in_download {
        work.doubts.push(SubmissionDoubt::NotInDownload);
    }
    let has_handed_in = member.has_submitted || !work.files.is_empty();
    if !has_handed_in || matches!(work.time, SubmissionTime::At(_)) {
        return;
    }
    work.is_late |= member.is_late;
    if let Some(time) = member.submitted_at {
        work.time = SubmissionTime::At(time);
        if !work.files.is_empty() && closes.is_some_and(|closes| time > closes) {
            work.doubts.push(SubmissionDoubt::ChangedAfterClosing);
        }
    } else if member.is_late {
        work.time = SubmissionTime::LateByUnknownTime;
    }
}
