//! `generate`, `enter`, `stats` and request files.

use crate::support::*;

/// The snapshot holds the promise that a seed gives the same bytes on every platform.
#[test]
fn a_seed_gives_the_same_problems_and_a_chosen_one_is_told() {
    let scratch = Scratch::new();
    let orders =
        ["fifteen --count 2", "maze --size 3", "catmouse --size 3", "library --count 2 --scenario 2", "ohno --size 5"];
    insta::assert_snapshot!(orders.map(|order| scratch.run(&format!("generate {order} --seed 1"), 0).out).join("\n"));
    let chosen = scratch.run("generate ohno", 0);
    assert_eq!(scratch.run(&format!("generate ohno --{}", chosen.err), 0).out, chosen.out);
    assert_eq!(scratch.feed("solve - --json", chosen.out, 0).json()["details"]["unique"], true);
    for refused in [
        "maze --count 2",
        "library --size 9",
        "ohno --size 501",
        "library --scenario 3",
        "fifteen --size 100 --count 9000",
    ] {
        scratch.run(&format!("generate {refused}"), 2);
    }
}

#[test]
fn typing_keeps_what_was_right_and_says_why_the_rest_is_not() {
    let scratch = Scratch::new();
    let typed =
        scratch.feed("enter fifteen -o mine.txt", "1 2 2 4\n3 4\n21\nfive\n5 6 7 8\n9,10,11,12\n13 20 15 0\n7\n", 0);
    assert_eq!((typed.out, scratch.read("mine.txt")), (solution_file(3_233_260_800), FIFTEEN.to_owned()));
    for reason in [
        "2 is on the board already, in row 1, column 2",
        "21 is outside 1 to 20",
        "`five` is not a number",
        "board 2 ended after the labels 7",
    ] {
        assert!(typed.err.contains(reason), "{reason}");
    }
    let map = LIBRARY.lines().next().unwrap();
    let typed = scratch.feed("enter library -o mine.txt", format!("{}\n{map}\n7\n1\n", map.replace("7,4", "5,3")), 0);
    assert!(typed.err.contains("the book at [5,3] lies in Filch's zone") && typed.err.contains("no scenario 7"));
    assert_eq!(scratch.read("mine.txt"), LIBRARY);
    assert!(scratch.feed("enter library", "random\n2\n", 0).out.contains("Scenario: 2"));
    scratch.feed("enter library", map, 2);
}

#[test]
fn the_statistics_agree_with_their_own_rows() {
    let scratch = Scratch::new();
    let study = scratch.run("stats --maps 120 --seed 3 --json -o study", 0).json();
    let csv = scratch.read("study/stats.csv");
    let steps: Vec<f64> = csv
        .lines()
        .filter(|row| row.contains(",2,A*,win,"))
        .map(|row| row.rsplit(',').nth(1).unwrap().parse().unwrap())
        .collect();
    let group = &study["groups"][3];
    assert_eq!((csv.lines().count(), group["wins"].as_u64()), (481, Some(steps.len() as u64)));
    assert!((group["steps"]["mean"].as_f64().unwrap() - steps.iter().sum::<f64>() / steps.len() as f64).abs() < 1e-9);
    assert_eq!(scratch.read("study/stats.html").matches("rotate(-90)").count(), 8);
    assert!(scratch.read("study/steps-a-star-scenario-2.svg").contains(">Games won<"));
    assert!(scratch.read("study/time-backtracking-scenario-1.png").contains("PNG"));
    assert!(!scratch.run("stats --maps 1", 0).out.contains("NaN"));
}

#[test]
fn the_statistics_of_our_printed_runs_are_those_of_the_games() {
    let scratch = Scratch::new();
    scratch.run("generate library --count 50 --seed 3 -o maps.txt", 0);
    scratch.run("solve maps.txt -o runs.txt", 0);
    let (printed, played) = (
        scratch.run("stats maps.txt runs.txt --json", 0).json(),
        scratch.run("stats --maps 50 --seed 3 --json", 0).json(),
    );
    for group in 0..2 {
        assert_eq!(printed["groups"][group]["steps"], played["groups"][group]["steps"]);
        assert!(printed["groups"][group]["time_ms"]["mean"].is_number());
    }
    assert_eq!(printed["comparisons"][0]["conclusion"], played["comparisons"][0]["conclusion"]);
    assert!(scratch.run("stats maps.txt maps.txt", 2).err.contains("no run was found"));
    assert!(scratch.run("stats maps.txt absent.txt", 2).err.contains("absent.txt"));
    scratch.run("stats maps.txt", 2);
    scratch.run("stats maps.txt runs.txt --seed 1", 2);
}

#[test]
fn requests_are_answered_or_refused_at_their_line() {
    let scratch = Scratch::new();
    scratch.put("inbox/maze.toml", "[generate]\nkind = 'maze'\nsize = 4\nseed = 9\n");
    scratch.put("inbox/study.toml", "[stats]\nmaps = 10\n");
    scratch.put("inbox/huge.toml", "[generate]\nkind = 'maze'\nsize = 90000000\n");
    scratch.put("inbox/typo.toml", "[stats]\n\nmpas = 10\n");
    scratch.put("inbox/Cargo.toml", "[package]\nname = 'mine'\n");
    scratch.run("run", 1);
    assert_eq!(scratch.read("outbox/maze.toml.problem.txt"), scratch.run("generate maze --size 4 --seed 9", 0).out);
    assert_eq!(scratch.record("maze.toml")["outputs"].as_array().map(Vec::len), Some(4));
    assert_eq!(
        ["maze.toml", "study.toml", "Cargo.toml"].map(|name| scratch.outcome(name)),
        ["generated", "generated", "unknown"]
    );
    assert_eq!(
        ["huge.toml", "typo.toml"].map(|name| scratch.record(name)["findings"][0]["line"].as_u64()),
        [Some(3); 2]
    );
    assert!(scratch.run("completions zsh", 0).out.contains("crosscheck"));
}
