//! Standard error, and the exit status that follows from it.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
pub use turnlight_analysis::count;

use crate::output::safe;
use crate::progress;

static FAILED: AtomicBool = AtomicBool::new(false);

/// Reports a failure. The command may carry on, but will exit with status 1.
pub fn error(error: &anyhow::Error) {
    FAILED.store(true, Ordering::Relaxed);
    print("error: ", AnsiColor::Red.on_default().bold(), &format!("{error:#}"));
}

/// The value, or nothing once its error has been reported.
pub fn or_report<T>(result: anyhow::Result<T>) -> Option<T> {
    result.inspect_err(error).ok()
}

/// Says something that casts doubt on the result, without failing.
pub fn warn(message: impl Display) {
    print("warning: ", AnsiColor::Yellow.on_default().bold(), &message.to_string());
}

/// Says something that is not part of the result.
pub fn note(message: impl Display) {
    print("", Style::new(), &message.to_string());
}

/// Whether any failure has been reported.
pub fn failed() -> bool {
    FAILED.load(Ordering::Relaxed)
}

fn print(label: &str, style: Style, message: &str) {
    let text = format!("{style}{label}{style:#}{}\n", safe(message));
    // If standard error is closed, there is nowhere left to say so.
    let _ = progress::suspend(|| anstream::stderr().write_all(text.as_bytes()));
}
