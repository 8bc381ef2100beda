//! One file or folder of one sender, before it is known whether it counts.

use puzzledrop_core::text::to_string;
use puzzledrop_files::Item;
use puzzledrop_grading::{Assignment, Content, SubmittedFile};

use super::tree::Entry;
use crate::site::{Label, Role, Time};

pub struct HandIn {
    /// The sender, as the file's name spells them. It may be a group.
    pub sender: String,
    /// `None` for a plain name.
    pub label: Option<Label>,
    /// The sender's full name, if the download gives it.
    pub full_name: Option<String>,
    /// All of them are current here.
    pub files: Vec<SubmittedFile>,
}

impl HandIn {
    /// A folder that is named for its sender.
    pub fn plain_folder(entry: &Entry) -> Self {
        let files = entry.files().map(|(name, item)| SubmittedFile::new(item, name.clone(), name)).collect();
        Self { sender: entry.name.clone(), label: None, full_name: None, files }
    }

    /// A file whose name begins with `sender`.
    pub fn plain_file(sender: &str, name: &str, item: &Item) -> Self {
        // The id is left out for matching, since a student `maze1` or `2` could seem to name a problem.
        let rest = name.strip_prefix(sender).unwrap_or(name).trim_start_matches(['_', '-', ' ']);
        let files = vec![SubmittedFile::new(item, name.to_owned(), rest.to_owned())];
        Self { sender: sender.to_owned(), label: None, full_name: None, files }
    }

    pub fn from_site(label: Label, entry: &Entry, assignment: &Assignment) -> Self {
        let (mut files, mut full_name) = (Vec::new(), label.name.clone());
        for (below, item) in entry.files() {
            let separator = if label.rest.is_empty() || below.is_empty() { "" } else { "/" };
            let name = format!("{}{separator}{below}", label.rest);
            let file = SubmittedFile::new(item, name.clone(), name_for_matching(&name, &label, assignment));
            match (label.role, receipt(&label, entry)) {
                (Role::TextEntry, _) if is_page(&entry.name) || is_page(&name) => {
                    files.push(SubmittedFile { content: Content::TypedPage, ..file });
                }
                (_, Some(receipt)) => {
                    full_name = full_name.or_else(|| Some((label.site.person_on)(&receipt)?.0.to_owned()));
                    let typed = (label.site.typed_text)(&receipt).map(Content::TypedText);
                    files.extend(typed.map(|content| part_of(item, "the typed text", content)));
                    files.push(part_of(item, "the receipt", Content::Receipt));
                }
                // A receipt that cannot be read may hold an answer, so marking must see it fail.
                _ => files.push(file),
            }
        }
        Self { sender: label.owner.id().to_owned(), label: Some(label), full_name, files }
    }

    pub fn time(&self) -> Option<&Time> {
        self.label.as_ref()?.time.as_ref()
    }

    pub fn adds_up(&self) -> bool {
        self.label.as_ref().is_some_and(|label| label.site.uploads_add_up)
    }
}

/// One of the things that a receipt holds.
fn part_of(receipt: &Item, name: &str, content: Content) -> SubmittedFile {
    SubmittedFile { content, ..SubmittedFile::new(receipt, name.to_owned(), String::new()) }
}

/// The text of the entry, if it is a receipt that can be read.
pub fn receipt(label: &Label, entry: &Entry) -> Option<String> {
    let item = entry.as_file().filter(|_| label.role == Role::Receipt)?;
    item.read().ok().map(to_string)
}

/// The pictures that were pasted into a site's form lie beside its page.
fn is_page(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("html"))
}

/// What looks like a site's addition is kept if it is part of a problem's name, as in `maze-2`.
fn name_for_matching(name: &str, label: &Label, assignment: &Assignment) -> String {
    let lower_case = name.to_lowercase();
    let would_be_cut = |problem: &str| {
        (label.site.name_for_matching)(problem) != problem && lower_case.contains(&problem.to_lowercase())
    };
    if assignment.parts.problems().iter().any(|task| would_be_cut(&task.name)) {
        name.to_owned()
    } else {
        (label.site.name_for_matching)(name)
    }
}
