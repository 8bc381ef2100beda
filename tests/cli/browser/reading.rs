//! Whether the pages about files and students can be read.

use super::*;

#[test]
fn every_page_fits_a_phone_and_a_desktop() {
    let Some(program) = chromium() else { return };
    let scratch = Scratch::new();
    scratch.run("init --examples", 0);
    scratch.put("inbox/stats.toml", "[stats]\nmaps = 30\n");
    scratch.command("run -q").status().unwrap();
    let pages: Vec<String> = scratch.tree("outbox").into_keys().filter(|name| name.ends_with(".html")).collect();
    for sort in ["index", "crosscheck", ".check", "report", "feedback/", ".stats"] {
        assert!(pages.iter().any(|page| page.contains(sort)), "no page of the sort {sort}");
    }

    let mut browser = Browser::start(program, &scratch);
    for width in [390, 1280] {
        browser.resize(width);
        for page in &pages {
            browser.open(&scratch, page);
            assert_eq!(browser.evaluate(LAYOUT_FAULTS), "", "{page} at {width} px");
        }
    }
}

/// Grades `answer`, and checks it as a loose file too. It gives the two pages.
fn judged(scratch: &Scratch, problem: &str, answer: &str) -> [&'static str; 2] {
    for name in ["hw/problems/task.txt", "task.txt"] {
        scratch.put(format!("inbox/{name}"), problem);
    }
    for name in ["hw/submissions/a/task.txt", "task.out"] {
        scratch.put(format!("inbox/{name}"), answer);
    }
    scratch.command("run -q").status().unwrap();
    ["hw/feedback/a.html", "task.out.check.html"]
}

/// A Solution-File with each count changed. `change` gets its number and its value.
fn with_counts(solution: &str, change: impl Fn(u64, u64) -> u64) -> String {
    let mut numbers = 0..;
    let line = |line: &str| match line.split_once(" = ") {
        Some((name, count)) => format!("{name} = {}\n", change(numbers.next().unwrap(), count.parse().unwrap())),
        None => format!("{line}\n"),
    };
    solution.lines().map(line).collect()
}

#[test]
fn the_cause_comes_before_a_long_list_of_findings() {
    let Some(program) = chromium() else { return };
    let scratch = Scratch::new();
    let problem = scratch.run("generate fifteen --count 200 --seed 1", 0).out;
    let solution = scratch.feed("solve -", &problem, 0).out;
    let pages =
        judged(&scratch, &problem, &with_counts(&solution, |number, count| 2 * count + u64::from(number % 16 == 0)));

    let mut browser = Browser::start(program, &scratch);
    for page in pages {
        browser.open(&scratch, page);
        let shown = browser.evaluate("document.body.innerText");
        let (above, findings) = shown.as_str().unwrap().split_once("Line ").unwrap();
        assert!(above.contains("the slip not-halved"), "{page}: {above}");
        assert_eq!(findings.matches("wrong-count").count(), 10, "{page}");
        assert_eq!(browser.evaluate("document.querySelectorAll('.findings li').length"), 50, "{page}");
    }
}

#[test]
fn the_numbers_of_a_librarys_picture_can_be_read() {
    const SMALLEST_LABEL_PIXELS: &str = "Math.min(...[...document.querySelectorAll('figure text')]
        .filter((text) => /\\d/.test(text.textContent))
        .map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))";
    let Some(program) = chromium() else { return };
    let scratch = Scratch::new();
    let problem = scratch.run("generate library --count 4 --seed 4", 0).out;
    let answer = scratch.feed("solve -", &problem, 0).out.replacen("Steps: ", "Steps: 1", 1);
    let pages = judged(&scratch, &problem, &answer);

    let mut browser = Browser::start(program, &scratch);
    for (width, least) in [(390, 8.9), (1280, 10.9)] {
        browser.resize(width);
        for page in pages {
            browser.open(&scratch, page);
            let smallest = browser.evaluate(SMALLEST_LABEL_PIXELS).as_f64().unwrap();
            assert!(smallest > least, "{page} at {width} px has labels of {smallest} px");
            assert_eq!(browser.evaluate(LAYOUT_FAULTS), "", "{page} at {width} px");
        }
    }
}

#[test]
fn four_different_counts_have_their_labels_and_keep_clear_of_their_verdict() {
    let Some(program) = chromium() else { return };
    let scratch = Scratch::new();
    scratch.put("inbox/right.txt", solution_file(3_233_260_800));
    scratch.put("inbox/four.txt", with_counts(&solution_file(1_000_000_000_000_000), |number, count| count + number));
    scratch.run("run -q", 0);

    let mut browser = Browser::start(program, &scratch);
    for width in [390, 800, 960, 1280] {
        browser.resize(width);
        browser.open(&scratch, "crosscheck.html");
        assert_eq!(
            browser.evaluate("document.querySelector('.counts').innerText.replaceAll('\\n', ' ')"),
            "row 1000000000000000 column 1000000000000001 reverse row 1000000000000002 reverse column 1000000000000003"
        );
        assert_eq!(browser.evaluate(LAYOUT_FAULTS), "", "at {width} px");
    }
}
