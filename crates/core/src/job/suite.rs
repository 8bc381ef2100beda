//! A suite of test cases for a student's program. It depends only on its seed and its settings.

use std::collections::HashSet;
use std::sync::OnceLock;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Document, JobOptions, ProblemFile};
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Family, MakeShaped, Size, Sizes, Stop, fingerprint, past_limit};
use crate::puzzles::{Kind, Puzzles};
use crate::text::{Finding, excerpt, listed};

pub const ALL_FAMILIES: &str = "all";
const MOST_CASES: usize = 1000;
/// A family has few cases at a small size, so after this many repeats it is taken to have no more.
const MOST_REPEATS: usize = 10;

#[derive(Debug, Clone)]
pub struct SuiteParams {
    pub kind: Kind,
    pub seed: u64,
    /// `None` for as many as each family has by default.
    pub cases: Option<usize>,
    /// `None` for those that the assignment asks for. [`ALL_FAMILIES`] names the extras too.
    pub families: Option<Vec<String>>,
    pub sizes: Sizes,
}

impl SuiteParams {
    /// How many of its families get no case, since there are too few.
    pub fn families_left_out(&self) -> usize {
        self.cases.zip(supplies(self).ok()).map_or(0, |(cases, families)| families.len().saturating_sub(cases))
    }

    /// Refuses what [`Suite::new`] would, without making a case.
    pub fn check(&self) -> Result<(), Finding> {
        supplies(self).map(drop)
    }
}

pub struct Case {
    pub family: FamilyLabel,
    pub text: String,
    /// The longer side that it was made with.
    pub side: Option<usize>,
    /// Read once, however many programs are tried on it.
    problem: OnceLock<Option<ProblemFile>>,
}

/// How a family of cases is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct FamilyLabel {
    pub name: &'static str,
    pub aim: &'static str,
}

impl Case {
    pub fn new(family: FamilyLabel, text: String) -> Self {
        Self { family, text, side: None, problem: OnceLock::new() }
    }

    /// The copy has yet to be read.
    #[must_use]
    pub fn copy(&self) -> Self {
        Self { side: self.side, ..Self::new(self.family, self.text.clone()) }
    }

    /// `None` if it is no problem of the kind that `options` name, or if time ran out.
    pub fn problem(&self, options: &JobOptions, budget: &Budget) -> Option<&ProblemFile> {
        if self.problem.get().is_none() {
            let document = Document::new("the case".to_owned(), None, self.text.clone().into(), options, budget);
            let problem = ProblemFile::read(&document, options, budget).ok();
            budget.check().ok()?;
            _ = self.problem.set(problem);
        }
        self.problem.get()?.as_ref()
    }
}

pub struct Suite {
    /// The shortest first, so that the first failure is already a small one.
    pub cases: Vec<Case>,
}

/// One family's supply of cases. Each has its own random numbers, so leaving one out changes no other.
struct Supply {
    family: &'static Family,
    /// Each longer side, with the way to make a case of it.
    sizes: Vec<(usize, MakeShaped)>,
    rng: ChaCha8Rng,
}

impl Supply {
    fn new(family: &'static Family, params: &SuiteParams) -> Self {
        let wanted = params.sizes.0.clone().unwrap_or_else(|| family.sizes.iter().copied().map(Size::Side).collect());
        let mut sizes: Vec<_> = wanted
            .into_iter()
            .filter_map(|size| Some((size.longer_side(), maker(params.kind, family, size)?)))
            .collect();
        sizes.sort_by_key(|&(side, _)| side);
        let mut rng = ChaCha8Rng::seed_from_u64(params.seed);
        rng.set_stream(fingerprint(family.name.bytes().map(u64::from)).into());
        Self { family, sizes, rng }
    }

    /// Case `index` of `count`, which are spread from the smallest size to the largest.
    fn new_case(
        &mut self,
        (index, count): (usize, usize),
        seen: &mut HashSet<String>,
        budget: &Budget,
    ) -> Result<Option<Case>, OutOfTime> {
        let last = self.sizes.len() - 1;
        let (side, make) = &self.sizes[if count > 1 { index * last / (count - 1) } else { last / 2 }];
        for _ in 0..MOST_REPEATS {
            let text = make(&mut self.rng, budget)?;
            if seen.insert(text.clone()) {
                let family = FamilyLabel { name: self.family.name, aim: self.family.aim };
                return Ok(Some(Case { side: Some(*side), ..Case::new(family, text) }));
            }
        }
        Ok(None)
    }
}

/// `None` if the family has no case of that size.
fn maker(kind: Kind, family: &'static Family, size: Size) -> Option<MakeShaped> {
    match size {
        _ if !family.possible_sizes.contains(&size.longer_side()) => None,
        Size::Side(side) => Some(Box::new(move |rng, budget| (family.make)(side, rng, budget))),
        Size::Shape(rows, columns) => Puzzles::default().get(kind).shaped(family, rows, columns),
    }
}

