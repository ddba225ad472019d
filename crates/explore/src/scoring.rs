//! Scores a whole file in short tasks.

use std::rc::Rc;
use std::sync::Arc;

use turnlight_analysis::sheet::{Notice, key_turns};
use turnlight_analysis::{Analysis, Policy};
use turnlight_chat::Chat;
use turnlight_metrics::{Detection, Findings, Intervals, Summary};
use turnlight_model::{Info, Model, ScoreError, Scorer};
use turnlight_ratings::Judgement;
use turnlight_report::Digest;
use turnlight_ui::{ChatFile, Pacer, Shared};
use wasm_bindgen_futures::spawn_local;

/// Sorting more than this would no longer fit in one short task.
const MAX_CHATS: usize = 100_000;

pub type File = Shared<Rc<ChatFile>>;

/// What the views say of a chat, beyond its numbers.
pub struct Remarks {
    pub notices: Vec<Notice>,
    /// Where a reviewer starts from. Even a calm chat has its likeliest cause, if it has a turn.
    pub suggested: Judgement,
}

/// A file's chats, and what a model made of them.
pub struct Scored {
    /// The model's, with any threshold of the policy in place of its own.
    pub info: Info,
    pub policy: Policy,
    pub chats: Vec<Rc<Chat>>,
    /// One for each chat.
    pub summaries: Vec<Summary>,
    /// One for each chat.
    pub digests: Vec<Digest>,
    /// One for each chat.
    pub remarks: Vec<Remarks>,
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
    policy: Policy,
    carry_on: &dyn Fn(usize) -> bool,
) -> Option<Scored> {
    let mut pacer = Pacer::start();
    let mut chats = Vec::with_capacity(file.chats.len());
    let mut summaries = Vec::with_capacity(file.chats.len());
    let mut digests = Vec::with_capacity(file.chats.len());
    let mut remarks = Vec::with_capacity(file.chats.len());
    let mut failures = Vec::new();
    for (done, chat) in file.chats.iter().enumerate() {
        match summarise(chat, model, &policy, &mut pacer, &|| carry_on(done)).await {
            Ok(outcome) => {
                let (summary, digest, remarked) = outcome?;
                summaries.push(summary);
                digests.push(digest);
                remarks.push(remarked);
                chats.push(chat.clone());
            }
            Err(error) => failures.push(format!("{}: {error}", chat.id)),
        }
    }
    let mut info = model.info().clone();
    info.thresholds = policy.thresholds(&info.thresholds);
    pacer.pause().await;
    let live = Detection::live(&summaries, Intervals::Skip);
    pacer.pause().await;
    let findings = Findings::new(&summaries, &info.thresholds.switches);
    pacer.pause().await;
    carry_on(file.chats.len()).then(|| Scored {
        info,
        policy,
        chats,
        summaries,
        digests,
        remarks,
        failures,
        live,
        findings,
    })
}

/// `None` if it was cancelled.
async fn summarise(
    chat: &Chat,
    model: &Arc<Model>,
    policy: &Policy,
    pacer: &mut Pacer,
    carry_on: &dyn Fn() -> bool,
) -> Result<Option<(Summary, Digest, Remarks)>, ScoreError> {
    let mut scorer = Scorer::new(model.clone())?;
    if !pacer.score(&mut scorer, chat, carry_on).await? {
        return Ok(None);
    }
    let thresholds = &policy.thresholds(&model.info().thresholds);
    let analysis = policy.analyse(chat, scorer.trace(), thresholds);
    let digest = Digest::new(
        chat,
        scorer.trace(),
        &analysis,
        |turn| scorer.directions(turn),
        |text| model.language(text),
    );
    // It is the model that is taught, so a suggestion leaves the rules out.
    let before_handoff = analysis.handoff_at.unwrap_or(analysis.risk.len());
    let remarks = Remarks {
        notices: Notice::about(chat, &analysis),
        suggested: suggestion(&scorer.trace().analysis_at(before_handoff, thresholds)),
    };
    // A label is about the first handoff, so a labelled chat is measured as `eval` measures it.
    let cut = chat.escalate.map(|_| chat.clone().cut_at_handoff());
    if let Some(cut) = &cut
        && !pacer.score(&mut scorer, cut, carry_on).await?
    {
        return Ok(None);
    }
    let summary = Summary::under(policy, cut.as_ref().unwrap_or(chat), scorer.trace(), thresholds);
    Ok(Some((summary, digest, remarks)))
}

fn suggestion(analysis: &Analysis) -> Judgement {
    let mut causes = key_turns(analysis);
    if causes.is_empty() {
        let risk = |turn: &usize| analysis.risk[turn - 1];
        causes.extend((1..=analysis.risk.len()).max_by(|a, b| risk(a).total_cmp(&risk(b))));
    }
    Judgement {
        escalate: analysis.escalate,
        reason: analysis.reason,
        causes,
        flagged_at: analysis.escalate_at,
    }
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
