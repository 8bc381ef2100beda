//! 4×4 boards typed by hand, a label or a row at a time.

use super::board::{Boards, USUAL_BLOCKS, USUAL_HIGHEST, USUAL_SIDE};
use super::write;
use crate::puzzle::Dialogue;
use crate::text::{Text, counted};

#[derive(Default)]
pub struct BoardDialogue {
    boards: Boards,
    labels: Vec<u32>,
}

impl BoardDialogue {
    fn refusal(&self, word: &str, number: Option<i64>) -> Option<String> {
        let Some(number) = number else { return Some(format!("`{word}` is not a number")) };
        let Some(label) = u32::try_from(number).ok().filter(|label| (1..=USUAL_HIGHEST).contains(label)) else {
            return Some(format!("{word} is outside 1 to {USUAL_HIGHEST}"));
        };
        let at = self.labels.iter().position(|&earlier| earlier == label)?;
        Some(format!("{label} is on the board already, in row {}, column {}", at / USUAL_SIDE + 1, at % USUAL_SIDE + 1))
    }

    fn drawing(&self) -> String {
        let cell = |at: usize| match self.labels.get(at) {
            Some(label) => format!("{label:>4}"),
            None if at == USUAL_BLOCKS => String::new(),
            None if at == self.labels.len() => "   ?".to_owned(),
            None => "   .".to_owned(),
        };
        (0..USUAL_SIDE)
            .map(|row| (0..USUAL_SIDE).map(|col| cell(row * USUAL_SIDE + col)).collect::<String>() + "\n")
            .collect()
    }
}

impl Dialogue for BoardDialogue {
    fn prompt(&self) -> Option<String> {
        let (board, label) = (self.boards.len() + 1, self.labels.len() + 1);
        let way_out = if board > 1 && label == 1 { " (Ctrl-D ends)" } else { "" };
        Some(format!("{}Board {board}, label {label} of {USUAL_BLOCKS}{way_out}: ", self.drawing()))
    }

    fn answer(&mut self, line: &Text) -> Vec<String> {
        let (mut replies, mut rows) = (Vec::new(), line.rows());
        let Some(row) = rows.next_row() else { return replies };
        for (index, token) in row.tokens.iter().enumerate() {
            let word = row.quote(token);
            let is_space = matches!(word.as_str(), "0" | "-1" | "_" | "x" | "X");
            if is_space && self.labels.is_empty() && self.boards.len() > 0 {
                continue;
            }
            if let Some(why) = self.refusal(&word, token.number) {
                // What follows would slip into the wrong places.
                let left = row.tokens.len() - index - 1;
                let rest = if left > 0 {
                    format!(", and then the {} after it", counted(left, "label"))
                } else {
                    String::new()
                };
                replies.push(format!("{why}. Type this label again{rest}."));
                break;
            }
            self.labels.extend(token.number.map(|label| label as u32));
            if self.labels.len() == USUAL_BLOCKS {
                replies.push(format!("{}Board {} is complete.\n", self.drawing(), self.boards.len() + 1));
                self.boards.push(USUAL_SIDE, &std::mem::take(&mut self.labels));
            }
        }
        replies
    }

    fn unfinished(&self) -> Option<String> {
        let labels: Vec<String> = self.labels.iter().map(u32::to_string).collect();
        (!labels.is_empty())
            .then(|| format!("board {} ended after the labels {}", self.boards.len() + 1, labels.join(" ")))
    }

    fn problem(&self) -> Option<String> {
        (self.boards.len() > 0).then(|| write::fifteen_file(&self.boards))
    }
}
