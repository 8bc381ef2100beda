//! The page of an experiment's statistics.

use askama::Template;
use puzzledrop_core::puzzle::{Block, ReportPage};

use super::{VERSION, render};

#[derive(Template)]
#[template(path = "stats.html")]
struct StatsPage<'p> {
    page: &'p ReportPage,
}

pub fn stats(page: &ReportPage) -> String {
    render(&StatsPage { page })
}
