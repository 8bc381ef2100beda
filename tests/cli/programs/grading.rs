//! Marks for programs.

use super::class::{Class, LOSE, LOST_MAPS, PETS};
use crate::support::{CATMOUSE, Scratch, until, zipped};

const TWO_FAMILIES: &str = "[programs.pets]\nkind = 'catmouse'\npoints = 10\nfamilies = ['after-done', 'never-done']\nsizes = [4]\ncases = 4\nseed = 1\n";
const JOURNALS: &str = "outbox/hw/.puzzledrop-cache";

fn never_done() -> String {
    PETS.replace("? \"D\"", "? \"K\"")
}

#[test]
fn families_weigh_the_same_and_the_smallest_failure_is_drawn() {
    let Some(class) = Class::new(TWO_FAMILIES) else { return };
    class.0.put("inbox/hw/cases/pets/one.txt", "\u{feff}3 1\r\n1 1 E\r\n");
    class.0.put("inbox/hw/cases/pets/one.ans", "K\n");
    class.hand_in("ana.zip", zipped(&[("hw/src/main.c", PETS.as_bytes()), ("report.pdf", b"%PDF")]));
    class.hand_in("ben/main.c", never_done());
    class.grade(0);
    assert_eq!([class.total("ana"), class.total("ben")], [Some(10.0), Some(6.67)]);
    let feedback = class.feedback("ben");
    assert!(feedback.contains("3 of 5 cases passed") && feedback.contains("<svg"), "{feedback}");
    let report = class.0.read("outbox/hw/report.html");
    assert!(report.find("after-done").unwrap() < report.find("never-done").unwrap());

    std::fs::remove_dir_all(class.0.path("outbox")).unwrap();
    class.0.run("grade inbox/hw --jobs 8", 0);
    assert_eq!(class.feedback("ben"), feedback);
}

#[test]
fn what_never_built_or_was_not_understood_goes_to_a_person() {
    let Some(class) = Class::new(TWO_FAMILIES) else { return };
    class.hand_in("broken/main.c", "int main( { <b>\n");
    class.hand_in("pasted/out.txt", "K\nD\n");
    class.hand_in("cheat/main.c", PETS);
    class.hand_in("cheat/program.toml", "seconds = 99");
    class.hand_in("rust/program.toml", "build = 'no-such-tool main.rs'");
    class.hand_in("rust/main.rs", "");
    class.hand_in(
        "menu/deep/main.c",
        PETS.replace("char wall;", "char wall; if (getchar() != '!') return puts(\"?\") < 0;"),
    );
    class.0.put("inbox/hw/cases/pets/one.txt", CATMOUSE);
    class.hand_in(
        "odd/main.c",
        PETS.replace("    for (int room", "if (side == 2) return puts(\"klein\") < 0;\nfor (int room"),
    );
    class.hand_in("fixed/main.c", PETS.replace("char wall;", "char wall; freopen(\"input.txt\", \"r\", stdin);"));
    class.hand_in("fixed/input.txt", CATMOUSE);
    class.hand_in("fixed/program.toml", "input = 'in.txt'");
    class.hand_in_script("deaf", "echo K; echo C");
    class.grade(1);
    for (id, words) in [
        ("fixed", "its own input.txt"),
        ("deaf", "the same answer to every case"),
        ("broken", "main.c:1"),
        ("pasted", "no C, C++, Java or Python program"),
        ("cheat", "unknown key `seconds`"),
        ("rust", "`no-such-tool`, which is not installed"),
        ("menu", "no way was found"),
        ("odd", "output for 1 case could not be read; the other cases earn 6.67"),
    ] {
        class.assert_review(id, words);
    }
    assert!(!class.0.read("outbox/hw/report.html").contains("{ <b>"));

    class.0.put("inbox/hw/mended/menu/program.toml", "type = '!{problem}'");
    class.0.put("inbox/hw/mended/cheat/program.toml", "");
    class.0.put("inbox/hw/mended/broken/main.c", never_done());
    class.0.put("inbox/hw/overrides.csv", "id,problem,points\nodd,pets,9\n");
    class.grade(1);
    assert_eq!(["menu", "cheat", "odd"].map(|id| class.total(id)), [10.0, 10.0, 9.0].map(Some));
    class.hand_in("broken/main.c", PETS);
    class.grade(1);
    class.assert_review("broken", "own files earn 10");
}

#[test]
fn each_of_several_programs_finds_its_own_files() {
    let Some(class) = Class::new(&(TWO_FAMILIES.to_owned() + LOST_MAPS)) else { return };
    let walk = format!("#include <stdlib.h>\nint main(void) {{ return system({LOSE:?}); }}");
    for (path, content) in [
        ("ana/Pets/main.c", PETS),
        ("ana/second/main.c", &walk),
        ("ana/second/program.toml", "kind = 'library'"),
        ("ben/pets.c", PETS),
        ("ben/walk.c", &walk),
        ("cat/main.c", PETS),
    ] {
        class.hand_in(path, content);
    }
    class.grade(1);
    assert_eq!([class.total("ana"), class.total("ben")], [Some(11.0); 2]);
    class.assert_review("cat", "is named `pets`");

    class.hand_in("cat/lose.sh", LOSE);
    class.0.put("inbox/hw/mended/cat/walk/program.toml", "run = 'sh lose.sh'");
    class.0.put("inbox/hw/mended/cat/pets/program.toml", "");
    class.hand_in("ben/other.c", &walk);
    class.0.put("inbox/hw/mended/ben/program.toml", "kind = 'library'\nbuild = 'cc other.c'");
    class.grade(0);
    assert_eq!([class.total("ben"), class.total("cat")], [Some(11.0); 2]);
}

