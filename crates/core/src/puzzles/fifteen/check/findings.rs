//! Wording the faults of an answer, each of them once.

use smallvec::SmallVec;

use super::compare::{Answered, Evaluated, GivenValue};
use super::diagnosis::Diagnosis;
use super::matching::Matched;
use super::model::{CountingRule, Theory};
use super::{Marking, explain, is_scored, scored_quantities};
use crate::budget::OutOfTime;
use crate::puzzle::Conflict;
use crate::puzzles::fifteen::quantity::{Family, Quantity};
use crate::text::{Finding, Span, counted, excerpt, listed};

/// The boards that repeat a slip are listed by line up to this many.
const MOST_LISTED_LINES: usize = 5;

/// The likeliest slips of a diagnosis, and where they show.
pub struct Cause {
    family: Family,
    side: Option<usize>,
    theory: Theory,
    /// The first value on each of the first boards that the slips explain.
    places: Vec<Span>,
    /// How many boards they explain.
    boards: usize,
}

impl Cause {
    pub fn new(Diagnosis { family, side, theories, .. }: &Diagnosis, rule: CountingRule) -> Self {
        let theory = theories.first().copied().unwrap_or(Theory { rule, slips: &[] });
        Self { family: *family, side: *side, theory, places: Vec::new(), boards: 0 }
    }
}

fn code(family: Family) -> &'static str {
    if family == Family::Counts { "wrong-count" } else { "wrong-partial" }
}

