//! A copy of a program's folder, which is put back as it was before each case.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File, FileTimes, Metadata};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use puzzledrop_files::platform::users::User;
use puzzledrop_files::platform::{self, shown};
use walkdir::WalkDir;

use crate::folder::WorkFolder;

/// No program spreads its answer over more files than this.
const MOST_CHANGED_FILES: usize = 200;
/// When the problem was last read, by its stamp. Reading a file moves a stamp that is older than its last change.
const NEVER_READ: SystemTime = SystemTime::UNIX_EPOCH;

pub struct Scratch {
    folder: WorkFolder,
    original: PathBuf,
    copier: Copier,
    copied: Listing,
}

struct Copier {
    /// Who gets the copies, if not we ourselves.
    owner: Option<User>,
}

type Listing = HashMap<OsString, Entry>;

enum Entry {
    /// A file or a link.
    File(Stamp),
    Folder(Listing, fs::Permissions),
}

/// It differs after any change to a file.
#[derive(PartialEq, Eq)]
struct Stamp {
    inode: u64,
    modified: i64,
    status_changed: i64,
    permissions: fs::Permissions,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self {
            inode: platform::inode(metadata),
            modified: platform::modified(metadata),
            status_changed: platform::status_changed(metadata),
            permissions: metadata.permissions(),
        }
    }
}

