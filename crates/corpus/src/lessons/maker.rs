//! Draws the pieces that a lesson is put together from.

use rand::RngExt;
use turnlight_chat::{Reason, Signal};

use super::heat::{bury, in_anger};
use super::pools::{Language, Pools};
use crate::random::{Random, pick, pick_weighted};
use crate::script::{Line, Script};

const LANGUAGE_SHARES: [(u32, &str); 7] =
    [(50, "en"), (7, "de"), (7, "fr"), (6, "es"), (7, "pt"), (6, "it"), (7, "nl")];

/// Pools of public chats, each with how often it is drawn from.
type Weighted<'a> = Vec<(u32, Vec<&'a Script>)>;

/// The public sets, by what they are drawn as.
pub struct Real<'a> {
    pub chats: Weighted<'a>,
    pub calm_chats: Weighted<'a>,
    pub calm_messages: Weighted<'a>,
    pub alarms: Weighted<'a>,
    pub annoyed: Weighted<'a>,
    /// The causes of STAR's chats that escalate in anger.
    pub heated: Vec<&'a Line>,
    pub taught: Vec<(&'a Line, &'a str)>,
}

impl<'a> Real<'a> {
    pub fn sort(pools: &'a Pools) -> Self {
        let draw = |sets: &[(u32, &str)], wanted: fn(&Script) -> bool| -> Weighted<'a> {
            let pool = |name: &str| {
                Vec::from_iter(
                    pools.sets.get(name).into_iter().flatten().filter(|script| wanted(script)),
                )
            };
            sets.iter()
                .map(|&(weight, name)| (weight, pool(name)))
                .filter(|(_, pool)| !pool.is_empty())
                .collect()
        };
        let calm_chats = draw(
            &[(6, "star"), (6, "multidogo"), (2, "sgd"), (2, "taskmaster4"), (2, "woz")],
            Script::is_calm,
        );
        let mut chats = calm_chats.clone();
        chats.extend(draw(&[(3, "star"), (3, "dbdc3")], |script| script.escalation().is_some()));
        chats.extend(draw(&[(2, "dbdc3")], Script::is_calm));
        let requests = [
            (5, "rsics"),
            (4, "banking77"),
            (2, "bitext"),
            (4, "clinc150"),
            (2, "hwu64"),
            (1, "natcs"),
        ];
        let remarks = [(5, "goemotions"), (3, "brighter"), (2, "convabuse")];
        let alarms = [
            (5, "rsics"),
            (2, "banking77"),
            (2, "bitext"),
            (3, "goemotions"),
            (1, "brighter"),
            (2, "convabuse"),
        ];
        let scripts = pools.sets.values().flatten();
        let lines =
            scripts.flat_map(|script| script.lines.iter().map(|line| (line, script.lang.as_str())));
        let in_anger = |script: &&Script| {
            script.lines.iter().any(|line| line.escalates == Some(Reason::Anger))
        };
        let angry_lines = pools
            .sets
            .get("star")
            .into_iter()
            .flatten()
            .filter(in_anger)
            .flat_map(|script| &script.lines);
        Self {
            heated: angry_lines.filter(|line| line.is_cause).collect(),
            chats,
            calm_chats,
            calm_messages: draw(&[&requests[..], &remarks].concat(), Script::is_calm),
            alarms: draw(&alarms, |script| script.escalation().is_some()),
            annoyed: draw(&[(3, "goemotions"), (1, "rsics"), (1, "banking77")], |script| {
                script.lines[0].has(Signal::Venting)
            }),
            taught: lines.filter(|(line, _)| line.notes.meaning.is_some()).collect(),
        }
    }
}

/// Makes one lesson, in one language.
pub struct Maker<'a> {
    pub random: Random,
    pub pools: &'a Pools<'a>,
    pub real: &'a Real<'a>,
    pub lang: &'static str,
    pub written: &'a Language<'a>,
}

impl<'a> Maker<'a> {
    pub fn new(pools: &'a Pools<'a>, real: &'a Real<'a>, mut random: Random) -> Self {
        let lang = *pick_weighted(&LANGUAGE_SHARES, &mut random);
        Self { random, pools, real, lang, written: pools.language(lang) }
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        pick(items, &mut self.random).clone()
    }

