//! A program's files: copying them to a scratch folder, and finding them there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use puzzledrop_core::text::to_string;
use puzzledrop_files::platform::shown;
use walkdir::{DirEntry, WalkDir};

use super::{Language, native};
use crate::tokens::{Token, tokens};

pub const MOST_FILES: usize = 10_000;
pub const MOST_BYTES: u64 = 256 << 20;
/// Folders that only tools write in. Those whose name begins with a dot are left out too.
const TOOL_FOLDERS: [&str; 6] = ["node_modules", "__pycache__", "__MACOSX", "venv", "CMakeFiles", "ipch"];

pub fn is_tool_folder(name: &str) -> bool {
    name.starts_with('.') || TOOL_FOLDERS.contains(&name)
}

/// Whether a file is code in one of the languages that we build.
pub fn is_source(file: &Path) -> bool {
    Language::of_file(file).is_some()
}

/// Whether it is a source file or a header.
pub fn is_code(file: &Path) -> bool {
    is_source(file) || has_extension(file, &native::HEADERS)
}

fn walk(root: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let is_left_out = |entry: &DirEntry| {
        entry.depth() > 0 && entry.file_type().is_dir() && is_tool_folder(&entry.file_name().to_string_lossy())
    };
    WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(move |entry| !is_left_out(entry))
}

/// Copies a folder's files with their permissions. A link is followed only to a file inside the folder.
///
/// A folder that is too large is refused before anything is copied.
pub fn copy_sources(from: &Path, to: &Path) -> io::Result<()> {
    let (from, mut copied, mut bytes) = (from.canonicalize()?, Vec::new(), 0);
    // The scratch folder lies inside the folder when that is /tmp.
    for entry in walk(&from).filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.path().starts_with(to))) {
        let entry = entry?;
        let is_inner_link =
            || entry.path().canonicalize().is_ok_and(|target| target.starts_with(&from) && target.is_file());
        if entry.file_type().is_dir() || entry.file_type().is_file() || is_inner_link() {
            bytes += entry.path().metadata()?.len();
            copied.push(entry);
        }
        if copied.len() > MOST_FILES || bytes > MOST_BYTES {
            return Err(io::Error::other(format!(
                "the folder has over {MOST_FILES} files or {} MiB",
                MOST_BYTES >> 20
            )));
        }
    }
    for entry in copied {
        let copy = to.join(entry.path().strip_prefix(&from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// The files of a scratch copy, by their paths within it, those nearest to the top first.
pub struct Sources<'s> {
    pub root: &'s Path,
    pub files: Vec<PathBuf>,
}

impl<'s> Sources<'s> {
    pub fn list(root: &'s Path) -> Self {
        let files = walk(root).flatten().filter(|entry| entry.file_type().is_file());
        let mut files: Vec<PathBuf> =
            files.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_owned())).collect();
        files.sort_by_key(|file| file.components().count());
        Self { root, files }
    }

    pub fn with_extension(&self, extensions: &[&str]) -> Vec<&Path> {
        self.files.iter().map(PathBuf::as_path).filter(|file| has_extension(file, extensions)).collect()
    }

    /// Empty if the file cannot be read. The compiler will then say why.
    pub fn text(&self, file: &Path) -> String {
        to_string(fs::read(self.root.join(file)).unwrap_or_default())
    }

    /// The file that Windows would find under this name, where letter case and the slant of slashes mean nothing.
    pub fn find(&self, folder: &Path, name: &str) -> Option<&Path> {
        let mut wanted = folder.to_owned();
        for part in name.split(['/', '\\']).filter(|&part| part != ".") {
            if part != ".." {
                wanted.push(part);
            } else if !wanted.pop() {
                return None;
            }
        }
        let exact = self.files.iter().find(|file| **file == wanted);
        exact
            .or_else(|| self.files.iter().find(|file| file.as_os_str().eq_ignore_ascii_case(&wanted)))
            .map(PathBuf::as_path)
    }
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// A path as an argument. The leading `./` keeps a name that begins with `-` from being taken for a flag.
pub fn argument(file: &Path) -> String {
    shown(&Path::new(".").join(file))
}

/// Whether C, C++ or Java source defines `main`. It is known by its return type, outside comments.
pub fn defines_main(source: &str) -> bool {
    let words: Vec<&str> =
        tokens(source, false).filter(|&(token, _)| token == Token::Word).map(|(_, word)| word).collect();
    words.windows(2).any(|pair| matches!(pair, ["int" | "void" | "auto", "main" | "_tmain"]))
}
