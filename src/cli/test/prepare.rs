//! Making the program of the current folder ready to run, in a scratch copy.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Component, Path};

use anyhow::{Context, Result, anyhow};
use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::{Text, printable, to_string};
use puzzledrop_files::read_bounded;
use puzzledrop_runner::Program;
use puzzledrop_runner::build::{build, copy_sources};
use puzzledrop_runner::command::executable;
use puzzledrop_runner::launcher::Launcher;
use puzzledrop_runner::settings::{ProgramSettings, SETTINGS_FILE};

use crate::cli::{Options, Rendered};

const MAX_SETTINGS_BYTES: u64 = 1 << 20;

pub fn read_settings() -> Result<ProgramSettings> {
    let file = match File::open(SETTINGS_FILE) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(ProgramSettings::default()),
        opened => opened.with_context(|| format!("cannot read {SETTINGS_FILE}"))?,
    };
    let bytes = read_bounded(file, 0, MAX_SETTINGS_BYTES).map_err(|why| anyhow!("{SETTINGS_FILE}: {}", why.message))?;
    let text = Text::verbatim(&to_string(bytes));
    Ok(ProgramSettings::parse(&text)
        .map_err(|why| Rendered(format!("{SETTINGS_FILE}\n{}", why.render(Some(&text)))))?)
}

pub fn copy_here(scratch: &Path) -> Result<()> {
    copy_sources(Path::new("."), scratch).context("cannot copy the current folder; run this in the program's own")
}

pub fn built(
    scratch: &Path,
    name: Option<&str>,
    settings: &ProgramSettings,
    launcher: &dyn Launcher,
    budget: &Budget,
) -> Result<Program> {
    build(scratch, name, settings, launcher, budget).map_err(|why| {
        // A compiler's messages keep their lines, but they quote the sources, and so are made safe.
        let lines: Vec<String> =
            why.to_string().lines().map(|line| printable(&line.replace('\t', "    ")).into_owned()).collect();
        Rendered(format!("error: {}", lines.join("\n"))).into()
    })
}

/// Takes the user's own command, and sees to it that its relative paths work in the copy.
pub fn given(scratch: &Path, command: &[String], settings: &ProgramSettings, options: &Options) -> Result<Program> {
    if let Err(why) = copy_sources(Path::new("."), scratch) {
        options.remark(&format!("Only the files that the command names are copied: {why}"));
        fs::remove_dir_all(scratch)
            .and_then(|()| fs::create_dir(scratch))
            .context("cannot clear a temporary folder")?;
    }
    let command = command.iter().map(|word| bring(word, scratch).with_context(|| format!("cannot copy {word}")));
    Ok(settings.program(scratch.to_owned(), command.collect::<Result<_>>()?, true))
}

/// Returns the word to use in the copy. If it names something that the copy lacks, that is copied too.
///
/// A path that leads out of the folder, by `..` or as a link such as `.venv/bin/python`, is made absolute instead.
fn bring(word: &str, scratch: &Path) -> Result<String> {
    // On Windows, a program may be named without its `.exe`.
    let name = if Path::new(word).exists() { word.to_owned() } else { executable(word) };
    let (path, copy) = (Path::new(&name), scratch.join(&name));
    if path.is_absolute() || !path.exists() {
        return Ok(word.to_owned());
    }
    let goes_up = path.components().any(|part| part == Component::ParentDir);
    let links_out = path.is_symlink() && !path.canonicalize()?.starts_with(Path::new(".").canonicalize()?);
    if goes_up || links_out {
        return Ok(std::path::absolute(path)?.to_string_lossy().into_owned());
    }
    if !copy.exists() {
        fs::create_dir_all(copy.parent().unwrap_or(scratch))?;
        if path.is_dir() {
            copy_sources(path, &copy)?;
        } else {
            fs::copy(path, &copy)?;
        }
    }
    Ok(word.to_owned())
}
