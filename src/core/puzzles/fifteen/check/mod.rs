//! Judging a Solution-File: which values are right, under which reading, and why the others are not.

mod explain;
mod marker;
mod model;
mod sheet;
#[cfg(test)]
mod tests;
mod value;
mod wording;

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::json;

use self::marker::{Answered, Marker};
use self::model::{Family, Item, Model, Reading};
use self::sheet::Sheet;
use self::value::{Value, abbreviated};
use self::wording::{Meaning, Section};
use super::Fifteen;
use super::board::{Board, Boards, Sort, USUAL_SIDE};
use super::slip::Slip;
use super::write::LONGEST_PARTIAL;
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzle::{Judgement, MAX_PART_RESULTS, PartResult, Score, Shape, Terms};
use crate::core::text::{Finding, Span, Text, counted, excerpt, listed};

/// A Solution-File has a count within so many lines that hold words.
const TELLING_LINES: usize = 1000;

/// Whether values stand among the first boards, as they do in a Solution-File.
pub fn has_counts(text: &Text) -> bool {
    let (mut rows, mut after_board) = (text.sample_rows(), false);
    let mut worded = 0;
    while let Some(row) = rows.next_row().filter(|_| worded < TELLING_LINES) {
        worded += usize::from(!row.is_numbers());
        if row.is_numbers() {
            after_board |= row.tokens.len() > 1;
        } else if wording::meanings(row.line()).any(|meaning| match meaning {
            // Above the boards, "rows: 4" is a remark on their size.
            Meaning::Count { sort, .. } => after_board || sort == Sort::ReverseColumn,
            Meaning::Partial { .. } => after_board,
            Meaning::Unclear { .. } | Meaning::Prose { .. } => false,
        }) {
            return true;
        }
    }
    false
}

pub fn shape(answer: &Text) -> Shape {
    let entries =
        Sheet::read(answer, answer.sample_rows(), &Budget::unlimited()).map_or(Vec::new(), |sheet| sheet.entries);
    Shape::new(None, entries.iter().filter_map(|entry| Some(entry.board().ok()?.fingerprint())))
}

pub fn judge(
    problem: Option<&[Boards]>,
    answer: &Text,
    options: Fifteen,
    terms: &Terms,
) -> Result<Judgement, OutOfTime> {
    let sheet = Sheet::read(answer, answer.rows(), terms.budget)?;
    if !sheet.entries.iter().any(|entry| entry.counts.iter().any(Option::is_some)) {
        let why = Finding::new("no-data", "no board with counts under it was found");
        return Ok(Judgement::unreadable(why.mend("write each board, then lines such as `row = 3233260800`")));
    }
    let usual = if options.full_lines_only { Reading::FullLines } else { Reading::AllLines };
    let marker = Marker::new(answer, usual, terms.budget);
    let mut judge =
        Judge { answer, options, terms, marker, judgement: Judgement::new(), score: Score { right: 0, of: 0 } };
    let (asked, extra) = match problem {
        Some(boards) => judge.match_boards(boards, &sheet),
        None => (judge.own_boards(&sheet), Vec::new()),
    };
    let others: Vec<_> =
        Reading::ALL.into_iter().filter(|&other| other != usual && terms.allow(other.convention())).collect();
    let reading = judge.marker.reading(&asked, &others)?;
    judge.mark(&asked, reading)?;
    judge.note_unscored(&asked, &extra, reading)?;
    Ok(judge.conclude(reading, asked.len(), extra.len()))
}

struct Judge<'t> {
    answer: &'t Text,
    options: Fifteen,
    terms: &'t Terms<'t>,
    marker: Marker<'t>,
    judgement: Judgement,
    score: Score,
}

/// The values that count towards the score on a board of that side.
fn scored_items(options: Fifteen, side: usize) -> impl Iterator<Item = Item> {
    let longest = if options.partials { side.min(LONGEST_PARTIAL) } else { 0 };
    let partials = [Section::Here, Section::OverTurns]
        .into_iter()
        .flat_map(move |section| (2..=longest).map(move |k| Item::Partial(section, k)));
    Sort::ALL.into_iter().map(Item::Count).chain(partials)
}

