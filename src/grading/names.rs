//! The names that course sites give to the files of a bulk download.

use std::collections::HashSet;

use jiff::civil::DateTime;
use jiff::fmt::strtime;

use super::id::{Id, is_number};

/// Begins an attempt whose date could not be read.
pub const UNKNOWN_TIME: char = '?';

/// What one name in a file's path says about its owner and its attempt.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Label {
    pub id: String,
    pub name: Option<String>,
    /// A time stamp, in a form that sorts in the order of the attempts.
    pub attempt: Option<String>,
    pub is_late: bool,
    /// What is left of the name: the student's own for the file. Empty for a folder.
    pub rest: String,
    pub is_canvas: bool,
    /// Typed into the site, and saved as a page.
    pub is_text_entry: bool,
    /// Blackboard's note of an attempt.
    pub is_receipt: bool,
}

impl Label {
    pub fn plain(id: &str, rest: &str) -> Self {
        Self { id: id.to_owned(), rest: rest.to_owned(), ..Self::default() }
    }

    /// `known` settles where an id begins or ends, when it may hold the separator itself.
    pub fn of_site(name: &str, known: &HashSet<Id>) -> Option<Self> {
        moodle(name).or_else(|| blackboard(name, known)).or_else(|| brightspace(name)).or_else(|| canvas(name, known))
    }
}

/// `Jane Doe_4567_assignsubmission_file_maze1.txt`
fn moodle(name: &str) -> Option<Label> {
    let (who, what) = name.split_once("_assignsubmission_")?;
    let (person, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let (plugin, rest) = what.split_once('_').unwrap_or((what, ""));
    Some(Label { name: Some(person.to_owned()), is_text_entry: plugin == "onlinetext", ..Label::plain(id, rest) })
}

/// `HW1_jdoe_attempt_2026-03-01-23-59-07_maze1.txt`
fn blackboard(name: &str, known: &HashSet<Id>) -> Option<Label> {
    let (who, what) = name.split_once("_attempt_")?;
    let (time, rest) =
        what.split_at_checked("2026-03-01-23-59-07".len()).filter(|(time, _)| time.split('-').all(is_number))?;
    let endings = || who.match_indices('_').map(|(at, _)| &who[at + 1..]);
    let id = endings().find(|id| known.contains(&Id::new(id))).or(endings().next_back())?;
    let label = Label::plain(id, rest.strip_prefix('_').unwrap_or(rest));
    Some(Label { attempt: Some(time.to_owned()), is_receipt: rest == ".txt", ..label })
}

/// The name and the id on a receipt's line `Name: Jane Doe (jdoe)`.
pub fn on_receipt(receipt: &str) -> Option<(&str, &str)> {
    let (name, id) = receipt.lines().next()?.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim(), id))
}

/// `397063-2557369 - Jane Doe - Sep 24, 2026 926 PM - maze1.txt`
fn brightspace(name: &str) -> Option<Label> {
    let parts: Vec<&str> = name.split(" - ").collect();
    let (id, _) = parts[0].split_once('-').filter(|(id, folder)| is_number(id) && is_number(folder))?;
    let has_year = |part: &&str| part.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() == 4);
    let when = 2 + parts.get(2..)?.iter().position(has_year)?;
    let label = Label::plain(id, &parts[when + 1..].join(" - "));
    Some(Label {
        name: Some(parts[1..when].join(" - ")),
        attempt: Some(sortable_time(parts[when]).unwrap_or_else(|| format!("{UNKNOWN_TIME}{}", parts[when]))),
        ..label
    })
}

/// `Sep 24, 2026 926 PM`, or with the day first, or on a clock of 24 hours.
fn sortable_time(time: &str) -> Option<String> {
    let time = time.split('(').next()?.to_lowercase().replace([':', '_', 'h'], "");
    let words: Vec<&str> =
        time.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()).collect();
    let month = words.iter().filter_map(|word| word.get(..3)).find(|start| strtime::parse("%b", start).is_ok())?;
    let [day, year, clock] = words.iter().filter_map(|word| word.parse::<u32>().ok()).collect::<Vec<_>>()[..] else {
        return None;
    };
    // The hour has no leading zero, so it can be told from the minutes only once it is padded.
    let padded = format!("{year} {month} {day} {clock:04}");
    let parsed = match words.last()?.replace('.', "").as_str() {
        half @ ("am" | "pm") => DateTime::strptime("%Y %b %d %I%M %p", format!("{padded} {half}")),
        _ => DateTime::strptime("%Y %b %d %H%M", padded),
    };
    Some(parsed.ok()?.strftime("%Y-%m-%d-%H-%M").to_string())
}

