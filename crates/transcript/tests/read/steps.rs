use std::task::Poll;

use turnlight_transcript::{Options, Reader, decode};

use crate::{brief, check};

const CHATS: usize = 5_000;

fn repeated(template: &str, separator: &str) -> String {
    let chats = (0..CHATS).map(|chat| template.replace('#', &chat.to_string()));
    chats.collect::<Vec<_>>().join(separator)
}

#[test]
fn every_layout_is_read_in_many_steps() {
    let message = r#"{"chat": #, "role": "user", "content": "bag #"}"#;
    let chat = r#"{"turns": [{"role": "customer", "text": "bag #"}]}"#;
    let event = r#"{"event": "restart"}, {"event": "user", "text": "bag #"}"#;
    for file in [
        format!("chat,role,text\n{}", repeated("#,user,bag #", "\n")),
        repeated("Chat started 2025\nUser: bag #", "\n"),
        repeated(message, "\n"),
        format!("[{}]", repeated(message, ",")),
        format!("{{\"messages\": [{}]}}", repeated(message, ",")),
        format!("{{\"chats\": [{}]}}", repeated(chat, ",\n")),
        format!("{{\"events\": [{}]}}", repeated(event, ",")),
    ] {
        let mut reader = Reader::new(file.as_bytes(), "f", &Options::default());
        let (mut steps_to_first, mut chats) = (0, Vec::new());
        loop {
            match reader.step() {
                Poll::Pending => steps_to_first += usize::from(chats.is_empty()),
                Poll::Ready(Some(record)) => chats.push(brief(record.unwrap())),
                Poll::Ready(None) => break,
            }
        }
        assert!(steps_to_first > CHATS / 100, "{steps_to_first} steps for {}", &file[..40]);
        assert_eq!(chats.len(), CHATS);
        assert!(
            (0..).zip(&chats).all(|(number, chat)| chat.ends_with(&format!(" c:bag {number}")))
        );
        assert!(matches!(reader.step(), Poll::Ready(None)));
    }
}

#[test]
fn empty_rows_take_steps_too() {
    let file = format!("role,text\n{}user,a", ",\n".repeat(CHATS));
    let mut reader = Reader::new(file.as_bytes(), "f", &Options::default());
    assert!((0..10).all(|_| reader.step().is_pending()));
    assert!(reader.next().unwrap().is_ok());
}

#[test]
fn a_fault_in_a_large_value_has_its_line() {
    let start = format!("{{\"chats\": [\n{}", repeated(" {\"turns\": []},", "\n"));
    check(format!("{start}\n {{\"a\" 1}}]}}"), &["! line 5002: broken JSON: expected `:`"]);
    check(format!("{start}\n {{\"a\":\n nul}}]}}"), &["! line 5003: broken JSON: expected ident"]);
    check(start, &["! line 5001: broken JSON: it is cut short"]);
}

#[test]
fn text_reads_the_same_wherever_its_parts_end() {
    for padding in 0..7 {
        let text = "a".repeat(padding) + &"🧳\r\n\r".repeat(30_000);
        let expected = text.replace("\r\n", "\n").replace('\r', "\n");
        assert!(decode(text.as_bytes()).unwrap() == expected);
        let broken = [text.as_bytes(), b"a\xe9"].concat();
        assert_eq!(decode(&broken).unwrap_err().line, Some(60_001));
    }
}
