//! How a solution comes about, step by step.

use std::fmt;

use serde::Serialize;

use crate::picture::{Scene, TooLarge};
use crate::text::counted;

/// Nobody reads more steps than this.
pub const MAX_STEPS: usize = 10_000;

#[derive(Debug, Clone, Serialize)]
pub struct Step {
    /// Stable, and listed in the docs.
    pub rule: &'static str,
    /// Whole sentences.
    pub message: String,
    /// The kind's own fields in `details.steps`.
    #[serde(flatten)]
    pub fields: serde_json::Map<String, serde_json::Value>,
}

impl Step {
    pub fn new(rule: &'static str, message: impl Into<String>) -> Self {
        Self { rule, message: message.into(), fields: serde_json::Map::new() }
    }

    #[must_use]
    pub fn with(mut self, field: &str, value: impl Into<serde_json::Value>) -> Self {
        self.fields.insert(field.to_owned(), value.into());
        self
    }
}

/// Draws how things stand after so many steps.
type Draw = Box<dyn Fn(usize) -> Result<Scene, TooLarge>>;

pub struct Explanation {
    pub steps: Vec<Step>,
    /// Whether there are more steps than [`MAX_STEPS`], or than there was time for.
    pub is_cut_short: bool,
    draw: Option<Draw>,
}

impl FromIterator<Step> for Explanation {
    /// Takes no more steps than are kept.
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        let mut steps = steps.into_iter();
        Self { steps: steps.by_ref().take(MAX_STEPS).collect(), is_cut_short: steps.next().is_some(), draw: None }
    }
}

impl Explanation {
    #[must_use]
    pub fn with_pictures(self, draw: impl Fn(usize) -> Result<Scene, TooLarge> + 'static) -> Self {
        Self { draw: Some(Box::new(draw)), ..self }
    }

    #[must_use]
    pub fn cut_short_if(mut self, has_run_out_of_time: bool) -> Self {
        self.is_cut_short |= has_run_out_of_time;
        self
    }

    /// `None` for a kind that has no picture.
    pub fn picture_after(&self, steps_done: usize) -> Option<Result<Scene, TooLarge>> {
        self.draw.as_ref().map(|draw| draw(steps_done.min(self.steps.len())))
    }

    pub fn note(&self) -> Option<String> {
        let why = if self.steps.len() == MAX_STEPS { "no more than that are ever told" } else { "time ran out" };
        self.is_cut_short
            .then(|| format!("The explanation stops after {}, as {why}.", counted(self.steps.len(), "step")))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.steps.len().to_string().len();
        for (number, step) in (1..).zip(&self.steps) {
            writeln!(f, "{number:width$}. {}", step.message)?;
        }
        self.note().map_or(Ok(()), |note| writeln!(f, "{note}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_that_stops_early_says_why() {
        let of = |steps| std::iter::repeat_n(Step::new("rule", ""), steps).collect::<Explanation>();
        assert_eq!(of(MAX_STEPS).note(), None);
        assert_eq!(of(3).cut_short_if(true).note().unwrap(), "The explanation stops after 3 steps, as time ran out.");
        assert!(of(MAX_STEPS + 1).note().unwrap().ends_with("10000 steps, as no more than that are ever told."));
    }
}
