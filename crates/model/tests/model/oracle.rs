//! The fused network, live and in batches, against the one made of stock layers.

use std::sync::Arc;

use burn::module::{Module, ModuleVisitor, Param};
use burn::tensor::{Device, Gradients, Tensor};
use turnlight_model::{
    Batch, Config, Han, Message, Model, Outputs, Preset, Said, Scorer, device, sigmoid,
};

use crate::stock::{Stock, values};
use crate::support::{
    REPLY, assert_close, config, exchanges, numbers, random, random_chat, random_model, trace,
};

/// Each preset, at widths that end part-way through a vector in different ways, and version 1's default.
fn models() -> impl Iterator<Item = Model> {
    let presets = Preset::ALL.into_iter().zip([34, 17, 16, 24, 44, 33, 21]);
    let one_sided = Config { two_sided: false, ..config(Preset::Default, 50) };
    presets.map(|(preset, hidden)| config(preset, hidden)).chain([one_sided]).map(random_model)
}

fn messages(model: &Model, chat: &[String]) -> Vec<Message> {
    let said = Said::in_turns(&exchanges(chat), model.parts().config());
    said.iter().map(|said| model.parts().message(said)).collect()
}

/// Scores every chat after each of its messages, in one batch.
fn batched(model: &Model, han: &Han, chats: &[Vec<Message>], device: &Device) -> Outputs {
    let mut batch = Batch::default();
    chats.iter().for_each(|chat| batch.push(chat, &Vec::from_iter(0..chat.len())));
    let embeddings = model.parts().vocabulary().embeddings();
    let embedded = embeddings.vectors(batch.distinct_tokens()).into_tensor(device);
    batch.forward(han, embedded, embeddings, &mut |vectors, _| vectors)
}

#[test]
fn the_live_scorer_equals_stock_layers_run_from_scratch_after_each_message() {
    let (bundled, models) = (Model::bundled().unwrap(), Vec::from_iter(models()));
    for (seed, model) in (0..).zip(models.iter().chain([&models[0], &*bundled].repeat(3))) {
        let (stock, chat) = (Stock::new(model, device()), random_chat(&mut random(seed)));
        let messages = messages(model, &chat);
        let mut read = 0;
        for (turn, step) in
            messages.chunk_by(|_, next| next.is_reply).zip(trace(model, &chat).steps())
        {
            let risk_after = |index| stock.chat(model, &messages[..=index]).map(values)[0][0];
            let highest = (read..read + turn.len()).map(risk_after).fold(f32::MIN, f32::max);
            read += turn.len();
            let [_, logits, cause] = stock.chat(model, &messages[..read]).map(values);
            assert_close(&[step.risk], &[sigmoid(highest)], "risk");
            assert_close(&step.logits, &logits, "attention");
            for (&found, cause) in step.cause.iter().zip(cause.into_iter().map(sigmoid)) {
                // A two-sided network raises a cause to a risk that it has to account for.
                let is_raised = found > cause
                    && trace(model, &chat).steps().iter().any(|step| step.risk == found);
                assert!(
                    is_raised || (found - cause).abs() <= 1e-4,
                    "cause: {found} against {cause}"
                );
            }
        }
    }
}

#[test]
fn a_long_chat_scores_the_same_message_by_message_and_at_once() {
    for model in models().map(Arc::new) {
        let chat = (0..12).flat_map(|seed| random_chat(&mut random(seed))).collect::<Vec<_>>();
        let mut scorer = Scorer::new(model.clone()).unwrap();
        for text in &chat {
            match text.strip_prefix(REPLY) {
                Some(reply) => scorer.reply(reply).unwrap(),
                None => scorer.push(text).unwrap(),
            }
        }
        assert_close(&numbers(scorer.trace()), &numbers(&trace(&model, &chat)), "scores");
    }
}

#[test]
fn a_batch_equals_stock_layers_run_on_one_chat_at_a_time() {
    for model in models() {
        let chats: Vec<_> =
            (0..8).map(|seed| messages(&model, &random_chat(&mut random(seed)))).collect();
        let Outputs { scores, attention, cause, .. } =
            batched(&model, model.parts().han(), &chats, &device());
        let stock = Stock::new(&model, device());
        let moments = chats.iter().flat_map(|chat| (1..=chat.len()).map(|count| &chat[..count]));
        let alone: Vec<_> =
            moments.map(|messages| stock.chat(&model, messages).map(values)).collect();
        for (head, found) in [Some(scores), attention, cause].map(values).iter().enumerate() {
            assert_close(
                found,
                &Vec::from_iter(alone.iter().flat_map(|heads| heads[head].clone())),
                "batch",
            );
        }
    }
}

#[test]
fn every_gradient_equals_that_of_stock_layers() {
    struct Collect(Gradients, Vec<Vec<f32>>);
    impl ModuleVisitor for Collect {
        fn visit_float<const D: usize>(&mut self, parameter: &Param<Tensor<D>>) {
            self.1.push(parameter.val().grad(&self.0).unwrap().into_data().try_into_vec().unwrap());
        }
    }
    let loss = |outputs: Vec<Tensor<2>>| {
        outputs.into_iter().map(|output| output.sin().sum()).reduce(|a, b| a + b).unwrap() / 20.0
    };

    for model in models() {
        // More messages than the kernel advances at once.
        let chats: Vec<_> =
            (3..10).map(|seed| messages(&model, &random_chat(&mut random(seed)))).collect();
        assert!(chats.concat().len() > 16);
        let han = model.parts().han().clone().train();
        let Outputs { scores, attention, cause, content, signals, meanings, .. } =
            batched(&model, &han, &chats, &device().autodiff());
        let outputs = [Some(scores), attention, cause, content, signals, meanings]
            .into_iter()
            .flatten()
            .collect();
        let mut fused = Collect(loss(outputs).backward(), Vec::new());
        han.visit(&mut fused);

        let stock = Stock::new(&model, device().autodiff());
        let mut outputs = Vec::new();
        for chat in &chats {
            for (index, message) in chat.iter().enumerate() {
                outputs.extend(stock.chat(&model, &chat[..=index]).into_iter().flatten());
                outputs.extend(stock.message(&model, message));
            }
        }
        let expected = loss(outputs).backward();
        let mut found = fused.1.into_iter();
        model.parts().han().clone().map_weights(|name, _| {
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
