//! The language that a program is written in.

use std::path::Path;

use puzzledrop_core::puzzle::display_as_serialized;
use serde::{Deserialize, Serialize};

use super::sources::has_extension;
use crate::settings::ProgramSettings;

/// In the order in which a build prefers them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[serde(rename = "c++", alias = "C++", alias = "cpp")]
    Cpp,
    #[serde(alias = "C")]
    C,
    #[serde(alias = "Java")]
    Java,
    #[serde(alias = "Python")]
    Python,
}

display_as_serialized!(Language);

impl Language {
    pub fn of_file(file: &Path) -> Option<Self> {
        let all = [
            (Self::Cpp, &["cc", "cpp", "cxx"][..]),
            (Self::C, &["c"]),
            (Self::Java, &["java"]),
            (Self::Python, &["py"]),
        ];
        all.into_iter().find(|(_, extensions)| has_extension(file, extensions)).map(|(language, _)| language)
    }

    /// That of what `run` starts, or else of what a build would take.
    pub fn of_program(files: impl Iterator<Item = impl AsRef<Path>>, settings: &ProgramSettings) -> Option<Self> {
        let started =
            settings.run.iter().flat_map(|line| &line.0).flat_map(|word| word.split([' ', '/'])).find_map(|word| {
                match word {
                    "java" => Some(Self::Java),
                    _ => word.starts_with("python").then_some(Self::Python),
                }
            });
        started.or_else(|| files.filter_map(|file| Self::of_file(file.as_ref())).min())
    }
}
