//! Turning the outcome of a job into the files that an input gets.

use std::io::{self, Write};

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::{Document, Located, Outcome, Summary};
use puzzledrop_core::picture::{Scene, TooLarge};
use puzzledrop_core::puzzle::{Judgement, Solution};

use super::record::Record;
use crate::config::Format;
use crate::pages;
use crate::results::OutputFile;

/// Solutions and pictures can be large, so they are rendered only as they are written.
pub struct Outputs {
    pub summary: Summary,
    pub findings: Vec<Located>,
    pub notes: Vec<String>,
    pub details: serde_json::Value,
    pub texts: Vec<(OutputFile, String)>,
    pub solution: Option<Box<dyn Solution>>,
    scene: Option<Scene>,
    pictures: Vec<OutputFile>,
}

impl Outputs {
    /// A record, and no other file.
    pub fn bare(summary: Summary) -> Self {
        Self {
            summary,
            findings: Vec::new(),
            notes: Vec::new(),
            details: serde_json::json!({}),
            texts: Vec::new(),
            solution: None,
            scene: None,
            pictures: Vec::new(),
        }
    }

    pub fn new(document: &Document, outcome: Outcome, formats: &[Format], budget: &Budget) -> Self {
        let mut outputs = Self::bare(Summary::new(document, &outcome));
        outputs.findings = outcome.findings(document);
        match outcome {
            Outcome::Solved { solution, .. } => {
                outputs.details = solution.details(budget);
                outputs.notes = solution.notes(budget);
                outputs.add_pictures(|| solution.scene(budget), formats);
                outputs.texts.extend(solution.built_maze().map(|maze| (OutputFile::Maze, maze)));
                outputs.solution = Some(solution);
            }
            Outcome::Checked(checked) => {
                outputs.notes = checked.notes();
                outputs.texts.push((OutputFile::Check, checked.report(document)));
                if !checked.judgement.verdict().is_right() {
                    let scene = checked.judgement.scene.as_ref().and_then(|scene| scene.as_ref().ok());
                    let page =
                        pages::check(&outputs.summary, &outputs.findings, &outputs.notes, document.text(), scene);
                    outputs.texts.push((OutputFile::CheckPage, page));
                }
                let Judgement { details, scene, .. } = checked.judgement;
                outputs.details = details;
                outputs.add_pictures(|| scene, formats);
            }
            Outcome::Rejected { .. } => outputs.texts.push((OutputFile::Error, outcome.report(document))),
            Outcome::Unpaired | Outcome::Unknown(_) | Outcome::Undecided { .. } => {}
        }
        outputs
    }

    /// Calls `draw` only if one of the formats applies to the kind.
    fn add_pictures(&mut self, draw: impl FnOnce() -> Option<Result<Scene, TooLarge>>, formats: &[Format]) {
        let wants_svg = formats.contains(&Format::Svg);
        let wants_png = formats.contains(&Format::Png) && self.summary.kind.is_some_and(|kind| kind.about().has_png);
        match (wants_svg || wants_png).then(draw).flatten() {
            Some(Ok(scene)) => {
                if wants_svg && scene.fits_svg() {
                    self.pictures.push(OutputFile::Svg);
                } else if wants_svg {
                    self.notes.push("The SVG is left out: it would be too large to be useful.".to_owned());
                }
                self.pictures.extend(wants_png.then_some(OutputFile::Png));
                self.scene = Some(scene);
            }
            Some(Err(TooLarge)) => {
                self.notes.push("The pictures are left out: they would be too large to be useful.".to_owned());
            }
            None => {}
        }
    }

    /// Every output but the record.
    pub fn files(&self) -> Vec<OutputFile> {
        let mut files: Vec<OutputFile> = self.texts.iter().map(|(file, _)| *file).collect();
        files.extend(self.solution.as_ref().map(|_| OutputFile::Solution));
        files.extend(&self.pictures);
        files.sort_unstable();
        files
    }

    pub(super) fn write(&self, file: OutputFile, out: &mut dyn Write) -> io::Result<()> {
        match (file, &self.solution, &self.scene) {
            (OutputFile::Solution, Some(solution), _) => solution.write(out, false),
            (OutputFile::Svg, _, Some(scene)) => out.write_all(scene.svg().as_bytes()),
            (OutputFile::Png, _, Some(scene)) => scene.write_plain_png(out),
            _ => {
                let mut texts = self.texts.iter().filter(|(other, _)| *other == file);
                texts.try_for_each(|(_, text)| out.write_all(text.as_bytes()))
            }
        }
    }

    /// The record that `--json` prints. It lists no outputs, since none were written.
    pub fn json(&self) -> String {
        Record::new(self, Vec::new(), Default::default(), Default::default()).to_json()
    }
}
