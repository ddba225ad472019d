//! Makes or reads a study without freezing the page.

use std::rc::Rc;
use std::sync::Arc;

use turnlight_chat::Chat;
use turnlight_model::{Model, Scorer};
use turnlight_ratings::{Design, LoadError, ModelIdentity, Sampler, Study, UncheckedStudy};
use turnlight_ui::{ChatFile, Pacer};

const DEMO_CHATS: &str = include_str!("../demo-chats.jsonl");

/// Makes a study, telling `carry_on` from time to time how many chats are done. It may say stop.
pub async fn make(
    model: Arc<Model>,
    chats: &[Rc<Chat>],
    design: Design,
    carry_on: &dyn Fn(usize) -> bool,
) -> Result<Study, String> {
    let info = model.info();
    let mut sampler = Sampler::new(design, info.thresholds);
    let mut scorer = Scorer::new(model.clone()).map_err(|error| error.to_string())?;
    let mut pacer = Pacer::start();
    for (done, chat) in chats.iter().enumerate() {
        scorer.truncate(0);
        let is_scored = pacer.score(&mut scorer, chat, &|| carry_on(done)).await;
        if !is_scored.map_err(|error| format!("{}: {error}", chat.id))? {
            return Err("stopped".into());
        }
        sampler.offer(chat, scorer.trace());
    }
    let identity = ModelIdentity { name: info.name.clone(), id: info.id.clone() };
    sampler.finish(identity).map_err(|error| error.to_string())
}

/// Reads a study file, in more than one task if it is large.
pub async fn read(bytes: &[u8]) -> Result<Study, LoadError> {
    let mut pacer = Pacer::start();
    let unchecked = UncheckedStudy::parse(bytes)?;
    pacer.breathe().await;
    let study = unchecked.check();
    pacer.breathe().await;
    study
}

/// Six model-written chats under all five methods, scored by the bundled model.
pub async fn demo() -> Result<Study, String> {
    let model = Model::bundled().map_err(|error| error.to_string())?;
    let chats = ChatFile::built_in(DEMO_CHATS).chats;
    let name = "Demo study (model-written chats)".into();
    make(model, &chats, Design { name, size: 6, ..Design::default() }, &|_| true).await
}
