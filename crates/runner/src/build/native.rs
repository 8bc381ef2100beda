//! Compiling C and C++ without a Makefile, also where it was written for Visual Studio.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use puzzledrop_files::platform::shown;
use regex_lite::Regex;

use super::sources::{argument, folder_of, has_extension};
use super::{BuildError, Builder, OUTPUT_FOLDER, words};
use crate::tokens::pattern;
use crate::{Caution, command};

pub const SOURCES: [&str; 4] = ["c", "cc", "cpp", "cxx"];
pub const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "tpp"];
/// Headers that only Windows has. An empty one will do, since visual_studio.h declares what is used of them.
const WINDOWS_HEADERS: [&str; 7] = ["conio.h", "crtdbg.h", "tchar.h", "SDKDDKVer.h", "windows.h", "Windows.h", "io.h"];
const VISUAL_STUDIO_HEADER: &str = include_str!("visual_studio.h");

/// Warnings about code that works as Visual Studio and most students build it, and that optimising breaks.
const FRAGILE: [&str; 2] = ["[-Wreturn-type]", "[-Wuninitialized]"];

pub struct NativeProgram<'p> {
    pub main: &'p Path,
    files: Vec<&'p Path>,
    /// Its Visual Studio project.
    project: Option<&'p Path>,
}

