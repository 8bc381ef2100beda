//! The outbox. Every file is written aside and renamed into place, so nobody sees half of one.

mod census;
mod grades;
mod lock;
mod names;
mod new_folders;
mod outputs;
mod overview;
mod progress;
mod publish;
mod record;

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use puzzledrop_files::platform::{self, Identity, shown};
use puzzledrop_files::{RelPath, read_bounded};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

pub use self::grades::{Publication, Published};
pub use self::lock::{Lock, LockError};
pub use self::names::{INDEX, LOG, OLD_LOG, clashing_input, mirror};
use self::new_folders::NewFolders;
pub use self::outputs::Outputs;
pub use self::publish::Slot;

/// A temporary file's name begins and ends so. Inputs with such names are passed over, so no output has one.
const TEMPORARY_PREFIX: &str = ".puzzledrop-";
const TEMPORARY_SUFFIX: &str = ".tmp";

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", shown(path))]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

/// Whether a file is synced to disk. One that can be made again is not, since its hash shows any damage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Durability {
    Unsynced,
    Synced,
}

pub struct Outbox {
    root: PathBuf,
    /// The folder that `root` led to when we took the lock.
    identity: Mutex<Option<Identity>>,
    overview: Mutex<overview::Overview>,
    progress: Mutex<progress::Progress>,
    name_locks: publish::NameLocks,
    new_folders: Mutex<NewFolders>,
}

/// Hashes what passes through it.
struct Hashing<W>(W, Sha256);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Outbox {
    pub fn new(root: PathBuf) -> Self {
        let (identity, overview, progress, name_locks, new_folders) = Default::default();
        Self { root, identity, overview, progress, name_locks, new_folders }
    }

    /// To be called once the lock is taken.
    pub fn adopt(&self) {
        *self.identity.lock() = Identity::at(&self.root);
        self.end_burst();
    }

    pub fn disown(&self) {
        *self.identity.lock() = None;
    }

    /// False once the path leads to another folder, which may be one that must not be written in.
    pub fn is_in_place(&self) -> bool {
        Identity::at(&self.root).is_some_and(|present| *self.identity.lock() == Some(present))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn failed(&self, path: &RelPath) -> impl FnOnce(io::Error) -> WriteError {
        move |cause| WriteError { path: path.on_disk(&self.root), cause: platform::explained(cause) }
    }

    /// Removes what a writer that was killed left behind. Only the holder of the lock may call it.
    pub fn clear_leftovers(&self) {
        let is_ours = |name: &str| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX);
        for entry in WalkDir::new(&self.root)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
        {
            // One that cannot be removed does no harm, and the next start tries again.
            let _ = fs::remove_file(entry.path());
        }
    }