    /// With this probability, a public chat. They are nearly all in English, so only an English lesson gets one.
    pub fn maybe_real(&mut self, pools: &Weighted<'a>, probability: f64) -> Option<&'a Script> {
        if self.lang != "en" || pools.is_empty() || !self.chance(probability) {
            return None;
        }
        let pool = pick_weighted(pools, &mut self.random);
        Some(self.pick(pool))
    }

    pub fn judged(&self, lines: Vec<Line>) -> Script {
        Script::judged(lines, self.lang)
    }

    /// A message that is no reason to escalate, with any replies. Sometimes two in one, so that length says nothing.
    pub fn calm_exchange(&mut self) -> Vec<Line> {
        let mut exchange = self.single_calm_exchange();
        if self.chance(0.15) {
            let other = self.single_calm_exchange().swap_remove(0);
            let text = format!("{} {}", exchange[0].text, other.text);
            exchange = vec![Line { text, notes: exchange[0].notes.joined(&other.notes), ..other }];
        }
        exchange
    }

    fn single_calm_exchange(&mut self) -> Vec<Line> {
        match self.maybe_real(&self.real.calm_messages, 0.55) {
            Some(script) => script.lines.clone(),
            None => self.pick(&self.written.calm),
        }
    }

    /// A message that is reason enough, with any replies. Sometimes it is buried in an ordinary request, as real ones are.
    pub fn alarm_exchange(&mut self) -> Vec<Line> {
        if self.lang == "en" && self.chance(0.08) {
            let request = self.single_calm_exchange().swap_remove(0);
            let angry = Line::new(request.role, in_anger(&request.text, &mut self.random))
                .with(Signal::Anger, true);
            return vec![Line { is_cause: true, escalates: Some(Reason::Anger), ..angry }];
        }
        let mut exchange = match self.maybe_real(&self.real.alarms, 0.3) {
            Some(script) => script.lines.clone(),
            None => self.pick(&self.written.alarms),
        };
        if self.chance(if exchange[0].text.len() < 60 { 0.3 } else { 0.12 }) {
            let request = self.single_calm_exchange().swap_remove(0);
            exchange.truncate(1);
            exchange[0].text = bury(&exchange[0].text, &request.text, &mut self.random);
            exchange[0].notes = exchange[0].notes.joined(&request.notes);
        }
        exchange
    }

    /// The opening of a chat that shows no trouble, of at most `most` exchanges.
    pub fn smooth_exchanges(&mut self, most: usize) -> Vec<Vec<Line>> {
        let real = self.maybe_real(&self.real.calm_chats, 0.5);
        let script = real.unwrap_or_else(|| pick(&self.written.smooth_chats, &mut self.random));
        script.exchanges().take(self.random.random_range(1..=most)).map(<[Line]>::to_vec).collect()
    }

    /// Scatters `inserted`, in order, through a smooth chat.
    pub fn scatter(&mut self, inserted: Vec<Vec<Line>>) -> Script {
        let mut exchanges = self.smooth_exchanges(6);
        let mut places: Vec<usize> =
            inserted.iter().map(|_| self.random.random_range(0..=exchanges.len())).collect();
        places.sort_unstable();
        for (place, exchange) in places.into_iter().zip(inserted).rev() {
            exchanges.insert(place, exchange);
        }
        self.judged(exchanges.concat())
    }

    /// These messages of the customer's, as a whole chat or scattered through a smooth one.
    pub fn alone_or_in_a_chat(&mut self, lines: Vec<Line>) -> Script {
        match self.chance(0.5) {
            true => {
                self.scatter(lines.into_iter().map(|line| vec![line]).collect()).without_replies()
            }
            false => self.judged(lines),
        }
    }

    /// Some logs have the customer's side alone.
    pub fn maybe_without_replies(&mut self, script: Script, probability: f64) -> Script {
        if self.chance(probability) { script.without_replies() } else { script }
    }
}
