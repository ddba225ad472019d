//! Records in a table or in JSON, whose fields are mapped.

use serde_json::json;
use turnlight_chat::Role;
use turnlight_transcript::{Column, Doubt, Options, Part, decode};

use crate::{check, check_with, names, only, surveyed};

fn columns(named: &[(Column, &str)]) -> Options {
    let mut options = Options::default();
    named.iter().for_each(|&(column, name)| options.columns.set(column, Some(name.into())));
    options
}

fn guessing() -> Options {
    Options { guesses: true, ..Options::default() }
}

/// A role and a text.
type Said = (&'static str, &'static str);

const TWO_CHATS: [&str; 2] = [
    "1 c:my lamp broke b:Which one is it? c:the red one",
    "2 c:opening hours please b:We open at ten.",
];

#[test]
fn a_record_may_be_a_message_an_exchange_or_a_whole_chat() {
    let first = [("user", "my lamp broke"), ("bot", "Which one is it?"), ("user", "the red one")];
    let second = [("user", "opening hours please"), ("bot", "We open at ten.")];
    let chats = [(1, &first[..]), (2, &second[..])];
    let each_message = |write: &dyn Fn(u8, &str, &str) -> String| {
        let lines = chats
            .iter()
            .flat_map(|(id, turns)| turns.iter().map(|(role, text)| write(*id, role, text)));
        lines.collect::<Vec<_>>().join("\n")
    };
    let each_chat = |write: &dyn Fn(u8, &[Said]) -> String| {
        chats.map(|(id, turns)| write(id, turns)).join("\n")
    };
    let cell = |text: String| format!("\"{}\"", text.replace('"', "\"\""));
    let list = |turns: &[(&str, &str)]| {
        json!(
            turns
                .iter()
                .map(|(role, text)| json!({"speaker": role, "utterance": text}))
                .collect::<Vec<_>>()
        )
    };
    let joined = |turns: &[(&str, &str)], between, after| {
        turns
            .iter()
            .map(|(role, text)| format!("{role}{between}{text}"))
            .collect::<Vec<_>>()
            .join(after)
    };
    let exchanges =
        "1,my lamp broke,Which one is it?\n1,the red one,\n2,opening hours please,We open at ten.";
    for file in [
        format!(
            ",Case Ref,Kind,Body\n{}",
            each_message(&|id, role, text| format!("0,{id},{role},{text}"))
        ),
        format!(
            "ticket no,name,direction,message\n{}",
            each_message(&|id, role, text| format!(
                "{id},,{},{text}",
                if role == "user" { "inbound" } else { "outbound" }
            ))
        ),
        each_message(&|id, role, text| {
            json!({"meta": {"session_id": id}, "author": {"role": role}, "payload": {"text": text}})
                .to_string()
        }),
        each_message(&|id, role, text| {
            json!({"thread_id": id, "type": role, "data": {"content": text}}).to_string()
        }),
        format!(
            "session,message\n{}",
            each_message(&|id, role, text| format!(
                "{id},{}",
                cell(json!({"type": role, "data": {"content": text}}).to_string())
            ))
        ),
        format!(
            "chat,is_bot,text\n{}",
            each_message(&|id, role, text| format!("{id},{},{text}", role == "bot"))
        ),
        json!({"1": list(&first), "2": list(&second)}).to_string(),
        json!({"by_id": {"1": {"log": list(&first)}, "2": {"log": list(&second)}}}).to_string(),
        format!("session_id,question,answer\n{exchanges}"),
        format!("Chat ID,Customer Message,Chatbot Response\n{exchanges}"),
        each_chat(&|id, turns| json!({"id": id, "turns": list(turns)}).to_string()),
        each_chat(&|id, turns| json!({"call_id": id, "log": {"lines": list(turns)}}).to_string()),
        each_chat(&|id, turns| json!({"id": id, "body": joined(turns, ": ", "\n")}).to_string()),
        format!(
            "id,history\n{}",
            each_chat(&|id, turns| format!("{id},{}", cell(list(turns).to_string())))
        ),
        format!(
            "id,owner,what happened\n{}",
            each_chat(&|id, turns| format!("{id},Noor,{}", cell(joined(turns, ": ", "\n"))))
        ),
        format!(
            "id,Body\n{}",
            each_chat(&|id, turns| format!("{id},{}", joined(turns, " ( 1m 5s ): ", "<br>")))
        ),
        format!(
            "id,transcript\n{}",
            each_chat(&|id, turns| format!("{id},{}", joined(turns, ": ", " | ")))
        ),
    ] {
        println!("{file}");
        check(file, &TWO_CHATS);
    }
}

