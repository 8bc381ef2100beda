//! The difference between a gradebook and the site, and sending it. A person's grade is never part of it.

use std::collections::BTreeMap;
use std::fmt;

use puzzledrop_core::budget::Budget;
use puzzledrop_grading::{Gradebook, Points, Student};

use crate::class::Connection;
use crate::ledger::{Ledger, Line};
use crate::site::{Entry, Page, Result, SiteError, Standing};

/// Sites keep two decimals or more.
const TOLERANCE: f64 = 0.005;

pub struct Publisher<'p> {
    pub connection: &'p Connection,
    pub book: &'p Gradebook,
    pub ledger: Ledger,
    pub page_of: &'p dyn Fn(&Student) -> Page,
    pub may_overwrite: bool,
    pub budget: &'p Budget,
}

/// What is to become of one student's grade, or what became of it.
pub enum Change {
    None,
    /// The grade that is there, and ours. Where they are the same, only the feedback is new.
    Send(Option<f64>, f64),
    Held(String),
    Failed(String),
}

/// One student, as the site has them at this moment.
struct Member<'p> {
    student: &'p Student,
    entry: &'p Entry,
    /// On the site's scale. `None` for a student who is missing, excused or under review.
    grade: Option<f64>,
    page: Page,
    standing: Standing,
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() < TOLERANCE
}

