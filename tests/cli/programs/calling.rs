//! Finding the way to call a program. The programs are scripts that hand the puzzle to puzzledrop's own solver.

use super::class::{Class, PETS};
use crate::support::{PROGRAM, Scratch};

const MENU: &str = r#"
while printf '1) Random maze\n2) Save the solution\n3) Solve\n4) Load a maze\n0) Quit\n> ' && read -r key; do
  case $key in
    2) printf 'Save as: '; read -r name; echo "$found" >"$name.sol" ;;
    3) found=$(echo "$maze" | solve) ;;
    4) printf 'File name, without .txt: '; read -r name; maze=$(cat "$name.txt") ;;
    0) exit ;;
  esac
done"#;

fn with_script(body: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.put("mine", format!("solve() {{ '{PROGRAM}' solve -; }}\n{body}\n"));
    scratch.put("program.toml", "# mine\nrun = 'sh mine'\n");
    scratch
}

#[test]
fn a_menu_is_followed_and_needless_keys_are_dropped() {
    let report = with_script(MENU).run("test maze --cases 4 --json", 0).json();
    let call = report["call"].as_str().unwrap();
    assert!(call.contains("typed `4`, then `in`, then `3`, then `2`, then `out") && call.contains(".sol"), "{call}");
}

#[test]
fn a_bundled_file_is_replaced_and_a_bundled_answer_is_not_taken() {
    let scratch = with_script("solve <mazes/a.txt >solved/a.txt");
    scratch.put("mazes/a.txt", "+-+\n   \n+-+\n");
    scratch.put("solved/a.txt", "+-+\n###\n+-+\n");
    let report = scratch.run("test maze --cases 4 --json", 0).json();
    assert_eq!(
        report["call"],
        "We put the problem in mazes/a.txt, started the program and read the answer from solved/a.txt."
    );
    scratch.put("mine", "cat mazes/a.txt solved/a.txt");
    assert!(scratch.run("test maze --cases 4 --json", 1).json()["call"].is_null());
}

#[test]
fn the_lines_of_a_problem_are_typed_in_the_order_that_is_asked() {
    let scratch = with_script(
        "printf 'Scenario: '; read -r s; printf 'Positions: '; read -r p; printf '%s\\n%s\\n' \"$p\" \"$s\" | solve",
    );
    let report = scratch.run("test library --families scenario-1,scenario-2 --cases 4 --json", 0).json();
    assert!(report["call"].as_str().unwrap().contains("second line, then the problem's first line"), "{report}");
}

#[test]
fn what_a_person_types_is_recorded_beside_the_other_settings() {
    let scratch = with_script("read -r word; [ \"$word\" = sesame ] && solve <in.txt");
    scratch.run("test maze --cases 2", 1);
    scratch.feed("record maze", "barley\n", 1);
    assert!(!scratch.read("program.toml").contains("type"));
    scratch.feed("record maze", "sesame\n", 0);
    assert!(scratch.read("program.toml").starts_with("# mine\nrun = 'sh mine'\n"));
    scratch.run("test --cases 2", 0);
}

#[test]
fn invalid_input_needs_a_message_and_a_crash_is_none() {
    for (on_invalid, code) in
        [("echo Try again", 0), ("true", 1), ("kill -s SEGV $$", 1), ("echo Backtracking; echo Lose", 1)]
    {
        let scratch = with_script(&format!("solve 2>/dev/null || {{ {on_invalid}; }}"));
        scratch.run("test library --families invalid-input --cases 2 --seed 1", code);
    }
}

#[test]
fn a_size_that_is_asked_for_alone_gets_a_line_of_its_own() {
    let scratch = with_script(
        "printf 'Size: '; read -r n; test \"$n\" -gt 0 || exit 1; printf 'How many? '; read -r w; { echo $n $w; head -n $w; } | solve",
    );
    let report = scratch.run("test catmouse --cases 3 --json", 0).json();
    assert!(report["call"].as_str().unwrap().ends_with("the size on a line of its own."), "{report}");
}

#[test]
fn refusing_a_valid_map_is_wrong_and_no_doubt() {
    let scratch = with_script("case $(tail -n 1 in.txt) in 1) solve <in.txt ;; *) echo Invalid input ;; esac");
    let report = scratch.run("test library --families scenario-2 --cases 1 --json", 1).json();
    assert_eq!(report["failure"]["message"], "the input is valid, but the program refuses it: Invalid input");
}

#[test]
fn a_class_is_marked_as_it_was_handed_in_and_staff_can_record_the_rest() {
    let Some(class) = Class::new("[programs.pets]\nkind = 'catmouse'\ncases = 4\nlanguages = ['c']\n") else { return };
    let asking = |prompt: &str, key: &str| {
        let ask = format!(
            "puts(\"{prompt}\"); char key[9]; if (scanf(\"%8s\", key) < 1 || strcmp(key, \"{key}\")) return 1;"
        );
        let open = "if (!freopen(\"walls.txt\", \"r\", stdin)) return 1;";
        format!("#include <string.h>\n{}", PETS.replace("int main(void) {", &format!("int main(void) {{ {ask} {open}")))
    };
    class.hand_in("menu/main.c", asking("1. Random  2. Read the file", "2"));
    class.hand_in("gate/main.c", asking("Password?", "sesame"));
    class.hand_in("other/main.py", "");
    class.grade(1);
    assert_eq!(class.total("menu"), Some(1.0));
    assert!(
        class.feedback("menu").contains("put the problem in walls.txt")
            && class.0.read("outbox/hw/grades.csv").contains("typed `2`")
    );
    class.assert_review("gate", "it waits at `Password?`");
    class.assert_review("other", "written in python");

    class.0.feed("record catmouse --student inbox/hw gate", "sesame\n", 0);
    class.grade(1);
    assert_eq!(class.total("gate"), Some(1.0));
}
