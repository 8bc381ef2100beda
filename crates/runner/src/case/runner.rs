//! Running a program once on a problem, in a clean copy of its folder.

use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use puzzledrop_core::budget::Budget;

use super::scratch::Scratch;
use super::{failure, repetition};
use crate::call::{Call, PROBLEM};
use crate::launcher::{Launcher, Session, is_our_trouble};
use crate::process::{Ending, Finished, Invocation, Limits};
use crate::{Program, crowd};

/// Runs one program any number of times, from any number of threads.
pub struct Runner<'r> {
    pub program: &'r Program,
    pub limits: Limits,
    launcher: &'r dyn Launcher,
    /// Those that no case is using. Restoring one is much quicker than making one.
    spare: Mutex<Vec<Workplace>>,
}

struct Workplace {
    session: Box<dyn Session>,
    scratch: Scratch,
}

/// What to run.
pub struct Order<'o> {
    pub command: &'o [String],
    pub call: &'o Call,
    /// In the form that the program needs.
    pub problem: &'o str,
    pub limits: Limits,
    /// Whether to return every file that the program writes, and not only the call's output.
    pub watches_all_files: bool,
}

/// What a program did.
pub struct Run {
    pub finished: Finished,
    pub written: Vec<(PathBuf, Vec<u8>)>,
    /// Those of the call's inputs that it has read, where all files are watched.
    pub read: Vec<PathBuf>,
}

impl<'r> Runner<'r> {
    pub fn new(program: &'r Program, launcher: &'r dyn Launcher, limits: Limits) -> Self {
        Self { program, launcher, limits, spare: Mutex::default() }
    }

    pub fn run(&self, order: &Order, budget: &Budget) -> io::Result<Run> {
        let spare = self.spare.lock().pop();
        let Workplace { mut session, scratch } = spare.map_or_else(|| self.new_workplace(), Ok)?;
        lay_out(&scratch, order)?;
        let invocation = order.invocation();
        let mut finished = session.run(&invocation, budget)?;
        if let Some(message) = failure::shell_could_not_start(&invocation.argv, &finished) {
            return Err(io::Error::other(message));
        }
        crowd::note_shortage(&finished, scratch.path());
        finished.stderr = failure::without_windows_commands(finished.stderr);
        let run = collect(&scratch, order, finished);
        // At once, so that what the program has left behind takes no room from the next.
        let restored = session.is_reusable().then(|| scratch.restored().ok()).flatten();
        self.spare.lock().extend(restored.map(|scratch| Workplace { session, scratch }));
        Ok(run)
    }

    fn new_workplace(&self) -> io::Result<Workplace> {
        let scratch = Scratch::copy_of(&self.program.folder, self.launcher.user())?;
        Ok(Workplace { session: self.launcher.open(scratch.path())?, scratch })
    }
}

impl Order<'_> {
    fn invocation(&self) -> Invocation {
        let Self { command, call, problem, limits, .. } = *self;
        Invocation {
            argv: command.iter().chain(&call.arguments).map(|word| call.with_files(word)).collect(),
            typed: call.typed_for(problem),
            keys: call.keys().iter().filter(|&key| key != PROBLEM).count(),
            stop_when_waiting: call.stop_when_waiting,
            limits,
        }
    }
}

/// To a program from Windows a backslash parts folders, but Linux takes it for part of the name. Both are served.
fn spellings(path: &Path) -> Vec<PathBuf> {
    let mut paths = vec![path.to_owned(), path.to_string_lossy().replace('\\', "/").into()];
    paths.dedup();
    paths
}

/// An input that cannot be put, as where a folder has its name, is passed over if there are others.
fn lay_out(scratch: &Scratch, Order { call, problem, .. }: &Order) -> io::Result<()> {
    let outputs = spellings(call.output_path());
    scratch.make_way_for(&outputs[0])?;
    outputs[1..].iter().for_each(|output| _ = scratch.make_way_for(output));
    for input in &call.inputs {
        for (index, path) in spellings(input).iter().enumerate() {
            match scratch.put(path, problem.as_bytes()) {
                Err(error) if is_our_trouble(&error) || (call.inputs.len() == 1 && index == 0) => return Err(error),
                _ => {}
            }
        }
    }
    Ok(())
}

fn collect(scratch: &Scratch, order: &Order, mut finished: Finished) -> Run {
    let was_read =
        |input: &&PathBuf| order.watches_all_files && spellings(input).iter().any(|path| scratch.was_read(path));
    let read = order.call.inputs.iter().filter(was_read).cloned().collect();
    let paths = if order.watches_all_files { scratch.changed_files() } else { spellings(order.call.output_path()) };
    let most = order.limits.output_bytes;
    let mut written: Vec<(PathBuf, Vec<u8>)> = paths
        .into_iter()
        .filter_map(|path| Some((path.clone(), scratch.read(&path, most.saturating_add(1))?)))
        .collect();
    let is_input = |path: &PathBuf| order.call.inputs.iter().any(|input| spellings(input).contains(path));
    written.retain(|(path, bytes)| !(bytes.is_empty() || (bytes == order.problem.as_bytes() && is_input(path))));

    if written.iter().any(|(_, bytes)| bytes.len() as u64 > most) {
        finished.ending = Ending::TooMuchOutput;
    }
    if matches!(finished.ending, Ending::TooMuchOutput | Ending::TimedOut | Ending::Stalled) {
        written.iter_mut().map(|(_, bytes)| bytes).chain([&mut finished.stdout]).for_each(repetition::cut_short);
    }
    Run { finished, written, read }
}