#[test]
fn a_regrade_runs_only_the_cases_that_it_does_not_know() {
    let Some(class) = Class::new(LOST_MAPS) else { return };
    class.hand_in_script("ana", LOSE);
    class.grade(0);
    let journals = || class.0.tree(JOURNALS).into_iter().filter(|(_, entry)| entry.starts_with(b"\n"));
    let (name, journal) = journals().next().unwrap();
    let (path, journal) = (format!("{JOURNALS}/{name}"), String::from_utf8(journal).unwrap());
    assert_eq!(journal.matches("\"correct\"").count(), 2);

    // The last entry is cut short, as by a kill.
    class.0.put(&path, &journal[..journal.len() - 5]);
    class.grade(0);
    class.grade(0);
    assert_eq!((class.0.read(&path).matches("\"correct\"").count(), class.total("ana")), (3, Some(1.0)));

    class.hand_in_script("ana", &format!("{LOSE} # changed"));
    class.grade(0);
    assert!(!class.0.has(&path) && journals().count() == 1);
}

#[test]
fn a_running_program_holds_up_neither_a_small_file_nor_a_stop() {
    let Some(class) = Class::new(&format!("{LOST_MAPS}seconds = 3600\n")) else { return };
    class.hand_in_script("ana", "while :; do :; done");
    let mut daemon = class.0.start(&mut class.0.command("watch --jobs 1"));
    until("the program has started", || class.0.has(JOURNALS));
    class.0.put("inbox/small.txt", CATMOUSE);
    class.0.reaches("small.txt", "solved");
    daemon.signal("TERM");
    assert!(daemon.0.wait().unwrap().success() && !class.0.has("outbox/hw/grades.csv"));
}

#[test]
fn the_graders_own_mistakes_stop_the_grading() {
    let scratch = Scratch::new();
    scratch.put("inbox/hw/submissions/ana/main.c", PETS);
    let stops = |assignment: &str, flags: &str, words: &str| {
        scratch.put("inbox/hw/assignment.toml", assignment);
        let mut command = scratch.command(&format!("grade inbox/hw {flags}"));
        let err = crate::support::finish(command.env("PATH", ""), 2).err + &scratch.read("outbox/hw/error.txt");
        assert!(err.contains(words) && !scratch.has("outbox/hw/grades.csv"), "{err}");
    };
    stops(LOST_MAPS, "", "`programs.run`");
    stops(LOST_MAPS, "--run-programs", "apt install bubblewrap");
    stops(&format!("{LOST_MAPS}secnds = 1"), "", "did you mean `seconds`?");
    stops("[programs.walk]\nkind = 'maze'\nfamilies = ['lops']", "", "no family `lops`");
    stops("[programs.walk]\nkind = 'maze'\ncases = 0", "", "has no cases");
    scratch.configure("[programs]\nrun = true\nsandbox = 'none'\n");
    stops(&format!("{LOST_MAPS}build = 'no-such-compiler main.c'"), "", "needs `no-such-compiler`");
    scratch.put("inbox/hw/cases/wlak/one.txt", CATMOUSE);
    stops(LOST_MAPS, "", "move it to cases/walk/");
}

#[test]
fn the_seed_is_drawn_once_and_the_staffs_cases_stay_hidden() {
    let table = "[programs.walk]\nkind = 'library'\nfamilies = ['book-out-of-reach']\ncases = 2\n";
    let Some(class) = Class::new(table) else { return };
    class.0.put("inbox/hw/cases/walk/secret.txt", "[0,0] [4,2] [2,7] [7,4] [0,8] [1,4]\n1\n");
    class.hand_in_script("ana", &format!("cat; {LOSE}"));
    let seed = || {
        class.grade(0);
        serde_json::from_str::<serde_json::Value>(&class.0.read("outbox/hw/history.json")).unwrap()["seed"].to_string()
    };
    let first = seed();
    assert!(first.len() > 6 && seed() == first && class.0.read("outbox/hw/report.html").contains(&first));
    assert!(class.total("ana") == Some(0.5) && !class.feedback("ana").contains("The smallest case"));
    class.0.put("inbox/hw/assignment.toml", format!("{table}show_cases = true\n"));
    class.grade(0);
    assert!(class.feedback("ana").contains("from course"));
    std::fs::remove_dir_all(class.0.path("outbox")).unwrap();
    assert_ne!(seed(), first);
}

#[test]
fn a_renamed_copy_is_listed_unless_it_was_handed_out() {
    let Some(class) = Class::new("[programs.pets]\nkind = 'catmouse'\ncases = 1\n") else { return };
    class.hand_in("a/main.c", PETS);
    class.hand_in("b/pets.c", format!("// mine\n{}", PETS.replace("    ", "\t")));
    let alike = || {
        class.grade(0);
        serde_json::from_str::<serde_json::Value>(&class.0.read("outbox/hw/grades.json")).unwrap()["alike"].to_string()
    };
    assert_eq!(alike(), r#"[{"problem":"pets","students":["a","b"]}]"#);
    class.0.put("inbox/hw/handout/start.c", PETS);
    assert_eq!(alike(), "[]");
    class.0.run("export inbox/hw --to sources -o sources", 0);
    assert_eq!(class.0.read("sources/a/main.c"), PETS);
}
