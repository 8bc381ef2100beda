//! Who is in the class, as the roster tells it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;
use puzzledrop_grading::{Id, SubmissionTime};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Debug, Default)]
pub struct Member {
    /// As the roster spells it.
    pub id: String,
    pub name: String,
    /// What else a download may call them.
    pub username: Option<Id>,
    pub group: Option<String>,
    /// Cells under headers that we cannot read. One counts as their group if a download has a folder of that name.
    pub possible_groups: Vec<String>,
    /// The site holds work of theirs that they have not submitted.
    pub is_draft: bool,
    /// The site says that they submitted something.
    pub has_submitted: bool,
    pub submitted_at: SubmissionTime,
    /// The due date that the site has for them, and their own last date for handing in.
    pub due: Option<DateTime>,
    pub closes: Option<DateTime>,
    /// Whether most of the class has that due date.
    pub has_usual_due: bool,
    pub is_late: bool,
    pub is_excused: bool,
}

pub struct Members {
    pub by_id: BTreeMap<Id, Member>,
    /// The name of the site whose sheet lists them.
    pub site: &'static str,
    /// Whether the groups hand in together. `None` if nothing says so either way.
    pub are_groups_teams: Option<bool>,
}

impl Members {
    /// The groups that a file's name may stand for. A site drops or replaces the punctuation in such a name.
    pub fn groups_named(&self, name: &str) -> BTreeSet<&str> {
        let groups: BTreeSet<&str> = self.by_id.values().flat_map(Member::groups).collect();
        if let Some(&exact) = groups.get(name) {
            return BTreeSet::from([exact]);
        }
        let letters = name_words(name).concat();
        groups.into_iter().filter(|group| !letters.is_empty() && name_words(group).concat() == letters).collect()
    }
}

impl Member {
    pub fn groups(&self) -> impl Iterator<Item = &str> {
        self.group.iter().chain(&self.possible_groups).map(String::as_str)
    }
}

/// The words of a name, without case, accents or punctuation.
pub fn name_words(name: &str) -> Vec<String> {
    let is_kept = |c: &char| !is_combining_mark(*c) && !['\'', '’'].contains(c);
    let folded: String = name.nfkd().filter(is_kept).flat_map(char::to_lowercase).collect();
    folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
