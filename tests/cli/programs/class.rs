//! A class that hands in programs, for the tests of grading, the sandbox and exports.

use std::process::Command;

use serde_json::Value;

use crate::support::{Scratch, lacks_tool};

pub const PETS: &str = include_str!("../../programs/pets.c");
/// Right for every case of [`LOST_MAPS`].
pub const LOSE: &str = "printf 'Backtracking\\nLose\\nA*\\nLose\\n'";
pub const LOST_MAPS: &str = "[programs.walk]\nkind = 'library'\nfamilies = ['book-out-of-reach']\ncases = 2\n";

pub fn has_tools(tools: &[&str]) -> bool {
    let missing = tools.iter().find(|tool| Command::new(tool).arg("--version").output().is_err());
    missing.inspect(|tool| lacks_tool(tool)).is_none()
}

pub struct Class(pub Scratch);

impl Class {
    /// `None` if the sandbox or a compiler is not installed.
    pub fn new(assignment: &str) -> Option<Self> {
        let class = has_tools(&["bwrap", "gcc", "make"]).then(|| Self(Scratch::new()))?;
        class.0.configure("[programs]\nrun = true\n");
        class.0.put("inbox/hw/assignment.toml", assignment);
        Some(class)
    }

    pub fn hand_in(&self, path: &str, content: impl AsRef<[u8]>) {
        self.0.put(format!("inbox/hw/submissions/{path}"), content);
    }

    pub fn hand_in_script(&self, id: &str, script: &str) {
        self.hand_in(&format!("{id}/main.sh"), script);
        self.hand_in(&format!("{id}/program.toml"), "run = 'sh main.sh'\ntype = '{problem}'");
    }

    #[track_caller]
    pub fn grade(&self, code: i32) {
        self.0.run("grade inbox/hw", code);
    }

    pub fn student(&self, id: &str) -> Value {
        let grades: Value = serde_json::from_str(&self.0.read("outbox/hw/grades.json")).unwrap();
        grades["students"].as_array().unwrap().iter().find(|student| student["id"] == id).unwrap().clone()
    }

    /// `None` under review.
    pub fn total(&self, id: &str) -> Option<f64> {
        self.student(id)["total"].as_f64()
    }

    pub fn feedback(&self, id: &str) -> String {
        self.0.read(&format!("outbox/hw/feedback/{id}.html"))
    }

    #[track_caller]
    pub fn assert_review(&self, id: &str, words: &str) {
        let why = self.student(id)["review"].to_string() + &self.feedback(id);
        assert!(self.total(id).is_none() && why.contains(words), "{id}: {why}");
    }
}
