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
use std::path::Path;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::Finding;
use puzzledrop_files::{Folder, InputError, Item, ReadError, RelPath};
use puzzledrop_grading::{
    Cache, Class, Decision, Gradebook, GradingError, History, Resources, Submission, SubmittedFile,
};
use puzzledrop_runner::sandbox::Sandbox;
use puzzledrop_sites::Download;

pub use self::setup::Setup;
use crate::config::Settings;

pub struct Course {
    pub class: Class,
    pub decisions: Vec<Decision>,
    pub download: Download,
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
    pub fn read(folder: &Folder, setup: Setup, history: &History, budget: &Budget) -> Result<Self, InputError> {
        let Setup { assignment, settings, class, notes, .. } = setup;
        let (mut class, download) = puzzledrop_sites::read_class(folder, assignment.into(), &class, history, budget)?;
        class.model = model(folder);
        class.notes.extend(notes);
        class.warnings.extend(unused::warnings(folder));
        let decisions = overrides::read(folder, &mut class)?;
        Ok(Self { class, decisions, download, settings, settings_path: folder.path.join(layout::SETTINGS_FILE) })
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
