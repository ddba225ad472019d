//! The shared Yew components and the live view.
//!
//! Components take plain data and callbacks. Their classes start with `tl-` and are styled by
//! the sheets in `www/styles/`.

mod brief;
pub mod chart;
mod files;
mod focus;
mod history;
mod kept;
mod live;
mod models;
mod navigation;
mod notice;
mod opener;
mod pacer;
mod shading;
mod transcript;

pub use brief::{brief, key_turn_links};
pub use files::{DropZone, FileButton, OpenedFile, Picked, download};
pub use focus::{focus, use_autofocus};
pub use history::History;
pub use kept::Kept;
pub use live::{EXAMPLE_CHATS, Live};
pub use models::{ModelAction, ModelMenu, Models, use_model};
pub use navigation::{Go, Navigation, Shared, View, use_navigation};
pub use notice::{Notice, Progress, Tone};
pub use opener::{ChatFile, Opener, read_for_page, read_in_workers, use_chat_file};
pub use pacer::{Pacer, soon};
pub use shading::{cell, legend, notices, shaded_text, verdict};
pub use transcript::{Transcript, focus_turn};
pub use turnlight_analysis::count;

/// The theme and the styles of the shared components, for a shadow root to adopt.
///
/// Put the class `tl-root` on the element that holds the components.
pub const STYLES: &str = concat!(
    include_str!("../../../www/styles/theme.css"),
    include_str!("../../../www/styles/controls.css"),
    include_str!("../../../www/styles/transcript.css"),
    include_str!("../../../www/styles/brief.css"),
);
