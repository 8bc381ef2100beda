//! A verdict is about the problem that was set, and a doubt is none.

use crate::budget::Budget;
use crate::job::{Document, JobOptions, Summary, pairing};
use crate::puzzle::Verdict;
use crate::puzzles::fifteen::Fifteen;
use crate::puzzles::library::Library;
use crate::testing::{judged, judged_alone};

const BOARD: &str = "1\n1 2 3 4\n5 6 7 8\n9 10 11 12\n13 20 15\n";
const COUNTS: &str = "row = 3233260800\ncolumn = 3233260800\nreverse row = 3233260800\nreverse column = 3233260800\n";

#[test]
fn a_bad_copy_goes_to_its_problem_and_another_problem_stands_alone() {
    let maze = "+-+-+-+\n  |   |\n+ + + +\n|   | |\n+-+-+ +\n|      \n+-+-+-+\n";
    let through_walls = "+-+-+-+\n######|\n+ + +#+\n|   |#|\n+-+-+#+\n|    ##\n+-+-+-+\n";
    let other_maze = "+-+-+-+\n##    |\n+#+-+-+\n|#|   |\n+#+-+ +\n|######\n+-+-+-+\n";
    let miscopied = BOARD.replace("1 2 3", "2 1 3") + COUNTS;
    let other_board = format!("1\n15 20 13 12\n11 10 9 7\n8 6 5 4\n3 2 1\n{COUNTS}");
    for (problem, answer, is_paired) in [
        (("maze1.txt", maze), ("out.txt", through_walls), true),
        (("maze1.txt", maze), ("out.txt", other_maze), false),
        (("maze1.txt", maze), ("maze1.out", other_maze), true),
        (("15-File.txt", BOARD), ("Solution-File.txt", &miscopied), true),
        (("15-File.txt", BOARD), ("Solution-File.txt", &other_board), false),
        (("ana.txt", BOARD), ("ben.out", &miscopied), false),
        (("ana.txt", BOARD), ("ana.out", &other_board), true),
    ] {
        let [problem, answer] = [problem, answer].map(|(name, text)| {
            Summary::identify(&Document::new(
                name.into(),
                None,
                text.into(),
                &JobOptions::default(),
                &Budget::unlimited(),
            ))
        });
        assert_eq!(pairing::pair(&[&problem, &answer]), [(1, is_paired.then_some(0))], "{}", answer.input);
        let mut folder = pairing::Folder::default();
        folder.set(&1, Some(&answer));
        let mut pairs = folder.pair();
        folder.set(&0, Some(&problem));
        pairs.extend(folder.pair());
        assert_eq!(pairs.pop(), Some((1, is_paired.then_some(0))), "{} came first", answer.input);
    }
}

#[test]
fn source_code_holds_no_counts() {
    let loops = "for (int row = 0; row < 4; row++)\n  for (int col = 0; col < 4; col++)\n";
    for code in [loops, "int row = 0, col = 0;\n", "let mut row = 0;\n", "row = 0\nfor i in range(4):\n  row += 1\n"] {
        let verdict = |answer: String| judged_alone(&Fifteen::default(), &answer).verdict();
        assert_eq!(verdict(format!("{BOARD}{code}")), Verdict::Unreadable, "{code}");
        assert_ne!(super::identified(&format!("{BOARD}{code}")).1, Some(super::Role::Answer), "{code}");
    }
    assert_eq!(judged_alone(&Fifteen::default(), &format!("{BOARD}{COUNTS}{loops}")).verdict(), Verdict::Correct);
}

#[test]
fn a_count_is_read_rightly_or_doubted() {
    for (old, new, verdict) in [
        ("\ncolumn", "\nrow = 5\ncolumn", Verdict::Unreadable),
        ("\ncolumn", "\nrow = 4\ncolumn", Verdict::Unreadable),
        ("\ncolumn", "\nRows: 6466521600\ncolumn", Verdict::Unreadable),
        ("\nrow", "\nrow = 5\nrow", Verdict::Unreadable),
        ("\ncolumn", " or 5\ncolumn", Verdict::Unreadable),
        ("\ncolumn", " 55\ncolumn", Verdict::Unreadable),
        ("\ncolumn", "\nRows: 4\ncolumn", Verdict::Correct),
        ("\ncolumn", "\nrow = 3,233,260,800\ncolumn", Verdict::Correct),
        ("\nrow", "\npartials in this configuration\n2 =73 =2row", Verdict::Correct),
        ("\nrow", "row", Verdict::Correct),
    ] {
        let answer = format!("{BOARD}{COUNTS}").replacen(old, new, 1);
        assert_eq!(judged_alone(&Fifteen::default(), &answer).verdict(), verdict, "{answer}");
    }
}

#[test]
fn a_decimal_comma_below_a_path_is_no_fault() {
    for (path, verdict) in [
        ("[0,0] [0,1] [0,2] [0,3] [1,4]", Verdict::Correct),
        ("0,0 0,1 0,2 0,3 1,4", Verdict::Unreadable),
        ("0,0\n0,1\n0,2\n0,3\n1,4", Verdict::Unreadable),
    ] {
        let answer = ["Backtracking", "A*"].map(|name| format!("{name}\nWin\nSteps: 4\nPath: {path}\n1,5\n")).concat();
        assert_eq!(judged(&Library, "[0,0] [4,2] [2,7] [0,3] [0,8] [1,4]\n1\n", &answer).verdict(), verdict, "{path}");
    }
}
