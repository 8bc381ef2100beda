//! The outbox's index.

use super::*;

const COUNT: &str = "document.getElementById('count')?.textContent";

#[test]
fn a_large_index_loads_its_other_rows_when_they_are_wanted_and_keeps_its_place() {
    let Some(program) = chromium() else { return };
    let scratch = Scratch::new();
    scratch.put("inbox/<b>needle.txt", MAZE);
    (0..2100).for_each(|index| scratch.put(format!("inbox/{index}.c"), ""));
    scratch.run("run -q", 0);
    assert!(!scratch.read("outbox/index.html").contains("needle"));

    let mut browser = Browser::start(program, &scratch);
    browser.open(&scratch, "index.html");
    browser.sees(COUNT, "200 of 2101 shown");
    browser.evaluate("document.getElementById('more').click()");
    browser.sees(COUNT, "400 of 2101 shown");

    // A page that is kept alive in the browser's history would keep its place without our help.
    let place = "document.querySelector('#shown tr:nth-child(350)')";
    browser.evaluate(&format!("addEventListener('unload', () => {{}}); window.isOld = true; {place}.scrollIntoView()"));
    let view =
        format!("{place}?.querySelector('a').textContent + ' at ' + Math.round({place}?.getBoundingClientRect().top)");
    let before = browser.evaluate(&view);
    browser.evaluate(&format!("{place}.querySelector('a').click()"));
    browser.sees("String(location.href.endsWith('index.html'))", "false");
    browser.evaluate("history.back()");
    browser.sees(&format!("window.isOld + {view}"), &format!("undefined{}", before.as_str().unwrap()));

    browser.open(&scratch, "0.c.result.json");
    browser.open(&scratch, "index.html");
    let first_search = format!("search.value = 'needle'; search.dispatchEvent(new Event('input')); {COUNT}");
    assert_eq!(browser.evaluate(&first_search), "Loading the other rows…");
    browser.sees(COUNT, "1 of 1 shown");
    browser.evaluate("search.value = ''; search.dispatchEvent(new Event('input'))");
    browser.evaluate("document.getElementById('search').focus()");
    browser.call("Input.insertText", json!({ "text": "<b>needle" }));
    browser.sees(COUNT, "1 of 1 shown");
}

#[test]
fn the_index_can_be_searched_follows_the_daemon_and_stays_off_the_network() {
    let Some(program) = chromium() else { return };
    let scratch = Scratch::new();
    scratch.put("inbox/<img src=x> #needle?.txt", MAZE);
    scratch.put("inbox/broken.txt", "3\n0 0\n");
    (0..250).for_each(|index| scratch.put(format!("inbox/hay/{index}.txt"), FIFTEEN));
    let _daemon = scratch.daemon();
    until("the index is whole", || {
        scratch.read("outbox/index.html").matches("<tr><td>").count() == 253 && scratch.has("outbox/.index-stamp.js")
    });

    let mut browser = Browser::start(program, &scratch);
    browser.open(&scratch, "index.html");
    browser.sees(COUNT, "200 of 253 shown");
    browser.sees("document.querySelector('#shown .badge').textContent", "rejected");
    browser.evaluate("document.getElementById('search').focus()");
    browser.call("Input.insertText", json!({ "text": "NEEDLE solved" }));
    browser.sees(COUNT, "1 of 1 shown");
    browser.sees("String(document.querySelector('#shown img').naturalWidth > 0)", "true");

    scratch.put("inbox/another needle.txt", BOARD);
    browser.sees(COUNT, "2 of 2 shown");
    browser.evaluate("document.querySelector('#shown tr:last-child .name a').click()");
    browser.sees("document.body?.innerText", WALKED);

    let is_error = |event: &&Value| {
        event["method"] == "Runtime.exceptionThrown"
            || event["params"]["entry"]["level"] == "error"
            || event["params"]["type"] == "error"
    };
    assert_eq!(browser.events.iter().find(is_error), None);
    let urls: Vec<&str> =
        browser.events.iter().filter_map(|event| event["params"]["request"]["url"].as_str()).collect();
    assert!(urls.len() > 2 && urls.iter().all(|url| url.starts_with("file:") || url.starts_with("data:")), "{urls:?}");
}

#[test]
fn older_questions_do_not_bury_a_new_drop() {
    let Some(program) = chromium() else { return };
    // The larger index is put in order again by its script.
    for questions in [250, 2100] {
        let scratch = Scratch::new();
        (0..questions).for_each(|index| scratch.put(format!("inbox/{index}.txt"), "3\n0 0\n"));
        let changed = |name: &str| scratch.path("inbox").join(name).metadata().unwrap().modified().unwrap();
        until("the drop is the newest", || {
            scratch.put("inbox/new.txt", MAZE);
            changed("new.txt") > changed(&format!("{}.txt", questions - 1))
        });
        scratch.command("run -q").status().unwrap();

        let mut browser = Browser::start(program.clone(), &scratch);
        let first_rows =
            "[...document.querySelectorAll('#shown .badge')].slice(0, 7).map((badge) => badge.textContent).join(' ')";
        browser.open(&scratch, "index.html");
        browser.sees(first_rows, "rejected rejected rejected rejected rejected solved rejected");
        browser.evaluate("document.getElementById('questions').click()");
        browser.sees(COUNT, &format!("200 of {questions} shown"));
        browser.evaluate("document.getElementById('questions').click()");
        browser.sees(first_rows, "rejected rejected rejected rejected rejected solved rejected");
    }
}
