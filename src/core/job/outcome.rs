//! A record, and the outputs that go with it.

use std::io::{self, Write};

use super::Document;
use crate::config::{Format, Settings};
use crate::core::picture::{Scene, TooLarge};
use crate::core::puzzle::{Role, Solution};
use crate::core::text::{Finding, printable};
use crate::record::{Located, Part, Record, Status};

pub struct Outcome {
    pub record: Record,
    pub texts: Vec<(Part, String)>,
    pub solution: Option<Box<dyn Solution>>,
    pub scene: Option<Scene>,
    pub usage: Option<super::check::LineUsage>,
    pictures: Vec<Part>,
}

impl Outcome {
    pub fn new(record: Record) -> Self {
        Self { record, texts: Vec::new(), solution: None, scene: None, usage: None, pictures: Vec::new() }
    }

    pub fn rejected(document: &Document, why: &Finding) -> Self {
        let located = Located::new(why, document.text());
        let mut outcome = Self::new(document.record(Status::Rejected, located.brief()));
        outcome.record.findings.push(located);
        outcome.texts.push((Part::Error, format!("{}\n{}", printable(&document.input), why.render(document.text()))));
        outcome
    }

    /// Rejected if there is a reason, and otherwise no puzzle file at all.
    pub fn without_puzzle(document: &Document, refusal: Option<&Finding>) -> Self {
        if let Some(why) = refusal {
            return Self::rejected(document, why);
        }
        let what = match (super::Foreign::of(&document.input), document.text()) {
            (Some(foreign), _) => foreign.noun(),
            (None, None) => "not text",
            (None, Some(text)) if text.body().trim().is_empty() => "it is empty",
            (None, Some(_)) => "its content is of none of the five kinds",
        };
        Self::new(document.record(Status::Unknown, format!("no puzzle file: {what}")))
    }

    pub fn undecided(document: &Document, settings: &Settings) -> Self {
        let summary = format!("time ran out after {} s, which proves nothing", settings.time_limit().as_secs_f64());
        Self::new(document.record(Status::Undecided, summary))
    }

    #[must_use]
    pub fn in_role(mut self, role: Role) -> Self {
        self.record.role = self.record.kind.map(|_| role);
        self
    }

    /// Draws only if the settings want a picture of this kind.
    pub fn add_pictures(&mut self, draw: impl FnOnce() -> Option<Result<Scene, TooLarge>>, settings: &Settings) {
        let wants = |format| settings.output.pictures.contains(&format);
        let (svg, png) =
            (wants(Format::Svg), wants(Format::Png) && self.record.kind.is_some_and(|kind| kind.about().has_png));
        match (svg || png).then(draw).flatten() {
            Some(Ok(scene)) => {
                if svg && !scene.fits_svg() {
                    self.record.notes.push("The SVG is left out: it would be too large to be useful.".to_owned());
                }
                self.pictures
                    .extend((svg && scene.fits_svg()).then_some(Part::Svg).into_iter().chain(png.then_some(Part::Png)));
                self.scene = Some(scene);
            }
            Some(Err(TooLarge)) => {
                self.record.notes.push("The pictures are left out: they would be too large to be useful.".to_owned())
            }
            None => {}
        }
    }

    /// Every output but the record.
    pub fn parts(&self) -> Vec<Part> {
        let texts = self.texts.iter().map(|(part, _)| *part);
        let mut parts: Vec<Part> =
            texts.chain(self.solution.as_ref().map(|_| Part::Solution)).chain(self.pictures.iter().copied()).collect();
        parts.sort_unstable();
        parts
    }

    pub fn text(&self, wanted: Part) -> Option<&str> {
        self.texts.iter().find(|(part, _)| *part == wanted).map(|(_, text)| text.as_str())
    }

    /// Why there is no result, in full and safe to print.
    pub fn explanation(&self) -> String {
        let brief = || format!("{}\nerror: {}\n", printable(&self.record.input), printable(&self.record.summary));
        self.text(Part::Error).map_or_else(brief, str::to_owned)
    }

    pub fn write(&self, part: Part, out: &mut dyn Write) -> io::Result<()> {
        match (part, &self.solution, &self.scene) {
            (Part::Solution, Some(solution), _) => solution.write(out, false),
            (Part::Svg, _, Some(scene)) => out.write_all(scene.svg().as_bytes()),
            (Part::Png, _, Some(scene)) => scene.write_png(out),
            _ => out.write_all(self.text(part).unwrap_or_default().as_bytes()),
        }
    }
}
