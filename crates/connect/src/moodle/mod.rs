//! Moodle's web services. `read` makes the roll, and `write` gives grades and feedback.

mod read;
mod replies;
mod write;

use std::collections::HashMap;

use jiff::Timestamp;
use parking_lot::Mutex;
use puzzledrop_core::budget::Budget;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::Method;

use self::replies::{Assignment, Course, Dates, Grade, Module, Status};
use crate::client::{Client, Form, Proof, Request, form};
use crate::site::{Entry, Page, Result, Roll, Site, Standing};

/// The code of the warning that only says that a list is empty.
const EMPTY: &str = "3";

pub struct Moodle {
    api: Api,
    /// The number in the page's address.
    module: u64,
    course: u64,
    assignment: Assignment,
    has_advanced_grading: bool,
    /// Each costs a request, and they seldom change.
    dates: Mutex<HashMap<u64, Dates>>,
    grades: Mutex<HashMap<u64, Grade>>,
}

struct Api(Client);

impl Api {
    /// Moodle reports an error with the status 200, and a refusal as a warning beside an empty list.
    fn call(&self, function: &str, mut fields: Form, budget: &Budget) -> Result<Value> {
        fields.extend(form([
            ("wsfunction", &function),
            ("moodlewsrestformat", &"json"),
            ("moodlewssettingraw", &1),
            ("moodlewssettingfileurl", &u8::from(!function.ends_with("_status"))),
        ]));
        let request = Request::new(
            Method::POST,
            format!("{}/webservice/rest/server.php", self.0.site.0),
            Proof::InForm("wstoken"),
            fields,
        );
        let reply: Value = self
            .0
            .parse(&self.0.succeed(Request { is_repeatable: !function.contains("_add_"), ..request }, budget)?)?;
        let mut warnings = reply["warnings"].as_array().into_iter().flatten();
        let refusal =
            warnings.find(|warning| warning["warningcode"] != EMPTY && !function.ends_with("_get_assignments"));
        match reply.get("exception").map(|_| &reply).or(refusal) {
            Some(fault) => {
                Err(self.0.error(format!("{function} failed: {}", fault["message"].as_str().unwrap_or_default())))
            }
            None => Ok(reply),
        }
    }

    /// The part of the reply at a JSON pointer.
    fn get<T: DeserializeOwned>(&self, function: &str, fields: Form, pointer: &str, budget: &Budget) -> Result<T> {
        self.part(
            self.call(function, fields, budget)?.pointer_mut(pointer).map(Value::take).unwrap_or_default(),
            function,
        )
    }

    fn part<T: DeserializeOwned>(&self, value: Value, function: &str) -> Result<T> {
        serde_json::from_value(value)
            .map_err(|why| self.0.error(format!("the reply to {function} is not as expected: {why}")))
    }
}

impl Moodle {
    pub fn open(client: Client, module: u64, budget: &Budget) -> Result<Self> {
        let api = Api(client);
        let Module { course, instance, advancedgrading } =
            api.get("core_course_get_course_module", form([("cmid", &module)]), "/cm", budget)?;
        let fields = form([("courseids[0]", &course), ("includenotenrolledcourses", &1)]);
        let courses: Vec<Course> = api.get("mod_assign_get_assignments", fields, "/courses", budget)?;
        let assignment =
            courses.into_iter().flat_map(|course| course.assignments).find(|assignment| assignment.id == instance);
        let assignment = assignment.ok_or_else(|| api.0.error("the token's user cannot see this assignment"))?;
        let has_advanced_grading =
            advancedgrading.iter().any(|area| area.method.as_ref().is_some_and(|method| !method.is_empty()));
        Ok(Self {
            api,
            module,
            course,
            assignment,
            has_advanced_grading,
            dates: Mutex::default(),
            grades: Mutex::default(),
        })
    }

    /// For the functions that take several assignments, and give a list under `key` for each.
    fn list<T: DeserializeOwned>(
        &self,
        function: &str,
        key: &str,
        mut fields: Form,
        budget: &Budget,
    ) -> Result<Vec<T>> {
        fields.extend(form([("assignmentids[0]", &self.assignment.id)]));
        let assignments: Vec<Value> = self.api.get(function, fields, "/assignments", budget)?;
        assignments.into_iter().next().map_or(Ok(Vec::new()), |mut ours| self.api.part(ours[key].take(), function))
    }

    fn status(&self, user: u64, budget: &Budget) -> Result<Status> {
        self.api.get(
            "mod_assign_get_submission_status",
            form([("assignid", &self.assignment.id), ("userid", &user)]),
            "",
            budget,
        )
    }
}

impl Site for Moodle {
    fn roll(&self, budget: &Budget) -> Result<Roll> {
        self.read_roll(budget)
    }

    fn activity(&self, since: Timestamp, budget: &Budget) -> Result<String> {
        let fields = form([("status", &"submitted"), ("since", &since.as_second())]);
        let rows: Vec<replies::Submission> = self.list("mod_assign_get_submissions", "submissions", fields, budget)?;
        Ok(rows.iter().map(|row| format!("{} {};", row.id, row.timemodified)).collect())
    }

    fn download(&self, url: &str, size: u64, budget: &Budget) -> Result<Vec<u8>> {
        self.api.0.download(url, Proof::InQuery("token"), size, budget)
    }

    fn standing(&self, entry: &Entry, budget: &Budget) -> Result<Standing> {
        self.read_standing(entry, budget)
    }

    fn send(&self, entry: &Entry, grade: f64, page: Option<&Page>, budget: &Budget) -> Result<()> {
        self.save_grade(entry, grade, page, budget)
    }

    fn comment_once(&self, entry: &Entry, mark: &str, text: &str, budget: &Budget) -> Result<()> {
        entry.work.as_ref().map_or(Ok(()), |work| self.add_comment(work.id, mark, text, budget))
    }
}