impl Scratch {
    pub fn copy_of(original: &Path, owner: Option<User>) -> io::Result<Self> {
        let (folder, copier) = (WorkFolder::new()?, Copier { owner });
        copier.hand_over(folder.path())?;
        Self { folder, original: original.to_owned(), copier, copied: Listing::new() }.filled()
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Undoes whatever was added, changed or deleted. Files that were left alone are not copied again.
    pub fn restored(mut self) -> io::Result<Self> {
        require_folder(self.path())?;
        // The last case may have closed the folder to the next.
        platform::users::set_mode(self.path(), 0o700)?;
        let is_whole = remove_changes(self.folder.path(), &mut self.copied)?;
        if is_whole { Ok(self) } else { self.filled() }
    }

    fn filled(mut self) -> io::Result<Self> {
        self.copier.copy_missing(&self.original, self.folder.path(), &mut self.copied)?;
        crate::child::wait_for_starting_children();
        Ok(self)
    }

    /// Makes the folders above a file, and removes the file if it is there.
    pub fn make_way_for(&self, file: &Path) -> io::Result<()> {
        for folder in self.folders_above(file)? {
            require_folder(&folder).or_else(|_| self.copier.make_folder(&folder))?;
        }
        _ = fs::remove_file(self.path().join(file));
        Ok(())
    }

    pub fn put(&self, file: &Path, bytes: &[u8]) -> io::Result<()> {
        self.make_way_for(file)?;
        let path = self.path().join(file);
        let mut written = File::create_new(&path)?;
        written.write_all(bytes)?;
        written.set_times(FileTimes::new().set_accessed(NEVER_READ))?;
        self.copier.hand_over(&path)
    }

    /// Whether a file has been read since it was put. Always false on a disk that keeps no such times.
    pub fn was_read(&self, file: &Path) -> bool {
        let accessed = self.path().join(file).symlink_metadata().and_then(|found| found.accessed());
        accessed.is_ok_and(|accessed| accessed > NEVER_READ + Duration::from_hours(24 * 365 * 20))
    }

    /// The files that are not as they were copied, in the order of their paths.
    pub fn changed_files(&self) -> Vec<PathBuf> {
        let is_as_copied = |path: &Path, found: &Metadata| {
            let mut listing = &self.copied;
            path.iter().any(|name| match listing.get(name) {
                Some(Entry::Folder(inner, _)) => {
                    listing = inner;
                    false
                }
                Some(Entry::File(stamp)) => *stamp == Stamp::of(found),
                None => false,
            })
        };
        let files = WalkDir::new(self.path()).sort_by_file_name().into_iter().flatten().filter_map(|entry| {
            let (path, found) = (entry.path().strip_prefix(self.path()).ok()?, entry.path().symlink_metadata().ok()?);
            (found.is_file() && !is_as_copied(path, &found)).then(|| path.to_owned())
        });
        files.take(MOST_CHANGED_FILES).collect()
    }

    /// The start of a plain file. A link is never followed, since it could lead to a file that only we may read.
    pub fn read(&self, file: &Path, most_bytes: u64) -> Option<Vec<u8>> {
        self.folders_above(file).ok()?.iter().try_for_each(|folder| require_folder(folder)).ok()?;
        let (file, _) = platform::open_plain(&self.path().join(file), File::options().read(true)).ok()?;
        let mut bytes = Vec::new();
        file.take(most_bytes).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// From the copy itself down to the folder that holds `file`.
    fn folders_above(&self, file: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = vec![self.path().to_owned()];
        for component in file.components() {
            match component {
                Component::Normal(name) => paths.extend(paths.last().map(|parent| parent.join(name))),
                Component::CurDir => {}
                _ => return Err(io::Error::other(format!("{} lies outside the program's folder", shown(file)))),
            }
        }
        paths.pop();
        Ok(paths)
    }
}

fn require_folder(path: &Path) -> io::Result<()> {
    if path.symlink_metadata()?.is_dir() { Ok(()) } else { Err(io::ErrorKind::NotADirectory.into()) }
}

/// Deletes all that is not as it was copied, and forgets it. Returns whether every copied file is still there.
fn remove_changes(folder: &Path, copied: &mut Listing) -> io::Result<bool> {
    let mut kept = Listing::with_capacity(copied.len());
    let mut is_whole = true;
    for found in fs::read_dir(folder)? {
        let found = found?;
        let (name, metadata) = (found.file_name(), found.metadata()?);
        let is_unchanged = match copied.get_mut(&name) {
            Some(Entry::File(stamp)) => *stamp == Stamp::of(&metadata),
            Some(Entry::Folder(inner, permissions)) if metadata.is_dir() && *permissions == metadata.permissions() => {
                is_whole &= remove_changes(&found.path(), inner)?;
                true
            }
            _ => false,
        };
        if is_unchanged {
            kept.extend(copied.remove_entry(&name));
        } else if metadata.is_dir() {
            fs::remove_dir_all(found.path())?;
        } else {
            fs::remove_file(found.path())?;
        }
    }
    let lost = std::mem::replace(copied, kept);
    Ok(is_whole && lost.is_empty())
}

impl Copier {
    fn hand_over(&self, path: &Path) -> io::Result<()> {
        self.owner.map_or(Ok(()), |owner| owner.give(path))
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir(path).and_then(|()| self.hand_over(path))
    }

    fn copy_missing(&self, from: &Path, to: &Path, copied: &mut Listing) -> io::Result<()> {
        for found in fs::read_dir(from)? {
            let found = found?;
            let (name, source, file_type) = (found.file_name(), found.path(), found.file_type()?);
            if name == ".git" {
                continue;
            }
            let target = to.join(&name);
            if !copied.contains_key(&name) {
                let entry = if file_type.is_dir() {
                    self.make_folder(&target)?;
                    Entry::Folder(Listing::new(), target.metadata()?.permissions())
                } else if file_type.is_symlink() {
                    platform::copy_link(&source, &target)?;
                    Entry::File(Stamp::of(&target.symlink_metadata()?))
                } else if file_type.is_file() {
                    Entry::File(self.copy_file(&source, &target)?)
                } else {
                    continue;
                };
                copied.insert(name.clone(), entry);
            }
            if let Some(Entry::Folder(inner, _)) = copied.get_mut(&name) {
                self.copy_missing(&source, &target, inner)?;
            }
        }
        Ok(())
    }

    fn copy_file(&self, from: &Path, to: &Path) -> io::Result<Stamp> {
        let (mut source, mut target) = (File::open(from)?, File::create_new(to)?);
        let metadata = source.metadata()?;
        io::copy(&mut source, &mut target)?;
        // The owner comes first, so that a set-user-id bit never stands on a file of ours.
        self.hand_over(to)?;
        target.set_permissions(metadata.permissions())?;
        // File times are coarse. The copy is backdated so that a write in the same instant still changes its stamp.
        target.set_modified(metadata.modified()?.min(SystemTime::now() - Duration::from_secs(2)))?;
        drop(target);
        Ok(Stamp::of(&to.metadata()?))
    }
}
