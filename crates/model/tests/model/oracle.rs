//! The same network written with Burn's stock layers, one unpadded sequence at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use burn::module::Param;
use burn::nn::{Linear, LstmConfig};
use burn::tensor::activation::softmax;
use burn::tensor::{Device, Tensor};
use turnlight_model::{Batch, Han, Matrix, Model, Preset, Scorer, device, sigmoid};

use crate::support::{assert_close, numbers, random, random_chat, random_model, trace};

struct Stock {
    preset: Preset,
    weights: BTreeMap<String, Tensor<2>>,
    device: Device,
}

impl Stock {
    fn new(model: &Model, device: Device) -> Self {
        let mut weights = BTreeMap::new();
        model.parts().han.clone().map_weights(|name, values| {
            weights.insert(
                name.to_owned(),
                values.clone().into_tensor(&device).set_require_grad(device.is_autodiff()),
            );
        });
        Self { preset: model.parts().config.preset, weights, device }
    }

    fn get(&self, name: &str) -> Tensor<2> {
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
        if self.preset == Preset::Ep {
            return (input.clone().mean_dim(0), input, None);
        }
        let forward = self.lstm(&format!("{name}.encoder.forward"), input.clone(), false, None);
        let backward = self.lstm(&format!("{name}.encoder.backward"), input, true, look_ahead);
        let states = Tensor::cat(vec![forward.clone(), backward.clone()], 1);
        if self.preset == Preset::Eep {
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
        let logits = match self.preset {
            Preset::Eeap1 => keys.tanh(),
            Preset::Eeap3 => (keys + states.clone().max_dim(0).matmul(part("peak"))).tanh(),
            _ => keys.tanh().matmul(part("context")),
        };
        (softmax(logits.clone(), 0).transpose().matmul(states.clone()), states, Some(logits))
    }

    /// The scores, attention logits and cause logits of a whole chat.
    fn chat(&self, model: &Model, turns: &[Vec<u32>]) -> [Option<Tensor<2>>; 3] {
        let embed =
            |tokens: &Vec<u32>| model.parts().embeddings.vectors(tokens).into_tensor(&self.device);
        let mut vectors = Tensor::cat(
            turns.iter().map(|tokens| self.level("words", embed(tokens), None).0).collect(),
            0,
        );
        let mut look_ahead = None;
        if self.preset.has_additions() {
            let [back, ahead] =
                repetition(model, turns).map(|features| features.into_tensor(&self.device));
            (vectors, look_ahead) = (Tensor::cat(vec![vectors, back], 1), Some(ahead));
        }
        let (mut vector, states, logits) = self.level("turns", vectors, look_ahead);
        if self.weights.contains_key("hidden.weight") {
            vector = self.dense("hidden", vector).tanh();
        }
        [
            Some(self.dense("output", vector)),
            logits,
            self.preset.has_additions().then(|| self.dense("cause", states)),
        ]
    }
}

/// The repetition features, straight from their definition.
fn repetition(model: &Model, turns: &[Vec<u32>]) -> [Matrix; 2] {
    let embeddings = &model.parts().embeddings;
    let idf = |token: &u32| embeddings.idf()[*token as usize];
    let meaning = |tokens: &Vec<u32>| -> Vec<f32> {
        let vectors = embeddings.vectors(tokens);
        (0..vectors.columns)
            .map(|column| {
                tokens
                    .iter()
                    .enumerate()
                    .map(|(row, token)| idf(token) * vectors.row(row)[column])
                    .sum()
            })
            .collect()
    };
    let wording = |tokens: &Vec<u32>| -> Vec<f32> {
        let signed = |token: &u32| idf(token) * [1.0, -1.0][*token as usize / 251 % 2];
        (0..251)
            .map(|slot| tokens.iter().filter(|&token| token % 251 == slot).map(signed).sum())
            .collect()
    };
    let kinds: [Vec<_>; 2] =
        [turns.iter().map(meaning).collect(), turns.iter().map(wording).collect()];
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let closest = |turn: &[f32], others: &[Vec<f32>]| {
        let cosine = |other: &Vec<f32>| {
            dot(turn, other) / (dot(turn, turn) * dot(other, other)).sqrt().max(1e-12)
        };
        let mut cosines: Vec<f32> = others.iter().map(cosine).chain([0.0; 2]).collect();
        cosines.sort_by(|a, b| b.total_cmp(a));
        [4.0 * cosines[0], 4.0 * cosines[1]]
    };
    let (mut back, mut ahead) = (Matrix::zeros(0, 5), Matrix::zeros(0, 4));
    for (index, tokens) in turns.iter().enumerate() {
        for vectors in &kinds {
            back.values.extend(closest(&vectors[index], &vectors[..index]));
            ahead.values.extend(closest(&vectors[index], &vectors[index + 1..]));
        }
        back.values.push(tokens.iter().map(idf).sum::<f32>().ln_1p() - 2.0);
    }
    [back, ahead]
}

fn tokens(model: &Model, chat: &[String]) -> Vec<Vec<u32>> {
    chat.iter().map(|text| model.parts().tokenizer.tokenize(text).ids).collect()
}

fn values(tensor: Option<Tensor<2>>) -> Vec<f32> {
    tensor.map_or_else(Vec::new, |tensor| Matrix::from_tensor(tensor).values)
}

/// Scores every prefix of every chat in one batch.
fn batched(
    model: &Model,
    han: &Han,
    chats: &[Vec<String>],
    device: &Device,
) -> [Option<Tensor<2>>; 3] {
    let mut batch = Batch::new(Some(&model.parts().embeddings));
    chats.iter().for_each(|chat| batch.push(&tokens(model, chat), &Vec::from_iter(1..=chat.len())));
    let embedded = model.parts().embeddings.vectors(batch.distinct_tokens()).into_tensor(device);
    let prediction = han.forward(&batch, embedded, &mut |vectors| vectors);
    [Some(prediction.scores), prediction.attention, prediction.cause]
}

/// Each preset, at widths that end part-way through a vector in different ways.
fn models() -> impl Iterator<Item = Model> {
    Preset::ALL
        .into_iter()
        .zip([50, 17, 16, 24, 44, 33, 21])
        .map(|(preset, hidden)| random_model(preset, hidden))
}

#[test]
fn the_live_scorer_equals_stock_layers_run_from_scratch_on_each_prefix() {
    let (bundled, models) = (Model::bundled().unwrap(), Vec::from_iter(models()));
    for (seed, model) in (0..).zip(models.iter().chain([&*bundled; 5])) {
        let (stock, chat) = (Stock::new(model, device()), random_chat(&mut random(seed)));
        for (turns, step) in (1..).zip(trace(model, &chat).steps()) {
            let [scores, logits, cause] =
                stock.chat(model, &tokens(model, &chat[..turns])).map(values);
            assert_close(&[step.risk], &[sigmoid(scores[0])], "risk");
            assert_close(&step.logits, &logits, "attention");
            assert_close(&step.cause, &Vec::from_iter(cause.into_iter().map(sigmoid)), "cause");
        }
    }
}

#[test]
fn a_long_chat_scores_the_same_turn_by_turn_and_at_once() {
    for model in models().map(Arc::new) {
        let chat = (0..12).flat_map(|seed| random_chat(&mut random(seed))).collect::<Vec<_>>();
        let mut scorer = Scorer::new(model.clone()).unwrap();
        chat.iter().for_each(|text| scorer.push(text).unwrap());
        assert_close(&numbers(scorer.trace()), &numbers(&trace(&model, &chat)), "scores");
    }
}

#[test]
fn a_chat_scores_the_same_alone_and_in_a_batch() {
    for model in models() {
        let chats: Vec<_> = (0..40).map(|seed| random_chat(&mut random(seed))).collect();
        let [scores, logits, cause] =
            batched(&model, &model.parts().han, &chats, &device()).map(values);
        let alone: Vec<_> =
            chats.iter().flat_map(|chat| trace(&model, chat).steps().to_vec()).collect();
        let risks = scores.into_iter().step_by(model.parts().config.outputs()).map(sigmoid);
        assert_close(
            &Vec::from_iter(risks),
            &Vec::from_iter(alone.iter().map(|step| step.risk)),
            "risk",
        );
        assert_close(
            &logits,
            &Vec::from_iter(alone.iter().flat_map(|step| step.logits.clone())),
            "attention",
        );
        assert_close(
            &Vec::from_iter(cause.into_iter().map(sigmoid)),
            &Vec::from_iter(alone.iter().flat_map(|step| step.cause.clone())),
            "cause",
        );
    }
}

#[cfg(feature = "autodiff")]
#[test]
fn every_gradient_equals_that_of_stock_layers() {
    use burn::module::{Module, ModuleVisitor};
    use burn::tensor::Gradients;

    struct Collect(Gradients, Vec<Vec<f32>>);
    impl ModuleVisitor for Collect {
        fn visit_float<const D: usize>(&mut self, parameter: &Param<Tensor<D>>) {
            self.1.push(parameter.val().grad(&self.0).unwrap().into_data().try_into_vec().unwrap());
        }
    }
    let loss = |outputs: [Option<Tensor<2>>; 3]| {
        outputs.into_iter().flatten().map(|output| output.sin().sum()).reduce(|a, b| a + b).unwrap()
            / 20.0
    };

    for model in models() {
        // More turns than the kernel advances at once.
        let chats: Vec<_> = (3..8).map(|seed| random_chat(&mut random(seed))).collect();
        assert!(chats.concat().len() > 16);
        let han = model.parts().han.clone().train();
        let mut fused = Collect(
            loss(batched(&model, &han, &chats, &device().autodiff())).backward(),
            Vec::new(),
        );
        han.visit(&mut fused);

        let stock = Stock::new(&model, device().autodiff());
        let prefixes = chats
            .iter()
            .flat_map(|chat| (1..=chat.len()).map(|turns| tokens(&model, &chat[..turns])));
        let expected = prefixes
            .map(|prefix| loss(stock.chat(&model, &prefix)))
            .reduce(|a, b| a + b)
            .unwrap()
            .backward();
        let mut found = fused.1.into_iter();
        model.parts().han.clone().map_weights(|name, _| {
            let expected = values(stock.get(name).grad(&expected));
            // Small gradients are magnified, so that the tolerance cannot hide them.
            let largest =
                expected.iter().fold(0.0, |largest, gradient| gradient.abs().max(largest));
            assert!(largest > 1e-5, "{name} has no gradient to compare");
            let scaled = |gradients: Vec<f32>| {
                Vec::from_iter(gradients.iter().map(|gradient| gradient / largest.clamp(0.01, 1.0)))
            };
            assert_close(&scaled(found.next().unwrap()), &scaled(expected), name);
        });
    }
}
