//! Course sites' APIs: a class is read from one, and grades and feedback go back.
//!
//! Each site is one adapter, a [`Site`]. `class` turns its [`Roll`] into submissions, and `publish` decides what may be
//! written, by the same rules for both. Only `client` ever holds the token.

mod account;
mod canvas;
mod class;
mod client;
mod ledger;
mod moodle;
pub mod publish;
mod site;

pub use account::{Account, Link};
pub use class::{Connection, Store};
pub use ledger::Ledger;
pub use site::{Entry, Page, Roll, Site, SiteError};
