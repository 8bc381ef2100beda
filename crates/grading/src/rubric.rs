//! A rubric: the additions and deductions from which a mark by hand is made.

use serde::{Deserialize, Serialize};

use crate::assignment::Part;
use crate::points::Points;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RubricItem {
    pub id: String,
    /// Below 0 for a deduction.
    pub points: f64,
    pub text: String,
}

impl RubricItem {
    /// Why the item cannot be used, if it cannot.
    pub fn fault(&self) -> Option<&'static str> {
        if self.id.is_empty() || self.id.contains(|c: char| c.is_whitespace() || matches!(c, ',' | ';')) {
            Some("needs an id of one word")
        } else if Points::try_from(self.points.abs()).is_err() {
            Some("needs points from -1000000 to 1000000")
        } else {
            self.text.trim().is_empty().then_some("needs a text")
        }
    }
}

impl Part {
    /// The part's points with those of the items, and the arithmetic.
    pub(crate) fn by_rubric(&self, ids: &[String], allows_bonus: bool) -> (Points, String) {
        let items: Vec<&RubricItem> = self.rubric.iter().filter(|item| ids.contains(&item.id)).collect();
        let sum = f64::from(self.points) + items.iter().map(|item| item.points).sum::<f64>();
        let unbounded = Points::try_from(sum.max(0.0)).unwrap_or(self.points);
        let points = if allows_bonus { unbounded } else { unbounded.min(self.points) };
        let step = |item: &&RubricItem| {
            format!(" {} {} ({})", if item.points < 0.0 { '−' } else { '+' }, item.points.abs(), item.text)
        };
        let result = if sum < 0.0 || points < unbounded { ", which counts as" } else { " =" };
        (points, format!("{}{}{result} {points}", self.points, items.iter().map(step).collect::<String>()))
    }
}
