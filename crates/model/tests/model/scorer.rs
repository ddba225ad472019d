use burn::tensor::Device;
use rand::RngExt;
use turnlight_analysis::Thresholds;
use turnlight_chat::{Exchange, MAX_TURN_CHARS, MAX_TURNS};
use turnlight_model::{Model, ScoreError, Scorer};

use crate::support::{exchanges, numbers, random, random_chat, trace};

fn scorer() -> Scorer {
    Scorer::new(Model::bundled().unwrap()).unwrap()
}

fn turns<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<Exchange<'a>> {
    texts.into_iter().map(Exchange::from).collect()
}

#[test]
fn any_run_of_edits_scores_as_the_final_chat_does_from_scratch() {
    let (mut random, mut scorer, mut chat) = (random(1), scorer(), Vec::new());
    for _ in 0..60 {
        chat.truncate(random.random_range(0..=chat.len()));
        chat.extend(random_chat(&mut random).into_iter().skip(1));
        scorer.sync(&exchanges(&chat)).unwrap();
        chat.push("one more".into());
        scorer.push("one more").unwrap();
        for reply in ["> Sorry?", "> Try again."].into_iter().take(random.random_range(0..3)) {
            chat.push(reply.into());
            scorer.sync(&exchanges(&chat)).unwrap();
        }
        assert_eq!(scorer.trace(), &trace(&Model::bundled().unwrap(), &chat));
    }
}

#[test]
#[expect(deprecated, reason = "Burn deprecates its ndarray backend")]
fn flex_equals_ndarray() {
    let bytes = Model::bundled().unwrap().parts().to_bytes();
    let [on_flex, on_ndarray] = [Device::flex(), Device::ndarray()]
        .map(|device| Model::from_bytes_on(&bytes, device).unwrap());
    for chat in (0..20).map(|seed| random_chat(&mut random(seed))) {
        crate::support::assert_close(
            &numbers(&trace(&on_flex, &chat)),
            &numbers(&trace(&on_ndarray, &chat)),
            "scores",
        );
    }
}

#[test]
fn the_limits_are_exact_and_a_refused_turn_changes_nothing() {
    let mut scorer = scorer();
    scorer.push(&"é".repeat(MAX_TURN_CHARS)).unwrap();
    assert_eq!(scorer.push(&"a".repeat(MAX_TURN_CHARS + 1)), Err(ScoreError::TurnTooLong(2)));
    assert_eq!(scorer.sync(&turns(["hi"; MAX_TURNS + 1])), Err(ScoreError::TooManyTurns));
    assert_eq!(scorer.analysis().risk.len(), 1);
    scorer.sync(&turns(["hi"; MAX_TURNS])).unwrap();
    assert_eq!(scorer.push("hi"), Err(ScoreError::TooManyTurns));
}

#[test]
fn the_end_of_a_very_long_turn_is_read() {
    let text = "my order number is on the receipt. ".repeat(2000) + "goodbye";
    let trace = trace(&Model::bundled().unwrap(), std::slice::from_ref(&text));
    assert_eq!(&text[trace.steps()[0].reading.words.last().unwrap().bytes.clone()], "goodbye");
}

#[test]
fn words_past_the_cache_score_as_cached_ones_do() {
    let bytes = Model::bundled().unwrap().parts().to_bytes();
    let [full, fresh] = [(); 2].map(|()| Model::from_bytes(&bytes).unwrap());
    let words: Vec<&str> = full.parts().vocabulary().tokenizer().vocabulary().split('\n').collect();
    let texts: Vec<String> = words.chunks(500).map(|words| words.join(" ")).collect();
    let last = &texts[texts.len() - 1..];
    trace(&full, &texts[..texts.len() - 1]);
    assert_eq!(trace(&full, last), trace(&fresh, last));
}

#[test]
fn a_greeting_and_a_blank_reply_change_nothing() {
    let mut scorer = scorer();
    scorer.reply("Hello, how can I help?").unwrap();
    scorer.push("where is my parcel").unwrap();
    scorer.reply(" ").unwrap();
    assert_eq!(scorer.trace(), &trace(&Model::bundled().unwrap(), &["where is my parcel"]));
}

#[test]
fn at_any_threshold_an_escalation_has_a_cause_at_or_before_its_turn() {
    let model = Model::bundled().unwrap();
    for seed in 0..200 {
        let random = &mut random(seed);
        let thresholds =
            Thresholds { risk: random.random_range(0.0..1.0), ..model.info().thresholds };
        let analysis = trace(&model, &random_chat(random)).analysis(&thresholds);
        if let Some(turn) = analysis.escalate_at {
            assert!(
                analysis.cause[..turn].iter().any(|&cause| cause >= thresholds.risk),
                "{analysis:?}"
            );
        }
    }
}

#[test]
fn the_risk_without_a_turn_is_that_of_the_shorter_chat() {
    let model = Model::bundled().unwrap();
    let signed =
        ["hi", "no refund yet", "why", "well?"].map(|text| format!("{text}\nSent from my phone"));
    let long = (0..5).flat_map(|seed| random_chat(&mut random(seed))).collect();
    let random_chats = (0..20).map(|seed| random_chat(&mut random(seed)));
    for chat in random_chats.chain([long, [&["hello".into()][..], &signed].concat()]) {
        let turns = exchanges(&chat);
        let slowly = |gap: usize| {
            let shorter = model.trace([&turns[..gap], &turns[gap + 1..]].concat()).unwrap();
            shorter.steps().last().map(|step| step.risk)
        };
        for step in [1, 3] {
            let gaps = (0..turns.len()).step_by(step);
            let quickly = model.risks_without(&turns, &gaps.clone().collect()).unwrap();
            crate::support::assert_close(
                &quickly,
                &Vec::from_iter(gaps.filter_map(slowly)),
                "risks",
            );
        }
    }
}
