//! Finding the claim that a problem has no solution, among the lines that a reader left over.

use super::Account;
use crate::budget::{Budget, OutOfTime};
use crate::text::{Certainty, Line, Span, Statement, Text, Vocabulary, WordList, is_error_message};

pub const NO_SOLUTION: &str = "No solution.";

const SOLVABILITY: Vocabulary = Vocabulary {
    success: &WordList::new("solved solvable possible reachable satisfiable feasible"),
    failure: &WordList::new(
        "unsolvable unsolveable insolvable insoluble impossible unreachable unsatisfiable unsat infeasible",
    ),
    subjects: &WordList::new("solution solutions path paths route way answer solve reach reached escape"),
    fillers: &WordList::new(
        "maze board puzzle problem grid game input valid legal out through from between and start entry \
              entrance exit end goal finish result outcome status output",
    ),
};

/// "No solution" in the other languages that programs most often print.
const TRANSLATIONS: &[&str] = &[
    "keine lösung",
    "keine loesung",
    "nicht lösbar",
    "kein weg",
    "pas de solution",
    "aucune solution",
    "sin solución",
    "no hay solución",
    "no tiene solución",
    "sem solução",
    "nessuna soluzione",
    "geen oplossing",
    "brak rozwiązania",
    "нет решения",
    "решения нет",
    "无解",
    "無解",
    "解なし",
];

/// What the leftover lines of an answer say about whether there is a solution.
#[derive(Debug, Default)]
pub struct Claims {
    /// Where it is stated that there is none.
    pub denial: Option<Span>,
    /// Where that is only hinted at, other than in a title.
    pub hint: Option<Span>,
    /// Where a solution is stated to have been found.
    pub success: Option<Span>,
    pub error_message: Option<Span>,
}

impl Claims {
    pub fn among_unused(account: &Account, text: &Text, budget: &Budget) -> Result<Self, OutOfTime> {
        let (mut claims, data) = (Self::default(), account.extent());
        for (round, line) in account.unused(text).enumerate() {
            line.check_budget(round, budget)?;
            if !line.text.contains(char::is_alphabetic) {
                continue;
            }
            let is_above_data = data.is_some_and(|data| line.start < data.start);
            if is_error_message(line.text) {
                claims.error_message.get_or_insert(line.span());
            } else if is_translated_denial(line) {
                claims.denial = Some(line.span());
                continue;
            }
            for (round, statement) in SOLVABILITY.statements(line).enumerate() {
                budget.check_at(round)?;
                let place = match (statement.is_success, is_outcome(&statement, is_above_data)) {
                    (false, true) => &mut claims.denial,
                    (false, false) if !is_above_data => &mut claims.hint,
                    // A lone `Solved` is as likely a heading.
                    (true, true) if statement.certainty == Certainty::Stated => &mut claims.success,
                    _ => continue,
                };
                *place = Some(statement.span);
            }
        }
        Ok(claims)
    }

    /// Whether the denial follows the data, as an answer follows a copy of its problem.
    pub fn denies_below(&self, account: &Account) -> bool {
        self.denial.is_some_and(|denial| account.extent().is_none_or(|data| denial.start >= data.end))
    }
}

/// A lone `Impossible` is a title when it stands above the data, or after a name such as `Level:`.
fn is_outcome(statement: &Statement, is_above_data: bool) -> bool {
    let name = statement.label.trim_end_matches([':', '=', ' ']).to_lowercase();
    let is_other_name = !name.is_empty()
        && name.chars().all(char::is_alphabetic)
        && !SOLVABILITY.subjects.contains(&name)
        && !SOLVABILITY.fillers.contains(&name);
    match statement.certainty {
        Certainty::Stated => true,
        Certainty::Bare => !is_above_data && !is_other_name,
        Certainty::Mentioned => false,
    }
}

fn is_translated_denial(line: Line) -> bool {
    const LONGEST_BYTES: usize = 60;
    let holds_phrase = |text: &str| {
        let lower = text.to_lowercase();
        TRANSLATIONS.iter().any(|phrase| phrase.len() <= lower.len() && lower.contains(phrase))
    };
    // A look at the end of the line spares nearly every line the splitting.
    let end = &line.text[line.text.floor_char_boundary(line.text.len().saturating_sub(LONGEST_BYTES))..];
    let is_denial = |last: &str| last.len() < LONGEST_BYTES && !last.contains('(') && holds_phrase(last);
    holds_phrase(end) && line.last_segment().is_some_and(|last| is_denial(last.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn denies(line: &str) -> bool {
        Claims::among_unused(&Account::default(), &Text::from(line), &Budget::unlimited()).unwrap().denial.is_some()
    }

    #[test]
    fn a_denial_is_known_in_many_wordings() {
        for line in [
            "No solution.",
            "Enter a file name: NO SOLUTION",
            "Unable to solve maze.",
            "Sorry, this board can't be solved!",
            "There is no path from the entrance to the exit",
            "Failed to find a path",
            "Result: impossible",
            "Solvable: false",
            "0 solutions found",
            "Keine Lösung gefunden.",
        ] {
            assert!(denies(line), "{line}");
        }
    }

    #[test]
    fn titles_remarks_negations_and_errors_deny_nothing() {
        for line in [
            "Level: impossible",
            "Test B (unsolvable)",
            "No solution is given",
            "Unsolvable: false",
            "The maze is not impossible",
            "No more solutions",
            "Error: no path given",
            "File not found",
            "Path not found: maze.txt",
            "Solution:",
        ] {
            assert!(!denies(line), "{line}");
        }
    }
}
