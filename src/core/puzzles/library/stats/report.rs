//! A study as text and as CSV.

use std::fmt::{self, Display, Formatter};

use super::{Group, Measures, Paired, Study};
use crate::core::puzzles::library::write::{Cells, Drawing};
use crate::core::text::counted;

const DRAWN_MAPS: usize = 3;

impl Measures {
    pub const NAMES: [&str; 6] = ["mean", "median", "mode", "std dev", "min", "max"];

    /// In the order of [`Measures::NAMES`]; dashes where nothing was measured.
    pub fn cells(measures: Option<Self>, decimals: usize) -> [String; 6] {
        let values = measures.map(|of| [of.mean, of.median, of.mode, of.deviation, of.min, of.max]);
        std::array::from_fn(|at| values.map_or("-".to_owned(), |values| format!("{:.decimals$}", values[at])))
    }
}

impl Paired {
    pub fn sentence(test: Option<Self>, decimals: usize) -> String {
        let Some(Self { pairs, mean_difference, interval: [low, high], t, p }) = test else {
            return "too few pairs".to_owned();
        };
        let t = t.map_or(String::new(), |t| format!("t({}) = {t:.2}, ", pairs - 1));
        let p = if p < 1e-4 { "p < 0.0001".to_owned() } else { format!("p = {p:.4}") };
        format!(
            "mean difference {mean_difference:+.decimals$}, 95% interval {low:+.decimals$} to {high:+.decimals$}, {t}{p}"
        )
    }
}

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
        for (title, is_time) in [("Steps of the games won", false), ("Time of all games, in ms", true)] {
            writeln!(f)?;
            row(f, title, &Measures::NAMES.map(str::to_owned))?;
            for group in &self.groups {
                row(
                    f,
                    &group.name(),
                    &if is_time { Measures::cells(group.time_ms, 3) } else { Measures::cells(group.steps, 2) },
                )?;
            }
        }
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

impl Study {
    /// A row for each run.
    pub fn csv(&self) -> String {
        let mut csv = String::from("map,positions,shortest,scenario,algorithm,outcome,steps,time_ms\n");
        for (number, trial) in (1..).zip(&self.trials) {
            let shortest = trial.shortest.map_or(String::new(), |steps| steps.to_string());
            let map = format!("{number},\"{}\",{shortest}", Cells(&trial.map.positions()));
            for (Group { scenario, algorithm, .. }, sample) in self.groups.iter().zip(trial.samples) {
                let outcome = if sample.is_win { "win" } else { "lose" };
                csv += &format!("{map},{scenario},{algorithm},{outcome},{},{}\n", sample.steps, sample.milliseconds());
            }
        }
        csv
    }
}
