//! Working through a list in its order, on several threads.
//!
//! Rayon would give each thread a stretch of its own, and so start large cases before the small ones are done. And a
//! rayon thread that waits takes up other work, which would spend one student's time on another.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

/// Calls `find` on `0..count`, and gives the lowest index at which it found something.
pub fn find_first<T: Send>(
    threads: usize,
    count: usize,
    find: impl Fn(usize) -> Option<T> + Sync,
) -> Option<(usize, T)> {
    let (next, found) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        while found.lock().is_empty()
            && let index = next.fetch_add(1, Relaxed)
            && index < count
        {
            if let Some(value) = find(index) {
                found.lock().push((index, value));
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(count) {
            // With fewer threads the work only takes longer.
            _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    found.into_inner().into_iter().min_by_key(|&(index, _)| index)
}

/// Stops at the first error.
pub fn try_map<T: Sync, U: Send, E: Send>(
    threads: usize,
    items: &[T],
    map: impl Fn(&T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let results: Vec<Mutex<Option<U>>> = items.iter().map(|_| Mutex::default()).collect();
    match find_first(threads, items.len(), |at| map(&items[at]).map(|value| *results[at].lock() = Some(value)).err()) {
        Some((_, error)) => Err(error),
        None => Ok(results.into_iter().filter_map(Mutex::into_inner).collect()),
    }
}
