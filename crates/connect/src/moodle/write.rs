//! Grades and feedback on Moodle. Saving replaces the comment and all the files, so a person's are sent back with ours.

use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::as_html;
use serde_json::Value;
use ureq::http::Method;

use super::Moodle;
use super::replies::{Comment, Editor, File, Grade, Plugin, UserGrades, files_in, text_in};
use crate::client::{Form, Proof, Request, form};
use crate::site::{Entry, Page, Result, Standing};

const HTML_FORMAT: i64 = 1;

/// What is saved for the attempt that we have marked.
struct Saved {
    grade: Option<Grade>,
    /// `None` if Moodle shows none, which under a marking workflow does not mean that there are none.
    plugins: Option<Vec<Plugin>>,
    workflow_state: String,
}

impl Moodle {
    fn saved(&self, entry: &Entry, budget: &Budget) -> Result<Saved> {
        let status = self.status(entry.user, budget)?;
        let state = status.lastattempt.map(|last| last.gradingstatus).filter(|_| self.assignment.markingworkflow == 1);
        let (attempt, workflow_state) = (entry.attempt(), state.unwrap_or_default());
        if let Some(earlier) =
            status.previousattempts.into_iter().find(|earlier| Some(earlier.attemptnumber) == attempt)
        {
            return Ok(Saved { grade: earlier.grade, plugins: earlier.feedbackplugins, workflow_state });
        }
        let mut grades = self.grades.lock();
        let since = grades.values().map(|grade| grade.timemodified).max().unwrap_or(0);
        let news: Vec<Grade> = self.list("mod_assign_get_grades", "grades", form([("since", &since)]), budget)?;
        grades.extend(news.into_iter().map(|grade| (grade.userid, grade)));
        let grade = grades
            .get(&entry.user)
            .filter(|grade| attempt.is_none_or(|attempt| attempt == grade.attemptnumber))
            .cloned();
        Ok(Saved { grade, plugins: status.feedback.and_then(|feedback| feedback.plugins), workflow_state })
    }

    pub(super) fn read_standing(&self, entry: &Entry, budget: &Budget) -> Result<Standing> {
        let fields = form([("courseid", &self.course), ("userid", &entry.user)]);
        let users: Vec<UserGrades> = self.api.get("gradereport_user_get_grade_items", fields, "/usergrades", budget)?;
        let item = users.iter().flat_map(|user| &user.gradeitems).find(|item| item.cmid == Some(self.module));
        let is_frozen =
            item.is_some_and(|item| [item.locked, item.gradeislocked, item.gradeisoverridden].contains(&Some(true)));

        let Saved { grade, plugins, workflow_state } = self.saved(entry, budget)?;
        let grade = grade.filter(|grade| grade.grader > 0 || grade.points().is_some());
        let is_withheld =
            !matches!(&*workflow_state, "" | "released") || item.is_none_or(|item| item.gradeishidden == Some(true));
        let may_hide_feedback = grade.as_ref().is_some_and(|grade| is_withheld || grade.points().is_some());
        let pages = plugins.map(|plugins| {
            let texts = files_in(&plugins)
                .map(|file| &file.filename)
                .chain(text_in(&plugins, "comments").map(|editor| &editor.text));
            texts.flat_map(|text| Page::marks_in(text)).collect()
        });
        Ok(Standing {
            grade: grade.as_ref().and_then(Grade::points),
            pages: pages.or((!may_hide_feedback).then(Vec::new)),
            saved: grade.map(|grade| grade.timemodified),
            takes_no_feedback: !self.assignment.takes_feedback("file") && !self.assignment.takes_feedback("comments"),
            frozen: is_frozen.then_some("the grade is overridden or locked in Moodle's gradebook"),
            is_excused: false,
        })
    }

