//! How numbers lie in a model file.

use std::collections::{BTreeMap, HashMap};

use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::embeddings::{Embeddings, Precision};
use crate::error::ModelError;

const CHECKSUM: &str = "checksum";

/// The CRC-32 of the metadata, then of each other tensor's name and bytes, in the order of their names.
fn checksum<'a>(metadata: &str, tensors: impl Iterator<Item = (&'a str, &'a [u8])>) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(metadata.as_bytes());
    for (name, bytes) in BTreeMap::from_iter(tensors.filter(|(name, _)| *name != CHECKSUM)) {
        hasher.update(name.as_bytes());
        hasher.update(bytes);
    }
    hasher.finalize().to_le_bytes()
}

/// Tensors to be written.
#[derive(Default)]
pub struct Tensors(Vec<(String, Dtype, Vec<usize>, Vec<u8>)>);

impl Tensors {
    pub fn add_bytes(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.push((name.into(), Dtype::U8, vec![bytes.len()], bytes));
    }

    pub fn add_halves(&mut self, name: &str, shape: Vec<usize>, values: &[f32]) {
        let bytes = values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect();
        self.0.push((name.into(), Dtype::F16, shape, bytes));
    }

    pub fn add_embeddings(&mut self, embeddings: &Embeddings) {
        let Embeddings { precision, width, codes, scales, idf } = embeddings;
        let codes = match precision {
            Precision::Int8 => codes.iter().map(|&code| code as u8).collect(),
            Precision::Int4 => pack_nibbles(codes, *width),
        };
        let size = scales.len();
        self.0.push(("embeddings.codes".into(), Dtype::U8, vec![size, codes.len() / size], codes));
        self.add_halves("embeddings.scales", vec![size], scales);
        self.add_halves("embeddings.idf", vec![size], idf);
    }

    pub fn add_checksum(&mut self, metadata: &str) {
        let tensors = self.0.iter().map(|(name, _, _, bytes)| (name.as_str(), &bytes[..]));
        self.add_bytes(CHECKSUM, checksum(metadata, tensors).into());
    }

    pub fn serialize(&self, metadata: HashMap<String, String>) -> Vec<u8> {
        let views = self.0.iter().map(|(name, kind, shape, bytes)| {
            (name, TensorView::new(*kind, shape.clone(), bytes).expect("shapes match"))
        });
        safetensors::serialize(views, Some(metadata)).expect("the header is small")
    }
}

/// Tensors to be read.
pub struct Stored<'a>(pub SafeTensors<'a>);

impl<'a> Stored<'a> {
    pub fn verify_checksum(&self, metadata: &str) -> Result<(), ModelError> {
        let found = checksum(metadata, self.0.iter().map(|(name, tensor)| (name, tensor.data())));
        match self.bytes(CHECKSUM, Dtype::U8, &[4])? == found {
            true => Ok(()),
            false => Err(ModelError::damaged("its contents do not match its checksum")),
        }
    }

    fn bytes(&self, name: &str, kind: Dtype, shape: &[usize]) -> Result<&'a [u8], ModelError> {
        let tensor = self.0.tensor(name).map_err(ModelError::damaged)?;
        if tensor.dtype() != kind || tensor.shape() != shape {
            return Err(ModelError::damaged(format!(
                "{name} should be {kind} {shape:?}, not {} {:?}",
                tensor.dtype(),
                tensor.shape()
            )));
        }
        Ok(tensor.data())
    }

    pub fn halves(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, ModelError> {
        let (pairs, _) = self.bytes(name, Dtype::F16, shape)?.as_chunks();
        let values: Vec<f32> =
            pairs.iter().map(|&pair| f16::from_le_bytes(pair).to_f32()).collect();
        match values.iter().all(|value| value.is_finite()) {
            true => Ok(values),
            false => Err(ModelError::damaged(format!(
                "{name} holds a value that is not a finite number"
            ))),
        }
    }

    pub fn embeddings(
        &self,
        size: usize,
        width: usize,
        precision: Precision,
    ) -> Result<Embeddings, ModelError> {
        let row_bytes = if precision == Precision::Int4 { width.div_ceil(2) } else { width };
        let bytes = self.bytes("embeddings.codes", Dtype::U8, &[size, row_bytes])?;
        let codes = match precision {
            Precision::Int8 => bytes.iter().map(|&byte| byte as i8).collect(),
            Precision::Int4 => unpack_nibbles(bytes, width),
        };
        let idf = self.halves("embeddings.idf", &[size])?;
        if idf.iter().any(|&idf| idf < 0.0) {
            return Err(ModelError::damaged("embeddings.idf holds a negative value"));
        }
        Ok(Embeddings {
            precision,
            width,
            codes,
            scales: self.halves("embeddings.scales", &[size])?,
            idf,
        })
    }
}

fn unpack_nibbles(bytes: &[u8], width: usize) -> Vec<i8> {
    let mut codes = Vec::with_capacity(2 * bytes.len());
    let mut pairs = vec![[0; 2]; width.div_ceil(2)];
    for row in bytes.chunks_exact(pairs.len()) {
        for (pair, &byte) in pairs.iter_mut().zip(row) {
            *pair = [(byte << 4) as i8 >> 4, byte as i8 >> 4];
        }
        codes.extend_from_slice(&pairs.as_flattened()[..width]);
    }
    codes
}

fn pack_nibbles(codes: &[i8], width: usize) -> Vec<u8> {
    let pairs = codes.chunks_exact(width).flat_map(|row| row.chunks(2));
    pairs
        .map(|pair| (pair[0] as u8 & 0xf) | (pair.get(1).map_or(0, |&code| code as u8) << 4))
        .collect()
}
