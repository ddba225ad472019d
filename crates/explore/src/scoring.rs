//! Scores a whole file in short tasks.

use std::rc::Rc;
use std::sync::Arc;

use turnlight_analysis::sheet::{Notice, Verdict};
use turnlight_chat::Chat;
use turnlight_metrics::{Detection, Findings, Intervals, Summary};
use turnlight_model::{Info, Model, ScoreError, Scorer};
use turnlight_ui::{ChatFile, Pacer};
use wasm_bindgen_futures::spawn_local;

/// Sorting more than this would no longer fit in one short task.
const MAX_CHATS: usize = 100_000;

/// How much of a chat the model read.
pub struct Coverage {
    pub is_handed_off: bool,
    /// Whether it does not escalate, but was not read whole.
    pub is_in_doubt: bool,
    pub notices: Vec<Notice>,
}

/// A file's chats, and what a model made of them.
pub struct Scored {
    pub info: Info,
    pub chats: Vec<Rc<Chat>>,
    /// One for each chat.
    pub summaries: Vec<Summary>,
    /// One for each chat.
    pub coverage: Vec<Coverage>,
    /// Why each chat that is not among `chats` could not be scored.
    pub failures: Vec<String>,
    pub live: Detection,
    pub findings: Findings,
}

/// Why this model cannot explore this file, if it cannot.
pub fn obstacle(file: &ChatFile, model: &Model) -> Option<String> {
    let (name, chats) = (&file.name, file.chats.len());
    if chats == 0 {
        Some(format!("{name} holds documents, and Explore is for chats. Use turnlight eval."))
    } else if !model.info().reads_chats {
        Some("The running model classifies documents, and Explore needs a chat model.".into())
    } else if chats > MAX_CHATS {
        Some(format!(
            "{name} has {chats} chats, and Explore takes {MAX_CHATS}. Use turnlight eval."
        ))
    } else {
        None
    }
}

/// Between tasks `carry_on` hears how many chats are done, and may cancel.
pub async fn score(
    file: &ChatFile,
    model: &Arc<Model>,
    carry_on: &dyn Fn(usize) -> bool,
) -> Option<Scored> {
    let mut pacer = Pacer::start();
    let mut chats = Vec::with_capacity(file.chats.len());
    let mut summaries = Vec::with_capacity(file.chats.len());
    let mut coverage = Vec::with_capacity(file.chats.len());
    let mut failures = Vec::new();
    for (done, chat) in file.chats.iter().enumerate() {
        match summarise(chat, model, &mut pacer, &|| carry_on(done)).await {
            Ok(outcome) => {
                let (summary, covered) = outcome?;
                summaries.push(summary);
                coverage.push(covered);
                chats.push(chat.clone());
            }
            Err(error) => failures.push(format!("{}: {error}", chat.id)),
        }
    }
    let info = model.info().clone();
    pacer.pause().await;
    let live = Detection::live(&summaries, Intervals::Skip);
    pacer.pause().await;
    let findings = Findings::new(&summaries, &info.thresholds.switches);
    pacer.pause().await;
    carry_on(file.chats.len()).then(|| Scored {
        info,
        chats,
        summaries,
        coverage,
        failures,
        live,
        findings,
    })
}

/// `None` if it was cancelled.
async fn summarise(
    chat: &Chat,
    model: &Arc<Model>,
    pacer: &mut Pacer,
    carry_on: &dyn Fn() -> bool,
) -> Result<Option<(Summary, Coverage)>, ScoreError> {
    // A label is about the first handoff, so a labelled chat is measured as `eval` measures it.
    let cut = chat.escalate.map(|_| chat.clone().cut_at_handoff());
    let judged = cut.as_ref().unwrap_or(chat);
    let mut scorer = Scorer::new(model.clone())?;
    if !pacer.score(&mut scorer, judged, carry_on).await? {
        return Ok(None);
    }
    let summary = Summary::new(judged, scorer.trace(), &model.info().thresholds);
    let analysis = scorer.analysis().about(chat);
    let coverage = Coverage {
        is_handed_off: analysis.handoff_at.is_some(),
        is_in_doubt: Verdict::of(&analysis).is_in_doubt(),
        notices: Notice::about(chat, &analysis),
    };
    Ok(Some((summary, coverage)))
}

impl Drop for Scored {
    /// Freeing every turn of a large file at once would be a long task too.
    fn drop(&mut self) {
        let chats = std::mem::take(&mut self.chats);
        spawn_local(async move {
            let mut pacer = Pacer::start();
            pacer.pause().await;
            for _freed in chats {
                pacer.breathe().await;
            }
        });
    }
}
