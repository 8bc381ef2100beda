//! A study as text and as CSV.

use std::fmt::{self, Display, Formatter};

use super::{Group, Study};
use crate::core::puzzles::library::write::{Cells, Drawing};
use crate::core::statistics::{Measures, Paired};
use crate::core::text::counted;

const DRAWN_MAPS: usize = 3;

impl Display for Study {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let row = |f: &mut Formatter<'_>, name: &str, cells: &[String]| {
            writeln!(f, "{name:<26}{}", cells.iter().map(|cell| format!("{cell:>9}")).collect::<String>())
        };
        writeln!(f, "{}, seed {}; {} impossible\n", counted(self.maps, "random map"), self.seed, self.impossible)?;
        row(f, "Outcomes", &["wins", "losses", "won"].map(str::to_owned))?;
        for group in &self.groups {
            let share = format!("{:.1}%", 100.0 * group.wins as f64 / self.maps as f64);
            row(f, &group.name(), &[group.wins.to_string(), group.losses.to_string(), share])?;
        }
        let mut measures_table = |title: &str, cells: fn(&Group) -> [String; 6]| {
            writeln!(f)?;
            row(f, title, &Measures::NAMES.map(str::to_owned))?;
            self.groups.iter().try_for_each(|group| row(f, &group.name(), &cells(group)))
        };
        measures_table("Steps of the games won", |group| Measures::cells(group.steps, 2))?;
        measures_table("Time of all games, in ms", |group| Measures::cells(group.time_ms, 3))?;
        writeln!(f, "\nPaired t-tests, the first minus the second on the same map")?;
        for comparison in &self.comparisons {
            let (steps, time) = (Paired::sentence(comparison.steps, 2), Paired::sentence(comparison.time_ms, 4));
            writeln!(
                f,
                "\n{} against {}\n  steps: {steps}\n  ms:    {time}\n  {}",
                comparison.first, comparison.second, comparison.conclusion
            )?;
        }
        for trial in self.trials.iter().filter(|trial| trial.shortest.is_none()).take(DRAWN_MAPS) {
            write!(
                f,
                "\nImpossible: {}\n{}",
                Cells(&trial.map.positions()),
                Drawing { map: &trial.map, path: &[], colour: false }
            )?;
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
        for (Group { scenario, algorithm, .. }, sample) in study.groups.iter().zip(trial.samples) {
            let outcome = if sample.is_win { "win" } else { "lose" };
            csv += &format!("{map},{scenario},{algorithm},{outcome},{},{}\n", sample.steps, sample.milliseconds());
        }
    }
    csv
}
