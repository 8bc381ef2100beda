//! Judging a Solution-File: which values are right, under which reading, and why the others are not.

mod compare;
mod diagnose;
mod diagnosis;
mod explain;
mod findings;
mod matching;
mod model;
mod parts;
mod pattern;
mod quota;
mod score;
mod slip;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use explain::label_set;
use serde_json::json;
pub use slip::SLIPS;

use self::compare::{Answered, Comparer, sum};
use self::diagnosis::Diagnosis;
use self::findings::Cause;
use self::matching::Matched;
use self::model::CountingRule;
use self::score::Scored;
use super::Fifteen;
use super::board::{Board, Boards, Direction};
use super::quantity::{Family, Quantity, Section};
use super::solution_file::SolutionFile;
use super::value::Expression;
use super::write::LONGEST_PARTIAL;
use crate::budget::OutOfTime;
use crate::puzzle::{Answer, Conflict, Judgement, Score, Slip, Terms};
use crate::text::{Finding, Span, Text, counted, listed};

/// Judges an answer against the boards of a 15-File, or with none against its own.
pub fn judge(
    problem: Option<&[Boards]>,
    answer: &SolutionFile,
    text: &Text,
    options: Fifteen,
    terms: &Terms,
) -> Result<Judgement, OutOfTime> {
    if let Some(why) = &answer.refusal {
        return Ok(Judgement::unreadable(why.clone()));
    }
    if !answer.is_attempt() {
        let why = Finding::new("no-data", "no board with counts under it was found");
        return Ok(Judgement::unreadable(why.hint("write each board, then lines such as `row = 3233260800`")));
    }
    let usual = if options.full_lines_only { CountingRule::FullLines } else { CountingRule::AllLines };
    let comparer = Comparer::new(text, usual, terms.budget);
    let mut marking =
        Marking { text, options, terms, comparer, judgement: Judgement::new(), score: Score { right: 0, of: 0 } };
    let matched = match (problem, terms.quota) {
        (Some(boards), _) => marking.match_boards(boards, answer)?,
        (None, Some(quota)) => marking.boards_for_quota(answer, quota)?,
        (None, None) => marking.own_boards(answer)?,
    };
    let is_other = |&rule: &CountingRule| rule != usual && terms.allow(rule.convention());
    let others: Vec<_> = CountingRule::ALL.into_iter().filter(is_other).collect();
    let mut scored = marking.comparer.score(&matched.asked, usual, options)?;
    let (rule, of_counts) = marking.comparer.reading(&matched.asked, scored.counts, &others)?;
    if rule != usual {
        scored = marking.comparer.score(&matched.asked, rule, options)?;
    }
    marking.add_boards(&matched.asked, &scored, rule)?;
    marking.explain(&matched.asked, &scored, rule, of_counts)?;
    marking.find_glued_value(&scored.faulty, rule)?;
    marking.find_two_answers(&matched, rule)?;
    marking.note_unscored_partials(&matched.asked, rule)?;
    marking.note_extra_boards(&matched.extra, rule)?;
    Ok(marking.conclude(rule, &matched))
}

/// A judgement while it is being made.
struct Marking<'t> {
    text: &'t Text,
    options: Fifteen,
    terms: &'t Terms<'t>,
    comparer: Comparer<'t>,
    judgement: Judgement,
    score: Score,
}

/// The values that count towards the score on a board of that side.
fn scored_quantities(options: Fifteen, side: usize) -> impl Iterator<Item = Quantity> {
    let longest = if options.partials { side.min(LONGEST_PARTIAL) } else { 0 };
    let partials = [Section::Here, Section::OverTurns]
        .into_iter()
        .flat_map(move |section| (2..=longest).map(move |k| Quantity::Partial(section, k)));
    Direction::ALL.into_iter().map(Quantity::Count).chain(partials)
}

fn is_scored(options: Fifteen, board: Board, quantity: Quantity) -> bool {
    match quantity {
        Quantity::Count(_) => true,
        Quantity::Partial(_, k) => options.partials && (2..=board.side.min(LONGEST_PARTIAL)).contains(&k),
    }
}

/// The slips of all theories, in the order of their table.
fn named_slips(diagnoses: &[Diagnosis]) -> Vec<Slip> {
    let theories = || diagnoses.iter().flat_map(|diagnosis| &diagnosis.theories);
    SLIPS.into_iter().filter(|&slip| theories().any(|theory| theory.names().any(|named| named == slip))).collect()
}

