//! Who is the customer, the bot and the human agent.

use std::collections::{BTreeMap, BTreeSet};

use turnlight_chat::Role;

use crate::draft::Draft;
use crate::entry::Event;
use crate::options::name_key;
use crate::speaker::{
    Speaker, hinted_role, is_among, is_machinery, is_note, is_own_name, may_mean_bot, usual_role,
};
use crate::{Doubt, Options, Part, Survey, column_key};

const CUSTOMER: Part = Part::Speaks(Role::Customer);
const BOT: Part = Part::Speaks(Role::Bot);
const AGENT: Part = Part::Speaks(Role::Agent);
/// More unknown people than this in one chat are likelier the customers of many.
const MOST_AGENTS: usize = 3;
/// A bot answers no later than after this many messages. A person is waited for.
const PROMPT_ANSWER: usize = 2;
/// A name in more chats than this, and in most of them, is a word such as "Shopper".
const MOST_CHATS_OF_A_NAME: usize = 3;

/// The part of each speaker in one conversation.
#[derive(Default)]
pub(crate) struct Cast {
    parts: BTreeMap<Speaker, Part>,
    pub(crate) customer_names: Vec<String>,
}

impl Cast {
    pub(crate) fn part(&self, speaker: &Speaker) -> Part {
        self.parts[speaker]
    }
}

/// What the conversations of a file have shown so far.
#[derive(Default)]
pub(crate) struct Casting {
    has_bot: bool,
    /// The speakers who were taken for the bot in a log that has none by name.
    bots_by_conduct: Vec<Speaker>,
    /// The parts that the options give to someone who has spoken.
    given_parts: Vec<Part>,
}

/// What is known about a speaker from all of a batch of conversations.
struct Known {
    part: Option<Part>,
    is_given: bool,
    chats: usize,
}

/// A conversation's speakers in order of appearance, each with their first message.
type Company<'a> = Vec<(&'a Speaker, &'a str)>;

impl Casting {
    /// Each conversation's cast, or its speakers' names if that would be a guess.
    pub(crate) fn cast(
        &mut self,
        drafts: &[Draft],
        options: &Options,
        survey: &mut Survey,
    ) -> Vec<Result<Cast, Vec<String>>> {
        let companies: Vec<Company> = drafts.iter().map(company).collect();
        let mut known = BTreeMap::new();
        for &(speaker, _) in companies.iter().flatten() {
            known.entry(speaker).or_insert_with(|| self.meet(speaker, options)).chats += 1;
        }
        if options.bot.is_empty() && !options.label_from_agent {
            self.find_bot_by_conduct(drafts, &mut known, survey);
        }
        let mut casts = Vec::with_capacity(drafts.len());
        for (draft, company) in drafts.iter().zip(&companies) {
            let mut scene = Scene::new(draft, company, &known);
            if !scene.infer(&self.given_parts, options, survey) {
                if !options.guesses {
                    casts.push(Err(scene.names()));
                    continue;
                }
                survey.doubt(Doubt::Speakers);
                scene.guess();
            }
            casts.push(Ok(scene.into_cast(drafts.len(), survey)));
        }
        casts
    }

    fn meet(&mut self, speaker: &Speaker, options: &Options) -> Known {
        let given = speaker.given(options);
        if let Some(part) = given.filter(|part| !self.given_parts.contains(part)) {
            self.given_parts.push(part);
        }
        let is_silent = is_note(&speaker.word) || is_machinery(&speaker.word);
        let usual = usual_role(&speaker.word).or_else(|| usual_role(&speaker.name));
        let part = given.or(is_silent.then_some(Part::NotASpeaker)).or(usual.map(Part::Speaks));
        self.has_bot |= part == Some(BOT);
        Known { part, is_given: given.is_some(), chats: 0 }
    }

