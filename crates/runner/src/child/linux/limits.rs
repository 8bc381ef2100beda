//! What a child starts with. Every limit is set and none is inherited, so that the grader's shell decides nothing.

use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::fs::Mode;
use rustix::process::{self as system, Resource, Rlimit, Signal};

use crate::child::Backstop;

const UNLIMITED: u64 = u64::MAX;
const OPEN_FILES: u64 = 4096;
/// Those that we may ignore, which a child would inherit.
const SIGNALS: [libc::c_int; 5] = [libc::SIGXFSZ, libc::SIGHUP, libc::SIGIO, libc::SIGINT, libc::SIGQUIT];

/// Raises our own hard limits as far as we may. Returns the flag of `ulimit` for one that is still below `needed`.
pub fn lift_own_limits(needed: Backstop) -> Result<(), char> {
    const ADDRESS_SPACE: u64 = 64 << 30;
    for (resource, least, flag) in [
        (Resource::Stack, needed.stack_bytes, 's'),
        (Resource::As, ADDRESS_SPACE, 'v'),
        (Resource::Data, ADDRESS_SPACE, 'd'),
        (Resource::Cpu, needed.cpu_seconds, 't'),
        (Resource::Fsize, needed.file_bytes, 'f'),
        (Resource::Nproc, crate::process::MAX_THREADS as u64, 'u'),
    ] {
        _ = system::setrlimit(resource, Rlimit { maximum: None, ..system::getrlimit(resource) });
        if system::getrlimit(resource).maximum.is_some_and(|most| most < least) {
            return Err(flag);
        }
    }
    Ok(())
}

/// Sets the child up between fork and exec, which is the only moment when it cannot yet have started another.
///
/// It gets a session of its own, away from our terminal. It adopts its orphaned descendants, so that they stay in the
/// tree that is measured. And it is killed when the thread that started it dies.
#[allow(unsafe_code)]
pub fn confine(command: &mut Command, backstop: Backstop) {
    let wanted = [
        (Resource::Cpu, backstop.cpu_seconds),
        (Resource::Fsize, backstop.file_bytes),
        (Resource::Stack, backstop.stack_bytes),
        (Resource::Core, 0),
        (Resource::Nofile, OPEN_FILES),
        // Memory and processes are measured instead, for the whole tree.
        (Resource::As, UNLIMITED),
        (Resource::Data, UNLIMITED),
        (Resource::Nproc, UNLIMITED),
    ];
    let limits = wanted.map(|(resource, most)| {
        let most =
            Some(most.min(system::getrlimit(resource).maximum.unwrap_or(UNLIMITED))).filter(|&most| most != UNLIMITED);
        (resource, Rlimit { current: most, maximum: most })
    });
    let clear_all = libc::PR_CAP_AMBIENT_CLEAR_ALL as libc::c_ulong;
    let set_up = move || {
        system::setsid()?;
        system::umask(Mode::from_raw_mode(0o022));
        // Some emulators lack these two, and the child's process group is still ended without them.
        _ = system::set_child_subreaper(Some(system::getpid()));
        _ = system::set_parent_process_death_signal(Some(Signal::KILL));
        for (resource, limit) in limits {
            system::setrlimit(resource, limit)?;
        }
        for signal in SIGNALS {
            // SAFETY: this installs no code.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        // SAFETY: the call takes no pointer. It drops the capabilities that a service may have been started with.
        unsafe { libc::prctl(libc::PR_CAP_AMBIENT, clear_all, 0_usize, 0_usize, 0_usize) };
        Ok(())
    };
    // SAFETY: `set_up` only makes system calls. It neither allocates nor takes a lock.
    unsafe { command.pre_exec(set_up) };
}
