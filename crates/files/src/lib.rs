//! Other people's files, read with care: nothing here follows a link, reads past a limit or writes.
//!
//! An [`Inbox`] scans a folder into [`Item`]s. An item is a file on disk or in an archive, and fails to read if it has
//! changed since the scan. It can be unfolded if it is an archive, cut into excerpts if it is a document, or read as a
//! [`sheet`]. [`platform`] holds what differs between systems.

mod archive;
pub mod clock;
mod extract;
mod folder;
mod inbox;
mod item;
mod key;
mod node;
mod path;
pub mod platform;
mod rules;
pub mod sheet;

pub use folder::{Folder, InputError};
pub use inbox::{Inbox, Listing};
pub use item::{Item, ReadError, cannot_open, read_bounded};
pub use key::{ContentId, Key, sha256};
pub use node::{Node, Stamp};
pub use path::{RelPath, archive_stem, escaped};
pub use rules::{Glob, HANDED_IN, ReadRules};
