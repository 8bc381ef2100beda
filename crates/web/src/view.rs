//! An outcome in the forms that the page shows and saves.

use std::borrow::Cow;
use std::io::Cursor;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::{Document, Outcome, Summary};
use puzzledrop_core::picture::Scene;
use puzzledrop_core::puzzle::{Explanation, Verdict};
use puzzledrop_pages as pages;
use serde_json::{Value, json};

/// Only so much of a solution is shown. All of it can be saved.
const SHOWN_BYTES: usize = 32 << 10;

pub fn show(document: &Document, outcome: &Outcome, budget: &Budget) -> Value {
    let (summary, scene) = (Summary::new(document, outcome), scene(outcome, budget));
    let svg = scene.as_deref().and_then(|scene| scene.svg_within(pages::MOST_SVG_BYTES));
    let mut view = json!({
        "label": summary.label(),
        "tone": pages::tone(&summary),
        "headline": summary.headline,
        "isJudged": summary.verdict.is_some(),
        "hasPicture": scene.is_some(),
        "isPictureHeavy": scene.is_some() && svg.is_none(),
    });
    match outcome {
        Outcome::Solved { solution, .. } => {
            let mut start = Cursor::new([0; SHOWN_BYTES]);
            // Writing fails where the room ends, which spares the rest.
            let is_whole = solution.write(&mut start, false).is_ok();
            let file_name = summary.kind.and_then(|kind| kind.about().parts.as_ref()).map(|nouns| nouns.answer_file);
            view["solved"] = json!({
                "start": String::from_utf8_lossy(&start.get_ref()[..start.position() as usize]),
                "isWhole": is_whole,
                "notes": solution.notes(budget),
                "svg": svg,
                "fileName": file_name,
            });
        }
        Outcome::Unpaired => view["headline"] = json!("This is an answer. Add its problem to have it judged."),
        _ => {
            let notes = if let Outcome::Checked(checked) = outcome { checked.notes() } else { Vec::new() };
            let text = document.text().filter(|_| !summary.verdict.is_some_and(Verdict::is_right));
            view["page"] = json!(pages::check(&summary, &outcome.findings(document), &notes, text, scene.as_deref()));
        }
    }
    view
}

fn scene<'o>(outcome: &'o Outcome, budget: &Budget) -> Option<Cow<'o, Scene>> {
    match outcome {
        Outcome::Solved { solution, .. } => solution.scene(budget)?.ok().map(Cow::Owned),
        Outcome::Checked(checked) => checked.judgement.scene.as_ref()?.as_ref().ok().map(Cow::Borrowed),
        _ => None,
    }
}

pub fn solution(outcome: &Outcome) -> Result<Vec<u8>, String> {
    let Outcome::Solved { solution, .. } = outcome else { return Err("there is no solution to save".to_owned()) };
    let mut bytes = Vec::new();
    solution.write(&mut bytes, false).map_err(|error| error.to_string())?;
    Ok(bytes)
}

pub fn svg(outcome: &Outcome, budget: &Budget) -> Result<Vec<u8>, String> {
    Ok(scene(outcome, budget).ok_or("there is no picture")?.svg().into_bytes())
}

/// For a heavy picture. The browser makes the PNG of any other from its SVG.
pub fn png(outcome: &Outcome, budget: &Budget) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    scene(outcome, budget)
        .ok_or("there is no picture")?
        .write_plain_png(&mut bytes)
        .map_err(|error| error.to_string())?;
    Ok(bytes)
}

pub fn steps(explanation: &Explanation) -> Value {
    let messages: Vec<&str> = explanation.steps.iter().map(|step| step.message.as_str()).collect();
    let first = step_picture(explanation, 0);
    let is_too_large = first.is_none() && explanation.picture_after(0).is_some();
    let too_large = is_too_large.then(|| "The problem is too large for a picture of each step.".to_owned());
    let notes: Vec<String> = explanation.note().into_iter().chain(too_large).collect();
    json!({ "steps": messages, "notes": notes, "first": first })
}

pub fn step_picture(explanation: &Explanation, steps_done: usize) -> Option<String> {
    explanation.picture_after(steps_done)?.ok()?.svg_within(pages::MOST_SVG_BYTES)
}
