//! What the page builds its forms from: the kinds with their options and limits, and the examples.

use puzzledrop_core::examples::EXAMPLES;
use puzzledrop_core::job::DEFAULT_FILE_MIB;
use puzzledrop_core::puzzle::{Choice, OptionHelp};
use puzzledrop_core::puzzles::Kind;
use serde_json::{Value, json};

pub fn about() -> Value {
    json!({ "kinds": Kind::all().map(kind).collect::<Vec<_>>(), "examples": EXAMPLES, "mostMib": DEFAULT_FILE_MIB })
}

fn kind(kind: Kind) -> Value {
    let about = kind.about();
    let choice = |choice: &Option<Choice>| {
        choice
            .as_ref()
            .map(|Choice { range, default }| json!({ "min": range.start(), "max": range.end(), "usual": default }))
    };
    let option = |OptionHelp { key, help, values }: &OptionHelp| json!({ "key": key, "help": help, "values": values.iter().map(|(value, _)| value).collect::<Vec<_>>() });
    let limits = &about.generator;
    json!({
        "name": kind,
        "noun": about.noun,
        "options": about.options.iter().map(option).collect::<Vec<_>>(),
        "limits": { "size": choice(&limits.size), "count": choice(&limits.count), "scenario": choice(&limits.scenario) },
    })
}
