//! Sorting what was handed in by student: folders, single files, zips and bulk downloads.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::DateTime;

use super::id::{Id, is_number};
use super::names::{self, Label};
use super::policy::Deadlines;
use super::roster::Roster;
use super::{Assignment, Folder, GradingError, PreviousGrades, SUBMISSIONS, SUBMISSIONS_ZIP};
use crate::core::budget::Budget;
use crate::core::job::OtherFile;
use crate::core::job::pairing::stem;
use crate::core::text::{Finding, counted, to_string};
use crate::inbox::{Item, ReadError, RelPath};

/// What one student handed in, which may be nothing.
pub struct Submission {
    pub key: Id,
    pub id: String,
    pub name: String,
    pub is_on_roster: bool,
    pub notes: Vec<String>,
    /// Each of these holds up every mark.
    pub doubts: Vec<SubmissionDoubt>,
    /// Archives among them have not been opened yet.
    pub files: Vec<SubmittedFile>,
    pub group: Option<String>,
    /// When the work that counts was handed in.
    pub time: SubmissionTime,
    pub is_excused_on_site: bool,
    /// The names in the download of the work that counts.
    pub labels: Vec<Label>,
    pub has_mended_files: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SubmissionTime {
    Unknown,
    At(DateTime),
    LateByUnknownTime,
}

/// How a file ranks among the student's others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The grader put it in `mended/`.
    Mended,
    Current,
    /// From an earlier upload, where uploads add up. A higher number is older.
    Superseded(usize),
    /// It counts for nothing, but a problem that only it answers goes to review.
    EarlierAttempt,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    File,
    /// The course site's note of an attempt.
    Receipt,
    /// What the student typed into the site's form, taken from the receipt that `item` is.
    TypedText(String),
    /// What the student typed into the site's form, saved as an HTML page. It may be only a link.
    TypedPage,
}

/// Why it is not certain what a student handed in.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SubmissionDoubt {
    #[error("the dates of the attempts cannot be read")]
    UnknownLatestAttempt,
}

pub struct SubmittedFile {
    pub item: Item,
    /// The student's own name for it, with no trace of the download around it.
    pub name: String,
    /// The name as it is compared with the problems' names.
    pub matched_name: String,
    pub origin: Origin,
    pub content: Content,
    label: Label,
}

impl SubmittedFile {
    fn new(item: Item, name: String, label: Label, assignment: &Assignment) -> Self {
        let content = match (label.is_receipt, label.is_text_entry) {
            (true, _) => Content::Receipt,
            (_, true) => Content::TypedPage,
            _ => Content::File,
        };
        let matched_name = assignment.matched_name(&label.rest, label.is_canvas);
        Self { item, name, matched_name, origin: Origin::Current, content, label }
    }
}

pub struct Submissions {
    /// Sorted by id, with everybody on the roster.
    pub submissions: Vec<Submission>,
    /// Notes on the files that belong to no student.
    pub notes: Vec<String>,
}

/// Something at the top of `submissions/` or of a bulk download, and all that is in it.
type Group = (String, Vec<(Vec<String>, Item)>);

struct Gatherer<'g> {
    folder: &'g Folder<'g>,
    assignment: &'g Assignment,
    known: HashSet<Id>,
    /// Whether a roster or an earlier grading tells us who is in the class.
    knows_the_class: bool,
    budget: &'g Budget,
    files: Vec<SubmittedFile>,
    /// Plain files whose owner can be told only once all other ids are known.
    undecided: Vec<(String, Item)>,
    notes: Vec<String>,
}

