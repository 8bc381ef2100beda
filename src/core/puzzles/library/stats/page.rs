//! A study as the content of a page.

use super::{Comparison, Group, Study};
use crate::core::puzzle::{Block, ReportPage, Series, TableRow};
use crate::core::statistics::{Measures, Paired};

const METHOD: &str = "Paired t-tests, two-sided, of the first minus the second on the same map. \
    Steps are compared on the maps that both won.";
const CHART_KEY: &str = "A bar counts the games from its label up to the next. The last one counts all beyond it too.";

pub fn page(study: &Study) -> ReportPage {
    let Study { maps, seed, impossible, .. } = study;
    let mut blocks = vec![
        Block::Paragraph(format!(
            "Both algorithms played the same {maps} random maps in both scenarios (seed {seed}). \
             Nobody could win {impossible} of them."
        )),
        table(study, &["wins", "losses"], |group| vec![group.wins.to_string(), group.losses.to_string()]),
        Block::Heading("Comparisons".to_owned()),
        Block::Note(vec![METHOD.to_owned()]),
    ];
    blocks.extend(study.comparisons.iter().flat_map(comparison));
    blocks.extend([
        Block::Heading("Steps of the games won".to_owned()),
        table(study, &Measures::NAMES, |group| Measures::cells(group.steps, 2).into()),
        histograms(study, Study::steps),
        Block::Heading("Time of all games, in ms".to_owned()),
        table(study, &Measures::NAMES, |group| Measures::cells(group.time_ms, 3).into()),
        histograms(study, Study::times),
        Block::Note(vec![CHART_KEY.to_owned()]),
    ]);
    if let Some(scene) = study.impossible_maps() {
        blocks.extend([Block::Heading("Maps that nobody could win".to_owned()), Block::Picture(Box::new(scene))]);
    }
    ReportPage { title: "The library: Backtracking and A*".to_owned(), blocks }
}

fn comparison(comparison: &Comparison) -> [Block; 3] {
    [
        Block::Subheading(format!("{} against {}", comparison.first, comparison.second)),
        Block::Paragraph(comparison.conclusion.clone()),
        Block::Note(vec![
            format!("Steps: {}", Paired::sentence(comparison.steps, 2)),
            format!("Time in ms: {}", Paired::sentence(comparison.time_ms, 4)),
        ]),
    ]
}

fn table(study: &Study, columns: &[&'static str], figures: fn(&Group) -> Vec<String>) -> Block {
    let rows = study.groups.iter().map(|group| TableRow { name: group.name(), figures: figures(group) });
    Block::Table { columns: columns.to_vec(), rows: rows.collect() }
}

fn histograms(study: &Study, values: fn(&Study, usize) -> Vec<f64>) -> Block {
    let series = |(index, group): (usize, &Group)| Series { name: group.name(), values: values(study, index) };
    Block::Histograms(study.groups.iter().enumerate().map(series).collect())
}
