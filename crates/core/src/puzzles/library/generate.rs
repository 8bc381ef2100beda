//! Random maps.
//!
//! Every position is drawn uniformly and the whole map is drawn again until it is fair, so each fair
//! map is equally likely. Redrawing only the offending position would favour crowded maps.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::map::{Cell, Map, SIDE, Scenario};

/// A map with Harry at the origin, six distinct cells, and Harry, the book and the cloak outside the zones. It
/// may be impossible to win. The positions do not depend on the scenario.
pub fn map(scenario: Scenario, rng: &mut ChaCha8Rng) -> Map {
    loop {
        let mut positions = [Cell::ORIGIN; 6];
        positions[1..].fill_with(|| Cell { x: rng.random_range(0..SIDE), y: rng.random_range(0..SIDE) });
        let map = Map::new(positions, scenario);
        if is_fair(&map) {
            return map;
        }
    }
}

pub fn is_fair(map: &Map) -> bool {
    let positions = map.positions();
    let distinct = positions.iter().enumerate().all(|(i, cell)| !positions[..i].contains(cell));
    distinct && ![map.harry, map.book, map.cloak].into_iter().any(|cell| map.in_zone(cell))
}

/// Any map that the reader allows: Harry anywhere, cells that coincide.
#[cfg(test)]
pub fn any_legal_map() -> impl proptest::strategy::Strategy<Value = Map> {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    let cell = || (0..SIDE, 0..SIDE).prop_map(|(x, y)| Cell { x, y });
    let parts = ([cell(), cell(), cell(), cell()], any::<[Index; 2]>(), select(&Scenario::ALL));
    parts.prop_filter_map("the exit is taken", |([harry, filch, norris, exit], [book, cloak], scenario)| {
        let bare = Map { harry, filch, norris, book: harry, cloak: harry, exit, scenario };
        let clear: Vec<Cell> = Cell::all().filter(|&cell| !bare.in_zone(cell)).collect();
        let map = Map { book: *book.get(&clear), cloak: *cloak.get(&clear), ..bare };
        (!map.has_inspector(exit) && exit != map.book).then_some(map)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::testing::rng;

    #[test]
    fn maps_are_fair() {
        let (mut rng, mut exits_in_zones) = (rng(1), 0);
        for _ in 0..1000 {
            let map = map(Scenario::Near, &mut rng);
            assert_eq!(map.harry, Cell::ORIGIN);
            assert_eq!(HashSet::from(map.positions()).len(), 6);
            assert_eq!([map.harry, map.book, map.cloak].map(|cell| map.in_zone(cell)), [false; 3]);
            exits_in_zones += usize::from(map.in_zone(map.exit));
        }
        assert!((200..450).contains(&exits_in_zones), "{exits_in_zones}");
    }

    #[test]
    fn a_seed_fixes_the_positions_in_both_scenarios() {
        for scenario in Scenario::ALL {
            let map = map(scenario, &mut rng(1));
            assert_eq!(map.positions().map(|cell| cell.to_string()).join(" "), "[0,0] [8,6] [4,4] [6,1] [0,7] [1,6]");
            assert_eq!(map.scenario, scenario);
        }
    }
}
