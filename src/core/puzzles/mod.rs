//! The one list of kinds.

mod catmouse;
pub mod fifteen;
pub mod library;
pub mod maze;
mod ohno;
#[cfg(test)]
mod tests;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::core::puzzle::{About, Convention, Puzzle, Slip};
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
}

impl Convention {
    pub fn all() -> impl Iterator<Item = Self> {
        Kind::all().flat_map(|kind| kind.about().conventions).copied()
    }

    /// Those that earn points where an assignment does not say.
    pub fn credited() -> Vec<Self> {
        Self::all().filter(|convention| convention.earns_credit).collect()
    }
}

impl<'de> Deserialize<'de> for Convention {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        by_name(deserializer, Self::all().map(|convention| (convention.name, convention)).collect())
    }
}

impl<'de> Deserialize<'de> for Slip {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        by_name(deserializer, Kind::all().flat_map(|kind| kind.about().slips).map(|&slip| (slip.name, slip)).collect())
    }
}

/// The error is worded as serde words it for an enum, so that the nearest name is suggested.
fn by_name<'de, D: Deserializer<'de>, T: Copy>(deserializer: D, known: Vec<(&str, T)>) -> Result<T, D::Error> {
    let wanted = String::deserialize(deserializer)?;
    known.iter().find(|(name, _)| *name == wanted).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<String> = known.iter().map(|(name, _)| format!("`{name}`")).collect();
        D::Error::custom(format!("unknown variant `{wanted}`, expected one of {}", names.join(", ")))
    })
}
