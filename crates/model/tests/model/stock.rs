//! The same network written with Burn's stock layers, one unpadded sequence at a time.

use std::collections::BTreeMap;

use burn::module::Param;
use burn::nn::{Linear, LstmConfig};
use burn::tensor::activation::{sigmoid, softmax};
use burn::tensor::{Device, Tensor};
use turnlight_model::{Config, Embeddings, Matrix, Message, Model, Preset, ranges};

pub struct Stock {
    config: Config,
    weights: BTreeMap<String, Tensor<2>>,
    device: Device,
}

impl Stock {
    pub fn new(model: &Model, device: Device) -> Self {
        let mut weights = BTreeMap::new();
        model.parts().han().clone().map_weights(|name, values| {
            weights.insert(
                name.to_owned(),
                values.clone().into_tensor(&device).set_require_grad(device.is_autodiff()),
            );
        });
        Self { config: model.parts().config().clone(), weights, device }
    }

    pub fn get(&self, name: &str) -> Tensor<2> {
        self.weights[name].clone()
    }

    fn dense(&self, name: &str, input: Tensor<2>) -> Tensor<2> {
        input.matmul(self.get(&format!("{name}.weight"))) + self.get(&format!("{name}.bias"))
    }

    fn lstm(
        &self,
        name: &str,
        mut input: Tensor<2>,
        reverse: bool,
        look_ahead: Option<Tensor<2>>,
    ) -> Tensor<2> {
        let [mut weight, bias, recurrent] = ["gates.weight", "gates.bias", "recurrent"]
            .map(|part| self.get(&format!("{name}.{part}")));
        if let Some(features) = look_ahead {
            (input, weight) = (
                Tensor::cat(vec![input, features], 1),
                Tensor::cat(vec![weight, self.get("look_ahead")], 0),
            );
        }
        let hidden = recurrent.dims()[0];
        let mut lstm = LstmConfig::new(weight.dims()[0], hidden, true)
            .with_reverse(reverse)
            .init(&self.device);
        let gates = [
            &mut lstm.input_gate,
            lstm.forget_gate.as_mut().unwrap(),
            &mut lstm.cell_gate,
            &mut lstm.output_gate,
        ];
        for (index, gate) in gates.into_iter().enumerate() {
            let columns = |tensor: &Tensor<2>| tensor.clone().narrow(1, index * hidden, hidden);
            let linear = |weight, bias: Option<Tensor<2>>| Linear {
                weight: Param::initialized(Default::default(), columns(weight)),
                bias: bias.map(|bias| Param::initialized(Default::default(), bias.squeeze_dim(0))),
            };
            gate.input_transform = linear(&weight, Some(columns(&bias)));
            gate.hidden_transform = linear(&recurrent, None);
        }
        lstm.forward(input.unsqueeze(), None).0.squeeze_dim(0)
    }

    /// The sequence's vector, its states and its attention logits.
    fn level(
        &self,
        name: &str,
        input: Tensor<2>,
        look_ahead: Option<Tensor<2>>,
    ) -> (Tensor<2>, Tensor<2>, Option<Tensor<2>>) {
        if self.config.preset == Preset::Ep {
            return (input.clone().mean_dim(0), input, None);
        }
        let forward = self.lstm(&format!("{name}.encoder.forward"), input.clone(), false, None);
        let backward = self.lstm(&format!("{name}.encoder.backward"), input, true, look_ahead);
        let states = Tensor::cat(vec![forward.clone(), backward.clone()], 1);
        if self.config.preset == Preset::Eep {
            let last = forward.dims()[0] - 1;
            return (
                Tensor::cat(vec![forward.narrow(0, last, 1), backward.narrow(0, 0, 1)], 1),
                states,
                None,
            );
        }
        let part = |part: &str| self.get(&format!("{name}.attention.{part}"));
        let keys =
            states.clone().matmul(Tensor::cat(vec![part("forward.weight"), part("backward")], 0))
                + part("forward.bias");
        let logits = match self.config.preset {
            Preset::Eeap1 => keys.tanh(),
            Preset::Eeap3 => (keys + states.clone().max_dim(0).matmul(part("peak"))).tanh(),
            _ => keys.tanh().matmul(part("context")),
        };
        (softmax(logits.clone(), 0).transpose().matmul(states.clone()), states, Some(logits))
    }

    fn read(&self, embeddings: &Embeddings, message: &Message) -> Read {
        let (mut vectors, mut states, mut logits) = (Vec::new(), Vec::new(), Vec::new());
        for tokens in ranges(&message.sentences) {
            let embedded = embeddings.vectors(&message.ids[tokens]).into_tensor(&self.device);
            let sentence = self.level("words", embedded, None);
            vectors.push(sentence.0);
            states.push(sentence.1);
            logits.extend(sentence.2);
        }
        let vectors = Tensor::cat(vectors, 0);
        if !self.config.two_sided {
            return Read::new(embeddings, message, vectors, &vec![1.0; message.ids.len()]);
        }
        let states = Tensor::cat(states, 0);
        let vector = softmax(Tensor::cat(logits, 0), 0).transpose().matmul(states.clone());
        let content = self.dense("messages.content", states);
        let relevance = values(Some(sigmoid(content.clone())));
        let signals = self.dense("messages.signals", vectors);
        let meaning = self.dense("messages.meaning", vector.clone());
        let mut read = Read::new(embeddings, message, vector, &relevance);
        read.directions.push(values(Some(meaning.clone())));
        read.signals = values(Some(sigmoid(signals.clone()).max_dim(0)));
        read.outputs = vec![content, signals, meaning];
        read
    }

