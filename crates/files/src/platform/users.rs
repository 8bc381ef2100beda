//! Running commands as another user, which only root on Unix can do.

use std::io;
use std::path::Path;
use std::process::Command;

/// A user, with the group of the same number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct User(u32);

impl User {
    /// `nobody`, if we are root.
    pub fn unprivileged() -> Option<Self> {
        #[cfg(unix)]
        let is_root = rustix::process::geteuid().is_root();
        #[cfg(not(unix))]
        let is_root = false;
        is_root.then_some(Self(65_534))
    }

    /// A link is given itself, and not what it leads to.
    #[cfg_attr(not(unix), allow(unused_variables))]
    pub fn give(self, path: &Path) -> io::Result<()> {
        #[cfg(unix)]
        std::os::unix::fs::lchown(path, Some(self.0), Some(self.0))?;
        Ok(())
    }

    #[cfg_attr(not(unix), allow(unused_variables))]
    pub fn run(self, command: &mut Command) {
        #[cfg(unix)]
        {
            use std::os::unix::process::CommandExt;
            command.uid(self.0).gid(self.0);
        }
    }
}

/// Makes a folder ours, and closes it to other users. Elsewhere than on Unix, a temporary folder is so already.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn make_private(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    std::os::unix::fs::lchown(folder, Some(rustix::process::geteuid().as_raw()), None)?;
    set_mode(folder, 0o700)
}

/// Sets Unix permissions, where there are such.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))?;
    Ok(())
}

/// Closes a folder to other users. Its group keeps its rights only if the folder is set up for sharing, with setgid.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn close_to_others(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        const SET_GROUP_ID: u32 = 0o2000;
        let mode = std::os::unix::fs::MetadataExt::mode(&folder.metadata()?);
        let closed = mode & if mode & SET_GROUP_ID == 0 { !0o077 } else { !0o007 };
        if closed != mode {
            set_mode(folder, closed)?;
        }
    }
    Ok(())
}
