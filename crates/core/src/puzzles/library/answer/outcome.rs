//! Whether a phrase states a win or a loss.

use super::phrase::{has_only, mentions};
use crate::text::{Certainty, Line, Span, Statement, Vocabulary, WordList};

/// Words that may stand beside a run's name, outcome or steps without changing the subject.
pub const RUN_WORDS: &WordList = &WordList::new(
    "harry potter he you we i agent actor player game map outcome result status final \
                             algorithm search backtracking backtrack back tracking dfs depth a star astar bfs breadth \
                             first dijkstra greedy scenario variant path route steps step moves after and time ms s ns \
                             filch mrs norris cat inspector inspectors got has is library congratulations",
);

/// The words that name the outcome itself.
const EXPLICIT: Vocabulary = Vocabulary {
    success: &WordList::new("win won wins victory"),
    failure: &WordList::new("lose lost loses loss loose defeat defeated"),
    subjects: &WordList::new(""),
    fillers: RUN_WORDS,
};

/// The words from which an outcome follows, though they may also describe one stage of a game.
const IMPLIED: Vocabulary = Vocabulary {
    success: &WordList::new("success successful succeeded escaped solved solvable winnable"),
    failure: &WordList::new(
        "caught captured fail failed failure impossible unreachable unsolvable unwinnable unsuccessful",
    ),
    subjects: &WordList::new("path route way solution"),
    fillers: RUN_WORDS,
};

/// A label with one of these words gives the state of something else, as in `Cloak: lost` or `Wins: 2`.
const OTHER_SUBJECTS: &WordList = &WordList::new("cloak expected legend wins loses losses rate");

/// Before a number, these count games.
const TALLIES: &WordList = &WordList::new("wins loses");

/// The outcome that a run states.
#[derive(Debug, Clone, Copy)]
pub struct Claim {
    pub is_win: bool,
    /// `Lose` is explicit, and outranks `No path found`, which is not.
    pub is_explicit: bool,
    pub span: Span,
}

pub fn claimed_in(phrase: Line) -> Option<Claim> {
    let last_of = |vocabulary: &Vocabulary, is_explicit: bool| {
        let statements = vocabulary.statements(phrase);
        let statement = statements.filter(|statement| is_outcome(statement, phrase, vocabulary, is_explicit)).last()?;
        Some(Claim { is_win: statement.is_success, is_explicit, span: statement.span })
    };
    last_of(&EXPLICIT, true).or_else(|| last_of(&IMPLIED, false))
}

fn is_outcome(statement: &Statement, phrase: Line, vocabulary: &Vocabulary, is_explicit: bool) -> bool {
    let own_words = &phrase.text[statement.span.start - phrase.start..statement.span.end - phrase.start];
    let is_tally = own_words.ends_with([':', '=']) && mentions(own_words, TALLIES);
    let is_other_subject = is_tally || mentions(statement.label, OTHER_SUBJECTS);
    let offers_both = own_words.contains('/') && mentions(own_words, EXPLICIT.success);
    // Harry may be `not caught` and still lose.
    let only_denies_loss =
        statement.is_success && mentions(own_words, vocabulary.failure) && !mentions(own_words, vocabulary.success);
    let is_clear = match statement.certainty {
        Certainty::Stated => true,
        // `Loading: success` and `Level: impossible` are no outcomes.
        Certainty::Bare => is_explicit || has_only(statement.label, &[RUN_WORDS]),
        Certainty::Mentioned => false,
    };
    is_clear && !is_other_subject && !offers_both && (is_explicit || !only_denies_loss)
}

/// Whether a text speaks of losing, even in a sentence that we cannot read.
pub fn mentions_loss(text: &str) -> bool {
    mentions(text, EXPLICIT.failure)
}

/// Whether the word names the outcome of one game.
pub fn is_outcome_word(word: &str) -> bool {
    (mentions(word, EXPLICIT.success) || mentions_loss(word)) && !mentions(word, TALLIES)
}
