use std::io::Read;
use std::task::Poll;

use crate::reading::{Outbox, Reading};
use crate::steps::{Task, step};
use crate::{Options, ReadError, Record};

/// Yields the chats and documents of one file, in any supported format.
///
/// JSON conversations are read one at a time, in constant memory. Messages that come one to a row
/// or line may belong to any conversation, so those are gathered before any chat is yielded.
/// An empty file yields one error, so there is always at least one item.
pub struct Reader<'a> {
    task: Option<Task<'a>>,
    outbox: Outbox,
}

impl<'a> Reader<'a> {
    /// Reads `input`, which may be gzipped. Records without an id get one made from `name`.
    ///
    /// Pass a `Cursor<Vec<u8>>` for a reader that owns its bytes.
    pub fn new(input: impl Read + Send + 'a, name: &str, options: &Options) -> Self {
        let outbox = Outbox::default();
        let task = Reading::start(Box::new(input), name, options, outbox.clone());
        Self { task: Some(task), outbox }
    }

    /// Does a small amount of work towards the next item, for callers that must stay responsive.
    ///
    /// `Pending` means "call again"; `Ready` holds what [`Iterator::next`] would have returned.
    pub fn step(&mut self) -> Poll<Option<Result<Record, ReadError>>> {
        let Some(task) = &mut self.task else { return Poll::Ready(None) };
        if step(task.as_mut()).is_ready() {
            self.task = None;
        }
        self.outbox.replace(None).map_or(Poll::Pending, |item| Poll::Ready(Some(item)))
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Poll::Ready(item) = self.step() {
                return item;
            }
        }
    }
}
