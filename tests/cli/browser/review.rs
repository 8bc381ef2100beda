//! The review page.

use super::*;
use crate::marking::{Review, class_of, totals};

#[test]
fn a_class_is_marked_with_the_keyboard_and_no_students_script_runs() {
    let Some(program) = chromium() else { return };
    let scratch = class_of(&["a", "b", "c"]);
    let script = "<script>top.hacked = true</script><img src=x onerror='top.hacked = true'>";
    scratch.put("inbox/hw/submissions/a/main.c", script);
    scratch.put("inbox/hw/submissions/a/b.svg", format!("<svg xmlns='http://www.w3.org/2000/svg'>{script}</svg>"));
    let (review, mut browser) = (Review::start(&scratch, "first"), Browser::start(program, &scratch));
    let text_of = |id: &str| format!("document.getElementById('{id}')?.textContent");
    let press = |browser: &mut Browser, key: &str| {
        _ = browser.call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "key": key }))
    };
    let save = |browser: &mut Browser| {
        browser.sees("String(!isBusy && performance.now() - shownAt > LEAST_LOOK_MS)", "true");
        press(browser, "Enter");
    };
    browser.call("Page.navigate", json!({ "url": review.address }));
    browser.sees(&text_of("who"), "a");
    browser.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))");
    browser.sees("String(document.querySelector('#work img')?.complete) + window.hacked", "trueundefined");
    assert!(browser.evaluate(&text_of("work")).as_str().unwrap().contains(script));

    press(&mut browser, "1");
    browser.evaluate("window.isOld = true; location.reload()");
    browser.sees(&format!("window.isOld + {}", text_of("sum")), "undefinedThat makes 4 of 5.");
    browser.sees("String(!isBusy && performance.now() - shownAt > LEAST_LOOK_MS)", "true");
    browser.evaluate("for (const _ of [1, 2]) document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }))");
    browser.sees(&text_of("who"), "b");

    press(&mut browser, "p");
    browser.call("Input.insertText", json!({ "text": "9" }));
    save(&mut browser);
    browser.sees(&text_of("notice"), "That is more than the maximum of 5.");
    scratch.put("inbox/hw/submissions/b/main.c", "int changed;");
    browser.sees(&text_of("notice"), "This work has changed while it was open. Press Enter to see it anew.");
    save(&mut browser);
    browser.sees("String(document.getElementById('work').textContent.includes('int changed;'))", "true");
    save(&mut browser);
    browser.sees(&text_of("who"), "c");
    assert_eq!(totals(&scratch), [Some(5.0), Some(6.0), None]);
}

#[test]
fn long_words_fit_and_a_broken_archive_is_listed_once() {
    let Some(program) = chromium() else { return };
    let (scratch, long) = (class_of(&["a"]), "unbroken_".repeat(9));
    let settings = scratch.read("inbox/hw/assignment.toml");
    scratch.put(
        "inbox/hw/assignment.toml",
        settings.replace("-7", "-10.25").replace("Too long", &format!("See {long} here")),
    );
    scratch.put("inbox/hw/roster.csv", format!("id,name\na,The {long} one\nb,\n"));
    scratch.put(format!("inbox/hw/submissions/a/{long}.c"), "");
    scratch.put("inbox/hw/problems/board.txt", BOARD);
    scratch.put("inbox/hw/submissions/a/board.txt", PAINTED);
    scratch.put("inbox/hw/submissions/b.zip", &zipped(&[("maze.txt", WALKED.as_bytes())])[..40]);

    let (review, mut browser) = (Review::start(&scratch, "first"), Browser::start(program, &scratch));
    browser.call("Page.navigate", json!({ "url": format!("{}#2:a", review.address) }));
    browser.sees("document.getElementById('whose')?.textContent", "a");
    let headings = "[...document.querySelectorAll('#queue h3')].map((heading) => heading.textContent).join('; ')";
    assert_eq!(browser.evaluate(headings), "b (2 left); style, by hand (2 left)");
    for width in [390, 1400] {
        browser.resize(width);
        assert_eq!(browser.evaluate(LAYOUT_FAULTS), "", "at {width} px");
    }
}
