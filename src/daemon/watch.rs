//! Turning notify's events into paths to look at.

use std::fs::File;
use std::path::{Path, PathBuf};

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use puzzledrop_files::RelPath;
use puzzledrop_files::platform::{self, Identity};

use super::plan::Hint;

#[derive(Debug)]
pub enum Notice {
    /// Something happened at this path.
    At(RelPath, Hint),
    /// Events were lost, and folders made meanwhile are unwatched.
    Overflow,
    /// Events can no longer be relied on.
    Broken(notify::Error),
}

/// Sends notices until it is dropped.
pub fn watch(inbox: &Path, send: impl Fn(Notice) + Send + 'static) -> notify::Result<RecommendedWatcher> {
    let root = inbox.canonicalize().map_err(notify::Error::io)?;
    // Without the mask our own reading would wake us for ever.
    let config = Config::default()
        .with_follow_symlinks(false)
        .with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
    let watched = root.clone();
    let handler = move |event: notify::Result<notify::Event>| match event {
        Ok(event) if event.need_rescan() => send(Notice::Overflow),
        Ok(event) => event
            .paths
            .iter()
            .filter_map(|path| RelPath::below(&root, path))
            .for_each(|path| send(Notice::At(path, hint(event.kind)))),
        // A folder may be removed before its watch is set, which is not an error.
        Err(error) if matches!(error.kind, notify::ErrorKind::PathNotFound | notify::ErrorKind::WatchNotFound) => {}
        Err(error) => send(Notice::Broken(error)),
    };
    let mut watcher = RecommendedWatcher::new(handler, config)?;
    watcher.watch(&watched, RecursiveMode::Recursive)?;
    Ok(watcher)
}

fn hint(kind: EventKind) -> Hint {
    match kind {
        _ if !platform::REPORTS_CLOSE => Hint::None,
        EventKind::Access(AccessKind::Close(AccessMode::Write))
        | EventKind::Modify(ModifyKind::Name(RenameMode::To)) => Hint::Complete,
        EventKind::Modify(ModifyKind::Data(_)) => Hint::Written,
        _ => Hint::None,
    }
}

/// The folder that the inbox's path led to when we last looked.
pub struct Root {
    path: PathBuf,
    identity: Option<Identity>,
    /// Held open, so that a new folder cannot reuse its inode.
    _handle: Option<File>,
}

impl Root {
    pub fn find(path: &Path) -> Self {
        let identity = Self::identity_at(path);
        Self { path: path.to_owned(), identity, _handle: identity.and_then(|_| File::open(path).ok()) }
    }

    fn identity_at(path: &Path) -> Option<Identity> {
        Identity::at(path).filter(|_| path.is_dir())
    }

    pub fn exists(&self) -> bool {
        self.identity.is_some()
    }

    pub fn has_changed(&self) -> bool {
        Self::identity_at(&self.path) != self.identity
    }
}
