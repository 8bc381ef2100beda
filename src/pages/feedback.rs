//! One student's feedback, as a page and as plain text. It holds nothing of any other student.

use std::cell::Cell;

use askama::Template;
use puzzledrop_core::puzzle::Convention;
use puzzledrop_core::text::{listed, printable};
use puzzledrop_core::version::VERSION;
use puzzledrop_files::platform::names;
use puzzledrop_files::{Key, sha256};
use puzzledrop_grading::{
    Assignment, Cache, FailingCase, FileUse, JudgedAnswer, Mark, NoCache, Part, Picture, ProgramReport, ProgramTask,
    Student, StudentStatus,
};
use puzzledrop_pages::UNFOLDED_FINDINGS;
use puzzledrop_sites::Reader;

use super::{render, repeats_a_finding, tone};

/// What both forms say.
pub struct Feedback<'f> {
    assignment: &'f Assignment,
    student: &'f Student,
    reader: Reader,
    /// Whether the student may still hand in again, and so must learn no right answer.
    is_early: bool,
    cache: &'f dyn Cache,
    lacks_a_picture: Cell<bool>,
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

#[derive(Template)]
#[template(path = "early.txt")]
struct EarlyText<'f> {
    feedback: &'f Feedback<'f>,
}

/// Stands for all that a page depends on, apart from its student.
pub fn feedback_terms(assignment: &Assignment) -> Key {
    let parts: Vec<_> = assignment.parts.iter().map(|part| (&part.name, part.points)).collect();
    Key::of(&(&assignment.title, parts, settings(assignment)))
}

/// The name of the feedback page: the id, with a hash where it has what no file name should.
pub fn feedback_name(student: &Student) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "-_.@ ".contains(c);
    let safe: String = student.id.chars().map(|c| if is_safe(c) { c } else { '_' }).take(50).collect();
    let safe = safe.trim_start_matches('.');
    if safe == student.id && names::can_stand(safe.as_bytes()) {
        format!("{safe}.html")
    } else {
        format!("{}~{}.html", names::as_stem(safe), &sha256(student.id.as_bytes())[..12])
    }
}

impl<'f> Feedback<'f> {
    pub fn new(assignment: &'f Assignment, student: &'f Student) -> Self {
        let (reader, lacks_a_picture) = (Reader::Student, Cell::default());
        Self { assignment, student, reader, is_early: false, cache: &NoCache, lacks_a_picture }
    }

    pub fn read_by(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }

    pub fn early(self) -> Self {
        Self { is_early: true, ..self }
    }

    /// The page, and whether the cache still had all its pictures.
    pub fn page(self, cache: &'f dyn Cache) -> (String, bool) {
        let feedback = &Self { cache, ..self };
        (render(&FeedbackPage { feedback }), !feedback.lacks_a_picture.get())
    }

    pub fn text(&self) -> String {
        render(&FeedbackText { feedback: self })
    }

    /// Only what is right and what is wrong, as text.
    pub fn without_points(&self) -> String {
        render(&EarlyText { feedback: self })
    }

    /// With `show_expected`, the findings on an answer give the right one away.
    fn shows_findings(&self) -> bool {
        !(self.is_early && self.assignment.scoring.show_expected)
    }

    fn failures(&self, program: &'f ProgramReport) -> Vec<&'f FailingCase> {
        program
            .shown_failures()
            .filter(|failure| !(self.is_early && failure.family == ProgramTask::STAFF_CASES.name))
            .collect()
    }

    fn files(&self) -> &[FileUse] {
        if self.student.has_files_of_others { &[] } else { &self.student.files }
    }

    fn svg(&self, picture: &Picture) -> String {
        picture.svg(self.cache).unwrap_or_else(|| {
            self.lacks_a_picture.set(true);
            String::new()
        })
    }

    fn addressee(&self) -> String {
        let Student { id, name, group, .. } = self.student;
        if self.reader == Reader::Team {
            return group.as_ref().map_or("your group".to_owned(), |group| format!("the group {}", printable(group)));
        }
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

    fn marks(&self) -> Vec<(&Part, &Mark)> {
        self.assignment.parts.iter().zip(&self.student.marks).collect()
    }

    /// The marks that have something to show, and are right or are not.
    fn explained(&self, is_right: bool) -> Vec<(&Part, &Mark)> {
        let has_details =
            |mark: &Mark| mark.answer.is_some() || mark.program.as_ref().is_some_and(|program| !program.is_empty());
        self.marks().into_iter().filter(|(_, mark)| has_details(mark) && mark.has_full_score == is_right).collect()
    }

    fn faulty(&self) -> Vec<(&Part, &Mark)> {
        self.explained(false)
    }

    fn right(&self) -> Vec<(&Part, &Mark)> {
        self.explained(true)
    }

    /// Whether the student must see which files were passed over, to understand a mark.
    fn lacks_an_answer(&self) -> bool {
        self.marks().iter().any(|(part, mark)| part.problem().is_some() && mark.answer.is_none())
    }

    /// Each answer that was judged and its problem, by name.
    fn hashes(&self) -> Vec<(String, &str)> {
        let mut hashes = Vec::new();
        for (part, mark) in self.marks() {
            let Some(JudgedAnswer { summary, .. }) = &mark.answer else { continue };
            hashes.extend(summary.sha256.as_deref().map(|hash| (summary.input.clone(), hash)));
            let of_problem = summary.problem.as_ref().and_then(|problem| problem.sha256.as_deref());
            hashes.extend(of_problem.map(|hash| (format!("the problem {}", part.name), hash)));
        }
        hashes
    }

    /// Stands for points that are still to be decided, or that nobody needs to decide.
    fn no_points(&self) -> &'static str {
        if self.student.status == StudentStatus::Review { "?" } else { "–" }
    }
}

/// The assignment's settings that bear on a mark, a sentence for each.
fn settings(assignment: &Assignment) -> Vec<String> {
    let credit = if assignment.scoring.partial_credit {
        "Points are the share that is right times the problem's points, rounded half up to two decimals."
    } else {
        "Only a full score earns points."
    };
    let applies = |convention: &&Convention| {
        assignment.parts.iter().filter_map(Part::kind).any(|kind| kind.about().conventions.contains(convention))
    };
    let credited: Vec<&Convention> = assignment.scoring.conventions.iter().filter(applies).collect();
    let conventions = if credited.is_empty() {
        "No other reading of the rules earns credit.".to_owned()
    } else {
        format!("Other readings that earn credit: {}.", listed(credited))
    };
    let limits = assignment.parts.programs().map(|(Part { name, .. }, task)| {
        let (seconds, mebibytes) = (task.limits.cpu.as_secs_f64(), task.limits.memory_bytes >> 20);
        format!("For each case, {} gets {seconds} s of CPU time and {mebibytes} MiB of memory.", printable(name))
    });
    [credit.to_owned(), conventions].into_iter().chain(assignment.marking_rules()).chain(limits).collect()
}

fn comment_on(mark: &Mark) -> Option<String> {
    mark.comment.as_deref().filter(|comment| !comment.is_empty()).map(printable_lines)
}

/// A grader's comment may have several lines.
fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}
