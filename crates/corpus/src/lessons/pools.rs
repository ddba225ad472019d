//! The training parts of the sources, sorted by what each can be spliced in as.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use turnlight_chat::{Reason, Role, Signal};
use turnlight_model::for_each_word;

use super::heat::words_only_in;
use super::presumption::{Presumption, presume_replies_work};
use crate::disguise::Padding;
use crate::random::lot;
use crate::script::{ALARMS, Line, Script};
use crate::sources::{Item, Kit, Part, Sources};

/// The sets whose labels are intents, so that messages with one label state one need.
const INTENT_SETS: [&str; 5] = ["banking77", "bitext", "clinc150", "hwu64", "natcs"];
/// The percentage of each set's messages that the teacher reads, which is the slowest step of a build.
const TAUGHT: [(&str, u32); 15] = [
    ("written", 100),
    ("banking77", 25),
    ("bitext", 12),
    ("clinc150", 20),
    ("hwu64", 20),
    ("natcs", 25),
    ("rsics", 100),
    ("goemotions", 12),
    ("brighter", 25),
    ("convabuse", 40),
    ("dbdc3", 25),
    ("star", 12),
    ("multidogo", 3),
    ("sgd", 12),
    ("woz", 12),
];

/// So many of a language's commonest words hold a sentence together, and say nothing of its subject.
const GRAMMAR_WORDS: usize = 150;
const EVERYDAY_WORDS: usize = 40_000;
const LENGTHY_TURNS: usize = 7;

/// The written material of one language.
#[derive(Default)]
pub struct Language<'a> {
    pub chats: Vec<Script>,
    /// The places in `chats` of those with many turns.
    pub lengthy_chats: Vec<usize>,
    /// Chats that show no trouble at all.
    pub smooth_chats: Vec<Script>,
    /// Messages that are no reason to escalate, each with any replies.
    pub calm: Vec<Vec<Line>>,
    /// Messages that are reason enough alone, each with any replies.
    pub alarms: Vec<Vec<Line>>,
    /// Requests that were rightly answered, each with its replies.
    pub answered: Vec<Vec<Line>>,
    pub failed_replies: Vec<Line>,
    pub corrections: Vec<Line>,
    pub venting: Vec<Line>,
    pub in_queue: Vec<Line>,
    pub padding: Vec<&'a Padding>,
    pub kits: Vec<&'a Kit>,
    /// Words on any subject, most of which the written text never uses.
    pub everyday_words: Vec<String>,
}

/// All that lessons are made from. Nothing else reaches training.
pub struct Pools<'a> {
    /// Each set's training chats.
    pub(super) sets: BTreeMap<&'a str, Vec<Script>>,
    /// The intent of each of those that has one.
    intents: Vec<(&'a str, &'a str, usize)>,
    pub(super) languages: BTreeMap<String, Language<'a>>,
    /// Ordinary requests, each list stating one need in many ways.
    pub(super) needs: Vec<Vec<Line>>,
    /// Each harmless word once, so that an unfamiliar one is no cause for alarm.
    pub(super) rare_words: Vec<String>,
    pub(super) sources: &'a Sources,
    meanings: HashMap<String, Arc<[f32]>>,
}

impl<'a> Pools<'a> {
    /// Gathers the training parts. They are ready for [`lessons`](super::lessons) once [`Self::sort`] has run.
    pub fn gather(sources: &'a Sources) -> Self {
        let presumption = Presumption::learn(sources);
        let (mut sets, mut intents) = (BTreeMap::new(), Vec::new());
        for name in sources.names() {
            let mut scripts = Vec::new();
            for item in sources
                .items(name, Part::Train)
                .filter(|item| item.chat.scored_texts().next().is_some())
            {
                let script = script(name, item, &presumption);
                if INTENT_SETS.contains(&name)
                    && script.is_calm()
                    && script.lines[0].has(Signal::Need)
                {
                    intents.push((name, item.label.as_str(), scripts.len()));
                }
                scripts.push(script);
            }
            sets.insert(name, scripts);
        }
        Self {
            sets,
            intents,
            languages: BTreeMap::new(),
            needs: Vec::new(),
            rare_words: Vec::new(),
            meanings: HashMap::new(),
            sources,
        }
    }

