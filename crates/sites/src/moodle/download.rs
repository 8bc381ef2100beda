//! Names such as `Jane Doe_4567_assignsubmission_file_maze1.txt` and `Team A_12_assignsubmission_file`.

use puzzledrop_core::text::is_number;
use puzzledrop_grading::{Id, Student};

use crate::members::{Members, name_words};
use crate::site::{Label, Listing, Owner, Role};

const LONGEST_NAME: usize = 50;

pub fn label(name: &str, listing: &Listing) -> Option<Label> {
    let (who, what) = name.split_once("_assignsubmission_")?;
    let (person, number) = who.rsplit_once('_').filter(|(_, number)| is_number(number))?;
    let (plugin, rest) = what.split_once('_').unwrap_or((what, ""));
    let group = listing.roster.and_then(|roster| group(person, number, roster));
    let owner = group.map_or_else(|| Owner::Id(number.to_owned()), Owner::Group);
    Some(Label {
        name: Some(person.to_owned()),
        role: if plugin == "onlinetext" { Role::TextEntry } else { Role::File },
        ..listing.label(name, owner, rest)
    })
}

/// The group whose folder this is. A group's number may equal that of a participant in another group.
fn group(person: &str, number: &str, roster: &Members) -> Option<String> {
    if !roster.groups_named(person).is_empty() {
        return Some(person.to_owned());
    }
    // In a class of groups, a folder that does not name its participant is that of a group which the sheet lacks.
    let participant = roster.by_id.get(&Id::new(number))?;
    let in_folder = name_words(person);
    let is_named = name_words(&participant.name).iter().any(|word| in_folder.contains(word));
    let is_stranger = participant.group.is_some() && !participant.name.is_empty() && !is_named;
    is_stranger.then(|| person.to_owned())
}

/// Moodle finds the participant by the number after the first `_`, and ignores the name before it.
pub fn feedback_name(student: &Student) -> Option<String> {
    let name: String = student.name.chars().filter(|&c| c.is_alphanumeric() || c == ' ').take(LONGEST_NAME).collect();
    let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("Participant");
    is_number(&student.id).then(|| format!("{name}_{}_assignsubmission_file_/feedback.html", student.id))
}