    /// Makes the folder and those above it, but never the root, and never by way of a link.
    fn make_folder(&self, folder: &RelPath) -> Result<(), WriteError> {
        for step in folder.steps() {
            let path = step.on_disk(&self.root);
            let is_there = || path.symlink_metadata().is_ok_and(|found| found.is_dir());
            if is_there() {
                continue;
            }
            // An input that has gone may have left an output of that name.
            if let Some(place) = clashing_input(&step).filter(|place| path.is_file() && self.stored_at(place).is_some())
            {
                self.withdraw(&place)?;
            }
            // Held, so that nobody publishes in the folder before it is known to be new.
            let mut new_folders = self.new_folders.lock();
            match fs::create_dir(&path) {
                Ok(()) => new_folders.add(step),
                // Another worker has just made it.
                Err(_) if is_there() => {}
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                    return Err(self.failed(&step)(io::Error::other("something that is no folder is in the way")));
                }
                Err(cause) => return Err(self.failed(&step)(cause)),
            }
        }
        Ok(())
    }

    /// Forgets which folders are new, since somebody may add files to them while we are idle.
    pub fn end_burst(&self) {
        *self.new_folders.lock() = NewFolders::default();
    }

    /// A temporary file in a folder that exists.
    fn file_aside(&self, folder: &RelPath) -> io::Result<NamedTempFile> {
        // A file made by `create_new` gets the usual permissions, where tempfile's own would be private.
        let create = |path: &Path| platform::retrying(|| File::create_new(path));
        tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .suffix(TEMPORARY_SUFFIX)
            .make_in(folder.on_disk(&self.root), create)
    }

    /// Writes a file into a folder that exists, and returns its hash.
    fn put(
        &self,
        path: &RelPath,
        durability: Durability,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<String, WriteError> {
        let attempt = || {
            let (file, temporary) = self.file_aside(&path.parent())?.into_parts();
            let mut out = BufWriter::new(Hashing(file, Sha256::new()));
            write(&mut out)?;
            let Hashing(file, hasher) = out.into_inner()?;
            if durability == Durability::Synced {
                file.sync_all()?;
            }
            drop(file);
            platform::put_in_place(temporary, &path.on_disk(&self.root))?;
            if durability == Durability::Synced {
                // Not every system can sync a folder, and the file itself is safe by now.
                let _ = File::open(path.parent().on_disk(&self.root)).and_then(|folder| folder.sync_all());
            }
            Ok(hex::encode(hasher.finalize()))
        };
        attempt().map_err(self.failed(path))
    }

    /// Leaves a file that holds `bytes` already as it is. Returns whether it wrote.
    fn update(&self, path: &RelPath, durability: Durability, bytes: &[u8]) -> Result<bool, WriteError> {
        let is_same = self.open(path).is_ok_and(|(_, size)| size == bytes.len() as u64)
            && self.read(path).is_ok_and(|old| old == bytes);
        if is_same { Ok(false) } else { self.put(path, durability, |out| out.write_all(bytes)).map(|_| true) }
    }

    fn open(&self, path: &RelPath) -> io::Result<(File, u64)> {
        platform::open_plain(&path.on_disk(&self.root), OpenOptions::new().read(true))
            .map(|(file, metadata)| (file, metadata.len()))
    }

    fn read(&self, path: &RelPath) -> io::Result<Vec<u8>> {
        /// None of the files that we read back is this large unless it is damaged.
        const LIMIT: u64 = 512 << 20;
        let (file, size) = self.open(path)?;
        read_bounded(file, size, LIMIT).map_err(|why| io::Error::other(why.message))
    }

    /// For a file whose content must not be lost: only its absence counts as empty.
    fn read_if_there(&self, path: &RelPath) -> Result<Option<Vec<u8>>, WriteError> {
        match self.read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(self.failed(path)),
        }
    }

    fn hash(&self, path: &RelPath) -> io::Result<String> {
        let mut hashing = Hashing(io::sink(), Sha256::new());
        io::copy(&mut self.open(path)?.0, &mut hashing)?;
        Ok(hex::encode(hashing.1.finalize()))
    }

    /// Removes a file of ours, if it is there. A folder of that name is not ours.
    fn remove(&self, path: &RelPath) -> Result<(), WriteError> {
        let on_disk = path.on_disk(&self.root);
        match platform::retrying(|| fs::remove_file(&on_disk)) {
            Err(error)
                if error.kind() != ErrorKind::NotFound
                    && on_disk.symlink_metadata().is_ok_and(|found| !found.is_dir()) =>
            {
                Err(self.failed(path)(error))
            }
            _ => Ok(()),
        }
    }

    /// Whether the folder is there, and is reached without a link.
    fn has_folder(&self, folder: &RelPath) -> bool {
        folder.steps().all(|step| step.on_disk(&self.root).symlink_metadata().is_ok_and(|found| found.is_dir()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_published_file_has_the_usual_permissions() {
        let root = tempfile::tempdir().unwrap();
        Outbox::new(root.path().to_owned()).update(&"ours".into(), Durability::Unsynced, b"1").unwrap();
        fs::write(root.path().join("usual"), "1").unwrap();
        let permissions = |name| root.path().join(name).metadata().unwrap().permissions();
        assert_eq!(permissions("ours"), permissions("usual"));
    }

    #[test]
    fn temporary_files_of_every_release_are_cleared() {
        let root = tempfile::tempdir().unwrap();
        let outbox = Outbox::new(root.path().to_owned());
        let files = || fs::read_dir(root.path()).unwrap().count();
        fs::write(root.path().join(".puzzledrop-4242-0.tmp"), "half").unwrap();
        // Closed first, as a killed writer's is: Windows may go on listing a removed file while it is open.
        drop(outbox.file_aside(&RelPath::root()).unwrap().keep().unwrap());
        assert_eq!(files(), 2);
        outbox.clear_leftovers();
        assert_eq!(files(), 0);
    }
}
