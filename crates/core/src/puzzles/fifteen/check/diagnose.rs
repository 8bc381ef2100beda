//! Finding the reading that an answer's author took, and the slips that give its wrong values.
//!
//! A theory is a program that the author may have written. The simplest theories that print the file's values win.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::compare::{Answered, Comparer, Evaluated};
use super::diagnosis::{Diagnosis, Support};
use super::model::{CountingRule, Theory, prints_as};
use super::pattern::Pattern;
use super::slip::{Slip, freedom, slip_sets};
use crate::budget::OutOfTime;
use crate::puzzle::Score;
use crate::puzzles::fifteen::quantity::{Family, Section};

/// Every theory is tried on so many boards, spread over the file. Only one that does well there
/// is tried on the rest, which keeps the search quick on a large file.
const SAMPLED_BOARDS: usize = 40;
/// Values that more theories fit equally well say nothing about their cause.
const MOST_RIVALS: usize = 3;

/// How well a theory reproduces some values.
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

/// Some boards' values of one family, and what a theory must do better than.
struct Evidence<'e, 'a> {
    boards: &'e [Answered<'a>],
    family: Family,
    sample: Vec<Evaluated<'a>>,
    /// The boards that need a slip may be too few to be sampled, so some of them are kept as well.
    faulty: Vec<Evaluated<'a>>,
    without_slips: Fit<'a>,
}

