//! Reading the files that a command names, and writing its results.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use puzzledrop_core::job::{Document, Outcome};
use puzzledrop_core::puzzle::Solution;
use puzzledrop_core::puzzles::Kind;
use puzzledrop_files::platform::{self, is_at, shown};
use puzzledrop_files::{cannot_open, escaped, read_bounded, sha256};

use super::{Exit, Rendered, print};
use crate::config::Settings;
use crate::outbox::Outputs;

pub const STANDARD_INPUT: &str = "-";

/// A file that cannot be read becomes a refusal. It is hashed only for a record, since that takes time.
pub fn document(path: &Path, settings: &Settings, kind: Option<Kind>, is_hashed: bool) -> Document {
    let limit = settings.file_bytes();
    let bytes = if path == STANDARD_INPUT {
        read_bounded(io::stdin().lock(), 0, limit)
    } else {
        File::open(path)
            .and_then(|file| Ok((file.metadata()?.len(), file)))
            .map_err(cannot_open)
            .and_then(|(size, file)| read_bounded(file, size, limit))
    };
    let options = settings.job_options().with_kind(kind);
    let budget = puzzledrop_files::clock::budget().within(settings.time_limit());
    match bytes {
        Ok(bytes) => Document::new(escaped(path), is_hashed.then(|| sha256(&bytes)), bytes, &options, &budget),
        Err(why) => Document::unread(escaped(path), why),
    }
}

/// Ends a command that got no result: with the record if JSON was asked for, and with the reason.
pub fn give_up(document: &Document, outcome: Outcome, as_json: bool) -> Result<Exit> {
    let report = outcome.report(document);
    if as_json {
        print(Outputs::new(document, outcome, &[], &puzzledrop_files::clock::budget()).json())?;
    }
    Err(Rendered(report).into())
}

pub fn refuse_to_overwrite(input: &Path, output: Option<&Path>) -> Result<()> {
    if output.is_some_and(|output| {
        File::open(input).is_ok_and(|file| file.metadata().is_ok_and(|found| found.is_file()) && is_at(&file, output))
    }) {
        bail!("{} is the input, and would be lost; choose another name for the output", shown(input));
    }
    Ok(())
}

/// To the file if there is one, else to standard output.
pub fn write(path: Option<&Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let finish = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        write(&mut out).and_then(|()| out.flush())
    };
    match path.filter(|path| *path != STANDARD_INPUT) {
        Some(path) => {
            replace(path, finish).map_err(platform::explained).with_context(|| format!("cannot write {}", shown(path)))
        }
        None => Ok(finish(&mut io::stdout().lock())?),
    }
}

/// Writes aside and renames, so that a failed write leaves what was there.
///
/// A device or a pipe is written directly, and so is a file in a folder that takes no new ones.
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let (earlier, target) = (path.metadata().ok(), path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let is_plain =
        earlier.as_ref().map_or(!path.is_symlink(), |found| found.is_file() && !found.permissions().readonly());
    let is_open_stream = path.starts_with("/dev") || path.starts_with("/proc");
    let make_in = |folder| {
        tempfile::Builder::new().prefix(".puzzledrop-").suffix(".tmp").make_in(folder, |path| File::create_new(path))
    };
    let mut aside = match target.parent().filter(|_| is_plain && !is_open_stream).map(make_in) {
        Some(Err(error)) if error.kind() != io::ErrorKind::PermissionDenied => return Err(error),
        Some(Ok(aside)) => aside,
        _ => return write(&mut File::create(path)?),
    };
    earlier.map_or(Ok(()), |earlier| aside.as_file().set_permissions(earlier.permissions()))?;
    write(aside.as_file_mut())?;
    platform::put_in_place(aside.into_temp_path(), &target)
}

pub fn write_text(path: Option<&Path>, text: &str) -> Result<()> {
    write(path, |out| out.write_all(text.as_bytes()))
}

/// In colour on a terminal, unless `NO_COLOR` is set.
pub fn write_solution(path: Option<&Path>, solution: &dyn Solution) -> Result<()> {
    // Making the stream also tells a Windows console to heed the codes.
    let colour = path.is_none() && anstream::stdout().current_choice() == anstream::ColorChoice::AlwaysAnsi;
    write(path, |out| solution.write(out, colour))
}
