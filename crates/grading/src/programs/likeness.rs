//! Telling programs that are the same but for names, comments and layout.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::path::Path;

use puzzledrop_core::text::to_string;
use puzzledrop_files::{Item, sha256};
use puzzledrop_runner::build::{Language, is_code};
use puzzledrop_runner::tokens::{Token, tokens};

/// Two people write a shorter file alike by chance.
const LEAST_TOKENS: usize = 60;

/// A hash for each source file among the items that is long enough to tell.
pub fn fingerprints<'i>(items: impl Iterator<Item = &'i Item>) -> BTreeSet<String> {
    let of_item = |item: &Item| {
        let name = item.path.to_string();
        let source = to_string(is_code(Path::new(&name)).then(|| item.read().ok())??);
        fingerprint(&source, Language::of_file(Path::new(&name)) == Some(Language::Python))
    };
    items.filter_map(of_item).collect()
}

/// Each word stands as the place at which it first came, and each string as any string.
fn fingerprint(source: &str, is_python: bool) -> Option<String> {
    let (mut words, mut shape, mut count) = (HashMap::new(), String::new(), 0);
    for (token, text) in tokens(source, is_python) {
        let known = words.len();
        match token {
            Token::Comment | Token::Space => continue,
            Token::Word => _ = write!(shape, "w{} ", words.entry(text).or_insert(known)),
            Token::Text => shape.push('"'),
            Token::Number | Token::Sign => shape.push_str(text),
        }
        count += 1;
    }
    (count >= LEAST_TOKENS).then(|| sha256(shape.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_layout_mean_nothing_but_the_code_does() {
        let of = |line: &str| fingerprint(&line.repeat(20), false).unwrap();
        assert_eq!(of("a = b + 1;"), of("sum=x /* mine */ +1;\n"));
        assert!(of("a = b + 1;") != of("a = a + 1;") && of("a = b + 1;") != of("a = b - 1;"));
        assert_eq!(fingerprint("a = b + 1;", false), None);
    }
}
