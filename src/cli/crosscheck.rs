//! `crosscheck`: Solution-Files side by side, without an inbox.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Exit, Options, print};
use crate::card::Card;
use crate::config::Settings;
use crate::core::job::{self, Document, Foreign, Question};
use crate::core::puzzle::{Role, Terms, Verdict};
use crate::core::puzzles::Kind;
use crate::crosscheck::CrossCheck;
use crate::inbox::{Inbox, Item, RelPath, Unread, escaped};
use crate::pairing::{Folder, stem};
use crate::record::{Status, pretty};

/// Compare colleagues' Solution-Files; exit 1 unless all are right by some reading
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  puzzledrop crosscheck class/\n  puzzledrop crosscheck mine.txt theirs.zip --partials"
)]
pub struct Args {
    /// Solution-Files, or folders and zips that hold some
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Why a file is looked at. Each reason outweighs those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// It may be the 15-File of one that was named.
    Beside,
    InFolder,
    Named,
}

/// By folder and by name, as they are on disk, so that a file named twice counts once.
type Found = BTreeMap<RelPath, BTreeMap<RelPath, (Reason, String, Item)>>;

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let mut settings = options.settings()?;
    settings.output.pictures.clear();
    let (mut found, mut looked_around) = (Found::new(), HashSet::new());
    for path in &args.paths {
        find(path, &settings, &mut found, &mut looked_around)
            .with_context(|| format!("cannot read {}", path.display()))?;
    }
    let mut cards = Vec::new();
    for files in found.values() {
        cards.extend(check_folder(files, &settings)?);
    }
    let check = CrossCheck::new(&cards.iter().collect::<Vec<_>>());
    if check.files.is_empty() {
        bail!("no Solution-File was found");
    }
    print(if args.json { pretty(&check) } else { check.to_string() })?;
    Ok(Exit::when(check.files.iter().all(|file| file.verdict.is_some_and(Verdict::is_right))))
}

/// `looked_around` holds the folders that were listed for what lies beside a named file.
fn find(path: &Path, settings: &Settings, found: &mut Found, looked_around: &mut HashSet<PathBuf>) -> Result<()> {
    let whole = path.canonicalize()?;
    let (root, shown) = if whole.is_dir() {
        (whole.as_path(), path)
    } else {
        (whole.parent().unwrap_or(&whole), path.parent().unwrap_or(path))
    };
    let (inbox, named) = (Inbox::new(root.to_owned(), settings)?, RelPath::below(root, &whole).unwrap_or_default());
    let mut listed: Vec<(Reason, Item)> = Vec::new();
    if !named.is_root() && !named.is_zip() && looked_around.insert(root.to_owned()) {
        listed.extend(
            inbox.items(&inbox.scan_top()).into_iter().filter(|item| !item.is_zip()).map(|item| (Reason::Beside, item)),
        );
    }
    for item in inbox.items(&inbox.scan(&named)) {
        let entries =
            inbox.unfold(item, &crate::clock::budget()).map_err(|_| anyhow::anyhow!("it is still being written"))?;
        listed.extend(
            entries
                .into_iter()
                .map(|entry| (if entry.path == named { Reason::Named } else { Reason::InFolder }, entry)),
        );
    }
    let base = RelPath::below(Path::new(""), root).unwrap_or_default();
    for (reason, item) in listed.into_iter().filter(|(_, item)| !item.is_folder()) {
        let (key, input) = (base.join(item.path.as_bytes()), escaped(&item.path.on_disk(shown)));
        let known = found.entry(key.parent()).or_default().entry(key).or_insert((reason, input, item));
        known.0 = known.0.max(reason);
    }
    Ok(())
}

fn check_folder(files: &BTreeMap<RelPath, (Reason, String, Item)>, settings: &Settings) -> Result<Vec<Card>> {
    let budget = || crate::clock::budget().within(settings.time_limit());
    let (mut problems, mut questions, mut answers) = (Vec::new(), BTreeMap::new(), Vec::new());
    for (key, &(reason, ref input, ref item)) in files {
        let mut document = match item.document(input.clone(), &Settings { kind: None, ..settings.clone() }, &budget()) {
            _ if reason != Reason::Named && Foreign::of(input).is_some() => continue,
            Ok(document) => document,
            Err(_) if reason == Reason::Beside => continue,
            Err(Unread::Refused(why)) if reason == Reason::Named || item.path.is_zip() => {
                bail!("{input}: {}", why.message)
            }
            Err(Unread::Refused(_)) => continue,
            Err(_) => bail!("{input} is still being written"),
        };
        let is_named_so = document.kind.is_none() && stem(input).to_lowercase().contains("solution");
        let card = |record| Card::new(key.clone(), None, 0, record);
        match (document.kind == Some(Kind::Fifteen), document.role) {
            (true, Some(Role::Problem)) => {
                let (mut record, question) =
                    (document.record(Status::Solved, ""), Question::read(&document, settings, &budget()).ok());
                record.cache.shape = question.as_ref().map(|question| question.problem.shape());
                questions.extend(question.map(|question| (key.clone(), question)));
                problems.push(card(record));
            }
            (is_answer, _) if reason == Reason::Named || (reason == Reason::InFolder && (is_answer || is_named_so)) => {
                // A file that is meant to be one must show in the table, if only as unreadable.
                (document.kind, document.role) = (Some(Kind::Fifteen), Some(Role::Answer));
                answers.push((card(document.unpaired()), document));
            }
            _ => {}
        }
    }
    let folder = Folder::new(problems.iter());
    let check = |(card, document): (Card, Document)| {
        let question = folder.partner(&card).and_then(|problem| questions.get(&problem.path));
        let mut record = job::check(&document, question, settings, &Terms::open(&budget())).record;
        record.cache.shape = card.record.cache.shape;
        Card::new(card.path, None, 0, record)
    };
    let checked: Vec<Card> = answers.into_iter().map(check).collect();
    Ok(checked.into_iter().chain(problems).collect())
}
