use std::collections::BTreeMap;

use serde::Serialize;
use turnlight_metrics::{Interval, bootstrap, bootstrap_mean, mean};

use crate::agreement::variance;
use crate::name::{fold, is_same_name};
use crate::{MAX_RATING, Method, Ratings, Row, Value, interval_alpha};

const BOOTSTRAP_SEED: u64 = 0;
const DISPUTES_LISTED: usize = 10;

/// What merged ratings add up to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Results {
    /// The study's id, if any row gives it.
    pub study: Option<String>,
    /// Who took part.
    pub raters: Vec<RaterCount>,
    /// How many chats have a rating.
    pub chats: usize,
    /// How many ratings there are.
    pub ratings: usize,
    /// How many items were skipped or left blank.
    pub skipped: usize,
    /// How many chats have marked causes.
    pub marked_chats: usize,
    /// Krippendorff's interval alpha, a unit being one chat under one method.
    pub agreement: Option<f64>,
    /// Each method's ratings.
    pub methods: Vec<MethodResult>,
    /// Each pair of methods that share a chat.
    pub differences: Vec<Difference>,
    /// The chats that raters disagree on most, worst first.
    pub disputed: Vec<Dispute>,
    /// What was assumed in merging, for the reader to check.
    pub notes: Vec<String>,
}

/// One rater's share.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RaterCount {
    /// The name, numbered if another rater has it too.
    pub name: String,
    /// The id, if the file gives one.
    pub id: Option<String>,
    /// How many ratings.
    pub ratings: usize,
}

/// One method's ratings.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MethodResult {
    /// Its name in the files.
    pub method: String,
    /// How many ratings.
    pub ratings: usize,
    /// Their mean.
    pub mean: f64,
    /// The mean's interval, bootstrapped over chats.
    pub interval: Option<Interval>,
    /// How many ratings round to each of 0 to 10.
    pub distribution: [usize; MAX_RATING as usize + 1],
    /// Krippendorff's interval alpha within this method.
    pub agreement: Option<f64>,
}

/// How much higher one method was rated than another on the same chats.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The method that comes first in [`Results::methods`].
    pub first: String,
    /// The other.
    pub second: String,
    /// How many chats were rated under both.
    pub chats: usize,
    /// The first less the second, averaged over those chats.
    pub difference: f64,
    /// Its interval, bootstrapped over chats.
    pub interval: Option<Interval>,
}

/// A chat on which raters disagree.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dispute {
    /// Its id.
    pub chat: String,
    /// The standard deviation between raters, pooled over its methods.
    pub spread: f64,
    /// The method that they disagree on most.
    pub method: String,
    /// That method's ratings.
    pub ratings: Vec<f64>,
}

/// One bootstrap's worth of [`Results`]: a method, or a pair of them.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a>(&'a str, Option<&'a str>);

impl Results {
    /// Works out the results. The same ratings always give the same numbers.
    pub fn of(ratings: &Ratings) -> Self {
        let (mut results, parts) = Self::begin(ratings);
        parts.into_iter().for_each(|part| results.add(ratings, part));
        results
    }

