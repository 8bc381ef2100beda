//! The staff's own solution, which tries the assignment's settings before any student does.

use crate::assignment::Assignment;
use crate::class::Warning;
use crate::judge::Work;

/// A student's computer, language or method may well be so many times slower or larger.
const MARGIN: u32 = 3;

pub fn warnings(assignment: &Assignment, model: &Work) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (part, (mark, _)) in assignment.parts.iter().zip(&model.marks).filter(|(part, _)| !part.is_by_hand()) {
        let report = mark.program.as_deref();
        if !mark.is_right() {
            let failure = report.and_then(|report| report.failures.first());
            let example =
                failure.map_or(String::new(), |failure| format!(" In {}: {}.", failure.family, failure.message));
            warnings.push(Warning::for_a_person(format!(
                "The model loses points in {}: {}.{example}",
                part.name,
                mark.working_for_staff()
            )));
        }
        let Some((report, task)) = report.zip(part.program()) else { continue };
        let is_tight = [
            report.most_cpu * MARGIN > task.limits.cpu,
            report.most_memory_bytes * u64::from(MARGIN) > task.limits.memory_bytes,
        ];
        for (key, _) in ["seconds", "memory_mib"].into_iter().zip(is_tight).filter(|&(_, is_tight)| is_tight) {
            warnings.push(Warning::notice(format!(
                "The model needs over a third of `{key}` in {}. Consider raising it.",
                part.name
            )));
        }
    }
    warnings
}
