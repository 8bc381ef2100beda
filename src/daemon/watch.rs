//! Turning notify's events into paths to look at.

use std::fs::File;
use std::path::{Path, PathBuf};

use crossbeam_channel::Sender;
use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use puzzledrop_files::RelPath;
use puzzledrop_files::platform::{self, Identity};

use super::Message;
use super::plan::Hint;

/// Sends messages until it is dropped.
pub fn watch(inbox: &Path, sender: Sender<Message>) -> notify::Result<RecommendedWatcher> {
    let root = inbox.canonicalize().map_err(notify::Error::io)?;
    // Without the mask our own reading would wake us for ever.
    let config = Config::default()
        .with_follow_symlinks(false)
        .with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
    let watched = root.clone();
    let send = move |message| _ = sender.send(message);
    let handler = move |event: notify::Result<notify::Event>| match event {
        Ok(event) if event.need_rescan() => send(Message::Overflow),
        Ok(event) => {
            let paths = event.paths.iter().filter_map(|path| RelPath::below(&root, path));
            paths.for_each(|path| send(Message::Noticed(path, hint(event.kind))));
        }
        // A folder may be removed before its watch is set, which is not an error.
        Err(error) if matches!(error.kind, notify::ErrorKind::PathNotFound | notify::ErrorKind::WatchNotFound) => {}
        Err(error) => send(Message::Broken(error)),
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
