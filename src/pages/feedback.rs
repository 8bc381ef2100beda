//! One student's feedback, as a page and as plain text. It holds nothing of any other student.

use askama::Template;
use puzzledrop_core::puzzle::Convention;
use puzzledrop_core::text::{listed, printable};
use puzzledrop_core::version::VERSION;

use super::{render, repeats_a_finding, tone};
use crate::grading::{Assignment, Column, JudgedAnswer, Mark, ProgramTask, Student, StudentStatus};

/// What both forms say.
struct Feedback<'f> {
    assignment: &'f Assignment,
    student: &'f Student,
}

#[derive(Template)]
#[template(path = "feedback.html")]
struct FeedbackPage<'f> {
    feedback: &'f Feedback<'f>,
}

#[derive(Template)]
#[template(path = "feedback.txt")]
struct FeedbackText<'f> {
    feedback: &'f Feedback<'f>,
}

pub fn feedback(assignment: &Assignment, student: &Student) -> String {
    render(&FeedbackPage { feedback: &Feedback { assignment, student } })
}

/// For a course site that shows the feedback under the name of the student's own text file.
pub fn feedback_text(assignment: &Assignment, student: &Student) -> String {
    render(&FeedbackText { feedback: &Feedback { assignment, student } })
}

impl Feedback<'_> {
    fn addressee(&self) -> String {
        let Student { id, name, group, .. } = self.student;
        let person = if name.is_empty() { id.clone() } else { format!("{name} ({id})") };
        let group = group.as_ref().map(|group| format!(", in the group {group}")).unwrap_or_default();
        printable(&(person + &group)).into_owned()
    }

    /// Why there is no ordinary mark.
    fn standing(&self) -> Option<&'static str> {
        match self.student.status {
            StudentStatus::Graded => None,
            StudentStatus::Missing => Some("Nothing was handed in."),
            StudentStatus::Review => Some("A person will look at this submission, so there is no total yet."),
            StudentStatus::Excused => Some("You are excused from this assignment, so there is no total."),
        }
    }

    fn marks(&self) -> Vec<(Column<'_>, &Mark)> {
        self.assignment.columns().into_iter().zip(&self.student.marks).collect()
    }

    /// The marks that have something to show, and are right or are not.
    fn explained(&self, is_right: bool) -> Vec<(Column<'_>, &Mark)> {
        let has_details =
            |mark: &Mark| mark.answer.is_some() || mark.program.as_ref().is_some_and(|program| !program.is_empty());
        self.marks().into_iter().filter(|(_, mark)| has_details(mark) && mark.has_full_score == is_right).collect()
    }

    fn faulty(&self) -> Vec<(Column<'_>, &Mark)> {
        self.explained(false)
    }

    fn right(&self) -> Vec<(Column<'_>, &Mark)> {
        self.explained(true)
    }

    /// Whether the student must see which files were passed over, to understand a mark.
    fn lacks_an_answer(&self) -> bool {
        self.marks().iter().any(|(column, mark)| column.task().is_some() && mark.answer.is_none())
    }

    /// Each answer that was judged and its problem, by name.
    fn hashes(&self) -> Vec<(String, &str)> {
        let mut hashes = Vec::new();
        for (column, mark) in self.marks() {
            let Some(JudgedAnswer { summary, .. }) = &mark.answer else { continue };
            hashes.extend(summary.sha256.as_deref().map(|hash| (summary.input.clone(), hash)));
            let of_problem = summary.problem.as_ref().and_then(|problem| problem.sha256.as_deref());
            hashes.extend(of_problem.map(|hash| (format!("the problem {}", column.name), hash)));
        }
        hashes
    }

    /// Stands for points that are still to be decided, or that nobody needs to decide.
    fn no_points(&self) -> &'static str {
        if self.student.status == StudentStatus::Review { "?" } else { "–" }
    }

    /// The assignment's settings that bear on a mark, a sentence for each.
    fn settings(&self) -> Vec<String> {
        let assignment = self.assignment;
        let credit = if assignment.partial_credit {
            "Points are the share that is right times the problem's points, rounded half up to two decimals."
        } else {
            "Only a full score earns points."
        };
        let columns = assignment.columns();
        let applies = |convention: &&Convention| {
            columns.iter().filter_map(|column| column.kind).any(|kind| kind.about().conventions.contains(convention))
        };
        let credited: Vec<&Convention> = assignment.conventions.iter().filter(applies).collect();
        let conventions = if credited.is_empty() {
            "No other reading of the rules earns credit.".to_owned()
        } else {
            format!("Other readings that earn credit: {}.", listed(credited))
        };
        let limits = assignment.programs.iter().map(|ProgramTask { name, limits, .. }| {
            let (seconds, mebibytes) = (limits.cpu.as_secs_f64(), limits.memory_bytes >> 20);
            format!("For each case, {} gets {seconds} s of CPU time and {mebibytes} MiB of memory.", printable(name))
        });
        [credit.to_owned(), conventions].into_iter().chain(assignment.marking_rules()).chain(limits).collect()
    }
}

fn comment_on(mark: &Mark) -> Option<String> {
    mark.comment.as_deref().filter(|comment| !comment.is_empty()).map(printable_lines)
}

/// A grader's comment may have several lines.
fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}
