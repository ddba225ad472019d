//! Reading in steps of bounded work.
//!
//! The readers are `async` only so that the compiler keeps their place between steps. They wait
//! for nothing and need no runtime: each poll is one step.

use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::{Context, Poll, Waker};

/// The text that one step may work through: about a millisecond's worth in a browser.
pub(crate) const STEP_BYTES: usize = 32 << 10;
/// Handling a row, line or value costs about as much as this much text, whatever its length.
const ITEM_BYTES: usize = 128;

pub(crate) type Task<'a> = Pin<Box<dyn Future<Output = ()> + Send + 'a>>;

/// Counts the work done, and ends a step when it has had its share.
#[derive(Default)]
pub(crate) struct Pace {
    spent_bytes: AtomicUsize,
}

impl Pace {
    /// Counts one item that held this much text.
    pub(crate) fn spend(&self, bytes: usize) -> Pause {
        let spent = self.spent_bytes.load(Relaxed) + ITEM_BYTES + bytes;
        let is_due = spent >= STEP_BYTES;
        self.spent_bytes.store(if is_due { 0 } else { spent }, Relaxed);
        Pause { is_due }
    }

    /// Counts one item.
    pub(crate) fn tick(&self) -> Pause {
        self.spend(0)
    }

    /// Freeing a large file's items takes time too.
    pub(crate) async fn discard<T>(&self, items: Vec<T>) {
        for _freed in items {
            self.tick().await;
        }
    }
}

/// Ends the step when awaited, if it is due.
#[must_use]
pub(crate) struct Pause {
    is_due: bool,
}

impl Pause {
    pub(crate) const NOW: Self = Self { is_due: true };
}

impl Future for Pause {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::take(&mut self.is_due) { Poll::Pending } else { Poll::Ready(()) }
    }
}

pub(crate) fn step<F: Future + ?Sized>(work: Pin<&mut F>) -> Poll<F::Output> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}

/// Takes every step at once.
pub(crate) fn complete<F: Future>(work: F) -> F::Output {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(output) = step(work.as_mut()) {
            return output;
        }
    }
}
