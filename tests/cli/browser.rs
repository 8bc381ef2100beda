//! The pages in headless Chromium, driven over its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::marking::{Review, class_of, totals};
use crate::support::*;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --remote-debugging-pipe --user-data-dir=profile";

struct Browser {
    process: Daemon,
    replies: BufReader<ChildStdout>,
    calls: u64,
    session: Option<Value>,
    events: Vec<Value>,
}

fn chromium() -> Option<PathBuf> {
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    ["chromium", "chromium-browser", "google-chrome"]
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .find(|path| path.is_file())
}

impl Browser {
    fn start(program: PathBuf, scratch: &Scratch) -> Self {
        // Chromium refuses to start its sandbox as root.
        let sandbox = (scratch.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox");
        let mut command = Command::new("sh");
        command
            .args(["-c", "exec \"$0\" \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1"])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .args(sandbox);
        let mut process =
            Daemon(command.current_dir(scratch.path("")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let replies = BufReader::new(process.0.stdout.take().unwrap());
        let mut browser = Self { process, replies, calls: 0, session: None, events: Vec::new() };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        browser.session = Some(
            browser.call("Target.attachToTarget", json!({ "targetId": tab, "flatten": true }))["sessionId"].take(),
        );
        for domain in ["Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        write!(self.process.0.stdin.as_mut().unwrap(), "{call}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            let mut message: Value = serde_json::from_slice(bytes.strip_suffix(&[0]).expect("Chromium ended")).unwrap();
            if message["id"] == self.calls {
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn evaluate(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({ "expression": script }))["result"]["value"].take()
    }

    #[track_caller]
    fn sees(&mut self, script: &str, expected: &str) {
        until(&format!("{script} is {expected}"), || self.evaluate(script) == expected);
    }
}

/// Lists what is off the screen, and any word that is broken over lines though it would fit on one.
const LAYOUT_FAULTS: &str = r#"(() => {
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (text.parentElement.closest("pre, svg, script, .figures")) continue;
    for (const word of text.data.matchAll(/\b\w{1,16}\b/g)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const boxes = [...range.getClientRects()];
      if (boxes.some((box) => box.right > innerWidth)) faults.push(`${word[0]} is off the screen`);
      if (boxes.length > 1 && !/\S{24}/.test(text.data)) faults.push(`${word[0]} is broken`);
    }
  }
  return faults.slice(0, 5).join("; ");
})()"#;

#[test]
fn every_page_fits_a_phone_and_a_desktop() {
    let Some(program) = chromium() else {
        return lacks_tool("Chromium");
    };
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
        let screen = json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        for page in &pages {
            let address = format!("file://{}", scratch.path("outbox").join(page).display());
            browser.call("Page.navigate", json!({ "url": address }));
            browser.sees("document.readyState + decodeURI(location.href)", &format!("complete{address}"));
            assert_eq!(browser.evaluate(LAYOUT_FAULTS), "", "{page} at {width} px");
        }
    }
}

#[test]
fn a_large_index_loads_its_other_rows_when_they_are_wanted() {
    let Some(program) = chromium() else {
        return lacks_tool("Chromium");
    };
    let scratch = Scratch::new();
    scratch.put("inbox/<b>needle.txt", MAZE);
    (0..2100).for_each(|index| scratch.put(format!("inbox/{index}.c"), ""));
    scratch.run("run -q", 0);
    assert!(!scratch.read("outbox/index.html").contains("needle"));

    let mut browser = Browser::start(program, &scratch);
    let count = "document.getElementById('count')?.textContent";
    browser.call("Page.navigate", json!({ "url": format!("file://{}", scratch.path("outbox/index.html").display()) }));
    browser.sees(count, "200 of 2101 shown");
    browser.evaluate("document.getElementById('more').click()");
    browser.sees(count, "400 of 2101 shown");
    browser.evaluate("document.getElementById('search').focus()");
    browser.call("Input.insertText", json!({ "text": "<b>needle" }));
    browser.sees(count, "1 of 1 shown");
}

#[test]
fn the_index_can_be_searched_follows_the_daemon_and_stays_off_the_network() {
    let Some(program) = chromium() else {
        return lacks_tool("Chromium");
    };
    let scratch = Scratch::new();
    scratch.put("inbox/<img src=x> #needle?.txt", MAZE);
    scratch.put("inbox/broken.txt", "3\n0 0\n");
    (0..250).for_each(|index| scratch.put(format!("inbox/hay/{index}.txt"), FIFTEEN));
    let _daemon = scratch.daemon();
    until("the index is whole", || {
        scratch.read("outbox/index.html").matches("<tr><td>").count() == 253 && scratch.has("outbox/.index-stamp.js")
    });

    let mut browser = Browser::start(program, &scratch);
    let count = "document.getElementById('count')?.textContent";
    browser.call("Page.navigate", json!({ "url": format!("file://{}", scratch.path("outbox/index.html").display()) }));
    browser.sees(count, "200 of 253 shown");
    browser.sees("document.querySelector('#shown .badge').textContent", "rejected");
    browser.evaluate("document.getElementById('search').focus()");
    browser.call("Input.insertText", json!({ "text": "NEEDLE solved" }));
    browser.sees(count, "1 of 1 shown");
    browser.sees("String(document.querySelector('#shown img').naturalWidth > 0)", "true");

    scratch.put("inbox/another needle.txt", BOARD);
    browser.sees(count, "2 of 2 shown");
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
fn a_class_is_marked_with_the_keyboard_and_no_students_script_runs() {
    let Some(program) = chromium() else {
        return lacks_tool("Chromium");
    };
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
