//! The model file: safetensors, with one metadata key that holds JSON.

use std::collections::HashMap;

use burn::module::{Module, ModuleMapper, Param};
use burn::tensor::{Device, Tensor};
use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use turnlight_analysis::Thresholds;

use crate::config::Config;
use crate::embeddings::{Embeddings, Precision};
use crate::han::Han;
use crate::ops::Matrix;
use crate::tokenizer::Tokenizer;

/// The version that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
const METADATA_KEY: &str = "turnlight";

/// Why a model file could not be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// There are no bytes at all.
    #[error("the model file is empty")]
    Empty,
    /// A server answered with a page instead of the file.
    #[error("this is an HTML page, not a model file; check the address that it came from")]
    WebPage,
    /// The container cannot be read.
    #[error("the model file is truncated, or is not a safetensors file ({0})")]
    NotSafetensors(String),
    /// The container holds some other program's tensors.
    #[error("this safetensors file is not a Turnlight model")]
    Foreign,
    /// A later release wrote it.
    #[error(
        "the model file has format version {0}, from a newer Turnlight; this one reads up to version {FORMAT_VERSION}, so upgrade it"
    )]
    Newer(u32),
    /// Its parts do not fit together.
    #[error("the model file is damaged: {0}")]
    Damaged(String),
}

fn damaged(cause: impl ToString) -> ModelError {
    ModelError::Damaged(cause.to_string())
}

#[derive(Serialize, Deserialize)]
struct Metadata {
    format_version: u32,
    name: String,
    config: Config,
    embedding_precision: Precision,
    thresholds: Thresholds,
}

/// Everything that a model file holds.
#[derive(Clone, Debug)]
pub struct Parts {
    /// What views call the model.
    pub name: String,
    /// The network's shape.
    pub config: Config,
    /// The calibrated thresholds.
    pub thresholds: Thresholds,
    /// The vocabulary.
    pub tokenizer: Tokenizer,
    /// A vector for each entry of the vocabulary.
    pub embeddings: Embeddings,
    /// The weights.
    pub han: Han,
}

impl Parts {
    /// Writes the model file. Weights are rounded to half precision.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Embeddings { precision, width, codes, scales, idf } = &self.embeddings;
        let codes: Vec<u8> = match precision {
            Precision::Int8 => codes.iter().map(|&code| code as u8).collect(),
            Precision::Int4 => (codes.chunks_exact(*width).flat_map(|row| row.chunks(2)))
                .map(|pair| {
                    (pair[0] as u8 & 0xf) | (pair.get(1).map_or(0, |&code| code as u8) << 4)
                })
                .collect(),
        };
        let halves = |values: &[f32]| {
            values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect::<Vec<u8>>()
        };
        let (vocabulary, size) = (self.tokenizer.vocabulary(), scales.len());
        let mut tensors = vec![
            ("vocabulary".to_owned(), Dtype::U8, vec![vocabulary.len()], vocabulary.into()),
            ("embeddings.codes".to_owned(), Dtype::U8, vec![size, codes.len() / size], codes),
            ("embeddings.scales".to_owned(), Dtype::F16, vec![size], halves(scales)),
            ("embeddings.idf".to_owned(), Dtype::F16, vec![size], halves(idf)),
        ];
        self.han.clone().map_weights(|name, weights| {
            let shape = vec![weights.view().rows(), weights.columns];
            tensors.push((name.to_owned(), Dtype::F16, shape, halves(&weights.values)));
        });

