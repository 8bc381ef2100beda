//! Starting a command that was written for any system. On Windows, programs have other names and are looked for elsewhere.

use std::path::Path;
use std::process::Command;

/// `program` is looked for as a shell in `folder` would look for it.
pub fn in_folder(program: &str, arguments: &[String], folder: &Path) -> Command {
    #[cfg(windows)]
    let mut command = windows::command(program, arguments, folder);
    #[cfg(not(windows))]
    let mut command = {
        let mut command = Command::new(program);
        command.args(arguments);
        command
    };
    command.current_dir(folder);
    command
}

/// The file that a compiler writes when it is told to make `name`.
pub fn executable(name: &str) -> String {
    let suffix = if Path::new(name).extension().is_none() { std::env::consts::EXE_SUFFIX } else { "" };
    format!("{name}{suffix}")
}

/// Splits a line as a POSIX shell does, except that on Windows a backslash is part of a path.
pub fn split(line: &str) -> Option<Vec<String>> {
    if !cfg!(windows) {
        return shlex::split(line);
    }
    const STAND_IN: &str = "\u{F05C}";
    Some(shlex::split(&line.replace('\\', STAND_IN))?.iter().map(|word| word.replace(STAND_IN, "\\")).collect())
}

#[cfg(windows)]
mod windows {
    use std::os::windows::process::CommandExt;
    use std::path::{Path, PathBuf};
    use std::process::Command;

    use super::executable;

    pub fn command(program: &str, arguments: &[String], folder: &Path) -> Command {
        match (program, arguments, locate(program, folder)) {
            ("sh", [flag, line], None) if flag == "-c" => through_cmd(line, folder),
            (_, _, found) => {
                let mut command = Command::new(found.unwrap_or_else(|| program.into()));
                command.args(arguments);
                command
            }
        }
    }

    /// cmd takes the slash in `./solver` for a flag, and has its own rules for quotes.
    fn through_cmd(line: &str, folder: &Path) -> Command {
        let (first, rest) = line.split_at(line.find([' ', '<', '>', '|', '&']).unwrap_or(line.len()));
        let first = locate(first, folder).map_or(first.to_owned(), |found| format!("\"{}\"", found.display()));
        let mut command = Command::new("cmd");
        command.args(["/d", "/s", "/c"]).raw_arg(format!("\"{first}{}\"", rest.replace(" ./", r" .\")));
        command
    }

    /// std would look in our own current folder, and not in the command's.
    fn locate(program: &str, folder: &Path) -> Option<PathBuf> {
        let file_in = |folder: &Path, name: &str| {
            Some(folder.join(executable(name)).components().collect::<PathBuf>()).filter(|file| file.is_file())
        };
        if program.contains(['/', '\\']) {
            let missing = || folder.join(program);
            return Some(file_in(folder, program).unwrap_or_else(missing));
        }
        let names = match program {
            "python3" | "python" => &[program, "python", "python3", "py"][..],
            "make" => &["make", "mingw32-make"],
            _ => &[program],
        };
        // A new Windows has a `python3` and a `python` there that only advertise the Store.
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let (store, others): (Vec<_>, Vec<_>) =
            std::env::split_paths(&search_path).partition(|folder| folder.ends_with("WindowsApps"));
        let among = |folders: &[PathBuf]| {
            let folders = || folders.iter().filter(|folder| folder.is_absolute());
            names.iter().find_map(|name| folders().find_map(|folder| file_in(folder, name)))
        };
        file_in(folder, program).or_else(|| among(&others)).or_else(|| among(&store))
    }
}
