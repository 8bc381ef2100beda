//! The first process in a sandbox: puzzledrop again, which runs one command after another there.
//!
//! Setting a sandbox up takes longer than a small case does, so one serves all of a program's cases. The warden ends as
//! soon as its socket is closed, however we die, and the kernel then ends everything else in the sandbox.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use puzzledrop_core::budget::Budget;
use puzzledrop_files::clock;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{DumpableBehavior, set_dumpable_behavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::bubblewrap::OWN_FOLDER;
use super::{WARDEN_COMMAND, seccomp};
use crate::child;
use crate::launcher::{Direct, Launcher, Session};
use crate::process::{Finished, Invocation};

/// How often the budget is looked at while a command runs.
const PATIENCE: Duration = Duration::from_millis(20);

/// The number of a system's error, if it is one, and its message.
type Reply = Result<Finished, (Option<i32>, String)>;

/// Our end of a warden.
pub struct Warden {
    socket: UnixStream,
    sandbox: Option<Child>,
    is_reusable: bool,
}

impl Warden {
    /// `sandbox` is the command that takes the warden's as its last arguments.
    pub fn start(mut sandbox: Command, is_reusable: bool) -> io::Result<Self> {
        let (socket, its_end) = UnixStream::pair()?;
        // The sandbox has no path to our program, so the open file is passed in as standard output.
        sandbox.stdin(OwnedFd::from(its_end)).stdout(File::open("/proc/self/exe")?).stderr(Stdio::piped());
        // In a process group of its own, no signal to ours can leave it half set up.
        sandbox.args(["/proc/self/fd/1", WARDEN_COMMAND]).process_group(0);
        Ok(Self { socket, sandbox: Some(child::spawn_helper(&mut sandbox)?), is_reusable })
    }

    fn exchange(&mut self, invocation: &Invocation, budget: &Budget) -> io::Result<Reply> {
        send(&mut self.socket, invocation)?;
        let patience = Timespec::try_from(PATIENCE).ok();
        while poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], patience.as_ref()).unwrap_or(0) == 0 {
            budget.check().map_err(|_| ErrorKind::Interrupted)?;
        }
        receive(&mut self.socket)
    }

    /// Ends the sandbox, and returns what it printed.
    fn end(&mut self) -> String {
        _ = self.socket.shutdown(std::net::Shutdown::Both);
        let output = self.sandbox.take().and_then(|sandbox| sandbox.wait_with_output().ok());
        output.map(|output| String::from_utf8_lossy(&output.stderr).trim().to_owned()).unwrap_or_default()
    }
}

impl Session for Warden {
    fn is_reusable(&self) -> bool {
        self.is_reusable
    }

    fn run(&mut self, invocation: &Invocation, budget: &Budget) -> io::Result<Finished> {
        match self.exchange(invocation, budget) {
            Ok(reply) => {
                reply.map_err(|(code, why)| code.map_or_else(|| io::Error::other(why), io::Error::from_raw_os_error))
            }
            Err(error) => {
                let printed = self.end();
                let kind = if budget.check().is_err() { ErrorKind::Interrupted } else { ErrorKind::BrokenPipe };
                Err(io::Error::new(
                    kind,
                    if printed.is_empty() { format!("the sandbox ended: {error}") } else { printed },
                ))
            }
        }
    }
}

impl Drop for Warden {
    /// Taking a sandbox down is mostly waiting, and nothing runs in it by now.
    fn drop(&mut self) {
        _ = self.socket.shutdown(std::net::Shutdown::Both);
        if let Some(mut sandbox) = self.sandbox.take() {
            _ = std::thread::Builder::new().spawn(move || sandbox.wait());
        }
    }
}

/// The warden's own work. It returns once nobody is left to serve.
pub fn serve() -> io::Result<()> {
    // Programs run as the same user, and must not reach our memory, our socket or our executable.
    set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    seccomp::install()?;
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let watched = socket.try_clone()?;
    std::thread::Builder::new().spawn(move || {
        while poll(&mut [PollFd::new(&watched, PollFlags::RDHUP)], None).is_err() {}
        std::process::exit(0)
    })?;
    let (mut session, budget) = (Direct.open(Path::new(OWN_FOLDER))?, clock::budget());
    while let Ok(invocation) = receive(&mut socket) {
        let reply: Reply = session.run(&invocation, &budget).map_err(|error| (error.raw_os_error(), error.to_string()));
        send(&mut socket, &reply)?;
    }
    Ok(())
}

fn send(socket: &mut UnixStream, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    socket.write_all(&[&(bytes.len() as u64).to_le_bytes()[..], &bytes].concat())
}

fn receive<T: DeserializeOwned>(socket: &mut UnixStream) -> io::Result<T> {
    let (mut length, mut bytes) = ([0; 8], Vec::new());
    socket.read_exact(&mut length)?;
    socket.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
