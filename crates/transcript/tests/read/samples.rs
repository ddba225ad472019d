use serde_json::Value;
use turnlight_chat::{Role, Turn};
use turnlight_transcript::{Format, Options, Skipped};

use crate::{gzip, names, only, sample};

/// Each sample with its format, its label and its handoff.
pub const SAMPLES: [(&str, Format, Option<bool>, Option<usize>); 12] = [
    ("rasa-tracker.json", Format::Rasa, None, Some(5)),
    ("botframework.transcript", Format::BotFramework, None, None),
    ("botframework-handoff.json", Format::BotFramework, Some(true), Some(5)),
    ("chatwoot-app-context.json", Format::Chatwoot, None, Some(5)),
    ("chatwoot-messages.json", Format::Chatwoot, None, Some(5)),
    ("zendesk-ticket-conversation.json", Format::Zendesk, None, Some(5)),
    ("intercom-conversation.json", Format::Intercom, Some(true), Some(5)),
    ("amazon-connect-transcript.json", Format::AmazonConnect, None, Some(5)),
    ("dialogflow-cx-conversation.json", Format::DialogflowCx, Some(true), Some(5)),
    ("openai-messages.json", Format::OpenAi, None, None),
    ("pasted-chat.txt", Format::PlainText, None, Some(5)),
    ("messages.csv", Format::Csv, None, None),
];

pub fn hints() -> Options {
    names(&["Visitor 5821"], &["Larkwing Assistant"])
}

#[test]
fn every_sample_gives_the_expected_chat() {
    let expected: Value = serde_json::from_slice(&sample("expected.json")).unwrap();
    let texts =
        |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap().into_iter();
    assert_eq!(expected["files"].as_object().unwrap().len(), SAMPLES.len());
    for (name, format, escalate, handoff_at) in SAMPLES {
        let file = &expected["files"][name];
        let (mut customer, mut bot) =
            (texts(&expected["user_turns"]), texts(&expected["bot_turns"]));
        let turns: Vec<_> = texts(&expected["speaker_order"])
            .map(|speaker| match speaker.as_str() {
                "user" => Turn::new(Role::Customer, customer.next().unwrap()),
                _ => Turn::new(Role::Bot, bot.next().unwrap()),
            })
            .chain(texts(&file["agent_turns"]).map(|text| Turn::new(Role::Agent, text)))
            .collect();
        let options = if file["hints"].is_object() { hints() } else { Options::default() };
        let read = only(sample(name), &options);
        assert_eq!(read.chat.turns, turns, "{name}");
        assert_eq!(read.message_ids.len(), turns.len(), "{name}");
        assert_eq!(
            (read.format, read.chat.escalate, read.chat.handoff_at, read.chat.incomplete),
            (format, escalate, handoff_at, false),
            "{name}"
        );
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for (name, ..) in SAMPLES {
        let text = String::from_utf8(sample(name)).unwrap().replace("\r\n", "\n");
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect();
        let clean = only(&text, &hints());
        for saved in [
            windows.clone().into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            gzip(windows.as_bytes()),
        ] {
            assert_eq!(only(saved, &hints()), clean, "{name}");
        }
    }
}

#[test]
fn what_is_skipped_is_counted_and_message_ids_are_kept() {
    let read = only(sample("chatwoot-app-context.json"), &Options::default());
    assert_eq!(read.skipped, Skipped { notes: 1, notices: 3, textless: 1, removed: 1, copies: 0 });
    assert_eq!(read.message_ids[..2], [Some("9001".into()), Some("9004".into())]);
    assert_eq!(read.removed_ids, ["9049"]);
    assert!(
        read.has_own_id && !only(sample("openai-messages.json"), &Options::default()).has_own_id
    );
}

#[test]
fn chats_can_be_labelled_by_whether_a_person_took_over() {
    let options = Options { label_from_agent: true, ..hints() };
    for (name, _, _, handoff_at) in SAMPLES {
        assert_eq!(
            only(sample(name), &options).chat.escalate,
            Some(handoff_at.is_some()),
            "{name}"
        );
    }
    let greeting = "role,text\nagent,welcome\nuser,hi\nbot,hello";
    assert_eq!(only(greeting, &options).chat.escalate, Some(false));
}