impl Marking<'_> {
    fn lose_boards(&mut self, count: u64, side: usize, why: impl FnOnce() -> Finding) {
        self.score.of += count * scored_quantities(self.options, side).count() as u64;
        self.judgement.find(why);
    }

    /// Adds the boards to the score, and the first of their values to the parts.
    fn add_boards(&mut self, asked: &[Answered], scored: &Scored, rule: CountingRule) -> Result<(), OutOfTime> {
        self.score = sum(self.score, scored.score);
        self.judgement.parts = self.comparer.part_results(asked, rule)?;
        let note = "Rounded values were taken as right where they show six digits or more that agree.";
        self.judgement.notes.extend(scored.has_rounded.then(|| note.to_owned()));
        Ok(())
    }

    /// Names the slips in each scored family of values, and words the findings.
    fn explain(
        &mut self,
        asked: &[Answered],
        scored: &Scored,
        rule: CountingRule,
        of_counts: Vec<Diagnosis>,
    ) -> Result<(), OutOfTime> {
        let mut diagnoses = of_counts;
        let partials = [Section::Here, Section::OverTurns].map(Family::Partials);
        for family in partials.into_iter().filter(|family| scored.wrong_families.contains(family)) {
            diagnoses.extend(self.comparer.diagnose(asked, family, &[rule])?);
        }
        self.judgement.slips = named_slips(&diagnoses);
        self.judgement.caveats = diagnoses.iter().filter_map(Diagnosis::caveat).collect();
        self.find_faults(
            &scored.faulty,
            &mut diagnoses.iter().map(|diagnosis| Cause::new(diagnosis, rule)).collect::<Vec<_>>(),
            rule,
        )
    }

    /// In `191600640012ms` or `1916006400 12`, other output may be glued to a right value. Only a person can tell.
    fn find_glued_value(&mut self, faulty: &[Answered], rule: CountingRule) -> Result<(), OutOfTime> {
        let (options, text, mut glued) = (self.options, self.text, None);
        let is_more_than_digits =
            |(_, span): (Quantity, Span)| !text.slice(span).bytes().all(|byte| byte.is_ascii_digit());
        for &answered in faulty.iter().filter(|answered| answered.printed.values().any(is_more_than_digits)) {
            let board = self.comparer.evaluate(answered, |quantity| is_scored(options, answered.board(), quantity))?;
            self.comparer.for_each_value(&board, rule, &[], |given, expected| {
                let written = text.slice(given.span);
                let runs_on = Expression::read(written).is_some_and(|(_, rest)| {
                    rest.trim_start_matches([' ', ',', ';']).starts_with(char::is_alphanumeric)
                });
                if glued.is_none() && runs_on && !given.value.is(expected) && written.starts_with(&expected.to_string())
                {
                    glued.get_or_insert(given.span);
                }
            });
        }
        if let Some(span) = glued {
            let message = "this value begins with the right digits, but runs into other output";
            let doubt = Finding::new("unread-data", message).at(span).hint("end the line after each value");
            self.judgement.conflicts.push(Conflict::Possible(doubt));
        }
        Ok(())
    }

    fn note_unscored_partials(&mut self, asked: &[Answered], rule: CountingRule) -> Result<(), OutOfTime> {
        let options = self.options;
        if asked.iter().all(|answered| answered.printed.partials().next().is_none()) {
            return Ok(());
        }
        let partials = self.comparer.tally(asked, rule, |board, quantity| !is_scored(options, board, quantity))?;
        if partials.of == 0 {
            return Ok(());
        }
        let mut slips = BTreeSet::new();
        if !partials.is_full() {
            for section in [Section::Here, Section::OverTurns] {
                slips.extend(named_slips(&self.comparer.diagnose(asked, Family::Partials(section), &[rule])?));
            }
        }
        let names = listed(&slips);
        let cause = if slips.is_empty() { String::new() } else { format!("; they fit {names}") };
        self.judgement.notes.push(format!("Not scored: {partials} partials that were not asked for are right{cause}."));
        Ok(())
    }

    fn note_extra_boards(&mut self, extra: &[Answered], rule: CountingRule) -> Result<(), OutOfTime> {
        if !extra.is_empty() {
            let (values, boards) = (self.comparer.tally(extra, rule, |_, _| true)?, counted(extra.len(), "board"));
            let note = format!("Not scored: on {boards} that the 15-File does not have, {values} values are right.");
            self.judgement.notes.push(note);
        }
        Ok(())
    }

    fn conclude(mut self, rule: CountingRule, matched: &Matched) -> Judgement {
        let Self { score, options, .. } = self;
        let mut summary = format!("{score} {} right", if options.partials { "values" } else { "counts" });
        if rule != self.comparer.usual {
            self.judgement.add_convention(rule.convention());
            summary += &format!(", if {}", rule.convention().condition);
        }
        let (boards, extra_boards) = (matched.asked.len(), matched.extra.len());
        let details = json!({ "right": score.right, "of": score.of, "boards": boards, "extra_boards": extra_boards });
        Judgement { score: Some(score), summary, details, ..self.judgement }
    }
}
