use rand::{Rng, RngExt};
use turnlight_analysis::{Analysis, Thresholds, Trace};
use turnlight_chat::Chat;
use turnlight_mask::{mask, mask_chat};

use crate::study::MAX_CHATS;
use crate::{FilterCount, LoadError, Method, ModelIdentity, Study, StudyChat, id};

/// Which chats may be sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Those that the model escalates.
    Escalated,
    /// The paper's: labelled as escalated, correctly classified, and with uniform attention.
    Paper,
    /// Every chat, even two that read alike. One that does not escalate is shown to its last turn.
    All,
}

impl Selection {
    /// The fewest turns to show unless told otherwise. The paper drops only one-turn chats.
    pub fn usual_min_turns(self) -> usize {
        match self {
            Self::Escalated => 3,
            Self::Paper => 2,
            Self::All => 1,
        }
    }
}

/// The choices that make a study.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// The study's name.
    pub name: String,
    /// Which chats may be sampled.
    pub selection: Selection,
    /// The fewest customer turns up to and including the escalation turn.
    pub min_turns: usize,
    /// The uniformity threshold, in place of the model's.
    pub tau_a: Option<f64>,
    /// How many chats to sample.
    pub size: usize,
    /// The seed of the sample and of the random control.
    pub seed: u32,
    /// The methods to compare. `None` is every one that the model offers.
    pub methods: Option<Vec<Method>>,
    /// Whether raters also mark the causes.
    pub mark_causes: bool,
}

impl Design {
    /// The largest `size`.
    pub const MAX_SIZE: usize = MAX_CHATS;

    /// The design that keeps all of this many chats, or as many as a study can hold.
    pub fn of_all(chats: usize) -> Self {
        Self {
            selection: Selection::All,
            min_turns: Selection::All.usual_min_turns(),
            size: chats.clamp(1, Self::MAX_SIZE),
            ..Self::default()
        }
    }
}

impl Default for Design {
    fn default() -> Self {
        Self {
            name: "Rating study".into(),
            selection: Selection::Escalated,
            min_turns: Selection::Escalated.usual_min_turns(),
            tau_a: None,
            size: 30,
            seed: 1,
            methods: None,
            mark_causes: false,
        }
    }
}

/// Why no study could be made.
#[derive(Debug, thiserror::Error)]
pub enum SampleError {
    /// The filters left nothing.
    #[error("no chat is left for the study ({})", in_words(.0))]
    NothingLeft(Vec<FilterCount>),
    /// A method was asked for that the model has no output for.
    #[error("this model gives no {} weights; leave that method out", .0.key())]
    NotOffered(Method),
    /// The study would not be readable.
    #[error("the study cannot be made: {0}")]
    Invalid(#[from] LoadError),
}

fn in_words(counts: &[FilterCount]) -> String {
    let counts = counts.iter().map(|count| format!("{}: {}", count.filter, count.left));
    counts.collect::<Vec<_>>().join("; ")
}

#[derive(Clone, Copy)]
enum Filter {
    Read,
    Labelled,
    Escalates,
    Correct,
    LongEnough,
    Uniform,
}

/// Draws a study from scored chats, one at a time, holding no more of them than the sample.
///
/// Each chat's place in the draw is a hash of the seed and its words. So the order of the input
/// does not matter, and a chat that appears twice is drawn at most once, unless all are wanted.
pub struct Sampler {
    design: Design,
    thresholds: Thresholds,
    filters: Vec<(Filter, usize)>,
    drawn: Vec<(u64, StudyChat)>,
}

impl Sampler {
    /// Starts an empty draw, given the model's thresholds.
    pub fn new(design: Design, mut thresholds: Thresholds) -> Self {
        use Filter::{Correct, Escalates, Labelled, LongEnough, Read, Uniform};
        let filters: &[Filter] = match design.selection {
            Selection::Escalated => &[Read, Escalates, LongEnough],
            Selection::Paper => &[Read, Labelled, Correct, LongEnough, Uniform],
            Selection::All => &[Read, LongEnough],
        };
        let filters = filters.iter().map(|&filter| (filter, 0)).collect();
        thresholds.switches.tau_a = design.tau_a.unwrap_or(thresholds.switches.tau_a);
        Self { design, thresholds, filters, drawn: Vec::new() }
    }

