//! Where a bot fails: totals, topics, failing replies and changes.
//!
//! Each scored chat becomes a [`Digest`], and the digests become a [`Report`]. A [`Layout`] is a
//! report put into words and tables, which the page, the terminal and [`html`] only draw.

mod calendar;
mod changes;
mod digest;
mod group;
mod html;
mod layout;
mod quote;
mod replies;
mod report;
mod tally;
mod topics;

pub use calendar::Day;
pub use changes::{Change, Subject};
pub use digest::{Digest, Entry};
pub use group::Group;
pub use html::{html, html_head};
pub use layout::{Bar, Chart, Figure, Layout, Row, Table};
pub use replies::Reply;
pub use report::{Report, Settings, Totals};
pub use topics::Topic;

/// Awaited between small steps of the work, so that a page can paint. `None` cancels the work.
pub trait Pause: AsyncFnMut() -> Option<()> {}

impl<T: AsyncFnMut() -> Option<()>> Pause for T {}
