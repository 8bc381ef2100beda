//! A study as text and as CSV.

use std::fmt::{self, Display, Formatter};

use super::study::{Group, Origin, Study};
use crate::puzzles::library::write::{Cells, Drawing};
use crate::statistics::{Measures, Paired};
use crate::text::{counted, printable};

const DRAWN_MAPS: usize = 3;

impl Display for Study {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let row = |f: &mut Formatter<'_>, name: &str, cells: &[String]| {
            writeln!(f, "{:<26}{}", printable(name), cells.iter().map(|cell| format!(" {cell:>8}")).collect::<String>())
        };
        match &self.origin {
            Origin::Played { seed } => write!(f, "{}, seed {seed}", counted(self.maps, "random map"))?,
            Origin::Reported { .. } => write!(f, "Your runs on {}", counted(self.maps, "map"))?,
        }
        writeln!(f, "; {} impossible", self.impossible)?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{}", printable(note)))?;
        writeln!(f)?;
        row(f, "Outcomes", &["wins", "losses", "won"].map(str::to_owned))?;
        for group in &self.groups {
            let share = format!("{:.1}%", 100.0 * group.wins as f64 / (group.wins + group.losses) as f64);
            row(f, &group.name(), &[group.wins.to_string(), group.losses.to_string(), share])?;
        }
        let mut measures_table = |title: &str, cells: fn(&Group) -> [String; 6]| {
            if self.groups.iter().all(|group| cells(group) == Measures::cells(None, 0)) {
                return Ok(());
            }
            writeln!(f)?;
            row(f, title, &Measures::NAMES.map(str::to_owned))?;
            self.groups.iter().try_for_each(|group| row(f, &group.name(), &cells(group)))
        };
        measures_table("Steps of the games won", |group| Measures::cells(group.steps, 2))?;
        measures_table("Time of all games, in ms", |group| Measures::cells(group.time_ms, 3))?;
        if !self.comparisons.is_empty() {
            writeln!(f, "\nPaired t-tests, the first minus the second on the same map")?;
        }
        for comparison in &self.comparisons {
            let (steps, time) = (Paired::sentence(comparison.steps, 2), Paired::sentence(comparison.time_ms, 4));
            let [first, second, on_steps, on_time] =
                [&comparison.first, &comparison.second, &comparison.conclusion, &comparison.time_conclusion]
                    .map(|words| printable(words));
            writeln!(f, "\n{first} against {second}\n  steps: {steps}\n  ms:    {time}\n  {on_steps}\n  {on_time}")?;
        }
        for map in self.impossible_maps().take(DRAWN_MAPS) {
            writeln!(f, "\nImpossible: {}", Cells(&map.positions()))?;
            write!(f, "{}", Drawing { map: &map, path: &[], colour: false })?;
        }
        Ok(())
    }
}

/// A row for each run.
pub fn csv(study: &Study) -> String {
    let mut csv = String::from("map,positions,shortest,scenario,algorithm,outcome,steps,time_ms\n");
    for (number, trial) in (1..).zip(&study.trials) {
        let shortest = trial.shortest.map_or(String::new(), |steps| steps.to_string());
        let map = format!("{number},\"{}\",{shortest}", Cells(&trial.map.positions()));
        for (group, sample) in study.groups.iter().filter_map(|group| Some((group, trial.samples[group.place]?))) {
            let outcome = if sample.is_win { "win" } else { "lose" };
            let time = sample.time_ms.map_or(String::new(), |time| time.to_string());
            let algorithm = plain_name(&group.algorithm);
            csv += &format!("{map},{},{algorithm},{outcome},{},{time}\n", group.scenario, sample.steps);
        }
    }
    csv
}

/// A program names its own algorithm. Without other signs, the name can neither break a row nor become a formula.
fn plain_name(name: &str) -> String {
    let plain: String = name.chars().filter(|&c| c.is_alphanumeric() || " *-".contains(c)).collect();
    plain.trim_start_matches([' ', '-']).to_owned()
}
