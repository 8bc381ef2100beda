//! Deduction: what follows when one bound moves.
//!
//! - A view covers blue cells, and ends before a red one.
//! - Two opposite views add up to the clue's total along that line.
//! - Two clues that see each other lie in one run of blue cells, so they agree on its ends and on
//!   its length. The last is implied by the rest, but stating it carries a grade from clue to clue
//!   before any cell is known, and that saves most of the search.
//!
//! Every step has at most two premises, which are recorded with it.

use super::literal::{Literal, Term};
use super::model::{Amount, Model, Role, View, blue};
use super::trail::{Conflict, Trail};
use crate::grid::Direction;

type Deduced = Result<(), Conflict>;

/// Draws the direct consequences of a rise in the lower bound of `risen`.
pub fn propagate(model: &Model, trail: &mut Trail, risen: Term) -> Deduced {
    let mut rules = Rules { model, trail };
    match model.role(risen.variable()) {
        Role::Cell(cell) => rules.cell_painted(cell),
        Role::View(view) if risen.is_negative() => rules.view_shortened(view),
        Role::View(view) => rules.view_lengthened(view),
        Role::RowTotal { clue } => rules.total_narrowed(clue, risen),
    }
}

/// Marks as pending the nearest terms from which `fallen` may get back a bound that it has lost.
///
/// This only saves conflicts. A rule is also checked whenever any of its terms rises, so none stays broken.
pub fn wake_causes(model: &Model, trail: &mut Trail, fallen: Term) {
    let signed = |term: Term| if fallen.is_negative() { -term } else { term };
    match model.role(fallen.variable()) {
        Role::Cell(cell) => {
            for (view, distance) in model.viewers(cell) {
                if trail.least(model.seen(view)) >= distance - 1 {
                    trail.mark_pending(model.seen(view));
                }
            }
        }
        Role::View(view) => {
            trail.mark_pending(fallen);
            trail.mark_pending(-signed(model.seen(view.reversed())));
        }
        Role::RowTotal { clue } => {
            let seen = |direction| model.seen(View { clue, direction });
            trail.mark_pending(fallen);
            trail.mark_pending(signed(seen(Direction::East)));
            trail.mark_pending(-signed(seen(Direction::South)));
        }
    }
}

struct Rules<'a> {
    model: &'a Model,
    trail: &'a mut Trail,
}

/// A view, and the view of the next clue ahead in the same direction.
#[derive(Clone, Copy)]
struct Link {
    near: View,
    far: View,
    distance: i32,
    /// The two clues see each other.
    joined: Literal,
}

