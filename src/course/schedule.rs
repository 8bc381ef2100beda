//! The deadlines and the penalty in `assignment.toml`.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use puzzledrop_core::text::{Finding, excerpt};
use puzzledrop_core::toml_file::span_of;
use puzzledrop_grading::{Points, Schedule};
use puzzledrop_sites::dates::{Calendar, Zone, split_zone};
use serde::Deserialize;
use toml::Spanned;

#[derive(Clone, Copy)]
pub struct WrittenSchedule<'w> {
    pub due: Option<&'w Spanned<WrittenTime>>,
    pub closes: Option<&'w Spanned<WrittenTime>>,
    pub late_per_day: Option<&'w Spanned<f64>>,
    pub timezone: Option<&'w Spanned<String>>,
    /// A course site may give the deadline.
    pub has_site: bool,
}

/// A TOML date, with or without a time, or the same in quotes.
#[derive(Deserialize)]
#[serde(from = "toml::Value")]
pub struct WrittenTime(String);

impl From<toml::Value> for WrittenTime {
    fn from(value: toml::Value) -> Self {
        Self(match value {
            toml::Value::Datetime(time) => time.to_string(),
            toml::Value::String(text) => text,
            _ => String::new(),
        })
    }
}

pub fn read(written: WrittenSchedule) -> Result<Schedule, Finding> {
    let zone = zone(written)?;
    let calendar = Calendar::any().in_zone(zone.as_ref());
    let time = |written: &Spanned<WrittenTime>| -> Result<DateTime, Finding> {
        match calendar.deadlines(&written.get_ref().0)[..] {
            [time] => Ok(time),
            _ => Err(Finding::new("bad-setting", "expected a date and time such as 2026-03-01T23:59:00")
                .at(span_of(written))),
        }
    };
    let (due, closes) = (written.due.map(time).transpose()?, written.closes.map(time).transpose()?);
    if let Some(written) = written.closes.filter(|_| closes < due) {
        return Err(Finding::new("bad-setting", "`closes` is before `due`").at(span_of(written)));
    }
    let late_per_day =
        written.late_per_day.map(|percent| penalty(percent, due.is_some() || written.has_site)).transpose()?.flatten();
    Ok(Schedule { due, closes, late_per_day, zone })
}

/// Without `timezone`, the offset of a deadline tells the course's clock.
fn zone(WrittenSchedule { due, closes, timezone, .. }: WrittenSchedule) -> Result<Option<TimeZone>, Finding> {
    let Some(name) = timezone else {
        return Ok(due.into_iter().chain(closes).find_map(|time| match split_zone(&time.get_ref().0).1 {
            Zone::Offset(offset) => Some(TimeZone::fixed(offset)),
            _ => None,
        }));
    };
    TimeZone::get(name.get_ref()).map(Some).map_err(|_| {
        let why = Finding::new("bad-setting", format!("there is no time zone `{}`", excerpt(name.get_ref())));
        why.hint("write it like America/New_York or Europe/Berlin").at(span_of(name))
    })
}

fn penalty(written: &Spanned<f64>, has_due_date: bool) -> Result<Option<Points>, Finding> {
    let refuse = |why: &str, hint: &str| Err(Finding::new("bad-setting", why).hint(hint).at(span_of(written)));
    match Points::try_from(*written.get_ref()).ok().filter(|&percent| percent <= Points::HUNDRED) {
        None => refuse("`late_per_day` is not a percentage from 0 to 100", "write 10 for a tenth of the points"),
        Some(Points::ZERO) => Ok(None),
        Some(_) if !has_due_date => refuse("`late_per_day` needs a date to count from", "set `due`"),
        percent => Ok(percent),
    }
}
