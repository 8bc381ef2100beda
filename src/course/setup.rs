//! What was set: `assignment.toml`, the problems and the handouts.

use std::collections::HashSet;

use puzzledrop_connect::Link;
use puzzledrop_core::budget::Budget;
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{Finding, Text, to_string};
use puzzledrop_core::toml_file::{parse_toml_with_options, span_of};
use puzzledrop_files::{Folder, InputError, Item, RelPath};
use puzzledrop_grading::{Assignment, Parts, Scoring};
use puzzledrop_sites::ClassSettings;
use toml::Spanned;

use super::layout::{PROBLEMS, SETTINGS_FILE};
use super::schedule::WrittenSchedule;
use super::settings_file::AssignmentToml;
use super::{problems, programs, schedule, unused};
use crate::config::Settings;

pub struct Setup {
    pub assignment: Assignment,
    /// The settings from config.toml, overridden by those in assignment.toml.
    pub settings: Settings,
    pub class: ClassSettings,
    /// The assignment's page on a course site, or why that cannot be used.
    pub site: Option<Result<Link, InputError>>,
    pub early_feedback: bool,
    pub problem_files: HashSet<RelPath>,
    /// On the files among the problems and the cases that are neither.
    pub notes: Vec<String>,
}

impl Setup {
    pub fn read(folder: &Folder, settings: &Settings, budget: &Budget) -> Result<Self, InputError> {
        let item = folder.file(SETTINGS_FILE);
        let path = item.map_or_else(|| folder.path.join(SETTINGS_FILE), |item| item.path.clone());
        let bytes = item.map(Item::read).transpose().map_err(|unread| InputError::unread(&path, unread))?;
        let text = Text::verbatim(&to_string(bytes.unwrap_or_default()));
        let stop = |why: Finding| InputError::invalid(&path, &why, Some(&text));
        let mut settings = Settings { kind: None, ..settings.clone() };
        // Only the kinds that are marked part by part have options that change a mark.
        let kinds = Kind::all().filter(|kind| kind.about().parts.is_some());
        let mut written: AssignmentToml = parse_toml_with_options(&text, kinds, &mut settings.puzzles).map_err(stop)?;
        let schedule = schedule::read(WrittenSchedule {
            due: written.due.as_ref(),
            closes: written.closes.as_ref(),
            late_per_day: written.late_per_day.as_ref(),
            timezone: written.timezone.as_ref(),
            has_site: written.site.is_some(),
        });
        let (schedule, options, mut notes) = (schedule.map_err(stop)?, settings.job_options(), Vec::new());

        let (mut parts, problem_files) = problems::read(folder, &options, budget, &mut notes)?;
        written.apply_tables(&mut parts).map_err(stop)?;
        programs::add_staff_cases(&mut parts, folder, &options, budget, &mut notes)?;
        if parts.iter().all(|part| part.is_by_hand()) {
            let why = Finding::new("no-data", "the assignment has no problems")
                .hint("put their files in problems/, set `own = true` on one, or add a table [programs.NAME]");
            return Err(InputError::invalid(&folder.path.join(PROBLEMS), &why, None));
        }
        let site = written.site.as_ref().map(|page| link(page, &settings).map_err(stop));
        let credit = written.credit_for(&parts).map_err(stop)?;
        let AssignmentToml {
            title,
            column,
            partial_credit,
            conventions,
            show_expected,
            bonus,
            groups,
            early_feedback,
            ..
        } = written;
        let assignment = Assignment {
            title: title.unwrap_or_else(|| folder.name.to_owned()),
            handouts: unused::handouts(folder, &parts),
            parts: Parts::new(parts),
            scoring: Scoring { partial_credit, conventions, credit, show_expected, bonus },
            schedule,
            options,
        };
        Ok(Self {
            assignment,
            settings,
            class: ClassSettings { column, groups },
            site,
            early_feedback,
            problem_files,
            notes,
        })
    }
}

fn link(page: &Spanned<String>, settings: &Settings) -> Result<Link, Finding> {
    let refuse = |why: &str| Finding::new("bad-setting", why).at(span_of(page));
    let link = Link::find(page.get_ref(), &settings.sites).map_err(|why| refuse(why).hint("see docs/sites.md"))?;
    let token = link.account.token_file.canonicalize().unwrap_or_default();
    if [&settings.inbox, &settings.outbox]
        .iter()
        .any(|folder| folder.canonicalize().is_ok_and(|folder| token.starts_with(folder)))
    {
        return Err(refuse("this site's token lies in the inbox or the outbox, which others may read")
            .hint("move it beside config.toml"));
    }
    Ok(link)
}
