//! The page's side of a reading: each large one has a worker, ended when it is done or unwanted.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::{Array, Function, Uint8Array};
use turnlight_transcript::Options;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{MessageEvent, Worker};
use yew::Callback;

use super::reading::{ChatFile, GLANCE_BYTES, Job, News, Report, read};
use crate::{OpenedFile, Pacer};

/// Copying this much out of WebAssembly memory takes a few milliseconds.
const CHUNK_BYTES: usize = 4 << 20;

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
    fn job(&self) -> Job {
        let names = self.files.iter().map(|file| file.name.clone()).collect();
        Job { names, options: self.options.clone() }
    }

    pub fn name(&self) -> String {
        match &self.files[..] {
            [file] => file.name.clone(),
            files => format!("{} files", files.len()),
        }
    }
}

pub struct Outcome {
    pub contents: Rc<ChatFile>,
    pub report: Box<Report>,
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

/// Starts a worker, unless the files are small enough to read at once.
pub fn start(request: &Request, onupdate: Callback<Update>) -> Option<Rc<Reading>> {
    let is_large = request.files.iter().map(|file| file.bytes.len()).sum::<usize>() > GLANCE_BYTES;
    let start_worker = START_WORKER.with_borrow(Option::clone).filter(|_| is_large);
    let Some(worker) = start_worker.and_then(|start| start.call0(&JsValue::NULL).ok()) else {
        read_here(request, onupdate);
        return None;
    };
    let worker = Worker::unchecked_from_js(worker);

    let has_started = Rc::new(Cell::new(false));
    let fail = Callback::from({
        let (request, onupdate, has_started) =
            (request.clone(), onupdate.clone(), has_started.clone());
        move |()| match has_started.get() {
            true => onupdate.emit(Update::Failed(format!(
                "{} could not be read, most likely for lack of memory.",
                request.name()
            ))),
            // Its script could not be fetched, or is of a later build. A pause beats a refusal.
            false => read_here(&request, onupdate.clone()),
        }
    });
    let onmessage = EventListener::new(&worker, "message", {
        let (mut hear, fail) = (listener(request, onupdate), fail.clone());
        move |event| {
            has_started.set(true);
            let json = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            serde_json::from_str(&json).map_or_else(|_| fail.emit(()), &mut hear);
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

fn read_here(request: &Request, onupdate: Callback<Update>) {
    let files: Vec<_> = request.files.iter().map(|file| &file.bytes[..]).collect();
    read(&request.job(), &files, &|_| {}, &mut listener(request, onupdate));
}

/// Gathers the news of a reading into its outcome.
fn listener(request: &Request, onupdate: Callback<Update>) -> impl FnMut(News) + use<> {
    let mut contents = ChatFile { name: request.name(), ..ChatFile::default() };
    move |news| match news {
        News::Progress(share) => onupdate.emit(Update::Progress(share)),
        News::Records(batch) => {
            contents.chats.extend(batch.chats);
            contents.documents.extend(batch.documents);
        }
        News::Done(report) => {
            let contents = Rc::new(std::mem::take(&mut contents));
            onupdate.emit(Update::Done(Outcome { contents, report }));
        }
    }
}

/// The worker's message, and the buffers in it that it takes over.
async fn message_for(request: &Request) -> (Array, Array) {
    let job = serde_json::to_string(&request.job());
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
