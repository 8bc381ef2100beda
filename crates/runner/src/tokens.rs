//! Cutting source code into tokens. It knows only as much of the four languages as tells code from comments and strings.

use regex_lite::Regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Comment,
    /// With its quotes.
    Text,
    Word,
    Number,
    Space,
    Sign,
}

/// Together they are the whole source.
pub fn tokens(mut source: &str, is_python: bool) -> impl Iterator<Item = (Token, &str)> {
    std::iter::from_fn(move || {
        let (token, length) = first_token(source, is_python)?;
        let text;
        (text, source) = source.split_at(length);
        Some((token, text))
    })
}

fn first_token(source: &str, is_python: bool) -> Option<(Token, usize)> {
    let run_of = |goes_on: fn(char) -> bool| source.find(|c| !goes_on(c)).unwrap_or(source.len());
    let through = |start: usize, end: &str| source[start..].find(end).map_or(source.len(), |at| start + at + end.len());
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    Some(match source.chars().next()? {
        _ if source.starts_with(if is_python { "#" } else { "//" }) => (Token::Comment, run_of(|c| c != '\n')),
        _ if !is_python && source.starts_with("/*") => (Token::Comment, through(2, "*/")),
        _ if is_python && (source.starts_with("\"\"\"") || source.starts_with("'''")) => {
            (Token::Comment, through(3, &source[..3]))
        }
        quote @ ('"' | '\'') => {
            let mut is_escaped = false;
            let end = source[1..].find(|c| {
                let ends = !is_escaped && (c == quote || c == '\n');
                is_escaped = !is_escaped && c == '\\';
                ends
            });
            (Token::Text, end.map_or(source.len(), |end| end + 2))
        }
        '0'..='9' => (Token::Number, run_of(is_in_word)),
        first if is_in_word(first) => (Token::Word, run_of(is_in_word)),
        first if first.is_whitespace() => (Token::Space, run_of(char::is_whitespace)),
        first => (Token::Sign, first.len_utf8()),
    })
}

/// Every pattern is a constant, so no input can make this fail.
pub(crate) fn pattern(text: &'static str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

#[cfg(test)]
mod tests {
    use super::Token::*;
    use super::*;

    #[test]
    fn quotes_in_comments_and_slashes_in_strings_mean_nothing() {
        let found: Vec<_> = tokens("é(\"\\\"//\",2)/*\"*/// '", false).collect();
        let expected = [
            (Word, "é"),
            (Sign, "("),
            (Text, "\"\\\"//\""),
            (Sign, ","),
            (Number, "2"),
            (Sign, ")"),
            (Comment, "/*\"*/"),
            (Comment, "// '"),
        ];
        assert_eq!(found, expected);
    }
}
