//! The figures in docs/performance.md, from the release build, each verified after it is timed.
//!
//! `cargo bench --bench speed` runs all but the soak, and with `-- WORD` those with WORD in their name.

// A benchmark that cannot set itself up should stop.
#![allow(clippy::unwrap_used)]

mod folders;
mod inputs;
mod measure;
mod programs;
mod puzzles;
mod review;

use measure::Bench;

fn main() {
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    type Benchmark = fn(&Bench);
    let benchmarks: [(&str, Benchmark); 13] = [
        ("fifteen", puzzles::fifteen),
        ("maze", puzzles::maze),
        ("catmouse", puzzles::catmouse),
        ("ohno", puzzles::ohno),
        ("library", puzzles::library),
        ("latency", folders::latency),
        ("burst", folders::burst),
        ("class", folders::class),
        ("rescan", folders::rescan),
        ("overhead", programs::overhead),
        ("programs", programs::class),
        ("review", review::page),
        ("soak", folders::soak),
    ];
    for (name, benchmark) in benchmarks {
        if word.as_ref().map_or(name != "soak", |word| name.contains(word)) {
            benchmark(&Bench::new());
        }
    }
}
