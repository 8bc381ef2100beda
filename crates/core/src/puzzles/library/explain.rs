//! What Harry perceived and ruled out at each step.

use serde_json::json;

use super::draw::{self, Panel};
use super::map::{Cell, Map};
use super::play::{self, Algorithm, Cells, Moment, Run};
use super::{Game, write};
use crate::picture::Ink;
use crate::puzzle::{Explanation, MAX_STEPS, Step};
use crate::text::{counted, listed};

/// One algorithm's run on one map.
struct Walk {
    map_number: usize,
    map: Map,
    algorithm: Algorithm,
    run: Run,
}

pub fn explain(games: &[Game]) -> Explanation {
    let (mut walks, mut told) = (Vec::new(), 0);
    for (map_number, game) in (1..).zip(games) {
        for (algorithm, run, _) in &game.runs {
            if told <= MAX_STEPS {
                told += run.path.len();
                walks.push(Walk { map_number, map: game.map, algorithm: *algorithm, run: run.clone() });
            }
        }
    }
    let explanation: Explanation = walks.iter().flat_map(|walk| walk.steps(games.len() > 1)).collect();
    explanation.with_pictures(move |done| {
        let mut moments = walks.iter().flat_map(|walk| (0..walk.run.path.len()).map(move |step| (walk, step)));
        let panel = moments.nth(done.saturating_sub(1)).map(|(walk, step)| walk.panel(step, done > 0));
        let here = panel.as_ref().and_then(|panel| panel.path.last().copied());
        let scene = draw::scene("The library".to_owned(), panel.into_iter())?;
        Ok(scene.with_frames(Ink::Black, "Harry", here.map(draw::in_first_panel)))
    })
}

impl Walk {
    fn panel(&self, step: usize, has_begun: bool) -> Panel {
        if !has_begun {
            return Panel::new(self.map, format!("Scenario {}", self.map.scenario.number()), Vec::new());
        }
        let path = self.run.path[..=step].to_vec();
        let safe = play::moments(&self.map, &path).pop().map_or(Cells::NONE, |moment| moment.safe).iter().collect();
        Panel { safe, ..Panel::new(self.map, format!("{}, step {step}", self.algorithm.name()), path) }
    }

    fn steps(&self, names_map: bool) -> impl Iterator<Item = Step> {
        let on_map = if names_map { format!(" on map {}", self.map_number) } else { String::new() };
        play::moments(&self.map, &self.run.path).into_iter().enumerate().map(move |(step, moment)| {
            let (rule, sentences) = self.tell(step, &moment);
            let coordinates = |cells: Cells| cells.iter().map(|Cell { x, y }| json!([x, y])).collect::<Vec<_>>();
            Step::new(rule, format!("{}{on_map}, step {step}: {}", self.algorithm.name(), sentences.join(" ")))
                .with("map", self.map_number)
                .with("algorithm", self.algorithm.name())
                .with("cell", json!([moment.cell.x, moment.cell.y]))
                .with("perceived", coordinates(moment.perception.map_or(Cells::NONE, |seen| seen.zones)))
                .with("ruled_out", coordinates(moment.ruled_out))
        })
    }

    fn tell(&self, step: usize, moment: &Moment) -> (&'static str, Vec<String>) {
        let cell = moment.cell;
        let (mut rule, arrival) = match (step, moment.is_new, moment.is_gamble) {
            (0, ..) => ("start", format!("Harry starts at {cell}.")),
            (_, false, _) => ("revisit", format!("Harry crosses {cell} again.")),
            (_, _, true) => ("gamble", format!("Nothing safe is left, so Harry risks {cell}.")),
            _ => ("explore", format!("Harry moves to {cell}.")),
        };
        let mut sentences = vec![arrival];
        if let Some(seen) = moment.perception.filter(|_| moment.is_new) {
            sentences.extend(seen.finds_book.then(|| "He finds the book.".to_owned()));
            sentences.extend(seen.finds_cloak.then(|| "He finds the cloak.".to_owned()));
            sentences.push(match [seen.zones, seen.inspectors].map(|cells| listed(cells.iter())) {
                [zones, _] if zones.is_empty() => "He perceives no zone.".to_owned(),
                [zones, inspectors] if inspectors.is_empty() => format!("He perceives a zone at {zones}."),
                [zones, inspectors] => format!("He perceives a zone at {zones}, and an inspector at {inspectors}."),
            });
            let inferred = moment.ruled_out - seen.zones;
            sentences
                .extend((!inferred.is_empty()).then(|| format!("That also rules out {}.", listed(inferred.iter()))));
            let is_searching = !self.run.path[..=step].contains(&self.map.book);
            let left = counted(moment.unsearched.len() as usize, "cell");
            sentences.extend(is_searching.then(|| format!("The book may be on {left}.")));
        }
        if step == self.run.steps() {
            let loss = write::reason(&self.map, &self.run).map(|why| format!("He loses: {why}."));
            rule = if loss.is_some() { "lose" } else { "win" };
            sentences.push(loss.unwrap_or("He is at the exit with the book, and wins.".to_owned()));
        }
        (rule, sentences)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::library::Library;
    use crate::testing::explained;

    #[test]
    fn each_step_says_what_was_perceived_and_ruled_out() {
        let told = explained(&Library, "[0,0] [3,3] [7,7] [0,3] [8,0] [0,5]\n1\n").to_string();
        insta::assert_snapshot!(told.lines().take(6).collect::<Vec<_>>().join("\n"));
    }
}
