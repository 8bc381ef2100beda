//! How long a piece of work may go on.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The work was given up. It proves nothing about the puzzle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("time ran out")]
pub struct OutOfTime;

/// A deadline that long computations poll, and that another thread can cancel.
///
/// An *attempt* (a worker's try at a task) hands out a narrower budget for each file with
/// [`Budget::within`]. A file that spends its own budget is `undecided`; one that is stopped by the
/// attempt's end is merely [interrupted](Budget::was_interrupted), and its result is thrown away.
#[derive(Debug, Clone)]
pub struct Budget {
    clock: Clock,
    deadline: Option<Duration>,
    attempt: Arc<Attempt>,
    cancelled: Arc<AtomicBool>,
}

/// The time since some fixed moment. It never goes back.
pub type Clock = fn() -> Duration;

#[derive(Debug, Default)]
struct Attempt {
    deadline: Option<Duration>,
    interrupted: AtomicBool,
}

impl Budget {
    /// A budget with no limit yet.
    pub fn new(clock: Clock) -> Self {
        Self { clock, deadline: None, attempt: Arc::default(), cancelled: Arc::default() }
    }

    /// A budget whose clock stands still.
    #[cfg(test)]
    pub fn unlimited() -> Self {
        Self::new(|| Duration::ZERO)
    }

    pub fn now(&self) -> Duration {
        (self.clock)()
    }

    /// A new attempt that is interrupted after `limit`, and is cancelled together with this budget.
    pub fn attempt(&self, limit: Duration) -> Self {
        let attempt = Attempt { deadline: self.now().checked_add(limit), interrupted: AtomicBool::new(false) };
        Self { attempt: Arc::new(attempt), ..self.clone() }
    }

    /// A budget of at most `limit` from now, as part of the same attempt.
    pub fn within(&self, limit: Duration) -> Self {
        Self { deadline: self.now().checked_add(limit).into_iter().chain(self.deadline).min(), ..self.clone() }
    }

    /// Whether this is an attempt that is interrupted after a while.
    pub fn is_brief(&self) -> bool {
        self.attempt.deadline.is_some()
    }

    /// Reads the clock, so hot loops call it once in a few thousand rounds.
    pub fn check(&self) -> Result<(), OutOfTime> {
        let now = self.now();
        let passed = |deadline: Option<Duration>| deadline.is_some_and(|deadline| now >= deadline);
        if self.cancelled.load(Relaxed) || passed(self.attempt.deadline) {
            self.attempt.interrupted.store(true, Relaxed);
            return Err(OutOfTime);
        }
        if passed(self.deadline) { Err(OutOfTime) } else { Ok(()) }
    }

    /// [`Budget::check`] on every 4,096th `round`, for loops whose rounds take nanoseconds.
    #[inline]
    pub fn check_at(&self, round: usize) -> Result<(), OutOfTime> {
        if round % 4096 == 4095 { self.check() } else { Ok(()) }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn was_interrupted(&self) -> bool {
        self.attempt.interrupted.load(Relaxed) || self.cancelled.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spent_file_budget_does_not_interrupt_the_attempt() {
        let attempt = Budget::unlimited();
        assert_eq!(attempt.within(Duration::ZERO).check(), Err(OutOfTime));
        assert!(!attempt.was_interrupted());
        assert_eq!(attempt.within(Duration::MAX).check(), Ok(()));
    }

    #[test]
    fn the_end_of_an_attempt_stops_every_file_in_it() {
        let attempt = Budget::unlimited().attempt(Duration::ZERO);
        assert!(!attempt.was_interrupted(), "nothing has been stopped yet");
        assert_eq!(attempt.within(Duration::MAX).check(), Err(OutOfTime));
        assert!(attempt.was_interrupted());

        let attempt = Budget::unlimited();
        let file = attempt.within(Duration::MAX);
        attempt.cancel();
        assert_eq!(file.check(), Err(OutOfTime));
    }
}
