//! Descriptive statistics and the paired t-test.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Measures {
    pub mean: f64,
    pub median: f64,
    /// The smallest of the commonest values.
    pub mode: f64,
    /// The sample standard deviation, which is 0 for a single value.
    pub deviation: f64,
    pub min: f64,
    pub max: f64,
}

impl Measures {
    pub fn of(values: &[f64]) -> Option<Self> {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let (min, max, count) = (*sorted.first()?, *sorted.last()?, sorted.len());
        let mode = sorted.chunk_by(|a, b| a == b).rev().max_by_key(|equal| equal.len())?[0];
        let mean = sorted.iter().sum::<f64>() / count as f64;
        let squares: f64 = sorted.iter().map(|value| (value - mean).powi(2)).sum();
        let deviation = (squares / (count - 1).max(1) as f64).sqrt();
        let median = f64::midpoint(sorted[(count - 1) / 2], sorted[count / 2]);
        Some(Self { mean, median, mode, deviation, min, max })
    }

    pub const NAMES: [&str; 6] = ["mean", "median", "mode", "std dev", "min", "max"];

    /// In the order of [`Measures::NAMES`]; dashes where nothing was measured.
    pub fn cells(measures: Option<Self>, decimals: usize) -> [String; 6] {
        let values = measures.map(|of| [of.mean, of.median, of.mode, of.deviation, of.min, of.max]);
        std::array::from_fn(|at| values.map_or("-".to_owned(), |values| format!("{:.decimals$}", values[at])))
    }
}

/// Student's two-sided t-test on differences within pairs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Paired {
    pub pairs: usize,
    pub mean_difference: f64,
    /// The 95% confidence interval of the mean difference.
    pub interval: [f64; 2],
    /// `None` when every pair differs by the same amount.
    pub t: Option<f64>,
    pub p: f64,
}

impl Paired {
    /// `None` for fewer than two pairs.
    pub fn of(differences: &[f64]) -> Option<Self> {
        let (pairs, Measures { mean, deviation, .. }) = (differences.len(), Measures::of(differences)?);
        let student = StudentsT::new(0.0, 1.0, (pairs - 1) as f64).ok()?;
        let error = deviation / (pairs as f64).sqrt();
        let margin = student.inverse_cdf(0.975) * error;
        let t = (error > 0.0).then(|| mean / error);
        let p = t.map_or(f64::from(u8::from(mean == 0.0)), |t| 2.0 * student.sf(t.abs()));
        Some(Self { pairs, mean_difference: mean, interval: [mean - margin, mean + margin], t, p })
    }

    pub fn is_significant(&self) -> bool {
        self.p < 0.05
    }

    /// The result as a paper would state it.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_are_the_textbook_ones() {
        let measures = Measures::of(&[9.0, 4.0, 2.0, 4.0, 5.0, 5.0, 7.0, 4.0]).unwrap();
        assert_eq!(
            (measures.mean, measures.median, measures.mode, measures.min, measures.max),
            (5.0, 4.5, 4.0, 2.0, 9.0)
        );
        assert!((measures.deviation - (32.0_f64 / 7.0).sqrt()).abs() < 1e-12);
    }

    /// The values are those of `scipy.stats.ttest_1samp(differences, 0)` and its `confidence_interval()`.
    #[test]
    fn the_paired_test_agrees_with_scipy() {
        let many: Vec<f64> = (0..100_000_i64).map(|index| (index * 7919 % 201 - 99) as f64).collect();
        for (differences, expected) in [
            (&[3.0, -1.0][..], [0.5, 0.704832765, -24.4124095, 26.4124095]),
            (
                &[3.0, -1.0, 4.0, 1.0, -5.0, 9.0, 2.0, 6.0, 5.0, 3.0],
                [2.21192619, 0.0542744135, -0.0613147219, 5.46131472],
            ),
            (&many, [5.44456125, 5.20550364e-08, 0.639369971, 1.35863003]),
        ] {
            let test = Paired::of(differences).unwrap();
            for (ours, theirs) in
                [test.t.unwrap(), test.p, test.interval[0], test.interval[1]].into_iter().zip::<[f64; 4]>(expected)
            {
                assert!((ours / theirs - 1.0).abs() < 1e-5, "{ours} against {theirs}");
            }
        }
    }

    #[test]
    fn too_little_data_gives_no_test_and_no_nan() {
        assert_eq!((Paired::of(&[]), Paired::of(&[1.0])), (None, None));
        assert_eq!(Paired::of(&[0.0, 0.0]).map(|test| (test.t, test.p)), Some((None, 1.0)));
    }
}
