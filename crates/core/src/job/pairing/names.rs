//! File names as people mean them.

use unicode_normalization::UnicodeNormalization;

use crate::puzzles::Kind;

/// Splits a name into runs of letters and runs of digits, so that `Maze 01`, `maze_1` and `maze1` are one name.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.nfc().flat_map(char::to_lowercase).collect();
    let runs =
        letters.chunk_by(|a, b| (a.is_alphanumeric(), a.is_ascii_digit()) == (b.is_alphanumeric(), b.is_ascii_digit()));
    let word = |run: &[char]| {
        run.iter().enumerate().skip_while(|&(at, &c)| c == '0' && at + 1 < run.len()).map(|(_, c)| c).collect()
    };
    // `output1` answers `input1`.
    runs.filter(|run| run[0].is_alphanumeric())
        .map(word)
        .map(|word: String| if word == "output" { "input".to_owned() } else { word })
        .collect()
}

/// Whether a problem's name has a word, such as a colleague's name, that is neither in the answer's nor a usual one.
pub fn is_named_for_another(problem: &str, answer: &str, kind: Option<Kind>) -> bool {
    let Some(nouns) = kind.and_then(|kind| kind.about().parts.as_ref()) else { return false };
    let usual = words(&format!("{} {} {1}s input problem puzzle in {}", nouns.problem_file, nouns.part, stem(answer)));
    words(stem(problem)).iter().any(|word| !usual.contains(word))
}

/// Sorts `maze2` before `maze10`.
pub fn natural_order(name: &str) -> Vec<(usize, String)> {
    words(name)
        .into_iter()
        .map(|word| (if word.starts_with(|c: char| c.is_ascii_digit()) { word.len() } else { usize::MAX }, word))
        .collect()
}

/// A file's name without its folders and its last extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
