//! Names such as `Jane Doe_4567_assignsubmission_file_maze1.txt` and `Team A_12_assignsubmission_file`.

use puzzledrop_core::text::is_number;
use puzzledrop_grading::Id;

use crate::members::{Members, name_words};
use crate::site::{Label, Listing, Owner, Role};

pub const NAME: &str = "Moodle";
const SEPARATOR: &str = "_assignsubmission_";

pub fn label(name: &str, listing: &Listing) -> Option<Label> {
    let (who, what) = name.split_once(SEPARATOR)?;
    let (plugin, rest) = what.split_once('_').unwrap_or((what, ""));
    let (person, owner) = match person_and_number(who) {
        Some((person, number)) => {
            let group = listing.roster.and_then(|roster| group(person, number, roster));
            (person, group.map_or_else(|| Owner::Id(number.to_owned()), Owner::Group))
        }
        // The students who are in no group share a folder with no number.
        None => (who, Owner::Group(who.to_owned())),
    };
    Some(Label {
        name: Some(person.to_owned()),
        role: if plugin == "onlinetext" { Role::TextEntry } else { Role::File },
        ..listing.label(name, owner, rest)
    })
}

fn person_and_number(who: &str) -> Option<(&str, &str)> {
    who.rsplit_once('_').filter(|(_, number)| is_number(number))
}

/// The group whose folder this is. A group's number may equal that of a participant in another group.
fn group(person: &str, number: &str, roster: &Members) -> Option<String> {
    if !roster.groups_named(person).is_empty() {
        return Some(person.to_owned());
    }
    // Unless Moodle's own sheet shows that there are no groups, a folder that does not name its participant is a group's.
    let participant = roster.by_id.get(&Id::new(number))?;
    let in_folder = name_words(person);
    let is_named = name_words(&participant.name).iter().any(|word| in_folder.contains(word));
    let may_have_groups = participant.group.is_some() || roster.site != NAME;
    let is_stranger = may_have_groups && !participant.name.is_empty() && !is_named;
    is_stranger.then(|| person.to_owned())
}

/// Moodle finds the participant or the group by the number after the first `_`, and ignores the name before it.
pub fn feedback_name(label: &Label) -> Option<String> {
    let (person, number) = person_and_number(label.original.split_once(SEPARATOR)?.0)?;
    Some(format!("{}_{number}{SEPARATOR}file_/feedback.html", person.replace('_', " ")))
}
