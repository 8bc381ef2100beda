//! The one list of kinds, and telling which of them a file is.

mod catmouse;
pub mod fifteen;
pub mod library;
pub mod maze;
mod ohno;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::core::puzzle::{About, Likeness, Puzzle, Role, says_no_solution};
use crate::core::text::{Finding, Text, excerpt, listed};

/// Where a file's content suits two kinds equally, the earlier wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[value(rename_all = "lower")]
pub enum Kind {
    Fifteen,
    Maze,
    CatMouse,
    Library,
    OhNo,
}

crate::core::puzzle::display_as_serialized!(Kind);

/// Every kind, with its options.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Puzzles {
    pub fifteen: fifteen::Fifteen,
    pub maze: maze::Maze,
}

impl Puzzles {
    pub fn get(&self, kind: Kind) -> &dyn Puzzle {
        match kind {
            Kind::Fifteen => &self.fifteen,
            Kind::Maze => &self.maze,
            Kind::CatMouse => &catmouse::CatMouse,
            Kind::Library => &library::Library,
            Kind::OhNo => &ohno::OhNo,
        }
    }

    /// The options that bear on one kind, as a table of the settings.
    pub fn options(&self, kind: Kind) -> Option<serde_json::Value> {
        serde_json::to_value(self).ok()?.get_mut(kind.to_string()).map(serde_json::Value::take)
    }
}

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as clap::ValueEnum>::value_variants().iter().copied()
    }

    pub fn about(self) -> &'static About {
        Puzzles::default().get(self).about()
    }

    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::all().find(|kind| kind.about().extensions.iter().any(|known| known.eq_ignore_ascii_case(extension)))
    }

    /// The kind that a `kind:` header names, if there is a header.
    pub fn from_header(text: &Text) -> Result<Option<Self>, Finding> {
        let Some((line, name)) = text.header() else { return Ok(None) };
        Self::from_extension(name).map(Some).ok_or_else(|| {
            let finding = Finding::new("unknown-kind", format!("there is no kind `{}`", excerpt(name))).at(line.span());
            finding.mend(format!("the kinds are {}", listed(Self::all())))
        })
    }

    pub fn from_content(text: &Text) -> Option<Self> {
        let (puzzles, mut best) = (Puzzles::default(), (Likeness::None, None));
        for kind in Self::all() {
            match puzzles.get(kind).likeness(text) {
                Likeness::Evident => return Some(kind),
                likeness if likeness > best.0 => best = (likeness, Some(kind)),
                _ => {}
            }
        }
        best.1
    }
}

/// A bare "No solution." is an answer, though of no kind that could be named.
pub fn role(kind: Option<Kind>, text: &Text) -> Option<Role> {
    match kind {
        Some(kind) => Some(Puzzles::default().get(kind).role(text)),
        None => (text.body().len() < 100 && says_no_solution(text)).then_some(Role::Answer),
    }
}
