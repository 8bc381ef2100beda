use proptest::prelude::*;

use super::write::Cells;
use super::*;
use crate::puzzle::{Score, Verdict};
use crate::testing::{first_fault, judged, refused, seeded, solved};

const POSITIONS: &str = "[0,0] [4,2] [2,7] [0,3] [0,8] [1,4]";
const ROUTE: &str = "[0,0] [0,1] [0,2] [0,3] [1,4]";

fn problem(scenario: u8) -> String {
    format!("{POSITIONS}\n{scenario}\n")
}

fn both(run: &str) -> String {
    format!("Backtracking\n{run}\nA*\n{run}\n")
}

fn win(path: &[Cell]) -> String {
    both(&format!("Outcome: Win\nSteps: {}\nPath: {}", path.len() - 1, Cells(path)))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn our_runs_and_the_shortest_route_are_accepted(maps in prop::collection::vec(generate::any_legal_map(), 1..4)) {
        let problem: String = maps.iter().map(write::problem).collect();
        prop_assert!(judged(&Library, &problem, &solved(&Library, &problem)).verdict().is_right());
        let best = |map| shortest::route(map).map_or(both("Lose"), |route| win(&route));
        let unlabelled: String = maps.iter().map(best).collect();
        prop_assert_eq!(judged(&Library, &problem, &unlabelled).verdict(), Verdict::Correct, "{}", unlabelled);
    }

    #[test]
    fn a_cell_left_out_of_a_shortest_route_is_caught(map in generate::any_legal_map(), pick: prop::sample::Index) {
        let Some(mut route) = shortest::route(&map).filter(|route| route.len() > 2) else { return Ok(()) };
        route.remove(1 + pick.index(route.len() - 1));
        let answer = win(&route);
        let judgement = judged(&Library, &write::problem(&map), &answer);
        prop_assert_eq!((judgement.score, first_fault(&judgement, &answer).1), (Some(Score { right: 0, of: 2 }), 4));
    }
}

#[test]
fn maps_are_read_in_every_form() {
    let read = |saved: &str| parse::maps(&Text::from(saved), &Budget::unlimited()).unwrap().1.unwrap();
    for saved in [
        format!("{POSITIONS} 2"),
        format!("Test 7\nMap: {POSITIONS}\n\nScenario: 2\n"),
        "(0, 0), (4, 2), (2, 7), (0, 3), (0, 8), (1, 4)\n2".to_owned(),
        "0;0;4;2;2;7;0;3;0;8;1;4\n2;;;\n".to_owned(),
    ] {
        assert_eq!(read(&saved), read(&problem(2)), "{saved}");
        assert_eq!(
            Library.read(&Text::from(saved.as_str()), None, &Budget::unlimited()).unwrap().likeness,
            Likeness::Evident,
            "{saved}"
        );
    }
}

#[test]
fn titles_and_remarks_leave_a_map_a_problem() {
    for saved in [
        format!("Map 1: {POSITIONS}\n2\n"),
        format!("14 10 2026\nA* wins\n{POSITIONS} # test 1\n2 # far\nExpected path: {ROUTE}\n"),
        "Harry: [0,0] Filch: [4,2] Cat: [2,7] Book: [0,3] Cloak: [0,8] Exit: [1,4]\nScenario 2\n".to_owned(),
    ] {
        assert_eq!(crate::testing::role(&Library, &saved), Role::Problem, "{saved}");
        assert!(solved(&Library, &saved).starts_with(&format!("Map: {POSITIONS}\nScenario: 2\n")), "{saved}");
    }
}

