//! When work is due, and what lateness costs. Every time is on the course's clock.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::points::Points;

const SECONDS_PER_DAY: u64 = 24 * 60 * 60;

#[derive(Debug, Clone, Default)]
pub struct Schedule {
    pub due: Option<DateTime>,
    /// Later attempts do not count.
    pub closes: Option<DateTime>,
    /// The percentage of the points earned that each day begun costs. It is never 0.
    pub late_per_day: Option<Points>,
    /// The zone of the course's clock.
    pub zone: Option<TimeZone>,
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
            extension: extension.filter(|&own| Some(own) != self.due),
        }
    }
}

impl Deadline {
    /// Each day begun counts.
    pub fn days_late(&self, handed_in: DateTime) -> u64 {
        self.due.map_or(0, |due| seconds_past(due, handed_in).div_ceil(SECONDS_PER_DAY))
    }

    pub fn is_closed_at(&self, time: DateTime) -> bool {
        self.closes.is_some_and(|closes| seconds_past(closes, time) > 0)
    }

    /// The later of each two dates.
    #[must_use]
    pub fn or_later(self, other: Self) -> Self {
        let later = if (other.due, other.closes) > (self.due, self.closes) { other } else { self };
        Self { closes: self.closes.max(other.closes), ..later }
    }
}

/// A deadline includes its whole minute.
fn seconds_past(deadline: DateTime, time: DateTime) -> u64 {
    u64::try_from(time.duration_since(deadline).as_secs() - i64::from(time.second())).unwrap_or(0)
}

/// The seconds are left out when they are 0.
pub fn shown_time(time: DateTime) -> String {
    time.strftime(if time.second() == 0 { "%Y-%m-%d %H:%M" } else { "%Y-%m-%d %H:%M:%S" }).to_string()
}
