//! Giving each hand-in to its student or group, and holding the result against the roster.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use puzzledrop_core::job::pairing::only;
use puzzledrop_core::text::is_number;
use puzzledrop_files::ReadError;
use puzzledrop_grading::{Deadline, Id, Submission, SubmissionDoubt, SubmissionTime, shown_time};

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
        match group.filter(|_| self.context.roster.is_some_and(|roster| roster.are_groups_teams != Some(false))) {
            Some(group) => self.by_group.entry(group).or_default().push(hand_in),
            None => self.students.entry(Id::new(&hand_in.sender)).or_default().hand_ins.push(hand_in),
        }
    }

    /// Sorted by key, each with the names in the download of the work that counts.
    pub fn submissions(&self) -> Result<Vec<(Submission, Vec<Label>)>, ReadError> {
        // Comparing a group's files means reading them, so it is done once for all members.
        let (mut of_groups, mut submissions) = (HashMap::new(), Vec::new());
        for (key, person) in &self.students {
            let (mut deadline, mut team) = (self.deadline(key, person), None);
            let mut work = Work::of(&person.hand_ins, deadline, self.context.budget)?;
            if let Some(group) = person.group().filter(|group| self.is_team(group) != Some(false)) {
                let (latest, shared): &(Deadline, Work) = match of_groups.entry(group) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.work_of_group(group, deadline)?),
                };
                if self.is_team(group) == Some(true) {
                    // Feedback goes back to the member's own hand-in, where there is one.
                    let labels = if work.labels.is_empty() { shared.labels.clone() } else { work.labels };
                    (work, deadline, team) = (Work { labels, ..shared.clone() }, *latest, Some(group.to_owned()));
                } else if would_gain((deadline, &work), (*latest, shared)) {
                    work.doubts.push(SubmissionDoubt::MayBeInTeam(group.to_owned()));
                }
            }
            person.add_uncertain_uploads(&mut work);
            if let Some(member) = person.member {
                add_what_the_site_says(member, deadline, &mut work);
            }
            let labels = std::mem::take(&mut work.labels);
            let is_stranger = self.context.roster.is_some() && person.member.is_none();
            submissions
                .push((Submission { deadline, is_stranger, group: team, ..person.submission(key, work) }, labels));
        }
        Ok(submissions)
    }

    /// `None` if nothing tells whether the group hands in together.
    fn is_team(&self, group: &str) -> Option<bool> {
        self.context.roster?.are_groups_teams.or(self.by_group.contains_key(group).then_some(true))
    }

    /// Their own date on the site counts, and so does a later one from the grader.
    fn deadline(&self, key: &Id, person: &Person) -> Deadline {
        let schedule = &self.context.assignment.schedule;
        // A `due` after the date that everybody has on the site is the grader's grace.
        let has_own = |member: &&Member| !member.has_usual_due || member.due > schedule.due;
        let on_site = person.member.filter(has_own).and_then(|member| member.due);
        let deadline = schedule.deadline(self.context.extensions.of(key).max(on_site));
        let closes =
            deadline.closes.map(|closes| closes.max(person.member.and_then(|member| member.closes).unwrap_or(closes)));
        Deadline { closes, ..deadline }
    }

    /// A team's work has the latest deadline of its members, of whom one has `own`.
    fn work_of_group(&self, name: &str, own: Deadline) -> Result<(Deadline, Work), ReadError> {
        let members = self.students.iter().filter(|(_, person)| person.group() == Some(name));
        let latest = members.map(|(key, person)| self.deadline(key, person)).fold(own, Deadline::or_later);
        Ok((latest, self.group(name).work(latest, self.context)?))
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
            staff_notes: work.staff_notes,
            time: work.time,
            is_excused_on_site: self.member.is_some_and(|member| member.is_excused),
            ..Submission::default()
        }
    }
}

/// Whether a student would do better with their group's work and deadline than with their own.
fn would_gain((own_deadline, own): (Deadline, &Work), (deadline, shared): (Deadline, &Work)) -> bool {
    let days_late = |deadline: Deadline, work: &Work| match work.time {
        SubmissionTime::At(time) => deadline.days_late(time),
        _ => 0,
    };
    let is_earlier = shared.doubts.is_empty() && days_late(deadline, shared) < days_late(own_deadline, own);
    shared.counts() && (!own.counts() || is_earlier)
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
fn add_what_the_site_says(member: &Member, deadline: Deadline, work: &mut Work) {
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
    match member.submitted_at {
        SubmissionTime::Unknown if member.is_late => work.time = SubmissionTime::LateByUnknownTime,
        SubmissionTime::Unknown => {}
        time => work.time = time,
    }
    let (earliest, latest) = match work.time {
        SubmissionTime::At(time) if !work.files.is_empty() => (time, time),
        SubmissionTime::Between(earliest, latest) if !work.files.is_empty() => (earliest, latest),
        _ => return,
    };
    if deadline.is_closed_at(earliest) {
        work.doubts.push(SubmissionDoubt::ChangedAfterClosing);
    } else if deadline.is_closed_at(latest) {
        work.doubts.push(SubmissionDoubt::MayBeAfterClosing(format!(
            "{} to {}",
            shown_time(earliest),
            shown_time(latest)
        )));
    }
}
