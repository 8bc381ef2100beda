//! A board as variables, and who looks at whom.
//!
//! Each cell is a variable: 1 for blue, 0 for red. Each clue adds five: how far it sees in each
//! direction (its *views*), and how many cells it sees in its row (the rest of its grade lies in its
//! column). One bound on these stands for many paintings, so what is learned about them goes far.
//!
//! A view is tied to the cells only as far as the next clue, and from there on to that clue's view.
//! So a cell has at most four viewers, and the model is linear in the board whatever the grades.

use super::literal::{Literal, Term, Variable};
use super::trail::Trail;
use crate::budget::{Budget, OutOfTime};
use crate::grid::Direction;
use crate::puzzles::ohno::board::{Board, Given};

const VARIABLES_PER_CLUE: usize = 5;

/// A clue, numbered in reading order, looking one way.
#[derive(Debug, Clone, Copy)]
pub struct View {
    pub clue: u32,
    pub direction: Direction,
}

impl View {
    pub fn reversed(self) -> Self {
        Self { direction: self.direction.opposite(), ..self }
    }
}

/// What a variable stands for.
pub enum Role {
    Cell(usize),
    View(View),
    RowTotal { clue: u32 },
}

/// A term plus a constant.
#[derive(Debug, Clone, Copy)]
pub struct Amount {
    pub term: Term,
    pub plus: i32,
}

/// The cells that a view is tied to: the empty ones ahead, and the clue that ends them, if one does.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ray {
    pub length: i32,
    pub next_clue: Option<u32>,
}

/// The clue whose ray crosses an empty cell.
#[derive(Debug, Clone, Copy)]
pub struct Viewer {
    pub clue: u32,
    pub distance: u16,
}

#[derive(Debug)]
struct Clue {
    cell: usize,
    grade: i32,
    rays: [Ray; 4],
}

#[derive(Debug)]
pub struct Model {
    /// How far apart in reading order two neighbours lie, for each direction.
    strides: [isize; 4],
    clues: Vec<Clue>,
    /// For each cell, by the direction in which the viewer looks.
    viewers: Vec<[Option<Viewer>; 4]>,
}

/// The claim that the cell at this offset is blue.
pub fn blue(cell: usize) -> Literal {
    Term::of(cell).at_least(1)
}

impl Model {
    /// The model, and its variables at their widest.
    pub fn new(board: &Board, budget: &Budget) -> Result<(Self, Trail), OutOfTime> {
        let side = board.width();
        // One more than any cell can see: as impossible as a greater grade, and safe to add up.
        let impossible_grade = 2 * side as u32 - 1;
        let mut trail = Trail::default();
        let mut model = Self {
            strides: [1, side as isize, -1, -(side as isize)],
            clues: Vec::new(),
            viewers: Vec::with_capacity(side * side),
        };
        let mut clue_at = vec![None; side * side];
        for (cell, &given) in board.cells().iter().enumerate() {
            budget.check_at(cell)?;
            model.viewers.push([None; 4]);
            match given {
                Given::Red => trail.add_variable(0, 0),
                Given::Empty => trail.add_variable(0, 1),
                Given::Blue(grade) => {
                    trail.add_variable(1, 1);
                    clue_at[cell] = Some(model.clues.len() as u32);
                    let grade = grade.min(impossible_grade) as i32;
                    model.clues.push(Clue { cell, grade, rays: Default::default() });
                }
            }
        }
        for clue in 0..model.clues.len() {
            budget.check_at(clue)?;
            let Clue { cell, grade, .. } = model.clues[clue];
            let point = board.point(cell);
            let to_edge = [side - 1 - point.col, side - 1 - point.row, point.col, point.row];
            for (direction, room) in Direction::ALL.into_iter().zip(to_edge) {
                let view = View { clue: clue as u32, direction };
                let ray = model.cast_ray(view, room as i32, board, &clue_at);
                model.clues[clue].rays[direction as usize] = ray;
                let farthest = if ray.next_clue.is_some() { room as i32 } else { ray.length };
                trail.add_variable(0, farthest.min(grade));
            }
            trail.add_variable(0, grade);
        }
        Ok((model, trail))
    }

