//! Histograms, as SVG that stands alone or inside a page.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use super::Ink;
use super::svg::{self, escaped};

const MOST_BARS: f64 = 20.0;
const MOST_GRID_LINES: f64 = 5.0;
/// A value is an outlier if it is more than so many times the upper quartile of its series.
const OUTLIER_FACTOR: f64 = 4.0;
const WIDTH: usize = 460;
const HEIGHT: usize = 270;
/// The edges of the plot, in pixels from the top left.
const LEFT: f64 = 72.0;
const RIGHT: f64 = 436.0;
const TOP: f64 = 46.0;
const BOTTOM: f64 = 216.0;
/// The outliers' bar stands apart, at the right of so much room.
const OUTLIERS_ROOM: f64 = 56.0;
const OUTLIERS_WIDTH: f64 = 20.0;
/// One among thousands must still show.
const LEAST_BAR_HEIGHT: f64 = 2.0;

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
    /// The values past the last bar.
    outliers: Vec<f64>,
    /// The right edge of the last bar, in pixels.
    scale_end: f64,
}

impl Chart {
    /// A histogram of each titled series, on a scale that no outlier stretches.
    pub fn on_one_scale(series: &[(String, Vec<f64>)], axes: Axes) -> Vec<Self> {
        let top = series.iter().filter_map(|(_, values)| largest_usual(values)).reduce(f64::max).unwrap_or(1.0);
        let charts: Vec<Self> =
            series.iter().map(|(title, values)| Self::histogram(title, values, 0.0..=top, axes)).collect();
        let tallest = charts.iter().map(|chart| chart.tallest).max().unwrap_or(1);
        let scale_end = charts.iter().map(|chart| chart.scale_end).fold(RIGHT, f64::min);
        charts.into_iter().map(|chart| Self { tallest, scale_end, ..chart }).collect()
    }

    /// Values past the range get a bar of their own.
    pub fn histogram(title: &str, values: &[f64], range: RangeInclusive<f64>, axes: Axes) -> Self {
        let (low, span) = (*range.start(), (range.end() - range.start()).max(1e-3));
        let is_whole = values.iter().all(|value| value.fract() == 0.0);
        let step = round_step(span, MOST_BARS).max(if is_whole { 1.0 } else { 0.0 });
        // A value on a bar's edge belongs to that bar, whatever the division rounds to.
        let bar_of = |value: f64| ((value - low) / step + 1e-9) as usize;
        let (mut counts, mut outliers) = (vec![0; bar_of(low + span) + 1], Vec::new());
        for &value in values {
            match counts.get_mut(bar_of(value)) {
                Some(count) => *count += 1,
                None => outliers.push(value),
            }
        }
        let tallest = counts.iter().copied().fold(outliers.len().max(1), usize::max);
        let scale_end = if outliers.is_empty() { RIGHT } else { RIGHT - OUTLIERS_ROOM };
        Self { title: title.to_owned(), axes, low, step, counts, tallest, outliers, scale_end }
    }

    /// The least value that a bar counts.
    fn edge(&self, bar: usize) -> String {
        self.number(self.low + bar as f64 * self.step)
    }

    fn number(&self, value: f64) -> String {
        // Some systems give the logarithm of 0.1 as a hair under -1.
        let decimals = (-self.step.log10() - 1e-9).ceil().max(0.0) as usize;
        if value < 1e9 { format!("{value:.decimals$}") } else { format!("{value:.1e}") }
    }

    /// Where the outliers lie, if there are any.
    fn outlying_range(&self) -> Option<String> {
        let [least, most] = [f64::min, f64::max].map(|pick| self.outliers.iter().copied().reduce(pick));
        let (least, most) = (self.number(least?), self.number(most?));
        Some(if least == most { format!("at {most}") } else { format!("from {least} to {most}") })
    }
}

/// The largest value that is no outlier. Zeros are left out, since a coarse clock gives little else.
fn largest_usual(values: &[f64]) -> Option<f64> {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|&value| value > 0.0).collect();
    sorted.sort_by(f64::total_cmp);
    let upper_quartile = sorted[sorted.len().checked_sub(1)? * 3 / 4];
    sorted.into_iter().rfind(|&value| value <= OUTLIER_FACTOR * upper_quartile)
}

