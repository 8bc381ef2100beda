//! The text of an HTML page.
//!
//! A browser would run blanks and line ends together. They are kept here, since a drawing that was pasted into a
//! page means nothing without them. Only a line end beside a tag that breaks the line anyway is dropped.

use std::mem;

use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::collector::{Collector, Part};

pub fn read(page: &str, collector: &mut Collector) {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reader = Reader { collector, is_hidden: false, owes_line_end: false };
    for token in Tokenizer::new_with_emitter(page, emitter).flatten() {
        match token {
            Token::StartTag(tag) => reader.tag(&String::from_utf8_lossy(&tag.name), true),
            Token::EndTag(tag) => reader.tag(&String::from_utf8_lossy(&tag.name), false),
            Token::String(text) if !reader.is_hidden => reader.text(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
}

struct Reader<'c> {
    collector: &'c mut Collector,
    is_hidden: bool,
    /// Whether the last text ended with a line end, which counts only if more text follows on the same line.
    owes_line_end: bool,
}

impl Reader<'_> {
    fn tag(&mut self, name: &str, is_start: bool) {
        match name {
            "script" | "style" | "title" => self.is_hidden = is_start,
            "img" | "svg" | "canvas" | "video" | "object" | "embed" | "iframe" => self.collector.note_picture(),
            "br" => {
                self.owes_line_end = false;
                self.collector.push("\n");
            }
            "pre" | "textarea" | "xmp" => self.part(Part::Code, is_start),
            "table" => self.part(Part::Table, is_start),
            "td" | "th" => self.part(Part::Cell, is_start),
            "tr" => self.collector.end_row(),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "hr" if is_start => {
                self.collector.end_line();
                self.collector.cut();
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "p" | "div" | "li" | "ul" | "ol" | "dt" | "dd" | "blockquote"
            | "section" | "article" | "header" | "footer" | "caption" | "figcaption" | "summary" => {
                self.collector.end_line();
            }
            _ => {}
        }
    }

    fn part(&mut self, part: Part, is_start: bool) {
        self.owes_line_end = false;
        if is_start { self.collector.open(part) } else { self.collector.close(part) }
    }

    fn text(&mut self, mut text: &str) {
        if self.collector.is_in(Part::Code) {
            return self.collector.push(text);
        }
        if mem::take(&mut self.owes_line_end) {
            self.collector.end_line();
        }
        let indent = &text[..text.len() - text.trim_ascii_start().len()];
        if indent.contains('\n') && self.collector.is_at_line_start() {
            text = text.trim_ascii_start();
        }
        if let Some((line, after)) = text.rsplit_once('\n')
            && after.trim_ascii().is_empty()
        {
            (text, self.owes_line_end) = (line, true);
        }
        self.collector.push(text);
    }
}
