//! Masking of a chat as a whole.

use turnlight_chat::{Chat, Role, Turn};
use turnlight_mask::mask_chat;

/// The masked texts of a chat that the bot opens, in which the two sides take turns.
fn masked(name: &str, texts: &[&str]) -> Vec<String> {
    let roles = [Role::Bot, Role::Customer].into_iter().cycle();
    let turns = roles.zip(texts).map(|(role, text)| Turn::new(role, *text)).collect();
    let chat = mask_chat(&Chat { turns, customer_name: Some(name.into()), ..Chat::default() });
    assert_eq!(chat.customer_name, None);
    chat.turns.into_iter().map(|turn| turn.text).collect()
}

#[test]
fn the_name_that_the_log_gives_is_hidden_however_it_is_typed() {
    for (name, text, expected) in [
        ("José van der Berg", "Hi Jose! Mr. BERG's van", "Hi [name]! Mr. [name]'s van"),
        ("José van der Berg", "josé van der berg here", "[name] here"),
        ("José Müller-Ortiz", "Hallo Herr Mueller, Josés Paket", "Hallo Herr [name], [name] Paket"),
        ("Bill Mueller", "Herr Müller, Bills are due", "Herr [name], Bills are due"),
        ("Li, Jo-Ann", "Jo-Ann K. Li likes it", "[name] likes it"),
        ("Will Price", "Will you fix the price? Will Price", "Will you fix the price? [name]"),
        ("Bill", "Thanks Bill, here is your bill", "Thanks [name], here is your bill"),
        ("Visitor 5821", "a visitor paid 5821", "a visitor paid 5821"),
        ("info@example.com", "more info", "more info"),
    ] {
        assert_eq!(masked(name, &[text]), [expected]);
    }
}

#[test]
fn the_name_that_the_customer_gives_is_hidden_but_not_the_bots() {
    let texts = ["My name is Ava.", "my name is Jo Baxter and Ava is no help", "Sorry, Jo."];
    let expected = ["My name is Ava.", "my name is [name] and Ava is no help", "Sorry, [name]."];
    assert_eq!(masked("", &texts), expected);
    assert_eq!(masked("", &["Wie ist Ihr Name?", "Jürgen Groß"])[1], "[name]");
    assert_eq!(masked("", &["Hi", "my name is spelled wrong"])[1], "my name is spelled wrong");
}

#[test]
fn an_answer_is_judged_by_its_question() {
    for (question, answer, expected) in [
        ("What is your PIN?", "4821", "[secret]"),
        ("Ich habe Ihnen einen Code geschickt.", "ok, 482913", "ok, [secret]"),
        ("Please enter your password.", "sunshine", "[secret]"),
        ("Did you try your password?", "yes, Hunter2!x", "yes, [secret]"),
        ("And your passport number?", "C01X00T47", "[id]"),
        ("Your date of birth?", "14 March 1985", "[birthdate]"),
        ("Please enter your password.", "agent", "agent"),
        ("You can reset your password in Settings.", "rubbish", "rubbish"),
        ("Which error code do you see?", "5003", "5003"),
        ("What is your order number?", "482913", "482913"),
    ] {
        assert_eq!(masked("", &[question, answer]), [question, expected]);
    }
}

#[test]
fn a_secret_stays_hidden_when_it_is_said_again() {
    let texts = ["Hi", "my password is Hunter2!x", "I found nothing for \"Hunter2!x\"."];
    assert_eq!(masked("", &texts)[2], "I found nothing for \"[secret]\".");
}

#[test]
fn a_tickets_id_is_kept_and_a_persons_is_not() {
    let masked_id = |id: &str| {
        let turns = vec![Turn::new(Role::Customer, "ring 415 555 0132")];
        let customer_name = Some("Jo Baxter".into());
        mask_chat(&Chat { id: id.into(), turns, customer_name, ..Chat::default() }).id
    };
    for id in ["48213377", "1911149811", "ticket-4821337", "2027-000123", "1234567890123456"] {
        assert_eq!(masked_id(id), id);
    }
    for (id, expected) in [
        ("whatsapp:+447700900123", "whatsapp:[phone]"),
        ("447700900123", "[phone]"),
        ("07700900123", "[phone]"),
        ("212-555-0187", "[phone]"),
        ("4155550132", "[phone]"),
        ("4111111111111111", "[card]"),
        ("jo@example.com", "[email]"),
        ("Chat with Jo Baxter.txt", "Chat with [name].txt"),
    ] {
        assert_eq!(masked_id(id), expected);
    }
}
