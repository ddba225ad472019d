//! A desk's calls against the real model, with no browser.

use serde_json::{Value, json};
use turnlight_chat::Chat;
use turnlight_desk::{Correction, DeskError, Event, Session, Update};
use turnlight_model::Model;

const HUMAN: &str = "this is useless, let me talk to a human";
const CALM: &str = "What time do you open on Saturday?";

struct Desk {
    session: Session,
    events: Vec<Event>,
}

/// A chat line. A text is the customer's unless it begins with `bot: ` or `agent: `.
fn line(id: Option<&str>, texts: &[&str]) -> String {
    let turn = |text: &&str| {
        let (role, text) = text.split_once(": ").unwrap_or(("customer", text));
        json!({"role": role, "text": text})
    };
    json!({"id": id, "turns": Vec::from_iter(texts.iter().map(turn))}).to_string()
}

impl Desk {
    fn new() -> Self {
        let mut session = Session::default();
        session.use_model(Model::bundled().unwrap());
        Self { session, events: Vec::new() }
    }

    fn send(&mut self, update: Update) -> Result<(), DeskError> {
        let outcome = self.session.update(update);
        let work = self.session.work(&|_| false);
        self.events.extend(work.events);
        outcome
    }

    fn set(&mut self, id: Option<&str>, texts: &[&str]) {
        self.send(Update::Transcript { text: &line(id, texts), options: "{}" }).unwrap();
    }

    fn append(&mut self, text: &str, options: Value) {
        let (line, options) = (&line(None, &[text]), &options.to_string());
        self.send(Update::Append { line, options }).unwrap();
    }

    fn chat(&self) -> Chat {
        self.session.inbox().open().chat()
    }

    fn texts(&self) -> Vec<String> {
        self.chat().turns.into_iter().map(|turn| turn.text).collect()
    }

    fn alerts(&self) -> Vec<Option<&str>> {
        let mut alerts = Vec::new();
        for event in &self.events {
            if let Event::Escalate { id, .. } = event {
                alerts.push(id.as_deref());
            }
        }
        alerts
    }

    fn is_calm(&self) -> bool {
        self.session.note().unwrap().contains("No clear cause")
    }
}

