//! The runs on each board, and the formula that gives its counts.

use super::Fifteen;
use super::board::{Board, Direction};
use super::check::label_set;
use super::count::{Count, Counter, Factorials, windows};
use super::write::LONGEST_PARTIAL;
use crate::budget::Budget;
use crate::puzzle::{Explanation, Step};
use crate::text::{counted, listed};

pub fn explain<'b>(boards: impl Iterator<Item = Board<'b>>, options: Fifteen, budget: &Budget) -> Explanation {
    let (mut factorials, mut is_late) = (Factorials::default(), false);
    let in_time = (1_usize..).zip(boards).take_while(|_| {
        is_late = budget.check().is_err();
        !is_late
    });
    let steps = in_time.flat_map(|(number, board)| {
        let mut working = Working { board, counter: Counter::new(board), options, factorials: &mut factorials };
        working.steps(number).into_iter().map(move |step| step.with("board", number))
    });
    steps.collect::<Explanation>().cut_short_if(is_late)
}

struct Working<'w> {
    board: Board<'w>,
    counter: Counter<'w>,
    options: Fifteen,
    factorials: &'w mut Factorials,
}

impl Working<'_> {
    fn steps(&mut self, number: usize) -> Vec<Step> {
        let mut steps = if self.board.side == 2 { vec![self.three_boards(number)] } else { self.formula(number) };
        let longest = if self.options.partials { self.board.side.min(LONGEST_PARTIAL) } else { 0 };
        steps.extend((2..=longest).map(|k| self.partials(k)));
        steps
    }

    fn three_boards(&mut self, number: usize) -> Step {
        let turned = (0..3).map(|turns| {
            let [a, b, c] = [0, 1, 2].map(|at| self.board.labels.at((at + turns) % 3));
            format!("{a} {b} / {c}")
        });
        let counts = Direction::ALL.into_iter().zip(self.counter.lines(self.options.full_lines_only));
        let counts =
            counts.map(|(direction, count)| format!("{} = {}", direction.name(), count.in_brief(self.factorials)));
        let short_line = if self.options.full_lines_only { "left out" } else { "always continuous" };
        let message = format!(
            "Board {number} is 2x2, so turns reach only three boards: {}. A line of one block is {short_line}. \
             Counting on them gives {}.",
            listed(turned),
            listed(counts)
        );
        Step::new("listed", message)
    }

    fn formula(&mut self, number: usize) -> Vec<Step> {
        let (n, m) = (self.board.side, self.board.labels.len());
        let [full, short] = [n, n - 1].map(|k| self.counter.runs(k));
        let runs = format!(
            "Board {number} has the labels {}. They hold {} of {n} consecutive labels, and {} of {}.",
            label_set(self.board),
            counted(full as usize, "run"),
            counted(short as usize, "run"),
            n - 1
        );
        let full_lines = format!(
            "With a run in a full row, the other {} blocks can lie in any order, and turns reach half of those orders. \
             There are {} full rows: {}.",
            m - n,
            n - 1,
            self.product(n - 1, n)
        );
        let short_line = if self.options.full_lines_only {
            "The short last row is left out, as the settings ask.".to_owned()
        } else {
            let product = self.product(1, n - 1);
            format!("The short last row takes a run of {}, which leaves {} blocks: {product}.", n - 1, m - n + 1)
        };
        let total = self.counter.lines(self.options.full_lines_only)[0].in_brief(self.factorials);
        vec![
            Step::new("runs", runs),
            Step::new("full-lines", full_lines),
            Step::new("short-line", short_line),
            Step::new("total", format!("So row = {total}. Columns and the reverse lines are counted in the same way.")),
        ]
    }

    fn partials(&mut self, k: usize) -> Step {
        let n = self.board.side;
        let here = self.counter.partials_here(k).in_brief(self.factorials);
        let over_turns = if n == 2 {
            format!("The three boards hold {}", self.counter.partials_over_turns(k).in_brief(self.factorials))
        } else {
            let places = 4 * windows(n, k);
            let product = self.product(places, k);
            format!("In the four directions there are {places} places for one, so all turns hold {product}")
        };
        Step::new("partials", format!("Of {k}-partials, this board holds {here}. {over_turns}."))
    }

    /// Such as `3 x 10 x 11!/2 = 598752000`: the places, the runs, and the orders of the other blocks.
    fn product(&mut self, places: usize, k: usize) -> String {
        let (runs, blocks) = (self.counter.runs(k), self.board.labels.len());
        let value = Count::in_windows(places, runs, k, blocks).in_brief(self.factorials);
        format!("{places} x {runs} x {}!/2 = {value}", blocks - k)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::explained;

    #[test]
    fn the_working_adds_up_to_the_counts() {
        let options = Fifteen { partials: true, full_lines_only: false };
        let working = explained(&options, "2\n1 2 3 4\n5 6 7 8\n9 10 11 12\n13 20 15\n\n1 2\n3\n").to_string();
        for part in [
            "10 runs of 4 consecutive labels, and 11 runs of 3",
            "3 x 10 x 11!/2 = 598752000",
            "1 x 11 x 12!/2 = 2634508800",
            "row = 3233260800",
            "44 x 12 x 13!/2 = 1643933491200",
            "three boards: 1 2 / 3, 2 3 / 1 and 3 1 / 2",
            "row = 5, column = 3, reverse row = 3 and reverse column = 5",
        ] {
            assert!(working.contains(part), "{part} in\n{working}");
        }
    }
}
