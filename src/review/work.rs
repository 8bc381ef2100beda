//! One student's work, as the page shows it. Text goes as tokens, never as HTML.

use std::path::Path;

use puzzledrop_core::text::{printable, to_string};
use puzzledrop_files::{Item, clock};
use puzzledrop_grading::{Content, Origin, Submission};
use puzzledrop_runner::build::{Language, is_code, is_tool_folder};
use puzzledrop_runner::tokens::{Token, tokens};
use serde_json::{Value, json};

use super::desk::Grading;

/// So much text is sent for one student, and for one file. The rest can be downloaded.
const MOST_TEXT_BYTES: usize = 400_000;
const MOST_FILE_BYTES: usize = 100_000;
const MOST_FILES: usize = 200;
/// What a browser shows without running it. An SVG is only ever shown as an image.
const MEDIA_TYPES: [(&str, &str); 8] = [
    ("pdf", "application/pdf"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("bmp", "image/bmp"),
    ("svg", "image/svg+xml"),
];
const WORD_PROCESSORS: [&str; 3] = ["docx", "odt", "rtf"];
const KEYWORDS: &str = "and as auto bool boolean break case catch char class const continue def default delete do double elif else enum \
    except extends false False final float for from if import in include int lambda long namespace new None not null nullptr or package \
    private protected public raise return short static struct switch template this throw true True try typedef unsigned using var void \
    while with yield";

pub struct WorkFile<'s> {
    pub name: String,
    pub item: Item,
    origin: Origin,
    content: &'s Content,
}

pub fn files_of(submission: &Submission) -> Vec<WorkFile<'_>> {
    let mut files = Vec::new();
    for file in submission.files.iter().filter(|file| file.content != Content::Receipt) {
        let items = file.item.unfold(&clock::budget()).unwrap_or_default().into_iter().filter(|item| !item.is_folder());
        files.extend(items.map(|item| WorkFile {
            name: file.name_of(&item),
            item,
            origin: file.origin,
            content: &file.content,
        }));
    }
    files
}

fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn media_type(name: &str) -> Option<&'static str> {
    MEDIA_TYPES.iter().find(|(known, _)| *known == extension(name)).map(|&(_, media)| media)
}

/// The files that the mark is about come first, and only they are unfolded.
pub fn work(grading: &Grading, student: usize, part: Option<usize>) -> Value {
    let (class, marks) = (&grading.course.class, &grading.book.students[student].marks);
    let (part, mark) = (part.map(|at| &class.assignment.parts[at]), part.map(|at| &marks[at]));
    let in_question: Vec<&str> = mark.iter().flat_map(|mark| &mark.review).flat_map(|reason| reason.files()).collect();
    let rank = |WorkFile { name, item, origin, .. }: &WorkFile| match (part, mark) {
        _ if in_question.contains(&name.as_str()) => 0,
        _ if name.split('/').any(is_tool_folder) || *origin == Origin::EarlierAttempt => 3,
        (Some(part), _) if !part.files.is_empty() => 2 * usize::from(!part.names(name)),
        (Some(part), Some(mark)) if part.problem().is_some() => {
            2 * usize::from(!mark.files.contains(&item.path.to_string()))
        }
        (Some(part), _) if part.is_by_hand() && extension(name) == "pdf" => 0,
        (Some(part), _) if part.program().is_some() && !is_code(Path::new(name)) => 2,
        _ if is_code(Path::new(name)) || media_type(name).is_some() || WORD_PROCESSORS.contains(&&*extension(name)) => {
            1
        }
        _ => 2,
    };
    let mut files = files_of(&class.submissions[student]);
    files.sort_by_cached_key(rank);
    let (most_open, mut room) = (files.first().map_or(1, |first| rank(first).max(1)), MOST_TEXT_BYTES);
    let mut shown = |file: &WorkFile| {
        let text = (room > 0 && media_type(&file.name).is_none()).then(|| text_of(file, grading)).flatten();
        room = room.saturating_sub(text.as_ref().map_or(0, |text| text.len().min(MOST_FILE_BYTES)));
        json!({
            "name": file.name,
            "path": file.item.path.to_string(),
            "isOpen": rank(file) <= most_open,
            "isEarlier": file.origin == Origin::EarlierAttempt,
            "media": media_type(&file.name),
            "lines": text.map(|text| lines(&file.name, &text)),
        })
    };
    let shown: Vec<Value> = files.iter().take(MOST_FILES).map(&mut shown).collect();
    let problem = part.and_then(|part| part.set()).map(|set| lines("", &set.beginning));
    let evidence = mark.and_then(|mark| mark.program.as_ref()).map(|program| program.evidence());
    json!({ "files": shown, "moreFiles": files.len().saturating_sub(MOST_FILES), "problem": problem, "evidence": evidence })
}

/// `None` for what is no text.
fn text_of(file: &WorkFile, grading: &Grading) -> Option<String> {
    if let Content::TypedText(text) = file.content {
        return Some(text.clone());
    }
    if WORD_PROCESSORS.contains(&&*extension(&file.name)) {
        let document =
            file.item.document(file.name.clone(), &grading.book.assignment.options, &clock::budget()).ok()?;
        return document.text().map(|text| text.body().to_owned());
    }
    let is_small = file.item.size <= 100 * MOST_FILE_BYTES as u64;
    Some(to_string(is_small.then(|| file.item.read().ok())??)).filter(|text| !text.contains('\0'))
}

/// For each line, its pieces, each with the name of its style.
fn lines(name: &str, text: &str) -> Vec<Vec<(&'static str, String)>> {
    let start = &text[..text.floor_char_boundary(MOST_FILE_BYTES)];
    let style = |(token, text)| match token {
        _ if !is_code(Path::new(name)) => ("", text),
        Token::Comment => ("comment", text),
        Token::Text | Token::Number => ("literal", text),
        Token::Word if KEYWORDS.split(' ').any(|keyword| keyword == text) => ("keyword", text),
        _ => ("", text),
    };
    let cut = (start.len() < text.len()).then_some(("comment", "\n[The rest is in the download.]"));
    let mut lines: Vec<Vec<(&str, String)>> = vec![Vec::new()];
    for (style, text) in
        tokens(start.trim_end(), Language::of_file(Path::new(name)) == Some(Language::Python)).map(style).chain(cut)
    {
        for (index, piece) in text.split('\n').enumerate() {
            lines.extend((index > 0).then(Vec::new));
            let (piece, Some(line)) =
                (printable(&piece.replace('\r', "").replace('\t', "    ")).into_owned(), lines.last_mut())
            else {
                continue;
            };
            match line.last_mut() {
                Some((last, so_far)) if *last == style => so_far.push_str(&piece),
                _ => line.push((style, piece)),
            }
        }
    }
    lines
}