impl Marking<'_> {
    /// Reports the boards that have a wrong or missing value. A slip gets its working on the first board only.
    pub(super) fn find_faults(
        &mut self,
        boards: &[Answered],
        causes: &mut [Cause],
        rule: CountingRule,
    ) -> Result<(), OutOfTime> {
        for &answered in boards {
            self.comparer.poll(answered.board())?;
            let options = self.options;
            let scored = || scored_quantities(options, answered.board().side);
            for cause in causes.iter_mut().filter(|cause| cause.side.is_none_or(|side| side == answered.board().side)) {
                let is_wanted = |quantity: Quantity| {
                    quantity.family() == cause.family && is_scored(options, answered.board(), quantity)
                };
                let board = self.comparer.evaluate(answered, is_wanted)?;
                self.find_wrong_values(board, cause, rule);
            }
            let is_missing = |&quantity: &Quantity| answered.printed.value(quantity).is_none();
            if scored().any(|quantity| is_missing(&quantity)) {
                self.judgement.find(|| {
                    missing_values(&scored().filter(is_missing).collect::<Vec<_>>()).at(answered.printed.first_row())
                });
            }
        }
        causes.iter().for_each(|cause| self.find_repeated_slip(cause));
        Ok(())
    }

    fn find_wrong_values(&mut self, mut board: Evaluated, cause: &mut Cause, rule: CountingRule) {
        let mut are_wrong = SmallVec::<[bool; 8]>::new();
        self.comparer.for_each_value(&board, rule, &[], |given, right| are_wrong.push(!given.value.is(right)));
        let mut are_wrong = are_wrong.into_iter();
        board.values.retain(|_| are_wrong.next() == Some(true));
        let (text, mut shows_slip) = (self.text, false);
        let are_same = |a: &GivenValue, b: &GivenValue| {
            board.model.are_alike(a.quantity, b.quantity, &[]) && text.slice(a.span) == text.slice(b.span)
        };
        for same in board.values.chunk_by(are_same) {
            // Their values are equal, so one stands for all unless the slips tell the directions apart.
            let distinct = if board.model.are_alike(same[0].quantity, same[0].quantity, cause.theory.slips) {
                &same[..1]
            } else {
                same
            };
            let is_explained = distinct.iter().all(|given| self.comparer.reproduces(&board.model, given, cause.theory));
            if is_explained {
                if std::mem::replace(&mut shows_slip, true) {
                    continue;
                }
                cause.boards += 1;
                if cause.places.len() <= MOST_LISTED_LINES {
                    cause.places.push(same[0].span);
                }
                if cause.boards > 1 {
                    continue;
                }
            }
            self.find_wrong_value(&board, same, rule, is_explained);
        }
    }

    /// One finding serves all the counts of a board that have the same wrong value.
    fn find_wrong_value(&mut self, board: &Evaluated, same: &[GivenValue], rule: CountingRule, is_explained: bool) {
        let (GivenValue { quantity, span, .. }, factorials) = (&same[0], &mut self.comparer.factorials);
        self.judgement.find(|| {
            let quantities: Vec<_> = same.iter().map(|given| given.quantity).collect();
            let wrong = format!("{} not {}", subject(&quantities), excerpt(self.text.slice(*span)));
            if !self.terms.show_expected {
                let finding = Finding::new(code(quantity.family()), wrong).at(*span);
                let hint = "look again at the runs of consecutive labels, and the places for each";
                return if is_explained { finding } else { finding.hint(hint) };
            }
            let right = board.model.value(*quantity, rule, &[], factorials).abbreviated();
            let working = explain::working(&board.model, *quantity, rule, factorials);
            Finding::new(code(quantity.family()), format!("{wrong} but {right}. {working}")).at(*span)
        });
    }

    fn find_repeated_slip(&mut self, cause: &Cause) {
        let [_, others @ ..] = &cause.places[..] else { return };
        let Some(&second) = others.first() else { return };
        self.judgement.find(|| {
            let lines = others.iter().take(MOST_LISTED_LINES).map(|span| self.text.line_number(span.start).to_string());
            let unlisted = cause.boards - cause.places.len();
            let lines = listed(lines.chain((unlisted > 0).then(|| format!("{unlisted} others"))));
            let slips = listed(cause.theory.names());
            let (boards, noun) =
                (counted(cause.boards - 1, "more board"), if others.len() == 1 { "line" } else { "lines" });
            Finding::new(
                code(cause.family),
                format!("the same cause ({slips}) gives wrong values on {boards}, in {noun} {lines}"),
            )
            .at(second)
        });
    }

    /// Looks for a board that has two different values for one quantity.
    pub(super) fn find_two_answers(&mut self, matched: &Matched, rule: CountingRule) -> Result<(), OutOfTime> {
        for repeat in &matched.repeats {
            for quantity in scored_quantities(self.options, repeat.first.printed.side()) {
                if let Some(span) = repeat.again.printed.value(quantity)
                    && self.contradicts(repeat.first, quantity, span, rule, repeat.are_both_asked)?
                {
                    return Ok(());
                }
            }
        }
        for &answered in &matched.asked {
            for (direction, span) in answered.printed.repeated_counts() {
                if self.contradicts(answered, Quantity::Count(direction), span, rule, false)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Whether the value at `second` differs from the board's own. If so, the conflict is recorded.
    fn contradicts(
        &mut self,
        answered: Answered,
        quantity: Quantity,
        second: Span,
        rule: CountingRule,
        are_both_asked: bool,
    ) -> Result<bool, OutOfTime> {
        self.comparer.poll(answered.board())?;
        let Some(first) = answered.printed.value(quantity) else { return Ok(false) };
        let values = [self.comparer.value(answered.board(), first)?, self.comparer.value(answered.board(), second)?];
        if values[0] == values[1] {
            return Ok(false);
        }
        let right = self.comparer.model(answered).value(quantity, rule, &[], &mut self.comparer.factorials);
        let right_ones = values.iter().filter(|value| value.is(&right)).count();
        if right_ones == 2 {
            return Ok(false);
        }
        let line = self.text.line_number(first.start);
        let message = format!("{} of this board has another value in line {line}", quantity.name());
        let finding = Finding::new("two-answers", message).at(second).hint("answer each board once");
        // A person is needed only where the mark depends on which of the two was meant.
        let is_certain = are_both_asked || (right_ones == 0);
        self.judgement.conflicts.push(if is_certain {
            Conflict::Certain(finding)
        } else {
            Conflict::Possible(finding)
        });
        Ok(true)
    }
}

fn missing_values(missing: &[Quantity]) -> Finding {
    Finding::new("missing-value", format!("{} missing under this board", subject(missing)))
}

/// The quantities with their verb, as in "the row count is".
fn subject(quantities: &[Quantity]) -> String {
    match quantities {
        [only] => format!("{} is", only.name()),
        [_, _, _, Quantity::Count(_)] => "the four counts are".to_owned(),
        _ => format!("{} are", listed(quantities.iter().map(|quantity| quantity.name()))),
    }
}
