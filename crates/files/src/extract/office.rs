//! The body of a word processor's document: Word's .docx, or OpenDocument's .odt. Both are XML in a zip.

use puzzledrop_core::text::{Finding, to_string};
use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::collector::{Collector, Part};
use super::{broken, too_much_text};
use crate::archive;

/// What an element means for the text.
#[derive(Clone, Copy)]
enum Element {
    /// Its character data is text of the document.
    Text,
    Paragraph,
    Heading,
    Character(&'static str),
    Blanks(u64),
    Part(Part),
    Row,
    Picture,
    /// Deleted text, comments, and second copies for older programs.
    Hidden,
    Other,
}

pub struct Dialect {
    /// The names that the part with the body may have.
    body: &'static [&'static str],
    element: fn(&BytesStart) -> Element,
    /// Whether text stands directly in a paragraph, with no element of its own.
    has_bare_text: bool,
}

pub const WORD: Dialect =
    Dialect { body: &["word/document.xml", "word/document2.xml"], element: word_element, has_bare_text: false };
pub const OPEN_DOCUMENT: Dialect =
    Dialect { body: &["content.xml"], element: open_document_element, has_bare_text: true };

fn word_element(tag: &BytesStart) -> Element {
    match tag.local_name().into_inner() {
        "t" => Element::Text,
        "p" => Element::Paragraph,
        "pStyle" if attribute(tag, "val").is_some_and(|style| style.starts_with("Heading")) => Element::Heading,
        "br" | "cr" => Element::Character("\n"),
        "tab" => Element::Character("\t"),
        "noBreakHyphen" => Element::Character("-"),
        "tbl" => Element::Part(Part::Table),
        "tr" => Element::Row,
        "tc" => Element::Part(Part::Cell),
        "txbxContent" => Element::Part(Part::TextBox),
        "blip" | "imagedata" | "object" | "chart" | "altChunk" => Element::Picture,
        "del" | "moveFrom" | "Fallback" | "tabs" | "pPrChange" => Element::Hidden,
        _ => Element::Other,
    }
}

fn open_document_element(tag: &BytesStart) -> Element {
    match tag.local_name().into_inner() {
        "p" => Element::Paragraph,
        "h" => Element::Heading,
        "line-break" => Element::Character("\n"),
        "tab" => Element::Character("\t"),
        "s" => Element::Blanks(attribute(tag, "c").and_then(|count| count.parse().ok()).unwrap_or(1)),
        "table" => Element::Part(Part::Table),
        "table-row" => Element::Row,
        "table-cell" => Element::Part(Part::Cell),
        "text-box" | "note-body" => Element::Part(Part::TextBox),
        "image" | "object" | "object-ole" => Element::Picture,
        "tracked-changes" | "annotation" | "note-citation" | "automatic-styles" => Element::Hidden,
        _ => Element::Other,
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().into_inner() == name)?;
    Some(found.value.into_owned())
}

pub fn read(bytes: Vec<u8>, dialect: &Dialect, limit: u64, collector: &mut Collector) -> Result<(), Finding> {
    let no_document = || broken("it is damaged, has a password, or is not what its name says");
    let parts = archive::parts(bytes).map_err(|_| no_document())?;
    let body = parts.iter().find(|part| dialect.body.contains(&part.name.as_str())).ok_or_else(no_document)?;
    if body.size > limit {
        return Err(too_much_text(limit));
    }
    read_body(&to_string(body.read(limit)?), dialect, limit, collector)
}

fn read_body(xml: &str, dialect: &Dialect, limit: u64, collector: &mut Collector) -> Result<(), Finding> {
    let damaged = |error| broken(format!("it is damaged ({error})"));
    let holds_text = |element: &Element| match element {
        Element::Paragraph | Element::Heading => dialect.has_bare_text,
        other => matches!(other, Element::Text),
    };
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    // Each open element, and whether character data inside it is text.
    let mut open: Vec<(Element, bool)> = Vec::new();
    let mut blanks_left = limit;
    loop {
        let is_in_text = open.last().is_some_and(|&(_, is_text)| is_text);
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) => {
                let element = (dialect.element)(&tag);
                match element {
                    Element::Hidden => {
                        reader.read_to_end(tag.name()).map_err(damaged)?;
                        continue;
                    }
                    Element::Blanks(count) => {
                        blanks_left = blanks_left.checked_sub(count).ok_or_else(|| too_much_text(limit))?;
                        collector.push(&" ".repeat(count as usize));
                    }
                    Element::Heading => collector.cut(),
                    Element::Character(character) => collector.push(character),
                    Element::Part(part) => collector.open(part),
                    Element::Picture => collector.note_picture(),
                    _ => {}
                }
                open.push((element, is_in_text || holds_text(&element)));
            }
            Event::End(_) => match open.pop() {
                Some((Element::Paragraph, _) | (Element::Heading, true)) => collector.push("\n"),
                Some((Element::Part(part), _)) => collector.close(part),
                Some((Element::Row, _)) => collector.end_row(),
                _ => {}
            },
            Event::Text(text) if is_in_text => collector.push(&text.xml10_content()),
            Event::CData(text) if is_in_text => collector.push(&text.xml10_content()),
            Event::GeneralRef(reference) if is_in_text => collector.push(&resolved(&reference)),
            Event::Eof if open.is_empty() => return Ok(()),
            Event::Eof => return Err(broken("it is cut short")),
            _ => {}
        }
    }
}

/// Only XML's own entities are known. Those that a document defines are never expanded.
fn resolved(reference: &BytesRef) -> String {
    match reference.resolve_char_ref() {
        Ok(Some(character)) => character.into(),
        _ => resolve_predefined_entity(reference).unwrap_or("\u{fffd}").to_owned(),
    }
}
