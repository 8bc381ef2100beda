//! Deadlines as graders type them and as spreadsheets save them again.

use jiff::civil::{Date, DateTime, Time};

const CLOCK_FORMATS: [&str; 5] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%p", "%I:%M%p", "%I%p"];

/// Every time that `text` may mean: two for `3/5/2026`, and none if it is no date. A date alone means the end of
/// that day.
pub fn readings(text: &str) -> Vec<DateTime> {
    let text = text.trim();
    let (date, clock) = text.split_once(|c: char| c.is_whitespace() || c == 'T').unwrap_or((text, ""));
    let Some(time) = time_of_day(clock) else { return Vec::new() };
    dates(date.trim_end_matches([',', '.'])).into_iter().map(|date| date.to_datetime(time)).collect()
}

/// The seconds are left out when they are 0.
pub fn shown(time: DateTime) -> String {
    time.strftime(if time.second() == 0 { "%Y-%m-%d %H:%M" } else { "%Y-%m-%d %H:%M:%S" }).to_string()
}

fn time_of_day(clock: &str) -> Option<Time> {
    let clock: String = clock.split_whitespace().collect();
    if clock.is_empty() {
        return Time::new(23, 59, 59, 0).ok();
    }
    CLOCK_FORMATS.iter().find_map(|format| Time::strptime(format, &clock).ok())
}

fn dates(text: &str) -> Vec<Date> {
    let [first, second, third] = text.split(['-', '/', '.']).collect::<Vec<_>>()[..] else { return Vec::new() };
    let orders = if first.len() == 4 {
        vec![(first, second, third)]
    } else if text.contains('.') {
        vec![(third, second, first)]
    } else {
        vec![(third, second, first), (third, first, second)]
    };
    let mut dates: Vec<Date> = orders.into_iter().filter_map(|(year, month, day)| date(year, month, day)).collect();
    dates.dedup();
    dates
}

fn date(year: &str, month: &str, day: &str) -> Option<Date> {
    let century = match year.len() {
        2 => 2000,
        4 => 0,
        _ => return None,
    };
    Date::new(century + year.parse::<i16>().ok()?, month.parse().ok()?, day.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        readings(text).into_iter().map(shown).collect()
    }

    #[test]
    fn a_time_is_read_in_any_spreadsheets_form() {
        for text in [
            "2026-03-15T13:05:00",
            " 2026-03-15  13:05 ",
            "2026/3/15 13:05",
            "15.03.2026 13:05",
            "15/03/2026 13:05:00",
            "15-3-2026 13:05",
            "3/15/26 1:05 PM",
            "3/15/2026, 1:05:00\u{202f}pm",
        ] {
            assert_eq!(read(text), ["2026-03-15 13:05"], "{text}");
        }
    }

    #[test]
    fn a_date_alone_lasts_to_the_end_of_the_day() {
        assert_eq!(read("2026-03-15"), ["2026-03-15 23:59:59"]);
    }

    #[test]
    fn a_day_that_could_be_a_month_gives_both_readings() {
        assert_eq!(read("3/5/2026 12:00"), ["2026-05-03 12:00", "2026-03-05 12:00"]);
        assert_eq!(read("3/3/2026 12:00"), ["2026-03-03 12:00"]);
    }

    #[test]
    fn what_is_no_time_has_no_reading() {
        for text in ["", "Friday", "2026-02-30", "2026-03-15 25:00", "2026-03-15T12:00:00Z", "46096.5", "1/2/3"] {
            assert!(read(text).is_empty(), "{text}");
        }
    }
}