    /// Walks at most `room` cells along `view`, and makes it the viewer of the empty ones.
    fn cast_ray(&mut self, view: View, room: i32, board: &Board, clue_at: &[Option<u32>]) -> Ray {
        for distance in 1..=room {
            let cell = self.cell_along(view, distance);
            match board.cells()[cell] {
                Given::Red => return Ray { length: distance - 1, next_clue: None },
                Given::Blue(_) => return Ray { length: distance, next_clue: clue_at[cell] },
                Given::Empty => {
                    let viewer = Viewer { clue: view.clue, distance: distance as u16 };
                    self.viewers[cell][view.direction as usize] = Some(viewer);
                }
            }
        }
        Ray { length: room, next_clue: None }
    }

    /// Every variable: each clue's own, beginning with its row's total, and then the cells.
    pub fn clues_then_cells(&self) -> impl Iterator<Item = Variable> {
        let of_clue = |clue| {
            let views = [Direction::West, Direction::North, Direction::East, Direction::South];
            let seen = views.map(|direction| self.seen(View { clue, direction }));
            std::iter::once(self.clue_term(clue, Direction::ALL.len())).chain(seen)
        };
        (0..self.clues.len() as u32).flat_map(of_clue).map(Term::variable).chain(0..self.cells())
    }

    /// The value of each variable in a painting, which need not meet the rules.
    pub fn values(&self, is_blue: &[bool]) -> Vec<i32> {
        let mut values: Vec<i32> = is_blue.iter().map(|&is_blue| is_blue.into()).collect();
        values.resize(self.cells() + VARIABLES_PER_CLUE * self.clues.len(), 0);
        let clues = 0..self.clues.len() as u32;
        // A view may go on as that of the next clue, which must be worked out first.
        let forward = clues
            .clone()
            .rev()
            .flat_map(|clue| [Direction::East, Direction::South].map(|direction| View { clue, direction }));
        let backward =
            clues.flat_map(|clue| [Direction::West, Direction::North].map(|direction| View { clue, direction }));
        for view in forward.chain(backward) {
            let ray = self.ray(view);
            let mut seen =
                (1..=ray.length).take_while(|&distance| is_blue[self.cell_along(view, distance)]).count() as i32;
            if let Some(clue) = ray.next_clue.filter(|_| seen == ray.length) {
                seen += values[self.seen(View { clue, ..view }).variable()];
            }
            values[self.seen(view).variable()] = seen;
            if matches!(view.direction, Direction::East | Direction::West) {
                values[self.total(view).term.variable()] += seen;
            }
        }
        values
    }

    pub fn cells(&self) -> usize {
        self.viewers.len()
    }

    pub fn role(&self, variable: Variable) -> Role {
        let Some(index) = variable.checked_sub(self.cells()) else { return Role::Cell(variable) };
        let clue = (index / VARIABLES_PER_CLUE) as u32;
        match Direction::ALL.get(index % VARIABLES_PER_CLUE) {
            Some(&direction) => Role::View(View { clue, direction }),
            None => Role::RowTotal { clue },
        }
    }

    /// How many cells `view` sees.
    pub fn seen(&self, view: View) -> Term {
        self.clue_term(view.clue, view.direction as usize)
    }

    /// How many cells `view` and its reverse see together.
    pub fn total(&self, view: View) -> Amount {
        let in_row = self.clue_term(view.clue, Direction::ALL.len());
        match view.direction {
            Direction::East | Direction::West => Amount { term: in_row, plus: 0 },
            Direction::South | Direction::North => Amount { term: -in_row, plus: self.clues[view.clue as usize].grade },
        }
    }

    pub fn ray(&self, view: View) -> Ray {
        self.clues[view.clue as usize].rays[view.direction as usize]
    }

    pub fn cell_along(&self, view: View, distance: i32) -> usize {
        let stride = self.strides[view.direction as usize];
        self.clues[view.clue as usize].cell.wrapping_add_signed(stride * distance as isize)
    }

    /// The views whose rays cross `cell`, and how far each has come.
    pub fn viewers(&self, cell: usize) -> impl Iterator<Item = (View, i32)> {
        Direction::ALL.into_iter().zip(&self.viewers[cell]).filter_map(|(direction, viewer)| {
            viewer.map(|Viewer { clue, distance }| (View { clue, direction }, distance.into()))
        })
    }

    fn clue_term(&self, clue: u32, slot: usize) -> Term {
        Term::of(self.cells() + VARIABLES_PER_CLUE * clue as usize + slot)
    }
}
