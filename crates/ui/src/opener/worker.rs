//! The page's side of a reading: a worker of its own for each, ended when it is done or unwanted.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::{Array, Function, Uint8Array};
use turnlight_transcript::Options;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{MessageEvent, Worker};
use yew::Callback;

use super::reading::{ChatFile, Job, News, Report};
use crate::{OpenedFile, Pacer};

/// Copying this much out of WebAssembly memory takes a few milliseconds.
const CHUNK_BYTES: usize = 4 << 20;
const FAILURE: &str =
    "could not be read: the browser would not run the reader, or ran out of memory.";

thread_local! {
    static START_WORKER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Says how to start a worker that will call [`read_for_page`](crate::read_for_page).
///
/// The worker is sent one array: the compiled engine, the job, and each file's bytes.
pub fn read_in_workers(start_worker: Function) {
    START_WORKER.set(Some(start_worker));
}

/// Files, and the choices to read them with.
#[derive(Clone)]
pub struct Request {
    pub files: Rc<[OpenedFile]>,
    pub options: Options,
}

impl Request {
    pub fn name(&self) -> String {
        match &self.files[..] {
            [file] => file.name.clone(),
            files => format!("{} files", files.len()),
        }
    }
}

pub struct Outcome {
    pub contents: Rc<ChatFile>,
    pub report: Report,
}

pub enum Update {
    Progress(f64),
    Done(Outcome),
    Failed(String),
}

/// A reading that is under way. Dropping it stops it.
pub struct Reading {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Drop for Reading {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

pub fn start(request: &Request, onupdate: Callback<Update>) -> Option<Rc<Reading>> {
    let failure = format!("{} {FAILURE}", request.name());
    let fail = onupdate.reform(move |()| Update::Failed(failure.clone()));
    let worker = START_WORKER.with_borrow(|start| start.as_ref()?.call0(&JsValue::NULL).ok());
    let Some(worker) = worker.map(Worker::unchecked_from_js) else {
        fail.emit(());
        return None;
    };

    let mut contents = ChatFile { name: request.name(), ..ChatFile::default() };
    let onmessage = EventListener::new(&worker, "message", {
        let fail = fail.clone();
        move |event| {
            let json = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            match serde_json::from_str(&json) {
                Ok(News::Progress(share)) => onupdate.emit(Update::Progress(share)),
                Ok(News::Records(batch)) => {
                    contents.chats.extend(batch.chats);
                    contents.documents.extend(batch.documents);
                }
                Ok(News::Done(report)) => {
                    let contents = Rc::new(std::mem::take(&mut contents));
                    onupdate.emit(Update::Done(Outcome { contents, report: *report }));
                }
                Err(_) => fail.emit(()),
            }
        }
    });
    let onerror = EventListener::new(&worker, "error", {
        let fail = fail.clone();
        move |_| fail.emit(())
    });
    let reading = Rc::new(Reading { worker, _listeners: [onmessage, onerror] });

    let (request, wanted) = (request.clone(), Rc::downgrade(&reading));
    spawn_local(async move {
        let (message, buffers) = message_for(&request).await;
        if let Some(reading) = wanted.upgrade()
            && reading.worker.post_message_with_transfer(&message, &buffers).is_err()
        {
            fail.emit(());
        }
    });
    Some(reading)
}

/// The worker's message, and the buffers in it that it takes over.
async fn message_for(request: &Request) -> (Array, Array) {
    let names = request.files.iter().map(|file| file.name.clone()).collect();
    let job = serde_json::to_string(&Job { names, options: request.options.clone() });
    let message = Array::of2(&wasm_bindgen::module(), &job.expect("plain data is JSON").into());
    let (buffers, mut pacer) = (Array::new(), Pacer::start());
    for file in request.files.iter() {
        let copy = Uint8Array::new_with_length(file.bytes.len() as u32);
        for (start, chunk) in (0..).step_by(CHUNK_BYTES).zip(file.bytes.chunks(CHUNK_BYTES)) {
            copy.subarray(start, start + chunk.len() as u32).copy_from(chunk);
            pacer.breathe().await;
        }
        message.push(&copy);
        buffers.push(&copy.buffer());
    }
    (message, buffers)
}
