//! The flags that choose a suite of test cases, which `test` and `generate --suite` share.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use puzzledrop_core::budget::{Budget, OutOfTime};
use puzzledrop_core::job::suite::{Case, Suite, SuiteParams};
use puzzledrop_core::puzzle::{Size, Sizes, Stop};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{counted, printable};
use puzzledrop_files::platform::shown;

use super::{files, tell};

#[derive(clap::Args)]
pub struct SuiteArgs {
    /// How many test cases, spread over the families [default: some from each]
    #[arg(long, value_name = "N")]
    cases: Option<usize>,
    /// Only these families of test cases; `all` adds those that the assignment does not ask for
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    families: Option<Vec<String>>,
    /// Only test cases of these sizes or shapes
    #[arg(long, value_name = "N,RxC", value_delimiter = ',')]
    sizes: Option<Vec<Size>>,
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

pub fn write(suite: &Suite, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", shown(folder)))?;
    let write = |(name, case): (String, &Case)| files::write_text(Some(&folder.join(name + ".txt")), &case.text);
    suite.named_cases().try_for_each(write)?;

    let names: HashSet<String> = suite.named_cases().map(|(name, _)| name + ".txt").collect();
    let is_of_another_suite =
        |name: &String| name.starts_with(char::is_numeric) && name.ends_with(".txt") && !names.contains(name);
    let found = folder.read_dir()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    if let others @ 1.. = found.filter(is_of_another_suite).count() {
        let others = counted(others, "numbered file");
        tell(&printable(&format!("warning: {} also holds {others} from elsewhere", shown(folder))));
    }
    Ok(())
}
