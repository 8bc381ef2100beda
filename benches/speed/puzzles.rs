//! One large file of each kind, and one of a tenth the size. The checker vouches for each solution.

use crate::inputs;
use crate::measure::{Bench, median};

const RUNS: usize = 7;

fn solve(bench: &Bench, name: &str) {
    const SOLVE: &str = "puzzledrop solve problem.txt";
    const CHECK: &str = "puzzledrop check problem.txt solution.txt";
    let rounds: Vec<(f64, f64)> = (0..RUNS).map(|_| (bench.time(SOLVE), bench.time("md5sum problem.txt"))).collect();
    let (ours, ratio) =
        (median(rounds.iter().map(|round| round.0)), median(rounds.iter().map(|round| round.0 / round.1)));
    bench.time("puzzledrop solve problem.txt -o solution.txt");
    let size = bench.path("problem.txt").metadata().unwrap().len() as f64 / 1e6;
    let (memory, checking, checking_memory) = (bench.memory(SOLVE), bench.time(CHECK), bench.memory(CHECK));
    println!(
        "{name}: {size:.1} MB; solve {ours:.3} s, {ratio:.1} x md5sum, {memory:.0} MB; check {checking:.3} s, {checking_memory:.0} MB"
    );
}

fn generated(bench: &Bench, order: &str) {
    bench.time(&format!("puzzledrop generate {order} --seed 1 -o problem.txt"));
    solve(bench, order);
}

pub fn fifteen(bench: &Bench) {
    [100_000, 1_000_000].iter().for_each(|count| generated(bench, &format!("fifteen --count {count}")));
}

pub fn maze(bench: &Bench) {
    [316, 1000].iter().for_each(|size| generated(bench, &format!("maze --size {size}")));
}

pub fn catmouse(bench: &Bench) {
    for side in [316, 1000] {
        bench.put("problem.txt", inputs::every_wall(side));
        solve(bench, &format!("catmouse, every wall of {side}x{side}"));
    }
    let generating = bench.time("puzzledrop generate catmouse --size 100 --seed 1 -o made.txt");
    bench.time("puzzledrop solve made.txt -o decided.txt");
    assert!(bench.read("decided.txt").ends_with("D\n"));
    println!("catmouse, generating 100x100: {generating:.3} s");
}

pub fn ohno(bench: &Bench) {
    for (side, red, clues) in [(63, 0.25, 0.2), (200, 0.25, 0.2), (63, 0.12, 0.12), (200, 0.12, 0.12)] {
        bench.put("problem.txt", inputs::sparse_board(side, red, clues));
        solve(bench, &format!("ohno {side}x{side}, red {red}, clues {clues}"));
    }
}

pub fn library(bench: &Bench) {
    [2000, 20_000].iter().for_each(|count| generated(bench, &format!("library --count {count}")));
    bench.time("puzzledrop stats --maps 50000 --seed 1 --jobs 1 -q -o study");
    let study: serde_json::Value = serde_json::from_str(&bench.read("study/stats.json")).unwrap();
    for group in study["groups"].as_array().unwrap() {
        let number = |value: &serde_json::Value| value.as_f64().unwrap();
        let (lost, steps, rate) = (
            number(&group["losses"]) - number(&study["impossible"]),
            number(&group["steps"]["mean"]),
            1e3 / number(&group["time_ms"]["mean"]),
        );
        assert!(lost >= 0.0 && (group["scenario"] == 2 || lost == 0.0));
        println!(
            "library {}, scenario {}: {steps:.1} steps, {lost} winnable maps lost, {rate:.0} games/s",
            group["algorithm"], group["scenario"]
        );
    }
}
