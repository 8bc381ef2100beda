//! Files whose name alone shows that they are no puzzle files.

const SOURCE_CODE: &str = "c h cc cpp cxx hpp hh cs java class jar kt scala go rs py pyc ipynb js ts rb pl php swift \
                           m r hs ml lisp sh bat ps1 mk cmake gradle sln vcxproj filters user csproj iml o obj exe \
                           dll so a pdb tex bib css yml yaml toml ini cfg lock pdf";
const SOURCE_NAMES: [&str; 4] = ["makefile", "cmakelists.txt", "license", "dockerfile"];
const MARKUP: &str = "md rst html htm xml json";
const DOCUMENTS: &str = "doc docx odt rtf pages xls xlsx ods ppt pptx png jpg jpeg gif bmp heic svg mp4 mov";
const ARCHIVES: &str = "rar 7z tar gz tgz bz2 xz zst zipx";

/// Such a file is not read as a puzzle, even if it quotes one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OtherFile {
    SourceOrPdf,
    /// Mostly a README or a project's file, but it could hold an answer.
    Markup,
    /// We cannot read it, but a person might find an answer in it.
    Document,
    /// Any archive but a zip.
    Archive,
}

impl OtherFile {
    pub fn of(path: &str) -> Option<Self> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
        let is_among =
            |list: &str| extension(&name).is_some_and(|own| list.split_whitespace().any(|known| known == own));
        if SOURCE_NAMES.contains(&name.as_str()) {
            return Some(Self::SourceOrPdf);
        }
        let lists = [
            (SOURCE_CODE, Self::SourceOrPdf),
            (MARKUP, Self::Markup),
            (DOCUMENTS, Self::Document),
            (ARCHIVES, Self::Archive),
        ];
        lists.into_iter().find_map(|(list, other_file)| is_among(list).then_some(other_file))
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::SourceOrPdf | Self::Markup => "source code or a report",
            Self::Document => "a document or a picture",
            Self::Archive => "an archive that is no zip",
        }
    }
}

pub(super) fn extension(path: &str) -> Option<&str> {
    path.rsplit_once('.').map(|(_, extension)| extension).filter(|extension| !extension.contains(['/', '\\']))
}
