//! The deadlines and the penalty in `assignment.toml`.

use jiff::civil::DateTime;
use puzzledrop_core::text::Finding;
use puzzledrop_core::toml_file::span_of;
use puzzledrop_grading::{Points, Schedule};
use puzzledrop_sites::dates::Calendar;
use serde::Deserialize;
use toml::Spanned;

/// A TOML date, with or without a time, or the same in quotes.
#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct WrittenTime(DateTime);

impl TryFrom<toml::Value> for WrittenTime {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let text = match value {
            toml::Value::Datetime(time) if time.offset.is_some() => {
                return Err("expected a time on the course site's clock, without a time zone");
            }
            toml::Value::Datetime(time) => time.to_string(),
            toml::Value::String(text) => text,
            _ => String::new(),
        };
        match Calendar::any().deadlines(&text)[..] {
            [time] => Ok(Self(time)),
            _ => Err("expected a date and time such as 2026-03-01T23:59:00"),
        }
    }
}

pub fn read(
    due: Option<&Spanned<WrittenTime>>,
    closes: Option<&Spanned<WrittenTime>>,
    late_per_day: Option<&Spanned<f64>>,
) -> Result<Schedule, Finding> {
    let time = |written: &Spanned<WrittenTime>| written.get_ref().0;
    if let Some(closes) = closes.filter(|closes| due.is_some_and(|due| time(closes) < time(due))) {
        return Err(Finding::new("bad-setting", "`closes` is before `due`").at(span_of(closes)));
    }
    let late_per_day = late_per_day.map(|percent| penalty(percent, due.is_some())).transpose()?.flatten();
    Ok(Schedule { due: due.map(time), closes: closes.map(time), late_per_day })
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
