//! The language of the search: whole-number variables, and claims about their bounds.
//!
//! An upper bound on `x` is a lower bound on `-x`, so one kind of claim serves for both. A claim is
//! a plain value that needs no table, so memory does not grow with the size of the grades.

use std::ops::{Neg, Not};

/// A variable, numbered from 0.
pub type Variable = usize;

/// A variable or its negative.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub fn of(variable: Variable) -> Self {
        Self(2 * variable as u32)
    }

    pub fn variable(self) -> Variable {
        self.index() / 2
    }

    pub fn is_negative(self) -> bool {
        self.0 % 2 == 1
    }

    /// Its place in a table that has two entries for each variable.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn at_least(self, bound: i32) -> Literal {
        Literal { term: self, bound }
    }

    pub fn at_most(self, bound: i32) -> Literal {
        (-self).at_least(-bound)
    }
}

impl Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The claim that `term` is at least `bound`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Literal {
    pub term: Term,
    pub bound: i32,
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        self.term.at_most(self.bound - 1)
    }
}
