//! The model file: safetensors, with one metadata key that holds JSON.

mod tensors;
mod version_1;

use std::collections::HashMap;

use burn::tensor::Device;
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};
use turnlight_analysis::Thresholds;
use turnlight_language::Detector;

use self::tensors::{Stored, Tensors};
use crate::config::Config;
use crate::embeddings::Precision;
use crate::error::{FORMAT_VERSION, ModelError};
use crate::parts::Parts;
use crate::tokenizer::Tokenizer;
use crate::vocabulary::Vocabulary;

const METADATA_KEY: &str = "turnlight";

/// `C` is the config as the file's version has it.
#[derive(Serialize, Deserialize)]
struct Metadata<C = Config> {
    format_version: u32,
    name: String,
    config: C,
    embedding_precision: Precision,
    thresholds: Thresholds,
}

impl Parts {
    /// Writes the model file. Weights are rounded to half precision.
    pub fn to_bytes(&self) -> Vec<u8> {
        let vocabulary = self.vocabulary();
        let mut tensors = Tensors::default();
        tensors.add_bytes("vocabulary", vocabulary.tokenizer().vocabulary().into());
        tensors.add_embeddings(vocabulary.embeddings());
        if let Some(detector) = vocabulary.languages() {
            tensors.add_bytes("languages", detector.to_bytes());
        }
        self.han().clone().map_weights(|name, weights| {
            tensors.add_halves(name, vec![weights.rows(), weights.columns], &weights.values);
        });
        let metadata = Metadata {
            format_version: FORMAT_VERSION,
            name: self.name.clone(),
            config: self.config(),
            embedding_precision: vocabulary.embeddings().precision,
            thresholds: self.thresholds(),
        };
        let json = serde_json::to_string(&metadata).expect("plain data");
        tensors.add_checksum(&json);
        tensors.serialize(HashMap::from([(METADATA_KEY.to_owned(), json)]))
    }
}

/// Reads a model file of any version, and says which that was.
pub fn read(bytes: &[u8], device: &Device) -> Result<(Parts, u32), ModelError> {
    let unreadable = |cause: safetensors::SafeTensorError| match bytes.trim_ascii_start() {
        [] => ModelError::Empty,
        [b'<', b'!' | b'h' | b'H' | b'?', ..] => ModelError::WebPage,
        _ => ModelError::NotSafetensors(cause.to_string()),
    };
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
    let keys = header.metadata().as_ref();
    let json = keys.and_then(|keys| keys.get(METADATA_KEY)).ok_or(ModelError::Foreign)?;
    let stored = Stored(SafeTensors::deserialize(bytes).map_err(unreadable)?);

    #[derive(Deserialize)]
    struct Version {
        format_version: u32,
    }
    let metadata = match parse::<Version>(json)?.format_version {
        1 => {
            version_1::check_for_holes(bytes)?;
            let Metadata::<version_1::Config> {
                format_version,
                name,
                config,
                embedding_precision,
                thresholds,
            } = parse(json)?;
            Metadata {
                format_version,
                name,
                config: config.into(),
                embedding_precision,
                thresholds,
            }
        }
        ..=FORMAT_VERSION => {
            stored.verify_checksum(json)?;
            parse(json)?
        }
        newer => return Err(ModelError::Newer(newer)),
    };
    let version = metadata.format_version;
    Ok((read_parts(&stored, metadata, device)?, version))
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, ModelError> {
    serde_json::from_str(json).map_err(ModelError::damaged)
}

fn read_parts(stored: &Stored, metadata: Metadata, device: &Device) -> Result<Parts, ModelError> {
    metadata.config.check().map_err(ModelError::damaged)?;
    let vocabulary = read_vocabulary(stored, &metadata)?;
    let mut loaded = Ok(());
    let parts = Parts::new(metadata.config, vocabulary, device, |name, weights| {
        match stored.halves(name, &[weights.rows(), weights.columns]) {
            Ok(values) => weights.values = values,
            Err(error) => loaded = Err(error),
        }
    });
    loaded?;
    let mut parts = parts.map_err(ModelError::damaged)?;
    parts.name = metadata.name;
    parts.set_thresholds(metadata.thresholds).map_err(ModelError::damaged)?;
    Ok(parts)
}

fn read_vocabulary(stored: &Stored, metadata: &Metadata) -> Result<Vocabulary, ModelError> {
    let entries = stored.0.tensor("vocabulary").map_err(ModelError::damaged)?;
    let entries = str::from_utf8(entries.data())
        .map_err(|_| ModelError::damaged("its vocabulary is not UTF-8"))?;
    let tokenizer = Tokenizer::new(entries.to_owned());
    let (width, precision) = (metadata.config.embedding_dim, metadata.embedding_precision);
    let embeddings = stored.embeddings(tokenizer.size(), width, precision)?;
    let mut languages = None;
    if let Ok(table) = stored.0.tensor("languages") {
        let wrong_size = || ModelError::damaged("its language table has the wrong size");
        languages = Some(Detector::from_bytes(table.data()).ok_or_else(wrong_size)?);
    }
    Vocabulary::new(tokenizer, embeddings, languages).map_err(ModelError::damaged)
}
