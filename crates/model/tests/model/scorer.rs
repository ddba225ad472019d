use burn::tensor::Device;
use rand::RngExt;
use turnlight_chat::{Exchange, MAX_TURN_CHARS, MAX_TURNS, Reason};
use turnlight_model::{Model, ScoreError, Scorer};

use crate::support::{numbers, random, random_chat, trace};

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
        scorer.sync(&turns(chat.iter().map(String::as_str))).unwrap();
        chat.push("one more".into());
        scorer.push("one more").unwrap();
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
fn the_bundled_model_knows_each_reason_and_a_calm_chat() {
    let cases: [(&[&str], _); 6] = [
        (&["where is my parcel", "let me talk to a human"], Some((2, Reason::Human))),
        (
            &[
                "reset my router password",
                "router password reset",
                "how do I reset the router password",
            ],
            Some((3, Reason::Repeat)),
        ),
        (
            &["move my booking", "no!! that is not what I asked, wrong again"],
            Some((2, Reason::Wrong)),
        ),
        (
            &["my bill is higher this month", "you are a useless piece of junk"],
            Some((2, Reason::Anger)),
        ),
        (
            &["my bill is higher this month", "forget it, I'm switching to another provider"],
            Some((2, Reason::Quit)),
        ),
        (&["can I add a bag", "yes", "yes", "yes", "thanks"], None),
    ];
    for (chat, expected) in cases {
        let mut scorer = scorer();
        scorer.sync(&turns(chat.iter().copied())).unwrap();
        let analysis = scorer.analysis();
        assert_eq!(
            analysis.escalate_at.zip(analysis.reason),
            expected,
            "{chat:?}: {:?}",
            analysis.risk
        );
    }
}

#[test]
fn a_request_for_a_person_is_heard_however_late_it_comes() {
    let answers = ["yes", "4471", "ok", "no", "thanks", "tuesday", "sure", "the blue one"];
    for calm_turns in [20, 42, 300] {
        let mut scorer = scorer();
        let codes: Vec<String> =
            (0..calm_turns).map(|turn| format!("{}", 1000 + turn * 37)).collect();
        let calm = answers.into_iter().chain(codes.iter().map(String::as_str)).take(calm_turns);
        scorer.sync(&turns(calm.chain(["this is useless, get me a person"]))).unwrap();
        assert!(scorer.analysis().risk[calm_turns] > 0.9, "after {calm_turns} turns");
    }
}

#[test]
fn a_restated_request_points_at_the_earlier_turn_and_a_repeated_answer_does_not() {
    let mut scorer = scorer();
    scorer
        .sync(&turns([
            "cancel my broadband order",
            "yes",
            "yes",
            "please cancel the broadband order",
            "what are your opening hours",
        ]))
        .unwrap();
    let repeats: Vec<_> = scorer.trace().steps().iter().map(|step| step.reading.repeats).collect();
    assert_eq!(repeats, [None, None, None, Some(1), None]);
    scorer.sync(&turns(["أين حقيبتي", "我的 行李", "где мой багаж"])).unwrap();
    assert!(scorer.trace().steps().iter().all(|step| step.reading.repeats.is_none()));
}

#[test]
fn text_that_the_model_cannot_read_is_scored_and_flagged() {
    let long_word = "x".repeat(5000);
    let chat = [
        "",
        "😤😤",
        "أين حقيبتي؟",
        "我的行李在哪里",
        "quiero hablar con alguien sobre mi maleta perdida",
        "ok 👍",
        "<script>alert(1)</script>",
        "???",
        &long_word,
        "ggkk98",
    ];
    let mut scorer = scorer();
    assert!(scorer.analysis().risk.is_empty() && !scorer.analysis().escalate);
    scorer.sync(&turns(chat)).unwrap();
    assert_eq!(scorer.analysis().unreadable, [2, 3, 4, 5]);
    assert!(numbers(scorer.trace()).iter().all(|number| number.is_finite()));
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
    let words: Vec<&str> = full.parts().tokenizer.vocabulary().split('\n').collect();
    let texts: Vec<String> = words.chunks(500).map(|words| words.join(" ")).collect();
    let last = &texts[texts.len() - 1..];
    trace(&full, &texts[..texts.len() - 1]);
    assert_eq!(trace(&full, last), trace(&fresh, last));
}
