//! Making a problem smaller for as long as a program still fails on it.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::budget::Budget;
use crate::puzzle::{Content, Role, Sizes};
use crate::puzzles::{Kind, Puzzles};
use crate::text::Text;

/// How much work shrinking may do.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// So many problems are offered at once, so that they can be tried on several cores.
    pub batch: usize,
    /// So many are offered in all.
    pub tries: usize,
}

/// Returns the smallest failing problem that was found before `budget` ended, or the tries were used up.
pub fn shrink(
    kind: Kind,
    problem: &str,
    sizes: &Sizes,
    puzzles: &Puzzles,
    budget: &Budget,
    first_failing: &mut dyn FnMut(&[String]) -> Option<usize>,
    Effort { batch, mut tries }: Effort,
) -> String {
    let (mut smallest, mut resume_at) = (problem.to_owned(), 0);
    let (mut passed, hasher) = (HashSet::new(), BuildHasherDefault::<DefaultHasher>::new());
    let is_solvable = |problem: &str| {
        let reading = puzzles.get(kind).read(&Text::from(problem), Some(Role::Problem), budget);
        matches!(reading.map(|reading| reading.content), Ok(Content::Problem(Ok(read))) if read.has_solution(budget) == Ok(true))
    };
    // No assignment says what to print when there is no solution, so no failure is shrunk to that.
    let must_stay_solvable = kind.about().may_be_unsolvable && is_solvable(problem);
    'rounds: loop {
        let text = Text::from(smallest.as_str());
        let reading = puzzles.get(kind).read(&text, Some(Role::Problem), budget);
        let Ok(Content::Problem(Ok(problem))) = reading.map(|reading| reading.content) else { return smallest };
        // Cuts that were too bold a moment ago mostly still are, so they come last.
        let numbered = || problem.smaller(&text, sizes, budget).enumerate();
        let mut candidates = numbered().skip(resume_at).chain(numbered().take(resume_at));
        while budget.check().is_ok() {
            let new = candidates.by_ref().filter(|(_, candidate)| !passed.contains(&hasher.hash_one(candidate)));
            let new = new.filter(|(_, candidate)| !must_stay_solvable || is_solvable(candidate));
            let (places, mut texts): (Vec<usize>, Vec<String>) = new.take(batch.max(1).min(tries)).unzip();
            tries -= texts.len();
            if texts.is_empty() {
                break;
            }
            // Only those before the failure are remembered, so that the size of a batch changes nothing.
            let failing = first_failing(&texts);
            passed.extend(texts[..failing.unwrap_or(texts.len())].iter().map(|text| hasher.hash_one(text)));
            if let Some(index) = failing {
                (smallest, resume_at) = (texts.swap_remove(index), places[index] / 2);
                continue 'rounds;
            }
        }
        return smallest;
    }
}