impl Rules<'_> {
    fn cell_painted(&mut self, cell: usize) -> Deduced {
        let is_blue = blue(cell);
        for (view, distance) in self.model.viewers(cell) {
            let seen = self.model.seen(view);
            if self.trail.holds(is_blue) {
                self.cannot_end_before(seen, distance, is_blue)?;
            } else if self.trail.holds(!is_blue) {
                self.trail.infer(seen.at_most(distance - 1), [!is_blue; 2])?;
            }
        }
        Ok(())
    }

    fn view_lengthened(&mut self, view: View) -> Deduced {
        let seen = self.model.seen(view);
        let least = self.trail.least(seen);
        for distance in 1..=least.min(self.model.ray(view).length) {
            let cell = self.model.cell_along(view, distance);
            self.trail.infer(blue(cell), [seen.at_least(distance); 2])?;
        }
        self.try_end(view, least)?;

        // seen + back = total, solved for the total and for the view back.
        let (back, total) = (self.model.seen(view.reversed()), self.model.total(view));
        self.add(seen, back, total.term, -total.plus)?;
        self.add(seen, -total.term, -back, -total.plus)?;

        if let Some(link) = self.link_ahead(view)
            && self.trail.holds(link.joined)
        {
            let mirror = self.mirror(link);
            self.trail.infer(mirror.joined, [link.joined; 2])?;
            self.share_end(link)?;
            self.share_total(link)?;
        }
        self.link_behind(view).map_or(Ok(()), |link| self.share_end(link))
    }

    fn view_shortened(&mut self, view: View) -> Deduced {
        let seen = self.model.seen(view);
        self.try_end(view, self.trail.most(seen))?;

        let (back, total) = (self.model.seen(view.reversed()), self.model.total(view));
        self.add(-seen, -back, -total.term, total.plus)?;
        self.add(-seen, total.term, back, total.plus)?;

        if let Some(link) = self.link_ahead(view) {
            if self.trail.holds(!link.joined) {
                self.trail.infer(!self.mirror(link).joined, [!link.joined; 2])?;
            } else {
                self.share_end(link)?;
            }
        }
        self.link_behind(view).map_or(Ok(()), |link| self.share_end(link))
    }

    fn total_narrowed(&mut self, clue: u32, risen: Term) -> Deduced {
        for direction in Direction::ALL {
            let view = View { clue, direction };
            let (seen, back) = (self.model.seen(view), self.model.seen(view.reversed()));
            let Amount { term, plus } = self.model.total(view);
            // What the row gains the column loses, so one total has risen and the other has fallen.
            if term == risen {
                self.add(risen, -back, seen, plus)?;
            } else {
                self.add(risen, back, -seen, -plus)?;
            }
            if let Some(link) = self.link_ahead(view) {
                self.share_total(link)?;
            }
        }
        Ok(())
    }

    /// Holds `length`, the least or the most that `view` may see, against the cell just beyond.
    fn try_end(&mut self, view: View, length: i32) -> Deduced {
        if length >= self.model.ray(view).length {
            return Ok(());
        }
        let seen = self.model.seen(view);
        let beyond = blue(self.model.cell_along(view, length + 1));
        let exactly = [seen.at_least(length), seen.at_most(length)];
        if self.trail.holds(beyond) {
            self.cannot_end_before(seen, length + 1, beyond)
        } else if exactly.iter().all(|&bound| self.trail.holds(bound)) {
            self.trail.infer(!beyond, exactly)
        } else {
            Ok(())
        }
    }

    /// A view takes in the blue cell at `distance`, or stops short of the cell before it.
    fn cannot_end_before(&mut self, seen: Term, distance: i32, is_blue: Literal) -> Deduced {
        let (arrives, passes) = (seen.at_least(distance - 1), seen.at_least(distance));
        if self.trail.holds(arrives) {
            self.trail.infer(passes, [arrives, is_blue])
        } else if self.trail.holds(!passes) {
            self.trail.infer(!arrives, [!passes, is_blue])
        } else {
            Ok(())
        }
    }

    /// Raises `sum`, which equals `first + second + plus`.
    #[inline]
    fn add(&mut self, first: Term, second: Term, sum: Term, plus: i32) -> Deduced {
        let (first, second) = (self.trail.known(first), self.trail.known(second));
        self.trail.infer(sum.at_least(first.bound + second.bound + plus), [first, second])
    }

    fn link_ahead(&self, near: View) -> Option<Link> {
        let ray = self.model.ray(near);
        Some(self.link(near, View { clue: ray.next_clue?, ..near }, ray.length))
    }

    fn link_behind(&self, far: View) -> Option<Link> {
        let ray = self.model.ray(far.reversed());
        Some(self.link(View { clue: ray.next_clue?, ..far }, far, ray.length))
    }

    /// The same two clues, looking the other way.
    fn mirror(&self, link: Link) -> Link {
        self.link(link.far.reversed(), link.near.reversed(), link.distance)
    }

    fn link(&self, near: View, far: View, distance: i32) -> Link {
        Link { near, far, distance, joined: self.model.seen(near).at_least(distance) }
    }

    /// The near view never ends beyond the far one, and ends with it if the clues are joined.
    fn share_end(&mut self, link: Link) -> Deduced {
        let (near, far) = (self.model.seen(link.near), self.model.seen(link.far));
        let (near_least, far_most) = (self.trail.known(near), self.trail.known(-far));
        self.trail.infer(far.at_least(near_least.bound - link.distance), [near_least; 2])?;
        self.trail.infer(near.at_most(link.distance - far_most.bound), [far_most; 2])?;
        self.at_least_if(link.joined, near, far, link.distance)
    }

    fn share_total(&mut self, link: Link) -> Deduced {
        let (near, far) = (self.model.total(link.near), self.model.total(link.far));
        self.at_least_if(link.joined, near.term, far.term, far.plus - near.plus)?;
        self.at_least_if(link.joined, far.term, near.term, near.plus - far.plus)
    }

    /// If `condition` holds, `greater` is at least `lesser + plus`.
    #[inline]
    fn at_least_if(&mut self, condition: Literal, greater: Term, lesser: Term, plus: i32) -> Deduced {
        let (floor, ceiling) = (self.trail.known(lesser), self.trail.known(-greater));
        let needed = greater.at_least(floor.bound + plus);
        if self.trail.holds(condition) {
            self.trail.infer(needed, [floor, condition])?;
            self.trail.infer(lesser.at_most(-ceiling.bound - plus), [ceiling, condition])
        } else if self.trail.holds(!needed) {
            self.trail.infer(!condition, [floor, !needed])
        } else {
            Ok(())
        }
    }
}
