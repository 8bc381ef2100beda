//! Finding one program among a student's files, and laying it out in a folder to be built.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::OtherFile;
use puzzledrop_core::job::pairing::{only, stem};
use puzzledrop_core::text::{Text, to_string};
use puzzledrop_files::platform::users;
use puzzledrop_files::{Item, ReadError, RelPath, archive_stem, sha256};
use puzzledrop_runner::build::{Language, MOST_BYTES, MOST_FILES, is_package, is_source, is_tool_folder};
use puzzledrop_runner::folder::WorkFolder;
use puzzledrop_runner::settings::{ProgramSettings, SETTINGS_FILE};

use super::error::ProgramError;
use crate::assignment::{Assignment, Part, ProgramTask};
use crate::class::{Content, Origin, SubmittedFile};
use crate::doubt::{ProgramDoubt, ReviewReason};
use crate::id::Id;

#[derive(Clone)]
pub struct ProjectFile {
    /// As the student's list of files shows it.
    pub name: String,
    pub item: Item,
    pub is_mended: bool,
}

/// Files by the paths that they have in the student's own folder. An archive is a folder.
pub type Files = BTreeMap<RelPath, ProjectFile>;

/// One program's files, by their paths below the folder in which it is built and run.
pub struct Project {
    pub files: Files,
    pub settings: ProgramSettings,
}

/// What a student has handed in, and what the grader has laid over it.
#[derive(Default)]
pub struct Work {
    pub own: Files,
    pub mended: Files,
}

impl Work {
    /// Where uploads add up, a later file replaces an earlier one of its name.
    pub fn gather(submitted: &[SubmittedFile], budget: &Budget) -> Result<Self, ReadError> {
        let mut counting: Vec<&SubmittedFile> = submitted
            .iter()
            .filter(|file| file.content == Content::File && file.origin != Origin::EarlierAttempt)
            .collect();
        counting.sort_by_key(|file| file.origin);
        let mut work = Self::default();
        for file in counting {
            // The name for matching is without what a site adds, but may be no more than an extension.
            let has_stem = !file.matched_name.is_empty() && !file.matched_name.starts_with('.');
            let top = RelPath::from(if has_stem { &*file.matched_name } else { &*file.name });
            let is_mended = file.origin == Origin::Mended;
            for item in file.item.unfold(budget)?.into_iter().filter(|item| !item.is_folder()) {
                let inside = item.path.strip(&file.item.path).unwrap_or_default();
                let (path, name) = (top.join(inside.as_bytes()), RelPath::from(&*file.name).join(inside.as_bytes()));
                if !path.parent().names().any(|folder| is_tool_folder(&String::from_utf8_lossy(folder)))
                    && !path.name().starts_with(b".")
                {
                    let files = if is_mended { &mut work.mended } else { &mut work.own };
                    files.entry(path).or_insert(ProjectFile { name: name.to_string(), item, is_mended });
                }
            }
        }
        Ok(work)
    }

    /// The files of one program, with the grader's laid over them.
    fn files_of(&self, task: &Part, assignment: &Assignment) -> Result<Files, ProgramError> {
        let programs: Vec<&Part> = assignment.parts.programs().map(|(part, _)| part).collect();
        if programs.len() == 1 {
            return Ok(overlaid(self.own.clone(), &self.mended));
        }
        // A mended file in a folder with a program's name is for that program alone, wherever the student keeps it.
        let (mut for_all, mut for_task) = (Files::new(), Files::new());
        for (path, file) in &self.mended {
            match path.folders().next().filter(|top| programs.iter().any(|program| is_folder_of(top, program))) {
                Some(top) => {
                    for_task.extend(path.strip(&top).filter(|_| is_folder_of(&top, task)).zip(Some(file.clone())))
                }
                None => _ = for_all.insert(path.clone(), file.clone()),
            }
        }
        let (files, is_told_apart) = share_of(task, overlaid(self.own.clone(), &for_all), &programs);
        if !is_told_apart && for_task.is_empty() {
            return Err(ProgramError::doubt(ProgramDoubt::NotToldApart(task.name.clone())));
        }
        Ok(overlaid(files, &for_task))
    }
}

/// A mended file replaces the one whose path ends as its own does. Any other lies beside the code.
fn overlaid(own: Files, mended: &Files) -> Files {
    let top = common_folder(&own);
    let place = |path: &RelPath| {
        let ends_alike = |other: &&RelPath| other.names().rev().take(path.names().count()).eq(path.names().rev());
        let has_own_folder = path.folders().any(|folder| own.range(folder.inside()).next().is_some());
        if has_own_folder || own.contains_key(path) {
            return path.clone();
        }
        only(own.keys().filter(ends_alike)).cloned().unwrap_or_else(|| top.join(path.as_bytes()))
    };
    let placed: Vec<_> = mended.iter().map(|(path, file)| (place(path), file.clone())).collect();
    own.into_iter().chain(placed).collect()
}

