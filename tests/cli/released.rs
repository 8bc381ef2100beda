//! What users stored with a release must open whole in every later one.
//!
//! Each folder in `tests/released` is a config, an inbox and its outbox as that version left them.
//! From format 3 on, `published` has the outbox of a class whose grades went to a course site.
//! They are never edited; a new format adds a folder.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::grading::marks;
use crate::support::*;

/// Every field that was there must still be there and say the same, wording and versions aside.
fn assert_keeps(old: &Value, new: &Value, place: &str) {
    const FREE: [&str; 11] = [
        "cache",
        "version",
        "summary",
        "message",
        "mend",
        "notes",
        "review",
        "working",
        "time_ms",
        "conclusion",
        "time_conclusion",
    ];
    match old {
        Value::Object(fields) => {
            for (name, value) in fields {
                let now = new.get(name).unwrap_or_else(|| panic!("{place}.{name} is gone"));
                if !FREE.contains(&name.as_str()) {
                    assert_keeps(value, now, &format!("{place}.{name}"));
                }
            }
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| assert_keeps(item, &new[index], &format!("{place}[{index}]"))),
        _ => assert_eq!(old, new, "{place}"),
    }
}

fn released() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released")
}

pub fn copy_released(folder: impl AsRef<Path>, scratch: &Scratch) {
    let folder = released().join(folder);
    for file in
        walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
    {
        scratch.put(file.path().strip_prefix(&folder).unwrap(), std::fs::read(file.path()).unwrap());
    }
}

/// A copy of each release's folder.
fn releases() -> impl Iterator<Item = Scratch> {
    released().read_dir().unwrap().map(|release| {
        let scratch = Scratch::new();
        copy_released(release.unwrap().file_name(), &scratch);
        scratch
    })
}

/// In each release, the answer of s2 changed after it was overridden, and that of s1 did not.
#[test]
fn the_history_of_released_overrides_is_kept() {
    for scratch in releases() {
        scratch.run("run", 1);
        assert_eq!(marks(&scratch), "s1 6.5, s2 review, s3 review, s4 missing");
        assert!(scratch.read("outbox/hw/grades.csv").contains("has changed since"));
    }
}

#[test]
fn every_released_outbox_config_and_assignment_still_opens() {
    for scratch in releases() {
        // Confirming the outdated override lets every stored mark stand.
        let overrides = scratch.read("inbox/hw/overrides.csv");
        scratch.put("inbox/hw/overrides.csv", overrides.replace("shown in class", "shown in class again"));
        let stored = scratch.tree("outbox");
        // With other pictures than were stored, every record is stale and must be made again.
        scratch.put(
            "other.toml",
            scratch.read("config.toml").replace("pictures = [\"svg\"]", "pictures = [\"svg\", \"svg\"]"),
        );
        for config in ["config.toml", "other.toml"] {
            scratch.run(&format!("run --config {config}"), 1);
            let now = scratch.tree("outbox");
            assert!(!now.keys().any(|name| name.contains(".edited-")), "our own sheets were taken for edited ones");
            // The hidden files only spare work and recognise our own sheets, and are made anew.
            for (name, old) in stored.iter().filter(|(name, _)| !name.contains(".puzzledrop-")) {
                let new = now.get(name).unwrap_or_else(|| panic!("{name} is gone"));
                if name.ends_with(".json") {
                    assert_keeps(&serde_json::from_slice(old).unwrap(), &serde_json::from_slice(new).unwrap(), name);
                } else if name.ends_with("upload.csv") {
                    // Earlier uploads also had rows with no grade.
                    let rows = old.split_inclusive(|&byte| byte == b'\n').filter(|row| !row.ends_with(b",\n"));
                    assert_eq!(rows.collect::<Vec<_>>().concat(), *new, "{name}");
                } else if ["changes.txt", ".problem.txt"].iter().any(|ending| name.ends_with(ending)) {
                    assert_eq!(old, new, "{name}");
                }
            }
        }
    }
}
