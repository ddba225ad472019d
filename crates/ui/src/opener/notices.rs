use turnlight_transcript::Format;
use yew::prelude::*;

use super::state::Import;
use crate::{Notice, Tone, count};

/// What could not be read, and what was skipped.
pub fn notices(import: &Import, ondismiss: Option<&Callback<()>>) -> Html {
    let (name, report) = (&import.outcome.contents.name, &import.outcome.report);
    let unlisted = report.failed - report.problems.len();
    let ondismiss = ondismiss.cloned();
    html! {
        <>
            if let (0, [problem]) = (report.read, &report.problems[..]) {
                <Notice ondismiss={ondismiss.clone()}>{ format!("{name}: {problem}") }</Notice>
            } else if report.failed > 0 {
                <Notice ondismiss={ondismiss.clone()}>
                    { format!("{name}: {} could not be read, and {} could.", count(report.failed, "record"), report.read) }
                    <ul>
                        for problem in &report.problems { <li>{ problem }</li> }
                        if unlisted > 0 { <li>{ format!("and {unlisted} more") }</li> }
                    </ul>
                </Notice>
            }
            if report.skipped.total() > 0 || report.incomplete {
                <Notice tone={Tone::Info} {ondismiss}>
                    if report.skipped.total() > 0 { { format!("Skipped in {name}: {}. ", report.skipped) } }
                    if report.incomplete { { turnlight_analysis::sheet::Notice::Incomplete.in_words() } }
                </Notice>
            }
        </>
    }
}

/// Such as "60 chats, read as CSV".
pub fn summary(import: &Import) -> String {
    let contents = &import.outcome.contents;
    let read = match (contents.chats.len(), contents.documents.len()) {
        (0, 0) => return "Nothing could be read yet".into(),
        (0, documents) => count(documents, "document"),
        (chats, _) => count(chats, "chat"),
    };
    let format = import.outcome.report.survey.format.filter(|&format| format != Format::PlainText);
    format.map_or(read.clone(), |format| format!("{read}, read as {format}"))
}