impl Project {
    pub fn find(work: &Work, part: &Part, task: &ProgramTask, assignment: &Assignment) -> Result<Self, ProgramError> {
        let mut files = work.files_of(part, assignment)?;
        if let Some(reason) = files.values().find_map(hides_code) {
            return Err(ProgramError::doubt(reason));
        }
        files.retain(|_, file| file.item.refusal().is_none() && file.item.is_within_limit());
        let chosen = settings_for(task, &files)?;
        let own_folder = chosen.as_ref().map(|(path, _)| path.parent());
        let is_the_graders = chosen.as_ref().is_some_and(|(path, _)| files[path].is_mended);
        let settings = chosen.map(|(_, settings)| settings).unwrap_or_default().or(&task.defaults);
        // The grader and the teacher cannot know how deep a student's code lies, so their commands show the way.
        let top = match own_folder {
            Some(folder) if !is_the_graders => folder,
            folder => folder_for_commands(&settings, &files).or(folder).unwrap_or_else(|| common_folder(&files)),
        };
        let files: Files = files.into_iter().filter_map(|(path, file)| Some((path.strip(&top)?, file))).collect();

        let has_code = files.keys().any(|path| is_code(path) || path.name().eq_ignore_ascii_case(b"makefile"));
        let names_a_file = settings.words().any(|word| files.contains_key(&RelPath::from(word)));
        if !has_code && !names_a_file {
            return Err(ProgramError::doubt(ProgramDoubt::NoProgram));
        }
        if files.len() > MOST_FILES || files.values().map(|file| file.item.size).sum::<u64>() > MOST_BYTES {
            return Err(ProgramError::doubt(ProgramDoubt::TooLarge));
        }
        let language = Language::of_program(files.keys().map(RelPath::to_string), &settings);
        if let Some(language) =
            language.filter(|language| !task.languages.is_empty() && !task.languages.contains(language))
        {
            return Err(ProgramError::doubt(ProgramDoubt::OtherLanguage(language)));
        }
        Ok(Self { files, settings })
    }

    /// A file beside the code that the code names, and that is not where the problem is put.
    pub fn data_file_in_use(&self) -> Option<String> {
        let code = self.files.iter().filter(|(path, _)| is_code(path)).filter_map(|(_, file)| read(file).ok());
        let code: Vec<String> = code.map(to_string).collect();
        let inputs = self.settings.program(PathBuf::new(), Vec::new(), false).call.inputs;
        let is_in_use = |name: &String| {
            OtherFile::of(name).is_none()
                && !inputs.iter().any(|input| input.ends_with(name))
                && code.iter().any(|text| text.contains(name))
        };
        self.files.keys().map(name_of).find(is_in_use)
    }

    /// Changes with any file's path or content.
    pub fn hash(&self) -> Result<String, ProgramError> {
        let line = |(path, file): (&RelPath, &ProjectFile)| Ok(format!("{} {}\n", sha256(&read(file)?), path.url()));
        Ok(sha256(self.files.iter().map(line).collect::<Result<String, ProgramError>>()?.as_bytes()))
    }

    pub fn laid_out(&self) -> Result<WorkFolder, ProgramError> {
        let folder = WorkFolder::new().map_err(|cause| io::Error::new(io::ErrorKind::BrokenPipe, cause))?;
        for (path, file) in &self.files {
            write_file(&path.on_disk(folder.path()), &read(file)?)?;
        }
        Ok(folder)
    }
}

/// Archives and course sites lose the permission to run, so every script gets it.
fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)?;
    if bytes.starts_with(b"#!") { users::set_mode(path, 0o755) } else { Ok(()) }
}

fn read(file: &ProjectFile) -> Result<Vec<u8>, ProgramError> {
    file.item.read().map_err(|unread| match unread {
        ReadError::Refused(why) => {
            ProgramError::doubt(ReviewReason::CannotOpen { file: file.name.clone(), cause: why.message })
        }
        unsettled => unsettled.into(),
    })
}

fn is_code(path: &RelPath) -> bool {
    is_source(Path::new(&path.to_string()))
}

/// Source code or an archive that cannot be opened may be the program, or a part of it.
fn hides_code(file: &ProjectFile) -> Option<ReviewReason> {
    let why = file.item.refusal().filter(|_| file.item.path.is_archive() || is_code(&file.item.path))?;
    Some(ReviewReason::CannotOpen { file: file.name.clone(), cause: why.message.clone() })
}

