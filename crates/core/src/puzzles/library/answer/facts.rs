//! Everything that the words of one phrase say about a run, and what they announce for the next line.

use super::path::Title;
use super::phrase::{self, mentions};
use super::{Claim, Name, StepCount, algorithm, outcome, steps};
use crate::puzzles::library::map::Scenario;
use crate::text::{Line, Sort, Span, WordList};

const MENU_WORDS: &WordList = &WordList::new("quit exit both back");
const SCENARIO_WORDS: &WordList = &WordList::new("scenario variant");

/// What the phrase before leads us to expect.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    #[default]
    Nothing,
    /// A label such as `Steps:` had no number on its own line.
    Steps,
    /// The assignment puts the steps between the outcome and the path.
    StepsOrPath,
    Scenario,
    Cells(Title),
    /// A numbered line named an algorithm, so this is a menu if the next number gives no result.
    RunOrMenu {
        item: u8,
    },
    MenuItem,
}

#[derive(Default)]
pub struct Facts {
    pub algorithm: Option<Name>,
    pub claim: Option<Claim>,
    pub steps: Option<StepCount>,
    pub scenario: Option<Scenario>,
}

impl Facts {
    pub fn read(words: Line) -> Self {
        let may_name_a_star = || words.text.contains(['a', 'A']) && words.text.contains(['*', '∗']);
        if !phrase::has_word(words.text) && !may_name_a_star() {
            return Self::default();
        }
        let steps = steps::stated_in(words);
        // The steps are cut out, or the 0 of `Lose Steps: 0` would be read as `false`.
        let cut = steps.map_or(Span::at(words.span().end), |(_, stretch)| stretch);
        let before = Line { text: &words.text[..cut.start - words.start], ..words };
        let after = Line { start: cut.end, text: &words.text[cut.end - words.start..] };
        Self {
            algorithm: algorithm::named_in(words),
            claim: outcome::claimed_in(before).or_else(|| outcome::claimed_in(after)),
            steps: steps.map(|(count, _)| count),
            scenario: scenario(words.text),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.algorithm.is_none() && self.claim.is_none() && self.steps.is_none() && self.scenario.is_none()
    }

    /// Whether a numbered line reads as an item of a menu.
    pub fn offers_choice(&self, words: Line) -> bool {
        self.algorithm.is_some() || mentions(words.text, MENU_WORDS)
    }

    /// What a phrase without cells announces. `earlier` is what the one before it did.
    pub fn expectation(&self, words: Line, title: Title, earlier: Expected) -> Expected {
        let is_heading = || words.last_segment().is_some_and(|last| last.sort == Sort::Label);
        match (phrase::list_number(words), title) {
            // A rule may stand between a heading and its list.
            _ if !words.text.contains(char::is_alphanumeric) => earlier,
            _ if self.steps.is_none() && steps::awaits_number(words) && is_heading() => Expected::Steps,
            _ if self.steps.is_none() && self.claim.is_some() => Expected::StepsOrPath,
            (Some(item), _) if self.algorithm.is_some() => Expected::RunOrMenu { item },
            (_, Title::Path | Title::Shortest | Title::Other) if self.is_empty() || is_heading() => {
                Expected::Cells(title)
            }
            (_, Title::Unknown) if self.is_empty() && is_heading() => Expected::Cells(title),
            _ => Expected::Nothing,
        }
    }
}

/// The 2 of `Scenario: 2` or `A* (variant 2)`, but not the 1 of `Scenario (1 or 2)?`.
fn scenario(text: &str) -> Option<Scenario> {
    let mut rest = phrase::words(text).skip_while(|word| !SCENARIO_WORDS.contains(word)).skip(1);
    let number = rest.next()?.parse().ok()?;
    Scenario::from_number(number).filter(|_| !matches!(rest.next(), Some("or" | "2")))
}
