//! Names such as `doejane_LATE_1234_98765_maze1-2.txt`, `anon_aB3xZ_98765_maze1.txt` and `doejane_1234_text.html`.

use puzzledrop_core::text::is_number;

use crate::site::{Label, Listing, Owner, Role};

const ANONYMOUS: &str = "anon";
const ANONYMOUS_CODE_LENGTH: usize = 5;

/// One way to cut a name into its parts. A group's name and a file's name may hold numbers too.
struct Reading<'n> {
    person: Vec<&'n str>,
    is_late: bool,
    id: &'n str,
    /// The number of the uploaded file. A text entry has none.
    attachment: Option<&'n str>,
    rest: String,
    /// Whether the numbers may as well be a date or a count in a plain name.
    is_doubtful: bool,
}

pub fn labels(listing: &Listing) -> Vec<Option<Label>> {
    let all: Vec<Vec<Reading>> = listing.names.iter().map(|name| readings(name, listing)).collect();
    let sure = all.iter().filter(|readings| readings.iter().any(|reading| !reading.is_doubtful)).count();
    let is_download = 2 * sure >= all.len();
    // The files of one download were uploaded at about the same time, so their numbers are about equally long.
    let usual_width = all.iter().find_map(|readings| match &readings[..] {
        [only] if !only.is_doubtful => only.attachment.map(str::len),
        _ => None,
    });
    let likelihood = |reading: &Reading| {
        let has_usual_width = reading.attachment.is_none_or(|number| Some(number.len()) == usual_width);
        (listing.knows(reading.id), !reading.is_doubtful, has_usual_width, reading.id.len() > 2)
    };
    let best = |(name, readings): (&&str, Vec<Reading>)| {
        let possible = readings.into_iter().filter(|reading| is_download || !reading.is_doubtful);
        possible.rev().max_by_key(likelihood).map(|reading| reading.into_label(name, listing))
    };
    listing.names.iter().zip(all).map(best).collect()
}

fn readings<'n>(name: &'n str, listing: &Listing) -> Vec<Reading<'n>> {
    let words: Vec<&str> = name.split('_').collect();
    (1..words.len() - 1).filter_map(|at| with_id_at(at, &words, listing)).collect()
}

fn with_id_at<'n>(at: usize, words: &[&'n str], listing: &Listing) -> Option<Reading<'n>> {
    let (id, after) = (words[at], &words[at + 1..]);
    let person: Vec<&str> = words[..at].iter().copied().filter(|word| !word.eq_ignore_ascii_case("late")).collect();
    let is_anonymous = person == [ANONYMOUS];
    let is_code = id.len() == ANONYMOUS_CODE_LENGTH && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if !(is_number(id) || (is_anonymous && is_code)) {
        return None;
    }
    let (attachment, rest) = match after {
        ["text.html" | "link.html"] => (None, after),
        [number, rest @ ..] if is_number(number) && !rest.is_empty() => (Some(*number), rest),
        _ if is_anonymous && is_number(id) => (Some(""), after),
        _ => return None,
    };
    let is_known = listing.knows(id);
    let begins_with_plain_id = (1..=at + 1).any(|end| listing.knows(&words[..end].join("_")));
    if begins_with_plain_id && !is_known {
        return None;
    }
    let is_doubtful = !is_known && !is_anonymous && attachment.is_some_and(|number| is_date_or_count(id, number));
    Some(Reading { is_late: person.len() < at, person, id, attachment, rest: rest.join("_"), is_doubtful })
}

impl Reading<'_> {
    fn into_label(self, original: &str, listing: &Listing) -> Label {
        Label {
            name: (self.person != [ANONYMOUS]).then(|| self.person.join(" ")),
            is_late: self.is_late,
            role: if self.attachment.is_some() { Role::File } else { Role::TextEntry },
            ..listing.label(original, Owner::Id(self.id.to_owned()), &self.rest)
        }
    }
}

/// Whether two numbers are those of a plain name, as in `out_20260301_101500` or `cs_101_2026`.
fn is_date_or_count(first: &str, second: &str) -> bool {
    let is_year = |digits: &str| digits.len() == 4 && digits.starts_with("20");
    let is_day = |digits: &str| digits.len() == 4 && ("0101"..="1231").contains(&digits) && &digits[2..] <= "31";
    let is_date = first.len() == 8 && is_year(&first[..4]) && is_day(&first[4..]);
    let is_clock = matches!(second.len(), 4 | 6) && &second[..2] < "24" && &second[2..4] < "60";
    let is_count = second.len() < 3 || second.starts_with('0');
    is_count || is_year(second) || (is_date && is_clock) || (is_year(first) && is_day(second))
}

/// Canvas numbers a file whose name it has seen before: `maze1-2.txt`, `board-1.out.txt`.
pub fn without_copy_number(name: &str) -> String {
    let unnumbered =
        |part| str::rsplit_once(part, '-').filter(|(_, number)| is_number(number)).map_or(part, |(own, _)| own);
    name.split('.').map(unnumbered).collect::<Vec<_>>().join(".")
}

/// The name under which Canvas attaches a file to this upload. It takes the first two numbers in a name for the ids,
/// so a number in a group's name must go.
pub fn feedback_name(label: &Label) -> Option<String> {
    let words: Vec<&str> = label.original.split('_').collect();
    let at = 1 + words[1..].windows(2).position(|pair| pair[0] == label.owner.id() && is_number(pair[1]))?;
    let person: Vec<&str> = words[..at].iter().copied().filter(|word| !is_number(word)).collect();
    let person = if person.is_empty() { "group".to_owned() } else { person.join("_") };
    Some(format!("{person}_{}_{}_feedback.txt", words[at], words[at + 1]))
}
