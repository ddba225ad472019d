use proptest::prelude::*;
use turnlight_transcript::{mask, masked_ranges};

#[test]
fn addresses_and_numbers_are_hidden() {
    for (text, masked) in [
        ("mail 'jo.o'neil+bag@mail.example.co.uk'.", "mail '[email]'."),
        ("josé@exämple.de,07700900123@sms.example", "[email],[email]"),
        ("card 4111 1111 1111 1111, exp 12/26", "card [card], exp 12/26"),
        ("4111-1111-1111-1111 or 378282246310005", "[card] or [card]"),
        ("order 4111111111111111", "order [card]"),
        ("call +44 (0)20 7946 0958.", "call [phone]."),
        ("(415) 555-0132 (or 555-0132)", "[phone] (or [phone])"),
        ("06.12.34.56.78, tel07700900123", "[phone], tel[phone]"),
        ("on 2025-03-14 020\u{a0}7946\u{a0}0958", "on 2025-03-14 [phone]"),
        ("电话１３８００１３８０００, ٠٥٠١٢٣٤٥٦٧", "电话[phone], [phone]"),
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
    ] {
        assert_eq!(mask(text), text);
    }
}

proptest! {
    #![proptest_config(crate::fuzz::seeded(1_000))]

    #[test]
    fn ranges_are_in_order_and_on_characters(text in "[0-9０٣ ().+@＠/a-cé-]{0,60}") {
        let mut end = 0;
        for masked in masked_ranges(&text) {
            prop_assert!(masked.bytes.start >= end && text.get(masked.bytes.clone()).is_some());
            end = masked.bytes.end;
        }
    }

    #[test]
    fn no_card_survives(before in "[a-zA-Z #:$]{0,12}", card in "4[0-9]{3}([ .-]?[0-9]{4}){3}") {
        let masked = mask(&format!("{before}{card} thanks"));
        prop_assert_eq!(masked, format!("{before}[card] thanks"));
    }
}
