//! The problems in `problems/`.

use std::collections::HashSet;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::pairing::{Problems, could_answer, stem};
use puzzledrop_core::job::{Document, JobOptions, OtherFile, Outcome, ProblemFile};
use puzzledrop_core::puzzle::Role;
use puzzledrop_core::text::Finding;
use puzzledrop_files::{Folder, InputError, Item, RelPath};
use puzzledrop_grading::{Id, Part, Problem, SetProblem, Task};

use super::layout::PROBLEMS;

/// Each problem as a part, and their files. `notes` gains one for each file there that is no problem.
pub fn read(
    folder: &Folder,
    options: &JobOptions,
    budget: &Budget,
    notes: &mut Vec<String>,
) -> Result<(Vec<Part>, HashSet<RelPath>), InputError> {
    let mut documents = Vec::new();
    for item in files_below(folder, PROBLEMS, budget)? {
        let input = item.path.to_string();
        match OtherFile::never_a_puzzle(&input) {
            Some(OtherFile::Archive) => {
                return Err(InputError::invalid(
                    &item.path,
                    &Finding::new("bad-archive", "this kind of archive cannot be opened").hint("unpack it"),
                    None,
                ));
            }
            Some(other_file) => notes.push(format!("{input} is no problem: it is {}.", other_file.noun())),
            None => documents.push((
                item.path.clone(),
                item.document(input, options, budget).map_err(|unread| InputError::unread(&item.path, unread))?,
            )),
        }
    }
    // The problems come first, so that a model answer beside one is known for what it is.
    documents.sort_by_key(|(_, document)| document.role != Some(Role::Problem));
    let (mut parts, mut paths, mut names) = (Vec::new(), HashSet::new(), Problems::default());
    for (path, document) in documents {
        let name = stem(&document.input).to_owned();
        let is_model_answer = document.role == Some(Role::Answer)
            && !names.named(&name, |_, kind| could_answer(document.kind, kind)).is_empty();
        let is_prose = !document.is_undecided && document.puzzle().err() == Some(None) && document.is_prose();
        if is_model_answer || is_prose {
            notes.push(format!(
                "{path} is no problem: it is {}.",
                if is_model_answer { "an answer to one" } else { "prose" }
            ));
            continue;
        }
        let problem_file = ProblemFile::read(&document, options, &budget.within(options.time_limit))
            .map_err(|outcome| not_a_problem(&path, &outcome, &document))?;
        names.push(&name, problem_file.kind, None);
        let set = SetProblem::new(problem_file, &document);
        refuse_repeat(&parts, &name, &set).map_err(|why| InputError::invalid(&path, &why, None))?;
        parts.push(Part::new(name, Task::Answer(Problem::Set(Box::new(set)))));
        paths.insert(path);
    }
    Ok((parts, paths))
}

/// The files in one of the assignment's folders, with their archives opened.
pub fn files_below(folder: &Folder, name: &str, budget: &Budget) -> Result<Vec<Item>, InputError> {
    let unfolded = folder.below(name).map(|item| item.unfold(budget)).collect::<Result<Vec<_>, _>>()?;
    Ok(unfolded.into_iter().flatten().filter(|item| !item.is_folder()).collect())
}

pub fn not_a_problem(file: &RelPath, outcome: &Outcome, document: &Document) -> InputError {
    InputError::Invalid {
        summary: format!("{file}: {}", outcome.headline(document)),
        message: outcome.report(document),
    }
}

/// A sync tool's copy of a problem would raise the maximum, and no answer could say which of the two it is for.
fn refuse_repeat(parts: &[Part], name: &str, new: &SetProblem) -> Result<(), Finding> {
    let is_same =
        |set: &&SetProblem| set.problem_file.kind == new.problem_file.kind && set.content_hash == new.content_hash;
    if let Some(first) = parts.iter().filter_map(Part::set).find(is_same) {
        let why = format!("this is the same problem as {}", first.problem_file.source.input);
        return Err(Finding::new("bad-setting", why).hint("remove one of the two"));
    }
    if parts.iter().any(|part| Id::new(&part.name) == Id::new(name)) {
        return Err(Finding::new("bad-setting", format!("two problems are named `{name}`")).hint("rename one"));
    }
    Ok(())
}