/// `doejane_LATE_1234_98765_maze1-2.txt`, `LATE_anon_1234_…` or `doejane_1234_text.html`
fn canvas(name: &str, known: &HashSet<Id>) -> Option<Label> {
    let words: Vec<&str> = name.split('_').collect();
    let is_known = |words: &[&str]| known.contains(&Id::new(&words.join("_")));
    let label = |at: usize| {
        let is_text_entry = matches!(words[at + 1..], ["text.html" | "link.html"]);
        let has_file_number = words.len() > at + 2
            && is_number(words[at + 1])
            && (!is_date_or_count(words[at], words[at + 1]) || is_known(&words[at..=at]));
        let person: Vec<&str> = words[..at].iter().copied().filter(|word| !word.eq_ignore_ascii_case("late")).collect();
        let is_anonymous = person == ["anon"];
        let is_plain = (1..=at + 1).any(|end| is_known(&words[..end])) && !is_known(&words[at..=at]);
        ((is_text_entry || has_file_number || is_anonymous) && !is_plain).then(|| Label {
            name: (!is_anonymous).then(|| person.join(" ")),
            is_late: person.len() < at,
            is_canvas: true,
            is_text_entry,
            ..Label::plain(words[at], &words[at + 1 + usize::from(has_file_number)..].join("_"))
        })
    };
    let labels: Vec<Label> = (1..words.len() - 1).filter(|&at| is_number(words[at])).filter_map(label).collect();
    labels.iter().find(|label| known.contains(&Id::new(&label.id))).or(labels.first()).cloned()
}

/// Whether two numbers are those of a plain name, as in `out_20260301_101500` or `cs_101_2026`.
fn is_date_or_count(first: &str, second: &str) -> bool {
    let is_year = |digits: &str| digits.len() == 4 && digits.starts_with("20");
    let is_day = |digits: &str| digits.len() == 4 && ("0101"..="1231").contains(&digits) && &digits[2..] <= "31";
    let is_date = first.len() == 8 && is_year(&first[..4]) && is_day(&first[4..]);
    second.len() < 3 || second.starts_with('0') || is_year(second) || is_date || (is_year(first) && is_day(second))
}

/// Canvas numbers a file whose name it has seen before: `maze1-2.txt`, `board-1.out.txt`.
pub fn without_canvas_number(name: &str) -> String {
    let unnumbered =
        |part| str::rsplit_once(part, '-').filter(|(_, number)| is_number(number)).map_or(part, |(own, _)| own);
    name.split('.').map(unnumbered).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label(name: &str) -> Option<Label> {
        Label::of_site(name, &["j_doe", "ana", "5"].map(Id::new).into())
    }

    #[test]
    fn each_site_gives_its_id_and_the_students_own_name_for_the_file() {
        for (name, id, rest) in [
            ("doejane_1234_98765_my_maze_1.txt", "1234", "my_maze_1.txt"),
            ("van_roe_LATE_13_904_all-2.zip", "13", "all-2.zip"),
            ("doe_5_6_a.txt", "5", "a.txt"),
            ("LATE_anon_1234_98765_a.txt", "1234", "a.txt"),
            ("doejane_1234_text.html", "1234", "text.html"),
            ("Jane_Doe_4567_assignsubmission_file_", "4567", ""),
            ("Jane Doe_4567_assignsubmission_file", "4567", ""),
            ("Jane Doe_4567_assignsubmission_file_maze_1.txt", "4567", "maze_1.txt"),
            ("HW_1_jdoe_attempt_2026-03-01-23-59-07_maze1.txt", "jdoe", "maze1.txt"),
            ("HW_1_j_doe_attempt_2026-03-01-23-59-07_maze1.txt", "j_doe", "maze1.txt"),
            ("397063-2557369 - Jane Doe - Sep 24, 2026 926 PM - a - b.txt", "397063", "a - b.txt"),
        ] {
            assert_eq!(
                label(name).map(|label| (label.id, label.rest)),
                Some((id.to_owned(), rest.to_owned())),
                "{name}"
            );
        }
        assert!(
            label("x_LATE_13_904_a.txt").unwrap().is_late
                && label("H_x_attempt_2026-03-01-23-59-07.txt").unwrap().is_receipt
        );
    }

    #[test]
    fn plain_names_are_no_sites() {
        assert_eq!(
            [
                "ana_maze1.txt",
                "ben_2026_03_maze.txt",
                "ana_12_2026_maze.txt",
                "1-2 - notes",
                "_",
                "cs_101_2026_hw1",
                "out_20260301_101500_a.txt",
                "ben_2026_1201_a.txt"
            ]
            .map(label),
            [const { None }; 8]
        );
    }

    #[test]
    fn attempts_sort_by_their_time() {
        let times = [
            "Sep 24, 2026 1205 AM",
            "Sep 24, 2026 1005 AM",
            "Sep 24, 2026 1230 PM",
            "24 Sep 2026 926\u{202f}PM",
            "24 sept. 2026 22h26 (1)",
            "Oct 1, 2026 0800",
        ];
        assert!(times.map(|time| sortable_time(time).unwrap()).is_sorted());
        assert_eq!(sortable_time("March 4, 2026 926 p.m.").as_deref(), Some("2026-03-04-21-26"));
        assert_eq!(sortable_time("Feb 30, 2026 926 PM"), None);
    }
}
