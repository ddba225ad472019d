//! BERT, from Burn's stock layers.

use anyhow::Result;
use burn::module::Param;
use burn::nn::transformer::{
    TransformerEncoder, TransformerEncoderConfig, TransformerEncoderInput,
};
use burn::nn::{LayerNorm, LayerNormConfig, Linear};
use burn::tensor::{Tensor, TensorData};
use safetensors::SafeTensors;
use turnlight_model::{Matrix, device};

pub const WIDTH: usize = 384;
const LAYERS: usize = 12;
const HEADS: usize = 12;
const EPSILON: f64 = 1e-12;

pub struct Transformer {
    words: Matrix,
    positions: Matrix,
    segment: Vec<f32>,
    norm: LayerNorm,
    encoder: TransformerEncoder,
}

struct Weights<'a>(SafeTensors<'a>);

impl Weights<'_> {
    fn matrix(&self, name: &str) -> Result<Matrix> {
        let tensor = self.0.tensor(name)?;
        let values =
            tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        Ok(Matrix { values, columns: tensor.shape()[tensor.shape().len() - 1] })
    }

    fn vector(&self, name: &str) -> Result<Param<Tensor<1>>> {
        Ok(Param::from_tensor(self.matrix(name)?.into_tensor(&device()).squeeze_dim(0)))
    }

    fn linear(&self, name: &str) -> Result<Linear> {
        let weight = self.matrix(&format!("{name}.weight"))?.into_tensor(&device()).transpose();
        Ok(Linear {
            weight: Param::from_tensor(weight),
            bias: Some(self.vector(&format!("{name}.bias"))?),
        })
    }

    fn norm(&self, name: &str) -> Result<LayerNorm> {
        let mut norm = LayerNormConfig::new(WIDTH).with_epsilon(EPSILON).init(&device());
        norm.gamma = self.vector(&format!("{name}.LayerNorm.weight"))?;
        norm.beta = Some(self.vector(&format!("{name}.LayerNorm.bias"))?);
        Ok(norm)
    }
}

impl Transformer {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let weights = Weights(SafeTensors::deserialize(bytes)?);
        let mut encoder = TransformerEncoderConfig::new(WIDTH, 4 * WIDTH, HEADS, LAYERS)
            .with_dropout(0.0)
            .init(&device());
        for (index, layer) in encoder.layers.iter_mut().enumerate() {
            let name = |part: &str| format!("encoder.layer.{index}.{part}");
            layer.mha.query = weights.linear(&name("attention.self.query"))?;
            layer.mha.key = weights.linear(&name("attention.self.key"))?;
            layer.mha.value = weights.linear(&name("attention.self.value"))?;
            layer.mha.output = weights.linear(&name("attention.output.dense"))?;
            layer.norm_1 = weights.norm(&name("attention.output"))?;
            layer.pwff.linear_inner = weights.linear(&name("intermediate.dense"))?;
            layer.pwff.linear_outer = weights.linear(&name("output.dense"))?;
            layer.norm_2 = weights.norm(&name("output"))?;
        }
        Ok(Self {
            words: weights.matrix("embeddings.word_embeddings.weight")?,
            positions: weights.matrix("embeddings.position_embeddings.weight")?,
            segment: weights.matrix("embeddings.token_type_embeddings.weight")?.row(0).to_vec(),
            norm: weights.norm("embeddings")?,
            encoder,
        })
    }

    pub fn embedding(&self, piece: u32) -> &[f32] {
        self.words.row(piece as usize)
    }

    /// The mean output for each text, given the pieces of texts of one length, end to end.
    pub fn read<'a>(&self, pieces: impl Iterator<Item = &'a u32>, length: usize) -> Vec<f32> {
        let mut values = Vec::new();
        for (index, &piece) in pieces.enumerate() {
            let (word, position) = (self.embedding(piece), self.positions.row(index % length));
            values.extend(
                (0..WIDTH).map(|column| word[column] + position[column] + self.segment[column]),
            );
        }
        let shape = [values.len() / (length * WIDTH), length, WIDTH];
        let embedded =
            self.norm.forward(Tensor::<3>::from_data(TensorData::new(values, shape), &device()));
        let states = self.encoder.forward(TransformerEncoderInput::new(embedded));
        Matrix::from_tensor(states.mean_dim(1).squeeze_dim(1)).values
    }
}
