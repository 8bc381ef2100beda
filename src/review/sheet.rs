//! Appending decisions to a grader's own sheet.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use puzzledrop_files::{platform, sheet};

use crate::course::layout::OVERRIDES;
use crate::course::overrides::{COLUMNS, Cells};

/// The rows are on the disk when this returns. A sheet that was saved in another form is left as it is, and the rows go
/// to `NAME-2.csv`.
pub fn append(assignment: &Path, grader: &str, rows: &[Cells]) -> io::Result<()> {
    const BOM: &[u8] = "\u{feff}".as_bytes();
    let folder = assignment.join(OVERRIDES);
    fs::create_dir_all(&folder)?;
    let header = sheet::write([COLUMNS.map(str::to_owned).to_vec()], b',', true, false);
    let rows = sheet::write(rows.iter().map(Cells::written), b',', false, false);
    for name in [format!("{grader}.csv")].into_iter().chain((2..).map(|number| format!("{grader}-{number}.csv"))) {
        let (mut file, _) =
            platform::open_plain(&folder.join(name), File::options().read(true).append(true).create(true))?;
        // Some shared folders have no locks, and there each grader has a sheet of their own anyway.
        _ = file.lock();
        let mut held = Vec::new();
        file.read_to_end(&mut held)?;
        let lead: &[u8] = match held.last() {
            None => &header,
            _ if !held.starts_with(&header) && !held.starts_with(&header[BOM.len()..]) => continue,
            Some(b'\n') => b"",
            Some(_) => b"\n",
        };
        // Half a row would spoil the next one too.
        return file
            .write_all(&[lead, &rows].concat())
            .and_then(|()| file.sync_all())
            .inspect_err(|_| _ = file.set_len(held.len() as u64));
    }
    Ok(())
}
