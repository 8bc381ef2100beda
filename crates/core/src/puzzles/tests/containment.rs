//! The time limit holds in every reader and checker, and a problem is studied once.
//!
//! The clock here counts how often it is read, so these tests measure work and not time.

// With MinGW, clippy overlooks the `const` that is there.
#![cfg_attr(windows, allow(clippy::missing_const_for_thread_local))]

use std::cell::Cell;
use std::time::Duration;

use super::*;
use crate::budget::OutOfTime;
use crate::job;
use crate::puzzle::{Content, Judgement, Problem, Terms, Verdict};

const KINDS: [Kind; 3] = [Kind::Maze, Kind::CatMouse, Kind::Library];

thread_local! {
    static TICKS: Cell<u64> = const { Cell::new(0) };
}

/// A budget that lasts for so many looks at the clock.
fn looks(count: u64) -> Budget {
    let tick = || Duration::from_secs(TICKS.replace(TICKS.get() + 1));
    Budget::new(tick).within(Duration::from_secs(count))
}

fn check(kind: Kind, problem: &dyn Problem, answer: &str, terms: &Terms) -> Result<Judgement, OutOfTime> {
    let text = Text::from(answer);
    let Content::Answer(answer) = PUZZLES.get(kind).read(&text, Some(Role::Answer), terms.budget)?.content else {
        panic!("an answer was asked for")
    };
    job::judge(kind.about(), problem, &*answer, &text, terms)
}

/// How often a check of the answer looks at the clock.
fn work(kind: Kind, problem: &dyn Problem, answer: &str) -> u64 {
    let (budget, before) = (looks(1 << 40), TICKS.get());
    check(kind, problem, answer, &Terms::open(&budget)).unwrap();
    TICKS.get() - before
}

#[test]
fn the_time_limit_stops_junk_in_short_lines_and_in_long_ones() {
    for kind in KINDS {
        let [problem, answer] = sample(kind, 0);
        let problem = read(PUZZLES.get(kind), &problem);
        let enough = work(kind, &*problem, &answer) + 5;
        let long_line = "no path. ".repeat(50) + "\n";
        for junk in ["a\n".repeat(50_000), long_line.repeat(20)] {
            let outcome = check(kind, &*problem, &(answer.clone() + &junk), &Terms::open(&looks(enough)));
            assert!(outcome.is_err(), "{kind} read all of {:?}", &junk[..10]);
        }
    }
}

#[test]
fn the_time_limit_holds_within_one_line() {
    for (kind, word) in [(Kind::Maze, "no path! "), (Kind::Library, "the path: [0,0] ")] {
        let [problem, answer] = sample(kind, 0);
        let problem = read(PUZZLES.get(kind), &problem);
        let [short, long] = [100, 20_000].map(|times| work(kind, &*problem, &(answer.clone() + &word.repeat(times))));
        assert!(long >= short + 4, "{kind}: {short} and {long}");
    }
}

#[test]
fn only_the_first_answer_pays_for_studying_the_problem() {
    for (kind, count, size) in [(Kind::Maze, 1, 120), (Kind::CatMouse, 1, 60), (Kind::Library, 3, 1)] {
        let params = GeneratorParams { count, size, columns: None, scenario: 1 };
        let problem = PUZZLES.get(kind).generate(params, &mut rng(1), &Budget::unlimited()).unwrap();
        let (answer, problem) = (solved(PUZZLES.get(kind), &problem), read(PUZZLES.get(kind), &problem));
        let [first, second] = [(); 2].map(|()| work(kind, &*problem, &answer));
        assert!(second < first, "{kind}: {first} and then {second}");
    }
}

#[test]
fn a_picture_is_drawn_only_if_it_is_wanted() {
    for kind in KINDS {
        let ([problem, answer], budget) = (sample(kind, 0), Budget::unlimited());
        let problem = read(PUZZLES.get(kind), &problem);
        let has_picture = |terms| check(kind, &*problem, &answer, &terms).unwrap().scene.is_some();
        assert!(has_picture(Terms::open(&budget)) && !has_picture(Terms::open(&budget).without_picture()), "{kind}");
    }
}

#[test]
fn an_endless_list_of_cells_is_past_a_limit() {
    let [problem, answer] = sample(Kind::Library, 0);
    let judgement =
        crate::testing::judged(PUZZLES.get(Kind::Library), &problem, &(answer + &"[1,1]".repeat(1_000_001)));
    assert_eq!((judgement.verdict(), judgement.findings[0].code), (Verdict::Unreadable, "too-large"));
}