pub fn gather(
    folder: &Folder,
    assignment: &Assignment,
    roster: Option<&Roster>,
    _deadlines: &Deadlines,
    earlier: &PreviousGrades,
    budget: &Budget,
) -> Result<Submissions, GradingError> {
    let members = || roster.into_iter().flat_map(|roster| roster.members.keys().cloned());
    let mut gatherer = Gatherer {
        folder,
        assignment,
        known: members().collect(),
        knows_the_class: roster.is_some() || earlier.has_marks(),
        budget,
        files: vec![],
        undecided: vec![],
        notes: vec![],
    };
    if let Some(zip) = folder.file(SUBMISSIONS_ZIP) {
        let entries = folder.inbox.open_archive(zip).map_err(|unread| GradingError::unread(&zip.path, unread))?;
        gatherer.sort(&zip.path, entries, earlier)?;
    }
    gatherer.sort(&folder.path.join(SUBMISSIONS), folder.below(SUBMISSIONS).cloned().collect(), earlier)?;
    gatherer.decide();

    let mut by_student: BTreeMap<Id, Vec<SubmittedFile>> = members().map(|id| (id, vec![])).collect();
    for file in gatherer.files {
        by_student.entry(Id::new(&file.label.id)).or_default().push(file);
    }
    let submissions = by_student.into_iter().map(|(key, files)| Submission::new(key, files, roster)).collect();
    Ok(Submissions { submissions, notes: gatherer.notes })
}

fn groups(root: &RelPath, items: Vec<Item>) -> Result<Vec<Group>, GradingError> {
    let mut groups: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for item in items {
        let below = item.path.strip(root).unwrap_or_default().to_string();
        let mut names: Vec<String> = below.split('/').filter(|name| !name.is_empty()).map(str::to_owned).collect();
        match (names.is_empty(), item.refusal()) {
            (true, Some(why)) => return Err(GradingError::stopped(root, why, None)),
            (true, None) => {}
            (false, _) => groups.entry(names.remove(0)).or_default().push((names, item)),
        }
    }
    Ok(groups.into_iter().collect())
}

