//! An assignment's folder, read into what grading takes. Whatever is wrong in it stops the grading, with its line.

pub mod layout;
pub mod overrides;
mod problems;
mod programs;
mod schedule;
mod settings_file;
mod setup;
#[cfg(test)]
mod tests;
mod unused;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use puzzledrop_connect::{Connection, Link, SiteError, Store};
use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::Finding;
use puzzledrop_files::{Folder, Inbox, InputError, Item, ReadError, RelPath};
use puzzledrop_grading::{
    Assignment, Cache, Class, Decision, Gradebook, GradingError, History, Origin, Resources, Submission, SubmittedFile,
    Warning,
};
use puzzledrop_runner::sandbox::Sandbox;
use puzzledrop_sites::Download;

pub use self::setup::Setup;
use crate::config::Settings;

pub struct Course {
    pub class: Class,
    pub decisions: Vec<Decision>,
    pub download: Download,
    pub connection: Option<Connection>,
    settings: Settings,
    settings_path: RelPath,
}

/// Too large to guess, and small enough for any reader of TOML or JSON.
pub fn secret_seed() -> u64 {
    RandomState::new().hash_one(0) >> 11
}

fn model(folder: &Folder) -> Option<Submission> {
    let top = folder.path.join(layout::MODEL);
    let file = |item: &Item| {
        let name = item.path.strip(&top).unwrap_or_default().to_string();
        SubmittedFile::new(item, name.clone(), name)
    };
    let files: Vec<SubmittedFile> = folder.below(layout::MODEL).filter(|item| !item.is_folder()).map(file).collect();
    (!files.is_empty()).then(|| Submission { files, ..Submission::default() })
}

impl Course {
    /// The class is that of the folder, whatever site the assignment names.
    pub fn read(folder: &Folder, setup: Setup, history: &History, budget: &Budget) -> Result<Self, InputError> {
        let Setup { assignment, settings, class, notes, .. } = setup;
        let read = puzzledrop_sites::read_class(folder, assignment.into(), &class, history, budget)?;
        Self::of_class(folder, read, settings, notes)
    }

    /// The class is that of the site, if the assignment names one. Its files are kept in the folder `store`.
    pub fn open(
        folder: &Folder,
        mut setup: Setup,
        history: &History,
        connect: &dyn Fn(&Link) -> Result<Connection, SiteError>,
        store: PathBuf,
        budget: &Budget,
    ) -> Result<Self, InputError> {
        let Some(link) = setup.site.take().transpose()? else { return Self::read(folder, setup, history, budget) };
        let Setup { mut assignment, settings, mut notes, early_feedback, .. } = setup;
        let stop = |why: SiteError| {
            InputError::invalid(&folder.path.join(layout::SETTINGS_FILE), &Finding::new("site-failed", why.0), None)
        };
        let connection = connect(&link).map_err(stop)?;
        notes.extend(connection.complete(&mut assignment.schedule));
        let store = Store { folder: Inbox::new(store, settings.read_rules()), most_file_bytes: settings.file_bytes() };
        let submissions = connection.submissions(&assignment.schedule, &store, budget).map_err(stop)?;
        let (mut class, download) =
            puzzledrop_sites::complete_class(folder, assignment.into(), submissions, history, budget)?;
        let hidden = connection.roll.hides_comments.filter(|_| early_feedback);
        class.warnings.extend(hidden.map(|why| Warning::notice(format!("Students cannot see early feedback: {why}."))));
        let has_own_work = folder.file(layout::SUBMISSIONS_ZIP).is_some()
            || folder.below(layout::SUBMISSIONS).any(|item| !item.is_folder());
        class.warnings.extend(has_own_work.then(|| {
            Warning::notice("The submissions in the folder are not used, since the class comes from `site`.")
        }));
        Ok(Self { connection: Some(connection), ..Self::of_class(folder, (class, download), settings, notes)? })
    }

    fn of_class(
        folder: &Folder,
        (mut class, download): (Class, Download),
        settings: Settings,
        notes: Vec<String>,
    ) -> Result<Self, InputError> {
        class.model = model(folder);
        class.notes.extend(notes);
        class.warnings.extend(unused::warnings(folder));
        let (decisions, settings_path) =
            (overrides::read(folder, &mut class)?, folder.path.join(layout::SETTINGS_FILE));
        Ok(Self { class, decisions, download, connection: None, settings, settings_path })
    }

    /// The same course with only these submissions, for early feedback. Nothing of the staff's is in it.
    pub fn rehearsal(&self, mut assignment: Assignment, is_wanted: impl Fn(&Submission) -> bool) -> Self {
        assignment.parts.make_rehearsal();
        let own_work = |student: &Submission| {
            let files = student.files.iter().filter(|file| file.origin != Origin::Mended).cloned().collect();
            Submission { key: student.key.clone(), id: student.id.clone(), files, ..Submission::default() }
        };
        let submissions = self.class.submissions.iter().filter(|student| is_wanted(student)).map(own_work).collect();
        let class =
            Class { assignment: assignment.into(), submissions, model: None, notes: Vec::new(), warnings: Vec::new() };
        let (settings, settings_path) = (self.settings.clone(), self.settings_path.clone());
        Self { class, decisions: Vec::new(), download: Download::default(), connection: None, settings, settings_path }
    }

    /// No program sees the `private` folders, the inbox or the outbox.
    pub fn sandbox(&self, private: &[&Path], budget: &Budget) -> Result<Sandbox, Finding> {
        Sandbox::open(
            &self.settings.programs,
            &[private, &[&self.settings.inbox, &self.settings.outbox]].concat(),
            budget,
        )
    }

    pub fn grade(
        &self,
        history: &History,
        cache: &dyn Cache,
        private: &[&Path],
        budget: &Budget,
        on_progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Gradebook, InputError> {
        let (settings, stop) = (&self.settings, |why| InputError::invalid(&self.settings_path, &why, None));
        let sandbox = self.class.assignment.parts.programs().next().map(|_| self.sandbox(private, budget));
        budget.check().map_err(ReadError::from)?;
        let sandbox = sandbox.transpose().map_err(stop)?;
        let resources = Resources {
            cache,
            sandbox: sandbox.as_ref(),
            budget,
            fresh_seed: secret_seed(),
            workers: settings.workers(),
            answer_bytes: settings.file_bytes(),
            patience: settings.rescan(),
            on_progress,
        };
        puzzledrop_grading::grade(&self.class, &self.decisions, history, &resources).map_err(|error| match error {
            GradingError::Unsettled(unread) => unread.into(),
            GradingError::MissingTool(tool) => stop(
                Finding::new("missing-tool", format!("a program needs `{tool}`, which is not installed"))
                    .hint("install it, or add its folder to `programs.paths` in config.toml"),
            ),
        })
    }
}
