//! Finding the markers that git leaves in a file after a failed merge.
//!
//! Such a file holds two versions of its data, and a reader would take one of them or a mix of both.

use memchr::memmem;

use crate::text::{Finding, Line, Text, read_pieces};

/// All three markers must be there in order, because a title's underline or a row of arrows can look like one.
pub fn find(text: &Text) -> Option<Finding> {
    // Nearly no file has a `<` at all, and that is seen at the speed of memory.
    let pieces = text.pieces(text.body_span().start, "\n");
    let suspects =
        read_pieces(&pieces, |piece| memchr::memchr(b'<', text.slice(piece).as_bytes()).map(|_| piece.start));
    let opening = marker_line(text, suspects.into_iter().flatten().next()?, "<<<<<<< ")?;
    let divider = marker_line(text, opening.span().end, "=======")?;
    marker_line(text, divider.span().end, ">>>>>>> ")?;
    let finding = Finding::new("merge-conflict", "this file holds an unresolved merge conflict").at(opening.span());
    Some(finding.hint("keep one of the two versions, and delete the three marker lines"))
}

/// The first line from the offset `from` on that begins with `marker`.
fn marker_line<'t>(text: &'t Text, from: usize, marker: &str) -> Option<Line<'t>> {
    let (body, base) = (text.body().as_bytes(), text.body_span().start);
    let mut offsets = memmem::find_iter(&body[from - base..], marker).map(|at| from - base + at);
    offsets.find(|&at| at == 0 || body[at - 1] == b'\n').map(|at| text.line_at(base + at))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line_of_conflict(saved: &str) -> Option<usize> {
        let text = Text::from(saved);
        Some(text.line_number(find(&text)?.span?.start))
    }

    #[test]
    fn only_all_three_markers_make_a_conflict() {
        assert_eq!(line_of_conflict("kind: ohno\r\n<<<<<<< HEAD\r\n1\r\n=======\r\n2\r\n>>>>>>> b\r\n"), Some(2));
        assert_eq!(line_of_conflict("<<<<<<< HEAD\n=======\n>>>>>>> b"), Some(1));
        assert_eq!(line_of_conflict("Title\n=======\n<<<<<<< left\n>>>>>>> right\n"), None);
        assert_eq!(line_of_conflict("say <<<<<<< a\n=======\n>>>>>>> b\n"), None);
    }
}