    /// In a log with no bot, an "agent" or "system" who answers most chats at once is the bot.
    /// Taken for a person, it would end the scoring at the first turn.
    fn find_bot_by_conduct(
        &mut self,
        drafts: &[Draft],
        known: &mut BTreeMap<&Speaker, Known>,
        survey: &mut Survey,
    ) {
        if self.has_bot || known.values().any(|known| known.part.is_none()) {
            return;
        }
        let has_staff = known.values().any(|known| known.part == Some(AGENT));
        let (mut answerers, mut is_answered_back) = (Vec::new(), false);
        for draft in drafts {
            let is_customer = |speaker: &&Speaker| known[speaker].part == Some(CUSTOMER);
            let mut speakers = (draft.messages().map(|(speaker, _)| speaker))
                .skip_while(|speaker| !is_customer(speaker))
                .filter(|speaker| !has_staff || known[speaker].part != Some(Part::NotASpeaker));
            let answerer =
                speakers.by_ref().take(PROMPT_ANSWER + 1).find(|speaker| !is_customer(speaker));
            let was_handed_over =
                draft.entries.iter().any(|entry| matches!(entry.event, Event::Marker(_)));
            if let Some(answerer) =
                answerer.filter(|speaker| !speaker.is_declared && !known[speaker].is_given)
                && may_mean_bot(&answerer.word)
                && !was_handed_over
            {
                answerers.push(answerer);
                is_answered_back |= speakers.any(|speaker| is_customer(&speaker));
            }
        }
        if is_answered_back && answerers.len() * 2 > drafts.len() {
            answerers.sort();
            answerers.dedup();
            survey.doubt(Doubt::BotCalled(answerers[0].label().into()));
            self.bots_by_conduct = answerers.into_iter().cloned().collect();
        }
        for bot in &self.bots_by_conduct {
            if let Some(known) = known.get_mut(bot) {
                known.part = Some(BOT);
            }
        }
    }
}

fn company(draft: &Draft) -> Company<'_> {
    let mut seen = BTreeSet::new();
    draft.messages().filter(|(speaker, _)| seen.insert(*speaker)).collect()
}

/// Whether the bot is the next to speak after this speaker first does.
fn bot_answers(asker: &Speaker, draft: &Draft, known: &BTreeMap<&Speaker, Known>) -> bool {
    let speakers = draft.messages().map(|(speaker, _)| speaker);
    let others =
        speakers.skip_while(|&speaker| speaker != asker).filter(|&speaker| speaker != asker);
    let mut parts = others.map(|speaker| known[speaker].part);
    parts.find(|&part| part != Some(Part::NotASpeaker)) == Some(Some(BOT))
}

struct Actor<'a> {
    speaker: &'a Speaker,
    first_message: &'a str,
    part: Option<Part>,
    chats: usize,
    /// The place of the first actor whose name differs from this one's in case alone.
    same_as: usize,
}

/// The speakers of one conversation, while their parts are being settled.
struct Scene<'a> {
    actors: Vec<Actor<'a>>,
    has_roles_by_id: bool,
    /// The place of the first actor without a part, if the bot answers them before anyone else speaks.
    answered_by_bot: Option<usize>,
}

impl<'a> Scene<'a> {
    fn new(draft: &Draft, company: &Company<'a>, known: &BTreeMap<&Speaker, Known>) -> Self {
        let is_human = |speaker: &Speaker| column_key(&speaker.word) == "human";
        let has_other_customer = company
            .iter()
            .any(|(speaker, _)| known[speaker].part == Some(CUSTOMER) && !is_human(speaker));
        let mut places = BTreeMap::new();
        let mut actors = Vec::with_capacity(company.len());
        for (place, &(speaker, first_message)) in company.iter().enumerate() {
            let Known { mut part, is_given, chats } = known[speaker];
            if !is_given {
                part = draft.roles.get(&speaker.word).copied().map(Part::Speaks).or(part);
                // Beside a "user", a "human" is the person who took over.
                if has_other_customer && is_human(speaker) {
                    part = Some(AGENT);
                }
            }
            let key = if part.is_none() { name_key(&speaker.word) } else { String::new() };
            let same_as = if part.is_none() { *places.entry(key).or_insert(place) } else { place };
            actors.push(Actor { speaker, first_message, part, chats, same_as });
        }
        let has_roles_by_id = draft.roles.values().any(|&role| role == Role::Customer);
        let first_unknown = actors.iter().position(|actor| actor.part.is_none());
        let answered_by_bot =
            first_unknown.filter(|&place| bot_answers(actors[place].speaker, draft, known));
        Self { actors, has_roles_by_id, answered_by_bot }
    }

    fn has(&self, part: Part) -> bool {
        self.actors.iter().any(|actor| actor.part == Some(part))
    }

    /// The places of the actors who have no part yet.
    fn unknown(&self) -> Vec<usize> {
        let is_unknown = |&place: &usize| {
            self.actors[place].part.is_none() && self.actors[place].same_as == place
        };
        (0..self.actors.len()).filter(is_unknown).collect()
    }

    fn give_rest(&mut self, part: Part) {
        for place in self.unknown() {
            self.actors[place].part = Some(part);
        }
    }

