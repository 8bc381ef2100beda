//! The text of a Markdown file.
//!
//! Running text is taken from the source as it stands, because Markdown would read the walls of a pasted drawing
//! as lists, rules and emphasis.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::collector::{Collector, Part};
use super::html;

pub fn read(source: &str, collector: &mut Collector) {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let mut events = Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter();
    let mut taken = 0;
    while let Some((event, range)) = events.next() {
        let own = &source[range.clone()];
        let block = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => Block::Code,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if stands_apart(&source, &range) => Block::Code,
            Event::Start(Tag::Table(_)) if own.contains(char::is_alphanumeric) => Block::Table,
            Event::Start(Tag::HtmlBlock) => Block::Html,
            Event::Start(Tag::Heading { .. }) if own.starts_with('#') && has_word(own) => Block::Heading,
            Event::Start(Tag::Image { .. }) => {
                collector.note_picture();
                continue;
            }
            Event::InlineHtml(tag) if tag.starts_with("<img") => {
                collector.note_picture();
                continue;
            }
            _ => continue,
        };
        collector.push(source.get(taken..range.start).unwrap_or_default().trim_end_matches(' '));
        collector.cut();
        taken = range.end;
        let inside = events.by_ref().map(|(event, _)| event);
        match block {
            Block::Heading => collector.push(own),
            Block::Html => html::read(own, collector),
            Block::Code => read_code(inside, collector),
            Block::Table => read_table(inside, collector),
        }
    }
    collector.push(&source[taken..]);
    collector.cut();
}

enum Block {
    Heading,
    Html,
    Code,
    Table,
}

/// A row of a drawing may begin with `#`, but it has no two letters side by side.
fn has_word(line: &str) -> bool {
    line.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 1)
}

/// Lines that happen to begin with blanks, as in a grid of right-aligned numbers, are no block of their own.
fn stands_apart(source: &str, block: &Range<usize>) -> bool {
    let line_above = source[..block.start].rsplit('\n').nth(1).unwrap_or_default();
    let line_below = source[block.end..].lines().next().unwrap_or_default();
    [line_above, line_below].iter().all(|line| line.trim().is_empty() || has_word(line))
}

fn read_code<'s>(events: impl Iterator<Item = Event<'s>>, collector: &mut Collector) {
    collector.open(Part::Code);
    for event in events {
        let Event::Text(text) = event else { break };
        collector.push(&text);
    }
    collector.close(Part::Code);
}

fn read_table<'s>(events: impl Iterator<Item = Event<'s>>, collector: &mut Collector) {
    collector.open(Part::Table);
    for event in events {
        match event {
            Event::Start(Tag::TableCell) => collector.open(Part::Cell),
            Event::Start(Tag::Image { .. }) => collector.note_picture(),
            Event::Text(text) | Event::Code(text) => collector.push(&text),
            Event::InlineHtml(tag) => html::read(&tag, collector),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => collector.end_row(),
            Event::End(TagEnd::Table) => break,
            _ => {}
        }
    }
    collector.close(Part::Table);
}
