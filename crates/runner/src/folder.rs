//! A temporary folder in which somebody else's program may do as it likes.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use puzzledrop_files::platform::users::{self, User};
use tempfile::TempDir;
use walkdir::WalkDir;

const PREFIX: &str = "puzzledrop-work-";
/// A younger folder may be one whose maker has yet to lock it.
const LEAST_ABANDONED_AGE: Duration = Duration::from_secs(60);

/// Private to its owner, and removed when dropped.
pub struct WorkFolder {
    folder: TempDir,
    /// Shows that the folder is in use. Not every system can lock a folder.
    _lock: Option<File>,
}

impl WorkFolder {
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
        users::make_private(folder.path())?;
        Ok(Self { _lock: lock(folder.path()), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|file| file.try_lock().is_ok())
}

/// Removes the folders that a killed process left behind.
pub fn clear_abandoned() {
    for entry in std::env::temp_dir().read_dir().into_iter().flatten().flatten() {
        let is_old_folder = |found: fs::Metadata| {
            found.is_dir()
                && found.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LEAST_ABANDONED_AGE))
        };
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(is_old_folder)
            && lock(&entry.path()).is_some()
        {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        if fs::remove_dir_all(self.path()).is_err() && cfg!(unix) {
            // A program can lock us out of its folders, or nest them deeper than we have file descriptors.
            for [tool, flags] in [["chmod", "-R u+rwx"], ["rm", "-rf"]] {
                _ = Command::new(tool).args(flags.split(' ')).arg(self.path()).stderr(Stdio::null()).status();
            }
        }
    }
}

/// Gives the folder and all that is in it to `user`.
pub fn lend(folder: &Path, user: User) -> io::Result<()> {
    WalkDir::new(folder).into_iter().try_for_each(|entry| user.give(entry?.path()))
}

/// Makes a folder that an untrusted command has written in safe to use with our own rights.
///
/// Pipes go, and so do links that lead out of it: through one, we would read or write what the command could not.
pub fn reclaim(folder: &Path) -> io::Result<()> {
    users::make_private(folder)?;
    let inside = folder.canonicalize()?;
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let (path, sort) = (entry.path(), entry.file_type());
        let is_inner_link = || sort.is_symlink() && path.canonicalize().is_ok_and(|target| target.starts_with(&inside));
        if !(sort.is_dir() || sort.is_file() || is_inner_link()) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// Whether the folder holds more than so many bytes or entries. A part that is closed to us counts as too much.
pub fn is_larger_than(folder: &Path, most_bytes: u64, most_entries: usize) -> bool {
    let mut bytes = 0_u64;
    for (count, entry) in WalkDir::new(folder).into_iter().enumerate() {
        match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => bytes = bytes.saturating_add(metadata.len()),
            Err(error) if error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound) => {}
            Err(_) => return true,
        }
        if bytes > most_bytes || count > most_entries {
            return true;
        }
    }
    false
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn only_links_that_stay_inside_are_kept() {
        let (folder, outside) = (WorkFolder::new().unwrap(), WorkFolder::new().unwrap());
        let path = |name: &str| folder.path().join(name);
        fs::write(path("file"), "").unwrap();
        symlink("file", path("inner")).unwrap();
        symlink(outside.path(), path("outer")).unwrap();
        symlink(outside.path().join("new"), path("dangling")).unwrap();
        reclaim(folder.path()).unwrap();
        let is_kept = ["file", "inner", "outer", "dangling"].map(|name| path(name).symlink_metadata().is_ok());
        assert_eq!(is_kept, [true, true, false, false]);
    }
}
