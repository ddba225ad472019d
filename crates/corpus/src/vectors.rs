//! Cuts MiniLM's table of word pieces down to what a page can afford to download.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use nalgebra::{DMatrix, DVector};
use safetensors::SafeTensors;
use turnlight_chat::Chat;
use turnlight_model::{Tokenizer, UNKNOWN, for_each_word};

use crate::sources::{Part, Sources};

const WIDTH: usize = 128;
const ENTRIES: usize = 12_500;
/// A word that MiniLM splits gets an entry of its own if it is this common, in at least two sources.
const COMMON: usize = 8;
const DEVIATION: f32 = 0.5;

/// The reduced table, in GloVe's text format.
pub fn reduce(minilm: &Path, sources: &Sources) -> Result<String> {
    let read = |name| {
        fs::read(minilm.join(name))
            .with_context(|| format!("cannot read {name} in {}", minilm.display()))
    };
    let tokenizer = Tokenizer::new(String::from_utf8(read("vocab.txt")?)?);
    let file = read("model.safetensors")?;
    let table = SafeTensors::deserialize(&file)?.tensor("embeddings.word_embeddings.weight")?;
    let values = table.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    let table = DMatrix::from_iterator(table.shape()[1], table.shape()[0], values);

    let entries = choose_entries(&tokenizer, sources);
    let vector = |pieces: &Vec<u32>| {
        pieces.iter().map(|&piece| table.column(piece as usize).into_owned()).sum::<DVector<f32>>()
            / (pieces.len() as f32).sqrt()
    };
    let vectors = principal_components(DMatrix::from_columns(
        &entries.iter().map(|(_, pieces)| vector(pieces)).collect::<Vec<_>>(),
    ));
    let mut text = String::new();
    for ((entry, _), vector) in entries.iter().zip(vectors.column_iter()) {
        text.push_str(entry);
        vector.iter().try_for_each(|value| write!(text, " {value:.4}"))?;
        text.push('\n');
    }
    Ok(text)
}

/// The entries that support chats use most, then the commonest of the rest, each with its MiniLM pieces.
fn choose_entries(tokenizer: &Tokenizer, sources: &Sources) -> Vec<(String, Vec<u32>)> {
    let Sources { written, star, rsics, multidogo, messages, .. } = sources;
    let chats = [written, star, rsics, multidogo]
        .map(|source| source.part(Part::Train).flat_map(Chat::scored_texts).collect::<Vec<_>>());
    let lists = [
        messages.needs.concat(),
        [&messages.angry[..], &messages.annoyed, &messages.even_tempered].concat(),
    ];
    let lists = lists.each_ref().map(|list| list.iter().map(String::as_str).collect());

    let mut words: BTreeMap<String, (usize, BTreeSet<usize>)> = BTreeMap::new();
    for (source, texts) in chats.into_iter().chain(lists).enumerate() {
        for text in texts {
            for_each_word(text, |_, word| {
                let (count, sources) = words.entry(word.to_owned()).or_default();
                *count += 1;
                sources.insert(source);
            });
        }
    }
    let mut entries = Vec::new();
    let mut uses = vec![0.0; tokenizer.size()];
    for (word, (count, sources)) in words {
        let pieces = tokenizer.tokenize(&word).ids;
        if pieces.len() > 1
            && count >= COMMON
            && sources.len() > 1
            && word.chars().all(|letter| letter.is_ascii_alphabetic())
        {
            entries.push((word, pieces));
        } else {
            pieces.into_iter().for_each(|piece| uses[piece as usize] += count as f64);
        }
    }
    let english = |entry: &str| entry.is_ascii() || ["£", "€"].contains(&entry);
    let mut pieces: Vec<(u32, &str)> = (0..)
        .zip(tokenizer.vocabulary().split('\n'))
        .filter(|&(id, entry)| id != UNKNOWN && english(entry) && Tokenizer::can_produce(entry))
        .collect();
    // Single letters let any word be spelled. MiniLM lists the rest by how common they are in books.
    let worth = |&(id, entry): &(u32, &str)| match entry
        .strip_prefix("##")
        .unwrap_or(entry)
        .chars()
        .count()
    {
        1 => f64::MAX,
        _ => uses[id as usize] + 10_000.0 / f64::from(id),
    };
    pieces.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    pieces.truncate(ENTRIES - entries.len());
    entries.extend(pieces.into_iter().map(|(id, entry)| (entry.to_owned(), vec![id])));
    entries.sort();
    entries
}

/// Each column, as its coordinates on the directions in which the columns vary most.
fn principal_components(mut vectors: DMatrix<f32>) -> DMatrix<f32> {
    let mean = vectors.column_mean();
    vectors.column_iter_mut().for_each(|mut column| column -= &mean);
    let eigen = (&vectors * vectors.transpose()).symmetric_eigen();
    let mut order: Vec<usize> = (0..eigen.eigenvalues.len()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let reduced = eigen.eigenvectors.select_columns(&order[..WIDTH]).transpose() * vectors;
    let deviation = reduced.variance().sqrt();
    reduced * (DEVIATION / deviation)
}
