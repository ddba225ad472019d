//! paraphrase-multilingual-MiniLM-L12-v2, which gives the word vectors and the meanings to learn.

mod pieces;
mod transformer;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use half::f16;
use nalgebra::DMatrix;
use rayon::prelude::*;
use turnlight_model::MEANING_DIM;

pub use self::pieces::{Pieces, WORD_START};
use self::transformer::{Transformer, WIDTH};
use crate::files;
use crate::pca::principal_components;

/// Of a longer text, the start is read.
const MOST_PIECES: usize = 64;
const PIECES_AT_ONCE: usize = 512;
/// In the cache, a text is known by the checksums of its halves.
const KEY_BYTES: usize = 8;

type Key = [u8; KEY_BYTES];

pub struct Teacher {
    pub pieces: Pieces,
    transformer: Transformer,
    /// Reading takes a millisecond a piece, so each text's vector is kept here.
    cache: PathBuf,
}

impl Teacher {
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self {
            pieces: Pieces::from_json(&files::read(&folder.join("tokenizer.json"))?)?,
            transformer: Transformer::from_bytes(&files::read(&folder.join("model.safetensors"))?)?,
            cache: folder.join("sentence-vectors.bin"),
        })
    }

    /// A piece's input embedding.
    pub fn vector(&self, piece: u32) -> &[f32] {
        self.transformer.embedding(piece)
    }

    /// A unit vector for each text, on the directions in which these texts' vectors vary most.
    pub fn meanings(&self, texts: &BTreeSet<&str>) -> Result<HashMap<String, Arc<[f32]>>> {
        let mut known = self.read_cache();
        let missing: Vec<&str> =
            texts.iter().copied().filter(|text| !known.contains_key(&key(text))).collect();
        self.read_texts(&missing, &mut known)?;
        let values =
            texts.iter().flat_map(|text| known[&key(text)].iter().map(|value| value.to_f32()));
        let mut vectors = DMatrix::from_iterator(WIDTH, texts.len(), values);
        vectors.column_iter_mut().for_each(|mut column| _ = column.normalize_mut());
        let reduced = principal_components(vectors, MEANING_DIM);
        let meanings = reduced.column_iter().map(|column| column.normalize().as_slice().into());
        Ok(texts.iter().map(|&text| text.to_owned()).zip(meanings).collect())
    }

    fn read_cache(&self) -> HashMap<Key, Vec<f16>> {
        let bytes = std::fs::read(&self.cache).unwrap_or_default();
        let entry = |record: &[u8]| {
            let (key, vector) = record.split_first_chunk().expect("a record begins with its key");
            (*key, vector.as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair)).collect())
        };
        bytes.chunks_exact(KEY_BYTES + 2 * WIDTH).map(entry).collect()
    }

    /// Texts of one length are read together, so that none needs padding.
    fn read_texts(&self, texts: &[&str], known: &mut HashMap<Key, Vec<f16>>) -> Result<()> {
        let mut by_length: BTreeMap<usize, Vec<(Key, Vec<u32>)>> = BTreeMap::new();
        for text in texts {
            let pieces = self.pieces.of_sentence(text, MOST_PIECES);
            by_length.entry(pieces.len()).or_default().push((key(text), pieces));
        }
        let mut cache = OpenOptions::new().create(true).append(true).open(&self.cache)?;
        let mut left: usize = by_length.iter().map(|(length, texts)| length * texts.len()).sum();
        for (length, texts) in by_length {
            eprintln!("The teacher has {left} pieces left to read.");
            left -= length * texts.len();
            let read = |batch: &[(Key, Vec<u32>)]| {
                self.transformer.read(batch.iter().flat_map(|(_, pieces)| pieces), length)
            };
            let vectors: Vec<f32> =
                texts.par_chunks(PIECES_AT_ONCE / length).flat_map_iter(read).collect();
            let mut records = Vec::new();
            for ((key, _), vector) in texts.iter().zip(vectors.chunks_exact(WIDTH)) {
                let vector: Vec<f16> = vector.iter().copied().map(f16::from_f32).collect();
                records.extend(
                    key.iter().copied().chain(vector.iter().flat_map(|value| value.to_le_bytes())),
                );
                known.insert(*key, vector);
            }
            cache.write_all(&records)?;
        }
        Ok(())
    }
}

fn key(text: &str) -> Key {
    let (first, second) = text.as_bytes().split_at(text.len() / 2);
    (u64::from(crc32fast::hash(first)) << 32 | u64::from(crc32fast::hash(second))).to_le_bytes()
}
