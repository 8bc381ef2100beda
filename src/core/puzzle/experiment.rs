//! Statistics over random problems, for a kind whose assignment asks for them.

/// Plays many random problems, and reports on them.
pub trait Experiment: Sync {}
