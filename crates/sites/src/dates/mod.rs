//! The one reader of dates: as course sites write them in any language, as graders type them, and as spreadsheets
//! save them again.

#[cfg(test)]
mod tests;
mod words;
mod zone;

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use puzzledrop_grading::SubmissionTime;

use self::words::{Meaning, meanings, words};
pub use self::zone::{Zone, split_zone};

const MORNING: [&str; 3] = ["am", "上午", "오전"];
const AFTERNOON: [&str; 3] = ["pm", "下午", "오후"];
/// A word of this length before a date is taken for a weekday, and not for a word such as "den" or "le".
const SHORTEST_WEEKDAY: usize = 4;

/// Reads the dates of one sheet or download, which are all in one language.
pub struct Calendar {
    /// The languages that it may be. `None` for any.
    languages: Option<BTreeSet<&'static str>>,
    /// That of the course's clock, to which a time with another zone is turned.
    zone: Option<TimeZone>,
}

/// One thing that a text may mean.
struct Reading {
    /// `None` for a date that is all numbers.
    language: Option<&'static str>,
    date: Date,
    time: Option<Time>,
}

impl Calendar {
    /// For a date that stands alone.
    pub fn any() -> Self {
        Self { languages: None, zone: None }
    }

    /// Takes the languages in which the most of these texts are dates.
    pub fn of<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for text in texts {
            let languages: BTreeSet<_> =
                readings(split_zone(text).0).iter().filter_map(|reading| reading.language).collect();
            languages.into_iter().for_each(|language| *counts.entry(language).or_default() += 1);
        }
        let most = counts.values().copied().max();
        let languages = counts.into_iter().filter(|&(_, count)| Some(count) == most).map(|(name, _)| name);
        Self { languages: Some(languages.collect()), zone: None }
    }

    #[must_use]
    pub fn in_zone(self, zone: Option<&TimeZone>) -> Self {
        Self { zone: zone.cloned(), ..self }
    }

    /// Every time that a deadline may mean: two for `3/5/2026`, and none if it is no date, or has a zone while the
    /// course has none. A date alone means the end of that day.
    pub fn deadlines(&self, text: &str) -> Vec<DateTime> {
        let exact = |time| if let SubmissionTime::At(time) = time { Some(time) } else { None };
        self.times(text, Time::new(23, 59, 59, 0).ok()).into_iter().filter_map(exact).collect()
    }

    /// When something was handed in. It is unreadable unless the text says so beyond doubt, with the time of day.
    pub fn submission_time(&self, text: &str) -> SubmissionTime {
        match self.times(text, None)[..] {
            [only] => only,
            _ if text.contains(|c: char| c.is_numeric()) => SubmissionTime::Unreadable,
            _ => SubmissionTime::Unknown,
        }
    }

    /// The [submission time](Self::submission_time), if it is exact.
    pub fn stamp(&self, text: &str) -> Option<DateTime> {
        if let SubmissionTime::At(time) = self.submission_time(text) { Some(time) } else { None }
    }

    fn times(&self, text: &str, usual_time: Option<Time>) -> Vec<SubmissionTime> {
        let (text, zone) = split_zone(text);
        let is_possible = |reading: &Reading| {
            reading.language.zip(self.languages.as_ref()).is_none_or(|(language, possible)| possible.contains(language))
        };
        let possible = readings(text).into_iter().filter(is_possible);
        let times: BTreeSet<_> =
            possible.filter_map(|Reading { date, time, .. }| Some(date.to_datetime(time.or(usual_time)?))).collect();
        times.into_iter().map(|time| zone.on_clock(time, self.zone.as_ref())).collect()
    }
}