/// The deepest folder that holds all files but reports and pictures, and is no Python package.
fn common_folder(files: &Files) -> RelPath {
    let is_document = |path: &RelPath| {
        matches!(OtherFile::of(&path.to_string()), Some(OtherFile::ReadableDocument | OtherFile::OpaqueDocument))
    };
    let paths: Vec<&RelPath> = files.keys().filter(|path| !is_document(path)).collect();
    let holds_all = |folder: &RelPath| paths.iter().all(|path| path.strip(folder).is_some());
    let python = files.iter().filter(|(path, _)| path.name().ends_with(b".py"));
    let python: Vec<String> = python.filter_map(|(_, file)| read(file).ok()).map(to_string).collect();
    let holds_main =
        |folder: &RelPath| files.keys().any(|path| path.parent() == *folder && path.name().ends_with(b".py"));
    let is_top = |folder: &RelPath| holds_all(folder) && !(holds_main(folder) && is_package(&name_of(folder), &python));
    paths.first().and_then(|first| first.folders().take_while(is_top).last()).unwrap_or_default()
}

/// The outermost folder in which a word of the commands names a file.
fn folder_for_commands(settings: &ProgramSettings, files: &Files) -> Option<RelPath> {
    let words: Vec<&str> = settings
        .words()
        .flat_map(|word| if word == "make" { vec!["Makefile", "makefile"] } else { vec![word] })
        .collect();
    let folders: BTreeSet<RelPath> = files.keys().flat_map(RelPath::folders).chain([RelPath::root()]).collect();
    let fits = |folder: &RelPath| words.iter().any(|word| files.contains_key(&folder.join(word)));
    folders.into_iter().filter(fits).min_by_key(|folder| folder.names().count())
}

/// Every program.toml, the grader's first and then the outermost.
fn settings_files(files: &Files) -> Vec<(&RelPath, &ProjectFile)> {
    let mut found: Vec<_> =
        files.iter().filter(|(path, _)| path.name().eq_ignore_ascii_case(SETTINGS_FILE.as_bytes())).collect();
    found.sort_by_key(|(path, file)| (!file.is_mended, path.names().count()));
    found
}

fn parse_settings(file: &ProjectFile) -> Result<ProgramSettings, ProgramError> {
    let text = Text::verbatim(&to_string(read(file)?));
    ProgramSettings::parse(&text).map_err(|why| ProgramError::Review {
        reason: ReviewReason::Unreadable { file: file.name.clone(), cause: why.message.clone() },
        messages: why.render(Some(&text)),
    })
}

/// The first program.toml that is not for another kind of puzzle. One that is alone counts whatever its kind.
fn settings_for(task: &ProgramTask, files: &Files) -> Result<Option<(RelPath, ProgramSettings)>, ProgramError> {
    let found = settings_files(files);
    for &(path, file) in &found {
        let settings = parse_settings(file)?;
        if found.len() == 1 || settings.kind.is_none_or(|kind| kind == task.kind()) {
            return Ok(Some((path.clone(), settings)));
        }
    }
    Ok(None)
}

fn name_of(path: &RelPath) -> String {
    String::from_utf8_lossy(path.name()).into_owned()
}

fn is_folder_of(folder: &RelPath, program: &Part) -> bool {
    Id::new(archive_stem(&name_of(folder))) == Id::new(&program.name)
}

/// Whether a file lies in a folder with the program's name, or is a source file with that name.
fn is_named_for(path: &RelPath, program: &Part) -> bool {
    path.folders().any(|folder| is_folder_of(&folder, program))
        || (is_code(path) && Id::new(stem(&name_of(path))) == Id::new(&program.name))
}

/// One of several programs is the folder with its name, or else the folder whose program.toml names its kind, or else
/// what is left beside the others. It also returns whether anything showed that these files are the program.
fn share_of(task: &Part, mut files: Files, programs: &[&Part]) -> (Files, bool) {
    let kind_in = |(path, file): (&RelPath, &ProjectFile)| Some((path.clone(), parse_settings(file).ok()?.kind?));
    let (own_kind, other_kinds): (Vec<_>, Vec<_>) =
        settings_files(&files).into_iter().filter_map(kind_in).partition(|(_, kind)| Some(*kind) == task.kind());
    files.retain(|path, _| other_kinds.iter().all(|(other, _)| other != path));

    let named: BTreeSet<RelPath> =
        files.keys().filter_map(|path| path.folders().find(|folder| is_folder_of(folder, task))).collect();
    let is_only_one_of_its_kind = programs.iter().filter(|other| other.kind() == task.kind()).count() == 1;
    let by_kind = own_kind.first().filter(|_| is_only_one_of_its_kind).map(|(path, _)| path.parent());
    // A folder with one program's name may hold them all, so only the part of a path below it tells anything.
    let folder = only(named.into_iter()).or(by_kind);
    let is_its_own = |path: &RelPath| {
        let Some(below) = path.strip(&folder.clone().unwrap_or_default()) else { return false };
        is_named_for(&below, task) || !programs.iter().any(|other| is_named_for(&below, other))
    };
    files.retain(|path, _| is_its_own(path));
    let is_told_apart = folder.is_some() || files.keys().any(|path| is_named_for(path, task));
    (files, is_told_apart)
}
