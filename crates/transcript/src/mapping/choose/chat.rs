//! Which field tells a log's conversations apart.

use std::collections::{BTreeMap, BTreeSet};

use turnlight_chat::Role;

use super::{Chooser, Given, Setting};
use crate::mapping::field::{Field, Pick};
use crate::mapping::layout::{Body, Layout};
use crate::mapping::names;
use crate::speaker::{is_among, usual_role};
use crate::time::{DAY, Scale, Time};
use crate::{Column, Doubt, Part, Problem};

/// More records than this are seldom one chat.
const LONGEST_LIKELY_CHAT: usize = 60;

impl<'a> Chooser<'a> {
    pub(super) fn choose_chat(&mut self, layout: &mut Layout) -> Result<(), Problem> {
        let given = self.given(Column::Chat)?;
        let sample = &self.sample;
        let is_whole = layout.is_whole();
        let candidates = || {
            let by_pattern = sample.own().filter(|field| {
                names::names_a_chat(&field.key)
                    && !field.key.contains("toolcall")
                    && (self.is_table() || sample.is_mostly_filled(field))
            });
            sample
                .named(self.vendor.chat)
                .chain(by_pattern)
                .filter(|field| !layout.body.uses(field))
        };
        let is_plain =
            |field: &&'a Field| sample.items.iter().all(|&item| !field.value(item).is_object());
        let own = given.or_else(|| {
            (candidates().filter(is_plain).find(|field| sample.is_filled(field)))
                .or_else(|| sample.named("id").find(|_| is_whole))
                .or_else(|| candidates().find(is_plain))
        });
        let outer = (sample.outer("id").or_else(|| sample.outer(names::CHAT))).or_else(|| {
            sample.fields.iter().find(|field| field.is_outer && names::names_a_chat(&field.key))
        });
        layout.chat = Pick(
            own.into_iter().chain(outer.filter(|_| given == Given::Nothing)).cloned().collect(),
        );
        // In a log of senders and recipients, either field has the customer on only half the rows.
        let is_open = layout.chat.first().is_none_or(|chat| is_among(&chat.key, "from to"));
        if let Some((ends, address)) =
            self.own_address().filter(|_| is_open && given != Given::Absent)
        {
            // That address may instead be one customer's, who wrote to several people.
            if given == Given::Nothing {
                self.ask(Column::Chat, self.sample.named("from").next())?;
            }
            (layout.chat, layout.own_address) = (ends, address);
        } else if own.is_none()
            && given == Given::Nothing
            && !is_whole
            && self.setting != Setting::Conversation
        {
            layout.chat = self.unnamed_chat(layout)?;
        }
        layout.id.0.retain(|id| !layout.chat.0.contains(id));

        let sample = &self.sample;
        if let Some(chat) = layout.chat.first().filter(|chat| !chat.is_outer) {
            // Merged cells name each conversation once, on its first row.
            let mut seen = BTreeSet::new();
            let mut ids =
                sample.items.iter().map(|&item| chat.text(item)).filter(|id| !id.is_empty());
            layout.has_merged_cells = self.is_table() && !is_whole && ids.all(|id| seen.insert(id));
            if layout.time.first().is_none() && self.options.columns.time.is_none() {
                let is_counted = |field: &&'a Field| {
                    sample.values(field).all(|value| value.parse::<f64>().is_ok())
                };
                // A database's own ids count up, so a table in which they fall was exported backwards.
                let falls = |field: &&'a Field| {
                    let ids: Option<Vec<u64>> =
                        sample.values(field).map(|id| id.parse().ok()).collect();
                    self.is_table()
                        && ids.is_some_and(|ids| {
                            ids.len() > 1 && ids.is_sorted_by(|one, next| one > next)
                        })
                };
                let counter = sample.named(names::SEQUENCE).find(is_counted);
                layout.time = counter
                    .or_else(|| sample.named("id messageid").filter(|_| !is_whole).find(falls))
                    .into();
            }
        }
        Ok(())
    }

    /// The fields of sender and recipient, and the one address that is at an end of every message.
    fn own_address(&self) -> Option<(Pick, String)> {
        let ends = Pick(self.sample.named("from to").cloned().collect());
        let [from, to] = &ends.0[..] else { return None };
        let (items, &first) = (self.sample.items, self.sample.items.first()?);
        let is_in_all = |address: &String| {
            items.iter().all(|&item| from.text(item) == *address || to.text(item) == *address)
        };
        let mut addresses =
            [from, to].map(|end| end.text(first).into_owned()).into_iter().filter(is_in_all);
        match (addresses.next(), addresses.next()) {
            (Some(address), None)
                if !address.is_empty() && usual_role(&address) != Some(Role::Customer) =>
            {
                Some((ends, address))
            }
            _ => None,
        }
    }

    /// Whether more than a day lies between some record and the next.
    fn has_long_pause(&self, layout: &Layout) -> bool {
        let items = self.sample.items.iter();
        let times: Vec<_> =
            items.filter_map(|&item| layout.time(&layout.time, item).ok()?).collect();
        let pause = |one: Time, next: Time| match one.unix_seconds().zip(next.unix_seconds()) {
            Some((one, next)) => (next - one).abs(),
            // A date such as 01/02/2025 has two readings.
            None if one.scale == Scale::Calendar && next.scale == Scale::Calendar => {
                (next.day_first - one.day_first)
                    .abs()
                    .min((next.month_first - one.month_first).abs())
            }
            None => 0.0,
        };
        times.windows(2).any(|pair| pause(pair[0], pair[1]) > DAY)
    }

    /// Records that do not name their chat are one chat, unless some field seems to divide them.
    fn unnamed_chat(&mut self, layout: &Layout) -> Result<Pick, Problem> {
        let sample = &self.sample;
        let has_ends = sample.named("from to").count() == 2;
        let is_free =
            |field: &&Field| !(layout.uses(field) || (has_ends && is_among(&field.key, "from to")));
        let divider = sample.own().filter(is_free).find(|field| self.divides_chats(field, layout));
        if let Some(field) = divider {
            if is_among(&field.key, names::CUSTOMER_ID) {
                self.doubts.push(Doubt::Guessed(Column::Chat, field.name.clone()));
            } else if field.key != "id" {
                return self.ask(Column::Chat, divider);
            }
            return Ok(divider.into());
        }
        let is_customer = |item| match &layout.body {
            Body::Messages { role, .. } => {
                let word = role.text(item);
                self.options.part_of(&word).or(usual_role(&word).map(Part::Speaks))
                    == Some(Part::Speaks(Role::Customer))
            }
            _ => true,
        };
        let recipients = sample.named("to").filter(|_| has_ends).flat_map(|to| sample.values(to));
        let mut has_several_customers =
            recipients.filter(|to| usual_role(to).is_none()).collect::<BTreeSet<_>>().len() > 2;
        for customer in [&layout.customer_id, &layout.customer_name] {
            let ids = sample
                .items
                .iter()
                .filter(|&&item| is_customer(item))
                .map(|&item| customer.text(item));
            has_several_customers |=
                ids.filter(|id| !id.is_empty()).collect::<BTreeSet<_>>().len() > 1;
            if let (true, Body::Exchanges { .. }, Some(field)) =
                (has_several_customers, &layout.body, customer.first())
            {
                self.doubts.push(Doubt::Guessed(Column::Chat, field.name.clone()));
                return Ok(customer.clone());
            }
        }
        if has_several_customers && !self.options.guesses {
            return Err(self.unknown(Column::Chat, None));
        }
        if has_several_customers
            || sample.items.len() > LONGEST_LIKELY_CHAT
            || self.has_long_pause(layout)
        {
            self.doubts.push(Doubt::OneChat);
        }
        Ok(Pick::default())
    }

    /// Whether a field has several values, each with both sides of a dialogue under it.
    fn divides_chats(&self, field: &'a Field, layout: &Layout) -> bool {
        let counts_steps = ["turn", "request", "exchange", "message", "trace", "intent"]
            .iter()
            .any(|step| field.key.starts_with(step));
        if counts_steps || self.sample.holds_dates(field) {
            return false;
        }
        let mut first_speakers = BTreeMap::new();
        let (mut has_dialogue, mut runs, mut previous) = (false, 0, None);
        for (place, &item) in self.sample.items.iter().enumerate() {
            let value = field.text(item);
            if value.is_empty() {
                return false;
            }
            // Every exchange has both sides, so there a value need only come twice.
            let speaker = match &layout.body {
                Body::Messages { role, .. } => role.text(item),
                _ => place.to_string().into(),
            };
            has_dialogue |=
                *first_speakers.entry(value.clone()).or_insert(speaker.clone()) != speaker;
            runs += usize::from(previous.as_ref() != Some(&value));
            previous = Some(value);
        }
        let is_code = |value: &str| {
            value.contains(|c: char| c.is_ascii_digit()) && !value.contains(['.', ','])
        };
        let are_codes = first_speakers.keys().all(|value| is_code(value));
        let is_grouped = runs == first_speakers.len();
        let looks_the_part = match layout.body {
            Body::Messages { .. } => are_codes || is_grouped,
            _ => {
                are_codes
                    && (is_grouped
                        || first_speakers.keys().any(|value| value.parse::<u16>().is_err()))
            }
        };
        first_speakers.len() > 1 && has_dialogue && (looks_the_part || field.key.ends_with("id"))
    }
}
