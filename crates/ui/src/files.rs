use std::sync::Arc;

use gloo::file::futures::read_as_bytes;
use gloo::file::{Blob, File, FileList, ObjectUrl};
use gloo::timers::callback::Timeout;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlAnchorElement, HtmlInputElement};
use yew::prelude::*;

/// What a 32-bit WebAssembly memory can hold with room to work on it.
const MAX_FILE_MB: u64 = 500;
/// Copying this much into WebAssembly memory takes a few milliseconds.
const CHUNK_BYTES: u64 = 4 << 20;

/// A file that the user chose, dropped or pasted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenedFile {
    /// Its name, without folders.
    pub name: String,
    /// Its contents.
    pub bytes: Arc<Vec<u8>>,
}

/// A file, or why it could not be read, ready to show.
pub type Picked = Result<OpenedFile, String>;

async fn read(file: &File) -> Picked {
    let name = file.name();
    let mut bytes = Vec::new();
    if file.size() > MAX_FILE_MB << 20 || bytes.try_reserve_exact(file.size() as usize).is_err() {
        return Err(format!(
            "{name} is too large: the page opens files of up to {MAX_FILE_MB} MB."
        ));
    }
    let blob: &Blob = file;
    for start in (0..file.size()).step_by(CHUNK_BYTES as usize) {
        let chunk = read_as_bytes(&blob.slice(start, start + CHUNK_BYTES)).await;
        bytes.extend(chunk.map_err(|error| format!("{name} could not be read: {error}"))?);
    }
    Ok(OpenedFile { name, bytes: Arc::new(bytes) })
}

/// Who is told of the files that were chosen.
#[derive(Clone)]
struct Recipient {
    onfile: Callback<Picked>,
    multiple: bool,
    onseveral: Option<Callback<Vec<OpenedFile>>>,
}

impl Recipient {
    fn read(&self, files: Option<web_sys::FileList>) {
        let Some(files) = files.map(FileList::from) else { return };
        let Self { onfile, multiple, onseveral } = self.clone();
        let onseveral = onseveral.filter(|_| files.len() > 1);
        if files.len() > 1 && !multiple && onseveral.is_none() {
            return onfile.emit(Err(format!("Open one file at a time, not {}.", files.len())));
        }
        if onseveral.is_some()
            && files.iter().map(|file| file.size()).sum::<u64>() > MAX_FILE_MB << 20
        {
            return onfile.emit(Err(format!(
                "These files are too large: the page opens up to {MAX_FILE_MB} MB at once."
            )));
        }
        spawn_local(async move {
            let mut together = Vec::new();
            for file in files.iter() {
                match (read(file).await, &onseveral) {
                    (picked, None) => onfile.emit(picked),
                    (Ok(opened), Some(_)) => together.push(opened),
                    (failure, Some(_)) => return onfile.emit(failure),
                }
            }
            if let Some(onseveral) = onseveral {
                together.sort_by(|one, other| one.name.cmp(&other.name));
                onseveral.emit(together);
            }
        });
    }
}

#[derive(PartialEq, Properties)]
pub struct FileButtonProps {
    /// The button's text.
    pub label: AttrValue,
    /// Called once for each file.
    pub onfile: Callback<Picked>,
    #[prop_or_default]
    pub multiple: bool,
    /// Called in place of `onfile` when several files are chosen together.
    #[prop_or_default]
    pub onseveral: Option<Callback<Vec<OpenedFile>>>,
    /// More classes, such as `tl-primary`.
    #[prop_or_default]
    pub class: Classes,
}

/// A button that opens the browser's file picker and yields bytes.
#[component]
pub fn FileButton(props: &FileButtonProps) -> Html {
    let multiple = props.multiple || props.onseveral.is_some();
    let recipient = Recipient {
        onfile: props.onfile.clone(),
        multiple: props.multiple,
        onseveral: props.onseveral.clone(),
    };
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        recipient.read(input.files());
        // Otherwise choosing the same file again would fire no event.
        input.set_value("");
    };
    html! {
        <label class={classes!("tl-button", props.class.clone())}>
            { &props.label }
            <input type="file" class="tl-hidden" {multiple} {onchange} />
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub struct DropZoneProps {
    /// Called once for each file.
    pub onfile: Callback<Picked>,
    #[prop_or_default]
    pub multiple: bool,
    /// Called in place of `onfile` when several files are chosen together.
    #[prop_or_default]
    pub onseveral: Option<Callback<Vec<OpenedFile>>>,
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// An area that takes dropped files. Pair it with a [`FileButton`] for the keyboard.
#[component]
pub fn DropZone(props: &DropZoneProps) -> Html {
    let hovering = use_state_eq(|| false);
    let files_of = |event: &DragEvent| {
        event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0))
    };
    let ondragover = {
        let hovering = hovering.setter();
        move |event: DragEvent| {
            if files_of(&event).is_some() {
                event.prevent_default();
                hovering.set(true);
            }
        }
    };
    let ondragleave = {
        let hovering = hovering.setter();
        move |_| hovering.set(false)
    };
    let ondrop = {
        let hovering = hovering.setter();
        let recipient = Recipient {
            onfile: props.onfile.clone(),
            multiple: props.multiple,
            onseveral: props.onseveral.clone(),
        };
        move |event: DragEvent| {
            hovering.set(false);
            if let Some(data) = files_of(&event) {
                event.prevent_default();
                recipient.read(data.files());
            }
        }
    };
    let class = classes!("tl-drop", hovering.then_some("tl-dropping"), props.class.clone());
    html! { <div {class} {ondragover} {ondragleave} {ondrop}>{ props.children.clone() }</div> }
}

/// Saves bytes as a file through the browser's downloads.
pub fn download(name: &str, media_type: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new_with_options(bytes, Some(media_type)));
    let link = gloo::utils::document().create_element("a").unwrap_throw();
    let link: HtmlAnchorElement = link.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    // The browser reads the address some time after the click.
    Timeout::new(60_000, move || drop(url)).forget();
}
