//! Building a student's program as program.toml says, or else by what its folder holds.

mod native;
mod sources;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::{listed, to_string};
use puzzledrop_files::platform::shown;

pub use self::sources::{MOST_BYTES, MOST_FILES, copy_sources, is_source, is_tool_folder};
use self::sources::{Sources, argument, defines_main, folder_of};
use super::process::{self, Ending, Launcher, Limits};
use super::settings::{CommandLine, ProgramSettings};
use super::{Program, folder};
use crate::command::executable;

const LIMITS: Limits = Limits { cpu: Duration::from_secs(120), memory_bytes: 4 << 30, output_bytes: 128 << 20 };
/// Of a compiler's messages, the first say most.
const SHOWN_LINES: usize = 60;
/// What the rules below call. Any other command comes from a program.toml.
pub const TOOLS: [&str; 6] = ["gcc", "g++", "make", "javac", "java", "python3"];
/// Visual Studio brings none of the [`TOOLS`].
const HINT_WITHOUT_TOOL: &str = if cfg!(windows) {
    "; or build the program yourself, and name it: `puzzledrop test -- x64/Debug/mine.exe`"
} else {
    ""
};
/// Where our own build puts what it makes.
const OUTPUT_FOLDER: &str = "puzzledrop-build";

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("no C, C++, Java or Python program was found; name one after `--`, or with `run` in program.toml")]
    NoProgram,
    #[error("several programs could be meant: {}; say in program.toml how to build one, as in `build = \"gcc main.c\"`, or how to run one, as in `run = \"python3 main.py {{in}} {{out}}\"`", listed(.0.iter().map(|path| shown(path))))]
    Several(Vec<PathBuf>),
    #[error("`{command}` failed:\n{messages}")]
    Failed { command: String, messages: String },
    #[error("the build needs `{0}`, which is not installed{HINT_WITHOUT_TOOL}")]
    MissingTool(String),
    #[error("cannot build the program: {0}")]
    System(#[from] io::Error),
}

/// Builds in `folder`, which must be a scratch copy. Of several programs, one whose file has the `name` is meant.
pub fn build(
    folder: &Path,
    name: Option<&str>,
    settings: &ProgramSettings,
    launcher: &dyn Launcher,
    budget: &Budget,
) -> Result<Program, BuildError> {
    let builder = Builder { sources: Sources::list(folder), name, launcher, budget };
    let with_files = |command: Vec<String>| [command, words(&["{in}", "{out}"])].concat();
    let command = match (&settings.build, &settings.run) {
        (Some(CommandLine(build)), Some(CommandLine(run))) => builder.run(build).map(|()| run.clone())?,
        (Some(CommandLine(build)), None) => with_files(builder.made_by(build, false)?),
        (None, Some(CommandLine(run))) => builder.for_command(run)?,
        (None, None) => with_files(builder.by_the_rules()?),
    };
    Ok(settings.program(folder.to_owned(), command))
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// The one file among `found`.
fn the_one<'p>(found: &[&'p Path]) -> Result<&'p Path, BuildError> {
    match found {
        [] => Err(BuildError::NoProgram),
        [only] => Ok(only),
        several => Err(BuildError::Several(several.iter().map(PathBuf::from).collect())),
    }
}

struct Builder<'b> {
    sources: Sources<'b>,
    name: Option<&'b str>,
    launcher: &'b dyn Launcher,
    budget: &'b Budget,
}

