use proptest::prelude::*;
use proptest::sample::select;
use turnlight_chat::Role;
use turnlight_transcript::{Doubt, Options, Part};

use crate::fuzz::seeded;
use crate::{check, check_with, names, only, surveyed};

const STYLES: [&str; 18] = [
    "{name}: {text}",
    "**{name}:** {text}",
    "{name} said:\n{text}\n",
    "[9:14] {name}: {text}",
    "March 14, 2025 9:14 AM {name}: {text}",
    "9:14 AM {name}: {text}",
    "9:14 PM | {name}: {text}",
    "{name} (09:14:02): {text}",
    "2025-03-14 09:14:02 {name}: {text}",
    "3/14/25, 9:14\u{202f}AM - {name}: {text}",
    "[14.03.25, 09:14:02] {name}: {text}",
    "14/3/2025 9:14 p.\u{a0}m. - {name}: {text}",
    "14/03/2025 9:14 da manhã - {name}: {text}",
    "{name}  9:14 AM\n{text}\n",
    "{name} — Today at 9:14\n{text}",
    "{name}, [14.03.2025 09:14]\n{text}\n",
    "{name}\n9:14 AM\n{text}",
    "[9:14 AM] {name}\n{text}",
];
const CUSTOMERS: [&str; 5] = ["Ana", "Jan van der Berg", "María de la Cruz", "Visitor 12", "jo_99"];
const BOTS: [&str; 3] = ["Support bot", "Kettle Shop", "Bot"];
const INNER_LINES: [&str; 14] = [
    "Delivered 10:30",
    "12/03/2025, 10:00 - the driver left",
    "Please note: I will cancel",
    "9:30 the driver left",
    "Order ID: 55102",
    "Postcode: LS6 2AB",
    "Contact: 07700 900123",
    "Model: X200",
    "System: Windows 11",
    "*** URGENT ***",
    "see you at 10:30",
    "https://example.com/a",
    "what I want: a refund for it",
    "Thanks",
];

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn a_line_inside_a_message_stays_there(
        style in select(&STYLES[..]),
        customer in select(&CUSTOMERS[..]),
        bot in select(&BOTS[..]),
        inner in select(&INNER_LINES[..]),
    ) {
        let long = format!("here is what happened\n{inner}\nso where is it?");
        let said = [(customer, "my lamp broke"), (bot, "Which one is it?"), (customer, &long), (bot, "Let me look.")];
        let lines = said.map(|(name, text)| style.replace("{name}", name).replace("{text}", text));
        let turns = only(lines.join("\n"), &names(&[customer], &[])).chat.turns;
        let read: Vec<_> = turns.iter().map(|turn| (turn.role == Role::Customer, &*turn.text)).collect();
        prop_assert_eq!(read, said.map(|(name, text)| (name == customer, text)));
    }
}

#[test]
fn a_name_alone_may_stand_above_its_message() {
    check_with(
        &names(&["Ana"], &[]),
        "Ana\na\n\nShop\nb\n\nAna\nRed\n\nShop\nd",
        &["f c:a b:b c:Red b:d"],
    );
    check(
        "Customer\nmy lamp broke\n\nBot\nWhich one?\n\nCustomer\nRed",
        &["f c:my lamp broke b:Which one? c:Red"],
    );
}

#[test]
fn what_whatsapp_adds_is_not_a_turn() {
    let file = "[14/03/2025, 09:10:00] Shop: \u{200e}Messages and calls are end-to-end encrypted.
[14/03/2025, 09:10:01] Ana: my lamp broke \u{200e}<This message was edited>
\u{200e}[14/03/2025, 09:10:02] Ana: \u{200e}Bild weggelassen
[14/03/2025, 09:10:03] Ana: <Multimedia omitido>
[14/03/2025, 09:10:04] Ana: IMG-20250314-WA0001.jpg (Datei angehängt)
this one
[14/03/2025, 09:10:05] Ana changed their phone number
[14/03/2025, 09:10:05] Ana changed the subject to \"lamp: red\"
[14/03/2025, 09:10:06] ~\u{202f}Ana: Diese Nachricht wurde gelöscht.
[14/03/2025, 09:10:07] Shop: I see.";
    check_with(&names(&["Ana"], &[]), file, &["f c:my lamp broke c:this one b:I see."]);
    let chat = only(file, &names(&["Ana"], &[])).chat;
    assert_eq!(
        (chat.started_at.as_deref(), chat.customer_name.as_deref()),
        (Some("2025-03-14T09:10:00Z"), Some("Ana"))
    );
}

#[test]
fn a_name_that_may_be_a_label_is_a_doubt_that_can_be_settled_either_way() {
    let file = "User: hi\nMum: she paid for it\nBot: I see.";
    let (chats, survey) = surveyed(file, &Options::default());
    assert_eq!(
        (&*chats[0], &survey.doubts[..]),
        ("f c:hi\nMum: she paid for it b:I see.", &[Doubt::NotASpeaker("Mum".into())][..])
    );
    check_with(&names(&["Mum"], &[]), file, &["f c:hi c:she paid for it b:I see."]);

    let doubts =
        surveyed("User: a\nBot: b\nUser: c\nCover: It ran out last week.", &names(&["User"], &[]))
            .1
            .doubts;
    assert_eq!(doubts, [Doubt::MaybeLabel("Cover".into())]);

    let file = "User: hi\nBot: Hello.\nTip: Ask me about your order";
    check(file, &["! cannot tell the customer from the bot"]);
    let mut options = Options::default();
    options.assign("Tip", Part::NotASpeaker);
    check_with(&options, file, &["f c:hi b:Hello.\nTip: Ask me about your order"]);
}

#[test]
fn words_above_the_first_speaker_are_a_doubt_unless_they_are_a_title() {
    let doubts =
        |above| surveyed(format!("{above}\nUser: hi\nBot: Hello."), &Options::default()).1.doubts;
    assert_eq!(doubts("Transcript of your chat with us"), []);
    assert_eq!(doubts("it never came"), [Doubt::NoSpeaker("it never came".into())]);
}

#[test]
fn a_customer_s_line_about_their_system_is_no_notice() {
    let file = |line| format!("Customer: it broke\nSystem: {line}\nBot: Sorry");
    check(
        file("iOS 17 and it keeps crashing"),
        &["f c:it broke\nSystem: iOS 17 and it keeps crashing b:Sorry"],
    );
    check(file("This chat may be recorded."), &["f c:it broke b:Sorry"]);
}

#[test]
fn a_bot_by_name_and_its_one_customer_need_no_question() {
    check("Help Bot: Hello.\nVisitor: hours", &["f b:Hello. c:hours"]);
    check("You\n9:14 AM\nhours\nSupport bot\n9:15 AM\nNine.", &["f c:hours b:Nine."]);
    check("Talbot: Hello.\nVisitor: hours", &["! cannot tell the customer from the bot"]);
}