impl Gatherer<'_> {
    fn sort(&mut self, root: &RelPath, items: Vec<Item>, earlier: &PreviousGrades) -> Result<(), GradingError> {
        self.budget.check().map_err(|late| GradingError::Unsettled(late.into()))?;
        let groups = groups(root, items)?;
        self.read_receipts(&groups);
        let has_site_names = groups.iter().any(|(top, _)| Label::of_site(top, &self.known).is_some());
        let is_alone = groups.len() == 1 && root.is_archive();
        for (top, members) in groups {
            let is_file = matches!(&members[..], [(rest, item)] if rest.is_empty() && !item.is_folder());
            if let Some(label) = Label::of_site(&top, &self.known) {
                self.add(&label, members);
            } else if is_file && top.eq_ignore_ascii_case("index.html") && has_site_names {
                self.notes.push(format!("{} is the download's own list, and nobody's.", members[0].1.path));
            } else if is_file && members[0].1.refusal().is_none() {
                let item = members.into_iter().map(|(_, item)| item).next();
                item.map_or(Ok(()), |item| self.sort_file(top, item, earlier))?;
            } else if self.is_wrapper(&top, &members, is_alone) {
                let inner = members[0].1.path.steps().find(|step| step.is_directly_in(root));
                self.sort(&inner.unwrap_or_default(), members.into_iter().map(|(_, item)| item).collect(), earlier)?;
            } else if is_file && top.contains('.') {
                self.undecided.extend(members.into_iter().map(|(_, item)| (top.clone(), item)));
            } else {
                self.add(&Label::plain(&top, ""), members);
            }
        }
        Ok(())
    }

    /// A folder around the students' own: a download that was unpacked, or zipped with its folder.
    fn is_wrapper(&self, top: &str, members: &[(Vec<String>, Item)], is_alone_in_zip: bool) -> bool {
        let inner: HashSet<(&str, bool)> = members
            .iter()
            .filter_map(|(names, item)| {
                Some((names.first()?.as_str(), names.len() > 1 || item.is_folder() || item.is_archive()))
            })
            .collect();
        // A folder or a zip that is not named for a problem, or a file with something before a problem's name.
        let owners = inner.iter().filter_map(|&(name, holds_files)| match self.before_problem(name) {
            None if holds_files && self.assignment.problems.named(stem(name), |_, _| true).is_empty() => {
                Some(self.known_prefix(name).unwrap_or(name))
            }
            id => id,
        });
        let (known, others): (HashSet<&str>, HashSet<&str>) = owners.partition(|id| self.known.contains(&Id::new(id)));
        let is_named_so = [SUBMISSIONS, self.folder.name].iter().any(|name| top.eq_ignore_ascii_case(name));
        let is_class = known.len() >= 2 || (is_alone_in_zip && (is_named_so || known.len() == 1 || others.len() >= 2));
        !self.known.contains(&Id::new(top))
            && (is_class || self.bear_site_names(inner.into_iter().map(|(name, _)| name)))
    }

    fn bear_site_names<'n>(&self, names: impl Iterator<Item = &'n str>) -> bool {
        let names = names.filter(|name| !name.eq_ignore_ascii_case("index.html"));
        let (with, without): (Vec<_>, Vec<_>) = names.partition(|name| Label::of_site(name, &self.known).is_some());
        with.len() > without.len()
    }

    /// A file with a plain name: one student's, or a bulk download.
    fn sort_file(&mut self, name: String, item: Item, earlier: &PreviousGrades) -> Result<(), GradingError> {
        let is_somebodys = self.known_prefix(&name).is_some() || prefixes(&name).any(|id| earlier.knows(&Id::new(id)));
        let opened = match OtherFile::of(&name) {
            _ if item.is_archive() && self.known_prefix(&name).is_none() => self.folder.inbox.open_archive(&item),
            Some(OtherFile::Archive) => {
                Err(ReadError::Refused(Finding::new("bad-archive", "only zips are opened").mend("make it a zip")))
            }
            _ => Ok(Vec::new()),
        };
        let is_named_bulk = name.eq_ignore_ascii_case(SUBMISSIONS_ZIP);
        match opened {
            Ok(entries) => {
                let names: Vec<String> = entries
                    .iter()
                    .filter(|entry| !entry.is_folder())
                    .filter_map(|entry| Some(entry.path.strip(&item.path)?.to_string()))
                    .collect();
                let at_depth = |depth: usize| {
                    self.bear_site_names(names.iter().map(|name| name.split('/').nth(depth).unwrap_or_default()))
                };
                if is_named_bulk || at_depth(0) || at_depth(1) {
                    return self.sort(&item.path, entries, earlier);
                }
            }
            Err(ReadError::Refused(why)) if is_named_bulk || (self.knows_the_class && !is_somebodys) => {
                let message =
                    format!("{}. It is named for no known student, so it may be the whole class's", why.message);
                return Err(GradingError::stopped(&item.path, &Finding { message, ..why }, None));
            }
            Err(ReadError::Refused(_)) => {}
            Err(unsettled) => return Err(GradingError::Unsettled(unsettled)),
        }
        match self.known_prefix(&name).or_else(|| self.before_problem(&name)) {
            Some(id) => self.add_plain(id, &name, item),
            None => self.undecided.push((name, item)),
        }
        Ok(())
    }

    /// The longest known id that starts the name, and is all of it or followed by `_` or `.`.
    fn known_prefix<'n>(&self, name: &'n str) -> Option<&'n str> {
        prefixes(name).find(|id| self.known.contains(&Id::new(id)))
    }

    fn before_problem<'n>(&self, name: &'n str) -> Option<&'n str> {
        let problems = |from: usize| self.assignment.problems.named(stem(&name[from..]), |_, _| true);
        let whole = problems(0);
        let last_cut =
            name.rmatch_indices(['_', '-', ' ', '.']).find(|&(at, _)| !whole.is_empty() && problems(at + 1) == whole);
        last_cut.map(|(at, _)| name[..at].trim_end_matches(['_', '-', ' '])).filter(|id| !id.is_empty())
    }

    /// `ana_notes.txt` is Ana's, if there is an Ana.
    fn decide(&mut self) {
        self.known.extend(self.files.iter().map(|file| Id::new(&file.label.id)));
        for (name, item) in std::mem::take(&mut self.undecided) {
            let stem = stem(name.strip_suffix(".gz").unwrap_or(&name));
            // A browser saves a second copy as `ana (1).zip`.
            let is_copy = |(_, number): &(&str, &str)| number.strip_suffix(')').is_some_and(is_number);
            let id =
                self.known_prefix(&name).unwrap_or(stem.rsplit_once(" (").filter(is_copy).map_or(stem, |(id, _)| id));
            self.add_plain(id, &name, item);
        }
    }

    fn add_plain(&mut self, id: &str, name: &str, item: Item) {
        // The id is no part of the name that is matched with problems.
        let label = Label::plain(id, name[id.len()..].trim_start_matches(['_', '-', ' ']));
        self.files.push(SubmittedFile::new(item, name.to_owned(), label, self.assignment));
    }

    fn add(&mut self, label: &Label, members: Vec<(Vec<String>, Item)>) {
        for (names, item) in members {
            let own = [label.rest.clone()]
                .into_iter()
                .chain(names)
                .filter(|name| !name.is_empty())
                .collect::<Vec<_>>()
                .join("/");
            self.files.push(SubmittedFile::new(
                item,
                own.clone(),
                Label { rest: own, ..label.clone() },
                self.assignment,
            ));
        }
    }

    /// Only a receipt shows where an id with `_` in it begins.
    fn read_receipts(&mut self, groups: &[Group]) {
        for (top, members) in groups {
            if Label::of_site(top, &self.known).is_some_and(|label| label.is_receipt) {
                self.known.extend(receipt(&members[0].1).map(|(_, id)| Id::new(&id)));
            }
        }
    }
}

