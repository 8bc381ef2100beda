//! The review page. Its only store is the assignment's folder: it writes rows and rubric items there, and grades again.
//!
//! `server` takes requests, `desk` holds the latest grading, `view` and `work` turn that into JSON, and `sheet` and
//! `rubric` do the writing.

mod desk;
mod rubric;
mod server;
mod sheet;
mod view;
mod work;

pub use self::desk::Desk;
pub use self::server::Server;