impl<'p> Publisher<'p> {
    /// The students who have a grade to send or were sent one, with those whom the site would give the same.
    pub fn units(&self) -> Vec<Vec<&'p Student>> {
        let mut units: BTreeMap<(Option<&String>, Option<usize>), Vec<&Student>> = BTreeMap::new();
        for (position, student) in self.book.students.iter().enumerate() {
            let team = student.group.as_ref().filter(|_| self.connection.roll.grades_whole_teams);
            units.entry((team, team.is_none().then_some(position))).or_default().push(student);
        }
        units
            .into_values()
            .filter(|unit| {
                unit.iter().any(|student| student.uploadable().is_some() || !self.ledger.of(&student.id).is_empty())
            })
            .collect()
    }

    pub fn maximum(&self) -> Result<Points> {
        let points = self.connection.roll.maximum.and_then(Points::try_from);
        points.map_err(|why| SiteError(format!("nothing can be published, since {why}")))
    }

    /// It writes nothing.
    pub fn plan(&self, unit: &[&'p Student]) -> Result<Vec<Change>> {
        Ok(self.changes(&self.look(unit)?))
    }

    /// Looks at the site, sends what may be sent, and reads it back.
    pub fn send(&mut self, unit: &[&'p Student]) -> Result<Vec<Change>> {
        let members = self.look(unit)?;
        let mut changes = self.changes(&members);
        // One member's grade may set the whole team's, so all are recorded before any is sent.
        for (member, change) in members.iter().zip(&changes) {
            if let Change::Send(_, grade) = *change {
                self.record(member, grade, None)?;
            }
        }
        for (member, change) in members.iter().zip(&mut changes) {
            let Change::Send(_, grade) = *change else { continue };
            let page = (!self.has_page(member, &member.standing)).then_some(&member.page);
            let sent = self.connection.site.send(member.entry, grade, page, self.budget);
            // A request whose reply was lost may have done its work all the same.
            let now = self.connection.site.standing(member.entry, self.budget)?;
            let has_grade = now.grade.is_some_and(|now| is_same(now, grade));
            if has_grade && (self.has_page(member, &now) || (now.pages.is_none() && sent.is_ok())) {
                self.record(member, grade, Some(&now))?;
            } else {
                let dropped = format!("the site did not take the {}", if has_grade { "feedback" } else { "grade" });
                *change = Change::Failed(sent.err().map_or(dropped, |why| why.to_string()));
            }
        }
        Ok(changes)
    }

    fn record(&mut self, member: &Member, grade: f64, read_back: Option<&Standing>) -> Result<()> {
        let (id, page, saved) = (member.entry.id.clone(), member.page.mark(), read_back.and_then(|now| now.saved));
        let line = Line { id, grade, page, attempt: member.entry.attempt(), is_confirmed: read_back.is_some(), saved };
        self.ledger.add(line).map_err(|why| SiteError(format!("cannot record what is sent: {why}")))
    }

    fn look(&self, unit: &[&'p Student]) -> Result<Vec<Member<'p>>> {
        let (maximum, ours) = (self.maximum()?, self.book.assignment.max());
        let member = |&student: &&'p Student| {
            let entry = self
                .connection
                .entry(&student.id)
                .ok_or_else(|| SiteError(format!("{} is not on the site", student.id)))?;
            let grade = student.uploadable().map(|total| f64::from(maximum.times(total.of(ours))));
            Ok(Member {
                student,
                entry,
                grade,
                page: (self.page_of)(student),
                standing: self.connection.site.standing(entry, self.budget)?,
            })
        };
        unit.iter().map(member).collect()
    }

    fn changes(&self, members: &[Member]) -> Vec<Change> {
        let mut changes: Vec<Change> = members.iter().map(|member| self.change(member)).collect();
        let graded: Vec<&Member> = members.iter().filter(|member| !member.standing.is_excused).collect();
        let why = if graded.iter().any(|member| member.grade != graded[0].grade) {
            "the site gives a team one grade, and its members' marks differ"
        } else if changes.iter().any(|change| matches!(change, Change::Held(_))) {
            "the site gives a team one grade, and a teammate is held"
        } else {
            return changes;
        };
        changes
            .iter_mut()
            .filter(|change| matches!(change, Change::Send(..)))
            .for_each(|change| *change = Change::Held(why.to_owned()));
        changes
    }

    fn change(&self, member: &Member) -> Change {
        let (standing, sent) = (&member.standing, self.ledger.of(&member.entry.id));
        let is_there = |grade: f64| standing.grade.is_some_and(|there| is_same(there, grade));
        let (holds_ours, confirmed) =
            (sent.iter().any(|line| is_there(line.grade)), sent.iter().find(|line| line.is_confirmed));
        let ours = match member.grade {
            _ if standing.is_excused => return Change::None,
            None if holds_ours => {
                return Change::Held(format!(
                    "the status is now `{}`, but our earlier grade is still on the site",
                    member.student.status
                ));
            }
            None => return Change::None,
            Some(ours) => ours,
        };
        // A total settles the grade that was there when it was first sent, and not one that a person gives later.
        let is_new_total =
            member.student.is_total_overridden && confirmed.is_none_or(|line| !is_same(line.grade, ours));
        let (is_settled, was_graded) =
            (self.may_overwrite || is_new_total, confirmed.is_some_and(|line| line.attempt == member.entry.attempt()));
        let held = |what: String| {
            Change::Held(format!("a person has {what} on the site, and ours is {ours}; --overwrite replaces it"))
        };
        match standing.grade {
            _ if let Some(why) = standing.frozen => Change::Held(why.to_owned()),
            _ if is_there(ours) && self.has_page(member, standing) => Change::None,
            Some(there) if !is_there(ours) && !is_settled && !holds_ours => held(format!("given {there}")),
            None if was_graded && !is_settled => held("cleared the grade".to_owned()),
            _ if standing.pages.is_none() && confirmed.is_none_or(|line| line.saved != standing.saved) => Change::Held(
                "somebody may have saved feedback that the site does not show until it is released".to_owned(),
            ),
            there => Change::Send(there, ours),
        }
    }

    /// Where the site hides its feedback, our own record must do.
    fn has_page(&self, member: &Member, standing: &Standing) -> bool {
        let mark = member.page.mark();
        let was_sent =
            || self.ledger.of(&member.entry.id).last().is_some_and(|line| line.is_confirmed && line.page == mark);
        standing.takes_no_feedback || standing.pages.as_ref().map_or_else(was_sent, |pages| pages.contains(&mark))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("no change"),
            Self::Send(Some(there), ours) if is_same(*there, *ours) => write!(f, "{ours}, with new feedback"),
            Self::Send(Some(there), ours) => write!(f, "{there} becomes {ours}"),
            Self::Send(None, ours) => write!(f, "{ours}"),
            Self::Held(why) => write!(f, "held: {why}"),
            Self::Failed(why) => write!(f, "failed: {why}"),
        }
    }
}
