//! Deciding which boards of an answer are scored, and which boards it lacks.

use std::collections::HashMap;

use super::Marking;
use super::compare::Answered;
use crate::core::puzzle::Conflict;
use crate::core::puzzles::fifteen::board::{Board, Boards, USUAL_SIDE};
use crate::core::puzzles::fifteen::solution_file::{LoneNumber, PrintedBoard, SolutionFile};
use crate::core::text::{Finding, Span, counted, excerpt};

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

/// The answers to one board, and how often the 15-File has set it so far.
struct Answers<'a> {
    first: Answered<'a>,
    later: Vec<Answered<'a>>,
    times_set: usize,
}

impl<'a> Answers<'a> {
    /// A board that is set twice may be answered once.
    fn next(&mut self) -> Answered<'a> {
        let answered = *self.later[..self.times_set.min(self.later.len())].last().unwrap_or(&self.first);
        self.times_set += 1;
        answered
    }

    fn repeats(&self) -> impl Iterator<Item = Repeat<'a>> {
        let repeat = |(index, &again)| Repeat { first: self.first, again, are_both_asked: index + 1 < self.times_set };
        self.later.iter().enumerate().map(repeat)
    }
}

pub(super) fn sound(boards: &[PrintedBoard]) -> impl Iterator<Item = Answered<'_>> {
    boards.iter().filter_map(|printed| Some(Answered { board: printed.board().ok()?, printed }))
}

fn by_board(boards: &[PrintedBoard]) -> HashMap<Board<'_>, Answers<'_>> {
    let mut answers: HashMap<Board, Answers> = HashMap::with_capacity(boards.len());
    for answered in sound(boards).filter(|answered| answered.printed.has_values()) {
        let first = Answers { first: answered, later: Vec::new(), times_set: 0 };
        answers.entry(answered.board).and_modify(|earlier| earlier.later.push(answered)).or_insert(first);
    }
    answers
}

fn in_order<'a>(repeats: impl Iterator<Item = Repeat<'a>>) -> Vec<Repeat<'a>> {
    let mut repeats: Vec<_> = repeats.collect();
    repeats.sort_unstable_by_key(|repeat| repeat.again.printed.first_row.start);
    repeats
}

impl Marking<'_> {
    /// Without a 15-File, the answer's own boards and its count line say what is asked.
    pub(super) fn own_boards<'a>(&mut self, answer: &'a SolutionFile) -> Matched<'a> {
        let with_values = answer.boards.iter().filter(|printed| printed.has_values()).count();
        // Once the count line is met, a further board without values is an example or a drawing.
        let is_count_met = answer.count_line.is_some_and(|count| count.value == with_values);
        let is_asked = |printed: &PrintedBoard| printed.has_values() || !is_count_met;
        let asked: Vec<_> = sound(&answer.boards).filter(|answered| is_asked(answered.printed)).collect();
        let side = asked.last().map_or(USUAL_SIDE, |answered| answered.board.side);
        for fault in
            answer.boards.iter().filter(|printed| is_asked(printed)).filter_map(|printed| printed.board().err())
        {
            self.lose_boards(1, side, || fault.clone());
        }
        if let Some(count_line) = answer.count_line.filter(|_| !is_count_met) {
            self.weigh_count_line(count_line, answer.boards.len(), side);
        }
        self.note_earlier_runs(answer);
        let answers = by_board(&answer.boards);
        let repeats =
            answers.values().flat_map(Answers::repeats).map(|repeat| Repeat { are_both_asked: true, ..repeat });
        Matched { asked, extra: Vec::new(), repeats: in_order(repeats) }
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
            let doubt = Finding::new("unread-data", message).at(span).mend("check the file together with its 15-File");
            self.judgement.conflicts.push(Conflict::Possible(doubt));
        }
        self.lose_boards(((said - found) as u64).min(u32::MAX.into()), side, || {
            let message = format!("the count line says {said}, but the file ends after {holds}");
            Finding::new("missing-board", message).at(span).mend("hand in the whole file, or mend the count line")
        });
    }

    /// Finds each board of the 15-File in the answer.
    pub(super) fn match_boards<'a>(&mut self, problem: &'a [Boards], answer: &'a SolutionFile) -> Matched<'a> {
        let mut answers = by_board(&answer.boards);
        // A program that is run once for each board prints runs that add to each other.
        if sound(&answer.earlier_boards).any(|earlier| answers.contains_key(&earlier.board)) {
            self.note_earlier_runs(answer);
        } else {
            for (board, earlier) in by_board(&answer.earlier_boards) {
                let first = *earlier.later.last().unwrap_or(&earlier.first);
                answers.insert(board, Answers { first, later: Vec::new(), times_set: 0 });
            }
        }
        let mut broken = answer.boards.iter().filter_map(|printed| printed.board().err());
        let mut asked = Vec::new();
        for (index, board) in problem.iter().flat_map(Boards::iter).enumerate() {
            if let Some(answers) = answers.get_mut(&board) {
                asked.push(answers.next());
                continue;
            }
            let text = self.text;
            self.lose_boards(1, board.side, || missing_board(index, board).at(text.end()));
            if let Some(fault) = broken.next() {
                self.judgement.find(|| fault.clone());
            }
        }
        let unasked = broken.count();
        if unasked > 0 {
            let note = format!("Passed over {} that the 15-File does not have.", counted(unasked, "broken board"));
            self.judgement.notes.push(note);
        }
        let (set, unset): (Vec<_>, Vec<_>) = answers.values().partition(|answers| answers.times_set > 0);
        let extra = unset.iter().flat_map(|answers| [answers.first].into_iter().chain(answers.later.iter().copied()));
        Matched { asked, extra: extra.collect(), repeats: in_order(set.into_iter().flat_map(Answers::repeats)) }
    }

    pub(super) fn note_earlier_runs(&mut self, answer: &SolutionFile) {
        if let Some(first) = answer.boards.first().filter(|_| !answer.earlier_boards.is_empty()) {
            let line = self.text.line_number(first.first_row.start);
            let note = format!("The file holds several runs. Only the last counts; its first board is in line {line}.");
            self.judgement.notes.push(note);
        }
    }
}

fn missing_board(index: usize, board: Board) -> Finding {
    let first_row = board.labels[..board.side].iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    let message =
        format!("board {} of the 15-File, which begins {}, has no counts here", index + 1, excerpt(&first_row));
    Finding::new("missing-board", message).mend("copy the board exactly, and give its counts under it")
}
