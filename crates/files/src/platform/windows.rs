//! What Windows needs done in its own way.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;

use windows_sys::Win32::Foundation::{ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    DELETE, FILE_FLAG_BACKUP_SEMANTICS, LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx,
};
use windows_sys::Win32::System::IO::OVERLAPPED;

use super::Identity;

/// The volume and the file's number on it. The time of creation would not do: a new file inherits it with the name.
pub fn identity_of(file: &File) -> io::Result<Identity> {
    winapi_util::file::information(file).map(|found| Identity(found.volume_serial_number(), found.file_index()))
}

pub fn identity(path: &Path) -> io::Result<Identity> {
    // Asking for no access opens even what another program holds, and the flag opens folders too.
    identity_of(&OpenOptions::new().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)?)
}

pub fn is_held_open(error: &io::Error) -> bool {
    matches!(error.raw_os_error().map(i32::cast_unsigned), Some(ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION))
}

/// Windows says only "access is denied" of whatever is in the way, so this finds the cause.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).map_err(|error| match to.symlink_metadata() {
        _ if error.kind() != ErrorKind::PermissionDenied => error,
        Ok(found) if found.is_dir() => ErrorKind::IsADirectory.into(),
        Ok(found) if !found.permissions().readonly() => match OpenOptions::new().access_mode(DELETE).open(to) {
            Err(refusal) if !is_held_open(&refusal) => error,
            // If it may be deleted, then a reader such as a virus scanner was in the way.
            _ => io::Error::from_raw_os_error(ERROR_SHARING_VIOLATION.cast_signed()),
        },
        _ => error,
    })
}

/// Locks one byte far past the end. std locks the whole file, and on Windows nobody else can then read it.
#[allow(unsafe_code)]
pub fn try_lock(file: &File, is_shared: bool) -> Result<(), TryLockError> {
    let flags = LOCKFILE_FAIL_IMMEDIATELY | if is_shared { 0 } else { LOCKFILE_EXCLUSIVE_LOCK };
    let mut place = OVERLAPPED::default();
    place.Anonymous.Anonymous.Offset = 1 << 30;
    // SAFETY: the handle stays open while `file` is borrowed. The call does not wait, so it keeps no pointer to `place`.
    if unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &raw mut place) } != 0 {
        return Ok(());
    }
    let error = io::Error::last_os_error();
    Err(if is_held_open(&error) { TryLockError::WouldBlock } else { TryLockError::Error(error) })
}
