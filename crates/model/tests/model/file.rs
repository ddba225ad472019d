use rand::RngExt;
use turnlight_model::{Model, ModelError};

use crate::support::{assert_close, numbers, random};

/// Stored models must open in every later release, so these files are never rewritten.
const CHATS_V1: &[u8] = include_bytes!("../fixtures/chats-v1.safetensors");
const DOCUMENTS_V1: &[u8] = include_bytes!("../fixtures/documents-v1.safetensors");
const CHAT: [&str; 3] = ["where is my bag", "my bag", "human"];

fn replaced(from: &str, to: &str) -> Vec<u8> {
    let at = CHATS_V1.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    [&CHATS_V1[..at], to.as_bytes(), &CHATS_V1[at + from.len()..]].concat()
}

#[test]
fn version_1_files_score_as_they_did_when_written() {
    let trace = Model::from_bytes(CHATS_V1).unwrap().trace(CHAT).unwrap();
    let last = &trace.steps()[2];
    assert_close(
        &[&[last.risk][..], &last.logits, &last.cause].concat(),
        &[0.37387, 0.22323, -0.72940, 0.04582, 0.43426, 0.33697, 0.46361],
        "chat",
    );
    let document =
        Model::from_bytes(DOCUMENTS_V1).unwrap().classify("Where is my bag. Human!").unwrap();
    assert_close(
        &Vec::from_iter(document.probabilities.iter().map(|&share| share as f32)),
        &[0.39657, 0.23966, 0.36377],
        "document",
    );
}

#[test]
fn a_model_is_written_back_byte_for_byte() {
    for bytes in [CHATS_V1, DOCUMENTS_V1] {
        assert!(Model::from_bytes(bytes).unwrap().parts().to_bytes() == bytes);
    }
}

#[test]
fn each_kind_of_broken_file_is_named() {
    let mut not_a_number = CHATS_V1.to_vec();
    let header_end = 8 + u64::from_le_bytes(CHATS_V1[..8].try_into().unwrap()) as usize;
    not_a_number[header_end..][..2].fill(0xff);
    let cases = [
        (Vec::new(), "is empty"),
        (b"\n<!DOCTYPE html><title>404</title>".to_vec(), "an HTML page"),
        (CHATS_V1[..CHATS_V1.len() - 1].to_vec(), "truncated"),
        (CHATS_V1[..100].to_vec(), "truncated"),
        (replaced("\"turnlight\"", "\"otherwise\""), "not a Turnlight model"),
        (
            replaced("format_version\\\":1", "format_version\\\":2"),
            "version 2, from a newer Turnlight",
        ),
        (replaced("hidden_dim\\\":16", "hidden_dim\\\":17"), "should be F16"),
        (replaced("hidden_dim\\\":16", "hidden_dim\\\": 0"), "the hidden width must be"),
        (replaced("output.bias", "output.bais"), "output.bias"),
        (not_a_number, "not a finite number"),
    ];
    for (bytes, cause) in cases {
        let error = Model::from_bytes(&bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error:?} does not say {cause:?}");
    }
}

#[test]
fn a_mutated_file_is_refused_or_scores_finitely() {
    let (random, mut outcomes) = (&mut random(7), [0, 0]);
    for round in 0..1500 {
        let mut bytes = [CHATS_V1, DOCUMENTS_V1][round % 2].to_vec();
        for _ in 0..random.random_range(1..4) {
            let reach = if random.random_bool(0.6) { 3000 } else { bytes.len() };
            let at = random.random_range(0..reach);
            bytes[at] = if bytes[at].is_ascii_digit() {
                random.random_range(b'0'..=b'9')
            } else {
                random.random()
            };
        }
        let opened: Result<Model, ModelError> = Model::from_bytes(&bytes);
        outcomes[usize::from(opened.is_ok())] += 1;
        match opened.map(|model| (model.trace(CHAT), model.classify(CHAT[0]))) {
            Ok((Ok(trace), _)) => assert!(numbers(&trace).iter().all(|number| number.is_finite())),
            Ok((_, document)) => {
                assert!(document.unwrap().probabilities.iter().all(|share| share.is_finite()))
            }
            Err(_) => {}
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
