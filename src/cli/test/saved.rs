//! Saving a failing case in a folder that may also hold the user's own files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use puzzledrop_files::platform::shown;
use puzzledrop_files::sha256;

use crate::cli::smooth_png::write_svg_as_png;

/// Lists the hash and name of each file that we wrote, so that the next failure replaces only those.
const MANIFEST: &str = ".puzzledrop-saved";

pub struct Contents<'c> {
    pub problem: &'c str,
    pub output: &'c [u8],
    pub report: &'c str,
    pub svg: Option<String>,
}

pub struct Saved {
    pub problem: PathBuf,
    pub output: PathBuf,
    /// The names of all the files.
    pub names: Vec<String>,
}

pub fn save(folder: &Path, contents: &Contents) -> Result<Saved> {
    let mut files = vec![
        ("problem.txt", contents.problem.as_bytes()),
        ("output.txt", contents.output),
        ("report.txt", contents.report.as_bytes()),
    ];
    let mut png = Vec::new();
    if let Some(svg) = &contents.svg {
        write_svg_as_png(svg, &mut png).context("cannot draw the case")?;
        files.extend([("picture.svg", svg.as_bytes()), ("picture.png", &png)]);
    }
    let names = write(folder, &files).with_context(|| format!("cannot save the case in {}", shown(folder)))?;
    Ok(Saved { problem: folder.join(&names[0]), output: folder.join(&names[1]), names })
}

fn write(folder: &Path, files: &[(&str, &[u8])]) -> io::Result<Vec<String>> {
    fs::create_dir_all(folder)?;
    remove_earlier_case(folder)?;
    let names = free_names(folder, files);
    let mut manifest = File::create_new(folder.join(MANIFEST))?;
    for (name, (_, content)) in names.iter().zip(files) {
        File::create_new(folder.join(name))?.write_all(content)?;
        writeln!(manifest, "{} {name}", sha256(content))?;
    }
    Ok(names)
}

/// A file that was edited since we wrote it has become the user's, and stays.
fn remove_earlier_case(folder: &Path) -> io::Result<()> {
    let Ok(manifest) = fs::read_to_string(folder.join(MANIFEST)) else { return Ok(()) };
    for (hash, name) in manifest.lines().filter_map(|line| line.split_once(' ')) {
        let (path, is_in_folder) = (folder.join(name), !name.contains(std::path::is_separator));
        if is_in_folder && fs::read(&path).is_ok_and(|content| sha256(&content) == hash) {
            fs::remove_file(path)?;
        }
    }
    fs::remove_file(folder.join(MANIFEST))
}

/// The usual names, or else `problem-2.txt` and so on. One number serves all, to show that they belong together.
fn free_names(folder: &Path, files: &[(&str, &[u8])]) -> Vec<String> {
    let mut names: Vec<String> = files.iter().map(|&(name, _)| name.to_owned()).collect();
    let mut number = 1;
    while names.iter().any(|name| folder.join(name).symlink_metadata().is_ok()) {
        number += 1;
        names = files.iter().map(|(name, _)| name.replace('.', &format!("-{number}."))).collect();
    }
    names
}