    /// The results but for their slow parts, which a caller that must not block adds one by one.
    pub fn begin(ratings: &Ratings) -> (Self, Vec<Part<'_>>) {
        // Our own methods come first and in their usual order, then any others by name.
        let ours = Method::ALL.map(Method::key);
        let names = ratings.methods.iter().map(String::as_str);
        let methods: Vec<&str> =
            (ours.into_iter().filter(|key| names.clone().any(|name| name == *key)))
                .chain(names.clone().filter(|name| !ours.contains(name)))
                .collect();
        let pairs = methods.iter().enumerate().flat_map(|(index, first)| {
            methods[index + 1..].iter().map(move |second| Part(first, Some(second)))
        });
        let parts = methods.iter().map(|method| Part(method, None)).chain(pairs).collect();
        let rows = |test: fn(&Row) -> bool| ratings.rows.iter().filter(|row| test(row)).count();
        let chats =
            |test: fn(&Row) -> bool| ratings.chats().filter(|rows| rows.iter().any(test)).count();
        let (raters, shared_names) = raters(&ratings.rows);
        let mut notes = Vec::from_iter(shared_names);
        let unnamed = rows(|row| row.study.is_empty());
        if let Some(study) = ratings.study.as_ref().filter(|_| unnamed > 0) {
            notes.push(format!(
                "Rows that name no study ({unnamed}) were counted as part of {study}."
            ));
        }
        let results = Self {
            study: ratings.study.clone(),
            raters,
            chats: chats(|row| row.rating().is_some()),
            ratings: rows(|row| row.rating().is_some()),
            skipped: rows(|row| row.value == Value::Missing),
            marked_chats: chats(|row| matches!(row.value, Value::Causes(_))),
            agreement: interval_alpha(&units(&ratings.rows).map(values).collect::<Vec<_>>()),
            methods: Vec::new(),
            differences: Vec::new(),
            disputed: disputed(ratings),
            notes,
        };
        (results, parts)
    }

    /// Works out one of the parts that [`Self::begin`] left.
    pub fn add(&mut self, ratings: &Ratings, part: Part) {
        match part {
            Part(method, None) => self.methods.extend(summarise(ratings, method)),
            Part(first, Some(second)) => self.differences.extend(compare(ratings, first, second)),
        }
    }

    /// The totals, on one line.
    pub fn counts_in_words(&self) -> String {
        let (raters, chats, ratings) = (self.raters.len(), self.chats, self.ratings);
        format!(
            "Raters: {raters} · Chats: {chats} · Ratings: {ratings} · Skipped: {}",
            self.skipped
        )
    }

    /// How many ratings each rater gave, on one line.
    pub fn raters_in_words(&self) -> String {
        let raters = self.raters.iter().map(|rater| format!("{}: {}", rater.name, rater.ratings));
        format!("Ratings by {}", raters.collect::<Vec<_>>().join(", "))
    }

    /// [`Self::agreement`] and what it means, by Krippendorff's own bounds of 0.667 and 0.8.
    pub fn agreement_in_words(&self) -> String {
        let alpha = self.agreement.map_or("undefined".into(), |alpha| format!("{alpha:.3}"));
        let meaning = match self.agreement {
            None => "it needs two raters on the same item, and ratings that are not all equal",
            Some(alpha) if alpha >= 0.8 => "raters agree well enough to rely on",
            Some(alpha) if alpha >= 0.667 => "raters agree enough for tentative conclusions",
            Some(_) => "raters agree too little to rely on single ratings",
        };
        format!("Agreement (Krippendorff's interval alpha) is {alpha}: {meaning}.")
    }
}

impl Difference {
    /// The method rated higher, if the interval excludes zero.
    pub fn winner(&self) -> Option<&str> {
        let Interval { low, high } = self.interval?;
        (low > 0.0).then_some(&*self.first).or((high < 0.0).then_some(&*self.second))
    }
}

impl Dispute {
    /// The method that raters disagree on most, with their ratings: "switch: 2, 9, 10".
    pub fn widest_in_words(&self) -> String {
        let ratings: Vec<String> = self.ratings.iter().map(f64::to_string).collect();
        format!("{}: {}", self.method, ratings.join(", "))
    }
}

/// The rows of each chat under each method.
fn units(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|a, b| (&a.chat, &a.method) == (&b.chat, &b.method))
}

fn values(unit: &[Row]) -> Vec<f64> {
    unit.iter().filter_map(Row::rating).collect()
}