impl Builder<'_> {
    /// Returns the command that starts the program. A script beside compiled sources is taken for a helper.
    fn by_the_rules(&self) -> Result<Vec<String>, BuildError> {
        let is_makefile = |file: &&Path| file.file_name().is_some_and(|name| name.eq_ignore_ascii_case("makefile"));
        // One that CMake wrote has the paths of the student's own machine in it.
        let is_generated = |file: &&Path| self.sources.find(folder_of(file), "CMakeCache.txt").is_some();
        let makefile =
            self.sources.files.iter().map(PathBuf::as_path).find(|file| is_makefile(file) && !is_generated(file));
        if let Some(makefile) = makefile {
            match self.made_by(&words(&["make", "-k", "-C", &argument(folder_of(makefile))]), true) {
                Err(BuildError::NoProgram) => {}
                built => return built,
            }
        }
        match (self.native_program()?, self.with_main(&["java"])) {
            (Some(program), java) if java.is_empty() => self.compile_native(&program),
            (Some(program), java) => Err(BuildError::Several([program.main, java[0]].map(PathBuf::from).to_vec())),
            (None, java) if java.is_empty() => Ok(words(&["python3", &argument(self.python_main()?)])),
            (None, java) => self.compile_java(self.choose(&java)?),
        }
    }

    /// With `run` but no `build`, Java is compiled in place, and C or C++ under the name that the command starts.
    fn for_command(&self, run: &[String]) -> Result<Vec<String>, BuildError> {
        let wanted = self.sources.root.join(executable(&run[0]));
        let names_own_file = shown(Path::new(&run[0])).starts_with("./") && !run[0].contains("..");
        let has_compiled_sources = !self.sources.with_extension(&native::SOURCES).is_empty();
        if run[0] == "java" && !self.sources.with_extension(&["java"]).is_empty() {
            self.javac(".")?;
        } else if names_own_file && has_compiled_sources && !self.is_script(Path::new(&run[0])) {
            let built = self.sources.root.join(&self.by_the_rules()?[0]);
            if built.canonicalize().ok() != wanted.canonicalize().ok() {
                fs::create_dir_all(folder_of(&wanted))?;
                fs::copy(built, wanted)?;
            }
        }
        Ok(run.to_vec())
    }

    fn is_script(&self, file: &Path) -> bool {
        self.begins_with(file, b"#!")
    }

    fn begins_with(&self, file: &Path, magic: &[u8]) -> bool {
        let mut start = vec![0; magic.len()];
        let read = fs::File::open(self.sources.root.join(file))
            .and_then(|mut file| io::Read::read_exact(&mut file, &mut start));
        read.is_ok() && start == magic
    }

    fn is_binary(&self, file: &Path) -> bool {
        const ELF_WINDOWS_MACOS: [&[u8]; 4] = [b"\x7fELF", b"MZ\x90", b"MZx\0", b"\xcf\xfa\xed\xfe"];
        ELF_WINDOWS_MACOS.iter().any(|magic| self.begins_with(file, magic))
    }

    /// Runs a build command, and finds the program that it made.
    ///
    /// Binaries that came with the sources go first, or make would think its work done. `may_fail_in_part` is
    /// for a Makefile that also runs the program, or builds a report.
    fn made_by(&self, command: &[String], may_fail_in_part: bool) -> Result<Vec<String>, BuildError> {
        let is_stale = |file: &&PathBuf| self.is_binary(file) || sources::has_extension(file, &["o", "class"]);
        self.sources
            .files
            .iter()
            .filter(is_stale)
            .try_for_each(|file| fs::remove_file(self.sources.root.join(file)))?;
        let ended = self.run(command);
        let now = Sources::list(self.sources.root);
        let is_program =
            |file: &&Path| self.is_binary(file) && !sources::has_extension(file, &["o", "obj", "so", "dll", "dylib"]);
        let programs: Vec<&Path> = now.files.iter().map(PathBuf::as_path).filter(is_program).collect();
        if programs.is_empty() || !may_fail_in_part {
            ended?;
        }
        if programs.is_empty() && !may_fail_in_part {
            return self.by_the_rules();
        }
        Ok(vec![argument(the_one(&programs)?)])
    }

    fn with_main(&self, extensions: &[&str]) -> Vec<&Path> {
        self.sources
            .with_extension(extensions)
            .into_iter()
            .filter(|file| defines_main(&self.sources.text(file)))
            .collect()
    }

    fn javac(&self, classes: &str) -> Result<(), BuildError> {
        let mut sources = self.sources.with_extension(&["java"]);
        // Unit tests need a library that is not there, and a module's description would make the rest a module.
        sources.retain(|file| {
            !file.ends_with("module-info.java") && !self.sources.text(file).contains("import org.junit")
        });
        for file in &sources {
            fs::write(self.sources.root.join(file), self.sources.text(file))?;
        }
        let files = sources.into_iter().map(argument).collect();
        self.run(&[words(&["javac", "-encoding", "UTF-8", "-d", classes]), files].concat())
    }

    fn compile_java(&self, main: &Path) -> Result<Vec<String>, BuildError> {
        self.javac(OUTPUT_FOLDER)?;
        // The class that has `main` need not be the one that the file is named after.
        let source = self.sources.text(main);
        let package = source.lines().find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
        let package = package.map_or(String::new(), |package| format!("{}.", package.trim()));
        let own = main.file_stem().unwrap_or_default();
        let folder = self.sources.root.join(OUTPUT_FOLDER).join(package.replace('.', "/"));
        let classes = Sources::list(&folder);
        let has_main = |class: &&PathBuf| {
            let bytes = fs::read(folder.join(class)).unwrap_or_default();
            [&b"\x00\x04main"[..], b"([Ljava/lang/String;)V"]
                .iter()
                .all(|part| memchr::memmem::find(&bytes, part).is_some())
        };
        let names: Vec<_> = classes.files.iter().filter(has_main).filter_map(|class| class.file_stem()).collect();
        let class = names.first().copied().filter(|_| !names.contains(&own)).unwrap_or(own);
        Ok(words(&["java", "-cp", OUTPUT_FOLDER, &format!("{package}{}", class.to_string_lossy())]))
    }

    fn python_main(&self) -> Result<&Path, BuildError> {
        let all = self.sources.with_extension(&["py"]);
        let named: Vec<&Path> = all.iter().copied().filter(|file| file.ends_with("main.py")).collect();
        if !named.is_empty() {
            return the_one(&named);
        }
        let texts: Vec<String> = all.iter().map(|file| self.sources.text(file)).collect();
        let imports = texts.iter().flat_map(|text| text.lines()).map(str::trim_start);
        let imports = imports.filter(|line| line.starts_with("import ") || line.starts_with("from "));
        let imported: Vec<&str> = imports.flat_map(|line| line.split([' ', ',', '.'])).collect();
        let is_module = |file: &Path| imported.iter().any(|&name| file.file_stem().is_some_and(|stem| stem == name));
        let scripts: Vec<&Path> =
            all.iter().copied().filter(|file| !is_module(file) && !file.ends_with("__init__.py")).collect();
        self.choose(if scripts.is_empty() { &all } else { &scripts })
    }

    fn choose<'p>(&self, mains: &[&'p Path]) -> Result<&'p Path, BuildError> {
        let is_named =
            |file: &&Path| file.file_stem().zip(self.name).is_some_and(|(own, name)| own.eq_ignore_ascii_case(name));
        the_one(&mains.iter().copied().filter(is_named).collect::<Vec<_>>()).or_else(|_| the_one(mains))
    }

    fn run(&self, command: &[String]) -> Result<(), BuildError> {
        let root = self.sources.root;
        self.launcher.user().map_or(Ok(()), |user| folder::lend(root, user))?;
        let finished = process::run(self.launcher, command, root, b"", &LIMITS, self.budget);
        if !self.launcher.trusts_commands() {
            folder::reclaim(root)?;
        }
        let finished = match finished {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(BuildError::MissingTool(command[0].clone()));
            }
            finished => finished?,
        };
        let limit = match finished.ending {
            Ending::Exited(0) => return Ok(()),
            Ending::Exited(_) | Ending::Signalled(_) => None,
            _ => Some("It was stopped at the limit on a build's time, memory or output."),
        };
        let printed = to_string([finished.stderr, finished.stdout].concat());
        let messages = printed.lines().take(SHOWN_LINES).chain(limit).collect::<Vec<_>>().join("\n");
        Err(BuildError::Failed { command: command.join(" "), messages })
    }
}
