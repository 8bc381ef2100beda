//! The class as a whole, for the grader's report.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use puzzledrop_core::job::suite::FamilyLabel;
use puzzledrop_core::puzzle::Verdict;
use puzzledrop_runner::results::Tally;

use crate::assignment::Part;
use crate::gradebook::{Gradebook, Student, StudentStatus};
use crate::mark::Mark;
use crate::program_report::ProgramReport;

const COMMONEST: usize = 4;

/// How the class did on one problem.
pub struct ProblemStatistics<'b> {
    pub task: &'b Part,
    /// The students with a mark for it, and those of them with full points.
    pub marked: usize,
    pub passed: usize,
    /// Slips, or else the first finding's code; the commonest first.
    pub faults: Vec<(String, usize)>,
    pub same_wrong_answer: Vec<Vec<&'b Student>>,
    pub same_boards: Vec<Vec<&'b Student>>,
}

impl ProblemStatistics<'_> {
    /// In percent.
    pub fn pass_rate(&self) -> usize {
        percent(self.passed, self.marked)
    }
}

/// Rounded, but never to all or none unless it is that.
pub fn percent(count: usize, of: usize) -> usize {
    let rounded = (200 * count + of) / (2 * of.max(1));
    rounded.clamp(usize::from(count > 0), 100 - usize::from(count < of))
}

pub fn results(book: &Gradebook) -> Vec<ProblemStatistics<'_>> {
    let present = || book.students.iter().filter(|student| student.status != StudentStatus::Missing);
    let results = |(index, task): (usize, &'_ Part)| {
        let marks: Vec<(&Student, &Mark)> = present().map(|student| (student, &student.marks[index])).collect();
        let mut faults: BTreeMap<String, usize> = BTreeMap::new();
        let mut wrong: BTreeMap<&str, Vec<&Student>> = BTreeMap::new();
        for &(student, mark) in &marks {
            let Some(answer) = mark.answer.as_ref().filter(|answer| answer.summary.verdict == Some(Verdict::Wrong))
            else {
                continue;
            };
            let slips: Vec<String> = answer.summary.slips.iter().map(ToString::to_string).collect();
            let named = if slips.is_empty() {
                answer.findings.iter().take(1).map(|finding| finding.code.clone()).collect()
            } else {
                slips
            };
            named.into_iter().for_each(|fault| *faults.entry(fault).or_default() += 1);
            // There is only one way to say that there is no solution.
            if answer.findings.first().is_none_or(|finding| finding.code != "solution-exists") {
                wrong.entry(mark.content_hash.as_deref().unwrap_or_default()).or_default().push(student);
            }
        }
        let mut faults: Vec<_> = faults.into_iter().collect();
        faults.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        faults.truncate(COMMONEST);
        ProblemStatistics {
            task: &book.assignment.parts[index],
            marked: marks.iter().filter(|(_, mark)| mark.points.is_some()).count(),
            passed: marks.iter().filter(|(_, mark)| mark.points >= Some(task.points)).count(),
            faults,
            same_wrong_answer: groups(wrong.into_values()),
            same_boards: if task.set().is_none() { sharing_boards(&marks) } else { Vec::new() },
        }
    };
    book.assignment.parts.problems().iter().enumerate().map(results).collect()
}

/// How the class did on one program.
pub struct ProgramStatistics<'b> {
    pub task: &'b Part,
    /// How many programs gave answers.
    pub marked: usize,
    /// Each family, how many of them passed all its cases, and all their cases together. The hardest comes first.
    pub families: Vec<(FamilyLabel, usize, Tally)>,
}

pub fn programs(book: &Gradebook) -> Vec<ProgramStatistics<'_>> {
    let statistics = |(column, task)| {
        let marks = book.students.iter().map(|student| -> &Mark { &student.marks[column] });
        let reports = marks.filter(|mark| mark.points.is_some()).filter_map(|mark| mark.program.as_deref());
        program_statistics(task, reports.filter(|report| !report.families.is_empty()).collect())
    };
    book.assignment.parts.iter().enumerate().filter(|(_, part)| part.program().is_some()).map(statistics).collect()
}

fn program_statistics<'b>(task: &'b Part, reports: Vec<&ProgramReport>) -> ProgramStatistics<'b> {
    let summed = |family| {
        let (mut passed, mut all) = (0, Tally::default());
        for result in reports.iter().flat_map(|report| &report.families).filter(|result| result.family == family) {
            passed += usize::from(result.tally.passed == result.tally.cases);
            all.add(&result.tally);
        }
        (family, passed, all)
    };
    let mut families: Vec<_> =
        reports.first().into_iter().flat_map(|report| &report.families).map(|result| summed(result.family)).collect();
    families.sort_by_key(|&(_, passed, _)| passed);
    ProgramStatistics { task, marked: reports.len(), families }
}

/// For each program, the groups of students whose programs are the same but for names, comments and layout.
pub fn programs_alike(book: &Gradebook) -> Vec<(&Part, Vec<&Student>)> {
    let mut alike = Vec::new();
    for (at, part) in book.assignment.parts.iter().enumerate().filter(|(_, part)| part.program().is_some()) {
        let mut by_hash: BTreeMap<&str, Vec<&Student>> = BTreeMap::new();
        for student in &book.students {
            student.marks[at].content_hash.iter().for_each(|hash| by_hash.entry(hash).or_default().push(student));
        }
        alike.extend(groups(by_hash.into_values()).into_iter().map(|group| (part, group)));
    }
    alike
}

/// Those that are more than one student or one team, the largest first.
fn groups<'b>(all: impl Iterator<Item = Vec<&'b Student>>) -> Vec<Vec<&'b Student>> {
    let is_several = |group: &Vec<&Student>| {
        group.iter().skip(1).any(|other| other.group.is_none() || other.group != group[0].group)
    };
    let mut groups: Vec<_> = all.filter(is_several).collect();
    groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), &group[0].id));
    groups
}

/// A student joins the first earlier one with whom half of their sets of labels are shared. One set in
/// common is no sign of anything: there are only 15,504 on the usual board.
fn sharing_boards<'b>(marks: &[(&'b Student, &'b Mark)]) -> Vec<Vec<&'b Student>> {
    let (mut all, mut holders): (Vec<Vec<&Student>>, HashMap<&str, Vec<usize>>) = Default::default();
    for &(student, mark) in marks {
        let sets: BTreeSet<&str> =
            mark.answer.iter().flat_map(|answer| &answer.summary.parts).map(|part| part.key.as_str()).collect();
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        sets.iter()
            .filter_map(|set| holders.get(set))
            .flatten()
            .for_each(|&group| *shared.entry(group).or_default() += 1);
        if let Some((&group, _)) =
            shared.iter().find(|&(_, &count)| 2 * count >= sets.len() && (count > 1 || sets.len() == 1))
        {
            all[group].push(student);
        } else {
            sets.into_iter().for_each(|set| holders.entry(set).or_default().push(all.len()));
            all.push(vec![student]);
        }
    }
    groups(all.into_iter())
}
