//! `index.html`: every file, with what needs a person on top.

use std::collections::BTreeMap;

use askama::Template;

use super::{render, tone};
use crate::card::{Card, Results};
use crate::core::text::printable;
use crate::inbox::RelPath;
use crate::platform;
use crate::record::{Part, VERSION, sha256};

/// A page on disk may load a script but not fetch a file, so this is how it learns that it is old.
pub const STAMP_FILE: &str = ".index-stamp.js";
/// The other rows wait in a `<template>`, where they cost no layout.
const SHOWN_ROWS: usize = 200;
const SCRIPT: &str = include_str!("templates/index.js");
const STAMP_PLACE: &str = "data-stamp=\"";

#[derive(Template)]
#[template(path = "index.html")]
pub struct Index<'p> {
    results: &'p Results,
    cards: Vec<&'p Card>,
    /// The page of each cross-check, and the folder that it is about.
    crosschecks: &'p [(RelPath, RelPath)],
    is_live: bool,
}

impl<'p> Index<'p> {
    pub fn new(results: &'p Results, crosschecks: &'p [(RelPath, RelPath)], is_live: bool) -> Self {
        let mut cards: Vec<&Card> = results.files.iter().map(|card| &**card).collect();
        cards.sort_by_key(|card| (!card.record.status.needs_a_person(), std::cmp::Reverse(card.arrived), &card.path));
        Self { results, cards, crosschecks, is_live }
    }

    /// The page, and the script that goes into [`STAMP_FILE`].
    pub fn files(&self) -> (String, String) {
        let mut page = render(self);
        let stamp = &sha256(page.as_bytes())[..16];
        if let Some(at) = page.find(STAMP_PLACE) {
            page.insert_str(at + STAMP_PLACE.len(), stamp);
        }
        (page, format!("document.body.dataset.latest = \"{stamp}\";\n"))
    }

    fn tally(&self) -> BTreeMap<(&'static str, String), usize> {
        let mut tally = BTreeMap::new();
        self.cards.iter().for_each(|card| *tally.entry((tone(&card.record), card.record.outcome())).or_default() += 1);
        tally
    }

    fn base(card: &Card) -> String {
        card.place.as_ref().map(RelPath::url).unwrap_or_default()
    }

    fn parts(card: &Card) -> impl Iterator<Item = &'static str> {
        card.record.cache.hashes.keys().chain([&Part::Record]).map(|part| part.ending())
    }

    fn picture(card: &Card) -> Option<&'static str> {
        [Part::Svg, Part::Png].into_iter().find(|part| card.record.cache.hashes.contains_key(part)).map(Part::ending)
    }

    fn time(card: &Card) -> String {
        platform::local_time(card.arrived, "%Y-%m-%d %H:%M:%S")
    }
}
