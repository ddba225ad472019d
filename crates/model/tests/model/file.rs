use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use rand::RngExt;
use turnlight_chat::Reason;
use turnlight_model::{Model, ModelError};

use crate::support::{assert_close, numbers, random, trace};

/// Stored models must open in every later release, so these files are never rewritten.
const CHATS_V1: &[u8] = include_bytes!("../fixtures/chats-v1.safetensors");
const DOCUMENTS_V1: &[u8] = include_bytes!("../fixtures/documents-v1.safetensors");
const BUNDLED_V1: &[u8] = include_bytes!("../fixtures/bundled-v1.safetensors");
const CHATS_V2: &[u8] = include_bytes!("../fixtures/chats-v2.safetensors");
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
fn the_model_that_shipped_as_version_1_scores_as_it_did() {
    let model = Model::from_bytes(BUNDLED_V1).unwrap();
    let chat = [
        "Where is my BAG?? https://x.example 7741",
        "> Sorry?",
        "where is my bag",
        "😤😤",
        "let me talk to a human",
    ];
    let analysis = trace(&model, &chat).analysis(&model.info().thresholds);
    let found = [analysis.risk, analysis.attention, analysis.cause].concat();
    let expected = [
        0.00256, 0.00436, 0.00734, 0.99978, 0.05075, 0.04649, 0.04772, 0.85503, 0.00050, 0.00103,
        0.00068, 0.99995,
    ];
    assert_close(&Vec::from_iter(found.into_iter().map(|value| value as f32)), &expected, "chat");
    assert_eq!((analysis.reason, analysis.unreadable), (Some(Reason::Human), vec![3]));
}

#[test]
fn a_version_2_file_scores_as_it_did_when_written() {
    let chat = [
        "where is my BAG 7741",
        "> Sorry? www.example.com",
        "my bag\nhuman",
        "gdzie jest moja paczka",
    ];
    let trace = trace(&Model::from_bytes(CHATS_V2).unwrap(), &chat);
    let last = &trace.steps()[2];
    assert_close(
        &[&[trace.steps()[0].risk, last.risk][..], &last.logits, &last.cause].concat(),
        &[0.44415, 0.27213, 0.70561, 0.43866, 0.60013, 0.52770, 0.55214, 0.47081],
        "chat",
    );
    assert_eq!(
        Vec::from_iter(trace.steps().iter().map(|step| step.reading.unreadable)),
        [false, false, true]
    );
}

#[test]
fn each_file_reports_its_own_version_and_is_written_as_the_newest() {
    for (bytes, version) in [(CHATS_V1, 1), (DOCUMENTS_V1, 1), (CHATS_V2, 2)] {
        let model = Model::from_bytes(bytes).unwrap();
        let written = Model::from_bytes(&model.parts().to_bytes()).unwrap();
        assert_eq!([model.info().format_version, written.info().format_version], [version, 2]);
        assert_eq!(
            (written.trace(CHAT), written.classify(CHAT[0])),
            (model.trace(CHAT), model.classify(CHAT[0]))
        );
    }
    assert!(Model::from_bytes(CHATS_V2).unwrap().parts().to_bytes() == CHATS_V2);
}

#[test]
fn any_change_to_the_contents_of_a_version_2_file_is_noticed() {
    let random = &mut random(3);
    let header_end = 8 + u64::from_le_bytes(CHATS_V2[..8].try_into().unwrap()) as usize;
    let threshold = CHATS_V2.windows(3).position(|window| window == b"0.5").unwrap() + 2;
    for at in (0..100).map(|_| random.random_range(header_end..CHATS_V2.len())).chain([threshold]) {
        let mut bytes = CHATS_V2.to_vec();
        bytes[at] ^= 1;
        assert!(
            Model::from_bytes(&bytes).unwrap_err().to_string().contains("checksum"),
            "byte {at}"
        );
    }
}

#[test]
fn a_version_1_file_with_a_hole_in_it_is_refused() {
    let mut bytes = BUNDLED_V1.to_vec();
    bytes[500_000..700_000].fill(0);
    assert!(Model::from_bytes(&bytes).unwrap_err().to_string().contains("it is blank at byte"));
}

#[test]
fn the_bundled_model_is_small_enough_to_download() {
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(&Model::bundled().unwrap().parts().to_bytes()).unwrap();
    assert!(packed.finish().unwrap().len() < 2_700_000);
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
            replaced("format_version\\\":1", "format_version\\\":3"),
            "version 3, from a newer Turnlight",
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
        let mut bytes = [CHATS_V1, DOCUMENTS_V1, CHATS_V2][round % 3].to_vec();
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
