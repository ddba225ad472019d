//! Requests as points, so that they can be compared.
//!
//! A point has three unit vectors of equal weight. The model's meaning finds paraphrases and
//! translations. The mean of the word vectors finds synonyms in a trade that the model has not met.
//! TF-IDF over runs of letters tells apart a trade's own terms, which both run together.

use std::collections::BTreeMap;
use std::hash::Hasher;

use fnv::FnvHasher;
use unicode_segmentation::UnicodeSegmentation;

use super::name::is_content;
use crate::tally::Tally;
use crate::{Digest, Pause};

const RUN_LETTERS: usize = 4;
/// Runs of letters share this many slots, by their hashes.
const SLOTS: usize = 1 << 14;

/// In a small file, counting cannot tell that "my" says little.
const FUNCTION_WORD_WEIGHT: f32 = 0.5;

/// What all requests share is taken from each word mean. A few may share it by chance, so this many
/// count as having nothing of it.
const IMAGINED_REQUESTS: usize = 20;

pub struct Request<'a> {
    pub text: &'a str,
    pub digest: &'a Digest,
    pub tally: Tally,
}

pub struct Point<'a> {
    pub language: &'a str,
    /// Of all the chats with this request, in both periods.
    pub tally: Tally,
    meaning: &'a [f32],
    word_mean: Vec<f32>,
    /// The slots that are not zero.
    wording: Vec<(usize, f32)>,
}

/// The mean direction of some points.
pub struct Centre {
    meaning: Vec<f32>,
    word_mean: Vec<f32>,
    wording: Vec<f32>,
}

/// Rarity is judged within each language, or a rare language's commonest words would seem telling.
pub async fn points<'a>(
    requests: &[Request<'a>],
    pause: &mut impl Pause,
) -> Option<Vec<Point<'a>>> {
    let mut points = Vec::with_capacity(requests.len());
    let mut counts: BTreeMap<&str, (f32, Vec<f32>)> = BTreeMap::new();
    let mut shared = vec![0.0; requests.first().map_or(0, |first| first.digest.word_mean.len())];
    for &Request { text, digest, tally } in requests {
        let language = digest.request_language;
        let (in_language, with_slot) =
            counts.entry(language).or_insert_with(|| (0.0, vec![0.0; SLOTS]));
        let wording = slots(text);
        *in_language += 1.0;
        wording.iter().for_each(|&(slot, _)| with_slot[slot] += 1.0);
        add(&mut shared, &digest.word_mean, 1.0);
        let (meaning, word_mean) = (&digest.meaning, digest.word_mean.clone());
        points.push(Point { language, tally, meaning, word_mean, wording });
        pause().await?;
    }
    for point in &mut points {
        let (in_language, with_slot) = &counts[point.language];
        for (slot, weight) in &mut point.wording {
            *weight *= 1.0 + ((1.0 + in_language) / (1.0 + with_slot[*slot])).ln();
        }
        let length = point.wording.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        point.wording.iter_mut().for_each(|(_, weight)| *weight /= length);
        add(&mut point.word_mean, &shared, -1.0 / (requests.len() + IMAGINED_REQUESTS) as f32);
        normalise(&mut [&mut point.word_mean]);
        pause().await?;
    }
    Some(points)
}

/// A text's words in lower case, without the numbers that differ from one customer to the next.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.unicode_words().filter(|word| !word.contains(char::is_numeric)).map(str::to_lowercase)
}

fn slots(text: &str) -> Vec<(usize, f32)> {
    let mut slots = BTreeMap::new();
    for word in words(text) {
        let weight: f32 = if is_content(&word) { 1.0 } else { FUNCTION_WORD_WEIGHT };
        let letters: Vec<char> = format!(" {word} ").chars().collect();
        for run in letters.windows(RUN_LETTERS.min(letters.len())) {
            let mut hasher = FnvHasher::default();
            run.iter().for_each(|&letter| hasher.write(&u32::from(letter).to_le_bytes()));
            let slot = slots.entry((hasher.finish() >> 24) as usize % SLOTS).or_default();
            *slot = weight.max(*slot);
        }
    }
    slots.into_iter().collect()
}

impl Point<'_> {
    /// The cosine with another point, by meaning alone.
    pub fn closeness_in_meaning(&self, other: &Self) -> f32 {
        dot(self.meaning, other.meaning)
    }
}

impl Centre {
    /// `members` are indices into `points`, and there is at least one.
    pub fn of(points: &[Point], members: &[usize]) -> Self {
        let mut meaning = vec![0.0; points[members[0]].meaning.len()];
        let mut word_mean = vec![0.0; points[members[0]].word_mean.len()];
        let mut wording = vec![0.0; SLOTS];
        for point in members.iter().map(|&member| &points[member]) {
            add(&mut meaning, point.meaning, 1.0);
            add(&mut word_mean, &point.word_mean, 1.0);
            point.wording.iter().for_each(|&(slot, weight)| wording[slot] += weight);
        }
        normalise(&mut [&mut meaning, &mut word_mean, &mut wording]);
        Self { meaning, word_mean, wording }
    }

    /// The cosine with a point.
    pub fn closeness(&self, point: &Point) -> f32 {
        let wording: f32 =
            point.wording.iter().map(|&(slot, weight)| self.wording[slot] * weight).sum();
        (dot(&self.meaning, point.meaning) + dot(&self.word_mean, &point.word_mean) + wording)
            / 3.0_f32.sqrt()
    }

    /// The cosine with another centre.
    pub fn likeness(&self, other: &Self) -> f32 {
        dot(&self.meaning, &other.meaning)
            + dot(&self.word_mean, &other.word_mean)
            + dot(&self.wording, &other.wording)
    }

    /// The same, by meaning alone.
    pub fn likeness_in_meaning(&self, other: &Self) -> f32 {
        let lengths =
            (dot(&self.meaning, &self.meaning) * dot(&other.meaning, &other.meaning)).sqrt();
        dot(&self.meaning, &other.meaning) / lengths.max(1e-6)
    }
}

/// For each centre, the members that are nearest to it, the closest first.
pub async fn by_nearest(
    centres: &[Centre],
    points: &[Point<'_>],
    members: &[usize],
    pause: &mut impl Pause,
) -> Option<Vec<Vec<usize>>> {
    let mut nearby = vec![Vec::new(); centres.len()];
    for &member in members {
        let closeness = centres.iter().map(|centre| centre.closeness(&points[member])).enumerate();
        let (nearest, closeness) = highest(closeness).expect("there is a centre");
        nearby[nearest].push((member, closeness));
        pause().await?;
    }
    let mut groups = Vec::new();
    for mut group in nearby {
        group.sort_by(|a, b| b.1.total_cmp(&a.1));
        groups.push(group.into_iter().map(|(member, _)| member).collect());
        pause().await?;
    }
    Some(groups)
}

pub fn highest(values: impl Iterator<Item = (usize, f32)>) -> Option<(usize, f32)> {
    values.max_by(|a, b| a.1.total_cmp(&b.1))
}

fn add(sum: &mut [f32], vector: &[f32], times: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += times * value);
}

/// Scales some vectors so that, end to end, they are a unit vector.
fn normalise(vectors: &mut [&mut [f32]]) {
    let scale =
        vectors.iter().map(|vector| dot(vector, vector)).sum::<f32>().sqrt().max(1e-6).recip();
    for vector in vectors {
        vector.iter_mut().for_each(|value| *value *= scale);
    }
}

/// Summed in lanes, which the compiler turns into SIMD.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    const LANES: usize = 16;
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}
