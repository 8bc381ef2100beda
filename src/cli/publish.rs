//! `publish`: grades and feedback go to the course site.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};
use puzzledrop_connect::publish::{Change, Publisher};
use puzzledrop_connect::{Ledger, Page};
use puzzledrop_core::text::{counted, printable};
use puzzledrop_grading::{Student, StudentStatus};

use super::assignment::{open, stopped};
use super::{Exit, Options, print, tell};
use crate::log::Logger;
use crate::pages::Feedback;

/// Show what would change on the course site, and send it after a yes; exit 1 if a grade is held or does not take
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  puzzledrop publish inbox/hw1\n  puzzledrop publish inbox/hw1 --yes")]
pub struct Args {
    /// An assignment's folder, whose assignment.toml has `site`
    dir: PathBuf,
    /// Send without asking
    #[arg(long)]
    yes: bool,
    /// Replace grades that a person gave on the site
    #[arg(long)]
    overwrite: bool,
    /// Where the marks are, if `grade` was given that
    #[arg(short, long, value_name = "OUTDIR")]
    output: Option<PathBuf>,
}

#[derive(Default)]
struct Tally {
    changed: usize,
    held: usize,
    failed: usize,
}

impl Tally {
    /// Prints each change. Returns whether one of them is a grade or feedback to send.
    fn show(&mut self, unit: &[&Student], changes: &[Change]) -> Result<bool> {
        let before = self.changed;
        for (student, change) in unit.iter().zip(changes) {
            match change {
                Change::None => continue,
                Change::Send(..) => self.changed += 1,
                Change::Held(_) => self.held += 1,
                Change::Failed(_) => self.failed += 1,
            }
            print(format!(
                "{}\n",
                printable(&format!("{}: {change}", format!("{} {}", student.id, student.name).trim_end()))
            ))?;
        }
        Ok(self.changed > before)
    }
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let (opened, budget, logger) = (
        open(&args.dir, args.output.as_deref(), options)?,
        puzzledrop_files::clock::budget(),
        Logger::new(options.verbosity()),
    );
    let graded = opened.grade(&budget, &|done, all| logger.students_graded(done, all));
    logger.finish();
    let ((_, course, book), cache) = (graded.map_err(stopped)?, opened.outbox.grading_cache(&opened.place()));
    let connection = course.connection.as_ref().context("assignment.toml has no `site`; import upload.csv instead")?;
    book.warnings.iter().for_each(|warning| tell(&format!("warning: {}", printable(&warning.message))));

    let feedback = |student: &Student| Page {
        html: Feedback::new(&book.assignment, student).page(&cache).0,
        text: Feedback::new(&book.assignment, student).text(),
    };
    let ledger =
        Ledger::open(&opened.outbox.ledger(&opened.place())).context("cannot open the record of what was published")?;
    let mut publisher = Publisher {
        connection,
        book: &book,
        ledger,
        page_of: &feedback,
        may_overwrite: args.overwrite,
        budget: &budget,
    };
    let (maximum, mut units, mut tally) = (publisher.maximum()?, publisher.units(), Tally::default());
    let waiting = book.count(StudentStatus::Review);
    options.remark(&format!(
        "Grades are out of {maximum}. Left alone: {} missing, {waiting} under review.",
        book.count(StudentStatus::Missing)
    ));
    if !args.yes {
        for unit in std::mem::take(&mut units) {
            units.extend(tally.show(&unit, &publisher.plan(&unit)?)?.then_some(unit));
        }
        if units.is_empty() || !is_confirmed(tally.changed)? {
            tell(if units.is_empty() {
                "There is nothing to send."
            } else {
                "Nothing was sent. To send it without a question, add --yes."
            });
            return Ok(Exit::when(tally.held == 0));
        }
        tally.changed = 0;
    }
    for unit in units {
        tally.show(&unit, &publisher.send(&unit).context("publishing stopped; run it again to go on")?)?;
    }
    options.remark(&format!("{} sent and read back, {} held, {} failed.", tally.changed, tally.held, tally.failed));
    Ok(Exit::when(tally.held + tally.failed == 0))
}

fn is_confirmed(changes: usize) -> Result<bool> {
    let mut answer = String::new();
    if io::stdin().is_terminal() {
        tell(&format!("Send {}? [y/N]", counted(changes, "change")));
        io::stdin().read_line(&mut answer)?;
    }
    Ok(matches!(&*answer.trim().to_lowercase(), "y" | "yes"))
}
