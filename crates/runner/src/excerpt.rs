//! Showing what a program read or wrote, which may be huge and may hold anything.

use puzzledrop_core::text::{counted, printable, to_string};

/// Of a longer text, half so many lines are shown from each end.
const SHOWN_LINES: usize = 30;
const SHOWN_COLUMNS: usize = 160;

/// Both ends of a text, in lines that are short and safe to print.
pub fn abridged(bytes: &[u8]) -> String {
    let text = to_string(bytes.to_vec());
    let (count, half) = (text.lines().count(), SHOWN_LINES / 2);
    let mut shown = String::new();
    for (index, line) in text.lines().enumerate() {
        if index < half || index + half >= count {
            shown += &(shortened(line) + "\n");
        } else if index == half {
            shown += &format!("[{} left out]\n", counted(count - SHOWN_LINES, "line"));
        }
    }
    shown
}

pub fn shortened(line: &str) -> String {
    let start: String = line.chars().take(SHOWN_COLUMNS).collect();
    let ellipsis = if start.len() < line.len() { "..." } else { "" };
    format!("{}{ellipsis}", printable(&start.replace('\t', "    ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_keeps_both_of_its_ends() {
        let text = |lines: usize| (1..=lines).map(|number| format!("{number}\n")).collect::<String>();
        assert_eq!(abridged(text(30).as_bytes()), text(30));
        let shown = abridged(text(100).as_bytes());
        assert!(shown.contains("15\n[70 lines left out]\n86\n") && shown.ends_with("100\n"), "{shown}");
        assert_eq!(shortened(&"é".repeat(200)), "é".repeat(160) + "...");
    }
}