fn readings(text: &str) -> Vec<Reading> {
    let text = without_brackets(text).to_lowercase().replace(". m.", "m").replace(".m.", "m");
    let numbers: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    let (all_words, named) = (words(&text), named_months(&text));
    let read = |language, (year, month, day): (&str, Option<i8>, &str), clock: &[&str]| {
        let century = [(2, 2000), (4, 0)].into_iter().find(|&(digits, _)| year.len() == digits)?.1;
        let date = Date::new(century + year.parse::<i16>().ok()?, month?, day.parse().ok()?).ok()?;
        Some(Reading {
            language,
            date,
            time: if clock.is_empty() { None } else { Some(time_of_day(clock, &all_words)?) },
        })
    };
    let (Some(dates), [first, second, rest @ ..]) = (named, &numbers[..]) else { return Vec::new() };
    if !dates.is_empty() {
        // Only a spreadsheet's `15-Mar-26` has a month's name and a short year.
        let has_year = first.len() == 4 || second.len() == 4 || text.matches('-').count() == 2;
        let (year, day) = if first.len() == 4 { (first, second) } else { (second, first) };
        let agreeing = dates.into_iter().filter(|_| has_year).filter_map(|(language, month, weekdays)| {
            let reading = read(Some(language), (year, Some(month), day), rest)?;
            (weekdays.is_empty() || weekdays.contains(&reading.date.weekday().to_sunday_zero_offset()))
                .then_some(reading)
        });
        return agreeing.collect();
    }
    let [third, clock @ ..] = rest else { return Vec::new() };
    let orders = match text.split_once(first).and_then(|(_, after)| after.chars().next()) {
        _ if first.len() == 4 && text.trim_start().starts_with(first) => vec![(first, second, third)],
        Some('.') if !text.contains(|c: char| c.is_alphabetic() && !"apmuhr".contains(c)) => {
            vec![(third, second, first)]
        }
        Some('/' | '-') if second.len() <= 2 => vec![(third, second, first), (third, first, second)],
        _ => Vec::new(),
    };
    orders.into_iter().filter_map(|(year, month, day)| read(None, (year, month.parse().ok(), day), clock)).collect()
}

/// The month that a text names and any weekdays, in each language that explains the most of its words.
///
/// It is empty if the text names no month, and `None` if it does so in a language that we do not know.
fn named_months(text: &str) -> Option<Vec<(&'static str, i8, Vec<i8>)>> {
    let (all, mut found) = (words(text), Vec::new());
    let leading = words(text.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default());
    for (at, word) in all.iter().enumerate() {
        for &(language, meaning) in meanings(word) {
            let Meaning::Month(month) = meaning else { continue };
            let others = all.iter().enumerate().filter(|&(other, _)| other != at).flat_map(|(_, word)| meanings(word));
            let weekdays = others.filter_map(|&(its_language, meaning)| match meaning {
                Meaning::Weekday(day) if its_language == language => Some(day),
                _ => None,
            });
            let has_foreign_weekday =
                leading.iter().any(|other| other != word && other.chars().count() >= SHORTEST_WEEKDAY);
            found.push((language, month, weekdays.collect::<Vec<_>>(), has_foreign_weekday));
        }
    }
    let (names_a_month, has_weekday) =
        (!found.is_empty(), found.iter().any(|(_, _, weekdays, _)| !weekdays.is_empty()));
    found.retain(|(_, _, weekdays, is_foreign)| !weekdays.is_empty() || !(has_weekday || *is_foreign));
    let months: Vec<_> = found.into_iter().map(|(language, month, weekdays, _)| (language, month, weekdays)).collect();
    (!names_a_month || !months.is_empty()).then_some(months)
}

/// Brackets hold a weekday, or the number of a second upload within one minute.
fn without_brackets(text: &str) -> String {
    match text.split_once('(') {
        Some((before, rest)) => format!("{before} {}", rest.split_once(')').map_or("", |(_, after)| after)),
        None => text.to_owned(),
    }
}

fn time_of_day(clock: &[&str], words: &[String]) -> Option<Time> {
    let says = |half: [&str; 3]| {
        words.iter().any(|word| half.iter().any(|name| word.ends_with(name) && (word == name || !name.is_ascii())))
    };
    let (hour, minute, second) = match *clock {
        // A file's name cannot hold a colon, so 9:26 has become 926.
        [joined] if joined.len() >= 3 => (&joined[..joined.len() - 2], &joined[joined.len() - 2..], "0"),
        [hour] if says(MORNING) || says(AFTERNOON) => (hour, "0", "0"),
        [hour, minute] => (hour, minute, "0"),
        [hour, minute, second, ..] => (hour, minute, second),
        _ => return None,
    };
    let hour = match hour.parse().ok()? {
        12 if says(MORNING) => 0,
        hour @ 1..=11 if says(AFTERNOON) => hour + 12,
        hour => hour,
    };
    Time::new(hour, minute.parse().ok()?, second.parse().ok()?, 0).ok()
}
