//! A roster that comes from no site: a column of ids, and perhaps names and groups.

use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};

use super::columns::{Identity, header, named};
use crate::columns::Entries;

const ID: &[&str] = &["id", "student id"];

pub fn is_header(row: &Row) -> bool {
    named(row, ID).is_some()
}

pub fn entries(sheet: &Sheet) -> Result<Entries<'_>, InputError> {
    Identity::with_id(header(sheet), named(header(sheet), ID).unwrap_or_default()).entries(sheet)
}
