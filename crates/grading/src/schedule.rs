//! When work is due, and what lateness costs. Every time is on the course's clock.

use jiff::civil::DateTime;

use crate::points::Points;

#[derive(Debug, Clone, Default)]
pub struct Schedule {
    pub due: Option<DateTime>,
    /// Later attempts do not count.
    pub closes: Option<DateTime>,
    /// The percentage of the points earned that each day begun costs. It is never 0.
    pub late_per_day: Option<Points>,
}

/// The dates for one student.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Deadline {
    pub due: Option<DateTime>,
    pub closes: Option<DateTime>,
    /// The date that they were given in place of the usual one.
    pub extension: Option<DateTime>,
}

impl Schedule {
    pub fn is_set(&self) -> bool {
        self.due.is_some() || self.closes.is_some()
    }

    /// An extension moves both dates by the same amount.
    pub fn deadline(&self, extension: Option<DateTime>) -> Deadline {
        let moved =
            |closes: DateTime, due: DateTime| due.saturating_add(closes.duration_since(self.due.unwrap_or(closes)));
        Deadline {
            due: self.due.map(|usual| extension.unwrap_or(usual)),
            closes: self.closes.map(|closes| extension.map_or(closes, |due| moved(closes, due))),
            extension,
        }
    }
}

/// The seconds are left out when they are 0.
pub fn shown_time(time: DateTime) -> String {
    time.strftime(if time.second() == 0 { "%Y-%m-%d %H:%M" } else { "%Y-%m-%d %H:%M:%S" }).to_string()
}
