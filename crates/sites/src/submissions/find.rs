//! Finding the hand-ins among folders, single files, archives and bulk downloads.

use std::collections::HashSet;

use puzzledrop_core::job::OtherFile;
use puzzledrop_core::text::Finding;
use puzzledrop_files::{InputError, Item, ReadError, archive_stem};
use puzzledrop_grading::Id;

use super::context::Context;
use super::hand_in::{self, HandIn};
use super::plain;
use super::tree::{self, Entry};
use crate::all_sites::label_all;
use crate::layout::{SUBMISSIONS, SUBMISSIONS_ZIP};
use crate::site::Label;

/// The list of its own contents that a course site may add to a download.
const INDEX: &str = "index.html";

/// Where some entries lie side by side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// Directly in `submissions/`.
    Top,
    /// At the top of an archive that holds the class's work.
    Archive,
    /// In a folder around the students' own.
    Wrapper,
}

struct Finder<'f> {
    context: Context<'f>,
    known: HashSet<Id>,
    hand_ins: Vec<HandIn>,
    /// Plain files whose sender can be told only once all other ids are known.
    undecided: Vec<(String, Item)>,
    notes: Vec<String>,
}

/// Every hand-in, and notes on the files that are nobody's.
pub fn find_hand_ins(context: Context) -> Result<(Vec<HandIn>, Vec<String>), InputError> {
    let members = context.roster.into_iter().flat_map(|roster| &roster.by_id);
    let known = members.flat_map(|(id, member)| member.username.iter().chain([id])).cloned().collect();
    let mut finder = Finder { context, known, hand_ins: vec![], undecided: vec![], notes: vec![] };
    let folder = context.folder;
    if let Some(zip) = folder.file(SUBMISSIONS_ZIP) {
        let items = zip.open_archive().map_err(|unread| InputError::unread(&zip.path, unread))?;
        finder.sort(SUBMISSIONS, &tree::entries(&zip.path, items), Place::Archive)?;
    }
    finder.sort(SUBMISSIONS, &tree::entries_of_folder(folder, SUBMISSIONS)?, Place::Top)?;
    finder.decide();
    Ok((finder.hand_ins, finder.notes))
}

