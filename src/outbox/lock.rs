//! One process for each outbox. The system drops the lock when its holder dies, however it dies.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use puzzledrop_files::platform;

const LOCK_FILE: &str = ".puzzledrop.lock";
/// `status` holds the lock for an instant, and a new holder needs one to write its process id.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Debug, thiserror::Error)]
pub enum LockError {
    #[error(
        "the outbox {} is in use by puzzledrop process {}",
        platform::shown(.0),
        .1.map_or("of unknown id".to_owned(), |id| id.to_string())
    )]
    Taken(PathBuf, Option<u32>),
    #[error("cannot use the outbox {}: {}", platform::shown(.0), .1)]
    Failed(PathBuf, io::Error),
}

pub struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// Makes the outbox if there is none.
    pub fn take(outbox: &Path) -> Result<Self, LockError> {
        let (path, start) = (outbox.join(LOCK_FILE), Instant::now());
        let failed = |error| LockError::Failed(outbox.to_owned(), error);
        fs::create_dir_all(outbox).map_err(failed)?;
        let (mut file, _) = platform::open_plain(&path, OpenOptions::new().write(true).create(true)).map_err(failed)?;
        loop {
            match platform::try_lock(&file, false) {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => std::thread::sleep(PATIENCE / 20),
                Err(TryLockError::WouldBlock) => return Err(LockError::Taken(outbox.to_owned(), process_id(&path))),
                Err(TryLockError::Error(error)) => return Err(failed(error)),
            }
        }
        // On a full disk the lock holds all the same.
        let _ = file.set_len(0).and_then(|()| writeln!(file, "{}", std::process::id()));
        Ok(Self { file, path })
    }

    /// False once the outbox has been removed, renamed or replaced.
    pub fn is_in_place(&self) -> bool {
        platform::is_at(&self.file, &self.path)
    }

    /// Whether some process holds the lock, and its id if that can be read. It changes nothing.
    pub fn holder(outbox: &Path) -> Option<Option<u32>> {
        let path = outbox.join(LOCK_FILE);
        let (file, _) = platform::open_plain(&path, OpenOptions::new().read(true)).ok()?;
        matches!(platform::try_lock(&file, true), Err(TryLockError::WouldBlock)).then(|| process_id(&path))
    }
}

impl Drop for Lock {
    /// The file stays: removing it would let two processes lock two files of one name.
    fn drop(&mut self) {
        let _ = self.file.set_len(0);
    }
}

fn process_id(path: &Path) -> Option<u32> {
    fs::read_to_string(path).ok()?.trim().parse().ok()
}
