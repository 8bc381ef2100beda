//! Everything that differs between systems, each with a portable fallback.
//!
//! System calls go through rustix. It can neither ignore a signal nor take a lease, so those two use libc.
//! Windows has its own in `windows`.

pub mod names;
pub mod users;
#[cfg(windows)]
mod windows;

use std::fs::{File, Metadata, OpenOptions, TryLockError};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use tempfile::TempPath;

pub use self::names::shown;

/// Whether the watcher reports that a file was closed after writing.
pub const REPORTS_CLOSE: bool = cfg!(target_os = "linux");

/// Opens neither what a link points to nor, blocking, a pipe. Whatever is no plain file is an error.
pub fn open_plain(path: &Path, options: &mut OpenOptions) -> io::Result<(File, Metadata)> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt;

        use rustix::fs::OFlags;
        options.custom_flags((OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed());
    }
    let file = retrying(|| options.open(path))?;
    let metadata = file.metadata()?;
    if metadata.is_file() { Ok((file, metadata)) } else { Err(io::Error::other("it is not a plain file")) }
}

/// Whether the system is short of something, or a disk or a share has failed, so that a later try may succeed.
pub fn may_pass(error: &io::Error) -> bool {
    use io::ErrorKind::{Interrupted, OutOfMemory, ResourceBusy, StaleNetworkFileHandle, TimedOut, WouldBlock};
    #[cfg(unix)]
    const CODES: [i32; 4] = [libc::EMFILE, libc::ENFILE, libc::EIO, libc::ENOBUFS];
    // Too many open files, a sharing violation and a lock violation.
    #[cfg(not(unix))]
    const CODES: [i32; 3] = [4, 32, 33];
    matches!(error.kind(), Interrupted | OutOfMemory | ResourceBusy | StaleNetworkFileHandle | TimedOut | WouldBlock)
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

/// Tries again for about half a second while the error is one that [`may_pass`].
pub fn retrying<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause_ms in [2, 8, 30, 120, 360] {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(std::time::Duration::from_millis(pause_ms)),
            ended => return ended,
        }
    }
    attempt()
}

/// Lets a write past `ulimit -f` fail like any other, where it would end us.
pub fn survive_size_limit() {
    #[cfg(unix)]
    ignore(libc::SIGXFSZ);
}

/// Makes a link that reads as the link `from` does. Where links are a privilege, it copies the file instead.
pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(from.read_link()?, to);
    #[cfg(not(unix))]
    return std::fs::copy(from, to).map(drop);
}

/// Gives a temporary file its name, in place of any file that has it.
///
/// tempfile's own `persist` would fail on Windows past 260 characters, and while a virus scanner reads either file.
pub fn put_in_place(mut temporary: TempPath, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    std::fs::rename(&temporary, path)?;
    #[cfg(windows)]
    retrying(|| windows::rename(&temporary, path))?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// Puts the error of a write in plain words, if another program holds the file. Only Windows lets one do that.
pub fn explained(error: io::Error) -> io::Error {
    #[cfg(windows)]
    if windows::is_held_open(&error) {
        return io::Error::new(
            io::ErrorKind::ResourceBusy,
            "it is open in another program, such as Excel; close it there",
        );
    }
    error
}

/// Takes a lock that lasts until the file is closed, and keeps nobody from reading it.
pub fn try_lock(file: &File, is_shared: bool) -> Result<(), TryLockError> {
    #[cfg(unix)]
    return if is_shared { file.try_lock_shared() } else { file.try_lock() };
    #[cfg(windows)]
    return windows::try_lock(file, is_shared);
}

/// Tells a file or folder from another that later takes its name: its device, and its number there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Identity(u64, u64);

impl Identity {
    /// Of what the path leads to.
    pub fn at(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        return path.metadata().ok().map(Self::in_metadata);
        #[cfg(windows)]
        return windows::identity(path).ok();
    }

    fn of(file: &File) -> Option<Self> {
        #[cfg(unix)]
        return file.metadata().ok().map(Self::in_metadata);
        #[cfg(windows)]
        return windows::identity_of(file).ok();
    }

    #[cfg(unix)]
    fn in_metadata(metadata: Metadata) -> Self {
        Self(std::os::unix::fs::MetadataExt::dev(&metadata), inode(&metadata))
    }
}

/// Whether `path` still leads to this open file. While it is open, nothing else can take its number.
pub fn is_at(file: &File, path: &Path) -> bool {
    Identity::of(file).is_some_and(|open| Identity::at(path) == Some(open))
}

/// 0 on Windows, which tells a file's number only to one who opens it.
#[cfg_attr(windows, allow(unused_variables))]
pub fn inode(metadata: &Metadata) -> u64 {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::ino(metadata);
    #[cfg(windows)]
    return 0;
}

/// When the file was last written, in nanoseconds since 1970.
pub fn modified(metadata: &Metadata) -> i64 {
    nanoseconds(since_epoch(metadata.modified()))
}

/// When anything about it last changed, which no program can set back. Else when it was created.
pub fn status_changed(metadata: &Metadata) -> i64 {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        metadata.ctime().saturating_mul(1_000_000_000).saturating_add(metadata.ctime_nsec())
    }
    #[cfg(not(unix))]
    nanoseconds(since_epoch(metadata.created()))
}

