//! The clock that the core is lent, since it has none of its own.

use std::sync::LazyLock;
use std::time::Instant;

use puzzledrop_core::budget::Budget;

/// A budget with no limit yet, which runs on the system's monotonic clock.
pub fn budget() -> Budget {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    Budget::new(|| START.elapsed())
}
