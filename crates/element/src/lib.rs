//! What `<turnlight-chat>` shows. Its state is a [`turnlight_desk::Session`], which this only reads.

mod copy_note;
mod correct;
mod follower;
mod mount;
mod panel;
mod rendered;
mod view;

pub use mount::Mount;
pub use rendered::rendered;
pub use view::Host;

/// The style sheet that every element's shadow root adopts.
pub fn styles() -> String {
    [turnlight_ui::STYLES, include_str!("../../../www/styles/element.css")].concat()
}