    /// The customer is whom the bot answers first. Failing that it is the rarest name, since the
    /// bot and the agents appear in many chats.
    fn pick_customer(&mut self) {
        let rank = |&place: &usize| {
            let Actor { speaker, chats, .. } = self.actors[place];
            (
                hinted_role(speaker.label()).map_or(1, |role| 2 * u8::from(role != Role::Customer)),
                self.answered_by_bot != Some(place),
                chats,
            )
        };
        if let Some(place) = self.unknown().into_iter().min_by_key(rank) {
            self.actors[place].part = Some(CUSTOMER);
        }
    }

    /// Gives everyone a part if what is known leaves no real choice. Returns whether it did.
    fn infer(&mut self, given_parts: &[Part], options: &Options, survey: &mut Survey) -> bool {
        let unknown = self.unknown();
        if unknown.is_empty() {
            return true;
        }
        // Sources that give roles by id give the customer's, and leave out only the bot's.
        if self.has_roles_by_id {
            self.give_rest(BOT);
            return true;
        }
        // A name in the options that never speaks is a slip, and the real one must not be miscast.
        let is_slip = |names: &[String], part| !names.is_empty() && !given_parts.contains(&part);
        if is_slip(&options.customer, CUSTOMER) || is_slip(&options.bot, BOT) {
            return false;
        }
        if self.cast_plain_pair() {
            return true;
        }
        let is_guided = given_parts.iter().any(|&part| part != Part::NotASpeaker);
        match (self.has(CUSTOMER), self.has(BOT) || given_parts.contains(&BOT)) {
            (true, true) if is_guided => {}
            (true, false) if is_guided => self.actors[unknown[0]].part = Some(BOT),
            (false, true) if unknown.len() <= 1 + MOST_AGENTS => {
                if unknown.len() > 1 && !is_guided {
                    survey.doubt(Doubt::SeveralPeople);
                }
                self.pick_customer();
            }
            _ => return false,
        }
        self.give_rest(AGENT);
        true
    }

    /// Casts a "Help Bot" who speaks only with the customer, or with "You". Returns whether it did.
    fn cast_plain_pair(&mut self) -> bool {
        let is_bot = |actor: &Actor<'_>| {
            let mut words = actor.speaker.word.split(|c: char| !c.is_alphabetic());
            actor.part.is_none() && words.any(|word| is_among(&word.to_lowercase(), "bot chatbot"))
        };
        let is_customer = |actor: &Actor<'_>| match actor.part {
            Some(part) => part == CUSTOMER,
            None => is_among(&column_key(&actor.speaker.word), "you me"),
        };
        let mut speaking: Vec<_> =
            self.actors.iter_mut().filter(|actor| actor.part != Some(Part::NotASpeaker)).collect();
        speaking.sort_by_key(|actor| is_bot(actor));
        match &mut speaking[..] {
            [customer, bot] if is_customer(customer) && is_bot(bot) => {
                (customer.part, bot.part) = (Some(CUSTOMER), Some(BOT));
                true
            }
            _ => false,
        }
    }

    fn guess(&mut self) {
        if !self.has(CUSTOMER) {
            self.pick_customer();
        }
        let rank = |&place: &usize| {
            let Actor { speaker, chats, .. } = self.actors[place];
            (hinted_role(speaker.label()) != Some(Role::Bot), usize::MAX - chats)
        };
        if let Some(place) = self.unknown().into_iter().min_by_key(rank).filter(|_| !self.has(BOT))
        {
            self.actors[place].part = Some(BOT);
        }
        self.give_rest(AGENT);
    }

    fn names(&self) -> Vec<String> {
        let named = self.actors.iter().filter(|actor| !actor.speaker.is_declared);
        let speaking = named.filter(|actor| actor.part != Some(Part::NotASpeaker));
        speaking.map(|actor| actor.speaker.label().to_owned()).collect()
    }

    fn into_cast(self, chats_in_all: usize, survey: &mut Survey) -> Cast {
        let mut cast = Cast::default();
        for Actor { speaker, first_message, chats, same_as, .. } in &self.actors {
            let part = self.actors[*same_as].part.unwrap_or(AGENT);
            survey.meet(speaker.label(), part, first_message);
            cast.parts.insert(Speaker::clone(speaker), part);
            let name = if speaker.name.is_empty() { &speaker.word } else { &speaker.name };
            let is_common = *chats > MOST_CHATS_OF_A_NAME && chats * 2 > chats_in_all;
            if part == CUSTOMER && is_own_name(name) && !(is_common && speaker.name.is_empty()) {
                cast.customer_names.push(name.clone());
            }
        }
        cast
    }
}