    /// The signals and the meaning of a message.
    pub fn message(&self, model: &Model, message: &Message) -> Vec<Tensor<2>> {
        self.read(model.parts().vocabulary().embeddings(), message).outputs
    }

    /// The scores, attention logits and cause logits after the last of these messages.
    pub fn chat(&self, model: &Model, messages: &[Message]) -> [Option<Tensor<2>>; 3] {
        let mut turns: Vec<(Read, Option<Read>)> = Vec::new();
        for message in messages {
            let read = self.read(model.parts().vocabulary().embeddings(), message);
            match turns.last_mut() {
                Some(last) if message.is_reply => last.1 = Some(read),
                _ => turns.push((read, None)),
            }
        }
        let row =
            |values: Vec<f32>| Matrix { columns: values.len(), values }.into_tensor(&self.device);
        let (mut inputs, mut look_ahead) = (Vec::new(), Vec::new());
        for (index, (customer, reply)) in turns.iter().enumerate() {
            let mut input = vec![customer.vector.clone()];
            if self.config.two_sided {
                input.push(
                    reply
                        .as_ref()
                        .map_or_else(|| customer.vector.zeros_like(), |reply| reply.vector.clone()),
                );
            }
            if self.config.repetition_features {
                input.push(row(look_back(&turns[..=index])));
                look_ahead
                    .push(row(customer.closest(turns[index + 1..].iter().map(|turn| &turn.0))));
            }
            inputs.push(Tensor::cat(input, 1));
        }
        let look_ahead = self.config.repetition_features.then(|| Tensor::cat(look_ahead, 0));
        let (mut vector, states, logits) = self.level("turns", Tensor::cat(inputs, 0), look_ahead);
        if self.config.two_sided {
            let last = states.clone().narrow(0, turns.len() - 1, 1);
            vector = Tensor::cat(vec![vector, last, row(look_back(&turns))], 1);
        }
        if self.config.hidden_layer {
            vector = self.dense("hidden", vector).tanh();
        }
        [
            Some(self.dense("output", vector)),
            logits,
            self.config.cause_head.then(|| self.dense("cause", states)),
        ]
    }
}

pub fn values(tensor: Option<Tensor<2>>) -> Vec<f32> {
    tensor.map_or_else(Vec::new, |tensor| Matrix::from_tensor(tensor).values)
}

/// A message, and what its features are made from, straight from their definition.
struct Read {
    vector: Tensor<2>,
    outputs: Vec<Tensor<2>>,
    directions: Vec<Vec<f32>>,
    information: f32,
    signals: Vec<f32>,
}

impl Read {
    fn new(
        embeddings: &Embeddings,
        message: &Message,
        vector: Tensor<2>,
        relevance: &[f32],
    ) -> Self {
        let (mut mean, mut wording, mut information) =
            (vec![0.0; embeddings.width()], vec![0.0; 251], 0.0);
        for (&token, relevance) in message.ids.iter().zip(relevance) {
            let weight = embeddings.idf()[token as usize] * relevance;
            mean.iter_mut()
                .zip(embeddings.vectors(&[token]).values)
                .for_each(|(sum, value)| *sum += weight * value);
            wording[token as usize % 251] += weight * [1.0, -1.0][token as usize / 251 % 2];
            information += weight;
        }
        Self {
            vector,
            outputs: Vec::new(),
            directions: vec![mean, wording],
            information,
            signals: Vec::new(),
        }
    }

    fn cosine(&self, other: &Self, kind: usize) -> f32 {
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let (a, b) = (&self.directions[kind], &other.directions[kind]);
        dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(1e-12)
    }

    fn closest<'a>(&self, others: impl Iterator<Item = &'a Self> + Clone) -> Vec<f32> {
        let two_highest = |kind| {
            let mut cosines: Vec<f32> =
                others.clone().map(|other| self.cosine(other, kind)).chain([0.0; 2]).collect();
            cosines.sort_by(|a, b| b.total_cmp(a));
            [4.0 * cosines[0], 4.0 * cosines[1]]
        };
        (0..self.directions.len()).flat_map(two_highest).collect()
    }

    fn features<'a>(
        &self,
        earlier: impl Iterator<Item = &'a Self> + Clone,
        before: Option<&Self>,
        last: f32,
    ) -> Vec<f32> {
        let mut features = self.closest(earlier);
        features.push(self.information.ln_1p() - 2.0);
        if !self.signals.is_empty() {
            features.extend(
                (0..3).map(|kind| before.map_or(0.0, |before| 4.0 * self.cosine(before, kind))),
            );
            features.extend(self.signals.iter().map(|signal| 4.0 * signal).chain([last]));
        }
        features
    }
}

fn look_back(turns: &[(Read, Option<Read>)]) -> Vec<f32> {
    let ((customer, reply), earlier) = turns.split_last().unwrap();
    let before = earlier.last().map(|(customer, reply)| reply.as_ref().unwrap_or(customer));
    let mut features =
        customer.features(earlier.iter().map(|turn| &turn.0), before, (turns.len() as f32).ln());
    match reply {
        Some(reply) => features.extend(reply.features(
            earlier.iter().flat_map(|turn| &turn.1),
            Some(customer),
            1.0,
        )),
        None if customer.signals.is_empty() => {}
        None => features.resize(2 * features.len(), 0.0),
    }
    features
}