#[test]
fn source_code_and_prose_are_neither_maps_nor_runs() {
    for saved in [
        "(fact \"counts down\"\n  (walk 6)\n  => [6 5 4 3 2 1 0]\n",
        "int d[6][2] = {{0,1},{1,0},{0,5},{4,0},{1,1},{7,7}};\nint n = 1;\n",
        "pts = [\n (0,0), (4,2), (2,7), (0,3), (0,8), (1,4)\n]\nprint(pts)\n",
        "def astar():\n  path = [(0,0), (0,1), (0,2)]\n  win = True\n",
        "# Backtracking\n\nSome notes.\n\n# A*\n\nWe win\n",
    ] {
        let reading = Library.read(&Text::from(saved), None, &Budget::unlimited()).unwrap();
        assert_eq!(reading.likeness, Likeness::None, "{saved}");
    }
}

#[test]
fn what_a_win_leaves_out_is_said() {
    let no_steps = judged(&Library, &problem(1), &both(&format!("Win\n{ROUTE}")));
    assert!(no_steps.notes.contains(&"A* does not state its number of steps.".to_owned()), "{:?}", no_steps.notes);
    let drawn = judged(&Library, &problem(1), &both(&format!("Win\n{}", "* . . . . . . . .\n".repeat(9))));
    assert!(drawn.summary.contains("only drawn"), "{}", drawn.summary);
}

#[test]
fn each_fault_of_a_map_is_named_at_its_line() {
    for (saved, expected) in [
        (problem(1).replace("[0,8]", "[0,9]"), ("off-grid", 1)),
        (problem(1).replace("[0,3]", "[5,3]"), ("in-zone", 1)),
        (problem(1).replace("[1,4]", "[2,7]"), ("exit-blocked", 1)),
        (problem(1).replace(" [1,4]", ""), ("bad-map", 1)),
        (problem(1).replace("[0,3]", "[O,3]"), ("bad-map", 1)),
        (problem(3), ("bad-scenario", 2)),
        (format!("{}{POSITIONS}\n{}", problem(1), problem(1)), ("bad-scenario", 3)),
    ] {
        assert_eq!(refused(&Library, &saved), expected, "{saved}");
    }
}

#[test]
fn runs_are_found_in_any_syntax() {
    let arrows = "0,0 --> 0,1 --> 0,2 --> 0,3 --> 1,4";
    for answer in [
        both(&format!("Win!\nNumber of steps: 4\n{ROUTE}\n. . F\n0,0,1,0\nTime: 0,5 ms")),
        both(&format!("Harry won in 4 steps\nShortest path: {arrows}")),
        both(&format!(
            "Cloak: not found\nCaught: false\nGame over: you win!\nAlgorithm time: 3 ms\nPath: {ROUTE}\n0,5 ms"
        )),
        both(&format!(
            "Map: {POSITIONS}\nOutcome (Win/Lose): Win\nVisited: [0,0] [5,5] [1,1]\nTime: 3 ms, Steps for scenario 1: 4, Path: {ROUTE}"
        )),
        both(
            "Win\nSteps to book: 3\nTotal steps: 4\nPath to book: [0,0] [0,1] [0,2] [0,3]\nShortest path to exit: [0,3] [1,4]",
        ),
        both("Win\n4\nPath:\n[0, 0, 0, 1]\n[0,1]\n[0,2]\n[0,3]\nBook found!\n[1,4]"),
        both("Success\nPath:\n(0, 1)\n(0, 2)\n(0, 3)\n(1, 4)\nsteps = 4"),
        both("WIN\nPath to the book: [0,0][0,1][0,2][0,3]\nPath to the exit: [0,3][1,4]\nSteps: 4"),
        format!(
            "1. Backtracking 2. BFS\n{POSITIONS}\nBook at [0,3]\nBacktracking (DFS): win, 4 steps, {ROUTE}\nBFS: win, 4 steps, {ROUTE}"
        ),
        format!("A-star path: {ROUTE}\nA-star steps: 4\nAlgorithm: backtracking\nResult: win\nRoute: {ROUTE}"),
    ] {
        assert_eq!(judged(&Library, &problem(1), &answer).verdict(), Verdict::Correct, "{answer}");
        assert_eq!(crate::testing::role(&Library, &answer), Role::Answer, "{answer}");
    }
}

