//! Gathers text into excerpts, as the reader of a format walks through a document.

use std::collections::HashMap;
use std::mem;

use super::{Excerpt, Extracted};

/// Parts that are nested deeper count as text of the part around them.
const MAX_NESTING: usize = 32;
/// Every excerpt is tried as an answer, so all past this number are joined into one.
const MAX_EXCERPTS: usize = 1000;

/// A part of a document that stands apart from the running text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Code,
    TextBox,
    Output,
    Table,
    Cell,
}

#[derive(Default)]
pub struct Collector {
    extracted: Extracted,
    running: String,
    /// The parts that have begun and not ended, outermost first, each with its text so far.
    open: Vec<(Part, String)>,
    /// How many excerpts of each sort there are.
    counts: HashMap<&'static str, usize>,
}

impl Collector {
    pub fn push(&mut self, text: &str) {
        self.current().push_str(text);
    }

    pub fn is_at_line_start(&mut self) -> bool {
        self.current().is_empty() || self.current().ends_with(['\n', '\t'])
    }

    /// Begins a new line, unless nothing but blanks stands on this one.
    pub fn end_line(&mut self) {
        let text = self.current();
        text.truncate(text.trim_end_matches(' ').len());
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
    }

    /// Ends the running text, as a heading does.
    pub fn cut(&mut self) {
        if self.open.is_empty() {
            let text = mem::take(&mut self.running);
            self.keep("passage", &text);
        }
    }

    pub fn note_picture(&mut self) {
        self.extracted.has_pictures = true;
    }

    pub fn is_in(&self, part: Part) -> bool {
        self.open.iter().any(|(open, _)| *open == part)
    }

    pub fn open(&mut self, part: Part) {
        if part == Part::Cell {
            self.end_cell();
            let row = self.current();
            row.truncate(row.trim_end_matches(' ').len());
        }
        self.cut();
        if self.open.len() < MAX_NESTING {
            self.open.push((part, String::new()));
        }
    }

    /// Ends the innermost such part, and whatever was left open inside it.
    pub fn close(&mut self, part: Part) {
        if let Some(depth) = self.open.iter().rposition(|(open, _)| *open == part) {
            self.close_down_to(depth);
        }
    }

    pub fn whole(&mut self, part: Part, text: &str) {
        self.open(part);
        self.push(text);
        self.close(part);
    }

    pub fn end_row(&mut self) {
        self.end_cell();
        let text = self.current();
        text.truncate(text.trim_end_matches(['\t', ' ']).len());
        self.end_line();
    }

    pub fn finish(mut self) -> Extracted {
        self.close_down_to(0);
        self.cut();
        self.extracted
    }

    fn current(&mut self) -> &mut String {
        self.open.last_mut().map_or(&mut self.running, |(_, text)| text)
    }

    /// HTML lets a cell's end tag be left out.
    fn end_cell(&mut self) {
        if matches!(self.open.last(), Some((Part::Cell, _))) {
            self.close(Part::Cell);
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some((part, text)) = self.open.pop()
        {
            match part {
                Part::Code => self.keep("code block", &text),
                Part::TextBox => self.keep("text box", &text),
                Part::Output => self.keep("output", &text),
                Part::Table => self.keep("table", text.trim_end()),
                // A cell of several lines is a frame around a listing, and no part of a grid.
                Part::Cell if text.trim().contains('\n') => self.keep("table cell", &text),
                Part::Cell => {
                    self.push(text.trim());
                    self.push("\t");
                }
            }
        }
    }

    fn keep(&mut self, sort: &'static str, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        let text = format!("{}\n", text.trim_matches(['\r', '\n']).replace('\u{a0}', " "));
        let excerpts = &mut self.extracted.excerpts;
        if let Some(rest) = excerpts.get_mut(MAX_EXCERPTS) {
            rest.text.push_str(&text);
        } else if excerpts.len() == MAX_EXCERPTS {
            excerpts.push(Excerpt { place: "the rest".to_owned(), text });
        } else {
            let count = self.counts.entry(sort).or_default();
            *count += 1;
            excerpts.push(Excerpt { place: format!("{sort} {count}"), text });
        }
    }
}
