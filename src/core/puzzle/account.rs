//! Which parts of a text a reader understood. Whatever it does not list here counts as left over.
//!
//! Readers list what they used, not what they skipped, so that no line can be dropped by accident.

use crate::core::text::{Finding, Line, Span, Text};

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

#[derive(Debug, Clone, Default)]
pub struct Account {
    /// In the order of the text, and without overlaps.
    stretches: Vec<(Span, Usage)>,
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
        match self.stretches.last_mut() {
            // Only a blank or a line end can lie between the two.
            Some((last, same)) if *same == usage && (last.end..=last.end + 1).contains(&span.start) => {
                last.end = span.end;
            }
            Some((last, _)) if span.start < last.end => self.overwrite(span, usage),
            _ => self.stretches.push((span, usage)),
        }
    }

    fn overwrite(&mut self, span: Span, usage: Usage) {
        let first = self.stretches.partition_point(|(other, _)| other.end <= span.start);
        let end = self.stretches.partition_point(|(other, _)| other.start < span.end).max(first);
        let covered = &self.stretches[first..end];
        let before = covered.first().map(|&(other, usage)| (Span::new(other.start, span.start), usage));
        let after = covered.last().map(|&(other, usage)| (Span::new(span.end, other.end), usage));
        let parts = [before, Some((span, usage)), after].into_iter().flatten();
        self.stretches.splice(first..end, parts.filter(|(part, _)| part.start < part.end));
    }

    pub fn stretches(&self) -> &[(Span, Usage)] {
        &self.stretches
    }

    /// From the first thing that was understood to the last.
    pub fn extent(&self) -> Option<Span> {
        Some(Span::new(self.stretches.first()?.0.start, self.stretches.last()?.0.end))
    }

    /// The lines, and parts of lines, that were left over. None is blank.
    pub fn unused<'t>(&self, text: &'t Text) -> impl Iterator<Item = Line<'t>> {
        let body = text.body_span();
        let starts = std::iter::once(body.start).chain(self.stretches.iter().map(|(span, _)| span.end));
        let ends = self.stretches.iter().map(|(span, _)| span.start).chain([body.end]);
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
        assert_eq!(account.stretches(), expected.map(|(start, end, usage)| (Span::new(start, end), usage)));
    }
}
