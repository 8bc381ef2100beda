//! Deciding which boards of an answer are scored, and which boards it lacks.

use std::collections::HashSet;

use super::Marking;
use super::compare::Answered;
use super::explain::first_row;
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Conflict, MAX_PART_RESULTS};
use crate::puzzles::fifteen::board::{Board, Boards, USUAL_SIDE};
use crate::puzzles::fifteen::board_index::BoardIndex;
use crate::puzzles::fifteen::printed::{LoneNumber, PrintedBoard};
use crate::puzzles::fifteen::solution_file::SolutionFile;
use crate::text::{Finding, Span, counted};

#[derive(Default)]
pub struct Matched<'a> {
    /// The boards that are scored.
    pub asked: Vec<Answered<'a>>,
    /// The boards that the 15-File does not have.
    pub extra: Vec<Answered<'a>>,
    pub repeats: Vec<Repeat<'a>>,
}

/// A board that is answered more than once.
pub struct Repeat<'a> {
    pub first: Answered<'a>,
    pub again: Answered<'a>,
    /// Whether both answers are scored, since the board is set twice.
    pub are_both_asked: bool,
}

pub(super) fn sound(boards: &[PrintedBoard]) -> impl Iterator<Item = Answered<'_>> {
    boards.iter().filter_map(Answered::of)
}

/// The answers in some boards, and how often the 15-File has set each board so far.
struct Answers<'a> {
    boards: &'a [PrintedBoard],
    index: BoardIndex<'a>,
    /// By the position of the board's first answer.
    times_set: Vec<u32>,
    /// The position after the latest answer taken, since answers mostly keep the order of the 15-File.
    next: usize,
}

impl<'a> Answers<'a> {
    fn new(boards: &'a [PrintedBoard], budget: &Budget) -> Result<Self, OutOfTime> {
        Ok(Self { boards, index: BoardIndex::new(boards, budget)?, times_set: vec![0; boards.len()], next: 0 })
    }

    fn at(&self, position: usize) -> Answered<'a> {
        Answered { printed: &self.boards[position] }
    }

    /// The answer for the next time that the board is set. A board that is set twice may be answered once.
    fn take_next(&mut self, board: Board) -> Option<Answered<'a>> {
        let first = self.index.first_near(board, self.next)?;
        self.next = first + 1;
        let times_set = self.times_set[first] as usize;
        self.times_set[first] += 1;
        let later = if times_set == 0 { &[] } else { self.index.later(first) };
        Some(self.at(later[..times_set.min(later.len())].last().copied().unwrap_or(first)))
    }

    /// The last answer to the board, however often it is set.
    fn take_last(&mut self, board: Board) -> Option<Answered<'a>> {
        let first = self.index.first(board)?;
        self.times_set[first] += 1;
        Some(self.at(self.index.last(first)))
    }

    /// The first positions of the boards that were never set.
    fn never_set(&self) -> impl Iterator<Item = usize> {
        self.index.firsts().filter(|&first| self.times_set[first] == 0)
    }

    /// In the order of the text. `times_asked` says how many answers to the board at a position are scored.
    fn repeats(&self, times_asked: impl Fn(usize) -> usize) -> Vec<Repeat<'a>> {
        let mut repeats = Vec::new();
        for first in self.index.repeated().filter(|&first| times_asked(first) > 0) {
            for (index, &again) in self.index.later(first).iter().enumerate() {
                let are_both_asked = index + 1 < times_asked(first);
                repeats.push(Repeat { first: self.at(first), again: self.at(again), are_both_asked });
            }
        }
        repeats.sort_unstable_by_key(|repeat| repeat.again.printed.first_row().start);
        repeats
    }
}

