//! The rule behind each decision, and the maze wall by wall.

use std::sync::Arc;

use serde_json::json;

use super::draw::{self, Floor};
use super::referee;
use super::wall::{Decision, Proposals, Ruling, Wall};
use crate::budget::Budget;
use crate::picture::Ink;
use crate::puzzle::{Explanation, MAX_STEPS, Step};

pub fn explain(proposals: Arc<Proposals>, budget: &Budget) -> Explanation {
    let side = proposals.side;
    let rulings = referee::rulings(&proposals, budget).unwrap_or_default();
    let ruled: Vec<(Wall, Ruling)> =
        proposals.walls.iter().copied().zip(rulings.iter().copied()).take(MAX_STEPS).collect();
    let explanation: Explanation = ruled.iter().map(|&(wall, ruling)| step(wall, ruling, side)).collect();
    explanation.cut_short_if(ruled.len() < proposals.walls.len()).with_pictures(move |done| {
        let canvas = draw::canvas(format!("After {done} of {} proposals", proposals.walls.len()), side)?;
        let removed = ruled[..done].iter().filter(|(_, ruling)| ruling.decision().removes());
        let latest = ruled[..done].last().map(|&(wall, _)| draw::cell_of(wall, side));
        let floor = Floor::new(side, removed.map(|&(wall, _)| wall));
        Ok(floor.draw(canvas).with_frames(Ink::Purple, "this proposal", latest))
    })
}

fn step(wall: Wall, ruling: Ruling, side: usize) -> Step {
    let ([a, b], decision) = (wall.points(side), ruling.decision());
    let rule = match decision {
        Decision::Cat => "cat",
        Decision::Loop => "loop",
        Decision::Done => "done",
        Decision::Knock => "knock",
    };
    let (letter, fate) = (char::from(decision as u8), if decision.removes() { "goes" } else { "stays" });
    let rooms = format!("{} {} and {} {}", a.row, a.col, b.row, b.col);
    Step::new(rule, format!("{letter}: the wall between rooms {rooms} {fate}, as {}.", ruling.reason()))
        .with("decision", letter.to_string())
        .with("rooms", json!([[a.row, a.col], [b.row, b.col]]))
}

#[cfg(test)]
mod tests {
    use crate::puzzles::catmouse::CatMouse;
    use crate::testing::explained;

    #[test]
    fn each_decision_names_its_wall_and_its_rule() {
        let explanation = explained(&CatMouse, "2 4\n0 0 E\n1 0 N\n1 0 E\n0 1 S\n");
        let rules: Vec<_> = explanation.steps.iter().map(|step| step.rule).collect();
        assert_eq!(rules, ["cat", "knock", "done", "cat"]);
        assert_eq!(
            explanation.steps[0].message,
            "C: the wall between rooms 0 0 and 0 1 stays, as the cat could then reach the mouse."
        );
        let shows_way = |done| explanation.picture_after(done).unwrap().unwrap().svg().contains("way to the food");
        assert_eq!([2, 3].map(shows_way), [false, true]);
    }
}
