//! The time that a program says a run took.

use crate::text::{Span, Text, WordList};

const TIME_WORDS: &WordList = &WordList::new("time runtime elapsed took duration spent");
/// A line with one of these is about more than the run.
const SUMMARY_WORDS: &WordList = &WordList::new("average mean median overall limit");
/// Each with the milliseconds in it.
const UNITS: [(&WordList, f64); 4] = [
    (&WordList::new("ns nanos nanosec nanosecond nanoseconds"), 1e-6),
    (&WordList::new("us micros microsec microsecond microseconds"), 1e-3),
    (&WordList::new("ms msec millis millisec millisecond milliseconds"), 1.0),
    (&WordList::new("s sec secs second seconds"), 1e3),
];

/// The first time in `stretch`, in milliseconds. A number without a unit is none.
pub fn stated_in(text: &Text, stretch: Span) -> Option<f64> {
    text.lines_in(stretch).find_map(|line| in_line(&line.text.replace(['µ', 'μ'], "u")))
}

fn in_line(line: &str) -> Option<f64> {
    if words(line).any(|word| SUMMARY_WORDS.contains(word)) {
        return None;
    }
    let mut numbers = numbers(line).peekable();
    while let Some((before, number, after)) = numbers.next() {
        let next_word = words(after).next().filter(|word| after.trim_start_matches([' ', '(', '[']).starts_with(word));
        let is_labelled = words(before).any(|word| TIME_WORDS.contains(word));
        let is_last = numbers.peek().is_none();
        // The unit follows the number, or stands in its label, as in `Time (ms): 3`.
        let unit_after = next_word.and_then(unit).filter(|_| is_labelled || is_last);
        if let Some(scale) = unit_after.or_else(|| words(before).filter(|_| is_labelled).filter_map(unit).last()) {
            return value(number).map(|value| value * scale).filter(|time| *time < 1e12);
        }
    }
    None
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn unit(word: &str) -> Option<f64> {
    UNITS.iter().find(|(names, _)| names.contains(word)).map(|&(_, scale)| scale)
}

/// Each number, with the text back to the one before it and the rest of the line.
fn numbers(mut rest: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    std::iter::from_fn(move || {
        let (before, from_number) = rest.split_at(rest.find(|c: char| c.is_ascii_digit())?);
        let bytes = from_number.as_bytes();
        let goes_on = |at: usize| {
            let digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
            match bytes[at] {
                b'.' | b',' => digit_at(at + 1),
                b'e' | b'E' => digit_at(at + 1) || (matches!(bytes.get(at + 1), Some(b'-' | b'+')) && digit_at(at + 2)),
                b'-' | b'+' => bytes[at - 1].eq_ignore_ascii_case(&b'e'),
                other => other.is_ascii_digit(),
            }
        };
        let (number, after) = from_number.split_at((0..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len()));
        rest = after;
        Some((before, number, after))
    })
}

/// A lone comma is the decimal sign, as much of Europe prints it. Other commas part thousands.
fn value(number: &str) -> Option<f64> {
    let is_decimal_comma = number.matches(',').count() == 1 && !number.contains('.');
    number.replace(',', if is_decimal_comma { "." } else { "" }).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_with_its_unit_or_not_at_all() {
        for (line, expected) in [
            ("Time: 0.5 ms", Some(0.5)),
            ("Time: 0,5 ms", Some(0.5)),
            ("Time (ms): 3", Some(3.0)),
            ("time_ms=3", Some(3.0)),
            ("Steps: 16, took 2s, won", Some(2000.0)),
            ("Elapsed time in seconds: 2.5e-01", Some(250.0)),
            ("Execution time: 2,000,000 nanoseconds", Some(2.0)),
            ("A* | Win | 16 | 500 µs", Some(0.5)),
            ("Time: 12", None),
            ("Average time: 12 ms", None),
            ("Path: [0,0] [0,1]", None),
            ("Time: 1e999 s", None),
        ] {
            let text = Text::from(line);
            assert_eq!(stated_in(&text, text.body_span()), expected, "{line}");
        }
    }
}
