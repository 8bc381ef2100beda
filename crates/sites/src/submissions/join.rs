//! Finding the rows of the roster that a name in a download stands for.

use puzzledrop_grading::Id;

use crate::members::{Member, Members, name_words};
use crate::site::{Label, Owner};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Resolved {
    One(Id),
    /// The work of all of these, who are one group.
    Group(Vec<Id>),
    /// The work of each of these, although the roster has no column that we know as that of the groups.
    Each(Vec<Id>),
    /// The work may be that of any of these, so a person must decide.
    Several(Vec<Id>),
    Nobody,
}

impl Members {
    pub fn resolve(&self, label: &Label) -> Resolved {
        match &label.owner {
            Owner::Id(id) => self.with_id(id),
            Owner::Group(name) => self.group(name),
            // The download's number is not the one on the site's own sheet, but a grader may have listed it.
            Owner::Name { id, .. } if self.site != label.site.name && self.by_id.contains_key(&Id::new(id)) => {
                Resolved::One(Id::new(id))
            }
            Owner::Name { has_namesake, .. } => self.person(label.name.as_deref().unwrap_or_default(), *has_namesake),
        }
    }

    fn with_id(&self, id: &str) -> Resolved {
        let id = Id::new(id);
        if self.by_id.contains_key(&id) {
            return Resolved::One(id);
        }
        one_of(self.those(|member| member.username.as_ref() == Some(&id)))
    }

    fn group(&self, name: &str) -> Resolved {
        let groups = self.groups_named(name);
        let members = self.those(|member| member.groups().any(|group| groups.contains(group)));
        match groups.len() {
            0 => Resolved::Nobody,
            1 if members.iter().any(|id| self.by_id[id].group.is_none()) => Resolved::Each(members),
            1 => Resolved::Group(members),
            _ => Resolved::Several(members),
        }
    }

    /// `written` is a name in either order, which a username may precede.
    fn person(&self, written: &str, has_namesake: bool) -> Resolved {
        let in_order = name_words(written);
        let mut candidates = self.those(|member| !in_order.is_empty() && name_words(&member.name) == in_order);
        let sorted = sorted_words(written);
        if candidates.is_empty() {
            candidates = self.those(|member| !sorted.is_empty() && sorted_words(&member.name) == sorted);
        }
        if candidates.is_empty() {
            candidates = self.those(|member| member.is_named_with_username(written));
        }
        if has_namesake && !candidates.is_empty() { Resolved::Several(candidates) } else { one_of(candidates) }
    }

    fn those(&self, is_meant: impl Fn(&Member) -> bool) -> Vec<Id> {
        self.by_id.iter().filter(|(_, member)| is_meant(member)).map(|(id, _)| id.clone()).collect()
    }
}

impl Member {
    /// A username may be a first name too, so the rest of the name must not be somebody else's.
    fn is_named_with_username(&self, written: &str) -> bool {
        let (first, rest) = written.split_once(' ').unwrap_or((written, ""));
        let (own, rest) = (name_words(&self.name), name_words(rest));
        let is_username = Id::new(first) == Id::new(&self.id) || Some(Id::new(first)) == self.username;
        is_username && (own.is_empty() || rest.is_empty() || rest.iter().any(|word| own.contains(word)))
    }
}

fn one_of(mut ids: Vec<Id>) -> Resolved {
    if ids.len() > 1 { Resolved::Several(ids) } else { ids.pop().map_or(Resolved::Nobody, Resolved::One) }
}

fn sorted_words(name: &str) -> Vec<String> {
    let mut words = name_words(name);
    words.sort();
    words
}
