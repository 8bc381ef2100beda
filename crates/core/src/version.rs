//! The two versions that every JSON output states.

/// The version of the JSON formats.
pub const SCHEMA: u32 = 1;
/// The version of the program. Results from another version are made again.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
