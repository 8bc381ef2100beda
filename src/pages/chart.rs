//! Histograms, as SVG that takes its colours from the page.

use std::ops::RangeInclusive;

use askama::Template;

use crate::core::puzzle::Series;

const MOST_BARS: f64 = 20.0;
const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 120.0;

#[derive(Template)]
#[template(path = "chart.html")]
pub struct Chart {
    title: String,
    bars: Vec<Bar>,
    bar_width: f64,
}

struct Bar {
    /// The least value that it counts.
    from: String,
    count: usize,
    x: f64,
    height: f64,
}

impl Chart {
    /// A histogram of each series. Their shared scale leaves out the top 0.5%, so that an outlier cannot stretch it.
    pub fn on_one_scale(all: &[Series]) -> Vec<Self> {
        let mut pooled: Vec<f64> = all.iter().flat_map(|series| &series.values).copied().collect();
        pooled.sort_by(f64::total_cmp);
        let top = pooled.get(pooled.len() * 995 / 1000).copied().unwrap_or(1.0);
        all.iter().map(|series| Self::histogram(&series.name, &series.values, 0.0..=top)).collect()
    }

    /// Values past the range count towards the last bar.
    pub fn histogram(title: &str, values: &[f64], range: RangeInclusive<f64>) -> Self {
        let (low, span) = (*range.start(), (range.end() - range.start()).max(1e-3));
        let step = round_step(span);
        // A value on a bar's edge belongs to that bar, whatever the division rounds to.
        let bar_of = |value: f64| ((value - low) / step + 1e-9) as usize;
        let mut counts = vec![0; bar_of(low + span) + 1];
        for &value in values {
            let bar = bar_of(value).min(counts.len() - 1);
            counts[bar] += 1;
        }
        let (bar_width, tallest) = (WIDTH / counts.len() as f64, counts.iter().copied().max().unwrap_or(0).max(1));
        let decimals = (-step.log10()).ceil().max(0.0) as usize;
        let bar = |(index, count): (usize, usize)| Bar {
            from: format!("{:.decimals$}", low + index as f64 * step),
            count,
            x: index as f64 * bar_width,
            height: HEIGHT * count as f64 / tallest as f64,
        };
        Self { title: title.to_owned(), bars: counts.into_iter().enumerate().map(bar).collect(), bar_width }
    }
}

/// The least step of 1, 2 or 5 times a power of ten that divides `span` into fewer than [`MOST_BARS`].
fn round_step(span: f64) -> f64 {
    let power = 10_f64.powf((span / MOST_BARS).log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
    steps.find(|step| span / step < MOST_BARS).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_lands_in_the_bar_that_names_it() {
        let chart = Chart::histogram("", &[0.0, 0.3, 0.3, 1.0, 7.0], 0.0..=1.0);
        let filled: Vec<_> =
            chart.bars.iter().filter(|bar| bar.count > 0).map(|bar| (bar.from.as_str(), bar.count)).collect();
        assert_eq!(filled, [("0.0", 1), ("0.3", 2), ("1.0", 2)]);
    }
}
