use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use turnlight_analysis::Thresholds;
use turnlight_analysis::shade::Shade;
use turnlight_chat::{Chat, Role, Turn};
use turnlight_mask::WHAT_IS_MASKED;
use turnlight_transcript::{MAX_BYTES, decode};

use crate::stored::Format;
use crate::{LoadError, Method, id, stored};

/// The versions differ only in what their id covers.
const FORMAT: Format = Format { kind: "study", version: 2 };

/// The most chats that a study may hold.
pub(crate) const MAX_CHATS: usize = 2_000;

/// What to tell whoever is about to pass a study on.
pub fn masking_notice() -> String {
    format!("{WHAT_IS_MASKED} All other text remains, so read the chats before you share them.")
}

/// The model that scored a study's chats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelIdentity {
    /// Its name.
    pub name: String,
    /// The hash of its file.
    pub id: String,
}

/// How many chats were left after one step of the selection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilterCount {
    /// The step, in words.
    pub filter: String,
    /// The chats that passed it and every step before.
    pub left: usize,
}

/// A chat as raters see it: masked, and ending at the escalation turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudyChat {
    /// Its name in ratings, unique in the study.
    pub id: String,
    /// The messages shown.
    pub turns: Vec<Turn>,
    /// For each of the study's methods, one weight per customer turn.
    pub weights: BTreeMap<Method, Vec<f64>>,
}

impl StudyChat {
    /// The chat without weights or labels.
    pub fn to_chat(&self) -> Chat {
        let mut chat = Chat { id: self.id.clone(), turns: self.turns.clone(), ..Chat::default() };
        // Every turn before a person spoke has weights, even one that would now be taken for waiting.
        let weighted =
            chat.before_agent().iter().filter(|turn| turn.role == Role::Customer).count();
        if chat.scored_texts().count() < weighted {
            chat.handoff_at = Some(weighted);
        }
        chat
    }

    /// How many turns can be shaded or marked.
    pub fn customer_turns(&self) -> usize {
        self.to_chat().scored_texts().count()
    }

    /// The shade of each customer turn under a method.
    pub fn shades(&self, method: Method) -> Vec<Shade> {
        let weights = self.weights.get(&method).map_or(&[][..], Vec::as_slice);
        weights.iter().map(|&weight| method.shade(weight, weights.len())).collect()
    }

    fn check(&self, methods: &[Method]) -> Result<(), String> {
        let chat = self.to_chat();
        chat.validate().map_err(|problem| problem.to_string())?;
        let turns = chat.scored_texts().count();
        if self.id.is_empty() || self.id.trim() != self.id {
            return Err("its id is empty or has spaces around it".into());
        }
        if turns == 0 {
            return Err("it has no customer turns".into());
        }
        let fits = |weights: &Vec<f64>| {
            weights.len() == turns && weights.iter().all(|weight| (0.0..=1.0).contains(weight))
        };
        match methods.iter().find(|method| !self.weights.get(method).is_some_and(fits)) {
            Some(method) => Err(format!("it needs {turns} {} weights of 0 to 1", method.key())),
            None => Ok(()),
        }
    }
}

/// Everything that raters see, fixed so that they all see the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub(crate) format: String,
    pub(crate) version: u32,
    #[serde(skip)]
    pub(crate) id: String,
    /// Its name for people.
    pub name: String,
    /// The model that the weights came from.
    pub model: ModelIdentity,
    /// The thresholds that they were computed with.
    pub thresholds: Thresholds,
    /// The seed of the sample and of the random control.
    pub seed: u32,
    /// The chats left after each step of the selection.
    pub selection: Vec<FilterCount>,
    /// The methods to compare.
    pub methods: Vec<Method>,
    /// Whether raters mark each chat's causes before they see it shaded.
    pub mark_causes: bool,
    /// The chats.
    pub chats: Vec<StudyChat>,
}

/// A study file that has been parsed. Checking it takes as long again.
#[derive(Debug)]
pub struct UncheckedStudy(Study);

impl UncheckedStudy {
    /// Parses a study file.
    pub fn parse(bytes: &[u8]) -> Result<Self, LoadError> {
        stored::load(FORMAT, &decode(bytes)?).map(Self)
    }

    /// The study, if its contents are sound.
    pub fn check(self) -> Result<Study, LoadError> {
        self.0.checked()
    }
}

impl Study {
    /// Reads and checks a study file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        UncheckedStudy::parse(bytes)?.check()
    }

    /// The study file.
    pub fn to_json(&self) -> String {
        stored::to_json(self) + "\n"
    }

    /// A hash of the contents, so that ratings of an edited study never pass for the original's.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The chat with this id.
    pub fn chat(&self, id: &str) -> Option<&StudyChat> {
        self.chats.iter().find(|chat| chat.id == id)
    }

    /// How many items each rater is shown.
    pub fn items(&self) -> usize {
        self.chats.len() * (self.methods.len() + usize::from(self.mark_causes))
    }

    /// Makes a new study whole: gives it this release's format, checks it, and gives it its id.
    pub(crate) fn sealed(self) -> Result<Self, LoadError> {
        Self { format: FORMAT.name(), version: FORMAT.version, ..self }.checked()
    }

    fn checked(mut self) -> Result<Self, LoadError> {
        self.check().map_err(|cause| LoadError::Damaged(FORMAT.kind, cause))?;
        let json = self.to_json();
        if json.len() > MAX_BYTES {
            return Err(LoadError::TooLarge);
        }
        let identity = if self.version < 2 { json } else { self.without_model_weights().to_json() };
        self.id = id::lettered(FORMAT.kind, &[&identity]);
        Ok(self)
    }

    /// A model's weights differ in their last digits from one processor to another, so the id leaves
    /// them out. It covers all that they follow from: the model, the thresholds and the chats.
    fn without_model_weights(&self) -> Self {
        let mut study = self.clone();
        for chat in &mut study.chats {
            chat.weights.retain(|method, _| method.column().is_none());
        }
        study
    }

    fn check(&self) -> Result<(), String> {
        let Self { methods, chats, .. } = self;
        let distinct = Method::ALL.iter().filter(|method| methods.contains(method)).count();
        if methods.is_empty() || distinct < methods.len() {
            return Err("it must name at least one method, and each only once".into());
        }
        if !(1..=MAX_CHATS).contains(&chats.len()) {
            return Err(format!("it has {} chats, not 1 to {MAX_CHATS}", chats.len()));
        }
        let mut ids = BTreeSet::new();
        for (index, chat) in chats.iter().enumerate() {
            let named = |cause| format!("chat {} ({:?}): {cause}", index + 1, chat.id);
            if !ids.insert(chat.id.as_str()) {
                return Err(named("an earlier chat has the same id".into()));
            }
            chat.check(methods).map_err(named)?;
        }
        Ok(())
    }
}
