use std::rc::Rc;

use turnlight_analysis::Language;
use turnlight_analysis::shade::Column;
use turnlight_analysis::sheet::Sheet;
use turnlight_chat::Chat;
use turnlight_desk::{Session, Status, handoff_note};

/// All that an element shows.
#[derive(PartialEq)]
pub struct Panel {
    pub generation: u32,
    pub chat: Rc<Chat>,
    pub sheet: Rc<Sheet>,
    pub columns: Rc<[Column]>,
    pub language: Language,
    pub status: Status,
    /// The model's name and checksum.
    pub model: Option<(String, String)>,
    pub refusal: Option<String>,
}

impl Panel {
    pub fn of(session: &Session) -> Self {
        let (sheet, settings) = (session.sheet(), session.settings());
        let columns = sheet.columns.iter().filter(|column| settings.columns.contains(column));
        Self {
            generation: session.inbox().generation(),
            chat: session.chat().clone().into(),
            columns: columns.copied().collect(),
            sheet: sheet.into(),
            language: settings.language,
            status: session.status().clone(),
            model: session.model().map(|info| (info.name.clone(), info.id.clone())),
            refusal: session.inbox().refusal().map(ToString::to_string),
        }
    }

    /// Made on demand, since masking a long chat takes longer than scoring and drawing a turn.
    pub fn note(&self) -> String {
        let Status::Scored(analysis) = &self.status else { return String::new() };
        handoff_note(&self.chat, self.sheet.brief.clone(), analysis, self.language)
    }
}
