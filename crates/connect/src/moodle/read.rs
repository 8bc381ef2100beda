//! The class of a Moodle assignment.

use std::collections::HashMap;

use puzzledrop_core::budget::Budget;
use puzzledrop_grading::SubmissionDoubt;

use super::Moodle;
use super::replies::{Dates, Flags, Participant, Submission, time};
use crate::client::{Form, form};
use crate::site::{Entry, Result, Roll, Work};

const DEFAULT_TEAM: &str = "Default group";

impl Moodle {
    pub(super) fn read_roll(&self, budget: &Budget) -> Result<Roll> {
        let (assignment, has_teams) = (&self.assignment, self.assignment.teamsubmission == 1);
        let fields = form([("assignid", &assignment.id), ("groupid", &0), ("filter", &""), ("onlyids", &1)]);
        let participants: Vec<Participant> = self.api.get("mod_assign_list_participants", fields, "", budget)?;
        let flags: Vec<Flags> = self.list("mod_assign_get_user_flags", "userflags", Form::new(), budget)?;
        let rows: Vec<Submission> = self.list("mod_assign_get_submissions", "submissions", Form::new(), budget)?;
        // A team's row has no user, and its members' own rows are empty.
        let rows = rows.iter().filter(|row| (row.userid == 0) == has_teams);
        let rows: HashMap<u64, &Submission> =
            rows.map(|row| (if has_teams { row.groupid } else { row.userid }, row)).collect();
        let without_team = participants.iter().filter(|student| student.groupid.unwrap_or(0) == 0).count();

        let mut entries = Vec::new();
        for student in &participants {
            let owner = if has_teams { student.groupid.unwrap_or(0) } else { student.id };
            let (work, doubt) = self.work_in(rows.get(&owner).copied(), student, budget)?;
            let is_shared_by_chance = has_teams && owner == 0 && without_team > 1 && work.is_some();
            let doubt = doubt.or(is_shared_by_chance.then(|| SubmissionDoubt::Namesakes(DEFAULT_TEAM.to_owned())));
            let mut entry = Entry {
                work,
                doubt,
                team: student.groupname.clone().filter(|_| has_teams && owner != 0),
                ..self.identity(student)?
            };
            if entry.work.is_some() {
                let extension =
                    flags.iter().find(|flags| flags.userid == student.id).map_or(0, |flags| flags.extensionduedate);
                let own = self.dates_of(student.id, budget)?;
                // A student whose deadline has been lifted can never be late.
                let due = if extension > 0 {
                    extension
                } else if own.duedate == 0 {
                    i64::from(i32::MAX)
                } else {
                    own.duedate
                };
                entry.due = time(due).filter(|_| extension > 0 || own.duedate != assignment.duedate);
                entry.closes = time(if own.cutoffdate == 0 { due } else { own.cutoffdate })
                    .filter(|_| own.cutoffdate != assignment.cutoffdate);
            }
            entries.push(entry);
        }
        let maximum = match assignment.grade {
            _ if self.has_advanced_grading => Err("the assignment is graded with Moodle's own rubric or marking guide"),
            points if points > 0.0 => Ok(points),
            _ => Err("the assignment is not graded in points"),
        };
        Ok(Roll {
            entries,
            due: time(assignment.duedate),
            closes: time(assignment.cutoffdate),
            maximum,
            takes_off_for_lateness: false,
            grades_whole_teams: false,
            hides_comments: None,
        })
    }

    /// Blind marking hides names from us, but not user numbers, so we must.
    fn identity(&self, student: &Participant) -> Result<Entry> {
        if self.assignment.blindmarking == 0 || self.assignment.revealidentities == 1 {
            return Ok(Entry {
                user: student.id,
                id: student.id.to_string(),
                name: student.fullname.clone(),
                ..Entry::default()
            });
        }
        let number = student
            .recordid
            .filter(|&number| number > 0)
            .ok_or_else(|| self.api.0.error("marking is blind, but a student has no participant number"))?;
        Ok(Entry { user: student.id, id: format!("participant-{number}"), ..Entry::default() })
    }

    fn work_in(
        &self,
        row: Option<&Submission>,
        student: &Participant,
        budget: &Budget,
    ) -> Result<(Option<Work>, Option<SubmissionDoubt>)> {
        match row {
            Some(row) if row.is_submitted() => Ok((row.work(), None)),
            // Saving a grade may have opened a new attempt, and the work is then in the one before.
            Some(row) if row.attemptnumber > 0 => {
                let earlier = self
                    .status(student.id, budget)?
                    .previousattempts
                    .into_iter()
                    .filter_map(|attempt| attempt.submission);
                let latest = earlier.filter(Submission::is_submitted).max_by_key(|submission| submission.attemptnumber);
                Ok((latest.and_then(|submission| submission.work()), None))
            }
            Some(row) if row.status == "draft" => Ok((row.work(), row.work().map(|_| SubmissionDoubt::Draft))),
            None if student.submitted => {
                Err(self.api.0.error("its list of submissions lacks one that its list of students has"))
            }
            _ => Ok((None, None)),
        }
    }

    fn dates_of(&self, user: u64, budget: &Budget) -> Result<Dates> {
        if let Some(&known) = self.dates.lock().get(&user) {
            return Ok(known);
        }
        let dates = self.api.get(
            "mod_assign_get_participant",
            form([("assignid", &self.assignment.id), ("userid", &user)]),
            "",
            budget,
        )?;
        self.dates.lock().insert(user, dates);
        Ok(dates)
    }
}
