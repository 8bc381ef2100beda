//! Marking several students at once.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::{Condvar, Mutex};

/// Maps the items in order on so many threads, and stops at the first error.
///
/// A rayon thread that waits takes up other work, which would spend one student's time on another.
pub fn try_map<T: Sync, U: Send, E: Send>(
    items: &[T],
    threads: usize,
    map: impl Fn(&T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::with_capacity(items.len())));
    let work = || {
        while let index = next.fetch_add(1, Relaxed)
            && let Some(item) = items.get(index)
        {
            let result = map(item).inspect_err(|_| next.store(items.len(), Relaxed));
            results.lock().push((index, result));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(items.len()) {
            // With fewer threads the work only takes longer.
            _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    let mut results = results.into_inner();
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Bounds the bytes that are worked on at once.
pub struct Semaphore {
    total: u64,
    used: Mutex<u64>,
    freed: Condvar,
}

pub struct Permit<'r>(&'r Semaphore, u64);

impl Semaphore {
    pub fn new(total: u64) -> Self {
        Self { total, used: Mutex::new(0), freed: Condvar::new() }
    }

    /// Waits until the bytes fit. More than the total waits until nothing else is at work.
    pub fn acquire(&self, bytes: u64) -> Permit<'_> {
        let (bytes, mut used) = (bytes.min(self.total), self.used.lock());
        self.freed.wait_while(&mut used, |used| *used + bytes > self.total);
        *used += bytes;
        Permit(self, bytes)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        *self.0.used.lock() -= self.1;
        self.0.freed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;

    use super::*;

    #[test]
    fn the_order_is_kept_and_no_more_bytes_than_allowed_are_at_work() {
        let (semaphore, inside, sizes) =
            (Semaphore::new(10), AtomicU64::new(0), (0..500).map(|n| n % 11).collect::<Vec<u64>>());
        let visit = |&size: &u64| {
            let _permit = semaphore.acquire(size);
            let fits = inside.fetch_add(size, Relaxed) + size <= 10;
            std::thread::yield_now();
            inside.fetch_sub(size, Relaxed);
            if fits { Ok(size) } else { Err(()) }
        };
        assert_eq!(try_map(&sizes, 8, visit), Ok(sizes));
    }
}
