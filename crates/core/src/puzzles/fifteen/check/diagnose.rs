//! Finding the reading that an answer's author took, and the slips that give its wrong values.

use super::compare::{Answered, Comparer, Evaluated};
use super::model::{CountingRule, prints_as};
use super::slip::{Slip, slip_sets};
use crate::budget::OutOfTime;
use crate::puzzle::Score;
use crate::puzzles::fifteen::quantity::Family;

/// Every set of slips is tried on so many boards, spread over the file. Only a set that does well there
/// is tried on the rest, which keeps the search quick on a large file.
const SAMPLED_BOARDS: usize = 40;

/// How well a set of slips reproduces some values.
#[derive(Default)]
struct Fit<'a> {
    /// Zeros are left out here, because many faults give them.
    reproduced: usize,
    missed: usize,
    missed_besides_zeros: usize,
    /// The boards on which a value other than 0 was missed.
    faulty_boards: Vec<Answered<'a>>,
}

impl Fit<'_> {
    fn is_nine_in_ten(&self) -> bool {
        self.reproduced >= 9 * self.missed
    }
}

impl Comparer<'_> {
    /// The rule that makes most counts right, then the one that slips explain best, then the settings'.
    /// `usual_counts` is the share of counts that the settings' rule makes right.
    pub fn counting_rule(
        &mut self,
        boards: &[Answered],
        usual_counts: Score,
        others: &[CountingRule],
    ) -> Result<CountingRule, OutOfTime> {
        if usual_counts.is_full() {
            return Ok(self.usual);
        }
        let mut tallies = vec![(self.usual, usual_counts.right)];
        for &rule in others {
            // Where no length is stated, that rule is the settings' own, which wins the tie.
            if rule == CountingRule::StatedRuns && boards.iter().all(|answered| answered.printed.run_length().is_none())
            {
                continue;
            }
            let tally = self.tally(boards, rule, |_, quantity| quantity.family() == Family::Counts)?;
            if tally.is_full() {
                return Ok(rule);
            }
            tallies.push((rule, tally.right));
        }
        let most_right = tallies.iter().map(|&(_, right)| right).max();
        tallies.retain(|&(_, right)| Some(right) == most_right);
        if let [(only, _)] = tallies[..] {
            return Ok(only);
        }
        let sample = self.sample(boards, Family::Counts)?;
        let (mut best, mut most_explained) = (tallies[0].0, 0);
        for (rule, _) in tallies {
            for slips in slip_sets(Family::Counts) {
                let explained = self.fit(&sample, rule, slips)?.reproduced;
                if explained > most_explained {
                    (best, most_explained) = (rule, explained);
                }
            }
        }
        Ok(best)
    }

    /// The smallest set of slips that reproduces every value of the family, else nine in ten of them, else none.
    pub fn slips(
        &mut self,
        boards: &[Answered],
        family: Family,
        rule: CountingRule,
    ) -> Result<&'static [Slip], OutOfTime> {
        let sample = self.sample(boards, family)?;
        let without_slips = self.fit_on_all(boards, family, rule, &[])?;
        // The boards that need a slip may be too few to be sampled, so some of them are tried as well.
        let faulty = self.sample(&without_slips.faulty_boards, family)?;
        if faulty.is_empty() {
            return Ok(&[]);
        }
        let mut nearly = without_slips.is_nine_in_ten().then_some(&[][..]);
        for slips in slip_sets(family).filter(|slips| !slips.is_empty()) {
            let (on_sample, on_faulty) = (self.fit(&sample, rule, slips)?, self.fit(&faulty, rule, slips)?);
            // A sample may fall short of the whole file by chance, so less is asked of it.
            let is_promising = match nearly {
                Some(_) => on_sample.missed + on_faulty.missed == 0,
                None => on_sample.missed <= on_sample.reproduced / 2,
            };
            if !is_promising || on_faulty.reproduced == 0 {
                continue;
            }
            let fit = self.fit_on_all(boards, family, rule, slips)?;
            if fit.missed == 0 {
                return Ok(slips);
            }
            let explains_more = fit.reproduced > without_slips.reproduced;
            nearly = nearly.or((fit.is_nine_in_ten() && explains_more).then_some(slips));
        }
        Ok(nearly.unwrap_or_default())
    }

    fn sample<'a>(&mut self, boards: &[Answered<'a>], family: Family) -> Result<Vec<Evaluated<'a>>, OutOfTime> {
        let spread = boards.iter().step_by(boards.len().div_ceil(SAMPLED_BOARDS).max(1));
        spread.map(|&answered| self.evaluate(answered, |quantity| quantity.family() == family)).collect()
    }

    fn fit(&mut self, boards: &[Evaluated], rule: CountingRule, slips: &[Slip]) -> Result<Fit<'static>, OutOfTime> {
        let mut fit = Fit::default();
        for board in boards {
            self.poll(board.model.board)?;
            self.add_to_fit(&mut fit, board, rule, slips);
        }
        Ok(fit)
    }

    fn fit_on_all<'a>(
        &mut self,
        boards: &[Answered<'a>],
        family: Family,
        rule: CountingRule,
        slips: &[Slip],
    ) -> Result<Fit<'a>, OutOfTime> {
        let fits = self.in_chunks(boards, |comparer, chunk| {
            let mut fit = Fit::default();
            for &answered in chunk {
                let board = comparer.evaluate(answered, |quantity| quantity.family() == family)?;
                let missed_before = fit.missed_besides_zeros;
                comparer.add_to_fit(&mut fit, &board, rule, slips);
                if fit.missed_besides_zeros > missed_before {
                    fit.faulty_boards.push(answered);
                }
            }
            Ok(fit)
        })?;
        let mut whole = Fit::default();
        for fit in fits {
            whole.reproduced += fit.reproduced;
            whole.missed += fit.missed;
            whole.missed_besides_zeros += fit.missed_besides_zeros;
            whole.faulty_boards.extend(fit.faulty_boards);
        }
        Ok(whole)
    }

    fn add_to_fit(&mut self, fit: &mut Fit, board: &Evaluated, rule: CountingRule, slips: &[Slip]) {
        self.for_each_value(board, rule, slips, |given, computed| {
            if prints_as(computed, &given.value, slips) {
                fit.reproduced += usize::from(!given.value.is_zero());
            } else {
                fit.missed += 1;
                fit.missed_besides_zeros += usize::from(!given.value.is_zero());
            }
        });
    }
}
