//! Whether each record is a message, an exchange or a whole transcript, and in which fields.

use super::{Chooser, Given};
use crate::mapping::field::{Field, Pick};
use crate::mapping::layout::Body;
use crate::mapping::sample::Sides;
use crate::mapping::{history, names};
use crate::speaker::{is_among, usual_role};
use crate::{Column, Problem};

/// The bot's name comes back at every second record, or every third with chats interleaved.
const SPEAKER_ALTERNATION: f64 = 0.15;

impl<'a> Chooser<'a> {
    /// The field of role words, or else the one that is named like a sender's.
    fn role(&self) -> Option<&'a Field> {
        let sample = &self.sample;
        let by_name = || sample.named(names::ROLE).filter(|field| sample.is_filled(field));
        let is_typed = |field: &Field| field.key.ends_with("type") || field.key.ends_with("role");
        (sample.named(self.vendor.role).next())
            .or_else(|| by_name().find(|field| sample.sides(field) != Sides::Neither))
            .or_else(|| sample.own().find(|field| sample.sides(field) == Sides::Both))
            .or_else(|| sample.named(names::IS_BOT).chain(sample.named(names::IS_CUSTOMER)).next())
            .or_else(|| by_name().next())
            .or_else(|| {
                sample.own().find(|field| is_typed(field) && sample.sides(field) == Sides::One)
            })
            .or_else(|| sample.named(names::ROLE).find(|_| self.is_table()))
    }

    fn text(&self, given: Given<'a>) -> Pick {
        // JSON records differ among themselves: some have `content`, and others `parts`.
        let most = if self.is_table() { 1 } else { usize::MAX };
        let usual: Vec<_> = self.sample.named(names::TEXT).take(most).cloned().collect();
        match given {
            Given::Nothing if !usual.is_empty() => Pick(usual),
            given => given.or_else(|| self.sample.nested(names::TEXT)).into(),
        }
    }

    /// What each record holds, if the options or the fields themselves make that clear.
    pub(super) fn clear_body(&mut self) -> Result<Option<Body>, Problem> {
        let (given_role, given_text) = (self.given(Column::Role)?, self.given(Column::Text)?);
        let given_reply = self.given(Column::Reply)?;
        let (sample, options) = (&self.sample, self.options);
        let role = given_role.or_else(|| self.role());
        let text = self.text(given_text);
        let has_speakers = matches!(given_role, Given::Is(_))
            || role.is_some_and(|role| sample.sides(role) == Sides::Both);

        if !has_speakers && !matches!(given_reply, Given::Is(_)) {
            let holds_them = |field: &&'a Field| sample.holds_transcripts(field, options);
            let whole = match given_text {
                Given::Is(field) => Some(field).filter(holds_them),
                _ => {
                    let named = || sample.named(names::TRANSCRIPT);
                    let others =
                        sample.own().filter(|field| role.is_none() || text.0.contains(field));
                    named()
                        .chain(others)
                        .find(holds_them)
                        .or_else(|| named().find(|_| role.is_none()))
                }
            };
            if let Some(whole) =
                whole.filter(|whole| sample.items.iter().any(|&item| !whole.value(item).is_null()))
            {
                return Ok(Some(Body::Transcripts(whole.clone())));
            }
        }

        // A column such as "User" may hold what was said, or only who said it.
        let is_said = |field: &&'a Field| {
            usual_role(&field.key).is_none()
                || sample.values(field).any(|value| value.contains(' '))
                || sample
                    .wordy()
                    .iter()
                    .all(|(other, is_long)| !is_long || is_among(&other.key, names::REPLY))
        };
        let has_words = |field: &&'a Field| {
            let is_object = |&item| field.value(item).is_object() || field.value(item).is_array();
            sample.wordiness(field) > 0.0 || sample.items.iter().any(is_object)
        };
        let history = history::field(sample);
        let may_be_wordless = |field: &&'a Field| {
            // A call to a model that failed has no reply.
            let has_failed = history.is_some() && !sample.is_filled(field);
            role.is_none() && (has_failed || !is_among(&field.key, names::MAYBE_REPLY))
        };
        let reply = given_reply.or_else(|| {
            let mut replies = sample
                .named(names::REPLY)
                .filter(|_| {
                    !has_speakers || (text.first().is_none() && given_role == Given::Nothing)
                })
                .filter(is_said);
            let wordless =
                sample.named(names::REPLY).filter(|_| !has_speakers).find(may_be_wordless);
            replies.find(has_words).or(wordless)
        });
        if let Some(reply) = reply {
            let text = given_text.or_else(|| {
                let holds_it =
                    |list: &&Field| history::holds_the_exchange(list, sample.items, list, reply);
                (sample.named(names::QUESTION).filter(|&field| field != reply).find(is_said))
                    .or_else(|| history.filter(holds_it))
            });
            if text.is_some() || matches!(given_reply, Given::Is(_)) {
                return Ok(text.map(|text| Body::Exchanges {
                    text: Some(text).into(),
                    reply: Some(reply).into(),
                }));
            }
        }
        let role = match (given_role, self.vendor.role) {
            (Given::Nothing, keys) if !keys.is_empty() => {
                Pick(sample.named(keys).cloned().collect())
            }
            _ => role.into(),
        };
        Ok((role.first().is_some() && text.first().is_some())
            .then_some(Body::Messages { role, text }))
    }

    /// What the values suggest, for the fields that their names leave open.
    pub(super) fn likely_body(&mut self) -> Result<Body, Problem> {
        let (given_role, given_reply) = (self.given(Column::Role)?, self.given(Column::Reply)?);
        let given_text = self.given(Column::Text)?;
        let (known_role, known_text) = (given_role.or_else(|| self.role()), self.text(given_text));
        let mut wordy = self.sample.wordy();
        wordy.retain(|(field, _)| Some(*field) != known_role && given_reply != Given::Is(field));
        let mut text = known_text
            .first()
            .and_then(|known| self.sample.called(&known.name))
            .or(wordy.first().map(|(field, _)| *field));
        let is_long = |field: &Field| wordy.contains(&(field, true));

        let rated = (self.sample.own().filter(|&field| {
            Some(field) != text
                && !is_long(field)
                && !self.sample.holds_dates(field)
                && !is_among(&field.key, names::LABEL)
        }))
        .map(|field| (field, self.sample.likeness_to_speaker(field)));
        let speaker = rated
            .min_by(|(_, one), (_, other)| other.total_cmp(one))
            .filter(|_| given_role == Given::Nothing);
        let alternates = speaker.is_some_and(|(_, share)| share >= SPEAKER_ALTERNATION);
        let mut reply = given_reply.or_else(|| {
            let other = wordy.iter().find(|(field, is_long)| *is_long && Some(*field) != text);
            other.map(|(field, _)| *field).filter(|_| known_role.is_none() && !alternates)
        });
        // Of two columns that were both guessed, the question comes first.
        let place = |field: Option<&Field>| self.sample.own().position(|own| Some(own) == field);
        if reply.is_some()
            && given_reply == Given::Nothing
            && known_text.first().is_none()
            && place(reply) < place(text)
        {
            std::mem::swap(&mut text, &mut reply);
        }

        let mut settle = |column, known: Pick, likely| match known.first() {
            Some(_) => Ok(known),
            None => self.ask(column, likely),
        };
        if reply.is_some() {
            let reply = settle(Column::Reply, given_reply.or_else(|| None).into(), reply)?;
            return Ok(Body::Exchanges { text: settle(Column::Text, known_text, text)?, reply });
        }
        let role = settle(Column::Role, known_role.into(), speaker.map(|(field, _)| field))?;
        Ok(Body::Messages { role, text: settle(Column::Text, known_text, text)? })
    }
}
