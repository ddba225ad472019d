//! What the first records of a log show about each of its fields.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::Value;
use turnlight_chat::Role;

use super::field::{Field, Item};
use crate::error::excerpt;
use crate::speaker::{is_machinery, usual_role};
use crate::time::{Scale, Time};
use crate::{Options, SurveyedField, column_key, formats, html, pasted};

/// How many records show what kind of value a field holds.
const GLANCE: usize = 200;
const SHOWN_VALUES: usize = 3;
/// A field with this many words on average holds messages, not names.
const MESSAGE_WORDS: f64 = 2.5;

pub(super) struct Sample<'a> {
    pub(super) fields: &'a [Field],
    pub(super) items: &'a [Item<'a>],
}

/// Which sides of a chat a field's values name, where most of them are role words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sides {
    Neither,
    One,
    Both,
}

impl<'a> Sample<'a> {
    pub(super) fn own(&self) -> impl Iterator<Item = &'a Field> + Clone + use<'a> {
        self.fields.iter().filter(|field| !field.is_outer)
    }

    /// The record's own fields that have one of these keys, in the order of the keys.
    pub(super) fn named(&self, keys: &'a str) -> impl Iterator<Item = &'a Field> + use<'a> {
        let own = self.own();
        keys.split_ascii_whitespace()
            .filter_map(move |key| own.clone().find(|field| field.key == key))
    }