    /// Offers a chat, given the trace of its unmasked text. Turns after its handoff do not count.
    pub fn offer(&mut self, chat: &Chat, trace: &Trace) {
        let whole = trace.analysis(&self.thresholds).about(chat);
        let in_time = |&turn: &usize| whole.handoff_at.is_none_or(|handoff| turn <= handoff);
        let turns = match whole.escalate_at.filter(in_time) {
            Some(turn) => turn,
            None if self.design.selection == Selection::All => {
                whole.handoff_at.unwrap_or(whole.risk.len())
            }
            None => 0,
        };
        let analysis = trace.analysis_at(turns, &self.thresholds);
        for (filter, left) in &mut self.filters {
            let passes = match filter {
                Filter::Read => true,
                Filter::Labelled => chat.escalate == Some(true),
                Filter::Escalates | Filter::Correct => analysis.escalate,
                Filter::LongEnough => turns >= self.design.min_turns,
                Filter::Uniform => analysis.uniform && !analysis.attention.is_empty(),
            };
            if !passes {
                return;
            }
            *left += 1;
        }
        self.draw(chat, &analysis);
    }

    fn draw(&mut self, chat: &Chat, analysis: &Analysis) {
        let turns = analysis.risk.len();
        let Some(last) = chat.messages().iter().position(|message| message.turn == Some(turns))
        else {
            return;
        };
        // All of the chat is read, since a later message may show what an earlier one holds.
        let Chat { id: masked_id, turns: mut shown, .. } = mask_chat(chat);
        shown.truncate(last + 1);

        // Seeded by the masked text, so that nothing in the file depends on a hash of a secret.
        let seed = self.design.seed.to_string();
        let mut random = id::seeded(&mut shown.iter().map(|turn| &*turn.text).chain([&*seed]));
        let (ticket, place) = loop {
            let ticket = random.next_u64();
            match self.drawn.binary_search_by_key(&ticket, |(ticket, _)| *ticket) {
                Err(place) => break (ticket, place),
                Ok(_) if self.design.selection == Selection::All => {}
                Ok(_) => return,
            }
        };
        let weights = Method::ALL.map(|method| {
            let weights = match method.column() {
                Some(column) => column.values(analysis).to_vec(),
                None if method == Method::Latest => {
                    (1..=turns).map(|turn| f64::from(turn == turns)).collect()
                }
                None => {
                    (0..turns).map(|_| f64::from(random.random_range(0..=100)) / 100.0).collect()
                }
            };
            (method, weights)
        });
        let id = self.unique_id(chat.id.trim(), masked_id.trim());
        self.drawn.insert(place, (ticket, StudyChat { id, turns: shown, weights: weights.into() }));
        self.drawn.truncate(self.design.size);
    }

    /// An id may be a phone number, and two files may both have a chat "1". A masked or repeated
    /// id gets the chat's position in the input, by which its owner can still find it.
    fn unique_id(&self, own: &str, masked: &str) -> String {
        let (_, position) = self.filters[0];
        let mut id = masked.to_owned();
        let mut ambiguous = id.is_empty() || id != own;
        while ambiguous || self.drawn.iter().any(|(_, other)| other.id == id) {
            (id, ambiguous) = (format!("{id}#{position}"), false);
        }
        id
    }

    /// The study of the chats drawn.
    pub fn finish(self, model: ModelIdentity) -> Result<Study, SampleError> {
        let Self { design, thresholds, filters, drawn } = self;
        let mut chats: Vec<StudyChat> = drawn.into_iter().map(|(_, chat)| chat).collect();
        let count = |(filter, left)| FilterCount { filter: describe(filter, &design), left };
        let mut selection: Vec<FilterCount> = filters.into_iter().map(count).collect();
        let Some(first) = chats.first() else { return Err(SampleError::NothingLeft(selection)) };
        selection.push(FilterCount { filter: "sampled".into(), left: chats.len() });

        let offered = |method: &Method| !first.weights[method].is_empty();
        if let Some(&method) = design.methods.iter().flatten().find(|method| !offered(method)) {
            return Err(SampleError::NotOffered(method));
        }
        let wanted = |method: &Method| design.methods.as_ref().is_none_or(|m| m.contains(method));
        let methods: Vec<Method> = Method::ALL.into_iter().filter(offered).filter(wanted).collect();
        for chat in &mut chats {
            for unwanted in Method::ALL.iter().filter(|method| !methods.contains(method)) {
                chat.weights.remove(unwanted);
            }
        }
        let study = Study {
            format: String::new(),
            version: 0,
            id: String::new(),
            name: mask(design.name.trim()),
            model: ModelIdentity { name: mask(&model.name), ..model },
            thresholds,
            seed: design.seed,
            selection,
            methods,
            mark_causes: design.mark_causes,
            chats,
        };
        Ok(study.sealed()?)
    }
}

fn describe(filter: Filter, design: &Design) -> String {
    match filter {
        Filter::Read => "chats read".into(),
        Filter::Labelled => "labelled as escalated".into(),
        Filter::Escalates => "escalated by the model".into(),
        Filter::Correct => "correctly classified".into(),
        Filter::LongEnough if design.selection == Selection::All => {
            format!("with {} or more turns to show", design.min_turns)
        }
        Filter::LongEnough => format!("with {} or more turns at escalation", design.min_turns),
        Filter::Uniform => "with uniform attention".into(),
    }
}