    /// Every message once, after its language.
    pub fn texts(&self) -> Vec<(&str, &str)> {
        let scripts = self.sets.values().flatten();
        let texts = scripts.flat_map(|script| {
            script.lines.iter().map(|line| (script.lang.as_str(), line.text.as_str()))
        });
        Vec::from_iter(texts.collect::<BTreeSet<_>>())
    }

    /// The messages whose meanings are to be learned. Replies matter less, and are longer.
    pub(crate) fn texts_for_teacher(&self) -> BTreeSet<&str> {
        let kits = &self.sources.phrases.kits;
        let mut texts: BTreeSet<&str> = kits.iter().flat_map(Kit::compared_texts).collect();
        for (name, percent) in TAUGHT {
            for line in self.sets.get(name).into_iter().flatten().flat_map(|script| &script.lines) {
                if lot(&line.text) < if line.is_customer() { percent } else { percent / 3 } {
                    texts.insert(line.text.as_str());
                }
            }
        }
        texts
    }

    /// Gives each message its meaning, if it has one, and sorts the messages into pools.
    pub fn sort(&mut self, meanings: HashMap<String, Arc<[f32]>>) {
        for line in self.sets.values_mut().flatten().flat_map(|script| &mut script.lines) {
            line.notes.meaning = meanings.get(&line.text).cloned();
        }
        self.meanings = meanings;
        for script in &self.sets["written"] {
            self.languages.entry(script.lang.clone()).or_default().add(script);
        }
        let phrases = &self.sources.phrases;
        for padding in phrases.padding.iter().filter(|padding| padding.part() == Part::Train) {
            self.languages.entry(padding.lang.clone()).or_default().padding.push(padding);
        }
        for kit in &phrases.kits {
            self.languages.entry(kit.lang.clone()).or_default().kits.push(kit);
        }
        for phrase in &phrases.in_queue {
            let signal = if phrase.role == Role::Customer { Signal::Waiting } else { Signal::Hold };
            let line = Line::new(phrase.role, &phrase.text).with(signal, true);
            self.languages.entry(phrase.lang.clone()).or_default().in_queue.push(line);
        }
        let mut needs: BTreeMap<_, Vec<Line>> = BTreeMap::new();
        for &(set, intent, index) in &self.intents {
            needs.entry((set, intent)).or_default().push(self.sets[set][index].lines[0].clone());
        }
        self.needs = needs.into_values().filter(|statements| statements.len() >= 5).collect();
        let calm_lines = self
            .sets
            .values()
            .flatten()
            .filter(|script| script.is_calm())
            .flat_map(|script| &script.lines);
        let words = calm_lines
            .filter(|line| !line.is_troubled())
            .flat_map(|line| line.text.split_whitespace());
        self.rare_words = words.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect();
    }

    /// Takes a language's everyday words from a list that has the commonest first.
    pub(crate) fn add_words(&mut self, lang: &str, words: impl Iterator<Item = String>) {
        let language = self.languages.entry(lang.into()).or_default();
        let alarms = language.alarms.iter().map(|exchange| exchange[0].text.as_str());
        let calm = language.calm.iter().map(|exchange| exchange[0].text.as_str());
        let telling = words_only_in(alarms, calm);
        let words = words.take(EVERYDAY_WORDS).skip(GRAMMAR_WORDS).filter(|word| {
            let mut is_harmless = true;
            for_each_word(word, |_, spelling| is_harmless &= !telling.contains(spelling));
            is_harmless
        });
        language.everyday_words = words.collect();
    }

    pub(super) fn meaning(&self, text: &str) -> Option<Arc<[f32]>> {
        self.meanings.get(text).cloned()
    }

    pub(super) fn everyday_words(&self, lang: &str) -> &[String] {
        self.languages.get(lang).map_or(&[], |language| &language.everyday_words)
    }

    pub(super) fn language(&self, lang: &str) -> &Language<'a> {
        &self.languages[lang]
    }
}