    pub(super) fn save_grade(&self, entry: &Entry, grade: f64, page: Option<&Page>, budget: &Budget) -> Result<()> {
        let Saved { plugins, workflow_state, .. } = self.saved(entry, budget)?;
        let (plugins, attempt) = (plugins.unwrap_or_default(), entry.attempt().unwrap_or(-1));
        let mut fields = form([
            ("assignmentid", &self.assignment.id),
            ("userid", &entry.user),
            ("grade", &grade),
            ("attemptnumber", &attempt),
            ("addattempt", &0),
            ("workflowstate", &workflow_state),
            ("applytoall", &0),
        ]);
        let mut comment =
            text_in(&plugins, "comments").cloned().unwrap_or(Editor { text: String::new(), format: HTML_FORMAT });
        match page {
            Some(page) if self.assignment.takes_feedback("file") => {
                let is_ours = |file: &&File| Page::marks_in(&file.filename).any(|mark| mark + ".html" == file.filename);
                let mut draft = self.upload(0, "/", &page.file_name(), page.html.as_bytes(), budget)?;
                for file in files_in(&plugins).filter(|file| !is_ours(file)) {
                    let content = self.api.0.download(&file.fileurl, Proof::InQuery("token"), file.filesize, budget)?;
                    draft = self.upload(draft, &file.filepath, &file.filename, &content, budget)?;
                }
                fields.extend(form([("plugindata[files_filemanager]", &draft)]));
            }
            // A person may have written into our earlier text, so that stays too.
            Some(page) => comment.text += &format!("{}<p><small>{}</small></p>", preformatted(&page.text), page.mark()),
            None => {}
        }
        if self.assignment.takes_feedback("comments") {
            let editor = |key: &str| format!("plugindata[assignfeedbackcomments_editor][{key}]");
            fields.extend(form([(&editor("text"), &comment.text), (&editor("format"), &comment.format)]));
        }
        self.api.call("mod_assign_save_grade", fields, budget).map(drop)
    }

    /// Puts a file in a draft area, or with 0 in a new one, and returns that area's number.
    fn upload(&self, draft: u64, folder: &str, name: &str, content: &[u8], budget: &Budget) -> Result<u64> {
        let (client, fields) = (&self.api.0, form([("itemid", &draft), ("filepath", &folder)]));
        let request = Request::new(
            Method::POST,
            format!("{}/webservice/upload.php", client.site.0),
            Proof::InForm("token"),
            fields,
        );
        let reply: Value =
            client.parse(&client.succeed(Request { file: Some(("file_1", name, content)), ..request }, budget)?)?;
        let why = || reply["error"].as_str().or(reply[0]["error"].as_str()).unwrap_or_default().to_owned();
        reply[0]["itemid"].as_u64().ok_or_else(|| client.error(format!("it did not take a feedback file: {}", why())))
    }

    pub(super) fn add_comment(&self, submission: u64, mark: &str, text: &str, budget: &Budget) -> Result<()> {
        let thread = form([
            ("contextlevel", &"module"),
            ("instanceid", &self.module),
            ("component", &"assignsubmission_comments"),
            ("area", &"submission_comments"),
            ("itemid", &submission),
        ]);
        for page in 0.. {
            let reply = self.api.call(
                "core_comment_get_comments",
                [thread.clone(), form([("page", &page)])].concat(),
                budget,
            )?;
            let comments: Vec<Comment> = self.api.part(reply["comments"].clone(), "core_comment_get_comments")?;
            if comments.iter().any(|comment| comment.content.contains(mark)) {
                return Ok(());
            }
            if comments.is_empty() || reply["count"].as_u64() <= reply["perpage"].as_u64().map(|size| size * (page + 1))
            {
                break;
            }
        }
        let fields = thread.into_iter().chain(form([("content", &preformatted(text))]));
        let fields: Form = fields.map(|(name, value)| (format!("comments[0][{name}]"), value)).collect();
        self.api.call("core_comment_add_comments", fields, budget).map(drop)
    }
}

/// Moodle would double a line break.
fn preformatted(text: &str) -> String {
    format!("<pre>{}</pre>", as_html(text).replace('\n', "<br>"))
}
