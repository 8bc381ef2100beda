//! Right and wrong answers of every kind, wrapped in what programs print around them.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{PUZZLES, identified, sample};
use crate::puzzle::{Role, Verdict};
use crate::puzzles::Kind;
use crate::testing::{judged, rng, seeded};

/// In these, `{n}` becomes a number. A prompt has no line end, so the answer begins on its line.
const PROMPTS: [&str; 12] = [
    "Solution: ",
    "Enter a file name: ",
    "n = ",
    "Your choice ({n}-9)? ",
    "Again? [y/N] ",
    "> ",
    "Solving... ",
    "Résultat : ",
    "Ответ: ",
    "请输入文件名:",
    "File: Size: ",
    "Output -> ",
];
const LINES: [&str; 28] = [
    "Assignment {n}, {n}.10.2026\n",
    "==== Week {n} ====\n",
    "--------------------\n",
    "Student 2026{n}{n}\n",
    "Test {n} (unsolvable)\n",
    "C:\\Users\\me>solver.exe in{n}.txt\n",
    "$ java Main < {n}.txt\n",
    "```\n",
    "1. Solve\n2. Generate\n3. Quit\nChoice: {n}\n",
    "1) Again\n2) Exit\n> {n}\n",
    "Continue? (y/n)\nn\n",
    "Read {n} lines\n",
    "Loading...\n\n",
    "[12:0{n}:33] INFO started\n",
    "2026-03-0{n} 09:15\n",
    "Elapsed: {n}.{n} s\n",
    "Time: {n},5 ms\n",
    "0.0{n}{n}\n",
    "{n}{n} ms\n",
    "Nodes expanded: {n}{n}\n",
    "Visited {n}0 of 144\n",
    "Memory used = {n}{n}{n} KB\n",
    "real\t0m0.00{n}s\nuser\t0m0.001s\n",
    "Process finished with exit code 0\n",
    "Drücken Sie eine beliebige Taste . . .\n",
    "Tiempo de ejecución: {n} ms\n",
    "Done.\n",
    "Result:\n",
];

fn noise(rng: &mut ChaCha8Rng, choices: &[&str], most: usize) -> String {
    let mut noise: String = (0..rng.random_range(0..=most)).map(|_| *choices.choose(rng).unwrap()).collect();
    while noise.contains("{n}") {
        noise = noise.replacen("{n}", &rng.random_range(1..10).to_string(), 1);
    }
    noise
}

/// The solution with one character changed, wherever that first makes it wrong.
fn spoiled(kind: Kind, problem: &str, solution: &str, rng: &mut ChaCha8Rng) -> String {
    let attempts = (0..10_000).filter_map(|_| {
        let at = rng.random_range(0..solution.len());
        let other = match solution.as_bytes()[at] {
            b'1'..=b'4' => "5",
            b'5'..=b'9' => "4",
            b'K' => "X",
            b'#' => " ",
            _ => return None,
        };
        Some([&solution[..at], other, &solution[at + 1..]].concat())
    });
    let mut wrong = attempts.filter(|answer| judged(PUZZLES.get(kind), problem, answer).verdict() == Verdict::Wrong);
    wrong.next().unwrap_or_else(|| panic!("nothing spoils\n{solution}"))
}

/// Noise never turns a verdict over. At most one answer in twenty goes to a person, or is not known for one.
fn holds_among_noise(kind: Kind) {
    let cases = u64::from(seeded(150).cases);
    let (mut doubted, mut undetected) = (Vec::new(), Vec::new());
    for seed in 0..cases {
        let ([problem, solution], rng) = (sample(kind, seed), &mut rng(seed));
        for answer in [spoiled(kind, &problem, &solution, rng), solution] {
            let clean = judged(PUZZLES.get(kind), &problem, &answer).verdict();
            let noisy = [noise(rng, &LINES, 3), noise(rng, &PROMPTS, 1), answer, noise(rng, &LINES, 3)].concat();
            let judgement = judged(PUZZLES.get(kind), &problem, &noisy);
            if judgement.verdict() == Verdict::Unreadable {
                doubted.push(format!("{}\n{noisy}", judgement.summary));
            } else {
                assert_eq!(judgement.verdict(), clean, "{}\n{noisy}", judgement.summary);
            }
            if identified(&noisy) != (Some(kind), Some(Role::Answer)) {
                undetected.push(noisy);
            }
        }
    }
    for (missed, what) in [(doubted, "doubted"), (undetected, "not detected")] {
        assert!(missed.len() as u64 * 20 <= 2 * cases, "{kind}: {} {what}, first\n{}", missed.len(), missed[0]);
    }
}

#[test]
fn fifteen_answers_among_noise() {
    holds_among_noise(Kind::Fifteen);
}

#[test]
fn maze_answers_among_noise() {
    holds_among_noise(Kind::Maze);
}

#[test]
fn catmouse_answers_among_noise() {
    holds_among_noise(Kind::CatMouse);
}

#[test]
fn library_answers_among_noise() {
    holds_among_noise(Kind::Library);
}

#[test]
fn ohno_answers_among_noise() {
    holds_among_noise(Kind::OhNo);
}
