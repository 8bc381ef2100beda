//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::budget::Budget;
use crate::puzzle::{Judgement, Problem, Puzzle, Stop, Terms};
use crate::text::Text;

/// The same cases on every run, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` asks for others.
pub fn seeded(cases: u32) -> Config {
    let asked = Config::default();
    let is_set = |name| std::env::var_os(name).is_some();
    Config {
        cases: if is_set("PROPTEST_CASES") { asked.cases } else { cases },
        rng_seed: if is_set("PROPTEST_RNG_SEED") { asked.rng_seed } else { RngSeed::Fixed(1) },
        failure_persistence: None,
        ..asked
    }
}

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn read(puzzle: &dyn Puzzle, problem: &str) -> Box<dyn Problem> {
    puzzle.read(&Text::from(problem), &Budget::unlimited()).unwrap_or_else(|stop| panic!("{stop:?} in\n{problem}"))
}

/// The code and the line of the refusal.
pub fn refused(puzzle: &dyn Puzzle, problem: &str) -> (&'static str, usize) {
    let text = Text::from(problem);
    let Err(Stop::Refused(finding)) = puzzle.read(&text, &Budget::unlimited()) else { panic!("read\n{problem}") };
    (finding.code, text.line_number(finding.span.unwrap().start))
}

pub fn solved(puzzle: &dyn Puzzle, problem: &str) -> String {
    let mut written = Vec::new();
    read(puzzle, problem).solve(&Budget::unlimited()).unwrap().write(&mut written, false).unwrap();
    String::from_utf8(written).unwrap()
}

pub fn judged(puzzle: &dyn Puzzle, problem: &str, answer: &str) -> Judgement {
    read(puzzle, problem).check(&Text::from(answer), &Terms::open(&Budget::unlimited())).unwrap()
}

/// The code, line and column of the first finding.
pub fn first_fault(judgement: &Judgement, answer: &str) -> (&'static str, usize, usize) {
    let finding = judgement.findings.first().unwrap_or_else(|| panic!("no finding in\n{answer}"));
    let position = Text::from(answer).position(finding.span.unwrap().start);
    (finding.code, position.line, position.column)
}