    pub(super) fn outer(&self, keys: &str) -> Option<&'a Field> {
        let find = |key| self.fields.iter().find(|field| field.is_outer && field.key == key);
        keys.split_ascii_whitespace().find_map(find)
    }

    /// A field such as `metadata.session_id`, whose path ends in one of these keys.
    pub(super) fn nested(&self, keys: &str) -> Option<&'a Field> {
        let rank = |field: &'a Field| {
            let mut tails = [1, 2].into_iter().filter_map(|steps| field.tail_key(steps));
            let rank =
                tails.find_map(|tail| keys.split_ascii_whitespace().position(|key| key == tail))?;
            self.is_filled(field).then_some((rank, field))
        };
        self.fields.iter().filter_map(rank).min_by_key(|(rank, _)| *rank).map(|(_, field)| field)
    }

    /// The field that the user means by a name.
    pub(super) fn called(&self, name: &str) -> Option<&'a Field> {
        let key = column_key(name);
        let is_alike = |field: &&Field| field.key == key || column_key(&field.name) == key;
        self.fields
            .iter()
            .find(|field| field.name == name)
            .or_else(|| self.fields.iter().find(is_alike))
    }

    /// Its first values, without the blank ones.
    pub(super) fn values(&self, field: &'a Field) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        let items = self.items.iter().take(if field.is_outer { 1 } else { usize::MAX });
        items.map(|&item| field.text(item)).filter(|text| !text.is_empty()).take(GLANCE)
    }

    pub(super) fn is_filled(&self, field: &'a Field) -> bool {
        self.items.iter().any(|&item| match field.value(item) {
            Value::Array(_) | Value::Object(_) => !field.text(item).is_empty(),
            value => !value.is_null() && value != "",
        })
    }

    pub(super) fn is_mostly_filled(&self, field: &Field) -> bool {
        let filled = self.items.iter().filter(|&&item| !field.value(item).is_null());
        filled.count() * 2 > self.items.len()
    }

    pub(super) fn sides(&self, field: &'a Field) -> Sides {
        let (mut values, mut words, mut has_customer, mut has_other, mut has_role) =
            (0, 0, false, false, false);
        for value in self.values(field) {
            let role = (value.len() < 30).then(|| usual_role(&value)).flatten();
            let is_word = role.is_some() || (value.len() < 30 && is_machinery(&value));
            (values, words) = (values + 1, words + usize::from(is_word));
            has_role |= role.is_some();
            has_customer |= role == Some(Role::Customer);
            has_other |= is_word && role != Some(Role::Customer);
        }
        match (has_role && words * 2 > values, has_customer && has_other) {
            (false, _) => Sides::Neither,
            (true, false) => Sides::One,
            (true, true) => Sides::Both,
        }
    }

    /// Whether all its values are dates, and not plain numbers.
    pub(super) fn holds_dates(&self, field: &'a Field) -> bool {
        let is_date = |text: &str| {
            text.len() < 40
                && text.chars().filter(|c| c.is_alphabetic()).count() < 16
                && Time::read(text).is_some_and(|time| time.scale == Scale::Calendar)
        };
        self.is_filled(field) && self.values(field).all(|value| is_date(&value))
    }

    /// The average number of words in its values.
    pub(super) fn wordiness(&self, field: &'a Field) -> f64 {
        let is_word = |word: &&str| word.chars().any(char::is_alphabetic);
        // Some scripts put no spaces between words.
        let words = |text: &str| {
            let unspaced = text.chars().filter(|&c| c >= '\u{e00}' && c.is_alphabetic()).count();
            text.split_whitespace().filter(is_word).count() + unspaced / 2
        };
        let counts: Vec<_> = self.values(field).map(|value| words(&value)).collect();
        counts.iter().sum::<usize>() as f64 / counts.len().max(1) as f64
    }

    /// The fields that hold words, the wordiest first.
    pub(super) fn wordy(&self) -> Vec<(&'a Field, bool)> {
        let rated = self
            .own()
            .filter(|field| !self.holds_dates(field))
            .map(|field| (field, self.wordiness(field)));
        let mut rated: Vec<_> = rated.filter(|(_, words)| *words > 0.0).collect();
        rated.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        rated.into_iter().map(|(field, words)| (field, words >= MESSAGE_WORDS)).collect()
    }

    /// The share of records at which some one value comes back after others. The bot's name does
    /// so at every second record, however many customers there are.
    fn alternation(&self, field: &'a Field) -> f64 {
        let values: Vec<_> = self.values(field).collect();
        let mut returns = BTreeMap::new();
        for pair in values.windows(2).filter(|pair| pair[0] != pair[1]) {
            *returns.entry(&pair[1]).or_insert(0_u32) += 1;
        }
        f64::from(returns.into_values().max().unwrap_or(0)) / values.len().max(1) as f64
    }

    /// How much a field is like a speaker's, from 0 to about a half. Interleaved chats make their
    /// ids alternate too, but the bot's name seldom has a digit in it.
    pub(super) fn likeness_to_speaker(&self, field: &'a Field) -> f64 {
        let are_codes =
            self.values(field).all(|value| value.contains(|c: char| c.is_ascii_digit()));
        self.alternation(field) / if are_codes { 4.0 } else { 1.0 }
    }

    /// Whether most of its values are whole conversations.
    pub(super) fn holds_transcripts(&self, field: &'a Field, options: &Options) -> bool {
        let values = self.items.iter().map(|&item| field.value(item));
        let values: Vec<_> =
            values.filter(|value| !value.is_null() && *value != "").take(5).collect();
        let is_transcript = |value: &Value| match value {
            Value::String(text) => pasted::is_dialogue(&cell_text(text), options),
            json => formats::is_vendor_s(json),
        };
        values.iter().filter(|value| is_transcript(value)).count() * 2 > values.len()
    }

    /// The fields that have values, for the user to choose among.
    pub(super) fn survey(&self) -> Vec<SurveyedField> {
        let mut surveyed = Vec::new();
        for field in self.fields {
            let mut samples = Vec::new();
            for value in self.values(field).map(|value| excerpt(&value)) {
                if samples.len() < SHOWN_VALUES && !samples.contains(&value) {
                    samples.push(value);
                }
            }
            if !samples.is_empty() || field.depth() == 1 {
                surveyed.push(SurveyedField { name: field.name.clone(), samples });
            }
        }
        surveyed
    }
}

/// A transcript that was stored in one cell, with a line for each message.
pub(super) fn cell_text(cell: &str) -> String {
    let is_html = cell.contains("<br") || cell.starts_with('<');
    pasted::unfold(&if is_html {
        html::to_text(cell)
    } else {
        crate::text::unix_lines(cell.into())
    })
}
