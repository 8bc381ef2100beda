//! The page of an experiment's statistics.

use askama::Template;

use super::{VERSION, render};
use crate::core::puzzle::{Block, Report, ReportPage};

#[derive(Template)]
#[template(path = "stats.html")]
struct StatsPage {
    page: ReportPage,
}

pub fn stats(report: &dyn Report) -> String {
    render(&StatsPage { page: report.page() })
}