/// The raters by name, and a note for each name that several share.
fn raters(rows: &[Row]) -> (Vec<RaterCount>, Vec<String>) {
    let mut by_identity: BTreeMap<(&str, &str), (&str, usize)> = BTreeMap::new();
    for row in rows {
        let (_, count) = by_identity.entry(row.who()).or_insert((&row.rater, 0));
        *count += usize::from(row.rating().is_some());
    }
    let mut by_name: BTreeMap<(String, &str), (&str, usize)> = BTreeMap::new();
    for ((id, _), (name, count)) in by_identity {
        by_name.insert((fold(name), id), (name, count));
    }
    let count = |((_, id), (name, ratings)): ((_, &str), (&str, _))| RaterCount {
        name: name.into(),
        id: (!id.is_empty()).then(|| id.into()),
        ratings,
    };
    let mut raters: Vec<RaterCount> = by_name.into_iter().map(count).collect();
    let mut notes = Vec::new();
    for namesakes in
        raters.chunk_by_mut(|a, b| is_same_name(&a.name, &b.name)).filter(|group| group.len() > 1)
    {
        let (count, name) = (namesakes.len(), &namesakes[0].name);
        notes.push(format!(
            "{count} raters are named {name}; their ids differ, so they stay apart."
        ));
        for (number, rater) in (1..).zip(namesakes) {
            rater.name = format!("{} ({number})", rater.name);
        }
    }
    (raters, notes)
}

fn summarise(ratings: &Ratings, method: &str) -> Option<MethodResult> {
    let chats = units(&ratings.rows).filter(|unit| unit[0].method == method).map(values);
    let chats: Vec<Vec<f64>> = chats.filter(|values| !values.is_empty()).collect();
    let mut distribution = [0; MAX_RATING as usize + 1];
    for rating in chats.iter().flatten() {
        distribution[rating.round().min(MAX_RATING.into()) as usize] += 1;
    }
    let totals: Vec<(f64, usize)> =
        chats.iter().map(|chat| (chat.iter().sum(), chat.len())).collect();
    Some(MethodResult {
        method: method.into(),
        ratings: distribution.iter().sum(),
        mean: mean(chats.iter().flatten().copied())?,
        interval: bootstrap(&totals, BOOTSTRAP_SEED, |drawn| {
            let (sum, count) =
                drawn.iter().fold((0.0, 0), |all, chat| (all.0 + chat.0, all.1 + chat.1));
            Some(sum / count as f64)
        }),
        distribution,
        agreement: interval_alpha(&chats),
    })
}

fn compare(ratings: &Ratings, first: &str, second: &str) -> Option<Difference> {
    let per_chat = |rows: &[Row]| {
        let unit = |method: &str| units(rows).find(|unit| unit[0].method == method);
        let (firsts, seconds) = (unit(first)?, unit(second)?);
        // Pairing within a rater cancels how generous each is, even where some skipped.
        let within_rater = firsts.iter().filter_map(|a| {
            let b = seconds.binary_search_by(|b| b.who().cmp(&a.who())).ok()?;
            Some(a.rating()? - seconds[b].rating()?)
        });
        mean(within_rater).or_else(|| Some(mean(values(firsts))? - mean(values(seconds))?))
    };
    let differences: Vec<f64> = ratings.chats().filter_map(per_chat).collect();
    Some(Difference {
        first: first.into(),
        second: second.into(),
        chats: differences.len(),
        difference: mean(differences.iter().copied())?,
        interval: bootstrap_mean(&differences, BOOTSTRAP_SEED),
    })
}

fn disputed(ratings: &Ratings) -> Vec<Dispute> {
    let mut worst: Vec<Dispute> = Vec::new();
    for dispute in ratings.chats().filter_map(dispute).filter(|dispute| dispute.spread > 1e-9) {
        worst.insert(worst.partition_point(|other| other.spread >= dispute.spread), dispute);
        worst.truncate(DISPUTES_LISTED);
    }
    worst
}

fn dispute(chat: &[Row]) -> Option<Dispute> {
    let variances: Vec<(&[Row], f64)> =
        units(chat).filter_map(|unit| Some((unit, variance(&values(unit))?))).collect();
    let (widest, _) = variances.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(Dispute {
        chat: chat[0].chat.clone(),
        spread: mean(variances.iter().map(|(_, variance)| *variance))?.sqrt(),
        method: widest[0].method.clone(),
        ratings: values(widest),
    })
}
