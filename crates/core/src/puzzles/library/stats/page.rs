//! A study as the content of a page.

use super::study::{Comparison, Group, Origin, Sample, Study};
use crate::picture::{Axes, Chart};
use crate::puzzle::{Block, ReportPage, TableRow};
use crate::puzzles::library::draw::{self, Panel};
use crate::puzzles::library::write::Cells;
use crate::statistics::{Measures, Paired};
use crate::text::counted;

const METHOD: &str = "Paired t-tests, two-sided, of the first minus the second on the same map. \
    Steps are compared on the maps that both won.";

pub fn page(study: &Study) -> ReportPage {
    let maps = counted(study.maps, "map");
    let origin = match &study.origin {
        Origin::Played { seed } => format!("Both algorithms played the same {maps} in both scenarios (seed {seed})."),
        Origin::Reported { .. } => format!("These are a program's own runs on {maps}. Each was replayed by the rules."),
    };
    let mut blocks = vec![Block::Paragraph(format!("{origin} Nobody could win {} of the maps.", study.impossible))];
    blocks.extend((!study.notes.is_empty()).then(|| Block::Note(study.notes.clone())));
    blocks.push(table(study, &["wins", "losses"], |group| vec![group.wins.to_string(), group.losses.to_string()]));
    if !study.comparisons.is_empty() {
        blocks.extend([Block::Heading("Comparisons".to_owned()), Block::Note(vec![METHOD.to_owned()])]);
        blocks.extend(study.comparisons.iter().flat_map(comparison));
    }
    if study.groups.iter().any(|group| group.steps.is_some()) {
        blocks.extend([
            Block::Heading("Steps of the games won".to_owned()),
            table(study, &Measures::NAMES, |group| Measures::cells(group.steps, 2).into()),
            histograms(study, "Steps", Sample::steps_to_win, Axes { measured: "Steps", counted: "Games won" }),
        ]);
    }
    if study.groups.iter().any(|group| group.time_ms.is_some()) {
        blocks.extend([
            Block::Heading("Time of all games, in ms".to_owned()),
            table(study, &Measures::NAMES, |group| Measures::cells(group.time_ms, 3).into()),
            histograms(study, "Time", Sample::time, Axes { measured: "Time in ms", counted: "Games" }),
        ]);
    }
    let panels = study.impossible_maps().map(|map| Panel::new(map, Cells(&map.positions()).to_string(), Vec::new()));
    if let Some(Ok(scene)) = (study.impossible > 0).then(|| draw::scene("Impossible maps".to_owned(), panels)) {
        blocks.extend([Block::Heading("Maps that nobody could win".to_owned()), Block::Picture(Box::new(scene))]);
    }
    ReportPage { title: "The library: statistics".to_owned(), blocks }
}

fn comparison(comparison: &Comparison) -> [Block; 3] {
    [
        Block::Subheading(format!("{} against {}", comparison.first, comparison.second)),
        Block::Paragraph(format!("{} {}", comparison.conclusion, comparison.time_conclusion)),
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

fn histograms(study: &Study, what: &str, measure: fn(Sample) -> Option<f64>, axes: Axes) -> Block {
    let series =
        study.groups.iter().map(|group| (format!("{what}: {}", group.name()), study.values(group.place, measure)));
    Block::Charts(Chart::on_one_scale(&series.filter(|(_, values)| !values.is_empty()).collect::<Vec<_>>(), axes))
}
