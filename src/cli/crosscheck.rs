//! `crosscheck`: Solution-Files side by side, without an inbox.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use puzzledrop_core::job::crosscheck::{self, CrossCheck};
use puzzledrop_core::job::pairing::{pair, stem};
use puzzledrop_core::job::{self, OtherFile, ProblemFile, Summary};
use puzzledrop_core::puzzle::{Role, Terms, Verdict};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::printable;
use puzzledrop_files::platform::shown;
use puzzledrop_files::{Inbox, Item, ReadError, RelPath, clock, escaped};

use super::{Exit, Options, print};
use crate::config::Settings;
use crate::json::pretty;

/// Compare colleagues' Solution-Files; exit 1 unless all are right by some reading
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  puzzledrop crosscheck class/\n  puzzledrop crosscheck mine.txt theirs.zip --partials"
)]
pub struct Args {
    /// Solution-Files, or folders and zips that hold some
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also write the report as a page
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Why a file is looked at. Where several reasons apply, the last one counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// It lies beside a named file, and may be its problem.
    Beside,
    InFolder,
    Named,
}

/// By folder and by name, as they are on disk, so that a file named twice counts once.
type Found = BTreeMap<RelPath, BTreeMap<RelPath, (Reason, String, Item)>>;

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let settings = options.settings()?;
    let (kind, nouns) = crosscheck::subject().context("no kind of puzzle can be cross-checked")?;
    let (mut found, mut looked_around) = (Found::new(), HashSet::new());
    for path in &args.paths {
        find(path, &settings, &mut found, &mut looked_around)
            .with_context(|| format!("cannot read {}", shown(path)))?;
    }
    let mut summaries = Vec::new();
    for (folder, files) in &found {
        summaries.extend(check_folder(files, kind, &settings, options)?.into_iter().map(|summary| (folder, summary)));
    }
    let files: Vec<_> = summaries.iter().map(|(folder, summary)| (folder, summary)).collect();
    let check = CrossCheck::new(&files).with_context(|| format!("no {} was found", nouns.answer_file))?;
    print(if args.json { pretty(&check) } else { check.to_string() })?;
    if let Some(path) = &args.output {
        super::files::write_text(Some(path), &puzzledrop_pages::crosscheck(&check, "", &|_| None))?;
    }
    Ok(Exit::when(check.files.iter().all(|file| file.verdict.is_some_and(Verdict::is_right))))
}

/// `looked_around` holds the folders that were listed for what lies beside a named file.
fn find(path: &Path, settings: &Settings, found: &mut Found, looked_around: &mut HashSet<PathBuf>) -> Result<()> {
    let whole = path.canonicalize()?;
    let (root, as_given) = if whole.is_dir() {
        (whole.as_path(), path)
    } else {
        (whole.parent().unwrap_or(&whole), path.parent().unwrap_or(path))
    };
    let (inbox, named) =
        (Inbox::new(root.to_owned(), settings.read_rules()), RelPath::below(root, &whole).unwrap_or_default());
    let mut listed: Vec<(Reason, Item)> = Vec::new();
    if !named.is_root() && !named.is_archive() && looked_around.insert(root.to_owned()) {
        let beside = inbox.items(&inbox.scan_top()).into_iter().filter(|item| !item.is_archive());
        listed.extend(beside.map(|item| (Reason::Beside, item)));
    }
    for item in inbox.items(&inbox.scan(&named)) {
        for entry in item.unfold(&clock::budget()).map_err(|_| anyhow!("it is still being written"))? {
            listed.push((if entry.path == named { Reason::Named } else { Reason::InFolder }, entry));
        }
    }
    let base = RelPath::below(Path::new(""), root).unwrap_or_default();
    for (reason, item) in listed.into_iter().filter(|(_, item)| !item.is_folder()) {
        // An entry's name is shown as it is, even if no file could have it.
        let (key, input) = (base.join(item.path.as_bytes()), format!("{}{}", escaped(&as_given.join("")), item.path));
        let known = found.entry(key.parent()).or_default().entry(key).or_insert((reason, input, item));
        known.0 = known.0.max(reason);
    }
    Ok(())
}

/// Returns the folder's problems of `kind`, and its answers with their verdicts.
fn check_folder(
    files: &BTreeMap<RelPath, (Reason, String, Item)>,
    kind: Kind,
    settings: &Settings,
    flags: &Options,
) -> Result<Vec<Summary>> {
    let budget = || clock::budget().within(settings.time_limit());
    let options = settings.job_options().with_kind(None);
    let mut documents = Vec::new();
    for &(reason, ref input, ref item) in files.values() {
        let mut document = match item.document(input.clone(), &options, &budget()) {
            _ if reason != Reason::Named && OtherFile::never_a_puzzle(input).is_some() => continue,
            Ok(document) if reason != Reason::Named && OtherFile::of(input).is_some() && document.kind.is_none() => {
                continue;
            }
            Ok(document) => document,
            Err(_) if reason == Reason::Beside => continue,
            Err(ReadError::Refused(why)) if reason == Reason::Named || item.path.is_archive() => {
                bail!("{input}: {}", why.message)
            }
            Err(ReadError::Refused(_)) => continue,
            Err(_) => bail!("{input} is still being written"),
        };
        let is_named_so = document.kind.is_none() && stem(input).to_lowercase().contains("solution");
        let may_be_answer = document.kind == Some(kind) || is_named_so || document.is_undecided;
        if document.kind == Some(kind) && document.role == Some(Role::Problem) {
            documents.push(document);
        } else if reason == Reason::Named || (reason == Reason::InFolder && may_be_answer) {
            // A file that is meant as an answer must show in the table, if only as unreadable.
            (document.kind, document.role) = (Some(kind), Some(Role::Answer));
            documents.push(document);
        } else if reason == Reason::InFolder && document.kind.is_none() {
            flags.remark(&format!("Left out {}, in which no puzzle was found.", printable(input)));
        }
    }
    let mut summaries: Vec<Summary> = documents.iter().map(Summary::identify).collect();
    for (answer, problem) in pair(&summaries.iter().collect::<Vec<_>>()) {
        let problem_file = problem.and_then(|at| ProblemFile::read(&documents[at], &options, &budget()).ok());
        let outcome = job::check(&documents[answer], problem_file.as_ref(), &options, &Terms::open(&budget()));
        summaries[answer] = Summary::new(&documents[answer], &outcome);
    }
    Ok(summaries)
}
