//! An assignment's folder together with the place of its results.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use puzzledrop_connect::{Connection, Link, SiteError};
use puzzledrop_core::budget::Budget;
use puzzledrop_files::platform::shown;
use puzzledrop_files::{Folder, Inbox, InputError, Listing, RelPath};
use puzzledrop_grading::{Gradebook, History};

use super::refuse_nesting;
use crate::config::Settings;
use crate::course::layout::{SETTINGS_FILE, is_assignment, names_a_site};
use crate::course::{Course, Setup};
use crate::outbox::{Outbox, mirror};

const RETRIES: usize = 5;
const RETRY_PAUSE: Duration = Duration::from_millis(50);

/// It takes no lock and publishes nothing, so it works beside a daemon.
pub struct Opened {
    pub settings: Settings,
    pub inbox: Inbox,
    pub outbox: Outbox,
    /// Of the assignment, in the inbox.
    pub path: RelPath,
    pub name: String,
    /// A site is read once, however often the folder is.
    connection: Mutex<Option<(Link, Connection)>>,
}

impl Opened {
    /// Without an `output`, the results are in the outbox under the folder's name.
    pub fn new(dir: &Path, output: Option<PathBuf>, settings: Settings) -> Result<Self> {
        let whole = dir.canonicalize().with_context(|| format!("cannot open {}", shown(dir)))?;
        let is_connected = std::fs::read(whole.join(SETTINGS_FILE)).is_ok_and(names_a_site);
        if !is_connected
            && !is_assignment(|name, is_folder| {
                whole.join(name).symlink_metadata().is_ok_and(|found| found.is_file() != is_folder)
            })
        {
            bail!(
                "{} is no assignment: it needs submissions/ or submissions.zip, and problems/ or assignment.toml",
                shown(dir)
            );
        }
        if output.is_none() && settings.inbox.is_dir() {
            refuse_nesting(&settings.inbox, &settings.outbox)?;
        }
        // Results mirror the paths below the folder that is read, so reading the parent puts them under the folder's name.
        let input = whole.parent().filter(|_| output.is_none()).unwrap_or(&whole);
        let output = output.unwrap_or(settings.outbox.clone());
        refuse_nesting(dir, &output)?;
        Ok(Self {
            inbox: Inbox::new(input.to_owned(), settings.read_rules()),
            outbox: Outbox::new(output),
            path: RelPath::below(input, &whole).unwrap_or_default(),
            name: whole.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            settings,
            connection: Mutex::default(),
        })
    }

    /// Takes the daemon's results in place of `grade`'s, if it has some for a folder deeper in the inbox.
    pub fn preferring_the_daemons(self) -> Self {
        let inbox = self.settings.inbox.canonicalize().unwrap_or_default();
        match RelPath::below(&inbox, &self.folder()).filter(|path| self.outbox.has_grades_sheet(&mirror(path))) {
            Some(path) => Self { inbox: Inbox::new(inbox, self.settings.read_rules()), path, ..self },
            None => self,
        }
    }

    pub fn folder(&self) -> PathBuf {
        self.path.on_disk(self.inbox.root())
    }

    pub fn place(&self) -> RelPath {
        mirror(&self.path)
    }

    pub fn scan(&self) -> Listing {
        self.inbox.scan(&self.path)
    }

    pub fn course(&self, listing: &Listing, budget: &Budget) -> Result<(Course, History), InputError> {
        let items = self.inbox.items(listing);
        let folder = Folder { path: &self.path, name: &self.name, items: &items };
        let setup = Setup::read(&folder, &self.settings, budget)?;
        // Without their folder, only a site's files cannot be kept, and that is reported then.
        _ = std::fs::create_dir_all(self.outbox.root()).map(|()| self.outbox.make_private(&self.place()));
        let connect = |link: &Link| {
            let mut known = self.connection.lock();
            match known.as_ref().filter(|(known, _)| known == link) {
                Some((_, connection)) => Ok(connection.clone()),
                None => Ok(known.insert((link.clone(), Connection::read(link.open(budget)?, budget)?)).1.clone()),
            }
        };
        let source = self.outbox.source_id(&self.folder());
        let (course, history) = course_and_history(&folder, setup, &self.outbox, &source, &connect, budget)?;
        Ok((course, history.unwrap_or_default()))
    }

    /// It shares the cache of the results, so work that has been judged once is not judged again.
    pub fn grade(
        &self,
        budget: &Budget,
        on_progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<(Listing, Course, Gradebook), InputError> {
        let once = || {
            let listing = self.scan();
            let (course, history) = self.course(&listing, budget)?;
            let book = course.grade(
                &history,
                &self.outbox.grading_cache(&self.place()),
                &[&self.folder(), self.outbox.root()],
                budget,
                on_progress,
            )?;
            Ok((listing, course, book))
        };
        // Another grader, or another command, may be writing a file this very moment.
        for _ in 0..RETRIES {
            match once() {
                Err(InputError::Unsettled(_)) => std::thread::sleep(RETRY_PAUSE),
                settled => return settled,
            }
        }
        once()
    }
}

/// There is no history where the results in the outbox are those of another class.
pub(super) fn course_and_history(
    folder: &Folder,
    setup: Setup,
    outbox: &Outbox,
    source: &str,
    connect: &dyn Fn(&Link) -> Result<Connection, SiteError>,
    budget: &Budget,
) -> Result<(Course, Option<History>), InputError> {
    let place = mirror(folder.path);
    let history = outbox.history(&place)?;
    let course = Course::open(folder, setup, &history, connect, outbox.fetched_files(&place), budget)?;
    let is_another_class = history.is_of_another_class(&course.class, outbox.has_other_source(&place, source));
    Ok((course, Some(history).filter(|_| !is_another_class)))
}
