//! What a program sees of the machine.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where a program's folder appears. It is the only place that can be written, so it serves for temporary files too.
pub const OWN_FOLDER: &str = "/tmp";
const SYSTEM_FOLDERS: [&str; 6] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
/// The beginnings of the names in /etc that compilers and interpreters need. The rest of it describes the machine.
const SYSTEM_SETTINGS: [&str; 4] = ["alternatives", "ld.so.cache", "java", "crypto-policies"];
const INSTALLED: [&str; 2] = ["/usr/local/bin/puzzledrop", "/usr/bin/puzzledrop"];
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];
/// Links that stand in for the rest of /dev, which takes longer to set up than a small case takes to run.
const DEVICE_LINKS: [[&str; 2]; 5] = [
    ["/proc/self/fd", "/dev/fd"],
    ["/proc/self/fd/0", "/dev/stdin"],
    ["/proc/self/fd/1", "/dev/stdout"],
    ["/proc/self/fd/2", "/dev/stderr"],
    [OWN_FOLDER, "/dev/shm"],
];

pub struct Bubblewrap {
    program: PathBuf,
    /// What is mounted beside the program's own folder.
    mounts: Vec<OsString>,
    /// Such a mount needs a folder among the program's files, and goes when that is cleared away.
    pub mounts_in_own_folder: bool,
}

impl Bubblewrap {
    /// `added` are shown to programs as well as the system's folders.
    pub fn new(program: PathBuf, added: &[PathBuf], private: &[&Path]) -> Self {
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
        let hidden = private_folders_in(&shown, private);
        for folder in &hidden {
            mount("--tmpfs", &[folder]);
            mount("--remount-ro", &[folder]);
        }
        // An installed puzzledrop would solve every case for whoever calls it.
        let installed = std::env::current_exe().into_iter().chain(INSTALLED.map(PathBuf::from));
        let installed: BTreeSet<PathBuf> = installed.filter_map(|path| path.canonicalize().ok()).collect();
        let is_visible = |path: &&PathBuf| {
            shown.iter().any(|top| path.starts_with(top)) && !hidden.iter().any(|top| path.starts_with(top))
        };
        installed.iter().filter(is_visible).for_each(|path| mount("--ro-bind", &[Path::new("/dev/null"), path]));
        DEVICES.map(Path::new).into_iter().for_each(|device| mount("--dev-bind", &[device, device]));
        DEVICE_LINKS.into_iter().for_each(|link| mount("--symlink", &link.map(Path::new)));
        mount("--proc", &[Path::new("/proc")]);
        mount("--remount-ro", &[Path::new("/")]);
        Self { program, mounts, mounts_in_own_folder: added.iter().any(|path| path.starts_with(OWN_FOLDER)) }
    }

    /// The program to be appended becomes the sandbox's first process, so that all others end with it.
    pub fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["--unshare-all", "--unshare-user", "--as-pid-1", "--hostname", "sandbox"]);
        command.arg("--bind").arg(folder).arg(OWN_FOLDER).args(&self.mounts).args(["--chdir", OWN_FOLDER, "--"]);
        command
    }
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
