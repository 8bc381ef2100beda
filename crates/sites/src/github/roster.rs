//! `classroom_roster.csv`, and the sheet of an assignment's grades, which also has groups and times.

use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};

use crate::columns::{Entries, Identity, Target, cell, header, named};

const IDENTIFIER: &[&str] = &["identifier", "roster_identifier"];
const USERNAME: &str = "github_username";

pub fn is_header(row: &Row) -> bool {
    row.has(USERNAME) && named(row, IDENTIFIER).is_some()
}

pub fn entries<'s>(sheet: &'s Sheet, target: &Target) -> Result<Entries<'s>, InputError> {
    let identity = Identity {
        username: sheet.column(USERNAME),
        submitted_at: sheet.column("submission_timestamp"),
        ..Identity::with_id(header(sheet), named(header(sheet), IDENTIFIER).unwrap_or_default())
    };
    let mut entries = identity.entries(sheet, target)?;
    // A student can accept an assignment without linking their account to the roster.
    for (row, member) in entries.iter_mut().filter(|(_, member)| member.id.is_empty()) {
        member.id = cell(row, identity.username).to_owned();
    }
    Ok(entries)
}