/// Three small cases on which a way to call a program is tried. They have one of the `sizes`, if any are set.
pub fn probes(kind: Kind, sizes: &Sizes, budget: &Budget) -> Result<Vec<Case>, OutOfTime> {
    /// No suite is likely to have this seed, so the probes are not the cases that are marked.
    const SEED: u64 = u64::MAX;
    let (families, mut seen, mut probes) = (Puzzles::default().get(kind).families(), HashSet::new(), Vec::new());
    for (name, side) in kind.about().testing.probes {
        let nearest = sizes.0.iter().flatten().copied().min_by_key(|size| size.longer_side().abs_diff(side));
        let sizes = Sizes(Some(vec![nearest.unwrap_or(Size::Side(side))]));
        let params = SuiteParams { kind, seed: SEED, cases: None, families: None, sizes };
        let mut supplies = families
            .iter()
            .filter(|family| family.name == name)
            .chain(families)
            .map(|family| Supply::new(family, &params));
        if let Some(mut supply) = supplies.find(|supply| !supply.sizes.is_empty()) {
            probes.extend(supply.new_case((0, 1), &mut seen, budget)?);
        }
    }
    Ok(probes)
}

impl Suite {
    /// The families, in the order in which they first come.
    pub fn families(&self) -> Vec<FamilyLabel> {
        let mut seen = HashSet::new();
        self.cases.iter().map(|case| case.family).filter(|family| seen.insert(family.name)).collect()
    }

    /// `01-FAMILY` and so on, so that the names sort as the cases do.
    pub fn named_cases(&self) -> impl Iterator<Item = (String, &Case)> {
        let digits = self.cases.len().to_string().len().max(2);
        (1..).zip(&self.cases).map(move |(number, case)| (format!("{number:0digits$}-{}", case.family.name), case))
    }

    pub fn new(params: &SuiteParams, budget: &Budget) -> Result<Self, Stop> {
        let mut supplies = supplies(params)?;
        let (mut cases, mut seen, families) = (Vec::new(), HashSet::new(), supplies.len());
        for (place, supply) in supplies.iter_mut().enumerate() {
            let share = |total: usize| total / families + usize::from(place < total % families);
            let count = params.cases.map_or(supply.family.sizes.len(), share);
            for index in 0..count {
                cases.extend(supply.new_case((index, count), &mut seen, budget)?);
            }
        }
        // Families that ran out of cases leave their share to the others.
        let wanted = params.cases.unwrap_or(0);
        while cases.len() < wanted && !supplies.is_empty() {
            let mut supply = supplies.remove(0);
            if let Some(case) = supply.new_case((1, 2), &mut seen, budget)? {
                cases.push(case);
                supplies.push(supply);
            }
        }
        cases.sort_by_key(|case| case.text.len());
        Ok(Self { cases })
    }
}

fn supplies(params: &SuiteParams) -> Result<Vec<Supply>, Finding> {
    let (kind, refusal) = (params.kind, |message: String| Finding::new("bad-setting", message));
    let all = Puzzles::default().get(kind).families();
    match params.cases {
        Some(0) => return Err(refusal("`cases` must be 1 or more".to_owned())),
        Some(cases) if cases > MOST_CASES => {
            return Err(past_limit(format!("`cases` is past the limit of {MOST_CASES}")));
        }
        _ => {}
    }
    let mut asked = params.families.iter().flatten();
    if let Some(unknown) = asked.find(|&name| name != ALL_FAMILIES && all.iter().all(|family| family.name != name)) {
        let names = listed(all.iter().map(|family| family.name));
        return Err(refusal(format!("{kind} has no family `{}`; it has {names}", excerpt(unknown))));
    }
    let is_asked = |family: &&Family| match &params.families {
        Some(names) => names.iter().any(|name| name == family.name || name == ALL_FAMILIES),
        None => !kind.about().testing.extras.contains(&family.name),
    };
    let families: Vec<&'static Family> = all.iter().filter(is_asked).collect();
    let fits = |&size: &Size| families.iter().any(|family| maker(kind, family, size).is_some());
    if let Some(size) = params.sizes.0.iter().flatten().find(|size| !fits(size)) {
        let least = families.iter().map(|family| *family.possible_sizes.start()).min().unwrap_or(0);
        let most = families.iter().map(|family| *family.possible_sizes.end()).max().unwrap_or(0);
        return Err(refusal(format!(
            "there is no case of size {size}; these families of {kind} go from {least} to {most}"
        )));
    }
    Ok(families
        .into_iter()
        .map(|family| Supply::new(family, params))
        .filter(|supply| !supply.sizes.is_empty())
        .collect())
}
