//! The worksheet's status, such as `Submitted for grading - 2 days 3 hours late`.

use puzzledrop_grading::SubmissionTime;

use super::columns::has_date;
use crate::dates::Calendar;
use crate::members::Member;

const DRAFT: &[&str] = &[
    "draft",
    "entwurf",
    "concept",
    "brouillon",
    "borrador",
    "rascunho",
    "bozza",
    "utkast",
    "kladde",
    "luonnos",
    "robocz",
    "черновик",
    "草稿",
    "下書き",
];
/// How the status of submitted work begins. The words for "nothing submitted" often hold these further on.
const SUBMITTED: &[&str] = &[
    "submitted",
    "zur bewertung abgegeben",
    "ingestuurd",
    "remis",
    "devoirs rendus",
    "enviado",
    "submetido",
    "consegnato",
];
const NOTHING_SUBMITTED: &[&str] = &["no submission", "reopened", "keine abgabe", "erneut geöffnet"];
const LATE: &[&str] =
    &["late", "spät", "verspätet", "laat", "retard", "tarde", "retraso", "atrasado", "atraso", "ritardo"];

/// Notes what the site says of a member's work. `due` is their cell in the column of due dates.
pub fn note(member: &mut Member, status: &str, due: &str, calendar: &Calendar) {
    let lower = status.to_lowercase();
    let begins_with = |phrases: &[&str]| phrases.iter().any(|phrase| lower.starts_with(phrase));
    let state = lower.split(" - ").next().unwrap_or_default();
    member.is_draft = DRAFT.iter().any(|word| state.contains(word));
    let has_time = member.submitted_at != SubmissionTime::Unknown;
    member.has_submitted =
        !member.is_draft && (begins_with(SUBMITTED) || (has_time && !begins_with(NOTHING_SUBMITTED)));
    member.is_late = member.has_submitted && lower.split(|c: char| !c.is_alphabetic()).any(|word| LATE.contains(&word));

    let own_date = extension_in(status).or(Some(due).filter(|due| has_date(due)));
    member.due = own_date.and_then(|date| calendar.stamp(date));
    if (own_date.is_some() && member.due.is_none()) || member.submitted_at == SubmissionTime::Unreadable {
        // Where a date cannot be read, only the site's word on lateness is left.
        let is_understood = begins_with(SUBMITTED) || !member.has_submitted;
        member.submitted_at = if is_understood { SubmissionTime::Unknown } else { SubmissionTime::Unreadable };
    }
}

/// A date in the status is an extension.
pub fn extension_in(status: &str) -> Option<&str> {
    let part = status.split(" - ").find(|part| has_date(part))?;
    let words_end = part.find(|c: char| c.is_ascii_digit()).and_then(|digit| part[..digit].rfind([':', '：']));
    Some(words_end.map_or(part, |at| part[at..].trim_start_matches([':', '：', ' '])))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME: &str = "Tuesday, 3 March 2026, 9:26 PM";

    fn member(status: &str, time: &str) -> Member {
        let mut member = Member { submitted_at: Calendar::any().submission_time(time), ..Member::default() };
        note(&mut member, status, "", &Calendar::any());
        member
    }

    #[test]
    fn a_status_tells_drafts_submissions_and_lateness() {
        for (status, time, expected) in [
            ("Submitted for grading - 2 days late", "-", [false, true, true]),
            ("Draft (not submitted)", TIME, [true, false, false]),
            ("No submission - Assignment is overdue by: 2 days", "-", [false, false, false]),
            ("Entwurf (nicht abgegeben)", TIME, [true, false, false]),
            ("Remis pour évaluation - En retard de 2 jours", TIME, [false, true, true]),
            ("Değerlendirme için gönderildi", TIME, [false, true, false]),
        ] {
            let member = member(status, time);
            assert_eq!([member.is_draft, member.has_submitted, member.is_late], expected, "{status}");
        }
    }

    #[test]
    fn an_extension_on_the_site_is_the_students_due_date() {
        let extended = "Submitted for grading - Extension granted until: Friday, 6 March 2026, 11:59 PM -  - ";
        assert_eq!(member(extended, TIME).due, Calendar::any().stamp("2026-03-06 23:59"));
        assert_eq!(member(&extended.replace("March", "Mxyz"), TIME).submitted_at, SubmissionTime::Unknown);
    }
}
