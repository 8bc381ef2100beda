//! Stands in for a student's program, a compiler or Python in the tests on Windows, which has no shell scripts.
//!
//! Its first argument or its own name says what it does. Otherwise it hands the puzzle to `$SOLVER`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, exit};
use std::time::Duration;
use std::{env, thread};

fn main() -> io::Result<()> {
    let (me, arguments) = (env::current_exe()?, env::args().skip(1).collect::<Vec<_>>());
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        _ if me.parent().is_some_and(|folder| folder.ends_with("WindowsApps")) => exit(9009),
        _ if me.ends_with("gcc.exe") => {
            let output =
                arguments.iter().skip_while(|&&word| word != "-o").nth(1).ok_or(io::ErrorKind::InvalidInput)?;
            return fs::copy(&me, Path::new(output).with_extension("exe")).map(drop);
        }
        ["exit", code] => exit(u32::from_str_radix(code, 16).map_err(io::Error::other)?.cast_signed()),
        ["abort"] => std::process::abort(),
        ["hold", path] => {
            let mut file = File::create(path)?;
            file.lock()?;
            file.write_all(b"held")?;
            hang();
        }
        // A case that has timed out is run again, and must do so again.
        ["start-and-hang", path] if is_written(path) => hang(),
        [then @ ("start-and-hang" | "start-and-solve"), path] if !is_written(path) => {
            let _child = Command::new(&me).args(["hold", path]).spawn()?;
            while !is_written(path) {
                thread::sleep(Duration::from_millis(1));
            }
            if then == "start-and-hang" {
                hang();
            }
        }
        _ => {}
    }
    Command::new(env::var_os("SOLVER").unwrap_or_default()).args(["solve", "-"]).status().map(drop)
}

fn is_written(path: &str) -> bool {
    fs::metadata(path).is_ok_and(|found| found.len() > 0)
}

fn hang() -> ! {
    thread::sleep(Duration::from_secs(600));
    exit(1)
}