fn script(set: &str, item: &Item, presumption: &Presumption) -> Script {
    let mut script = Script::from_chat(&item.chat);
    if script.is_calm() && !item.is_reviewed && !presumption.holds(set, &script) {
        let unlabelled = script.lines.iter().map(|line| Line::new(line.role, &line.text));
        return Script::undecided(unlabelled.collect(), &script.lang);
    }
    presume_replies_work(set, &mut script);
    if let ([line], false) = (&mut script.lines[..], set == "written") {
        let is_small_talk = item.label.starts_with("general_")
            || matches!(
                item.label.as_str(),
                "yes" | "maybe" | "thank_you" | "greeting" | "goodbye"
            );
        let states_need = match set {
            "goemotions" | "brighter" => Some(false),
            _ if INTENT_SETS.contains(&set) && line.escalates.is_none() => Some(!is_small_talk),
            _ => None,
        };
        line.notes.set(Signal::Need, states_need);
        if states_need == Some(true) {
            line.notes.set(Signal::Waiting, Some(false));
        }
        if item.label == "general_negate" {
            line.notes.set(Signal::Wrong, Some(true));
        } else if states_need == Some(true) && !item.is_reviewed {
            [Signal::Wrong, Signal::Repeat, Signal::Venting]
                .into_iter()
                .for_each(|signal| line.notes.set(signal, Some(false)));
        }
    }
    script
}

/// A first correction that escalates does so by its irritation, and would in any chat.
fn is_first_correction(message: &Line, script: &Script) -> bool {
    let mut earlier = script.lines.iter().take_while(|line| !std::ptr::eq(*line, message));
    // Chats without signals mark an earlier correction only as a cause.
    !earlier.any(|line| {
        line.has(Signal::Wrong) || (line.is_cause && line.notes.has(Signal::Wrong).is_none())
    })
}

impl Language<'_> {
    fn add(&mut self, script: &Script) {
        if !script.is_judged {
            return;
        }
        if script.lines.len() > 1 {
            if script.exchanges().count() >= LENGTHY_TURNS {
                self.lengthy_chats.push(self.chats.len());
            }
            self.chats.push(script.clone());
            if script.is_calm() && !script.lines.iter().any(Line::is_troubled) {
                self.smooth_chats.push(script.clone());
            }
        }
        for exchange in script.exchanges() {
            self.add_exchange(exchange, script);
        }
    }

    fn add_exchange(&mut self, exchange: &[Line], script: &Script) {
        let (message, replies) = (&exchange[0], &exchange[1..]);
        let plain = |line: &Line| Line { is_cause: false, escalates: None, ..line.clone() };
        let mut lines: Vec<Line> = exchange.iter().map(plain).collect();
        // Out of its chat, a message repeats nothing, and it is unknown whether a reply fails.
        lines[0]
            .notes
            .set(Signal::Repeat, message.notes.has(Signal::Repeat).filter(|repeats| !repeats));
        let failed: Vec<Line> =
            replies.iter().filter(|reply| reply.has(Signal::Fail)).map(plain).collect();
        if let Some(reason) = ALARMS.into_iter().find(|reason| message.has(reason.shown_by().0)) {
            (lines[0].escalates, lines[0].is_cause) = (Some(reason), true);
            self.alarms.push(lines);
        } else if message.has(Signal::Wrong) {
            if message.escalates.is_none() && script.is_calm() {
                self.corrections.push(lines.swap_remove(0));
            } else if message.escalates == Some(Reason::Wrong)
                && is_first_correction(message, script)
            {
                (lines[0].escalates, lines[0].is_cause) = (message.escalates, true);
                self.alarms.push(lines);
            }
        } else if failed.is_empty()
            && (script.is_calm() || !message.is_troubled())
            && !message.has(Signal::Repeat)
        {
            if message.has(Signal::Venting) {
                self.venting.push(lines[0].clone());
            } else if message.has(Signal::Need) && !replies.is_empty() {
                self.answered.push(lines.clone());
            }
            if script.lines.len() == 1 || message.has(Signal::Need) || message.has(Signal::Venting)
            {
                self.calm.push(lines);
            }
        }
        self.failed_replies.extend(failed);
    }
}