fn draw_bar(f: &mut Formatter<'_>, x: f64, top: f64, width: f64, ink: Ink, title: &str) -> fmt::Result {
    let height = (BOTTOM - top).max(LEAST_BAR_HEIGHT);
    write!(f, r#"<rect x="{x:.1}" y="{:.1}" width="{width:.1}" height="{height:.1}" fill="{ink}">"#, BOTTOM - height)?;
    writeln!(f, "<title>{title}</title></rect>")
}

impl Display for Chart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        svg::opening(f, &self.title, WIDTH, HEIGHT, None)?;
        let tick = round_step(self.tallest as f64, MOST_GRID_LINES).max(1.0) as usize;
        let top_count = self.tallest.next_multiple_of(tick);
        let y_of = |count: usize| BOTTOM - (BOTTOM - TOP) * count as f64 / top_count as f64;
        for (count, y) in (0..=top_count).step_by(tick).map(|count| (count, y_of(count))) {
            let ink = if count == 0 { Ink::Grey } else { Ink::Mist };
            write!(f, r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="{ink}"/>"#)?;
            writeln!(f, r#"<text x="{}" y="{:.1}" text-anchor="end">{count}</text>"#, LEFT - 6.0, y + 4.0)?;
        }
        let bar_width = (self.scale_end - LEFT) / self.counts.len() as f64;
        let x_of = |bar: usize| LEFT + bar as f64 * bar_width;
        for (bar, &count) in self.counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let title = format!("from {}: {count}", self.edge(bar));
            draw_bar(f, x_of(bar) + 0.5, y_of(count), bar_width - 1.0, Ink::Blue, &title)?;
        }
        let label_width = 8.0 * self.edge(self.counts.len()).len() as f64 + 10.0;
        let every = [1, 2, 5].into_iter().find(|&bars| bars as f64 * bar_width >= label_width).unwrap_or(10);
        writeln!(f, r#"<g text-anchor="middle">"#)?;
        for (bar, x) in (0..=self.counts.len()).step_by(every).map(|bar| (bar, x_of(bar))) {
            write!(f, r#"<path d="M{x:.1} {BOTTOM}v4" stroke="{}"/>"#, Ink::Grey)?;
            writeln!(f, r#"<text x="{x:.1}" y="{}">{}</text>"#, BOTTOM + 18.0, self.edge(bar))?;
        }
        let mut beyond = String::new();
        if let Some(range) = self.outlying_range() {
            let (count, x) = (self.outliers.len(), RIGHT - OUTLIERS_WIDTH / 2.0);
            draw_bar(
                f,
                RIGHT - OUTLIERS_WIDTH,
                y_of(count),
                OUTLIERS_WIDTH,
                Ink::Orange,
                &format!("{range}: {count}"),
            )?;
            writeln!(f, r#"<text x="{x}" y="{:.1}">{count}</text>"#, y_of(count) - 5.0)?;
            writeln!(f, r#"<text x="{x}" y="{}">more</text>"#, BOTTOM + 18.0)?;
            beyond = format!(" ({count} off the scale, {range})");
        }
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

    const AXES: Axes = Axes { measured: "Time", counted: "Games" };

    fn bars(chart: &Chart) -> Vec<String> {
        let svg = chart.to_string();
        svg.split("<title>").skip(2).filter_map(|rest| Some(rest.split('<').next()?.to_owned())).collect()
    }

    #[test]
    fn every_value_lands_in_the_bar_that_names_it() {
        let chart = Chart::histogram("", &[0.0, 0.3, 0.3, 1.0, 7.0, 9.0], 0.0..=1.0, AXES);
        assert_eq!(bars(&chart), ["from 0.0: 1", "from 0.3: 2", "from 1.0: 1", "from 7.0 to 9.0: 2"]);
        let svg = chart.to_string();
        assert!(svg.contains(">Time (2 off the scale, from 7.0 to 9.0)<") && svg.contains(">Games<"));
    }

    #[test]
    fn one_slow_run_among_few_stretches_no_scale() {
        let series =
            [vec![1.0, 2.0, 3.0, 5000.0], vec![0.0, 0.0, 0.0, 0.0, 0.0, 9.0]].map(|times| (String::new(), times));
        let charts = Chart::on_one_scale(&series, AXES);
        assert_eq!(bars(&charts[0]), ["from 1: 1", "from 2: 1", "from 3: 1", "at 5000: 1"]);
        assert_eq!(bars(&charts[1]), ["from 0: 5", "from 9: 1"]);
    }
}