impl Finder<'_> {
    /// Sorts the entries of the folder or archive called `around`.
    fn sort(&mut self, around: &str, entries: &[Entry], place: Place) -> Result<(), InputError> {
        self.context.budget.check().map_err(|late| InputError::Unsettled(late.into()))?;
        // A hidden file is somebody's only inside their own folder.
        let entries = &entries.iter().filter(|entry| !entry.name.starts_with('.')).cloned().collect::<Vec<_>>();
        self.learn_ids_from_receipts(around, entries);
        let labels = self.labels(around, entries);
        let has_site_names = labels.iter().any(Option::is_some);
        let is_whole_archive = place == Place::Archive && entries.len() == 1;
        for (entry, label) in entries.iter().zip(labels) {
            match (label, entry.as_file()) {
                (Some(label), _) => self.hand_ins.push(HandIn::from_site(label, entry, self.context.assignment)),
                (None, Some(_)) if has_site_names && entry.name.eq_ignore_ascii_case(INDEX) => {
                    self.notes.push(format!("{} is the download's own list, and nobody's.", entry.path));
                }
                (None, Some(item)) if item.refusal().is_none() || entry.name.contains('.') => {
                    self.sort_file(&entry.name, item, place == Place::Top || is_whole_archive)?;
                }
                (None, _) if self.is_wrapper(entry, is_whole_archive) => {
                    self.sort(&entry.name, &entry.children(), Place::Wrapper)?;
                }
                (None, _) => self.hand_ins.push(HandIn::plain_folder(entry)),
            }
        }
        Ok(())
    }

    fn labels(&self, around: &str, entries: &[Entry]) -> Vec<Option<Label>> {
        let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
        label_all(around, &names, self.context.roster, &self.known)
    }

    /// A receipt shows where an id with `_` in it begins.
    fn learn_ids_from_receipts(&mut self, around: &str, entries: &[Entry]) {
        for (entry, label) in entries.iter().zip(self.labels(around, entries)) {
            let id_on_receipt =
                |label: Label| Some(Id::new((label.site.person_on)(&hand_in::receipt(&label, entry)?)?.1));
            self.known.extend(label.and_then(id_on_receipt));
        }
    }

    /// Whether most of the entries bear a course site's names.
    fn is_download(&self, around: &str, entries: &[Entry]) -> bool {
        let labelled = self.labels(around, entries).iter().flatten().count();
        2 * labelled > entries.iter().filter(|entry| !entry.name.eq_ignore_ascii_case(INDEX)).count()
    }

    /// Whether the entry is a folder around the students' own, such as a download that was unpacked.
    fn is_wrapper(&self, entry: &Entry, is_whole_archive: bool) -> bool {
        if self.known.contains(&Id::new(&entry.name)) {
            return false;
        }
        let children = entry.children();
        let senders: HashSet<Id> = children.iter().filter_map(|child| self.likely_sender(child)).map(Id::new).collect();
        let known = senders.iter().filter(|sender| self.is_expected(sender.as_str())).count();
        let is_named_so =
            [SUBMISSIONS, self.context.folder.name].iter().any(|name| entry.name.eq_ignore_ascii_case(name));
        let holds_the_class = known >= 2 || (is_whole_archive && (is_named_so || known == 1 || senders.len() >= 2));
        holds_the_class || self.is_download(&entry.name, &children)
    }

    /// Whose the entry would be, if it lay among the students' own.
    fn likely_sender<'e>(&self, entry: &'e Entry) -> Option<&'e str> {
        let (name, assignment) = (entry.name.as_str(), self.context.assignment);
        if plain::names_a_problem(name, assignment) {
            return plain::before_problem(name, assignment);
        }
        entry.holds_files().then(|| plain::known_prefix(name, &self.known).unwrap_or(archive_stem(name)))
    }

    fn is_expected(&self, sender: &str) -> bool {
        self.known.contains(&Id::new(sender)) || self.context.group_named(sender).is_some()
    }

    /// Sorts a file with a plain name, which is one student's or a bulk download.
    fn sort_file(&mut self, name: &str, item: &Item, may_be_everything: bool) -> Result<(), InputError> {
        let known = plain::known_prefix(name, &self.known);
        if known.is_none()
            && let Some(entries) = self.open_download(name, item, may_be_everything)?
        {
            return self.sort(archive_stem(name), &entries, Place::Archive);
        }
        match known.or_else(|| plain::before_problem(name, self.context.assignment)) {
            Some(sender) => self.hand_ins.push(HandIn::plain_file(sender, name, item)),
            None => self.undecided.push((name.to_owned(), item.clone())),
        }
        Ok(())
    }

    /// The file's entries, if it is a bulk download. One that may be so and cannot be opened stops the grading.
    fn open_download(
        &self,
        name: &str,
        item: &Item,
        may_be_everything: bool,
    ) -> Result<Option<Vec<Entry>>, InputError> {
        let opened = if item.is_archive() {
            item.open_archive()
        } else if OtherFile::of(name) == Some(OtherFile::Archive) {
            let why = Finding::new("bad-archive", "archives of this kind cannot be opened").hint("make it a zip");
            Err(ReadError::Refused(why))
        } else {
            return Ok(None);
        };
        let is_named_so = plain::bare_name(name).eq_ignore_ascii_case(SUBMISSIONS);
        match opened {
            Ok(items) => {
                let entries = tree::entries(&item.path, items);
                let wraps_download = |entry: &Entry| self.is_download(&entry.name, &entry.children());
                let folders: Vec<&Entry> = entries.iter().filter(|entry| entry.as_file().is_none()).collect();
                let is_download = self.is_download(archive_stem(name), &entries)
                    || 2 * folders.iter().filter(|folder| wraps_download(folder)).count() > folders.len();
                Ok((is_named_so || is_download).then_some(entries))
            }
            Err(ReadError::Refused(why)) if may_be_everything && (is_named_so || self.is_nobodys(name)) => {
                let message =
                    format!("{}. It is named for no known student, so it may be the whole class's", why.message);
                Err(InputError::invalid(&item.path, &Finding { message, ..why }, None))
            }
            Err(ReadError::Refused(_)) => Ok(None),
            Err(unsettled) => Err(InputError::Unsettled(unsettled)),
        }
    }

    /// Whether we know who is in the class, and the name is that of none of them.
    fn is_nobodys(&self, name: &str) -> bool {
        let knows_the_class = self.context.roster.is_some() || !self.context.history.students.is_empty();
        let before_problem = plain::before_problem(name, self.context.assignment);
        let mut senders = plain::prefixes(name).chain([plain::bare_name(name)]).chain(before_problem);
        knows_the_class
            && !senders
                .any(|sender| self.is_expected(sender) || self.context.history.students.contains_key(&Id::new(sender)))
    }

    /// Gives `ana_notes.txt` to Ana if there is an Ana, and otherwise to a student `ana_notes`.
    fn decide(&mut self) {
        self.known.extend(self.hand_ins.iter().map(|hand_in| Id::new(&hand_in.sender)));
        for (name, item) in std::mem::take(&mut self.undecided) {
            let sender = plain::known_prefix(&name, &self.known).unwrap_or(plain::bare_name(&name));
            self.hand_ins.push(HandIn::plain_file(sender, &name, &item));
        }
    }
}
