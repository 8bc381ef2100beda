//! The page of an experiment's statistics.

use askama::Template;
use puzzledrop_core::puzzle::{Block, Report, ReportPage};

use super::{VERSION, render};

#[derive(Template)]
#[template(path = "stats.html")]
struct StatsPage {
    page: ReportPage,
}

pub fn stats(report: &dyn Report) -> String {
    render(&StatsPage { page: report.page() })
}
