//! Building a student's program as program.toml says, or else by what its folder holds.

mod language;
mod native;
mod python;
mod sources;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::{listed, to_string};
use puzzledrop_files::platform::shown;

pub use self::language::Language;
pub use self::python::is_package;
pub use self::sources::{MOST_BYTES, MOST_FILES, copy_sources, is_code, is_source, is_tool_folder};
pub(crate) use self::sources::{Sources, folder_of, has_extension};
use self::sources::{argument, defines_main};
use crate::command::executable;
use crate::launcher::Launcher;
use crate::process::{Ending, Finished, Invocation, Limits};
use crate::settings::{CommandLine, ProgramSettings};
use crate::{Caution, Program, crowd, folder};

const LIMITS: Limits = Limits { cpu: Duration::from_secs(120), memory_bytes: 4 << 30, output_bytes: 128 << 20 };
/// No command needs higher limits than a build.
#[cfg(target_os = "linux")]
pub(crate) const NEEDED: crate::child::Backstop = crate::child::Backstop {
    cpu_seconds: LIMITS.cpu.as_secs(),
    file_bytes: LIMITS.output_bytes,
    stack_bytes: crate::process::MAX_STACK_BYTES,
};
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
    #[error("several programs could be meant: {}; name one in program.toml, as in `project = \"main\"`", listed(.0.iter().map(|path| shown(path))))]
    Several(Vec<PathBuf>),
    #[error("no project, folder or source file is named `{0}`")]
    NoSuchProject(String),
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
    let name = settings.project.as_deref().or(name);
    let builder = Builder { sources: Sources::list(folder), name, launcher, budget, caution: RefCell::default() };
    if let Some(project) =
        settings.project.as_ref().filter(|_| !builder.sources.files.iter().any(|file| builder.is_named(file)))
    {
        return Err(BuildError::NoSuchProject(project.clone()));
    }
    let command = match (&settings.build, &settings.run) {
        (Some(CommandLine(build)), Some(CommandLine(run))) => builder.run(build).map(|_| run.clone())?,
        (Some(CommandLine(build)), None) => builder.made_by(build, false)?,
        (None, Some(CommandLine(run))) => builder.for_command(run)?,
        (None, None) => builder.by_the_rules()?,
    };
    let program = settings.program(folder.to_owned(), command, settings.run.is_some());
    Ok(Program { caution: builder.caution.into_inner(), ..program })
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
    caution: RefCell<Option<Caution>>,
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
        match (&self.native_programs()?[..], &self.with_main(&["java"])[..]) {
            ([], []) => self.python_command(),
            ([], java) => self.compile_java(self.choose(java)?),
            (native, []) => self.compile_one_of(native),
            ([native, ..], [java, ..]) => Err(BuildError::Several([native.main, java].map(PathBuf::from).to_vec())),
        }
    }

    /// With `run` but no `build`, Java is compiled in place, and C or C++ under the name that the command starts.
    fn for_command(&self, run: &[String]) -> Result<Vec<String>, BuildError> {
        let started: Vec<&str> = match run {
            [shell, _, line] if shell == "sh" => line
                .split(['|', ';', '&', '('])
                .filter_map(|part| part.split_whitespace().find(|word| !word.contains('=')))
                .collect(),
            _ => run.iter().take(1).map(String::as_str).collect(),
        };
        let is_to_be_built = |word: &&&str| {
            shown(Path::new(word)).starts_with("./") && !word.contains("..") && !self.is_script(Path::new(word))
        };
        if started.contains(&"java") && !self.sources.with_extension(&["java"]).is_empty() {
            self.javac(".")?;
        } else if let Some(name) = started.iter().find(is_to_be_built)
            && !self.sources.with_extension(&native::SOURCES).is_empty()
        {
            let [wanted, built] =
                [executable(name), self.by_the_rules()?.remove(0)].map(|file| self.sources.root.join(file));
            if built.canonicalize().ok() != wanted.canonicalize().ok() {
                fs::create_dir_all(folder_of(&wanted))?;
                fs::copy(built, wanted)?;
            }
            if let Some(Caution { optimised, .. }) = &mut *self.caution.borrow_mut() {
                *optimised = run.iter().map(|word| word.replace(name, &optimised[0])).collect();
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
            .filter(|file| defines_main(&self.sources.text(file)) && !self.is_unit_test(file))
            .collect()
    }

    fn javac(&self, classes: &str) -> Result<(), BuildError> {
        let mut sources = self.sources.with_extension(&["java"]);
        // Unit tests need a library that is not there, and a module's description would make the rest a module.
        sources.retain(|file| !file.ends_with("module-info.java") && !self.is_unit_test(file));
        for file in &sources {
            fs::write(self.sources.root.join(file), self.sources.text(file))?;
        }
        let files = sources.into_iter().map(argument).collect();
        // The compiler is itself a Java program, and ends before its own optimiser would pay.
        let javac =
            words(&["javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-encoding", "UTF-8", "-d", classes]);
        self.run(&[javac, files].concat()).map(drop)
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

    /// Unit tests need a library that is not there, or have a `main` of their own.
    fn is_unit_test(&self, file: &Path) -> bool {
        const LIBRARIES: [&str; 7] =
            ["CppUnitTest.h", "gtest/", "catch.hpp", "catch2/", "doctest.h", "boost/test", "org.junit"];
        let text = self.sources.text(file);
        let mut uses =
            text.lines().map(str::trim_start).filter(|line| line.starts_with('#') || line.starts_with("import "));
        uses.any(|line| LIBRARIES.iter().any(|library| line.contains(library)))
    }

    /// Whether the file, or a folder above it, has the name of the program that is meant.
    fn is_named(&self, file: &Path) -> bool {
        let mut names = folder_of(file).iter().chain(file.file_stem()).chain(file.file_name());
        self.name.is_some_and(|name| names.any(|own| own.eq_ignore_ascii_case(name)))
    }

    fn choose<'p>(&self, mains: &[&'p Path]) -> Result<&'p Path, BuildError> {
        let has_the_stem =
            |file: &Path| file.file_stem().zip(self.name).is_some_and(|(own, name)| own.eq_ignore_ascii_case(name));
        let the_one_that = |fits: &dyn Fn(&Path) -> bool| {
            the_one(&mains.iter().copied().filter(|file| fits(file)).collect::<Vec<_>>())
        };
        the_one_that(&has_the_stem).or_else(|_| the_one_that(&|file| self.is_named(file))).or_else(|_| the_one(mains))
    }

    /// Returns what the command printed.
    fn run(&self, command: &[String]) -> Result<String, BuildError> {
        let root = self.sources.root;
        self.launcher.user().map_or(Ok(()), |user| folder::lend(root, user))?;
        let invocation = Invocation { argv: command.to_vec(), limits: LIMITS, ..Invocation::default() };
        let start = || {
            let finished = self.launcher.open(root)?.run(&invocation, self.budget)?;
            crowd::note_shortage(&finished, root);
            Ok(finished)
        };
        let finished = crowd::reliably(start, |finished| !finished.ending.is_success());
        if !self.launcher.trusts_commands() {
            folder::reclaim(root)?;
        }
        let Finished { ending, stderr, stdout, .. } = match finished {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(BuildError::MissingTool(command[0].clone()));
            }
            finished => finished?,
        };
        let printed = to_string([stderr, stdout].concat());
        let limit = match ending {
            Ending::Exited(0) => return Ok(printed),
            Ending::Exited(_) | Ending::Signalled(_) => None,
            _ => Some("It was stopped at the limit on a build's time, memory or output."),
        };
        // Warnings must not push the first error out of sight.
        let first_error = printed.lines().position(|line| line.contains("error")).unwrap_or(0);
        let lines = printed.lines().skip(first_error.saturating_sub(SHOWN_LINES / 4)).take(SHOWN_LINES);
        Err(BuildError::Failed {
            command: command.join(" "),
            messages: lines.chain(limit).collect::<Vec<_>>().join("\n"),
        })
    }
}
