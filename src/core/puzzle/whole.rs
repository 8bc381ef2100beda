//! An answer that is not yet read into a value of its own. It goes once every puzzle has its reader.

use super::{Account, Answer, AnyChecker, Shape};
use crate::core::text::{Finding, Line, Text};

type OwnChecker = Box<dyn Fn(&Text) -> Result<Box<dyn AnyChecker>, Finding> + Send + Sync>;

pub struct Whole(Shape, Account, Option<OwnChecker>);

impl Whole {
    pub fn new(text: &Text, shape: Shape, own: Option<OwnChecker>) -> Self {
        let mut account = Account::default();
        account.mark_used(text.body_span());
        Self(shape, account, own)
    }
}

impl Answer for Whole {
    fn shape(&self) -> Shape {
        self.0.clone()
    }
    fn account(&self) -> &Account {
        &self.1
    }
    fn is_attempt(&self) -> bool {
        true
    }
    fn could_be_part(&self, _: Line, _: &Text, _: &[Finding]) -> bool {
        false
    }
    fn own_checker(&self, text: &Text) -> Option<Result<Box<dyn AnyChecker>, Finding>> {
        self.2.as_ref().map(|own| own(text))
    }
}

/// Whether an answer says, in a few words and nothing else, that there is no solution.
pub fn says_no_solution(answer: &Text) -> bool {
    answer.body().split_whitespace().nth(16).is_none() && has_no_solution_line(answer)
}

/// Whether some line says so, and is neither an error message nor an author's remark.
pub fn has_no_solution_line(answer: &Text) -> bool {
    const PHRASES: &str = "no solution,no valid solution,no path,no way,no route,not solvable,unsolvable,impossible,\
                           cannot be solved,can't be solved,could not be solved,solution not found,path not found";
    const OTHER_MATTERS: [&str; 10] = ["i", "my", "we", "if", "when", "whether", "file", "open", "given", "argument"];
    answer.lines().filter(|line| (7..100).contains(&line.text.len()) && line.text.contains(['o', 'O'])).any(|line| {
        let lower = line.text.to_lowercase();
        let words: Vec<&str> =
            lower.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty()).collect();
        let sentence = words.join(" ");
        words.len() <= 10
            && PHRASES.split(',').any(|phrase| sentence.contains(phrase))
            && !words.iter().any(|word| OTHER_MATTERS.contains(word))
    })
}
