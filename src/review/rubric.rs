//! Adding a rubric item to assignment.toml, or changing one. All else in the file stays as it is.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use puzzledrop_core::text::to_string;
use puzzledrop_files::platform;
use puzzledrop_grading::{Id, Part, RubricItem};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value, value};

/// An item of that text keeps its id. Otherwise it is the text's longest word, with a number if that is taken.
pub fn id_for(text: &str, part: &Part) -> String {
    if let Some(same) = part.rubric.iter().find(|item| item.text == text) {
        return same.id.clone();
    }
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let word = words.rev().max_by_key(|word| word.len()).unwrap_or("item").to_lowercase();
    let mut ids = [word.clone()].into_iter().chain((2..).map(|number| format!("{word}{number}")));
    ids.find(|id| part.rubric.iter().all(|item| Id::new(&item.id) != Id::new(id))).unwrap_or_default()
}

pub fn save(path: &Path, part: &str, item: &RubricItem) -> Result<()> {
    let mut document: DocumentMut = to_string(fs::read(path)?).parse()?;
    let problems = document.get_mut("problems").and_then(Item::as_table_like_mut).context("there are no problems")?;
    let table = problems
        .iter_mut()
        .find(|(name, _)| Id::new(name) == Id::new(part))
        .and_then(|(_, table)| table.as_table_like_mut());
    put(table.context("that part has no table")?.entry("rubric").or_insert(value(Array::new())), item);

    let mut file = tempfile::Builder::new().prefix(".assignment").tempfile_in(path.parent().unwrap_or(path))?;
    file.write_all(document.to_string().as_bytes())?;
    file.as_file().set_permissions(path.metadata()?.permissions())?;
    file.as_file().sync_all()?;
    Ok(platform::put_in_place(file.into_temp_path(), path)?)
}

/// A rubric is written either as a list or as `[[…]]` tables.
fn put(rubric: &mut Item, item: &RubricItem) {
    let is_it = |table: &dyn TableLike| table.get("id").and_then(Item::as_str) == Some(&item.id);
    let points: Value = if item.points.fract() == 0.0 { (item.points as i64).into() } else { item.points.into() };
    let fields = [("id", Value::from(&item.id)), ("points", points), ("text", Value::from(&item.text))];
    let change = |table: &mut dyn TableLike| {
        for (key, new) in fields.clone() {
            if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
                let comments = old.decor().clone();
                *old = new;
                *old.decor_mut() = comments;
            }
        }
    };
    if let Some(tables) = rubric.as_array_of_tables_mut() {
        let known = tables.iter_mut().find(|table| is_it(&**table)).map(|table| change(table));
        tables.extend(known.is_none().then(|| Table::from_iter(fields.clone())));
    } else if let Some(list) = rubric.as_array_mut() {
        let known = list
            .iter_mut()
            .filter_map(Value::as_inline_table_mut)
            .find(|table| is_it(&**table))
            .map(|table| change(table));
        if known.is_none() {
            // What follows the last item, such as its comment, must stay on that item's line.
            let before = format!("{}\n  ", list.trailing().as_str().unwrap_or_default().trim_end());
            list.push_formatted(Value::from(InlineTable::from_iter(fields.clone())).decorated(before, ""));
            list.set_trailing("\n");
            list.set_trailing_comma(true);
        }
    }
}
