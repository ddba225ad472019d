//! Our own lines, and the vendors whose JSON takes more than a mapping of its fields.

mod amazon_connect;
mod bot_framework;
mod chatwoot;
mod dialogflow;
mod intercom;
pub(crate) mod native;
mod rasa;
mod shape;
pub(crate) mod sunshine;
mod zendesk;

use serde_json::Value;
pub(crate) use shape::Shape;

use crate::Problem;
use crate::draft::Drafts;
use crate::json::Lenient;

const VENDORS: [fn(&Value) -> Option<Shape>; 7] = [
    chatwoot::recognise,
    rasa::recognise,
    intercom::recognise,
    bot_framework::recognise,
    zendesk::recognise,
    amazon_connect::recognise,
    dialogflow::recognise,
];

fn vendor(value: &Value) -> Option<Shape> {
    VENDORS.iter().find_map(|recognise| recognise(value))
}

pub(crate) fn recognise(value: &Value) -> Option<Shape> {
    if native::is_chat(value) {
        return Some(Shape::Chat);
    }
    vendor(value).or_else(|| native::is_document(value).then_some(Shape::Document))
}

/// Whether a record is one of our chats or a vendor's.
pub(crate) fn has_own_reader(value: &Value) -> bool {
    native::is_chat(value) || vendor(value).is_some()
}

/// Whether a field's value is a vendor's conversation, or a list of its messages.
pub(crate) fn is_vendor_s(value: &Value) -> bool {
    matches!(vendor(value), Some(Shape::Conversation(_)))
        || value.items().iter().any(|item| vendor(item).is_some())
}

/// Reads such a value into the conversation at `place`.
pub(crate) fn read_embedded(
    value: &Value,
    drafts: &mut Drafts,
    place: usize,
) -> Result<(), Problem> {
    let mut inner = Drafts::default();
    for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
        match vendor(value) {
            Some(Shape::Conversation(read) | Shape::Message(read)) => read(value, &mut inner)?,
            _ if value.has("type") => {}
            _ => {
                return Err(Problem::Invalid(
                    "this row's JSON holds no conversation that can be read".into(),
                ));
            }
        }
    }
    for part in inner.list {
        let whole = &mut drafts.list[place];
        whole.escalate = whole.escalate.max(part.escalate);
        whole.lang = whole.lang.take().or(part.lang);
        whole.incomplete |= part.incomplete;
        whole.listing = part.listing;
        whole.roles.extend(part.roles);
        part.entries.into_iter().try_for_each(|entry| drafts.push_at(place, entry))?;
    }
    Ok(())
}
