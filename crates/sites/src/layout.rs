//! The names in an assignment's folder under which a class is found.

pub const SUBMISSIONS: &str = puzzledrop_files::HANDED_IN;
pub const SUBMISSIONS_ZIP: &str = "submissions.zip";
pub const MENDED: &str = "mended";
// A sheet may have the extension of any spreadsheet format.
pub const ROSTER: &str = "roster";
pub const EXTENSIONS: &str = "extensions";
