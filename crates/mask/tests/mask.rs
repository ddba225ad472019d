//! Masking of one text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use turnlight_mask::{mask, masked_ranges};

#[test]
fn addresses_and_numbers_are_hidden() {
    for (text, masked) in [
        ("mail 'jo.o'neil+bag@mail.example.co.uk'.", "mail '[email]'."),
        ("josé@exämple.de,07700900123@sms.example", "[email],[email]"),
        ("card 4111 1111 1111 1111, exp 12/26", "card [card], exp [secret]"),
        ("4111-1111-1111-1111 or 378282246310005", "[card] or [card]"),
        ("order 4111111111111111", "order [card]"),
        ("call +44 (0)20 7946 0958.", "call [phone]."),
        ("(415) 555-0132 (or 555-0132)", "[phone] (or [phone])"),
        ("06.12.34.56.78, tel07700900123", "[phone], tel[phone]"),
        ("on 2025-03-14 020\u{a0}7946\u{a0}0958", "on 2025-03-14 [phone]"),
        ("电话１３８００１３８０００, ٠٥٠١٢٣٤٥٦٧", "电话[phone], [phone]"),
        ("我的邮箱是jo@163.cn谢谢, 用户@例子.中国", "我的邮箱是[email]谢谢, [email]"),
        ("jo @ example.com or jo@ example.com", "[email] or [email]"),
        ("jo(at)example(dot)com; jo [at] example.org", "[email]; [email]"),
        ("it is jo dot li at example dot com, or jo at gmail.com", "it is [email], or [email]"),
        ("https://x.example/?jo%40example.com", "https://x.example/?[email]"),
        ("<jo\u{200b}@example.com>, \"jo li\"@example.com", "<[email]>, [email]"),
        ("4111\n1111\n1111\n1111 or 4111, 1111, 1111, 1111.", "[card] or [card]."),
        ("3782*822463*10005 or 4111     1111     1111     1111", "[card] or [card]"),
        ("415·555·0132, 415,555,0132; 07700\n900123", "[phone], [phone]; [phone]"),
        ("0044 20 7946 0958 or ＋81（3）1234ー5678", "[phone] or [phone]"),
        ("\u{202a}+1 415\u{2011}555\u{2060}0132\u{202c}", "\u{202a}[phone]\u{202c}"),
        ("just in case 4155550132", "just in case [phone]"),
        ("the mobile on the booking is 4155550132", "the mobile on the booking is [phone]"),
        (
            "about my order 07700900123 or order 415-555-0132",
            "about my order [phone] or order [phone]",
        ),
        ("order 48213377 020 7946 0958", "order 48213377 [phone]"),
        ("ref 41111111-11111111, ref 411111111111 1111", "ref [card], ref [card]"),
        ("order 4111-1111-1111-1111", "order [card]"),
        ("TEL5550132, phone #5550132, call 2012 2045", "TEL[phone], phone #[phone], call [phone]"),
        ("06.12.34 56 78 or (8452) 12-03-25", "[phone] or [phone]"),
        ("$20 415 555 0132 or 5550132 $20", "$[phone] or [phone] $20"),
    ] {
        assert_eq!(mask(text), masked);
    }
}

#[test]
fn what_the_agent_needs_is_kept() {
    for text in [
        "flight LW482, tag ZQ-7741, seat 14, <2 hours",
        "on 2025-03-14 09:14:00 or 14/03/2025, for 2024-2025",
        "I paid $1,234,567.00 and 12345.67, 2@3.50, @support",
        "order #48213377, booking number is 1234567890, ref AB1234567",
        "order 48213377. 3 days ago, order 48213377 (2 items), #48213377",
        "my card was charged twice for order 4821337712",
        "order 112-1234567-1234567, INV-2025-00412, tracking 1Z999AA10123456784",
        "tracking number 9400111899223197428490",
        "550e8400-e29b-41d4-a716-446655440000, 215470000000123",
        "from 03/14/25 - 03/18/25, on 14.03.25 09:14, flight 482 14/03/2025",
        "open 10.30-11.45, was 49.99/59.99, now 1.234.567 €, or $200, $300, $1000",
        "in 2021, 2022, 2023, 2024 I paid 1,234,567, 2024 was less",
        "look at example.com @ 5pm, 50%40 off",
    ] {
        assert_eq!(mask(text), text);
    }
}

/// A line of `cases.txt` is a text, with `«kind:…»` around each part that must be hidden.
#[test]
fn each_case_is_masked_as_marked_and_masking_again_changes_nothing() {
    let mut failures = Vec::new();
    for case in include_str!("cases.txt").lines().filter(|line| !line.starts_with("# ")) {
        let (mut text, mut expected) = (String::new(), String::new());
        for (index, part) in case.split(['«', '»']).enumerate() {
            match part.split_once(':').filter(|_| index % 2 == 1) {
                Some((kind, hidden)) => {
                    (text, expected) = (text + hidden, format!("{expected}[{kind}]"))
                }
                None => (text, expected) = (text + part, expected + part),
            }
        }
        let masked = mask(&text);
        if masked != expected || mask(&masked) != masked {
            failures.push(format!("{case}\n    {masked}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ranges_are_in_order_and_on_characters(text in "([0-9０٣ ().+@＠/a-cé邮,\"\n\u{200b}-]|4111| at | dot |order |%40){0,60}") {
        let mut end = 0;
        for masked in masked_ranges(&text) {
            prop_assert!(masked.bytes.start >= end && text.get(masked.bytes.clone()).is_some());
            end = masked.bytes.end;
        }
    }

    #[test]
    fn no_sentence_of_cues_panics(text in "(password|pin|code|is|exp|09|27|14|Elm|Road|rue|de|via|straße|passport|born|DE89|https://a.bc|token|at|gmail|four|order|é|٣٣|２|\"|[ :/=.,'!?«-]| | | ){0,40}") {
        prop_assert!(masked_ranges(&text).iter().all(|masked| text.get(masked.bytes.clone()).is_some_and(|part| !part.is_empty())));
    }

    #[test]
    fn no_mixed_password_survives(
        cue in "(my password is|Passwort:|mot de passe|mi contraseña es|a senha é|la password è|wachtwoord =)",
        password in "[A-Z][a-z]{3,6}[!#$%&*_-]?[0-9]{1,4}[!#$%&*][a-z]{0,2}",
    ) {
        prop_assert_eq!(mask(&format!("{cue} {password} ok")), format!("{cue} [secret] ok"));
    }

    #[test]
    fn no_phone_survives(
        before in "((at|on|me|12|2025-03-14|9\\.99|order 48213377|£5)[,:]? ){0,3}",
        phone in "(\\+[1-9]{2} |0)[1-9]{2,3}[ .\u{a0}-]?[0-9]{3}[ .\u{a0}-]?[0-9]{4}",
    ) {
        let masked = mask(&format!("{before}{phone} thanks"));
        prop_assert!(masked.ends_with("] thanks") && !masked.contains(&phone[..6]), "{masked}");
    }

    #[test]
    fn no_card_survives(before in "[a-zA-Z #:$]{0,12}", card in "4[0-9]{3}([ .-]?[0-9]{4}){3}") {
        let masked = mask(&format!("{before}{card} thanks"));
        prop_assert!(masked.ends_with("] thanks") && !masked.contains(char::is_numeric), "{masked}");
    }
}
