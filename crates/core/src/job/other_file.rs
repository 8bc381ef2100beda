//! Files whose name shows that they are no plain puzzle files.

use crate::text::WordList;

const JSON: &WordList = &WordList::new("json");
const SOURCE_CODE: &WordList = &WordList::new(
    "c h cc cpp cxx hpp hh cs java class jar kt kts scala go rs py pyc pyi js mjs jsx ts tsx rb \
                           pl php swift dart lua jl m r hs ml lisp rkt clj asm sql sh bat cmd ps1 tex bib css",
);
const BUILD_FILES: &WordList = &WordList::new(
    "mk cmake make gradle properties sln vcxproj vcproj filters user csproj pbxproj plist iml \
                           cbp depend layout pro o obj d gch pch ilk idb tlog exe dll so dylib a lib pdb rlib rmeta \
                           aux toc yml yaml toml ini cfg lock",
);
const BUILD_NAMES: [&str; 8] =
    ["makefile", "cmakelists.txt", "cmakecache.txt", "license", "dockerfile", "gradlew", "mvnw", "pom.xml"];
const MARKUP: &WordList = &WordList::new("rst xml");
const READABLE_DOCUMENTS: &WordList = &WordList::new("docx odt md markdown html htm ipynb");
const OPAQUE_DOCUMENTS: &WordList = &WordList::new(
    "pdf doc rtf pages xls xlsx ods numbers ppt pptx odp png jpg jpeg gif bmp heic webp \
                                tif tiff svg mp4 mov",
);
const CLOSED_ARCHIVES: &WordList = &WordList::new("rar zst zipx lz lzma cab sit sitx dmg iso");

/// Such a file is not read as a puzzle, even if it quotes one. [`Self::Json`] is the one exception.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OtherFile {
    /// Source code, a build file or a compiler's output.
    Source,
    /// Mostly a project's file, but it could hold an answer.
    Markup,
    /// Mostly a project's file, but it is a puzzle file if it reads soundly as one.
    Json,
    /// A document whose text can be extracted.
    ReadableDocument,
    /// A PDF, a picture or the like. We cannot read it, but a person might find an answer in it.
    OpaqueDocument,
    /// An archive of a kind that we cannot open.
    Archive,
}

impl OtherFile {
    pub fn of(path: &str) -> Option<Self> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
        let is_among = |list: &WordList| extension(&name).is_some_and(|own| list.contains(own));
        if BUILD_NAMES.contains(&name.as_str()) {
            return Some(Self::Source);
        }
        let lists = [
            (SOURCE_CODE, Self::Source),
            (BUILD_FILES, Self::Source),
            (MARKUP, Self::Markup),
            (JSON, Self::Json),
            (READABLE_DOCUMENTS, Self::ReadableDocument),
            (OPAQUE_DOCUMENTS, Self::OpaqueDocument),
            (CLOSED_ARCHIVES, Self::Archive),
        ];
        lists.into_iter().find_map(|(list, other_file)| is_among(list).then_some(other_file))
    }

    /// Like [`Self::of`], but only for a file that is not worth reading as a puzzle.
    pub fn never_a_puzzle(path: &str) -> Option<Self> {
        Self::of(path).filter(|&other_file| other_file != Self::Json)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Source | Self::Markup | Self::Json => "source code or a project's file",
            Self::ReadableDocument | Self::OpaqueDocument => "a document or a picture",
            Self::Archive => "an archive of a kind that cannot be opened",
        }
    }
}

pub(super) fn extension(path: &str) -> Option<&str> {
    path.rsplit_once('.').map(|(_, extension)| extension).filter(|extension| !extension.contains(['/', '\\']))
}