#[test]
fn an_exchange_is_new_in_its_last_message_alone_and_keeps_its_reply_after_it() {
    let trace = |minute, input, output| json!({"sessionId": "s", "timestamp": format!("2025-03-14T09:0{minute}:00Z"), "input": input, "output": output});
    let history = json!([{"role": "system", "content": "x"}, {"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}, {"role": "user", "content": "c"}]);
    let traces = [
        trace(
            3,
            json!({"question": "e"}).to_string().into(),
            json!({"choices": [{"message": {"content": "f"}}]}),
        ),
        trace(2, json!({"messages": history}), json!({"role": "assistant", "content": "d"})),
        trace(1, json!("a"), json!("b")),
    ];
    for file in [json!({"data": traces, "meta": {"page": 1}}), json!(traces)] {
        check(file.to_string(), &["s c:a b:b c:c b:d c:e b:f"]);
    }
    check("User,Bot\nhi,Hello!", &["f:2 c:hi b:Hello!"]);
    check("user_id,query,response\nu1,a,b\nu2,c,d\nu1,e,f", &["u1 c:a b:b c:e b:f", "u2 c:c b:d"]);
}

#[test]
fn unusual_columns_are_guessed_for_the_page_and_asked_for_otherwise() {
    let file = "Fall,Wer,Was,Wann,Transferred
A1,Maria,my lamp broke,2025-03-14 09:00,yes
B2,Jon,can I pay later,2025-03-14 09:01,no
A1,Helper,Which one is it?,2025-03-14 09:02,yes
B2,Helper,Yes you can.,2025-03-14 09:03,no
A1,Maria,the red one,2025-03-14 09:04,yes
A1,Helper,I see it now.,2025-03-14 09:05,yes";
    let chats = [
        "A1 c:my lamp broke b:Which one is it? c:the red one b:I see it now. escalate=true",
        "B2 c:can I pay later b:Yes you can. escalate=false",
    ];
    check(file, &["! line 1: cannot tell which column is the role"]);
    let mut options = columns(&[(Column::Role, "Wer"), (Column::Text, "Was")]);
    options.bot.push("Helper".into());
    check_with(&options, file, &["! line 1: cannot tell which column is the chat"]);
    options.columns.chat = Some("Fall".into());
    check_with(&options, file, &chats);

    let (guessed, survey) = surveyed(file, &guessing());
    assert_eq!(guessed, chats);
    let used = Column::ALL.map(|column| survey.columns.get(column).unwrap_or_default());
    assert_eq!(used, ["Fall", "Wer", "Was", "", "Wann", "Transferred"]);
    assert_eq!(survey.fields[1].samples, ["Maria", "Jon", "Helper"]);
    assert!(
        survey.doubts.contains(&Doubt::Speakers)
            && survey.doubts.contains(&Doubt::Guessed(Column::Chat, "Fall".into()))
    );

    let (header, rows) = file.split_once('\n').unwrap();
    let newest_first: Vec<_> = rows.lines().rev().collect();
    check_with(&options, format!("{header}\n{}", newest_first.join("\n")), &chats);
}

#[test]
fn any_header_gets_a_question_and_not_a_refusal() {
    for header in [",Wer,Was", "Nr,Who wrote this message in the chat window,Was"] {
        let file =
            format!("Export 2025\n\n{header}\n0,Ana,my lamp broke\n1,Hilfe,Which one is it?");
        check(&file, &["! line 3: cannot tell which column is the role"]);
        assert_eq!(surveyed(file, &guessing()).0, ["f:4 c:my lamp broke b:Which one is it?"]);
    }
    assert_eq!(
        surveyed("c1,user,a b\nc1,bot,c\nc2,user,d", &guessing()).0,
        ["c1 c:a b b:c", "c2 c:d"]
    );
    let exchanges = "A,B\nmy lamp broke,Which one is it?\nthe red one,I see it now.";
    assert_eq!(
        surveyed(exchanges, &guessing()).0,
        ["f:2 c:my lamp broke b:Which one is it? c:the red one b:I see it now."]
    );
}

#[test]
fn nested_fields_can_be_named() {
    let message = |who, said| json!({"by": {"nick": who}, "what": {"said": said}});
    let file = json!({"nr": 7, "hot": "yes", "log": [message("Ana", "a"), message("Helper", "b")]})
        .to_string();
    let mut options = columns(&[
        (Column::Chat, "nr"),
        (Column::Label, "hot"),
        (Column::Role, "log.by.nick"),
        (Column::Text, "what.said"),
    ]);
    options.bot.push("Helper".into());
    check_with(&options, &file, &["7 c:a b:b escalate=true"]);
    options.columns.time = Some("sent".into());
    assert_eq!(
        surveyed(&file, &options).1.doubts,
        [Doubt::NoSuchField(Column::Time, "sent".into())]
    );
}

#[test]
fn among_many_customers_only_the_bot_need_be_named() {
    let rows: String = (0..60)
        .map(|chat| format!("{chat},Noor,w\n{chat},Name {chat},a\n{chat},Helper,b\n"))
        .collect();
    let file = format!("chat,sender,text\n{rows}");
    check(&file, &["! line 2: cannot tell the customer from the bot"]);
    let (chats, survey) = surveyed(&file, &names(&[], &["helper"]));
    assert_eq!((chats.len(), &*chats[59], &survey.doubts[..]), (60, "59 a:w c:a b:b", &[][..]));
}

#[test]
fn one_word_for_every_customer_is_not_taken_for_the_agent() {
    let file = "chat,sender,text\n1,Member,a\n1,Fitzy,b\n2,Member,c\n2,Fitzy,d\n2,Dana K,e";
    let (chats, _) = surveyed(file, &names(&[], &["fitzy"]));
    assert_eq!(chats, ["1 c:a b:b", "2 c:c b:d a:e handoff=1"]);
}

#[test]
fn every_role_can_be_corrected() {
    let file = "chat,role,text\n1,user,a\n1,Agent,b\n1,user,c\n1,Agent,d";
    let (chats, survey) = surveyed(file, &Options::default());
    assert_eq!(
        (&*chats[0], &survey.doubts[..]),
        ("1 c:a b:b c:c b:d", &[Doubt::BotCalled("Agent".into())][..])
    );
    for (part, expected) in [
        (Part::Speaks(Role::Agent), "1 c:a a:b c:c a:d handoff=1"),
        (Part::NotASpeaker, "1 c:a c:c"),
    ] {
        let mut options = names(&[], &["agent"]);
        options.assign("AGENT", part);
        check_with(&options, file, &[expected]);
    }
    check(
        "chat,role,text\n1,user,a\n1,bot,b\n1,user,c\n1,human,d",
        &["1 c:a b:b c:c a:d handoff=2"],
    );
    check("chat,role,text\n1,USER,a\n1,SYSTEM,b\n1,USER,c", &["1 c:a b:b c:c"]);
    let line = json!({"id": "1", "turns": [{"role": "user", "text": "a"}, {"role": "agent", "text": "b"}]});
    check_with(&names(&[], &["agent"]), line.to_string(), &["1 c:a b:b"]);
}

#[test]
fn a_column_that_is_only_named_like_a_label_is_left_out() {
    let (chats, survey) = surveyed("chat,role,text,handoff\n1,user,a,Tier 2", &Options::default());
    assert_eq!(
        (&*chats[0], &survey.doubts[..]),
        ("1 c:a", &[Doubt::NotALabel("handoff".into())][..])
    );
    check(
        "chat,role,text,outcome\n1,user,a,Abandoned\n2,user,b,1\n3,user,c,Escalated",
        &["1 c:a", "2 c:b", "3 c:c escalate=true"],
    );
}

#[test]
fn the_language_the_start_and_the_customer_s_name_are_kept() {
    let file = "chat,role,name,text,locale,sent_at\n1,bot,Helper,b,de-DE,14.03.2025 09:15\n1,user,Ana Ruiz,a,,14.03.2025 09:14";
    let chat = only(file, &Options::default()).chat;
    let kept = [chat.lang, chat.started_at, chat.customer_name].map(Option::unwrap_or_default);
    assert_eq!(kept, ["de-DE", "2025-03-14T09:14:00Z", "Ana Ruiz"]);
    let chat =
        only("id,started,transcript\n1,45730,<b>User: a\\nBot: b</b>", &Options::default()).chat;
    assert_eq!((chat.started_at.as_deref(), chat.turns.len()), (Some("2025-03-14T00:00:00Z"), 2));
}

#[test]
fn a_date_with_two_readings_is_settled_by_the_log_or_left_out() {
    let started = |dates: &[&str]| {
        let rows: String =
            (0..).zip(dates).map(|(chat, date)| format!("{chat},user,a,{date} 09:14\n")).collect();
        let file = format!("chat,role,text,time\n{rows}");
        let first =
            turnlight_transcript::Reader::new(file.as_bytes(), "f", &Options::default()).next();
        first.unwrap().unwrap().into_chat().unwrap().started_at.map(|time| time[..10].to_owned())
    };
    assert_eq!(started(&["01/02/2025", "13/02/2025"]).as_deref(), Some("2025-02-01"));
    assert_eq!(started(&["01/02/2025", "01/13/2025"]).as_deref(), Some("2025-01-02"));
    assert_eq!(started(&["01/02/2025", "01/03/2025"]).as_deref(), Some("2025-01-02"));
    assert_eq!(started(&["01/02/2025"]), None);
}

#[test]
fn an_order_that_the_times_alone_do_not_show_is_found() {
    let chats = ["2 c:a b:b", "1 c:a b:b"];
    check("chat,time,role,text\n2,9:15,bot,b\n2,9:15,user,a\n1,9:14,bot,b\n1,9:14,user,a", &chats);
    check("chat,time,role,text\n2,9:15,user,a\n2,9:15,bot,b\n1,9:14,user,a\n1,9:14,bot,b", &chats);
    check("id,chat,role,text\n4,2,bot,b\n3,2,user,a\n2,1,bot,b\n1,1,user,a", &chats);
    check("chat,turn,role,text\n2,2,bot,b\n2,1,user,a\n1,1,user,a\n1,2,bot,b", &chats);
    check("chat,time,role,text\n1,59:58,user,a\n1,00:10,bot,b", &chats[1..]);
}

#[test]
fn a_transcript_is_known_by_its_values_before_its_header() {
    let activities = json!({"activities": [{"type": "message", "from": {"role": 1}, "text": "a"}]});
    let cell = activities.to_string().replace('"', "\"\"");
    check(
        format!("Content,ConversationStartTime,ConversationTranscript,Name\n\"{cell}\",,t1,n"),
        &["n c:a"],
    );
}

#[test]
fn a_log_longer_than_its_sample_is_read_to_the_end() {
    let lines: String = (0..6_000)
        .map(|chat| format!("{}\n", json!({"chat": chat % 3_000, "role": "user", "content": "a"})))
        .collect();
    let chats = surveyed(lines, &Options::default()).0;
    assert_eq!((chats.len(), &*chats[2_999]), (3_000, "2999 c:a c:a"));
}

#[test]
fn text_as_excel_saves_it_in_western_europe_is_decoded() {
    for text in [
        "café",
        "Grüße, Straße",
        "¿Dónde está?",
        "não, ação",
        "£20 €5",
        "I’m “ok”",
        "blåbærsyltetøy",
        "è così",
    ] {
        let special = |c| {
            ['€', '’', '“', '”']
                .iter()
                .position(|&known| known == c)
                .map(|at| [0x80, 0x92, 0x93, 0x94][at])
        };
        let bytes: Vec<u8> = text.chars().map(|c| special(c).unwrap_or(c as u8)).collect();
        assert_eq!(
            decode(&[b"role;text\r\nuser;", &bytes[..], b"\r\n"].concat()).unwrap(),
            format!("role;text\nuser;{text}\n")
        );
        assert_eq!(decode(&bytes).unwrap(), text);
        assert_eq!(decode(text.as_bytes()).unwrap(), text);
    }
}

#[test]
fn a_label_may_have_other_names_or_be_the_time_of_the_handoff() {
    let file = |name, yes, no| format!("Case Ref,Who,Said,{name}\n1,user,a,{yes}\n2,user,b,{no}");
    let labelled = ["1 c:a escalate=true", "2 c:b escalate=false"];
    check(file("needs_human", "1", "0"), &labelled);
    check(file("Eskaliert", "WAHR", "FALSCH"), &labelled);
    let (chats, survey) = surveyed(file("human_takeover", "yes", "no"), &Options::default());
    assert_eq!(chats, labelled);
    assert_eq!(survey.doubts, [Doubt::Guessed(Column::Label, "human_takeover".into())]);
    let (chats, survey) =
        surveyed(file("escalated_at", "2025-03-01 10:05:00", ""), &Options::default());
    assert_eq!(chats, labelled);
    assert_eq!(survey.columns.time, None);
}

#[test]
fn a_list_as_python_prints_it_is_refused_by_name() {
    let file = "id,messages\n0,\"[{'role': 'user', 'content': 'a'}]\"";
    for options in [Options::default(), guessing()] {
        check_with(&options, file, &["! line 1: \"messages\" is not JSON"]);
    }
}

#[test]
fn a_log_of_senders_and_recipients_has_a_chat_for_each_customer() {
    let file = "From,To,Body\n+1,+800,a\n+800,+1,b\n+2,+800,c\n+800,+2,d";
    let mut options = names(&[], &["+800"]);
    check_with(&options, file, &["! line 1: cannot tell which column is the chat"]);
    let guessed = surveyed(file, &Options { guesses: true, ..options.clone() }).0;
    assert_eq!(guessed, ["+1 c:a b:b", "+2 c:c b:d"]);
    check("From,To,Body\nuser,bot,a\nbot,user,b\nuser,agent,c", &["f:2 c:a b:b c:c"]);
    check_with(
        &options,
        format!("{file}\n+3,+900,e"),
        &["! line 1: cannot tell which column is the chat"],
    );
    options.columns.chat = Some("To".into());
    check_with(&options, file, &["+1 c:a b:b", "+2 c:c b:d"]);
}