/// Longest first.
fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once(name).chain(name.rmatch_indices(['_', '.']).map(|(at, _)| &name[..at]))
}

fn receipt(item: &Item) -> Option<(String, String)> {
    let text = to_string(Some(item).filter(|item| item.size < 1 << 20)?.read().ok()?);
    names::on_receipt(&text).map(|(name, id)| (name.to_owned(), id.to_owned()))
}

impl Submission {
    fn new(key: Id, mut files: Vec<SubmittedFile>, roster: Option<&Roster>) -> Self {
        let member = roster.and_then(|roster| roster.members.get(&key));
        let id =
            member.map(|member| &member.id).or(files.first().map(|file| &file.label.id)).cloned().unwrap_or_default();
        let on_receipt =
            || files.iter().filter(|file| file.label.is_receipt).find_map(|file| Some(receipt(&file.item)?.0));
        let in_label = || files.iter().find_map(|file| file.label.name.clone());
        let name = member
            .map(|member| member.name.clone())
            .filter(|name| !name.is_empty())
            .or_else(in_label)
            .or_else(on_receipt)
            .unwrap_or_default();

        let attempts: HashSet<String> = files.iter().filter_map(|file| file.label.attempt.clone()).collect();
        let is_latest_known =
            attempts.len() < 2 || !attempts.iter().any(|attempt| attempt.starts_with(names::UNKNOWN_TIME));
        let latest = attempts.iter().max();
        files.retain(|file| {
            !file.item.is_folder() && (file.label.attempt.is_none() || file.label.attempt.as_ref() == latest)
        });
        let late = files.iter().any(|file| file.label.is_late).then(|| "late".to_owned());
        let repeated =
            (attempts.len() > 1).then(|| format!("the latest of {} counts", counted(attempts.len(), "attempt")));
        Self {
            key,
            id,
            name,
            is_on_roster: member.is_some(),
            doubts: (!is_latest_known).then_some(SubmissionDoubt::UnknownLatestAttempt).into_iter().collect(),
            group: None,
            time: if late.is_some() { SubmissionTime::LateByUnknownTime } else { SubmissionTime::Unknown },
            is_excused_on_site: false,
            labels: files.iter().map(|file| file.label.clone()).collect(),
            has_mended_files: false,
            notes: late.into_iter().chain(repeated).collect(),
            files,
        }
    }
}
