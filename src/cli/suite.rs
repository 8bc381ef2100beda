//! The flags that choose a suite of test cases, which `test` and `generate --suite` share.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::files;
use crate::core::budget::{Budget, OutOfTime};
use crate::core::job::suite::{Suite, SuiteParams};
use crate::core::puzzle::{Sizes, Stop};
use crate::core::puzzles::Kind;

#[derive(clap::Args)]
pub struct SuiteArgs {
    /// How many test cases, spread over the families [default: some from each]
    #[arg(long, value_name = "N")]
    cases: Option<usize>,
    /// Only these families of test cases
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    families: Option<Vec<String>>,
    /// Only test cases of these sizes
    #[arg(long, value_name = "N,M", value_delimiter = ',')]
    sizes: Option<Vec<usize>>,
}

impl SuiteArgs {
    pub fn params(&self, kind: Kind, seed: u64) -> SuiteParams {
        SuiteParams { kind, seed, cases: self.cases, families: self.families.clone(), sizes: Sizes(self.sizes.clone()) }
    }

    pub fn is_any_given(&self) -> bool {
        self.cases.is_some() || self.families.is_some() || self.sizes.is_some()
    }
}

pub fn make(params: &SuiteParams, budget: &Budget) -> Result<Suite> {
    match Suite::new(params, budget) {
        Ok(suite) => Ok(suite),
        Err(Stop::Refused(why)) => bail!(why.message),
        Err(Stop::OutOfTime) => bail!(OutOfTime),
    }
}

/// Writes `01-FAMILY.txt` and so on, so that the names sort as the suite does.
pub fn write(suite: &Suite, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let digits = suite.cases.len().to_string().len().max(2);
    for (case, number) in suite.cases.iter().zip(1..) {
        files::write_text(Some(&folder.join(format!("{number:0digits$}-{}.txt", case.family.name))), &case.text)?;
    }
    Ok(())
}
