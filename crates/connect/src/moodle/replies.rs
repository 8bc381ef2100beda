//! Moodle's replies, as far as they are used. A field with no default must be there, or the reply is refused.

use jiff::Timestamp;
use serde::Deserialize;

use crate::site::{RemoteFile, Work};

#[derive(Deserialize)]
pub struct Module {
    pub course: u64,
    pub instance: u64,
    #[serde(default)]
    pub advancedgrading: Vec<AdvancedGrading>,
}

#[derive(Deserialize)]
pub struct AdvancedGrading {
    pub method: Option<String>,
}

#[derive(Deserialize)]
pub struct Course {
    pub assignments: Vec<Assignment>,
}

#[derive(Deserialize)]
pub struct Assignment {
    pub id: u64,
    /// Below 0 for a scale, and 0 for no grade.
    pub grade: f64,
    pub duedate: i64,
    pub cutoffdate: i64,
    pub teamsubmission: u8,
    pub blindmarking: u8,
    pub revealidentities: u8,
    pub markingworkflow: u8,
    pub configs: Vec<Config>,
}

#[derive(Deserialize)]
pub struct Config {
    plugin: String,
    subtype: String,
    name: String,
    value: String,
}

#[derive(Deserialize)]
pub struct Participant {
    pub id: u64,
    pub fullname: String,
    /// The number that stands for the student while marking is blind.
    pub recordid: Option<i64>,
    pub submitted: bool,
    pub groupid: Option<u64>,
    pub groupname: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Dates {
    pub duedate: i64,
    pub cutoffdate: i64,
}

#[derive(Deserialize)]
pub struct Flags {
    pub userid: u64,
    pub extensionduedate: i64,
}

#[derive(Deserialize)]
pub struct Submission {
    pub id: u64,
    pub userid: u64,
    pub groupid: u64,
    pub attemptnumber: i64,
    pub timemodified: i64,
    pub status: String,
    #[serde(default)]
    plugins: Vec<Plugin>,
}

#[derive(Deserialize)]
pub struct Plugin {
    #[serde(rename = "type")]
    sort: String,
    #[serde(default)]
    fileareas: Vec<FileArea>,
    #[serde(default)]
    editorfields: Vec<Editor>,
}

#[derive(Deserialize)]
struct FileArea {
    #[serde(default)]
    files: Vec<File>,
}

#[derive(Deserialize)]
pub struct File {
    pub filename: String,
    pub filepath: String,
    pub filesize: u64,
    pub fileurl: String,
    timemodified: i64,
}

#[derive(Clone, Deserialize)]
pub struct Editor {
    pub text: String,
    pub format: i64,
}

#[derive(Clone, Deserialize)]
pub struct Grade {
    pub userid: u64,
    pub attemptnumber: i64,
    pub timemodified: i64,
    /// Not above 0 where the row was made only by opening the student.
    pub grader: i64,
    grade: Option<String>,
}

#[derive(Deserialize)]
pub struct Status {
    pub lastattempt: Option<LastAttempt>,
    pub feedback: Option<Feedback>,
    #[serde(default)]
    pub previousattempts: Vec<PreviousAttempt>,
}

#[derive(Deserialize)]
pub struct LastAttempt {
    /// Under a marking workflow, that workflow's state.
    pub gradingstatus: String,
}

#[derive(Deserialize)]
pub struct Feedback {
    pub plugins: Option<Vec<Plugin>>,
}

#[derive(Deserialize)]
pub struct PreviousAttempt {
    pub attemptnumber: i64,
    pub submission: Option<Submission>,
    pub grade: Option<Grade>,
    pub feedbackplugins: Option<Vec<Plugin>>,
}

#[derive(Deserialize)]
pub struct UserGrades {
    pub gradeitems: Vec<GradeItem>,
}

#[derive(Deserialize)]
pub struct GradeItem {
    pub cmid: Option<u64>,
    pub locked: Option<bool>,
    pub gradeishidden: Option<bool>,
    pub gradeislocked: Option<bool>,
    pub gradeisoverridden: Option<bool>,
}

#[derive(Deserialize)]
pub struct Comment {
    pub content: String,
}

/// 0 stands for no date.
pub fn time(seconds: i64) -> Option<Timestamp> {
    Timestamp::from_second(seconds).ok().filter(|_| seconds > 0)
}

pub fn files_in(plugins: &[Plugin]) -> impl Iterator<Item = &File> {
    plugins
        .iter()
        .filter(|plugin| plugin.sort == "file")
        .flat_map(|plugin| &plugin.fileareas)
        .flat_map(|area| &area.files)
}

pub fn text_in<'p>(plugins: &'p [Plugin], sort: &str) -> Option<&'p Editor> {
    plugins
        .iter()
        .filter(|plugin| plugin.sort == sort)
        .flat_map(|plugin| &plugin.editorfields)
        .find(|editor| !editor.text.is_empty())
}

impl Assignment {
    pub fn takes_feedback(&self, plugin: &str) -> bool {
        let is_it = |config: &Config| {
            [&config.subtype, &config.plugin, &config.name, &config.value] == ["assignfeedback", plugin, "enabled", "1"]
        };
        self.configs.iter().any(is_it)
    }
}

impl Grade {
    /// Moodle writes -1 for none.
    pub fn points(&self) -> Option<f64> {
        self.grade.as_ref()?.parse().ok().filter(|&points| points >= 0.0)
    }
}

impl Submission {
    pub fn is_submitted(&self) -> bool {
        self.status == "submitted"
    }

    /// `None` if it holds nothing.
    pub fn work(&self) -> Option<Work> {
        let file = |file: &File| {
            let name = format!("{}{}", file.filepath.trim_start_matches('/'), file.filename);
            let identity = format!("{} {name} {} {}", self.id, file.timemodified, file.filesize);
            RemoteFile { matched_name: name.clone(), name, url: file.fileurl.clone(), size: file.filesize, identity }
        };
        let (files, typed): (Vec<_>, _) = (
            files_in(&self.plugins).map(file).collect(),
            text_in(&self.plugins, "onlinetext").map(|editor| editor.text.clone()),
        );
        let time = time(self.timemodified).unwrap_or_default();
        (!files.is_empty() || typed.is_some()).then_some(Work {
            id: self.id,
            attempt: self.attemptnumber,
            time,
            files,
            typed,
        })
    }
}
