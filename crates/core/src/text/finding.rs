//! What is wrong, where, and how to fix it.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Text, printable};

/// How much of a long line is shown on each side of the fault, in bytes.
const CONTEXT: usize = 60;

/// A range of bytes in a [`Text`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// Stable, and listed in the docs.
    pub code: &'static str,
    pub message: String,
    pub span: Option<Span>,
    pub hint: Option<String>,
}

impl Finding {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), span: None, hint: None }
    }

    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// The cause, the line with a caret under the fault, and the hint.
    pub fn render(&self, text: Option<&Text>) -> String {
        let mut title = printable(&self.message).into_owned();
        let mut shown = None;
        if let Some((text, span)) = text.zip(self.span) {
            let position = text.position(span.start);
            title = format!("line {}, column {}: {title}", position.line, position.column);
            shown = Some((position.line, window(text, span)));
        }
        let mut group = Group::with_title(Level::ERROR.primary_title(title).id(self.code));
        if let Some((number, (line, fault))) = &shown {
            let caret = AnnotationKind::Primary.span(fault.clone());
            group = group.element(Snippet::source(line).line_start(*number).fold(false).annotation(caret));
        }
        if let Some(hint) = &self.hint {
            group = group.element(Level::HELP.message(printable(hint)));
        }
        Renderer::plain().term_width(8 * CONTEXT).render(&[group]) + "\n"
    }
}

/// The part of the line around `span`, safe to print, and where the fault lies in it.
fn window(text: &Text, span: Span) -> (String, std::ops::Range<usize>) {
    let line = text.line_at(span.start);
    let cut = |offset: usize| line.text.floor_char_boundary(offset);
    let start = cut(span.start - line.start);
    let end = cut((span.end - line.start).min(start + CONTEXT));
    let (from, to) = (cut(start.saturating_sub(CONTEXT)), cut(end + CONTEXT));
    let shown = |part: &str| printable(&part.replace('\t', " ")).into_owned();
    let ellipsis = |cut: bool| if cut { "..." } else { "" };
    let before = format!("{}{}", ellipsis(from > 0), shown(&line.text[from..start]));
    let (fault, after) = (shown(&line.text[start..end]), shown(&line.text[end..to]));
    let range = before.len()..before.len() + fault.len();
    (format!("{before}{fault}{after}{} ", ellipsis(to < line.text.len())), range)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_stands_under_the_fault() {
        let text = Text::from("1 2\n3\té 21\n");
        let finding = Finding::new("too-big", "21 is too big").at(Span::new(9, 11)).hint("use 20");
        let rendered = finding.render(Some(&text));
        let lines: Vec<_> = rendered.lines().map(str::trim_end).collect();
        assert_eq!(lines[0], "error[too-big]: line 2, column 5: 21 is too big");
        assert_eq!(lines[2..4], ["2 | 3 é 21", "  |     ^^"]);
        assert_eq!(lines.last(), Some(&"  = help: use 20"));
    }

    #[test]
    fn a_long_line_is_shown_in_part() {
        let text = Text::from("9".repeat(100_000).as_str());
        let rendered = Finding::new("x", "y").at(Span::new(50_000, 90_000)).render(Some(&text));
        assert!(rendered.len() < 600 && rendered.contains("column 50001"), "{rendered}");
    }
}
