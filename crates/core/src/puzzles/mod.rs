//! The one list of kinds.

mod catmouse;
mod fifteen;
mod library;
mod maze;
mod ohno;
#[cfg(test)]
mod tests;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::puzzle::{About, Convention, Experiment, Puzzle, Slip};
use crate::text::{Finding, Text, excerpt, listed};

/// Declares [`Kind`] and [`Puzzles`] from one list.
///
/// `Name in module` says that `module::Name` implements [`Puzzle`], and that users call the kind `module`.
/// `with Name` adds that the type holds options, which make up the table `[module]` of the settings.
macro_rules! kinds {
    ($($kind:ident in $module:ident $(with $options:ident)?,)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Kind {
            $($kind,)+
        }

        impl Kind {
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$kind),+].into_iter()
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => stringify!($module),)+
                }
            }
        }

        /// Every kind, with its options.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
        pub struct Puzzles {
            $($($module: $module::$options,)?)+
        }

        impl Puzzles {
            pub fn get(&self, kind: Kind) -> &dyn Puzzle {
                match kind {
                    $(Kind::$kind => &kinds!(@puzzle self, $module::$kind $(with $options)?),)+
                }
            }

            /// Reads all of a kind's options from `table`. Those that it leaves out return to their defaults.
            pub fn replace_options<'de, D: Deserializer<'de>>(&mut self, kind: Kind, table: D) -> Result<(), D::Error> {
                match kind {
                    $(Kind::$kind => { $(self.$module = $module::$options::deserialize(table)?;)? })+
                }
                Ok(())
            }
        }
    };
    (@puzzle $puzzles:ident, $module:ident::$kind:ident with $options:ident) => { $puzzles.$module };
    (@puzzle $puzzles:ident, $module:ident::$kind:ident) => { $module::$kind };
}

// Where a file's content suits two kinds equally, the earlier wins.
kinds! {
    Fifteen in fifteen with Fifteen,
    Maze in maze with Maze,
    CatMouse in catmouse,
    Library in library,
    OhNo in ohno,
}

crate::puzzle::display_as_serialized!(Kind);

/// Some of a kind's options, by their keys.
pub type OptionValues = serde_json::Map<String, serde_json::Value>;

impl Puzzles {
    /// A kind's options as a table of the settings, or `None` if it has none.
    pub fn options(&self, kind: Kind) -> Option<serde_json::Value> {
        serde_json::to_value(self).ok()?.get_mut(kind.name()).map(serde_json::Value::take)
    }

    /// Changes the options that `values` names, and keeps the others.
    pub fn set_options(&mut self, kind: Kind, values: OptionValues) -> serde_json::Result<()> {
        let Some(serde_json::Value::Object(mut table)) = self.options(kind) else { return Ok(()) };
        table.extend(values);
        self.replace_options(kind, table)
    }
}

impl Kind {
    pub fn about(self) -> &'static About {
        Puzzles::default().get(self).about()
    }

    /// The kind that `stats` is about, and its experiment. The command names no kind, so the first is taken.
    pub fn with_experiment() -> Option<(Self, &'static dyn Experiment)> {
        Self::all().find_map(|kind| Some((kind, Puzzles::default().get(kind).experiment()?)))
    }

    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::all().find(|kind| kind.about().extensions.iter().any(|known| known.eq_ignore_ascii_case(extension)))
    }

    /// The kind that a `kind:` header names, if there is a header.
    pub fn from_header(text: &Text) -> Result<Option<Self>, Finding> {
        let Some((line, name)) = text.header() else { return Ok(None) };
        Self::from_extension(name).map(Some).ok_or_else(|| {
            let finding = Finding::new("unknown-kind", format!("there is no kind `{}`", excerpt(name))).at(line.span());
            finding.hint(format!("the kinds are {}", listed(Self::all())))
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