impl Comparer<'_> {
    /// The rule that makes most counts right, then the one that slips explain best, then the settings'; and why
    /// counts are still wrong. `usual_counts` is what the settings' rule scores.
    pub fn reading(
        &mut self,
        boards: &[Answered],
        usual_counts: Score,
        others: &[CountingRule],
    ) -> Result<(CountingRule, Vec<Diagnosis>), OutOfTime> {
        if usual_counts.is_full() {
            return Ok((self.usual, Vec::new()));
        }
        let mut tallies = vec![(self.usual, usual_counts.right)];
        let states_length = || boards.iter().any(|answered| answered.printed.run_length().is_some());
        for &rule in others.iter().filter(|&&rule| rule != CountingRule::StatedRuns || states_length()) {
            let tally = self.tally(boards, rule, |_, quantity| quantity.family() == Family::Counts)?;
            if tally.is_full() {
                return Ok((rule, Vec::new()));
            }
            tallies.push((rule, tally.right));
        }
        tallies.sort_by_key(|&(_, right)| Reverse(right));
        // A slip may make a count right by chance under another rule than its author's, so all rules are tried.
        let rules: Vec<_> = tallies.iter().map(|&(rule, _)| rule).collect();
        let diagnoses = self.diagnose(boards, Family::Counts, &rules)?;
        let tied = &rules[..tallies.partition_point(|&(_, right)| right == tallies[0].1)];
        if !diagnoses.iter().any(Diagnosis::is_well_founded) {
            let likeliest =
                diagnoses.iter().find(|diagnosis| diagnosis.side.is_none()).and_then(|all| all.theories.first());
            // Several slips can give a count that is left over from another board only by chance.
            let says_more =
                |pattern: &Pattern| likeliest.is_none_or(|fit| pattern.is_stale() && freedom(fit.slips) > 1);
            for &rule in tied {
                if let Some(pattern) = self.pattern(boards, rule)?.filter(says_more) {
                    return Ok((rule, vec![Diagnosis { pattern: Some(pattern), ..Diagnosis::none(Family::Counts) }]));
                }
            }
        }
        let rule = match diagnoses.iter().find_map(|diagnosis| diagnosis.theories.first()) {
            Some(theory) if tied.contains(&theory.rule) => theory.rule,
            _ => self.nearest_rule(boards, tied)?,
        };
        Ok((rule, diagnoses))
    }

    /// The first of the rules under which one slip gives most of its counts.
    fn nearest_rule(&mut self, boards: &[Answered], rules: &[CountingRule]) -> Result<CountingRule, OutOfTime> {
        let sample = self.sample(if rules.len() > 1 { boards } else { &[] }, Family::Counts)?;
        let (mut best, mut most_explained) = (rules[0], 0);
        for &rule in rules {
            for slips in slip_sets(Family::Counts).filter(|slips| slips.len() == 1 && freedom(slips) <= 1) {
                let explained = self.fit(&sample, Theory { rule, slips }, usize::MAX)?.reproduced;
                if explained > most_explained {
                    (best, most_explained) = (rule, explained);
                }
            }
        }
        Ok(best)
    }

    /// One diagnosis for all boards, or else one for each size. Their likeliest theories share one of `rules`.
    pub fn diagnose(
        &mut self,
        boards: &[Answered],
        family: Family,
        rules: &[CountingRule],
    ) -> Result<Vec<Diagnosis>, OutOfTime> {
        let whole = self.diagnose_together(boards, family, rules)?;
        let side = |answered: &Answered| answered.printed.side();
        if !whole.theories.is_empty() || boards.iter().all(|answered| side(answered) == side(&boards[0])) {
            return Ok(vec![whole]);
        }
        let mut by_side: BTreeMap<usize, Vec<Answered>> = BTreeMap::new();
        boards.iter().for_each(|answered| by_side.entry(side(answered)).or_default().push(*answered));
        let (mut diagnoses, mut rules) = (Vec::new(), rules.to_vec());
        for (side, boards) in by_side {
            let diagnosis = self.diagnose_together(&boards, family, &rules)?;
            rules.retain(|&rule| diagnosis.theories.first().is_none_or(|theory| theory.rule == rule));
            diagnoses.push(Diagnosis { side: Some(side), ..diagnosis });
        }
        // Beside wrong values that nothing fits, a slip that a single other one fits is most likely chance.
        if diagnoses.iter().any(Diagnosis::is_unexplained) {
            let is_lone = |diagnosis: &&mut Diagnosis| diagnosis.support.questions == 1 && !diagnosis.is_well_founded();
            diagnoses.iter_mut().filter(is_lone).for_each(|lone| lone.theories.clear());
        }
        Ok(diagnoses)
    }

    fn diagnose_together(
        &mut self,
        boards: &[Answered],
        family: Family,
        rules: &[CountingRule],
    ) -> Result<Diagnosis, OutOfTime> {
        let without_slips = self.fit_on_all(boards, family, Theory { rule: rules[0], slips: &[] })?;
        let faulty = self.sample(&without_slips.faulty_boards, family)?;
        if faulty.is_empty() {
            return Ok(Diagnosis::none(family));
        }
        let support = self.support(&faulty, rules[0]);
        let evidence = Evidence { boards, family, sample: self.sample(boards, family)?, faulty, without_slips };
        let sets = slip_sets(family).filter(|slips| freedom(slips) <= support.most_freedom());
        let mut theories = self.simplest(&evidence, rules, sets)?;
        if theories.is_empty() && family != Family::Partials(Section::Here) {
            theories = self.simplest(&evidence, rules, std::iter::once(&[Slip::SearchCutOff][..]))?;
        }
        theories.sort_by_key(|theory| rules.iter().position(|&rule| rule == theory.rule));
        if theories.len() > MOST_RIVALS {
            theories.clear();
        }
        Ok(Diagnosis { theories, support, ..Diagnosis::none(family) })
    }

    /// The theories with the fewest slips that reproduce every value, or else nine in ten of them.
    fn simplest(
        &mut self,
        evidence: &Evidence,
        rules: &[CountingRule],
        sets: impl Iterator<Item = &'static [Slip]>,
    ) -> Result<Vec<Theory>, OutOfTime> {
        // A sample may fall short of the whole file by chance, so less is asked of it.
        let tolerated = evidence.sample.iter().map(|board| board.values.len()).sum::<usize>() / 3;
        let (mut exact, mut near) = (Vec::new(), Vec::new());
        for theory in sets.flat_map(|slips| rules.iter().map(move |&rule| Theory { rule, slips })) {
            let is_beaten_by = |found: &[Theory]| {
                found.iter().any(|other| other.slips.len() < theory.slips.len() || other.names().eq(theory.names()))
            };
            if is_beaten_by(&exact) {
                continue;
            }
            let must_be_exact = !exact.is_empty() || is_beaten_by(&near) || evidence.without_slips.is_nine_in_ten();
            let [in_sample, in_faulty] = if must_be_exact { [0, 0] } else { [tolerated, usize::MAX] };
            if self.fit(&evidence.sample, theory, in_sample)?.missed > in_sample {
                continue;
            }
            let on_faulty = self.fit(&evidence.faulty, theory, in_faulty)?;
            if on_faulty.missed > in_faulty || on_faulty.reproduced == 0 {
                continue;
            }
            let fit = self.fit_on_all(evidence.boards, evidence.family, theory)?;
            if fit.missed == 0 {
                exact.push(theory);
            } else if !must_be_exact && fit.is_nine_in_ten() && fit.reproduced > evidence.without_slips.reproduced {
                near.push(theory);
            }
        }
        Ok(if exact.is_empty() { near } else { exact })
    }

    fn support(&mut self, faulty: &[Evaluated], rule: CountingRule) -> Support {
        let (mut values, mut questions) = (Vec::new(), Vec::new());
        for board in faulty {
            self.for_each_value(board, rule, &[], |given, right| {
                if given.is_number && !given.value.is(right) && !given.value.is_zero() {
                    values.extend((!values.contains(&given.value)).then(|| given.value.clone()));
                    questions.extend((!questions.contains(right)).then(|| right.clone()));
                }
            });
        }
        Support { values: values.len(), questions: questions.len() }
    }

    fn sample<'a>(&mut self, boards: &[Answered<'a>], family: Family) -> Result<Vec<Evaluated<'a>>, OutOfTime> {
        let spread = boards.iter().step_by(boards.len().div_ceil(SAMPLED_BOARDS).max(1));
        spread.map(|&answered| self.evaluate(answered, |quantity| quantity.family() == family)).collect()
    }

    /// Gives up once more than `tolerated` values are missed.
    fn fit(&mut self, boards: &[Evaluated], theory: Theory, tolerated: usize) -> Result<Fit<'static>, OutOfTime> {
        let mut fit = Fit::default();
        for board in boards {
            self.poll(board.model.board)?;
            self.add_to_fit(&mut fit, board, theory);
            if fit.missed > tolerated {
                break;
            }
        }
        Ok(fit)
    }

    fn fit_on_all<'a>(
        &mut self,
        boards: &[Answered<'a>],
        family: Family,
        theory: Theory,
    ) -> Result<Fit<'a>, OutOfTime> {
        let fits = self.in_chunks(boards, |comparer, chunk| {
            let mut fit = Fit::default();
            for &answered in chunk {
                let board = comparer.evaluate(answered, |quantity| quantity.family() == family)?;
                let missed_before = fit.missed_besides_zeros;
                comparer.add_to_fit(&mut fit, &board, theory);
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

    fn add_to_fit(&mut self, fit: &mut Fit, board: &Evaluated, Theory { rule, slips }: Theory) {
        self.for_each_value(board, rule, slips, |given, computed| {
            if prints_as(computed, &given.value, slips) {
                fit.reproduced += usize::from(!given.value.is_zero());
            } else if given.is_number {
                fit.missed += 1;
                fit.missed_besides_zeros += usize::from(!given.value.is_zero());
            }
        });
    }
}
