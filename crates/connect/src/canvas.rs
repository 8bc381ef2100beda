//! Canvas's REST API.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::as_html;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::Method;

use crate::client::{Client, Form, Proof, Request, encoded, form};
use crate::site::{Entry, Page, RemoteFile, Result, Roll, Site, Standing, Work};

/// No class has more, so a site that links on past this goes in a circle.
const MOST_PAGES: usize = 5000;

pub struct Canvas {
    client: Client,
    course_url: String,
    assignment: u64,
}

#[derive(Deserialize)]
struct Assignment {
    points_possible: Option<f64>,
    grading_type: String,
    due_at: Option<Timestamp>,
    lock_at: Option<Timestamp>,
    group_category_id: Option<u64>,
    grade_group_students_individually: Option<bool>,
    post_manually: Option<bool>,
    anonymous_grading: Option<bool>,
    moderated_grading: Option<bool>,
}

#[derive(Deserialize)]
struct Submission {
    id: u64,
    user_id: u64,
    attempt: Option<i64>,
    submitted_at: Option<Timestamp>,
    cached_due_date: Option<Timestamp>,
    late: bool,
    seconds_late: Option<f64>,
    /// Set where a teacher has said whether the work is late.
    late_policy_status: Option<String>,
    excused: Option<bool>,
    /// Before Canvas takes anything off for lateness.
    entered_score: Option<f64>,
    grader_id: Option<i64>,
    body: Option<String>,
    url: Option<String>,
    user: Option<Named>,
    group: Option<Named>,
    #[serde(default)]
    attachments: Vec<Attachment>,
    submission_comments: Option<Vec<Comment>>,
}

#[derive(Deserialize)]
struct Named {
    name: Option<String>,
}

#[derive(Deserialize)]
struct Attachment {
    id: u64,
    display_name: String,
    size: u64,
    url: String,
}

#[derive(Deserialize)]
struct Comment {
    comment: String,
    #[serde(default)]
    attachments: Vec<Attachment>,
}

#[derive(Deserialize)]
struct UploadTicket {
    upload_url: String,
    upload_params: BTreeMap<String, Value>,
}

impl Canvas {
    pub fn new(client: Client, course: u64, assignment: u64) -> Self {
        Self { course_url: format!("{}/api/v1/courses/{course}", client.site.0), client, assignment }
    }

    fn url(&self, rest: &str) -> String {
        format!("{}/assignments/{}{rest}", self.course_url, self.assignment)
    }

    fn get<T: DeserializeOwned>(&self, url: String, budget: &Budget) -> Result<T> {
        self.client.parse(&self.client.succeed(Request::new(Method::GET, url, Proof::Bearer, Form::new()), budget)?)
    }

    fn all_pages(&self, url: &str, query: &Form, budget: &Budget) -> Result<Vec<Submission>> {
        let (mut url, mut rows) = (format!("{url}?per_page=100&{}", encoded(query)), Vec::new());
        for _ in 0..MOST_PAGES {
            let reply = self.client.succeed(Request::new(Method::GET, url, Proof::Bearer, Form::new()), budget)?;
            rows.extend(self.client.parse::<Vec<Submission>>(&reply)?);
            let mut links = reply.header("link").unwrap_or_default().split('<').filter_map(|link| link.split_once('>'));
            match links.find(|(_, relation)| relation.contains("rel=\"next\"")) {
                Some((next, _)) => url = next.to_owned(),
                None => return Ok(rows),
            }
        }
        Err(self.client.error("its list of submissions has no end"))
    }

    fn takes_off_for_lateness(&self, budget: &Budget) -> Result<bool> {
        let reply = self.client.send(
            Request::new(Method::GET, format!("{}/late_policy", self.course_url), Proof::Bearer, Form::new()),
            budget,
        )?;
        match reply.status {
            404 => Ok(false),
            200 => Ok(self.client.parse::<Value>(&reply)?["late_policy"]["late_submission_deduction_enabled"] == true),
            status => {
                Err(self.client.error(format!("it answered with the status {status} when asked for its late policy")))
            }
        }
    }

    fn with_comments(&self, entry: &Entry, budget: &Budget) -> Result<(Submission, Vec<Comment>)> {
        let mut submission: Submission =
            self.get(self.url(&format!("/submissions/{}?include%5B%5D=submission_comments", entry.user)), budget)?;
        let comments = submission
            .submission_comments
            .take()
            .ok_or_else(|| self.client.error("it does not show a submission's comments"))?;
        Ok((submission, comments))
    }

    /// A comment is added each time, so one is not sent again when its reply is lost.
    fn update(&self, entry: &Entry, fields: Form, budget: &Budget) -> Result<()> {
        let is_repeatable = fields.iter().all(|(name, _)| !name.starts_with("comment"));
        let request =
            Request::new(Method::PUT, self.url(&format!("/submissions/{}", entry.user)), Proof::Bearer, fields);
        self.client.succeed(Request { is_repeatable, ..request }, budget).map(drop)
    }

