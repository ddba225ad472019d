use turnlight_chat::Chat;
use turnlight_transcript::{Options, Reader};

/// The group of written chats that no training ever reads, so that it can be the test.
pub const HELD_OUT_GROUP: &str = "retail";

const FILES: [&[u8]; 4] = [
    include_bytes!("../../../data/support-chats.jsonl"),
    include_bytes!("../../../data/messages.jsonl"),
    include_bytes!("../../../data/repeats.jsonl"),
    include_bytes!("../../../data/temper.jsonl"),
];

/// The project's model-written, model-labelled chats. The calm ones are known to have no cause.
pub fn written_chats() -> impl Iterator<Item = Chat> {
    let records =
        FILES.into_iter().flat_map(|file| Reader::new(file, "written chats", &Options::default()));
    let chats =
        records.filter_map(|record| record.expect("the written chats are valid").into_chat());
    chats.map(|chat| Chat { causes: Some(chat.causes.unwrap_or_default()), ..chat })
}
