//! Whose deadline counts, and when work was handed in.

use super::course::LATE_RULES;
use super::{grade, hand_in, homework_with};
use crate::support::*;

fn attempt(scratch: &Scratch, id: &str, time: &str, name: &str, content: &str) {
    hand_in(scratch, &[(&format!("HW_{id}_attempt_2026-03-{time}_{name}"), content)]);
}

#[test]
fn on_time_is_on_time() {
    let scratch = homework_with(&format!("{LATE_RULES}groups = true\n"), "");
    for (id, time) in [
        ("ana", "01-23-59-30"),
        ("ben", "01-10-00-00"),
        ("ben", "06-10-00-00"),
        ("cy", "04-10-00-00"),
        ("eve", "01-10-00-00"),
        ("eve", "02-10-00-00"),
    ] {
        attempt(&scratch, id, time, "maze1.txt", WALKED);
    }
    attempt(&scratch, "eve", "02-10-00-00", "board.txt", PAINTED);
    scratch.put("inbox/hw/roster.csv", "id,Group\nana,\nben,\ncy,g\ndee,g\neve,\n");
    scratch.put("inbox/hw/extensions.csv", "id,due\ndee,5 Mar 2026 12:00\n");
    assert_eq!(grade(&scratch, 0), "ana 6, ben 6, cy 6, dee 6, eve 9");
}

#[test]
fn a_stamp_with_a_zone_is_held_only_if_the_zone_could_matter() {
    let roster = "roster_identifier,github_username,submission_timestamp\n1,a,2026-03-02 03:00:00 UTC\n2,b,2026-02-20 03:00:00 UTC\n";
    for (settings, code, expected) in [
        (LATE_RULES.to_owned(), 1, "1 review, 2 6"),
        (format!("{LATE_RULES}timezone = 'America/New_York'\n"), 0, "1 6, 2 6"),
        (LATE_RULES.replacen(":00", ":00+01:00", 1), 0, "1 5.4, 2 6"),
    ] {
        let scratch = homework_with(&settings, "");
        hand_in(&scratch, &[("hw-a/maze1.txt", WALKED), ("hw-b/maze1.txt", WALKED)]);
        scratch.put("inbox/hw/roster.csv", roster);
        assert_eq!(grade(&scratch, code), expected);
    }
}

#[test]
fn a_students_date_on_moodle_wins_in_any_language() {
    for header in [
        "Identifier,Full name,Status,Allow submissions from,Due date,Cut-off date,Grade,Maximum grade,Last modified (submission),Last modified (grade)",
        "ID,Name,Status,Abgabebeginn,Fälligkeitsdatum,Letzte Abgabe,Bewertung,Bestwertung,Geändert (Abgabe),Geändert (Bewertung)",
    ] {
        let (scratch, mut roster) = (homework_with(LATE_RULES, ""), format!("{header}\n"));
        for (id, status, due) in [(1, "", 5), (2, " - Extension granted until: 3 March 2026 23:59", 1), (3, "", 1)] {
            hand_in(&scratch, &[(&format!("N_{id}_assignsubmission_file/maze1.txt"), WALKED)]);
            roster +=
                &format!("Participant {id},N,Submitted{status},,{due} March 2026 23:59,,,10.00,4 March 2026 10:00,-\n");
        }
        scratch.put("inbox/hw/roster.csv", roster);
        assert_eq!(grade(&scratch, 0), "1 6, 2 5.4, 3 4.2", "{header}");
    }
}

#[test]
fn a_column_alone_makes_no_teams() {
    for (setting, code, expected) in [
        ("", 1, "ana 6, ben review, cy 0, dee 4, eve 4"),
        ("groups = false\n", 1, "ana 6, ben missing, cy 0, dee missing, eve missing, Red review"),
    ] {
        let scratch = homework_with(setting, "");
        hand_in(&scratch, &[("ana/maze1.txt", WALKED), ("cy/board.txt", WRONGLY_PAINTED), ("Red/board.txt", PAINTED)]);
        scratch.put("inbox/hw/roster.csv", "id,Group\nana,Tuesday\nben,Tuesday\ncy,Tuesday\ndee,Red\neve,Red\n");
        assert_eq!(grade(&scratch, code), expected);
    }
}

#[test]
fn a_deadline_with_no_times_is_said() {
    let scratch = homework_with("closes = 2026-03-01\n", "");
    hand_in(&scratch, &[("ana/maze1.txt", WALKED)]);
    assert!(scratch.run("grade inbox/hw", 0).err.contains("no submission has a time"));
}