impl Judge<'_> {
    fn lose_boards(&mut self, count: u64, side: usize, why: impl FnOnce() -> Finding) {
        self.score.of += count * scored_items(self.options, side).count() as u64;
        self.judgement.find(why);
    }

    /// Without a 15-File, the answer's own boards and its count line say what is asked.
    fn own_boards<'s>(&mut self, sheet: &'s Sheet) -> Vec<Answered<'s>> {
        let with_values: HashSet<Board> =
            whole(sheet).filter(|(_, entry)| entry.has_values()).map(|(board, _)| board).collect();
        // A program may echo its input before it solves it.
        let asked: Vec<_> =
            whole(sheet).filter(|(board, entry)| entry.has_values() || !with_values.contains(board)).collect();
        let side = asked.last().map_or(USUAL_SIDE, |(board, _)| board.side);
        for fault in sheet.entries.iter().filter_map(|entry| entry.board().err()) {
            self.lose_boards(1, side, || fault.clone());
        }
        let found = sheet.entries.len();
        match sheet.count_line {
            Some((said, span)) if said > found as i64 => {
                self.lose_boards((said as u64 - found as u64).min(u32::MAX.into()), side, || {
                    let message =
                        format!("the count line says {said}, but the file ends after {}", counted(found, "board"));
                    Finding::new("missing-board", message)
                        .at(span)
                        .mend("hand in the whole file, or mend the count line")
                })
            }
            Some((said, _)) if said < asked.len() as i64 && said > 1 => {
                self.judgement
                    .notes
                    .push(format!("The count line says {said}, but the file holds {}.", counted(found, "board")));
            }
            _ => {}
        }
        asked
    }

    /// The answer's boards that the 15-File has, and the others.
    fn match_boards<'s>(&mut self, problem: &[Boards], sheet: &'s Sheet) -> (Vec<Answered<'s>>, Vec<Answered<'s>>) {
        let mut places: HashMap<Board, (Vec<Answered>, usize)> = HashMap::new();
        for (board, entry) in whole(sheet).filter(|(_, entry)| entry.has_values()) {
            places.entry(board).or_default().0.push((board, entry));
        }
        let mut broken = sheet.entries.iter().filter_map(|entry| entry.board().err());
        let (mut asked, mut wanted) = (Vec::new(), HashSet::new());
        for (index, board) in problem.iter().flat_map(Boards::iter).enumerate() {
            wanted.insert(board);
            let place = places.get(&board).map(|(entries, used)| entries[(*used).min(entries.len() - 1)]);
            if let Some((board, entry)) = place {
                // A board that is set twice may be answered once.
                places.entry(board).and_modify(|(_, used)| *used += 1);
                asked.push((board, entry));
                continue;
            }
            let end = self.answer.end();
            self.lose_boards(1, board.side, || {
                let first_row = board.labels[..board.side].iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
                let message = format!(
                    "board {} of the 15-File, which begins {}, has no counts here",
                    index + 1,
                    excerpt(&first_row)
                );
                Finding::new("missing-board", message)
                    .at(end)
                    .mend("copy the board exactly, and give its counts under it")
            });
            if let Some(fault) = broken.next() {
                self.judgement.find(|| fault.clone());
            }
        }
        let unasked = broken.count();
        if unasked > 0 {
            self.judgement
                .notes
                .push(format!("Passed over {} that the 15-File does not have.", counted(unasked, "broken board")));
        }
        (asked, whole(sheet).filter(|(board, _)| !wanted.contains(board)).collect())
    }

    fn mark(&mut self, asked: &[Answered], reading: Reading) -> Result<(), OutOfTime> {
        let mut with_wrong_values = BTreeSet::new();
        for &(board, entry) in asked {
            let model = self.marker.model((board, entry))?;
            let mut counts = Vec::new();
            for item in scored_items(self.options, board.side) {
                let span = marker::items(entry).find(|&(given, _)| given == item).map(|(_, span)| span);
                let given = span.map(|span| self.marker.value(board, span));
                let expected = model.value(item, reading, &[], &mut self.marker.factorials);
                let is_right = given.as_ref().is_some_and(|given| given.is(&expected));
                self.score.of += 1;
                self.score.right += u64::from(is_right);
                if !is_right {
                    with_wrong_values.extend(span.map(|_| Family::of(item)));
                    self.find_fault(&model, item, reading, span, entry.first_row);
                } else if matches!(given, Some(Value::Rounded { ref shown, .. }) if *shown != expected) {
                    self.note_once("Rounded values were taken as right where they show six digits or more that agree.");
                }
                if Family::of(item) == Family::Counts && self.judgement.parts.len() < MAX_PART_RESULTS {
                    counts.push((
                        is_right,
                        match (given, span) {
                            _ if is_right => abbreviated(&expected),
                            (Some(Value::Exact(value)), _) => abbreviated(&value),
                            (_, Some(span)) => excerpt(self.answer.slice(span)),
                            (_, None) => "nothing".to_owned(),
                        },
                    ));
                }
            }
            if !counts.is_empty() {
                self.claim(&model, counts);
            }
        }
        let mut slips = BTreeSet::new();
        for family in with_wrong_values {
            slips.extend(self.marker.slips(asked, family, reading)?);
        }
        self.judgement.slips = slips.into_iter().map(Slip::described).collect();
        Ok(())
    }

    fn note_once(&mut self, note: &str) {
        if !self.judgement.notes.iter().any(|earlier| earlier == note) {
            self.judgement.notes.push(note.to_owned());
        }
    }

    fn find_fault(&mut self, model: &Model, item: Item, reading: Reading, given: Option<Span>, first_row: Span) {
        self.judgement.find(|| {
            let name = explain::name(item);
            let Some(span) = given else {
                return Finding::new("missing-value", format!("{name} is missing under this board")).at(first_row);
            };
            let code = if Family::of(item) == Family::Counts { "wrong-count" } else { "wrong-partial" };
            let wrong = format!("{name} is not {}", excerpt(self.answer.slice(span)));
            if !self.terms.show_expected {
                return Finding::new(code, wrong)
                    .at(span)
                    .mend("look again at the runs of consecutive labels, and the places for each");
            }
            let right = abbreviated(&model.value(item, reading, &[], &mut self.marker.factorials));
            let working = explain::working(model, item, reading, &mut self.marker.factorials);
            Finding::new(code, format!("{wrong} but {right}. {working}")).at(span)
        });
    }

    fn claim(&mut self, model: &Model, counts: Vec<(bool, String)>) {
        let joined = |values: Vec<String>| {
            if values.iter().all(|value| *value == values[0]) { values[0].clone() } else { values.join(" / ") }
        };
        let usual = self.marker.usual;
        let expected =
            Sort::ALL.map(|sort| abbreviated(&model.value(Item::Count(sort), usual, &[], &mut self.marker.factorials)));
        self.judgement.parts.push(PartResult {
            size: model.board.side,
            key: explain::label_set(model.board),
            is_right: counts.iter().all(|(is_right, _)| *is_right),
            given: joined(counts.into_iter().map(|(_, value)| value).collect()),
            expected: joined(expected.to_vec()),
        });
    }

    fn note_unscored(&mut self, asked: &[Answered], extra: &[Answered], reading: Reading) -> Result<(), OutOfTime> {
        let options = self.options;
        let partials = self
            .marker
            .tally(asked, reading, |board, item| scored_items(options, board.side).all(|scored| scored != item))?;
        if partials.of > 0 {
            let mut slips = BTreeSet::new();
            for section in [Section::Here, Section::OverTurns].into_iter().filter(|_| !partials.is_full()) {
                slips.extend(self.marker.slips(asked, Family::Partials(section), reading)?);
            }
            let cause = if slips.is_empty() {
                String::new()
            } else {
                format!("; they show {}", listed(slips.into_iter().map(Slip::described)))
            };
            self.judgement
                .notes
                .push(format!("Not scored: {partials} partials that were not asked for are right{cause}."));
        }
        if !extra.is_empty() {
            let (values, boards) = (self.marker.tally(extra, reading, |_, _| true)?, counted(extra.len(), "board"));
            self.judgement
                .notes
                .push(format!("Not scored: on {boards} that the 15-File does not have, {values} values are right."));
        }
        Ok(())
    }

    fn conclude(mut self, reading: Reading, boards: usize, extra_boards: usize) -> Judgement {
        let Self { score, options, .. } = self;
        let mut summary = format!("{score} {} right", if options.partials { "values" } else { "counts" });
        if reading != self.marker.usual {
            self.judgement.add_convention(reading.convention());
            summary += &format!(", if {}", reading.convention().condition);
        }
        let details = json!({ "right": score.right, "of": score.of, "boards": boards, "extra_boards": extra_boards });
        Judgement { score: Some(score), summary, details, ..self.judgement }
    }
}

fn whole(sheet: &Sheet) -> impl Iterator<Item = Answered<'_>> {
    sheet.entries.iter().filter_map(|entry| Some((entry.board().ok()?, entry)))
}
