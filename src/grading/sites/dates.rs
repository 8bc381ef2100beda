//! Dates as the sites write them for people, in the language of whoever downloads.

use jiff::civil::DateTime;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How each month's name begins, without accents, in English, German, Dutch, the Nordic languages, French, Spanish,
/// Portuguese, Italian, Polish and Russian.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene", "gen", "sty", "янв"],
    &["feb", "fev", "lut", "фев"],
    &["mar", "mrz", "mrt", "maa", "мар"],
    &["apr", "avr", "abr", "kwi", "апр"],
    &["may", "mai", "mei", "maj", "mag", "мая", "маи"],
    &["jun", "juin", "giu", "cze", "июн"],
    &["jul", "juil", "lug", "lipc", "июл"],
    &["aug", "aou", "ago", "sie", "авг"],
    &["sep", "set", "wrz", "сен"],
    &["oct", "okt", "out", "ott", "paz", "окт"],
    &["nov", "listopada", "ноя"],
    &["dec", "dez", "dic", "des", "gru", "дек"],
];
/// Words that begin like a month's name: Tuesday in three languages, and the Finnish for November.
const NOT_MONTHS: [&str; 5] = ["mardi", "martes", "martedi", "maandag", "marraskuuta"];
/// Finnish names of months end so, and some begin like other months' names in other languages.
const FINNISH_MONTH: &str = "kuu";
const MORNING: [&str; 3] = ["am", "上午", "오전"];
const AFTERNOON: [&str; 3] = ["pm", "下午", "오후"];

/// Reads `Sep 24, 2026 926 PM`, `Dienstag, 3. März 2026, 21:26`, `2026-03-01 21:26:07` and the like.
/// A date such as `03/04/2026` is not read, since it does not say which number is the month.
pub fn read(text: &str) -> Option<DateTime> {
    let text = without_brackets(text);
    let folded: String = text.nfkd().filter(|&c| !is_combining_mark(c)).nfc().flat_map(char::to_lowercase).collect();
    let folded = folded.replace(". m.", "m").replace(".m.", "m");
    let words: Vec<&str> = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let numbers: Vec<&str> = folded.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();

    // The last name counts, because a short weekday before the date may look like a month.
    let named_month = words.iter().rev().find_map(|word| month(word));
    let (year, month, day, clock) = match (named_month, &numbers[..]) {
        (Some(month), [day, year, clock @ ..]) if year.len() == 4 => (year, month, day, clock),
        (Some(month), [year, day, clock @ ..]) if year.len() == 4 => (year, month, day, clock),
        (None, [year, month, day, clock @ ..]) if year.len() == 4 => (year, month.parse().ok()?, day, clock),
        _ => return None,
    };
    let (hour, minute, second) = match *clock {
        // A file's name cannot hold a colon, so 9:26 has become 926.
        [joined] if joined.len() >= 3 => (&joined[..joined.len() - 2], &joined[joined.len() - 2..], "0"),
        [hour, minute] => (hour, minute, "0"),
        [hour, minute, second, ..] => (hour, minute, second),
        _ => return None,
    };
    let hour = on_24_hours(hour.parse().ok()?, &words);
    DateTime::new(year.parse().ok()?, month, day.parse().ok()?, hour, minute.parse().ok()?, second.parse().ok()?, 0)
        .ok()
}

/// Brackets hold a weekday, or the number of a second upload within one minute.
fn without_brackets(text: &str) -> String {
    match text.split_once('(') {
        Some((before, rest)) => format!("{before} {}", rest.split_once(')').map_or("", |(_, after)| after)),
        None => text.to_owned(),
    }
}

fn month(word: &str) -> Option<i8> {
    if NOT_MONTHS.contains(&word) || word.contains(FINNISH_MONTH) {
        return None;
    }
    let (number, _) = (1..).zip(MONTHS).find(|(_, starts)| starts.iter().any(|start| word.starts_with(start)))?;
    Some(number)
}

fn on_24_hours(hour: i8, words: &[&str]) -> i8 {
    let says = |half: [&str; 3]| words.iter().any(|word| half.contains(word));
    match hour {
        12 if says(MORNING) => 0,
        1..=11 if says(AFTERNOON) => hour + 12,
        _ => hour,
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn one_time_reads_the_same_in_every_form() {
        for text in [
            "Mar 3, 2026 926 PM",
            "March 3, 2026 926 p.m.",
            "3 Mar 2026 926\u{202f}PM (1)",
            "Tuesday, 3 March 2026, 9:26 PM",
            "Dienstag, 3. März 2026, 21:26",
            "mardi 3 mars 2026, 21h26",
            "3 de marzo de 2026 9_26 p. m.",
            "3 mrt. 2026 2126",
            "вторник, 3 марта 2026, 21:26",
            "2026年 03月 3日(火曜日) 21:26",
            "2026-03-03 21:26:00 UTC",
        ] {
            assert_eq!(read(text), Some(date(2026, 3, 3).at(21, 26, 0, 0)), "{text}");
        }
    }

    #[test]
    fn a_weekday_is_no_month_and_twelve_begins_each_half_of_the_day() {
        assert_eq!(read("martes, 7 de abril de 2026, 12:05 AM"), Some(date(2026, 4, 7).at(0, 5, 0, 0)));
        assert_eq!(read("maandag 6 juli 2026 1230 PM"), Some(date(2026, 7, 6).at(12, 30, 0, 0)));
    }

    #[test]
    fn what_is_impossible_or_ambiguous_is_not_read() {
        for text in ["Feb 30, 2026 926 PM", "03/04/2026 21:26", "-", "Mar 3, 2026", "3. maaliskuuta 2026, 21.26"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
