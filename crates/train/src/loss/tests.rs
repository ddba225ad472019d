use burn::module::{Module, ModuleVisitor, Param};
use burn::tensor::{Device, Gradients};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use turnlight_chat::{Chat, Reason, Role, Signal, Turn};
use turnlight_model::{
    Batch, Config, Documents, Han, MEANING_DIM, Message, Model, Parts, Preset, Task, device,
};

use super::*;
use crate::example::Example;
use crate::lesson::Lesson;
use crate::targets;

fn random_parts(preset: Preset, task: Task, random: &mut Pcg64Mcg) -> Parts {
    let vocabulary = Model::bundled().unwrap().parts().vocabulary().clone();
    let config = Config::new(preset, task, vocabulary.embeddings().width(), 16);
    let fill =
        |_: &str, weights: &mut Matrix| weights.values.fill_with(|| random.random_range(-0.2..0.2));
    Parts::new(config, vocabulary, &device(), fill).unwrap()
}

/// A chat for each way of being labelled.
fn chats(parts: &Parts) -> Vec<Example> {
    let turns = [
        (
            Role::Customer,
            "My parcel has not come, and it was due today. Where is it?",
            Signal::Need,
        ),
        (Role::Bot, "Sorry, I did not get that.", Signal::Fail),
        (Role::Customer, "This is really no use at all to me. Get me a person!", Signal::Human),
    ]
    .map(|(role, text, signal)| Turn { signals: Some(vec![signal]), ..Turn::new(role, text) });
    let labels = [
        (Some(true), Some(2), Some(vec![2]), Some(Reason::Human)),
        (Some(true), None, None, Some(Reason::Stuck)),
        (Some(false), None, Some(vec![]), None),
        (None, None, Some(vec![1]), None),
    ];
    let example = |(escalate, escalate_at, causes, reason)| {
        let chat = Chat {
            turns: turns.to_vec(),
            escalate,
            escalate_at,
            causes,
            reason,
            ..Chat::default()
        };
        let mut lesson = Lesson::from(chat);
        lesson.notes[0].meaning =
            Some(vec![(MEANING_DIM as f32).sqrt().recip(); MEANING_DIM].into());
        lesson.notes[2].content = Some(0..20);
        Example::from_lesson(&lesson, parts, true)
    };
    labels.map(example).into()
}

fn run(parts: &Parts, han: &Han, examples: &[Example], device: &Device) -> Outputs {
    let mut batch = Batch::default();
    examples.iter().for_each(|example| batch.push(&example.messages, &example.moments));
    let embeddings = parts.vocabulary().embeddings();
    let embedded = embeddings.vectors(batch.distinct_tokens()).into_tensor(device);
    batch.forward(han, embedded, embeddings, &mut |vectors, _| vectors)
}

fn cases() -> [(Parts, Vec<Example>); 2] {
    let random = &mut Pcg64Mcg::seed_from_u64(1);
    let on_chats = random_parts(Preset::Default, Task::Chats, random);
    let classes = ["a", "b", "c"].map(String::from).into();
    let on_documents = random_parts(
        Preset::Eeap2,
        Task::Documents(Documents { classes, token_budget: 9 }),
        random,
    );
    let sentences = vec![Message::whole(vec![5, 900, 7]), Message::whole(vec![40])];
    let (chats, documents) = (chats(&on_chats), vec![Example::whole(sentences, Some(2))]);
    [(on_chats, chats), (on_documents, documents)]
}

#[test]
fn each_slope_is_the_rate_at_which_the_loss_changes() {
    const STEP: f32 = 0.01;
    let mut heads_with_a_slope = [false; HEADS];
    for (parts, examples) in cases() {
        let values = Values::of(&run(&parts, parts.han(), &examples, &device()));
        let loss = targets::loss(&examples, &values, &parts);
        let (_, slopes) = loss.evaluate(&values);
        for (head, slopes) in slopes.0.iter().enumerate() {
            for (cell, &slope) in slopes.iter().enumerate() {
                let moved_by = |step| {
                    let mut moved = values.clone();
                    moved.0[head][cell] += step;
                    loss.evaluate(&moved).0
                };
                let measured = (moved_by(STEP) - moved_by(-STEP)) as f32 / (2.0 * STEP);
                assert!(
                    (measured - slope).abs() < 1e-3,
                    "head {head}, cell {cell}: {measured} against {slope}"
                );
                heads_with_a_slope[head] |= slope.abs() > 0.003;
            }
        }
    }
    assert_eq!(heads_with_a_slope, [true; HEADS]);
}

#[test]
fn a_small_step_down_the_gradient_of_the_weights_lowers_the_loss_as_predicted() {
    struct Collect(Gradients, Vec<Vec<f32>>);
    impl ModuleVisitor for Collect {
        fn visit_float<const D: usize>(&mut self, parameter: &Param<Tensor<D>>) {
            self.1.push(parameter.val().grad(&self.0).unwrap().into_data().try_into_vec().unwrap());
        }
    }
    for (parts, examples) in cases() {
        let han = parts.han().clone().train();
        let outputs = run(&parts, &han, &examples, &device().autodiff());
        let values = Values::of(&outputs);
        let loss = targets::loss(&examples, &values, &parts);
        let mut gradients =
            Collect(with_gradient(&outputs, loss.evaluate(&values).1).backward(), Vec::new());
        han.visit(&mut gradients);

        let length = gradients.1.concat().iter().map(|slope| slope * slope).sum::<f32>().sqrt();
        let moved_by = |step: f32| {
            let mut slopes = gradients.1.iter();
            let moved = parts.han().clone().map_weights(|_, weights| {
                for (weight, slope) in weights.values.iter_mut().zip(slopes.next().unwrap()) {
                    *weight += step * slope / length;
                }
            });
            loss.evaluate(&Values::of(&run(&parts, &moved, &examples, &device()))).0
        };
        // Repetition features follow the weights too, but by design pass no gradient back.
        let measured = (moved_by(0.01) - moved_by(-0.01)) as f32 / 0.02;
        assert!((measured / length - 1.0).abs() < 0.05, "{measured} against {length}");
    }
}