#[test]
fn each_fault_of_a_run_is_named() {
    for (run, code) in [
        ("Win\n[0,0] [0,1] [0,3] [1,4]", "illegal-step"),
        ("Win\n[0,0] [-1,1] [0,2] [0,3] [1,4]", "illegal-step"),
        ("Win\n[0,0] [1,1] [2,2] [1,3] [0,3] [1,4]", "caught"),
        ("Win\n[0,0] [1,1] [1,2] [1,3] [1,4]", "no-book"),
        ("Win\n[0,0] [0,1] [0,2] [0,3]", "not-at-exit"),
        (&format!("Win\nSteps: 9\n{ROUTE}"), "wrong-steps"),
        (&format!("Win\n99\n{ROUTE}"), "wrong-steps"),
        ("Win: no", "needless-loss"),
        ("Harry can't win", "needless-loss"),
        ("Lose\n[0,0] [1,1] [2,2]", "needless-loss"),
    ] {
        assert_eq!(first_fault(&judged(&Library, &problem(1), &both(run)), &both(run)).0, code, "{run}");
    }
    let judge = |scenario, answer: &str| judged(&Library, &problem(scenario), answer);
    assert_eq!(judge(2, &both("Lose\n[0,0] [1,1] [2,2]")).conventions, [BLIND_LOSS]);
    assert_eq!(judge(1, &both(&format!("Win\nSteps: 5\n{ROUTE}"))).conventions, [STEPS_COUNT_CELLS]);
    assert_eq!(judge(1, &format!("A*\nWin\n{ROUTE}\n").repeat(2)).score, Some(Score { right: 1, of: 2 }));
    for unreadable in [
        both("Win\nSteps: 4"),
        both("Failed to open file"),
        format!("Win\n{ROUTE}\n").repeat(2),
        "Segmentation fault".to_owned(),
    ] {
        assert_eq!(judge(1, &unreadable).verdict(), Verdict::Unreadable, "{unreadable}");
    }
}

#[test]
fn a_loss_is_told_whose_zone_it_was_and_shown_a_winning_route() {
    let judgement = judged(&Library, &problem(1), &both("Lose\n[0,0] [1,1] [2,2]"));
    let expected =
        format!("Backtracking loses at [2,2], in Filch's zone, but this map can be won, for example by {ROUTE}");
    assert_eq!(judgement.findings[0].message, expected);
    assert!(judgement.scene.unwrap().unwrap().svg().contains("a winning route"));
}

#[test]
fn walks_that_go_straight_to_every_book_get_a_note_and_ours_do_not() {
    let mut rng = crate::testing::rng(1);
    let maps: Vec<Map> = (0..20).map(|_| generate::map(Scenario::Near, &mut rng)).collect();
    let problem: String = maps.iter().map(write::problem).collect();
    let knowing: String =
        maps.iter().map(|map| shortest::route(map).map_or(both("Lose"), |route| win(&route))).collect();
    let remarks = |answer: &str| {
        judged(&Library, &problem, answer).notes.iter().filter(|note| note.contains("goes straight")).count()
    };
    assert_eq!([remarks(&knowing), remarks(&solved(&Library, &problem))], [2, 0]);
}

#[test]
fn labels_say_which_position_is_which() {
    let labelled = "Harry [0,0] Filch [4,2] Norris [2,7] Cloak [0,8] Book [0,3] Exit [1,4]\n1\n";
    assert_eq!(solved(&Library, labelled), solved(&Library, &problem(1)));
    assert_eq!(refused(&Library, &labelled.replace("Filch", "Guard")), ("bad-map", 1));
}

#[test]
fn a_map_that_is_commented_out_is_no_map() {
    for sign in ["#", "//"] {
        let saved = format!("{sign} {POSITIONS} 2\n{}", problem(1));
        assert_eq!(solved(&Library, &saved), solved(&Library, &problem(1)));
    }
}
