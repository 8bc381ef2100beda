//! An answer's values in the form in which answers are compared with each other.

use super::compare::{Answered, Comparer, Evaluated};
use super::explain::{first_row, label_set};
use super::model::CountingRule;
use crate::budget::OutOfTime;
use crate::puzzle::{MAX_PART_RESULTS, PartResult};
use crate::puzzles::fifteen::board::Direction;
use crate::puzzles::fifteen::quantity::{Quantity, Section};
use crate::puzzles::fifteen::value::Value;
use crate::text::excerpt;

impl Comparer<'_> {
    /// The four counts of the first boards, and after them the first partials, whether they are scored or not.
    pub fn part_results(&mut self, asked: &[Answered], rule: CountingRule) -> Result<Vec<PartResult>, OutOfTime> {
        let (mut counts, mut partials) = (Vec::new(), Vec::new());
        for &answered in asked.iter().take(MAX_PART_RESULTS) {
            let room = MAX_PART_RESULTS - partials.len();
            let board = self.evaluate(answered, |quantity| room > 0 || matches!(quantity, Quantity::Count(_)))?;
            let key = label_set(answered.board());
            for (quantity, _) in answered.printed.partials().take(room) {
                let name = match quantity {
                    Quantity::Partial(Section::Here, k) => {
                        format!("total of {k}-partials on the board that begins {}", first_row(answered.board()))
                    }
                    _ => quantity.name().trim_start_matches("the ").to_owned(),
                };
                partials.push(PartResult { name: Some(name), ..self.part_result(&board, &key, &[quantity], rule) });
            }
            counts.push(self.part_result(&board, &key, &Direction::ALL.map(Quantity::Count), rule));
        }
        Ok([counts, partials].concat())
    }

    fn part_result(&mut self, board: &Evaluated, key: &str, quantities: &[Quantity], rule: CountingRule) -> PartResult {
        let (mut is_right, mut given, mut expected) = (true, Vec::new(), Vec::new());
        for &quantity in quantities {
            let [by_rule, by_settings] =
                [rule, self.usual].map(|rule| board.model.value(quantity, rule, &[], &mut self.factorials));
            let found = board.values.iter().find(|given| given.quantity == quantity);
            is_right &= found.is_some_and(|found| found.value.is(&by_rule));
            given.push(match found.map(|found| (&found.value, found.span)) {
                Some((value, _)) if value.is(&by_rule) => by_rule.abbreviated(),
                Some((Value::Exact(value), _)) => value.abbreviated(),
                Some((_, span)) => excerpt(self.text.slice(span)),
                None => "nothing".to_owned(),
            });
            expected.push(by_settings.abbreviated());
        }
        let joined = |values: Vec<String>| {
            if values.iter().all(|value| *value == values[0]) {
                values[0].clone()
            } else {
                values.join(PartResult::BETWEEN)
            }
        };
        let (size, key) = (board.model.board.side, key.to_owned());
        PartResult { size, key, name: None, is_right, given: joined(given), expected: joined(expected) }
    }
}
