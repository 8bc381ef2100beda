//! The parts of a text that were understood, joined as they come so that a regular file needs only one.

use std::cmp::Reverse;

use crate::puzzle::Account;
use crate::puzzles::fifteen::printed::Place;
use crate::text::{Line, Span, Text};

/// No longer gap is searched for something other than blanks.
const LONGEST_GAP: usize = 64;

#[derive(Default)]
pub struct UsedParts {
    /// In the order of the text.
    used: Vec<Place>,
    asides: Vec<(Place, &'static str)>,
}

impl UsedParts {
    /// Quick for a span near the end of those so far.
    #[inline]
    pub fn mark(&mut self, span: Span, text: &Text) {
        let above = self.used.iter().rposition(|other| other.span().start <= span.start);
        let mut at = above.map_or(0, |above| above + 1);
        match above.and_then(|above| joined(self.used[above].span(), span, text)) {
            Some(both) => {
                at -= 1;
                self.used[at] = both;
            }
            None => self.used.insert(at, Place::of(span)),
        }
        if let Some(both) = self.used.get(at + 1).and_then(|below| joined(self.used[at].span(), below.span(), text)) {
            self.used[at] = both;
            self.used.remove(at + 1);
        }
    }

    /// An aside wins over a mark, and over an aside within it. `what` ends the sentence "These lines are ...".
    pub fn set_aside(&mut self, span: Span, what: &'static str, text: &Text) {
        let last = self.asides.last_mut().filter(|(last, same)| *same == what && last.span().start <= span.start);
        match last.and_then(|(last, _)| Some((joined(last.span(), span, text)?, last))) {
            Some((both, last)) => *last = both,
            None => self.asides.push((Place::of(span), what)),
        }
    }

    /// Takes over the parts of the text that follows.
    pub fn append(&mut self, later: Self, text: &Text) {
        later.used.into_iter().for_each(|place| self.mark(place.span(), text));
        self.asides.extend(later.asides);
    }

    /// Takes over parts that may lie anywhere.
    pub fn merge(&mut self, other: Self) {
        self.used.extend(other.used);
        self.used.sort_by_key(|place| place.span().start);
        self.asides.extend(other.asides);
    }

    /// The account is filled in the order of the text, since a mark far from its end is slow.
    pub fn into_account(mut self, text: &Text) -> Account {
        self.asides.sort_by_key(|(place, _)| (place.span().start, Reverse(place.span().end)));
        let (mut account, mut done) = (Account::default(), 0);
        let mut enter = |span: Span, aside: Option<&'static str>| {
            let start = span.start.max(done);
            let part = Line { start, text: text.slice(Span::new(start, span.end)) }.trimmed();
            done = done.max(span.end);
            match aside {
                _ if part.text.is_empty() => {}
                Some(what) => account.set_aside(part.span(), what),
                None => account.mark_used(part.span()),
            }
        };
        let mut asides = self.asides.into_iter().map(|(place, what)| (place.span(), what)).peekable();
        for used in self.used.into_iter().map(Place::span) {
            while let Some((aside, what)) = asides.next_if(|(aside, _)| aside.start < used.end) {
                enter(Span::new(used.start.min(aside.start), aside.start), None);
                enter(aside, Some(what));
            }
            enter(used, None);
        }
        asides.for_each(|(aside, what)| enter(aside, Some(what)));
        account
    }
}

/// Both as one, if only blanks lie between them.
#[inline]
fn joined(first: Span, second: Span, text: &Text) -> Option<Place> {
    let is_blank = || text.slice(Span::new(first.end, second.start)).bytes().all(|byte| byte.is_ascii_whitespace());
    let do_touch = second.start <= first.end || (second.start - first.end <= LONGEST_GAP && is_blank());
    do_touch.then(|| Place::of(Span::new(first.start, first.end.max(second.end))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Usage;

    #[test]
    fn parts_join_over_blank_lines_and_an_aside_parts_them_again() {
        let (text, mut parts) = (Text::from("aa\n\nbb\n\ncc\n"), UsedParts::default());
        [0, 8, 4].into_iter().for_each(|start| parts.mark(Span::new(start, start + 2), &text));
        assert_eq!(parts.used.len(), 1);
        parts.set_aside(Span::new(4, 6), "a copy", &text);
        let expected = [(0, Usage::Answer), (4, Usage::Aside("a copy")), (8, Usage::Answer)];
        let expected = expected.map(|(start, usage)| (Span::new(start, start + 2), usage));
        assert_eq!(parts.into_account(&text).stretches().collect::<Vec<_>>(), expected);
    }
}
