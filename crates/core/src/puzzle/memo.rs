//! A fact about a problem that is worked out once, however many answers need it.

use std::sync::OnceLock;
use std::time::Duration;

use parking_lot::Mutex;

use crate::budget::{Budget, OutOfTime};

/// How long a thread waits for another before it looks at its own budget again.
const PATIENCE: Duration = Duration::from_millis(10);

/// Like a [`OnceLock`], but both the work and the wait for it can run out of time.
#[derive(Debug)]
pub struct Memo<T> {
    value: OnceLock<T>,
    turn: Mutex<()>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), turn: Mutex::new(()) }
    }
}

impl<T> Memo<T> {
    /// One thread does the `work` while the others wait. If its time runs out, the next one tries.
    ///
    /// `work` must not use the thread pool, which could hand it a task that waits for this very value.
    pub fn get(&self, budget: &Budget, work: impl FnOnce() -> Result<T, OutOfTime>) -> Result<&T, OutOfTime> {
        let _turn = loop {
            if let Some(value) = self.value.get() {
                return Ok(value);
            }
            match self.turn.try_lock_for(PATIENCE) {
                Some(turn) => break turn,
                None => budget.check()?,
            }
        };
        match self.value.get() {
            Some(value) => Ok(value),
            None => work().map(|value| self.value.get_or_init(|| value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    #[test]
    fn many_threads_share_one_piece_of_work() {
        let (memo, asked, worked) = (Memo::default(), AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            while asked.load(SeqCst) < 8 {
                std::thread::yield_now();
            }
            Ok(worked.fetch_add(1, SeqCst))
        };
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    asked.fetch_add(1, SeqCst);
                    assert_eq!(memo.get(&Budget::unlimited(), work), Ok(&0));
                });
            }
        });
        assert_eq!(worked.into_inner(), 1);
    }

    #[test]
    fn running_out_of_time_ends_a_wait_and_is_not_remembered() {
        let (memo, spent) = (Memo::default(), Budget::unlimited().within(Duration::ZERO));
        let wait_for_itself = || memo.get(&spent, || Ok(1)).copied();
        assert_eq!(memo.get(&spent, wait_for_itself), Err(OutOfTime));
        assert_eq!(memo.get(&spent, || Ok(2)), Ok(&2));
    }
}
