//! Cloned repositories, such as `hw1-submissions/hw1-octocat`. Both the slug and the username may hold hyphens.

use std::collections::BTreeMap;

use puzzledrop_grading::Id;

use crate::members::Members;
use crate::site::{Label, Listing, Owner};

const CLONES: &str = "-submissions";

pub fn labels(listing: &Listing) -> Vec<Option<Label>> {
    let slug = slug_of_folder(listing).or_else(|| slug_before_usernames(listing));
    let label = |name: &&str| {
        let who = repository(name).strip_prefix(slug?)?.strip_prefix('-').filter(|who| !who.is_empty())?;
        let owner = listing.roster.and_then(|roster| owner(who, roster)).unwrap_or_else(|| Owner::Id(who.to_owned()));
        let rest = if repository(name) == *name { "" } else { name };
        (!repository(name).ends_with(CLONES)).then(|| listing.label(name, owner, rest))
    };
    listing.names.iter().map(label).collect()
}

/// A repository may have been packed into an archive.
fn repository(name: &str) -> &str {
    name.split_once('.').map_or(name, |(stem, _)| stem)
}

fn slug_of_folder<'l>(listing: &Listing<'l>) -> Option<&'l str> {
    let slug = repository(listing.folder).strip_suffix(CLONES)?;
    listing.names.iter().any(|name| name.starts_with(slug)).then_some(slug)
}

/// The shortest of the beginnings that the most usernames follow.
fn slug_before_usernames<'l>(listing: &Listing<'l>) -> Option<&'l str> {
    let roster = listing.roster.filter(|roster| roster.site == listing.site.name)?;
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for name in listing.names.iter().map(|name| repository(name)).filter(|name| !listing.knows(name)) {
        for (at, _) in name.match_indices('-').filter(|(at, _)| owner(&name[at + 1..], roster).is_some()) {
            *votes.entry(&name[..at]).or_default() += 1;
        }
    }
    votes.into_iter().rev().max_by_key(|&(_, count)| count).map(|(slug, _)| slug)
}

fn owner(who: &str, roster: &Members) -> Option<Owner> {
    let username = Some(Id::new(who));
    match roster.by_id.values().find(|member| member.username == username) {
        Some(member) => Some(Owner::Id(member.id.clone())),
        None => (!roster.groups_named(who).is_empty()).then(|| Owner::Group(who.to_owned())),
    }
}
