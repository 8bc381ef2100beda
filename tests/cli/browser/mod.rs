//! The pages in headless Chromium, driven over its debugging pipe.

mod index;
mod reading;
mod review;

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{ChildStdout, Command, Stdio};

use serde_json::{Value, json};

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
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let found = ["chromium", "chromium-browser", "google-chrome"]
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .find(|path| path.is_file());
    if found.is_none() {
        lacks_tool("Chromium");
    }
    found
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

    fn resize(&mut self, width: u32) {
        let screen = json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    fn open(&mut self, scratch: &Scratch, page: &str) {
        let address = format!("file://{}", scratch.path("outbox").join(page).display());
        self.call("Page.navigate", json!({ "url": address }));
        self.sees("document.readyState + decodeURI(location.href)", &format!("complete{address}"));
    }

    #[track_caller]
    fn sees(&mut self, script: &str, expected: &str) {
        until(&format!("{script} is {expected}"), || self.evaluate(script) == expected);
    }
}

/// Lists what is off the screen or spills out of its cell, and any word that is broken over lines though it would fit on one.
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
      const cell = text.parentElement.closest("td, dd, label > *")?.getBoundingClientRect();
      if (cell && boxes.some((box) => box.right > cell.right + 1)) faults.push(`${word[0]} spills out`);
      if (boxes.length > 1 && !/\S{24}/.test(text.data)) faults.push(`${word[0]} is broken`);
    }
  }
  return faults.slice(0, 5).join("; ");
})()"#;
