//! Where a program may look for its problem, to judge by its source and by the files beside it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use puzzledrop_core::puzzles::Kind;
use regex_lite::Regex;

use crate::build::{Sources, folder_of, has_extension, is_code};
use crate::call::USUAL_INPUT;
use crate::settings::InnerPath;
use crate::tokens::{Token, pattern, tokens};

const MOST_PLACES: usize = 80;
const MOST_FOLDERS: usize = 8;
const DATA_EXTENSIONS: [&str; 6] = ["txt", "in", "dat", "data", "inp", "text"];

static PLAIN_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\w./\\-]+( [\w./\\-]+)?$"));

pub struct Places {
    /// The likeliest first, beginning with in.txt.
    pub files: Vec<PathBuf>,
    /// Those that the source mentions or that hold text files.
    pub folders: Vec<PathBuf>,
}

impl Places {
    pub fn of(folder: &Path, kind: Kind) -> Self {
        let sources = Sources::list(folder);
        let extensions = [&DATA_EXTENSIONS[..], kind.about().extensions].concat();
        let code = sources.files.iter().filter(|file| is_code(file));
        let mut strings: Vec<String> =
            code.flat_map(|file| strings_in(&sources.text(file), has_extension(file, &["py"]))).collect();
        strings.retain(|string| PLAIN_PATH.is_match(string));
        let inner = |path: &str| Some(InnerPath::try_from(path.trim_start_matches("./").to_owned()).ok()?.0);

        // A string such as ".maze" is the end of a name that the program puts together.
        let whole_name =
            |string: &String| if string.rfind('.') == Some(0) { format!("in{string}") } else { string.clone() };
        let named = strings.iter().filter_map(|string| inner(&whole_name(string)));
        let named: Vec<PathBuf> = named.filter(|path| has_extension(path, &extensions)).collect();
        let mut bundled = sources.with_extension(&extensions);
        bundled.retain(|file| !file.ends_with("CMakeLists.txt"));

        let is_folder =
            |string: &&String| string.ends_with(['/', '\\']) || (!string.contains('.') && folder.join(string).is_dir());
        let mentioned = strings.iter().filter(is_folder).filter_map(|string| inner(string.trim_matches('/')));
        let above =
            named.iter().map(PathBuf::as_path).chain(bundled.iter().copied()).map(|file| folder_of(file).to_owned());
        let folders =
            first_distinct(mentioned.chain(above).filter(|folder| folder.file_name().is_some()), MOST_FOLDERS);

        let within = |folder: &Path, name: &Path| match folder.to_string_lossy() {
            windows if windows.ends_with('\\') => format!("{windows}{}", name.display()).into(),
            _ => folder.join(name),
        };
        let usual = folders.iter().map(|folder| within(folder, Path::new(USUAL_INPUT)));
        let joined = named.iter().flat_map(|name| folders.iter().map(|folder| within(folder, name)));
        let files =
            [USUAL_INPUT.into()].into_iter().chain(named.clone()).chain(usual).chain(bundled.iter().map(PathBuf::from));
        Self { files: first_distinct(files.chain(joined), MOST_PLACES), folders }
    }
}

fn strings_in(source: &str, is_python: bool) -> Vec<String> {
    let strings = tokens(source, is_python).filter(|&(token, _)| token == Token::Text);
    let strings = strings.map(|(_, text)| text.trim_matches(['"', '\'']));
    let is_one_line = |string: &&str| !string.replace(r"\\", "").contains(r"\n");
    strings.filter(is_one_line).map(|string| string.replace(r"\\", r"\")).collect()
}

fn first_distinct(paths: impl Iterator<Item = PathBuf>, most: usize) -> Vec<PathBuf> {
    let mut seen = std::collections::HashSet::new();
    paths.filter(|path| seen.insert(path.clone())).take(most).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_strings_and_stay_inside() {
        let folder = tempfile::tempdir().unwrap();
        let source = "// \"old.txt\"\nf('\"', \"boards.txt\", \"../up.txt\", \"/etc/a.txt\", \"data/\", \"logo.png\");";
        std::fs::write(folder.path().join("main.cpp"), source).unwrap();
        std::fs::write(folder.path().join("sample.txt"), "").unwrap();
        let places = Places::of(folder.path(), Kind::Maze);
        let expected = ["in.txt", "boards.txt", "data/in.txt", "sample.txt", "data/boards.txt"];
        assert_eq!(places.files, expected.map(PathBuf::from));
    }
}
