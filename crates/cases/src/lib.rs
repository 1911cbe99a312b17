//! Case files: stories from an office, played against a flow.
//!
//! A [`Line`] makes its message and judges the result, but sends nothing itself. So the same script can be played on
//! the bare engine, as [`Case::play`] does, or through Kafka and PostgreSQL.

mod change;
mod expect;
mod file;
mod fragments;
mod line;
mod simulator;
mod source;
mod tenant;

pub use change::{Change, Published};
pub use expect::{Difference, Failure};
pub use file::{Case, files_in, is_given_to_cases, load};
pub use fragments::FragmentFiles;
pub use line::{Line, Move};
pub use source::{Report, Source};
