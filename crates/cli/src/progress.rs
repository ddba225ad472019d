//! Progress on standard error. It is drawn only on a terminal, and cleared when dropped.

use std::sync::LazyLock;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A bar that counts up to `total`, or a plain counter where that is unknown.
pub fn bar(label: &str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => {
            (ProgressBar::new(total), "{prefix} {bar:30} {percent}%, {eta} left {wide_msg}")
        }
        None => (ProgressBar::no_length(), "{prefix} {human_pos} {wide_msg}"),
    };
    let style = ProgressStyle::with_template(template).expect("both templates are valid");
    BARS.add(
        bar.with_style(style).with_prefix(label.to_owned()).with_finish(ProgressFinish::AndClear),
    )
}

/// Hides the bars while `print` runs.
pub fn suspend<T>(print: impl FnOnce() -> T) -> T {
    BARS.suspend(print)
}
