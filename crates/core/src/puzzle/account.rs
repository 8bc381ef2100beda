//! Which parts of a text a reader understood. Whatever it does not list here counts as left over.
//!
//! Readers list what they used, not what they skipped, so that no line can be dropped by accident.

use crate::text::{Finding, Line, Span, Text};

/// What a reader made of a stretch of text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// It is part of the answer.
    Answer,
    /// It was understood, and is something else, such as "a copy of the problem".
    Aside(&'static str),
}

/// Something in a file that contradicts its answer: a second answer, or a row too many.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Conflict {
    /// However it was meant, the answer is wrong.
    Certain(Finding),
    /// A person must say which part was meant.
    Possible(Finding),
}

/// It is small, since a file may have one for every few bytes.
#[derive(Debug, Clone, Copy)]
struct Stretch {
    start: u32,
    end: u32,
    /// A place in the account's list of usages.
    usage: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Account {
    /// In the order of the text, and without overlaps.
    stretches: Vec<Stretch>,
    usages: Vec<Usage>,
    pub conflicts: Vec<Conflict>,
}

impl Account {
    pub fn mark_used(&mut self, span: Span) {
        self.mark(span, Usage::Answer);
    }

    /// `what` ends the sentence "These lines are ...".
    pub fn set_aside(&mut self, span: Span, what: &'static str) {
        self.mark(span, Usage::Aside(what));
    }

    /// Spans may come in any order, though that of the text is quickest. Where two overlap, the later wins.
    fn mark(&mut self, span: Span, usage: Usage) {
        let usage = self.usages.iter().position(|&known| known == usage).unwrap_or_else(|| {
            self.usages.push(usage);
            self.usages.len() - 1
        });
        let new = Stretch { start: span.start as u32, end: span.end as u32, usage: usage as u32 };
        match self.stretches.last_mut() {
            // Only a blank or a line end can lie between the two.
            Some(last) if last.usage == new.usage && (last.end..=last.end + 1).contains(&new.start) => {
                last.end = new.end
            }
            Some(last) if new.start < last.end => self.overwrite(new),
            _ => self.stretches.push(new),
        }
    }

    fn overwrite(&mut self, new: Stretch) {
        let first = self.stretches.partition_point(|other| other.end <= new.start);
        let end = self.stretches.partition_point(|other| other.start < new.end).max(first);
        let covered = &self.stretches[first..end];
        let before = covered.first().map(|&other| Stretch { end: new.start, ..other });
        let after = covered.last().map(|&other| Stretch { start: new.end, ..other });
        let parts = [before, Some(new), after].into_iter().flatten();
        self.stretches.splice(first..end, parts.filter(|part| part.start < part.end));
    }

    pub fn stretches(&self) -> impl Iterator<Item = (Span, Usage)> {
        let unpack =
            |&Stretch { start, end, usage }| (Span::new(start as usize, end as usize), self.usages[usage as usize]);
        self.stretches.iter().map(unpack)
    }

    /// From the first thing that was understood to the last.
    pub fn extent(&self) -> Option<Span> {
        Some(Span::new(self.stretches.first()?.start as usize, self.stretches.last()?.end as usize))
    }

    /// The lines, and parts of lines, that were left over. None is blank.
    pub fn unused<'t>(&self, text: &'t Text) -> impl Iterator<Item = Line<'t>> {
        let body = text.body_span();
        let starts = std::iter::once(body.start).chain(self.stretches.iter().map(|used| used.end as usize));
        let ends = self.stretches.iter().map(|used| used.start as usize).chain([body.end]);
        let lines = starts.zip(ends).flat_map(|(start, end)| text.lines_in(Span::new(start, end)));
        lines.map(Line::trimmed).filter(|line| !line.text.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_not_marked_is_left_over() {
        let (text, mut account) = (Text::from("Title\nSolution: 1 2\n3 4\n\nbye\n"), Account::default());
        account.mark_used(Span::new(20, 23));
        account.mark_used(Span::new(16, 19));
        assert_eq!(account.unused(&text).map(|line| line.text).collect::<Vec<_>>(), ["Title", "Solution:", "bye"]);
    }

    #[test]
    fn a_later_mark_wins_where_two_overlap() {
        let mut account = Account::default();
        account.mark_used(Span::new(0, 30));
        account.set_aside(Span::new(10, 20), "a copy");
        let expected = [(0, 10, Usage::Answer), (10, 20, Usage::Aside("a copy")), (20, 30, Usage::Answer)];
        assert_eq!(
            account.stretches().collect::<Vec<_>>(),
            expected.map(|(start, end, usage)| (Span::new(start, end), usage))
        );
    }
}
