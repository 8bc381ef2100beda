use super::study::Origin;
use super::*;
use crate::puzzle::{Content, Puzzle, Role};
use crate::puzzles::library::Library;
use crate::testing::read;

const POSITIONS: &str = "[0,0] [4,2] [2,7] [0,3] [0,8] [1,4]";
const ROUTE: &str = "[0,0] [0,1] [0,2] [0,3] [1,4]";
const DETOUR: &str = "[0,0] [1,0] [0,0] [0,1] [0,2] [0,3] [1,4]";

fn analysed(maps: &str, runs: &str) -> Result<serde_json::Value, Stop> {
    let (text, budget) = (Text::from(runs), Budget::unlimited());
    let Content::Answer(answer) = Library.read(&text, Some(Role::Answer), &budget)?.content else { panic!() };
    Ok(Comparisons.analyse(&*read(&Library, maps), &*answer, &text, &budget)?.json())
}

#[test]
fn a_study_depends_on_its_seed_alone() {
    let figures = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| played::study(60, 7, &Budget::unlimited(), &|| ())).unwrap().csv()
    };
    assert_eq!(figures(1), figures(3));
}

/// The clock ticks a microsecond at each reading, and now and then jumps as if another program had the core.
#[test]
fn interruptions_do_not_reach_the_times() {
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::Relaxed;
    static READINGS: AtomicU64 = AtomicU64::new(0);
    let busy = Budget::new(|| {
        let reading = READINGS.fetch_add(1, Relaxed);
        std::time::Duration::from_micros(reading + reading / 37 * 4000)
    });
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let study = pool.install(|| played::study(40, 7, &busy, &|| ())).unwrap();
    assert!(matches!(study.origin, Origin::Played { .. }));
    assert!(study.groups.iter().all(|group| group.time_ms.unwrap().max == 0.001));
    assert!(study.comparisons.iter().all(|compared| compared.time_conclusion == "Neither is clearly quicker."));
}

#[test]
fn only_runs_that_replay_are_counted_and_by_their_own_paths() {
    let maps = [1, 2, 1, 2].map(|scenario| format!("{POSITIONS}\n{scenario}\n")).concat();
    let pair =
        |second: &str| format!("Backtracking\nWin\nSteps: 99\nPath: {DETOUR}\nTime: 2 ms\nAlgorithm: Mine\n{second}\n");
    let win = format!("Win\nPath: {ROUTE}\nTime: 500 us");
    let runs = [win.as_str(), "Lose", &win, "Win\nPath: [0,0] [0,3] [1,4]"].map(pair).concat();
    let study = analysed(&maps, &runs).unwrap();
    let groups: Vec<String> = (study["groups"].as_array().unwrap().iter())
        .map(|of| {
            ["algorithm", "scenario", "wins", "losses"].map(|key| of[key].to_string()).join(" ")
                + &format!(" {} {}", of["steps"]["mean"], of["time_ms"]["mean"])
        })
        .collect();
    assert_eq!(
        groups,
        [
            r#""Backtracking" 1 2 0 6.0 2.0"#,
            r#""Mine" 1 2 0 4.0 0.5"#,
            r#""Backtracking" 2 2 0 6.0 2.0"#,
            r#""Mine" 2 0 1 null null"#
        ]
    );
    assert_eq!([&study["maps"], &study["left_out"], &study["comparisons"][2]["steps"]["pairs"]], [2, 1, 2]);
    assert!(study["notes"].to_string().contains("Mine on map 4 jumps from [0,0] to [0,3]"), "{}", study["notes"]);
}

#[test]
fn a_file_without_a_run_that_replays_is_refused() {
    for (runs, code) in [("Hello\n", "no-data"), ("A*\nWin\nPath: [0,0] [0,3] [1,4]\n", "illegal-step")] {
        assert!(
            matches!(analysed(&format!("{POSITIONS} 1"), runs), Err(Stop::Refused(why)) if why.code == code),
            "{runs}"
        );
    }
}

#[test]
fn a_crashed_run_does_not_move_the_later_ones_onto_other_maps() {
    let other = "[0,0] [4,2] [2,7] [0,1] [0,8] [0,2]";
    let maps = format!("{POSITIONS} 1\n{other} 1\n");
    let runs = |[first, second]: [&str; 2]| {
        format!(
            "{first}\nBacktracking\nException in thread main\n{second}\nBacktracking\nWin\nPath: [0,0] [0,1] [0,2]\n"
        )
    };
    assert!(matches!(analysed(&maps, &runs(["", ""])), Err(Stop::Refused(why)) if why.code == "unread-data"));
    let study = analysed(&maps, &runs([&format!("Map: {POSITIONS}"), &format!("Map: {other}")])).unwrap();
    assert_eq!([&study["groups"][0]["wins"], &study["left_out"]], [1, 0]);
}
