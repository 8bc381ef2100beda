//! The system calls that no program in the sandbox may make. They fail as if the kernel lacked them.

use std::collections::BTreeMap;
use std::io;

use seccompiler::SeccompCmpArgLen::Dword;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{BackendError, BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule};

/// It has this number everywhere, and libc has no name for it yet.
const SETXATTRAT: i64 = 463;
/// On x86-64, each call has a twin with this bit set.
const X32_BIT: i64 = 0x4000_0000;

const REFUSED: [i64; 17] = [
    // Parts of the kernel that namespaces do not divide, or that have a history of holes.
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_io_uring_setup,
    libc::SYS_io_uring_enter,
    libc::SYS_io_uring_register,
    // New namespaces. A filter cannot see the flags of `clone3`, and libc falls back on `clone`.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_clone3,
    // Whatever would outlast a case.
    libc::SYS_shmget,
    libc::SYS_semget,
    libc::SYS_msgget,
    libc::SYS_mq_open,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
];

/// It holds for the calling thread, and for all that it starts.
pub fn install() -> io::Result<()> {
    seccompiler::apply_filter(&filter().map_err(io::Error::other)?).map_err(io::Error::other)
}

fn filter() -> Result<BpfProgram, BackendError> {
    let when = |argument: u8, test: SeccompCmpOp, value: i32| {
        SeccompRule::new(vec![SeccompCondition::new(argument, Dword, test, value as u64)?]).map(|rule| vec![rule])
    };
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> = REFUSED.map(|call| (call, Vec::new())).into();
    rules.insert(libc::SYS_socket, when(0, Eq, libc::AF_VSOCK)?);
    rules.insert(libc::SYS_clone, when(0, MaskedEq(libc::CLONE_NEWUSER as u64), libc::CLONE_NEWUSER)?);
    // A process may change only its own limits, and not the warden's.
    rules.insert(libc::SYS_prlimit64, when(0, Ne, 0)?);
    if cfg!(target_arch = "x86_64") {
        rules.extend(rules.clone().into_iter().map(|(call, rule)| (call | X32_BIT, rule)));
    }
    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    SeccompFilter::new(rules, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?.try_into()
}
