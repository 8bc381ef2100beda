//! Which events of the trail were deduced from which.

/// The number of an event. A later event has a greater one.
pub type Place = u32;
pub const NOWHERE: Place = Place::MAX;

#[derive(Debug, Clone, Copy)]
struct Link {
    cause: Place,
    dependent: Place,
    /// The previous link from the same cause, or `NOWHERE`.
    previous: u32,
}

/// A linked list for each event, all in one vector, so that recording a deduction allocates nothing.
#[derive(Debug, Default)]
pub struct Dependents {
    links: Vec<Link>,
    /// For each event, its latest link, or `NOWHERE`.
    latest: Vec<u32>,
}

impl Dependents {
    pub fn add_event(&mut self) {
        self.latest.push(NOWHERE);
    }

    pub fn link(&mut self, cause: Place, dependent: Place) {
        let previous = std::mem::replace(&mut self.latest[cause as usize], self.links.len() as u32);
        self.links.push(Link { cause, dependent, previous });
    }

    pub fn links(&self) -> usize {
        self.links.len()
    }

    /// The events that have `cause` as a premise, even those that have been taken back.
    pub fn of(&self, cause: Place) -> impl Iterator<Item = Place> {
        let latest = self.links.get(self.latest[cause as usize] as usize);
        std::iter::successors(latest, |link| self.links.get(link.previous as usize)).map(|link| link.dependent)
    }

    /// Follows the events to their new places, of which there are `events`. One that is gone has `NOWHERE`.
    pub fn renumber(&mut self, new_places: &[Place], events: usize) {
        self.latest.clear();
        self.latest.resize(events, NOWHERE);
        let latest = &mut self.latest;
        let mut kept = 0;
        self.links.retain_mut(|link| {
            let (cause, dependent) = (new_places[link.cause as usize], new_places[link.dependent as usize]);
            if dependent == NOWHERE {
                return false;
            }
            *link = Link { cause, dependent, previous: std::mem::replace(&mut latest[cause as usize], kept) };
            kept += 1;
            true
        });
    }
}