    /// Returns the file's number.
    fn upload(&self, entry: &Entry, page: &Page, budget: &Budget) -> Result<u64> {
        let (client, name, content) = (&self.client, page.file_name(), page.html.as_bytes());
        let announcement = Request::new(
            Method::POST,
            self.url(&format!("/submissions/{}/comments/files", entry.user)),
            Proof::Bearer,
            form([("name", &name), ("size", &content.len())]),
        );
        let UploadTicket { upload_url, upload_params } = client.parse(&client.succeed(announcement, budget)?)?;
        let fields = upload_params
            .into_iter()
            .map(|(key, value)| (key, value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
        let request = Request::new(Method::POST, upload_url, Proof::None, fields.collect());
        let reply = client.send(Request { file: Some(("file", &name, content)), ..request }, budget)?;
        let file: Value = match (reply.status, reply.header("location")) {
            (200..400, Some(location)) => self.get(location.to_owned(), budget)?,
            _ => client.parse(&reply)?,
        };
        file["id"].as_u64().ok_or_else(|| client.error("it did not take a feedback file"))
    }
}

impl Submission {
    fn entry(self, assignment: &Assignment) -> Entry {
        let file = |file: Attachment| RemoteFile {
            matched_name: if self.attempt > Some(1) {
                without_counter(&file.display_name)
            } else {
                file.display_name.clone()
            },
            name: file.display_name,
            url: file.url,
            size: file.size,
            identity: file.id.to_string(),
        };
        let (files, typed) =
            (self.attachments.into_iter().map(file).collect(), self.body.or(self.url.as_deref().map(as_html)));
        let lateness =
            SignedDuration::from_secs(if self.late { self.seconds_late.unwrap_or_default() as i64 } else { 0 });
        let due = match (self.submitted_at, self.cached_due_date.filter(|_| self.late_policy_status.is_none())) {
            (Some(time), None) if self.late => time.checked_sub(lateness).ok(),
            // It is not late by Canvas's word, though it may be past everybody's deadline.
            (Some(time), None) => assignment.due_at.filter(|&due| time > due).map(|_| time),
            (_, own) => own.filter(|_| own != assignment.due_at),
        };
        Entry {
            user: self.user_id,
            id: self.user_id.to_string(),
            name: self.user.and_then(|user| user.name).unwrap_or_default(),
            team: self.group.and_then(|group| group.name).filter(|_| assignment.group_category_id.is_some()),
            work: self.submitted_at.map(|time| Work {
                id: self.id,
                attempt: self.attempt.unwrap_or(1),
                time,
                files,
                typed,
            }),
            due,
            is_excused: self.excused == Some(true),
            ..Entry::default()
        }
    }
}

/// Canvas makes `maze-1.txt` of a second `maze.txt`.
fn without_counter(name: &str) -> String {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let bare = stem.rsplit_once('-').filter(|(_, counter)| counter.len() <= 2 && counter.parse::<u8>().is_ok());
    format!("{}{extension}", bare.map_or(stem, |(bare, _)| bare))
}

impl Site for Canvas {
    fn roll(&self, budget: &Budget) -> Result<Roll> {
        let assignment: Assignment = self.get(self.url(""), budget)?;
        if [assignment.anonymous_grading, assignment.moderated_grading].contains(&Some(true)) {
            return Err(self.client.error(
                "the assignment is graded anonymously or is moderated, which puzzledrop cannot do through Canvas's API",
            ));
        }
        let rows = self.all_pages(
            &self.url("/submissions"),
            &form([("include[]", &"user"), ("include[]", &"group")]),
            budget,
        )?;
        let takes_points = matches!(&*assignment.grading_type, "points" | "percent" | "letter_grade" | "gpa_scale");
        Ok(Roll {
            entries: rows.into_iter().map(|row| row.entry(&assignment)).collect(),
            due: assignment.due_at,
            closes: assignment.lock_at,
            maximum: assignment
                .points_possible
                .filter(|&points| points > 0.0 && takes_points)
                .ok_or("the assignment is not graded in points"),
            takes_off_for_lateness: self.takes_off_for_lateness(budget)?,
            grades_whole_teams: assignment.grade_group_students_individually != Some(true),
            hides_comments: (assignment.post_manually == Some(true))
                .then_some("Canvas hides comments until grades are posted"),
        })
    }

    fn activity(&self, since: Timestamp, budget: &Budget) -> Result<String> {
        let query = form([
            ("student_ids[]", &"all"),
            ("assignment_ids[]", &self.assignment),
            ("submitted_since", &since.strftime("%FT%TZ")),
        ]);
        let rows = self.all_pages(&format!("{}/students/submissions", self.course_url), &query, budget)?;
        Ok(rows.iter().map(|row| format!("{} {:?} {:?};", row.id, row.attempt, row.submitted_at)).collect())
    }

    fn download(&self, url: &str, size: u64, budget: &Budget) -> Result<Vec<u8>> {
        self.client.download(url, Proof::Bearer, size, budget)
    }

    fn standing(&self, entry: &Entry, budget: &Budget) -> Result<Standing> {
        let (submission, comments) = self.with_comments(entry, budget)?;
        let files = comments.iter().flat_map(|comment| &comment.attachments);
        // An older page of ours may be right again, but the student reads the latest.
        let pages = files.flat_map(|file| Page::marks_in(&file.display_name)).last().into_iter().collect();
        // A policy for missing work gives scores with no grader.
        let grade = submission.entered_score.filter(|_| submission.grader_id.is_some());
        Ok(Standing { grade, pages: Some(pages), is_excused: submission.excused == Some(true), ..Standing::default() })
    }

    fn send(&self, entry: &Entry, grade: f64, page: Option<&Page>, budget: &Budget) -> Result<()> {
        let mut fields = form([("submission[posted_grade]", &grade)]);
        if let Some(page) = page {
            let file = self.upload(entry, page, budget)?;
            fields.extend(form([
                ("comment[text_comment]", &"Your feedback is in the attached file."),
                ("comment[file_ids][]", &file),
            ]));
        }
        self.update(entry, fields, budget)
    }

    fn comment_once(&self, entry: &Entry, mark: &str, text: &str, budget: &Budget) -> Result<()> {
        let is_there = self.with_comments(entry, budget)?.1.iter().any(|comment| comment.comment.contains(mark));
        if is_there { Ok(()) } else { self.update(entry, form([("comment[text_comment]", &text)]), budget) }
    }
}
