//! Names such as `HW1_jdoe_attempt_2026-03-01-23-59-07_maze1.txt`, and the receipt of each attempt.

use std::collections::HashSet;

use puzzledrop_core::text::is_number;

use crate::dates::Calendar;
use crate::site::{Label, Listing, Owner, Role, Time};

const STAMP: &str = "2026-03-01-23-59-07";
/// The receipt's first paragraph says who and when. The typed text, the comments and the files follow.
const TYPED_TEXT_HEADING: &str = "Submission Field:";
const COMMENTS_HEADING: &str = "Comments:";
const FILES_HEADING: &str = "Files:";
const NO_TYPED_TEXT: &str = "There is no student submission text data";

struct Parts<'n> {
    /// `HW1_jdoe`. Both the title and the id may hold `_`.
    title_and_id: &'n str,
    stamp: &'n str,
    after_stamp: &'n str,
}

pub fn labels(listing: &Listing) -> Vec<Option<Label>> {
    let all: Vec<Option<Parts>> = listing.names.iter().map(|name| parts(name)).collect();
    let title = shared_title(&all.iter().flatten().map(|parts| parts.title_and_id).collect(), listing);
    let label = |(name, parts): (&&str, Option<Parts>)| {
        let Parts { title_and_id, stamp, after_stamp } = parts?;
        let rest = after_stamp.strip_prefix('_').unwrap_or(after_stamp);
        Some(Label {
            time: Some(Time::new(stamp, Calendar::any().stamp(stamp))),
            role: if after_stamp == ".txt" { Role::Receipt } else { Role::File },
            ..listing.label(name, owner(title_and_id, title, listing)?, rest)
        })
    };
    listing.names.iter().zip(all).map(label).collect()
}

/// The word before the time stamp is translated, so the stamp is what is looked for.
fn parts(name: &str) -> Option<Parts<'_>> {
    name.match_indices('_').find_map(|(at, _)| {
        let (stamp, after_stamp) = name[at + 1..].split_at_checked(STAMP.len())?;
        let is_stamp = stamp.split('-').all(is_number) && stamp.split('-').map(str::len).eq([4, 2, 2, 2, 2, 2]);
        let (title_and_id, attempt) = name[..at].rsplit_once('_')?;
        let is_word = !attempt.is_empty() && !attempt.contains(|c: char| c.is_ascii_digit());
        (is_stamp && is_word && title_and_id.contains('_')).then_some(Parts { title_and_id, stamp, after_stamp })
    })
}

/// The title with its `_`. Of the beginnings that all names share, it is the longest that leaves the most known ids.
fn shared_title<'n>(names: &HashSet<&'n str>, listing: &Listing) -> Option<&'n str> {
    let any = names.iter().next().filter(|_| names.len() > 1)?;
    let beginnings = any.match_indices('_').map(|(at, _)| &any[..=at]);
    let known_after = |title: &&str| names.iter().filter(|name| listing.knows(&name[title.len()..])).count();
    beginnings.filter(|title| names.iter().all(|name| name.starts_with(title))).max_by_key(known_after)
}

fn owner(title_and_id: &str, title: Option<&str>, listing: &Listing) -> Option<Owner> {
    let is_group = |name: &str| listing.roster.is_some_and(|roster| !roster.groups_named(name).is_empty());
    let endings = || title_and_id.match_indices('_').map(|(at, _)| &title_and_id[at + 1..]);
    let who = match title {
        Some(title) => &title_and_id[title.len()..],
        None => endings().find(|who| listing.knows(who) || is_group(who)).or(endings().next_back())?,
    };
    Some(if !listing.knows(who) && is_group(who) { Owner::Group(who.to_owned()) } else { Owner::Id(who.to_owned()) })
}

/// The name and the id in a receipt's first line, `Name: Jane Doe (jdoe)`.
pub fn person_on(receipt: &str) -> Option<(&str, &str)> {
    let (_, person) = receipt.lines().next()?.split_once([':', '：'])?;
    let (name, id) = person.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim(), id))
}

pub fn typed_text(receipt: &str) -> Option<String> {
    let lines: Vec<&str> = receipt.lines().collect();
    let typed = match lines.iter().position(|line| line.trim() == TYPED_TEXT_HEADING) {
        Some(heading) => in_english(&lines[heading + 1..]),
        None => in_another_language(&lines)?,
    };
    let text = typed.join("\n");
    let is_empty = text.trim().is_empty() || text.trim_start().starts_with(NO_TYPED_TEXT);
    (!is_empty).then(|| format!("{}\n", text.trim_end()))
}

/// The student may have typed a heading too, so the last one ends the text.
fn in_english<'l, 'r>(below: &'l [&'r str]) -> &'l [&'r str] {
    let last = |heading: &str| below.iter().rposition(|line| line.trim() == heading);
    &below[..last(COMMENTS_HEADING).or(last(FILES_HEADING)).unwrap_or(below.len())]
}

/// The first of the three sections, whatever their headings say.
fn in_another_language<'l, 'r>(lines: &'l [&'r str]) -> Option<&'l [&'r str]> {
    let is_heading = |&at: &usize| lines[at - 1].trim().is_empty() && lines[at].trim_end().ends_with([':', '：']);
    let headings: Vec<usize> = (1..lines.len()).filter(is_heading).collect();
    let section = match headings[..] {
        [first, .., comments, _] | [first, comments] => &lines[first + 1..comments],
        [first] => &lines[first + 1..],
        [] => return None,
    };
    // A single sentence without a digit is the site's way to say that nothing was typed.
    let filled: Vec<&&str> = section.iter().filter(|line| !line.trim().is_empty()).collect();
    let is_placeholder =
        matches!(filled[..], [line] if !line.contains(|c: char| c.is_ascii_digit() || c == '/' || c == '<'));
    (!is_placeholder).then_some(section)
}