/// In the local time zone, from nanoseconds since 1970.
pub fn local_time(nanoseconds: i64, format: &str) -> String {
    let time = jiff::Timestamp::from_nanosecond(nanoseconds.into()).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime(format).to_string()
}

/// In nanoseconds since 1970.
pub fn now() -> i64 {
    nanoseconds(since_epoch(Ok(SystemTime::now())))
}

fn since_epoch(time: io::Result<SystemTime>) -> std::time::Duration {
    time.ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()).unwrap_or_default()
}

fn nanoseconds(duration: std::time::Duration) -> i64 {
    i64::try_from(duration.as_nanos()).unwrap_or(i64::MAX)
}

/// Calls `stop` on Ctrl-C, on SIGTERM, and on a hang-up unless `nohup` asked us to outlive it.
pub fn on_stop_signal(stop: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    #[cfg(unix)]
    let outlives_terminal = ignore(libc::SIGHUP);
    ctrlc::set_handler(stop)?;
    #[cfg(unix)]
    if outlives_terminal {
        ignore(libc::SIGHUP);
    }
    Ok(())
}

/// Returns whether the signal was ignored already. Neither std nor rustix can ignore one.
#[cfg(unix)]
#[allow(unsafe_code)]
fn ignore(signal: libc::c_int) -> bool {
    // SAFETY: ignoring a signal installs no code of ours.
    unsafe { libc::signal(signal, libc::SIG_IGN) == libc::SIG_IGN }
}

/// Whether some process has the file open for writing; `None` where that cannot be told.
///
/// The kernel grants a read lease only on a file without writers. Nothing else finds a writer that
/// opened the file before we began to watch, short of reading every process's descriptors, and
/// neither std nor rustix offers leases.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn has_writer(file: &File) -> Option<bool> {
    use std::os::fd::AsRawFd;

    // A writer that opens the file while we hold the lease sends SIGIO, which would end us.
    static IGNORE_SIGIO: std::sync::Once = std::sync::Once::new();
    IGNORE_SIGIO.call_once(|| _ = ignore(libc::SIGIO));
    // SAFETY: the descriptor stays open while `file` is borrowed, and the call takes no pointer.
    let lease = |sort: libc::c_int| unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, sort) };
    if lease(libc::F_RDLCK) == 0 {
        lease(libc::F_UNLCK);
        return Some(false);
    }
    (io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock && has_local_leases(file)).then_some(true)
}

/// NFS and SMB refuse a lease in the same words when the server has merely not delegated the file.
#[cfg(target_os = "linux")]
fn has_local_leases(file: &File) -> bool {
    const NFS_CIFS_SMB2: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];
    rustix::fs::fstatfs(file).is_ok_and(|file_system| !NFS_CIFS_SMB2.contains(&(file_system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub fn has_writer(_: &File) -> Option<bool> {
    None
}
