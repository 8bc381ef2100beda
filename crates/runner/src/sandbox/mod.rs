//! Starting students' commands apart from the machine. docs/sandbox.md says what that protects.

#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod bubblewrap;
#[cfg(target_os = "linux")]
mod seccomp;
#[cfg(target_os = "linux")]
mod warden;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::{Finding, to_string};
use puzzledrop_files::platform::users::User;
use puzzledrop_files::platform::{self};
use serde::{Deserialize, Serialize};

use self::bubblewrap::{Bubblewrap, OWN_FOLDER};
#[cfg(target_os = "linux")]
pub use self::warden::serve as serve_as_warden;
use crate::folder::{self, WorkFolder};
use crate::launcher::{Launcher, Session};
use crate::process::{self, Finished, Invocation};

/// With this one argument, our own program must call `serve_as_warden`.
pub const WARDEN_COMMAND: &str = "--warden";
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// Installing a package changes one of these, or a folder with commands.
const LIBRARY_FOLDERS: [&str; 4] = ["/usr/include", "/usr/lib", "/usr/share/doc", "/usr/local/lib"];

/// Whether students' programs are run for grading, and how.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SandboxSettings {
    pub run: bool,
    pub sandbox: SandboxKind,
    /// More folders that programs may read.
    pub paths: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SandboxKind {
    #[default]
    Bubblewrap,
    None,
}

pub struct Sandbox {
    pub settings: SandboxSettings,
    /// `None` where the settings ask for no sandbox.
    bubblewrap: Option<Bubblewrap>,
    environment: Environment,
}

/// All that a command inherits.
#[derive(Clone)]
struct Environment {
    search_path: Vec<PathBuf>,
    /// Even inside a sandbox, root would own the system's files and devices.
    user: Option<User>,
}

/// For the setting `sandbox = "none"`.
struct Unconfined {
    environment: Environment,
    folder: PathBuf,
}

impl Sandbox {
    /// Refuses unless the settings allow programs to run, and a command can be run.
    ///
    /// The `private` folders stay hidden even if they lie in one that programs may read.
    pub fn open(programs: &SandboxSettings, private: &[&Path], budget: &Budget) -> Result<Self, Finding> {
        if !cfg!(target_os = "linux") {
            return Err(no_sandbox("grading programs needs Linux or WSL")
                .hint("grade there; on this system, `puzzledrop test` tries one program that you trust"));
        }
        if !programs.run {
            let why = "running students' programs needs --run-programs, or `programs.run` in config.toml";
            return Err(Finding::new("programs-not-allowed", why)
                .hint("read docs/sandbox.md, and then set `run = true` under `[programs]`"));
        }
        let shown = programs.paths.iter().map(|path| {
            let is_missing =
                |error| Finding::new("bad-setting", format!("`programs.paths`: {}: {error}", path.display()));
            path.canonicalize().map_err(is_missing)
        });
        let shown = shown.collect::<Result<Vec<_>, _>>()?;
        let added = shown.iter().flat_map(|path| [path.join("bin"), path.clone()]);
        let search_path = added.chain(SYSTEM_PATH.map(PathBuf::from)).collect();
        let bubblewrap = match programs.sandbox {
            SandboxKind::Bubblewrap => Some(Bubblewrap::new(find_bubblewrap()?, &shown, private)),
            SandboxKind::None => None,
        };
        #[cfg(target_os = "linux")]
        crate::child::lift_own_limits(crate::build::NEEDED).map_err(|flag| {
            no_sandbox(format!("the hard limit of `ulimit -{flag}` is so low that it could cost a program its mark"))
                .hint("grade from a shell that has no such limit")
        })?;
        folder::clear_abandoned();
        let environment = Environment { search_path, user: User::unprivileged() };
        let sandbox = Self { settings: programs.clone(), bubblewrap, environment };
        sandbox.try_out(budget).map_err(|why| {
            no_sandbox(format!("no command can be started in the sandbox: {why}"))
                .hint("docs/sandbox.md lists the usual causes, under \"When it does not start\"")
        })?;
        Ok(sandbox)
    }

    fn try_out(&self, budget: &Budget) -> io::Result<()> {
        let folder = WorkFolder::new()?;
        self.user().map_or(Ok(()), |user| folder::lend(folder.path(), user))?;
        let argv = ["sh", "-c", ": > probe"].map(str::to_owned).into();
        let finished =
            Launcher::open(self, folder.path())?.run(&Invocation { argv, ..Invocation::default() }, budget)?;
        if finished.ending.is_success() { Ok(()) } else { Err(io::Error::other(to_string(finished.stderr).trim())) }
    }

    /// Changes when software is installed or removed.
    pub fn installation(&self) -> Vec<i64> {
        let folders = self.environment.search_path.iter().cloned().chain(LIBRARY_FOLDERS.map(PathBuf::from));
        folders.map(|folder| folder.metadata().map_or(0, |found| platform::modified(&found))).collect()
    }
}

impl Launcher for Sandbox {
    fn open(&self, folder: &Path) -> io::Result<Box<dyn Session>> {
        match &self.bubblewrap {
            #[cfg(target_os = "linux")]
            Some(bubblewrap) => {
                let command = self.environment.around(bubblewrap.command(folder), Path::new(OWN_FOLDER));
                let warden = warden::Warden::start(command, !bubblewrap.mounts_in_own_folder);
                Ok(Box::new(warden.map_err(|cause| io::Error::new(io::ErrorKind::BrokenPipe, cause))?))
            }
            _ => Ok(Box::new(Unconfined { environment: self.environment.clone(), folder: folder.to_owned() })),
        }
    }

    fn trusts_commands(&self) -> bool {
        false
    }

    fn user(&self) -> Option<User> {
        self.environment.user
    }
}

impl Environment {
    fn around(&self, mut command: Command, home: &Path) -> Command {
        let search_path = std::env::join_paths(&self.search_path).unwrap_or_default();
        command.env_clear().env("PATH", search_path).env("LANG", "C.UTF-8").env("HOME", home).env("TMPDIR", home);
        // Python would order its sets differently in each run.
        command.env("PYTHONHASHSEED", "0");
        self.user.iter().for_each(|user| user.run(&mut command));
        command
    }
}

impl Session for Unconfined {
    fn run(&mut self, invocation: &Invocation, budget: &Budget) -> io::Result<Finished> {
        let Self { environment, folder } = self;
        let prepare = |program: &str, arguments: &[String]| {
            environment.around(crate::command::in_folder(program, arguments, folder), folder)
        };
        process::run(&prepare, invocation, folder, budget)
    }
}

fn no_sandbox(why: impl Into<String>) -> Finding {
    Finding::new("no-sandbox", why)
}

fn find_bubblewrap() -> Result<PathBuf, Finding> {
    let our_path = std::env::var_os("PATH").unwrap_or_default();
    let mut places = std::env::split_paths(&our_path).map(|folder| folder.join("bwrap"));
    places.find(|path| path.is_absolute() && path.is_file()).ok_or_else(|| {
        no_sandbox("the sandbox needs bubblewrap, which is not installed")
            .hint("on Debian and Ubuntu, run `sudo apt install bubblewrap`")
    })
}