#[test]
fn nothing_of_a_chat_outlasts_a_refused_switch() {
    let other = line(Some("b"), &[CALM]);
    let unnamed = line(None, &[CALM]);
    for update in [
        Update::Transcript { text: "Ana: hi\nMika: Hello\nAna: my bag", options: "{}" },
        Update::Transcript { text: r#"{"id": "b", "turns": [{"role": "cus"#, options: "{}" },
        Update::Transcript { text: &other, options: r#"{"compleet": true}"# },
        Update::Transcript { text: &unnamed, options: r#"{"id": "b", "complete": "yes"}"# },
        Update::Transcript { text: &unnamed, options: r#"{"id": ["b"]}"# },
        Update::Transcript { text: "", options: "{}" },
        Update::Append { line: &unnamed, options: r#"{"conversation": "b"}"# },
        Update::Append { line: r#"{"turns": [7]}"#, options: r#"{"id": "b"}"# },
        Update::Unusable("it is circular"),
    ] {
        let mut desk = Desk::new();
        desk.set(Some("a"), &[HUMAN]);
        desk.send(update).unwrap_err();
        let note = desk.session.note().unwrap();
        assert!(desk.session.sheet().rows.is_empty(), "{update:?}");
        assert!(!note.contains("chat a") && !note.contains("Escalates"), "{note}");
        desk.append(CALM, json!({}));
        assert!(!desk.is_calm(), "{update:?}");
    }
}

#[test]
fn a_refusal_about_the_open_chat_keeps_it_but_not_its_all_clear() {
    let mut desk = Desk::new();
    desk.set(Some("a"), &[CALM]);
    let text = &line(Some("a"), &[CALM, HUMAN]);
    desk.send(Update::Transcript { text, options: r#"{"compleet": true}"# }).unwrap_err();
    assert_eq!((desk.texts(), desk.is_calm()), (vec![CALM.to_owned()], false));
    desk.set(Some("a"), &[CALM]);
    assert!(desk.is_calm());
}

#[test]
fn a_chat_without_an_id_is_another_unless_it_repeats_the_whole_customer_side() {
    let mut desk = Desk::new();
    desk.set(Some("a"), &["hi", HUMAN]);
    desk.set(None, &["hi", HUMAN]);
    assert!(desk.session.note().unwrap().starts_with("Handoff note\n"));
    desk.set(None, &["hi", HUMAN, "bot: Pardon?", "now"]);
    assert_eq!(desk.alerts(), [Some("a"), None]);
    desk.set(None, &["hi", "my bag is lost", HUMAN]);
    assert_eq!(desk.alerts(), [Some("a"), None, None]);
}

#[test]
fn a_late_message_is_ignored_and_coming_back_raises_no_second_alert() {
    let mut desk = Desk::new();
    desk.set(Some("a"), &[HUMAN]);
    desk.set(Some("b"), &[CALM]);
    desk.append("hello?", json!({"id": "a"}));
    assert_eq!((desk.chat().id, desk.texts()), ("b".into(), vec![CALM.to_owned()]));
    desk.set(Some("a"), &[HUMAN, "hello?"]);
    assert_eq!(desk.alerts(), [Some("a")]);
    assert!(!desk.chat().incomplete);

    desk.set(Some("b"), &["Great, thank you"]);
    assert!(!desk.is_calm(), "this chat is known to have begun earlier");
}

#[test]
fn a_chat_begun_by_an_append_is_incomplete_until_its_start_is_known() {
    let mut desk = Desk::new();
    desk.append(CALM, json!({"id": "a"}));
    assert!(!desk.is_calm());
    desk.set(Some("a"), &[CALM]);
    assert!(desk.is_calm());

    desk.append(CALM, json!({"id": "b", "complete": true}));
    assert!(desk.is_calm());
    desk.set(Some("c"), &[]);
    desk.append(CALM, json!({}));
    assert!(desk.is_calm());
}

#[test]
fn a_handoff_that_the_source_states_outlasts_its_window() {
    let mut desk = Desk::new();
    let text = &line(Some("a"), &[CALM, "bot: At nine."]).replacen('{', r#"{"handoff_at": 1,"#, 1);
    desk.send(Update::Transcript { text, options: "{}" }).unwrap();
    desk.set(Some("a"), &["bot: At nine.", "ok"]);
    desk.append(HUMAN, json!({}));
    let analysis = desk.session.analysis().unwrap();
    assert_eq!((analysis.escalate, analysis.handoff_at, analysis.unjudged), (false, Some(1), 2));
    assert!(!desk.is_calm());

    for text in ["agent: Hello", "agent: Goodbye", "bot: How can I help?", HUMAN] {
        desk.append(text, json!({}));
    }
    assert_eq!(desk.session.analysis().unwrap().escalate_at, Some(2));
}

#[test]
fn the_note_hides_the_name_that_an_earlier_window_gave() {
    let mut desk = Desk::new();
    let named =
        line(Some("a"), &["Imogen here"]).replacen('{', r#"{"customer_name": "Imogen","#, 1);
    desk.send(Update::Transcript { text: &named, options: "{}" }).unwrap();
    desk.set(Some("a"), &["Imogen here", HUMAN]);
    let note = desk.session.note().unwrap();
    assert!(note.contains(HUMAN) && !note.contains("Imogen"), "{note}");
}

#[test]
fn a_long_chat_is_scored_in_slices_and_a_reply_rescores_only_the_last_turn() {
    let mut desk = Desk::new();
    let text = &line(Some("a"), &[CALM; 60]);
    desk.session.update(Update::Transcript { text, options: "{}" }).unwrap();
    let mut slices = 1;
    while desk.session.work(&|scored| scored == 25).is_unfinished {
        assert!(desk.session.analysis().is_none());
        slices += 1;
    }
    assert_eq!(slices, 3);

    desk.append("bot: Sorry, I didn't get that.", json!({}));
    let Some(Event::Scored { analysis, rescored: 1 }) = desk.events.last() else {
        panic!("{:?}", desk.events);
    };
    let afresh = Model::bundled().unwrap().trace(desk.chat().exchanges()).unwrap();
    assert_eq!(analysis.risk.len(), afresh.steps().len());
    for (risk, step) in analysis.risk.iter().zip(afresh.steps()) {
        assert!((risk - f64::from(step.risk)).abs() < 1e-4);
    }
}

#[test]
fn settings_change_the_verdict_and_the_language_without_reading_a_turn_again() {
    let mut desk = Desk::new();
    desk.set(Some("a"), &[CALM]);
    let rules = json!([{"name": "Weekend", "phrases": ["saturday"]}]).to_string();
    desk.session.configure(&json!({"rules": rules, "lang": "de-AT"}).to_string());
    let events = desk.session.work(&|_| false).events;
    let [Event::Escalate { reason: None, rule: Some(rule), .. }, Event::Scored { rescored: 0, .. }] =
        &events[..]
    else {
        panic!("{events:?}");
    };
    assert_eq!(rule, "Weekend");
    assert!(desk.session.note().unwrap().contains("nach der Regel „Weekend“"));
}

#[test]
fn bad_settings_give_no_verdict_until_they_are_mended() {
    for settings in [json!({"rules": "[{"}), json!({"threshold": "70"}), json!({"columns": "risk"})]
    {
        let mut desk = Desk::new();
        desk.session.configure(&settings.to_string());
        desk.set(Some("a"), &[CALM]);
        assert!(
            matches!(desk.events[..], [Event::Failure { .. }]) && desk.session.note().is_none()
        );
        desk.session.configure("{}");
        desk.session.work(&|_| false);
        assert!(desk.is_calm());
    }
}

#[test]
fn a_correction_is_masked_and_numbers_its_turns_as_they_were_shown() {
    let mut desk = Desk::new();
    let texts = ["mail jo@example.com", "agent: Hi", "thanks", "agent: Bye", "bot: Hello", HUMAN];
    desk.set(Some("a"), &texts);
    let mut correction = Correction::of(desk.session.analysis().unwrap());
    let labelled = |correction: &Correction| -> Chat {
        serde_json::from_str(&correction.chat_line(desk.session.chat())).unwrap()
    };
    let chat = labelled(&correction);
    assert_eq!(Vec::from_iter(chat.scored_texts()), ["mail [email]", HUMAN]);
    assert!(chat.validate().is_ok() && chat.reason.is_some() && chat.causes.unwrap().contains(&2));

    correction.escalate = false;
    let chat = labelled(&correction);
    assert_eq!((chat.escalate, chat.reason, chat.causes), (Some(false), None, Some(Vec::new())));
}
