//! Starting students' commands apart from the machine. docs/sandbox.md says what that protects.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::{Finding, to_string};
use puzzledrop_files::platform::users::User;
use puzzledrop_files::platform::{self};
use serde::{Deserialize, Serialize};

use super::folder::{self, WorkFolder};
use super::process::{self, Launcher, Limits};

/// Where a program's folder appears. It is the only place that can be written, so it serves for temporary files too.
const OWN_FOLDER: &str = "/tmp";
const SYSTEM_FOLDERS: [&str; 6] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
/// The beginnings of the names in /etc that compilers and interpreters need. The rest of it describes the machine.
const SYSTEM_SETTINGS: [&str; 4] = ["alternatives", "ld.so.cache", "java", "crypto-policies"];
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];
/// Links that stand in for the rest of /dev, which takes longer to set up than a small case takes to run.
const DEVICE_LINKS: [[&str; 2]; 5] = [
    ["/proc/self/fd", "/dev/fd"],
    ["/proc/self/fd/0", "/dev/stdin"],
    ["/proc/self/fd/1", "/dev/stdout"],
    ["/proc/self/fd/2", "/dev/stderr"],
    [OWN_FOLDER, "/dev/shm"],
];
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
    /// The `PATH` that commands get.
    search_path: Vec<PathBuf>,
    /// Even inside a sandbox, root would own the system's files and devices.
    user: Option<User>,
}

struct Bubblewrap {
    program: PathBuf,
    /// What is mounted beside the program's own folder.
    mounts: Vec<OsString>,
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
            SandboxKind::Bubblewrap => Some(Bubblewrap::find(&shown, private)?),
            SandboxKind::None => None,
        };
        folder::clear_abandoned();
        let sandbox = Self { settings: programs.clone(), bubblewrap, search_path, user: User::unprivileged() };
        sandbox.try_out(budget).map_err(|why| {
            no_sandbox(format!("no command can be started in the sandbox: {why}"))
                .hint("docs/sandbox.md lists the usual causes, under \"When it does not start\"")
        })?;
        Ok(sandbox)
    }

    fn try_out(&self, budget: &Budget) -> io::Result<()> {
        let folder = WorkFolder::new()?;
        self.user.map_or(Ok(()), |user| folder::lend(folder.path(), user))?;
        let command = ["sh", "-c", ": > probe"].map(str::to_owned);
        let finished = process::run(self, &command, folder.path(), b"", &Limits::default(), budget)?;
        if finished.ending.is_success() { Ok(()) } else { Err(io::Error::other(to_string(finished.stderr).trim())) }
    }

    /// Changes when software is installed or removed.
    pub fn installation(&self) -> Vec<i64> {
        let folders = self.search_path.iter().cloned().chain(LIBRARY_FOLDERS.map(PathBuf::from));
        folders.map(|folder| folder.metadata().map_or(0, |found| platform::modified(&found))).collect()
    }
}

impl Launcher for Sandbox {
    fn command(&self, program: &str, arguments: &[String], folder: &Path) -> io::Result<Command> {
        // This is not left to the sandbox, since a program could imitate its message.
        if !program.contains('/') && find(program, &self.search_path).is_none() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let (mut command, home) = match &self.bubblewrap {
            Some(bubblewrap) => (bubblewrap.command(program, folder), Path::new(OWN_FOLDER)),
            None => (Command::new(program), folder),
        };
        let search_path = std::env::join_paths(&self.search_path).map_err(io::Error::other)?;
        command.args(arguments).current_dir(folder);
        command.env_clear().env("PATH", search_path).env("LANG", "C.UTF-8").env("HOME", home).env("TMPDIR", home);
        // Python would order its sets differently in each run.
        command.env("PYTHONHASHSEED", "0");
        if let Some(user) = self.user {
            user.run(&mut command);
        }
        Ok(command)
    }

    fn trusts_commands(&self) -> bool {
        false
    }

    fn user(&self) -> Option<User> {
        self.user
    }
}

impl Bubblewrap {
    /// `added` are shown to programs as well as the system's folders.
    fn find(added: &[PathBuf], private: &[&Path]) -> Result<Self, Finding> {
        let our_path: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
        let program = find("bwrap", &our_path).ok_or_else(|| {
            no_sandbox("the sandbox needs bubblewrap, which is not installed")
                .hint("on Debian and Ubuntu, run `sudo apt install bubblewrap`")
        })?;

        let mut mounts: Vec<OsString> = Vec::new();
        let mut mount = |flag: &str, paths: &[&Path]| {
            mounts.push(flag.into());
            mounts.extend(paths.iter().map(OsString::from));
        };
        let mut shown = added.to_vec();
        for folder in SYSTEM_FOLDERS.map(Path::new) {
            match folder.read_link() {
                Ok(target) => mount("--symlink", &[&target, folder]),
                Err(_) => shown.extend(folder.exists().then(|| folder.to_owned())),
            }
        }
        shown.extend(system_settings());
        shown.iter().for_each(|path| mount("--ro-bind", &[path, path]));
        for hidden in private_folders_in(&shown, private) {
            mount("--tmpfs", &[&hidden]);
            mount("--remount-ro", &[&hidden]);
        }
        DEVICES.map(Path::new).into_iter().for_each(|device| mount("--dev-bind", &[device, device]));
        DEVICE_LINKS.into_iter().for_each(|link| mount("--symlink", &link.map(Path::new)));
        mount("--proc", &[Path::new("/proc")]);
        mount("--remount-ro", &[Path::new("/")]);
        Ok(Self { program, mounts })
    }

    fn command(&self, program: &str, folder: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["--unshare-all", "--unshare-user", "--die-with-parent", "--hostname", "sandbox"]);
        command.arg("--bind").arg(folder).arg(OWN_FOLDER).args(&self.mounts);
        command.args(["--chdir", OWN_FOLDER, "--", program]);
        command
    }
}

fn no_sandbox(why: impl Into<String>) -> Finding {
    Finding::new("no-sandbox", why)
}

fn find(program: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(program)).find(|path| path.is_absolute() && path.is_file())
}

fn system_settings() -> impl Iterator<Item = PathBuf> {
    let is_needed = |name: &str| SYSTEM_SETTINGS.iter().any(|start| name.starts_with(start));
    let entries = Path::new("/etc").read_dir().into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(is_needed)).map(|entry| entry.path())
}

/// What must stay hidden though it lies in a folder that is shown. None of them lies in another.
fn private_folders_in(shown: &[PathBuf], private: &[&Path]) -> Vec<PathBuf> {
    let ours = private.iter().map(PathBuf::from).chain([std::env::temp_dir()]);
    let mut folders: Vec<PathBuf> =
        ours.chain(std::env::home_dir()).filter_map(|path| path.canonicalize().ok()).collect();
    // Some services have the root, or a system folder, for a home.
    folders.retain(|folder| folder.parent().is_some() && !SYSTEM_FOLDERS.map(Path::new).contains(&&**folder));
    folders.retain(|folder| shown.iter().any(|path| folder.starts_with(path)));
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    folders
}
