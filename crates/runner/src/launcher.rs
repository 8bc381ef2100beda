//! Where commands run. Every build and every case starts through a launcher.

use std::io;
use std::path::{Path, PathBuf};

use puzzledrop_core::budget::Budget;
use puzzledrop_files::platform::users::User;

use crate::command;
use crate::process::{self, Finished, Invocation};

pub trait Launcher: Sync {
    /// Makes ready to run commands in `folder`, one after another.
    fn open(&self, folder: &Path) -> io::Result<Box<dyn Session>>;

    /// Whether the commands are the user's own.
    fn trusts_commands(&self) -> bool;

    /// The user that commands run as, if that is not our own.
    fn user(&self) -> Option<User> {
        None
    }
}

pub trait Session: Send {
    /// No process that the command started is left when this returns.
    ///
    /// The error is `Interrupted` if the budget ends first, and `BrokenPipe` if the session itself has failed.
    fn run(&mut self, invocation: &Invocation, budget: &Budget) -> io::Result<Finished>;

    /// Whether it still works once its folder has been put back as it was.
    fn is_reusable(&self) -> bool {
        true
    }
}

/// Starts commands with the user's own rights and environment.
pub struct Direct;

struct DirectSession(PathBuf);

impl Launcher for Direct {
    fn open(&self, folder: &Path) -> io::Result<Box<dyn Session>> {
        Ok(Box::new(DirectSession(folder.to_owned())))
    }

    fn trusts_commands(&self) -> bool {
        true
    }
}

impl Session for DirectSession {
    fn run(&mut self, invocation: &Invocation, budget: &Budget) -> io::Result<Finished> {
        process::run(&|program, arguments| command::in_folder(program, arguments, &self.0), invocation, &self.0, budget)
    }
}

/// Whether an error comes from the machine or from us, and so says nothing about a student's files.
pub fn is_our_trouble(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    matches!(error.kind(), BrokenPipe | QuotaExceeded | ReadOnlyFilesystem | StorageFull)
        || puzzledrop_files::platform::may_pass(error)
}
