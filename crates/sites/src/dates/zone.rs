//! The zone at the end of a time, and what it means on the course's clock.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use puzzledrop_core::text::is_number;
use puzzledrop_grading::SubmissionTime;

/// How far any clock can be behind UTC, and ahead of it.
const BEHIND: SignedDuration = SignedDuration::from_hours(12);
const AHEAD: SignedDuration = SignedDuration::from_hours(14);
const UNIVERSAL: [&str; 3] = ["UTC", "GMT", "Z"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone<'t> {
    /// The time is on the course's clock.
    Unstated,
    Offset(Offset),
    /// Such as `CST`, which several zones use.
    Abbreviation(&'t str),
}

/// The text without its zone, and the zone.
pub fn split_zone(text: &str) -> (&str, Zone<'_>) {
    let text = text.trim_end();
    let signed = text.rfind(['+', '-']).map(|at| text.split_at(at)).filter(|(before, _)| before.contains(':'));
    let (text, offset) = signed
        .and_then(|(before, end)| Some((before.trim_end(), offset(end)?)))
        .map_or((text, None), |(before, offset)| (before, Some(offset)));
    let before = text.trim_end_matches(|c: char| c.is_ascii_uppercase());
    match (&text[before.len()..], offset) {
        (word, offset) if UNIVERSAL.contains(&word) => (before, Zone::Offset(offset.unwrap_or(Offset::UTC))),
        (_, Some(offset)) => (text, Zone::Offset(offset)),
        (word, None) if word.len() > 2 && word.ends_with(['T', 'K']) && before.contains(':') => {
            (before, Zone::Abbreviation(word))
        }
        _ => (text, Zone::Unstated),
    }
}

/// `+1`, `-0500` or `+05:30`.
fn offset(text: &str) -> Option<Offset> {
    let digits = text[1..].replace(':', "");
    let (hours, minutes) = match digits.len() {
        1 | 2 if is_number(&digits) => (&*digits, "0"),
        4 if is_number(&digits) => digits.split_at(2),
        _ => return None,
    };
    let seconds = 3600 * hours.parse::<i32>().ok()? + 60 * minutes.parse::<i32>().ok()?;
    Offset::from_seconds(if text.starts_with('-') { -seconds } else { seconds }).ok()
}

impl Zone<'_> {
    pub(super) fn on_clock(self, time: DateTime, course: Option<&TimeZone>) -> SubmissionTime {
        let is_the_courses = |name: &str| {
            let zoned = course.and_then(|zone| time.to_zoned_datetime(zone.clone()).ok());
            zoned.is_some_and(|zoned| zoned.strftime("%Z").to_string() == name)
        };
        let between = |time: DateTime, behind, ahead| {
            SubmissionTime::Between(time.saturating_sub(behind), time.saturating_add(ahead))
        };
        match self {
            Self::Unstated => SubmissionTime::At(time),
            Self::Abbreviation(name) if is_the_courses(name) => SubmissionTime::At(time),
            Self::Abbreviation(_) => between(time, BEHIND + AHEAD, BEHIND + AHEAD),
            Self::Offset(offset) => match (offset.to_timestamp(time), course) {
                (Ok(moment), Some(zone)) => SubmissionTime::At(zone.to_datetime(moment)),
                (Ok(moment), None) => between(Offset::UTC.to_datetime(moment), BEHIND, AHEAD),
                (Err(_), _) => SubmissionTime::Unreadable,
            },
        }
    }
}
