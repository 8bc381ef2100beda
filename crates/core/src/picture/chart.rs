//! Histograms, as SVG that stands alone or inside a page.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use super::Ink;
use super::svg::{self, escaped};

const MOST_BARS: f64 = 20.0;
const MOST_GRID_LINES: f64 = 5.0;
const WIDTH: usize = 460;
const HEIGHT: usize = 270;
/// The edges of the plot, in pixels from the top left.
const LEFT: f64 = 72.0;
const RIGHT: f64 = 436.0;
const TOP: f64 = 46.0;
const BOTTOM: f64 = 216.0;

/// The titles of a histogram's axes.
#[derive(Clone, Copy)]
pub struct Axes {
    pub measured: &'static str,
    pub counted: &'static str,
}

pub struct Chart {
    pub title: String,
    axes: Axes,
    /// The least value that the first bar counts, and the width of each.
    low: f64,
    step: f64,
    counts: Vec<usize>,
    /// The count at the top of the plot, or less.
    tallest: usize,
    has_outliers: bool,
}

impl Chart {
    /// A histogram of each titled series. Their shared scale leaves out the top 0.5%, so that an outlier cannot stretch it.
    pub fn on_one_scale(series: &[(String, Vec<f64>)], axes: Axes) -> Vec<Self> {
        let mut pooled: Vec<f64> = series.iter().flat_map(|(_, values)| values).copied().collect();
        pooled.sort_by(f64::total_cmp);
        let top = pooled.get(pooled.len() * 995 / 1000).copied().unwrap_or(1.0);
        let charts: Vec<Self> =
            series.iter().map(|(title, values)| Self::histogram(title, values, 0.0..=top, axes)).collect();
        let tallest = charts.iter().map(|chart| chart.tallest).max().unwrap_or(1);
        charts.into_iter().map(|chart| Self { tallest, ..chart }).collect()
    }

    /// Values past the range count towards the last bar.
    pub fn histogram(title: &str, values: &[f64], range: RangeInclusive<f64>, axes: Axes) -> Self {
        let (low, span) = (*range.start(), (range.end() - range.start()).max(1e-3));
        let is_whole = values.iter().all(|value| value.fract() == 0.0);
        let step = round_step(span, MOST_BARS).max(if is_whole { 1.0 } else { 0.0 });
        // A value on a bar's edge belongs to that bar, whatever the division rounds to.
        let bar_of = |value: f64| ((value - low) / step + 1e-9) as usize;
        let last = bar_of(low + span);
        let mut counts = vec![0; last + 1];
        values.iter().for_each(|&value| counts[bar_of(value).min(last)] += 1);
        let tallest = counts.iter().copied().max().unwrap_or(0).max(1);
        let has_outliers = values.iter().any(|&value| bar_of(value) > last);
        Self { title: title.to_owned(), axes, low, step, counts, tallest, has_outliers }
    }

    /// The least value that a bar counts.
    fn edge(&self, bar: usize) -> String {
        // Some systems give the logarithm of 0.1 as a hair under -1.
        let decimals = (-self.step.log10() - 1e-9).ceil().max(0.0) as usize;
        format!("{:.decimals$}", self.low + bar as f64 * self.step)
    }
}

impl Display for Chart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        svg::opening(f, &self.title, WIDTH, HEIGHT)?;
        let tick = round_step(self.tallest as f64, MOST_GRID_LINES).max(1.0) as usize;
        let top_count = self.tallest.next_multiple_of(tick);
        let y_of = |count: usize| BOTTOM - (BOTTOM - TOP) * count as f64 / top_count as f64;
        for (count, y) in (0..=top_count).step_by(tick).map(|count| (count, y_of(count))) {
            let ink = if count == 0 { Ink::Grey } else { Ink::Mist };
            write!(f, r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="{ink}"/>"#)?;
            writeln!(f, r#"<text x="{}" y="{:.1}" text-anchor="end">{count}</text>"#, LEFT - 6.0, y + 4.0)?;
        }
        let bar_width = (RIGHT - LEFT) / self.counts.len() as f64;
        let x_of = |bar: usize| LEFT + bar as f64 * bar_width;
        for (bar, &count) in self.counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let (x, y, width, blue) = (x_of(bar) + 0.5, y_of(count), bar_width - 1.0, Ink::Blue);
            write!(f, r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{:.1}" fill="{blue}">"#, BOTTOM - y)?;
            writeln!(f, "<title>from {}: {count}</title></rect>", self.edge(bar))?;
        }
        let label_width = 8.0 * self.edge(self.counts.len()).len() as f64 + 10.0;
        let every = [1, 2, 5].into_iter().find(|&bars| bars as f64 * bar_width >= label_width).unwrap_or(10);
        writeln!(f, r#"<g text-anchor="middle">"#)?;
        for (bar, x) in (0..=self.counts.len()).step_by(every).map(|bar| (bar, x_of(bar))) {
            write!(f, r#"<path d="M{x:.1} {BOTTOM}v4" stroke="{}"/>"#, Ink::Grey)?;
            writeln!(f, r#"<text x="{x:.1}" y="{}">{}</text>"#, BOTTOM + 18.0, self.edge(bar))?;
        }
        let beyond = if self.has_outliers { " (the last bar counts all beyond it too)" } else { "" };
        let (measured, counted) = (escaped(self.axes.measured), escaped(self.axes.counted));
        writeln!(f, r#"<text x="{}" y="{}">{measured}{beyond}</text>"#, LEFT.midpoint(RIGHT), BOTTOM + 40.0)?;
        writeln!(f, r#"<text transform="translate(20 {}) rotate(-90)">{counted}</text>"#, TOP.midpoint(BOTTOM))?;
        writeln!(f, "</g></svg>")
    }
}

/// The least step of 1, 2 or 5 times a power of ten that divides `span` into fewer than `most` parts.
fn round_step(span: f64, most: f64) -> f64 {
    let power = 10_f64.powi((span / most).log10().floor() as i32);
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
    // A power of ten is not rounded alike on every system.
    steps.find(|step| span / step < most - 1e-9).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_lands_in_the_bar_that_names_it() {
        let axes = Axes { measured: "Time", counted: "Games" };
        let svg = Chart::histogram("", &[0.0, 0.3, 0.3, 1.0, 7.0], 0.0..=1.0, axes).to_string();
        let bars: Vec<_> = svg.split("<title>from ").skip(1).filter_map(|rest| rest.split('<').next()).collect();
        assert_eq!(bars, ["0.0: 1", "0.3: 2", "1.0: 2"]);
        assert!(svg.contains(">Time (the last bar counts all beyond it too)<") && svg.contains(">Games<"));
    }
}
