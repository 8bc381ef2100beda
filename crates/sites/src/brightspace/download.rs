//! Names such as `397063-2557369 - Jane Doe - Sep 24, 2026 926 PM - maze1.txt`.

use std::collections::{HashMap, HashSet};

use puzzledrop_core::text::is_number;

use crate::dates::Calendar;
use crate::site::{Label, Listing, Owner, Time};

const SEPARATOR: &str = " - ";

pub fn labels(listing: &Listing) -> Vec<Option<Label>> {
    let dates = listing.names.iter().filter_map(|name| {
        let parts: Vec<&str> = name.split(SEPARATOR).collect();
        Some(parts[date_position(&parts)?])
    });
    let calendar = Calendar::of(dates);
    let mut labels: Vec<Option<Label>> = listing.names.iter().map(|name| label(name, listing, &calendar)).collect();
    let mut ids_by_name: HashMap<Option<String>, HashSet<String>> = HashMap::new();
    for label in labels.iter().flatten() {
        ids_by_name.entry(label.name.clone()).or_default().insert(label.owner.id().to_owned());
    }
    for label in labels.iter_mut().flatten() {
        if let Owner::Name { has_namesake, .. } = &mut label.owner {
            *has_namesake = ids_by_name[&label.name].len() > 1;
        }
    }
    labels
}

fn label(name: &str, listing: &Listing, calendar: &Calendar) -> Option<Label> {
    let parts: Vec<&str> = name.split(SEPARATOR).collect();
    let (id, _) = parts[0].split_once('-').filter(|(id, assignment)| is_number(id) && is_number(assignment))?;
    let when = date_position(&parts)?;
    let who = &parts[1..when];
    let is_group = |part: &&&str| listing.roster.is_some_and(|roster| !roster.groups_named(part).is_empty());
    let owner = match who.iter().find(is_group) {
        Some(group) => Owner::Group((*group).to_owned()),
        None => Owner::Name { id: id.to_owned(), has_namesake: false },
    };
    Some(Label {
        name: Some(who.join(SEPARATOR)),
        time: Some(Time::new(parts[when], calendar.stamp(parts[when]))),
        ..listing.label(name, owner, &parts[when + 1..].join(SEPARATOR))
    })
}

/// Brightspace finds the upload by the name of its folder, which must not change.
pub fn feedback_name(label: &Label) -> Option<String> {
    let parts: Vec<&str> = label.original.split(SEPARATOR).collect();
    Some(format!("{}/feedback.html", parts[..=date_position(&parts)?].join(SEPARATOR)))
}

fn date_position(parts: &[&str]) -> Option<usize> {
    (2..parts.len()).find(|&at| is_date(parts[at]))
}

/// A date has a year and another number, which tells it from a username such as `jd2026`.
fn is_date(part: &str) -> bool {
    let numbers: Vec<&str> = part.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    numbers.len() > 1 && numbers.iter().any(|digits| digits.len() == 4)
}
