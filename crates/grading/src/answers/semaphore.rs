//! Bounding the bytes that are worked on at once.

use parking_lot::{Condvar, Mutex};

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
    use std::sync::atomic::Ordering::Relaxed;

    use puzzledrop_runner::parallel::try_map;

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
        assert_eq!(try_map(8, &sizes, visit), Ok(sizes));
    }
}
