//! What the property tests of every crate share: a fixed seed, and the damage that happens to files.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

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

/// One of the things that happen to files, at a place given as a share of the length.
#[derive(Debug, Clone)]
pub enum Damage {
    Cut(f64),
    Delete(f64, usize),
    Insert(f64, Vec<u8>),
    Replace(f64, u8),
    Repeat(f64, usize),
}

fn damage() -> impl Strategy<Value = Damage> {
    const SCRAPS: [&str; 29] = [
        "\n",
        "\n\n",
        "\r",
        " ",
        "\t",
        "\"",
        ",",
        "_",
        "/",
        " - ",
        "0",
        "-1",
        "99999999999999999999",
        "4294967295",
        "x",
        "#",
        "S",
        "E",
        "+",
        "|",
        "é",
        "█",
        "\x1b[",
        "[9,9]",
        " = ",
        "e999",
        "9!",
        "\nrow = ",
        "\nA* Win ",
    ];
    let place = || 0.0..1.0;
    prop_oneof![
        1 => place().prop_map(Damage::Cut),
        3 => (place(), 1..30_usize).prop_map(|(at, length)| Damage::Delete(at, length)),
        4 => (place(), prop::sample::select(&SCRAPS[..])).prop_map(|(at, scrap)| Damage::Insert(at, scrap.into())),
        3 => (place(), any::<u8>()).prop_map(|(at, byte)| Damage::Replace(at, byte)),
        2 => (place(), 1..60_usize).prop_map(|(at, length)| Damage::Repeat(at, length)),
    ]
}

pub fn damaged(good: &[u8], damages: &[Damage]) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for damage in damages {
        let stretch = |at: f64, length: usize| {
            let start = (at * bytes.len() as f64) as usize;
            start..bytes.len().min(start.saturating_add(length))
        };
        let (range, replacement) = match damage {
            Damage::Cut(at) => (stretch(*at, usize::MAX), Vec::new()),
            Damage::Delete(at, length) => (stretch(*at, *length), Vec::new()),
            Damage::Insert(at, scrap) => (stretch(*at, 0), scrap.clone()),
            Damage::Replace(at, byte) => (stretch(*at, 1), vec![*byte]),
            Damage::Repeat(at, length) => (stretch(*at, *length), bytes[stretch(*at, *length)].repeat(2)),
        };
        bytes.splice(range, replacement);
    }
    bytes
}

pub fn damages() -> impl Strategy<Value = Vec<Damage>> {
    prop::collection::vec(damage(), 1..5)
}
