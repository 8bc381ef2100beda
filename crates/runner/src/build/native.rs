//! Compiling C and C++ without a Makefile, also where it was written for Visual Studio.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use puzzledrop_files::platform::shown;

use super::sources::{argument, folder_of, has_extension};
use super::{BuildError, Builder, OUTPUT_FOLDER, words};
use crate::command;

pub const SOURCES: [&str; 4] = ["c", "cc", "cpp", "cxx"];
const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "tpp"];
/// Headers that only Windows has. An empty one will do, since visual_studio.h declares what is used of them.
const WINDOWS_HEADERS: [&str; 7] = ["conio.h", "crtdbg.h", "tchar.h", "SDKDDKVer.h", "windows.h", "Windows.h", "io.h"];
const VISUAL_STUDIO_HEADER: &str = include_str!("visual_studio.h");

pub struct NativeProgram<'p> {
    pub main: &'p Path,
    files: Vec<&'p Path>,
}

impl Builder<'_> {
    /// The files of a Visual Studio project, or else all that there are.
    pub(super) fn native_program(&self) -> Result<Option<NativeProgram<'_>>, BuildError> {
        let listed: Vec<&Path> =
            self.sources.with_extension(&["vcxproj"]).into_iter().flat_map(|project| self.listed_in(project)).collect();
        let mut files = if listed.is_empty() { self.sources.with_extension(&SOURCES) } else { listed };
        files.sort_unstable();
        files.dedup();
        let mut mains = self.with_main(&SOURCES);
        mains.retain(|main| files.contains(main));
        // With no `main` to be seen, the compiler says best what is wrong.
        let is_alone = self.sources.with_extension(&["java", "py"]).is_empty();
        let main = match (&mains[..], files.first()) {
            ([], Some(&first)) if is_alone => first,
            ([], _) => return Ok(None),
            _ => self.choose(&mains)?,
        };
        // A source file that another includes, as templates often are, would be compiled twice.
        let included: Vec<&Path> = self.all_code().into_iter().flat_map(|file| self.included_by(file)).collect();
        files.retain(|file| *file == main || !(included.contains(file) || mains.contains(file)));
        Ok(Some(NativeProgram { main, files }))
    }

    fn all_code(&self) -> Vec<&Path> {
        self.sources.with_extension(&[&SOURCES[..], &HEADERS].concat())
    }

    fn listed_in(&self, project: &Path) -> Vec<&Path> {
        let xml = self.sources.text(project);
        let names = xml.split("<ClCompile Include=\"").skip(1).filter_map(|rest| rest.split('"').next());
        names.filter_map(|name| self.sources.find(folder_of(project), name)).collect()
    }

    fn included_by(&self, file: &Path) -> Vec<&Path> {
        self.sources
            .text(file)
            .lines()
            .filter_map(|line| self.sources.find(folder_of(file), included_name(line)?))
            .collect()
    }

    /// Saves each file as UTF-8, with its includes spelt as the files are named. GCC reads neither UTF-16 nor `a\b.H`.
    fn make_portable(&self) -> Result<(), BuildError> {
        for file in self.all_code() {
            let respell = |line: &str| {
                let name = included_name(line)?;
                let found = self.sources.find(folder_of(file), name)?;
                let up = "../".repeat(folder_of(file).components().count());
                let is_misspelt = !self.sources.root.join(folder_of(file)).join(name).exists();
                is_misspelt.then(|| line.replacen(name, &format!("{up}{}", shown(found)), 1))
            };
            let lines = self.sources.text(file);
            let portable: String =
                lines.split_inclusive('\n').map(|line| respell(line).unwrap_or_else(|| line.to_owned())).collect();
            // Only Visual Studio lets a C++ `main` return nothing.
            let portable =
                if has_extension(file, &["c"]) { portable } else { portable.replace("void main(", "int main(") };
            fs::write(self.sources.root.join(file), portable)?;
        }
        Ok(())
    }

    /// Tries the standard language first. If nothing works, the try with the fewest errors is the one that is shown.
    pub(super) fn compile_native(&self, program: &NativeProgram) -> Result<Vec<String>, BuildError> {
        self.make_portable()?;
        let output = self.sources.root.join(OUTPUT_FOLDER);
        fs::create_dir_all(&output)?;
        fs::write(output.join("visual_studio.h"), VISUAL_STUDIO_HEADER)?;
        WINDOWS_HEADERS.iter().try_for_each(|name| fs::write(output.join(name), ""))?;

        let (executable, forced) =
            (command::executable(&format!("./{OUTPUT_FOLDER}/program")), format!("{OUTPUT_FOLDER}/visual_studio.h"));
        let folders: BTreeSet<&Path> = self.sources.with_extension(&HEADERS).into_iter().map(folder_of).collect();
        let mut rest = words(&["-O2", "-w", "-pthread", "-o", &executable, "-idirafter", OUTPUT_FOLDER]);
        rest.extend(folders.into_iter().flat_map(|folder| ["-idirafter".to_owned(), argument(folder)]));
        rest.extend(program.files.iter().map(|file| argument(file)).chain(["-lm".to_owned()]));

        let lenient_cpp = |standard| words(&["g++", standard, "-fpermissive", "-include", &forced]);
        let attempts = if program.files.iter().all(|file| has_extension(file, &["c"])) {
            vec![words(&["gcc"]), words(&["gcc", "-fcommon", "-include", &forced])]
        } else {
            vec![words(&["g++", "-std=gnu++20"]), lenient_cpp("-std=gnu++17"), lenient_cpp("-std=gnu++14")]
        };
        let mut failures = Vec::new();
        for compiler in attempts {
            match self.run(&[compiler, rest.clone()].concat()) {
                Ok(()) => return Ok(vec![executable]),
                Err(BuildError::Failed { command, messages }) => failures.push((command, messages)),
                Err(other) => return Err(other),
            }
        }
        let nearest = failures.into_iter().min_by_key(|(_, messages)| messages.matches("error").count());
        Err(nearest.map_or(BuildError::NoProgram, |(command, messages)| BuildError::Failed { command, messages }))
    }
}

/// The name in `#include "name"`.
fn included_name(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.trim_start().strip_prefix('"')?.split('"').next()
}
