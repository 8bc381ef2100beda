//! The worksheet's status, such as `Submitted for grading - 2 days 3 hours late`.

use super::columns::has_date;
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

/// Notes what the site says of a member's work. `time` is the cell with the time of the submission.
pub fn note(member: &mut Member, status: &str, time: &str) {
    let status = status.to_lowercase();
    let begins_with = |phrases: &[&str]| phrases.iter().any(|phrase| status.starts_with(phrase));
    let state = status.split(" - ").next().unwrap_or_default();
    member.is_draft = DRAFT.iter().any(|word| state.contains(word));
    member.has_submitted =
        !member.is_draft && (begins_with(SUBMITTED) || (has_date(time) && !begins_with(NOTHING_SUBMITTED)));
    member.is_late =
        member.has_submitted && status.split(|c: char| !c.is_alphabetic()).any(|word| LATE.contains(&word));
    // A date in the status is an extension granted on the site. Only the site's word on lateness takes it into account.
    if has_date(&status) {
        member.submitted_at = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dates::Calendar;

    const TIME: &str = "Tuesday, 3 March 2026, 9:26 PM";

    fn member(status: &str, time: &str) -> Member {
        let mut member = Member { submitted_at: Calendar::any().stamp(time), ..Member::default() };
        note(&mut member, status, time);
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
    fn an_extension_on_the_site_keeps_the_time_from_counting() {
        assert!(member("Submitted for grading", TIME).submitted_at.is_some());
        let extended = "Submitted for grading - Extension granted until: Friday, 6 March 2026, 11:59 PM";
        assert_eq!(member(extended, TIME).submitted_at, None);
    }
}