impl Marking<'_> {
    /// Without a 15-File, the answer's own boards and its count line say what is asked.
    pub(super) fn own_boards<'a>(&mut self, answer: &'a SolutionFile) -> Result<Matched<'a>, OutOfTime> {
        let with_values = answer.boards.iter().filter(|printed| printed.has_values()).count();
        // Once the count line is met, a further board without values is an example or a drawing.
        let is_count_met = answer.count_line.is_some_and(|count| count.value == with_values);
        let is_asked = |printed: &PrintedBoard| printed.has_values() || !is_count_met;
        let asked: Vec<_> = sound(&answer.boards).filter(|answered| is_asked(answered.printed)).collect();
        let side = asked.last().map_or(USUAL_SIDE, |answered| answered.board().side);
        for fault in
            answer.boards.iter().filter(|printed| is_asked(printed)).filter_map(|printed| printed.board().err())
        {
            self.lose_boards(1, side, || fault.clone());
        }
        if let Some(count_line) = answer.count_line.filter(|_| !is_count_met) {
            self.weigh_count_line(count_line, answer.boards.len(), side);
        }
        self.note_earlier_runs(answer);
        let repeats = Answers::new(&answer.boards, self.terms.budget)?.repeats(|_| usize::MAX);
        Ok(Matched { asked, extra: Vec::new(), repeats })
    }

    fn weigh_count_line(&mut self, LoneNumber { value: said, span, .. }: LoneNumber, found: usize, side: usize) {
        let holds = counted(found, "board");
        if said <= found {
            let note = format!("The count line says {said}, but the file holds {holds}.");
            self.judgement.notes.extend((1 < said && said < found).then_some(note));
            return;
        }
        let above = self.text.slice(Span::new(self.text.body_span().start, span.start));
        if above.trim_end().ends_with([':', '?', '>']) {
            let message =
                format!("this may be a count line that promises more than the {holds} here, or the reply to a prompt");
            let doubt = Finding::new("unread-data", message).at(span).hint("check the file together with its 15-File");
            self.judgement.conflicts.push(Conflict::Possible(doubt));
        }
        self.lose_boards(((said - found) as u64).min(u32::MAX.into()), side, || {
            let message = format!("the count line says {said}, but the file ends after {holds}");
            Finding::new("missing-board", message).at(span).hint("hand in the whole file, or mend the count line")
        });
    }

    /// Finds each board of the 15-File in the answer.
    pub(super) fn match_boards<'a>(
        &mut self,
        problem: &'a [Boards],
        answer: &'a SolutionFile,
    ) -> Result<Matched<'a>, OutOfTime> {
        let mut answers = Answers::new(&answer.boards, self.terms.budget)?;
        // A program that is run once for each board prints runs that add to each other.
        let do_runs_overlap =
            sound(&answer.earlier_boards).any(|earlier| answers.index.first(earlier.board()).is_some());
        if do_runs_overlap {
            self.note_earlier_runs(answer);
        }
        let mut earlier = Answers::new(if do_runs_overlap { &[] } else { &answer.earlier_boards }, self.terms.budget)?;
        let mut broken = answer.boards.iter().filter_map(|printed| printed.board().err());
        let (mut asked, end) = (Vec::new(), self.text.end());
        // A board that was copied wrongly is none of the 15-File's, and is where the finding must point.
        let set: HashSet<u32> =
            problem.iter().flat_map(Boards::iter).take(MAX_PART_RESULTS).map(|board| board.fingerprint()).collect();
        let mut garbled = answer
            .boards
            .iter()
            .filter(|printed| printed.board().ok().is_none_or(|board| !set.contains(&board.fingerprint())));
        for (index, board) in problem.iter().flat_map(Boards::iter).enumerate() {
            self.comparer.poll(board)?;
            if let Some(answered) = answers.take_next(board).or_else(|| earlier.take_last(board)) {
                asked.push(answered);
                continue;
            }
            let place = garbled.next().filter(|_| index < MAX_PART_RESULTS).map_or(end, PrintedBoard::first_row);
            self.lose_boards(1, board.side, || missing_board(index, board).at(place));
            if let Some(fault) = broken.next() {
                self.judgement.find(|| fault.clone());
            }
        }
        let unasked = broken.count();
        if unasked > 0 {
            let note = format!("Passed over {} that the 15-File does not have.", counted(unasked, "broken board"));
            self.judgement.notes.push(note);
        }
        let with_later = |first: usize| [first].into_iter().chain(answers.index.later(first).iter().copied());
        let mut extra: Vec<_> = answers.never_set().flat_map(with_later).map(|position| answers.at(position)).collect();
        extra.extend(earlier.never_set().map(|first| earlier.at(earlier.index.last(first))));
        if !extra.is_empty() && asked.len() < problem.iter().map(Boards::len).sum() {
            let note = "The file has other boards in place of some of the 15-File's. It may answer an older 15-File.";
            self.judgement.notes.push(note.to_owned());
        }
        Ok(Matched { asked, extra, repeats: answers.repeats(|first| answers.times_set[first] as usize) })
    }

    pub(super) fn note_earlier_runs(&mut self, answer: &SolutionFile) {
        if let Some(first) = answer.boards.first().filter(|_| !answer.earlier_boards.is_empty()) {
            let line = self.text.line_number(first.first_row().start);
            let note = format!("The file holds several runs. Only the last counts; its first board is in line {line}.");
            self.judgement.notes.push(note);
        }
    }
}

fn missing_board(index: usize, board: Board) -> Finding {
    let message = format!("board {} of the 15-File, which begins {}, has no counts here", index + 1, first_row(board));
    Finding::new("missing-board", message).hint("copy the board exactly, and give its counts under it")
}