impl Builder<'_> {
    /// One for each Visual Studio project that has a `main`, or else the one that all the files make.
    pub(super) fn native_programs(&self) -> Result<Vec<NativeProgram<'_>>, BuildError> {
        let (mains, projects) = (self.with_main(&SOURCES), self.sources.with_extension(&["vcxproj"]));
        let projects = projects.into_iter().map(|project| (project, self.listed_in(project)));
        let (mut programs, libraries): (Vec<_>, Vec<_>) = projects
            .filter(|(_, files)| !files.iter().any(|file| self.is_unit_test(file)))
            .partition(|(_, files)| files.iter().any(|file| mains.contains(file)));
        if programs.is_empty() {
            return Ok(self.native_program(self.sources.with_extension(&SOURCES), &mains, None)?.into_iter().collect());
        }
        if programs.iter().any(|(project, _)| self.is_named(project)) {
            programs.retain(|(project, _)| self.is_named(project));
        }
        let shared: Vec<&Path> = libraries.into_iter().flat_map(|(_, files)| files).collect();
        let program =
            |(project, files)| self.native_program([files, shared.clone()].concat(), &mains, Some(project)).transpose();
        programs.into_iter().filter_map(program).collect()
    }

    fn native_program<'p>(
        &'p self,
        mut files: Vec<&'p Path>,
        all_mains: &[&'p Path],
        project: Option<&'p Path>,
    ) -> Result<Option<NativeProgram<'p>>, BuildError> {
        files.retain(|file| !self.is_unit_test(file));
        files.sort_unstable();
        files.dedup();
        let mains: Vec<&Path> = all_mains.iter().copied().filter(|main| files.contains(main)).collect();
        // With no `main` to be seen, the compiler says best what is wrong.
        let is_alone = self.sources.with_extension(&["java", "py"]).is_empty();
        let main = match (&mains[..], files.first()) {
            ([], Some(&first)) if is_alone => first,
            ([], _) => return Ok(None),
            _ => self.choose(&mains)?,
        };
        // A source file that another includes, as templates often are, would be compiled twice.
        let includers =
            self.all_code().into_iter().filter(|file| files.contains(file) || has_extension(file, &HEADERS));
        let included: Vec<&Path> = includers.flat_map(|file| self.included_by(file)).collect();
        files.retain(|file| *file == main || !(included.contains(file) || mains.contains(file)));
        Ok(Some(NativeProgram { main, files, project }))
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
            let portable = if has_extension(file, &["c"]) {
                portable
            } else {
                without_throw_lists(&portable).replace("void main(", "int main(")
            };
            fs::write(self.sources.root.join(file), portable)?;
        }
        Ok(())
    }

    /// Of several projects, the only one that builds is meant.
    pub(super) fn compile_one_of(&self, programs: &[NativeProgram]) -> Result<Vec<String>, BuildError> {
        self.make_portable()?;
        let output = self.sources.root.join(OUTPUT_FOLDER);
        fs::create_dir_all(&output)?;
        fs::write(output.join("visual_studio.h"), VISUAL_STUDIO_HEADER)?;
        WINDOWS_HEADERS.iter().try_for_each(|name| fs::write(output.join(name), ""))?;

        let (mut built, mut failures) = (Vec::new(), Vec::new());
        for (index, program) in programs.iter().enumerate() {
            match self.compile(program, index) {
                Ok(command) => built.push((program.project.unwrap_or(program.main), command)),
                Err(failure @ BuildError::Failed { .. }) => failures.push(failure),
                Err(other) => return Err(other),
            }
        }
        match built.pop() {
            Some((_, command)) if built.is_empty() => Ok(command),
            Some((last, _)) => {
                Err(BuildError::Several(built.iter().map(|(file, _)| *file).chain([last]).map(Into::into).collect()))
            }
            None => Err(nearest(failures)),
        }
    }

    /// The compilers to try, the likeliest first.
    fn compilers(&self, program: &NativeProgram) -> Vec<Vec<String>> {
        let forced = format!("{OUTPUT_FOLDER}/visual_studio.h");
        if program.files.iter().all(|file| has_extension(file, &["c"])) {
            return vec![words(&["gcc"]), words(&["gcc", "-fcommon", "-include", &forced])];
        }
        let cpp = |year: u8| words(&["g++", &format!("-std=gnu++{year}"), "-Wreturn-type", "-Wuninitialized"]);
        let lenient = |year| [cpp(year), words(&["-fpermissive", "-include", &forced])].concat();
        match program.project.map(|project| self.sources.text(project)) {
            None => vec![cpp(20), lenient(17), lenient(14)],
            Some(xml) if xml.contains("stdcpp17") => vec![lenient(17), cpp(20)],
            Some(xml) if xml.contains("stdcpp2") || xml.contains("stdcpplatest") => vec![lenient(20), cpp(20)],
            Some(_) => vec![lenient(14), lenient(17), cpp(20)],
        }
    }

    fn compile(&self, program: &NativeProgram, index: usize) -> Result<Vec<String>, BuildError> {
        let [optimised, plain] =
            ["program", "plain"].map(|name| command::executable(&format!("./{OUTPUT_FOLDER}/{name}{index}")));
        let folders: BTreeSet<&Path> = self.sources.with_extension(&HEADERS).into_iter().map(folder_of).collect();
        let mut rest = words(&["-pipe", "-pthread", "-idirafter", OUTPUT_FOLDER]);
        rest.extend(folders.into_iter().flat_map(|folder| ["-idirafter".to_owned(), argument(folder)]));
        rest.extend(program.files.iter().map(|file| argument(file)).chain(["-lm".to_owned()]));

        let mut failures = Vec::new();
        for compiler in self.compilers(program) {
            let run = |flags: &[&str]| self.run(&[compiler.clone(), words(flags), rest.clone()].concat());
            let printed = match run(&["-O2", "-o", &optimised]) {
                Ok(printed) => printed,
                // No other standard brings a library that is missing.
                Err(BuildError::Failed { command, messages }) if messages.contains("fatal error") => {
                    return Err(BuildError::Failed { command, messages });
                }
                Err(failure @ BuildError::Failed { .. }) => {
                    failures.push(failure);
                    continue;
                }
                Err(other) => return Err(other),
            };
            let Some(warning) = printed.lines().find(|line| FRAGILE.iter().any(|flag| line.ends_with(flag))) else {
                return Ok(vec![optimised]);
            };
            // GCC 13 puts a trap where a `return` is missing, even without optimising. Older ones lack the flag.
            run(&["-O0", "-fno-unreachable-traps", "-o", &plain]).or_else(|_| run(&["-O0", "-o", &plain]))?;
            self.caution.replace(Some(Caution { warning: warning.to_owned(), optimised: vec![optimised] }));
            return Ok(vec![plain]);
        }
        Err(nearest(failures))
    }
}

/// Visual Studio ignores the `throw (…)` after a function's parameters, which GCC refuses since C++17.
fn without_throw_lists(source: &str) -> String {
    static LIST: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\)\s*(?:const\s*)?)throw\s*\([\w\s:,.&*]+\)"));
    let is_statement = |line: &str| {
        ["if", "else", "for", "while", "case"]
            .iter()
            .any(|word| line.split(|c: char| !c.is_alphanumeric()).any(|own| own == *word))
    };
    let mend =
        |line| if str::contains(line, "throw") && !is_statement(line) { LIST.replace(line, "$1") } else { line.into() };
    source.split_inclusive('\n').map(mend).collect()
}

/// The failure with the fewest errors.
fn nearest(failures: Vec<BuildError>) -> BuildError {
    failures
        .into_iter()
        .min_by_key(|failure| failure.to_string().matches("error").count())
        .unwrap_or(BuildError::NoProgram)
}

/// The name in `#include "name"`.
fn included_name(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.trim_start().strip_prefix('"')?.split('"').next()
}