        let (name, config) = (self.name.clone(), self.config.clone());
        let metadata = Metadata {
            format_version: FORMAT_VERSION,
            name,
            config,
            embedding_precision: *precision,
            thresholds: self.thresholds,
        };
        let metadata = HashMap::from([(
            METADATA_KEY.to_owned(),
            serde_json::to_string(&metadata).expect("plain data"),
        )]);
        let views = tensors.iter().map(|(name, kind, shape, bytes)| {
            (name, TensorView::new(*kind, shape.clone(), bytes).expect("shapes match"))
        });
        safetensors::serialize(views, Some(metadata)).expect("the header is small")
    }

    pub(crate) fn from_bytes(bytes: &[u8], device: &Device) -> Result<Self, ModelError> {
        let unreadable = |cause: safetensors::SafeTensorError| match bytes.trim_ascii_start() {
            [] => ModelError::Empty,
            [b'<', b'!' | b'h' | b'H' | b'?', ..] => ModelError::WebPage,
            _ => ModelError::NotSafetensors(cause.to_string()),
        };
        let metadata = read_metadata(
            SafeTensors::read_metadata(bytes).map_err(unreadable)?.1.metadata().as_ref(),
        )?;
        let file = File(SafeTensors::deserialize(bytes).map_err(unreadable)?);

        let vocabulary = file.0.tensor("vocabulary").map_err(damaged)?;
        let vocabulary = str::from_utf8(vocabulary.data())
            .map_err(|_| damaged("its vocabulary is not UTF-8"))?;
        let size = vocabulary.split('\n').count();
        let embeddings =
            file.embeddings(size, metadata.config.embedding_dim, metadata.embedding_precision)?;

        let mut loaded = Ok(());
        let han = Han::zeros(&metadata.config, device).map_weights(|name, weights| {
            match file.halves(name, &[weights.view().rows(), weights.columns]) {
                Ok(values) => weights.values = values,
                Err(error) => loaded = Err(error),
            }
        });
        let Metadata { name, config, thresholds, .. } = metadata;
        loaded.map(|()| Self {
            name,
            config,
            thresholds,
            tokenizer: Tokenizer::new(vocabulary.to_owned()),
            embeddings,
            han,
        })
    }
}

fn read_metadata(keys: Option<&HashMap<String, String>>) -> Result<Metadata, ModelError> {
    #[derive(Deserialize)]
    struct Version {
        format_version: u32,
    }
    let json = keys.and_then(|keys| keys.get(METADATA_KEY)).ok_or(ModelError::Foreign)?;
    let Version { format_version } = serde_json::from_str(json).map_err(damaged)?;
    if format_version > FORMAT_VERSION {
        return Err(ModelError::Newer(format_version));
    }
    let metadata: Metadata = serde_json::from_str(json).map_err(damaged)?;
    metadata.config.check().map_err(damaged)?;
    metadata.thresholds.switches.validated().map_err(damaged)?;
    if !(0.0..=1.0).contains(&metadata.thresholds.risk) {
        return Err(damaged("its risk threshold is not between 0 and 1"));
    }
    Ok(metadata)
}

struct File<'a>(SafeTensors<'a>);

impl<'a> File<'a> {
    fn bytes(&self, name: &str, kind: Dtype, shape: &[usize]) -> Result<&'a [u8], ModelError> {
        let tensor = self.0.tensor(name).map_err(damaged)?;
        if tensor.dtype() != kind || tensor.shape() != shape {
            return Err(damaged(format!(
                "{name} should be {kind} {shape:?}, not {} {:?}",
                tensor.dtype(),
                tensor.shape()
            )));
        }
        Ok(tensor.data())
    }

    fn halves(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, ModelError> {
        let (pairs, _) = self.bytes(name, Dtype::F16, shape)?.as_chunks();
        let values: Vec<f32> =
            pairs.iter().map(|&pair| f16::from_le_bytes(pair).to_f32()).collect();
        match values.iter().all(|value| value.is_finite()) {
            true => Ok(values),
            false => Err(damaged(format!("{name} holds a value that is not a finite number"))),
        }
    }

    fn embeddings(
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
            return Err(damaged("embeddings.idf holds a negative value"));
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

impl Han {
    /// Lets `change` read or replace each weight matrix, by its name in the model file.
    pub fn map_weights(self, mut change: impl FnMut(&str, &mut Matrix)) -> Self {
        self.map(&mut Named { path: Vec::new(), change: &mut change })
    }
}

struct Named<'a> {
    path: Vec<String>,
    change: &'a mut dyn FnMut(&str, &mut Matrix),
}

impl ModuleMapper for Named<'_> {
    fn enter_module(&mut self, name: &str, _: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.path.pop();
    }

    fn map_float<const D: usize>(&mut self, parameter: Param<Tensor<D>>) -> Param<Tensor<D>> {
        // Every parameter is a matrix; the round trip only tells the compiler so.
        parameter.map(|tensor| {
            let device = tensor.device();
            let mut weights = Matrix::from_tensor(Tensor::from_dispatch(tensor.into_dispatch()));
            (self.change)(&self.path.join("."), &mut weights);
            Tensor::from_dispatch(weights.into_tensor(&device).into_dispatch())
        })
    }
}
