//! Work on every core, with results in input order and a bounded number held at once.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::Result;

/// How far each thread may run ahead of the slowest item.
const LEAD: usize = 64;

/// Runs `work` on every item and hands the results to `consume` in order, until it fails.
///
/// The threads take turns to read and to consume, so nothing waits in a channel: a result goes
/// out as soon as those before it have, even while the input blocks.
pub fn map_in_order<T, U: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> U + Sync,
    consume: impl FnMut(U) -> Result<()> + Send,
) -> Result<()> {
    let threads = rayon::current_num_threads();
    let items = Mutex::new(items.fuse().enumerate());
    let queue = Queue {
        state: Mutex::new(State {
            next: 0,
            ready: BTreeMap::new(),
            waiting: 0,
            consume,
            stopped: None,
        }),
        moved: Condvar::new(),
    };
    let run = || {
        let _guard = StopOnPanic(&queue);
        loop {
            let Some((index, item)) = lock(&items).next() else { return };
            if !queue.deliver(index, work(item), threads * LEAD) {
                return;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(run);
        }
        run();
    });
    lock(&queue.state).stopped.take().map_or(Ok(()), Err)
}

struct Queue<U, C> {
    state: Mutex<State<U, C>>,
    moved: Condvar,
}

struct State<U, C> {
    next: usize,
    ready: BTreeMap<usize, U>,
    waiting: usize,
    consume: C,
    stopped: Option<anyhow::Error>,
}

impl<U, C: FnMut(U) -> Result<()>> Queue<U, C> {
    /// Files a result, waits until there is room for another, and says whether to go on.
    fn deliver(&self, index: usize, result: U, room: usize) -> bool {
        let mut guard = lock(&self.state);
        let state = &mut *guard;
        state.ready.insert(index, result);
        while state.stopped.is_none()
            && let Some(result) = state.ready.remove(&state.next)
        {
            state.next += 1;
            state.stopped = (state.consume)(result).err();
        }
        if state.waiting > 0 {
            self.moved.notify_all();
        }
        while guard.stopped.is_none() && index >= guard.next + room {
            guard.waiting += 1;
            guard = self.moved.wait(guard).unwrap_or_else(PoisonError::into_inner);
            guard.waiting -= 1;
        }
        guard.stopped.is_none()
    }
}

/// Frees the threads that would wait for ever on the result of one that panicked.
struct StopOnPanic<'a, U, C>(&'a Queue<U, C>);

impl<U, C> Drop for StopOnPanic<'_, U, C> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(&self.0.state).stopped = Some(anyhow::anyhow!("a thread panicked"));
            self.0.moved.notify_all();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uneven_work_comes_out_in_order() {
        let mut seen = Vec::new();
        let work = |n: u64| (n, (0..n * n % 7_919).map(std::hint::black_box).sum::<u64>());
        let consume = |(n, _)| {
            seen.push(n);
            Ok(())
        };
        map_in_order(0..5_000, work, consume).unwrap();
        assert!(seen.into_iter().eq(0..5_000));
    }

    #[test]
    fn a_failure_stops_an_endless_input() {
        let consume = |n: u64| if n < 1_000 { Ok(()) } else { anyhow::bail!("stopped at {n}") };
        let error = map_in_order(0.., |n| n, consume).unwrap_err();
        assert_eq!(error.to_string(), "stopped at 1000");
    }

    #[test]
    #[should_panic]
    fn a_panic_does_not_hang_the_other_threads() {
        let _ = map_in_order(0.., |n: u64| assert_ne!(n, 10), |()| Ok(()));
    }
}
