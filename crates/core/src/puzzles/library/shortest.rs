//! The best route for someone who knows the map.
//!
//! Only the cloak changes where Harry may walk, so a best route is a chain of shortest legs in one of
//! three orders: the book alone, the cloak and then the book, or the book and then the cloak. A leg
//! that happens to cross the cloak is still legal, and the order that names it is tried as well.

use super::map::{Cell, Map};
use super::play::Cells;

/// The cells from the start to the exit, both included, or `None` if the map cannot be won.
pub fn route(map: &Map) -> Option<Vec<Cell>> {
    let open = |cloaked| Cell::all().filter(|&cell| !map.catches(cell, cloaked)).collect::<Cells>();
    let (bare, cloaked) = (open(false), open(true));
    if !bare.contains(map.harry) {
        return None;
    }
    let orders: [&[(Cell, Cells)]; 3] = [
        &[(map.book, bare), (map.exit, bare)],
        &[(map.cloak, bare), (map.book, cloaked), (map.exit, cloaked)],
        &[(map.book, bare), (map.cloak, bare), (map.exit, cloaked)],
    ];
    orders.into_iter().filter_map(|legs| chain(map.harry, legs)).min_by_key(Vec::len)
}

/// The fewest steps to the book without the cloak.
pub fn steps_to_book(map: &Map) -> Option<usize> {
    let bare = Cell::all().filter(|&cell| !map.in_zone(cell)).collect();
    chain(map.harry, &[(map.book, bare)]).map(|route| route.len() - 1)
}

/// A shortest route through the end of each leg in turn, over the cells open on that leg.
fn chain(start: Cell, legs: &[(Cell, Cells)]) -> Option<Vec<Cell>> {
    let mut route = vec![start];
    let mut here = start;
    for &(end, open) in legs {
        // Rings spread from the leg's end, so that walking inwards lists the cells in order.
        let rings: Vec<Cells> = (Cells::from(end) & open).rings(open).collect();
        let distance = rings.iter().position(|ring| ring.contains(here))?;
        for &ring in rings[..distance].iter().rev() {
            here = (ring & Cells::around(here)).iter().min_by_key(|&cell| taxicab_distance(cell, end))?;
            route.push(here);
        }
    }
    Some(route)
}

/// Among equally short routes, the one that keeps this small does not zigzag.
fn taxicab_distance(a: Cell, b: Cell) -> u8 {
    a.x.abs_diff(b.x) + a.y.abs_diff(b.y)
}

#[cfg(test)]
mod tests {
    use std::collections::{HashSet, VecDeque};

    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::library::generate::any_legal_map;
    use crate::testing::seeded;

    /// Breadth-first search over every state of the game.
    fn fewest_steps(map: &Map) -> Option<usize> {
        let mut entered = HashSet::new();
        let mut queue = VecDeque::from([(map.harry, false, false, 0)]);
        while let Some((cell, had_book, was_cloaked, steps)) = queue.pop_front() {
            let (has_book, cloaked) = (had_book || cell == map.book, was_cloaked || cell == map.cloak);
            if map.catches(cell, was_cloaked) || !entered.insert((cell, has_book, cloaked)) {
                continue;
            }
            if has_book && cell == map.exit {
                return Some(steps);
            }
            let neighbours = Cell::all().filter(|next| next.distance(cell) == 1);
            queue.extend(neighbours.map(|next| (next, has_book, cloaked, steps + 1)));
        }
        None
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn is_as_short_as_a_plain_search_finds(map in any_legal_map()) {
            prop_assert_eq!(route(&map).map(|route| route.len() - 1), fewest_steps(&map));
        }

        #[test]
        fn wins_by_the_rules(map in any_legal_map()) {
            let Some(route) = route(&map) else { return Ok(()) };
            prop_assert_eq!((route.first(), route.last()), (Some(&map.harry), Some(&map.exit)));
            prop_assert!(route.contains(&map.book));
            prop_assert!(route.windows(2).all(|step| step[0].distance(step[1]) == 1));
            for (i, &cell) in route.iter().enumerate() {
                prop_assert!(!map.catches(cell, route[..i].contains(&map.cloak)));
            }
        }
    }
}
