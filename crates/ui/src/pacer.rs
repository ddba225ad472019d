use js_sys::{Array, Date, Function, Promise};
use turnlight_chat::Chat;
use turnlight_model::{ScoreError, Scorer};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::MessageChannel;

/// Leaves room in a 50 ms task for one slow step and for the render that follows.
const SLICE_MS: f64 = 10.0;

thread_local! {
    static QUEUE: Queue = Queue::new();
}

/// Calls each function in a task of its own. Unlike a timer, a message is not delayed in a
/// background tab, and one channel serves them all because opening one is slow.
struct Queue {
    channel: MessageChannel,
    waiting: Array,
}

impl Queue {
    fn new() -> Self {
        let (channel, waiting) = (MessageChannel::new().unwrap_throw(), Array::new());
        let next = waiting.clone();
        let call_next = Closure::<dyn Fn()>::new(move || {
            next.shift().unchecked_into::<Function>().call0(&JsValue::NULL).unwrap_throw();
        });
        channel.port1().set_onmessage(Some(call_next.into_js_value().unchecked_ref()));
        Self { channel, waiting }
    }

    fn add(&self, function: Function) {
        self.waiting.push(&function);
        self.channel.port2().post_message(&0.into()).unwrap_throw();
    }
}

/// Cuts long work into short tasks, so that the page stays responsive.
///
/// Await [`Pacer::breathe`] between small steps of the work.
#[derive(Debug)]
pub struct Pacer {
    slice_started_ms: f64,
}

impl Pacer {
    /// Starts the first slice.
    pub fn start() -> Self {
        Self { slice_started_ms: Date::now() }
    }

    /// Whether this slice is used up.
    pub fn is_due(&self) -> bool {
        Date::now() - self.slice_started_ms >= SLICE_MS
    }

    /// Pauses if this slice is used up. Returns whether it did: the moment to report progress.
    pub async fn breathe(&mut self) -> bool {
        let due = self.is_due();
        if due {
            self.pause().await;
        }
        due
    }

    /// Brings a scorer into step with a chat. After each pause `carry_on` may cancel the work, and
    /// then this returns `false`.
    pub async fn score(
        &mut self,
        scorer: &mut Scorer,
        chat: &Chat,
        carry_on: &dyn Fn() -> bool,
    ) -> Result<bool, ScoreError> {
        let turns = chat.exchanges();
        loop {
            if self.breathe().await && !carry_on() {
                return Ok(false);
            }
            if scorer.catch_up(&turns, &|_| self.is_due())?.is_done {
                return Ok(true);
            }
        }
    }

    /// Lets the browser paint and handle input, then starts a new slice.
    pub async fn pause(&mut self) {
        JsFuture::from(Promise::new(&mut |resolve, _| QUEUE.with(|queue| queue.add(resolve))))
            .await
            .unwrap_throw();
        *self = Self::start();
    }
}

/// Runs `work` in a task of its own, once the browser has had its turn.
pub fn soon(work: impl FnOnce() + 'static) {
    // Boxed, so that every caller shares one future's code.
    fn spawn(work: Box<dyn FnOnce()>) {
        spawn_local(async move {
            Pacer::start().pause().await;
            work();
        });
    }
    spawn(Box::new(work));
}
