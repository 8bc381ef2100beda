//! The text of a Jupyter notebook: its prose and its outputs, but not its source code.

use std::collections::BTreeMap;

use puzzledrop_core::text::Finding;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::collector::{Collector, Part};
use super::{broken, html, markdown};

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Option<Lines>,
    #[serde(default)]
    outputs: Vec<Output>,
}

#[derive(Deserialize)]
struct Output {
    /// The stream that `text` was printed on.
    name: Option<String>,
    text: Option<Lines>,
    /// A displayed value, by media type.
    #[serde(default)]
    data: BTreeMap<String, Lines>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Apart(Vec<String>),
    NoText(IgnoredAny),
}

impl Lines {
    fn text(&self) -> String {
        match self {
            Self::Joined(text) => text.clone(),
            Self::Apart(lines) => lines.concat(),
            Self::NoText(_) => String::new(),
        }
    }
}

pub fn read(json: &str, collector: &mut Collector) -> Result<(), Finding> {
    let notebook: Notebook =
        serde_json::from_str(json).map_err(|error| broken(format!("it is no notebook ({error})")))?;
    for cell in &notebook.cells {
        let source = cell.source.as_ref().map(Lines::text).unwrap_or_default();
        match cell.cell_type.as_str() {
            "code" => read_outputs(&cell.outputs, collector),
            "markdown" => markdown::read(&source, collector),
            _ => collector.push(&source),
        }
        collector.cut();
    }
    Ok(())
}

fn read_outputs(outputs: &[Output], collector: &mut Collector) {
    // Jupyter stores what a cell prints in pieces, which may end in the middle of a line.
    for is_stderr in [false, true] {
        let stream = outputs.iter().filter(|output| (output.name.as_deref() == Some("stderr")) == is_stderr);
        let printed: String = stream.filter_map(|output| output.text.as_ref()).map(Lines::text).collect();
        collector.whole(Part::Output, &printed);
    }
    for Output { data, .. } in outputs {
        if data.keys().any(|media_type| media_type.starts_with("image/")) {
            collector.note_picture();
        } else if let Some(page) = data.get("text/html") {
            html::read(&page.text(), collector);
        } else if let Some(source) = data.get("text/markdown") {
            markdown::read(&source.text(), collector);
        } else if let Some(plain) = data.get("text/plain") {
            collector.whole(Part::Output, &plain.text());
        }
    }
}
