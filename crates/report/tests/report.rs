//! Reports on chats whose digests are written by hand, so that no model is needed.

use turnlight_chat::{Chat, Reason, Role, Turn};
use turnlight_report::{Digest, Entry, Layout, Report, Settings, Subject, html};

const NEEDS: [&str; 3] = ["lost parcel", "password reset", "wrong invoice"];
const OPENINGS: [&str; 4] = ["about my", "hello, a", "i have a", "please help with the"];
const ENDINGS: [&str; 3] = ["", "again", "thanks"];

/// A request and a reply. Each need has an axis of its own as its meaning.
fn case(need: usize, request: &str, reply: &str, is_flagged: bool) -> (Chat, Digest) {
    let turns = vec![Turn::new(Role::Customer, request), Turn::new(Role::Bot, reply)];
    let digest = Digest {
        flagged_at: is_flagged.then_some(1),
        reason: is_flagged.then_some(Reason::Stuck),
        request: Some(0),
        meaning: (0..NEEDS.len()).map(|axis| f32::from(axis == need)).collect(),
        failed_replies: Vec::from_iter(is_flagged.then_some(1..2)),
        request_language: "en",
        language: "en".into(),
        ..Digest::default()
    };
    (Chat { turns, ..Chat::default() }, digest)
}

/// Twelve wordings of each need, of which this many are flagged.
fn week(flagged: [usize; 3]) -> Vec<(Chat, Digest)> {
    let mut cases = Vec::new();
    for (need, words) in NEEDS.iter().enumerate() {
        for number in 0..12 {
            let request = format!("{} {words} {}", OPENINGS[number % 4], ENDINGS[number % 3]);
            cases.push(case(need, &request, "Sorry, I did not get that.", number < flagged[need]));
        }
    }
    cases
}

fn entries(cases: &[(Chat, Digest)], is_earlier: bool) -> Vec<Entry<'_>> {
    cases.iter().map(|(chat, digest)| Entry { chat, digest, is_earlier }).collect()
}

fn report(cases: &[(Chat, Digest)]) -> Report {
    Report::new(&entries(cases, false), Settings::default())
}

fn topics(report: &Report) -> Vec<(&str, usize, usize)> {
    let topics = report.topics.iter();
    topics.map(|topic| (&*topic.name, topic.group.chats.len(), topic.group.flagged.len())).collect()
}

#[test]
fn topics_are_named_and_come_worst_first_in_any_order_of_input() {
    let mut cases = week([1, 10, 5]);
    let expected = [("Password reset", 12, 10), ("Wrong invoice", 12, 5), ("Lost parcel", 12, 1)];
    assert_eq!(topics(&report(&cases)), expected);
    assert_eq!(report(&cases).topics[0].group.chats, Vec::from_iter(12..24));
    cases.reverse();
    assert_eq!(topics(&report(&cases)), expected);
}

#[test]
fn one_need_in_two_languages_is_one_topic() {
    let mut cases = week([12, 0, 0]);
    for ending in ["", "leider", "schon wieder", "seit gestern", "heute", "glaube ich"] {
        let (chat, digest) = case(0, &format!("Paket verloren {ending}"), "Wie bitte?", true);
        cases.push((chat, Digest { request_language: "de", language: "de".into(), ..digest }));
    }
    let report = report(&cases);
    assert_eq!((report.topics.len(), report.topics[0].group.chats.len()), (3, 18));
    assert_eq!(report.languages[1].1.chats.len(), 6);
}

#[test]
fn every_chat_is_in_one_topic_however_few_or_odd() {
    let mut cases = vec![
        (Chat::default(), Digest::default()),
        case(0, "👍", "", true),
        case(1, "12", "", true),
    ];
    cases.extend(week([3, 3, 3]));
    for size in 0..cases.len() {
        let report = report(&cases[..size]);
        let mut listed: Vec<_> =
            report.topics.iter().flat_map(|topic| topic.group.chats.clone()).collect();
        listed.sort_unstable();
        assert_eq!(listed, Vec::from_iter(0..size));
        assert!(!html(&report, "model", None).contains("NaN"));
    }
}

#[test]
fn flagged_and_handed_over_are_counted_apart() {
    let moments = [
        (None, None),
        (None, Some(2)),
        (Some(1), None),
        (Some(2), Some(2)),
        (Some(1), Some(2)),
        (Some(1), Some(5)),
    ];
    let cases = moments.map(|(flagged_at, handed_over_at)| {
        (Chat::default(), Digest { flagged_at, handed_over_at, ..Digest::default() })
    });
    let totals = report(&cases).totals;
    assert_eq!(totals.all.flagged, [2, 3, 4, 5]);
    assert_eq!(totals.all.handed_over, [1, 3, 4, 5]);
    assert_eq!(totals.never_handed_over, [2]);
    assert_eq!(totals.handed_over_late, [4, 5]);
    assert_eq!(totals.mean_turns_sooner(), Some(2.5));
}

#[test]
fn near_duplicate_replies_are_one() {
    let replies = [
        "Sorry, I can't find order 12.",
        "Choose from the menu.",
        "Sorry Ann, I can't find order 7!",
        "sorry, I can't find order 993",
    ];
    let report = report(&replies.map(|reply| case(0, "lost parcel", reply, true)));
    let found: Vec<_> =
        report.replies.iter().map(|reply| (&*reply.text, &*reply.group.chats)).collect();
    assert_eq!(found, [(replies[0], &[0, 2, 3][..]), (replies[1], &[1][..])]);
}

#[test]
fn a_reply_does_not_count_as_failed_in_a_chat_that_went_well() {
    let (chat, failed) = case(0, "lost parcel", "We open at six.", true);
    let calm = Digest { flagged_at: None, ..failed.clone() };
    let handed_over = Digest { handed_over_at: Some(1), ..calm.clone() };
    let report = report(&[calm, failed, handed_over].map(|digest| (chat.clone(), digest)));
    assert_eq!(report.replies[0].group.chats, [1, 2]);
}

#[test]
fn a_later_reason_is_counted_too() {
    let (chat, stuck) = case(0, "lost parcel", "We open at six.", true);
    let digests = [vec![Reason::Stuck], vec![Reason::Anger, Reason::Stuck]]
        .map(|reasons| (chat.clone(), Digest { reasons, ..stuck.clone() }));
    let layout = Layout::of(&report(&digests));
    let table = layout.breakdowns.iter().find(|table| table.title == "Reasons").unwrap();
    let cells = table.rows.iter().map(|row| Vec::from_iter(row.cells.iter().map(|it| &it.text)));
    assert_eq!(Vec::from_iter(cells), [["2", "2", "100%"], ["0", "1", "50%"]]);
}

#[test]
fn a_topic_is_not_named_by_one_word() {
    let requests = ["are you open on Sunday", "are you open", "when do you open"];
    let report = report(&requests.map(|request| case(0, request, "At six.", false)));
    assert!(
        requests.iter().any(|request| request.eq_ignore_ascii_case(&report.topics[0].name)),
        "{:?}",
        topics(&report)
    );
}

#[test]
fn changes_compare_shares_and_include_a_topic_that_is_gone() {
    let (now, before) = (week([12, 0, 0]), week([0, 0, 12]));
    let mut both = entries(&now[..24], false);
    both.extend(entries(&before, true));
    let report = Report::new(&both, Settings::default());
    assert_eq!(topics(&report), [("Lost parcel", 12, 12), ("Password reset", 12, 0)]);
    let changes =
        report.changes.iter().map(|one| (one.subject.clone(), one.before, one.now, one.is_clear()));
    let expected = [
        (Subject::All, 1.0 / 3.0, 0.5, false),
        (Subject::Topic("Lost parcel".into()), 0.0, 0.5, true),
        (Subject::Topic("Wrong invoice".into()), 1.0 / 3.0, 0.0, true),
    ];
    assert_eq!(Vec::from_iter(changes.take(3)), expected);
}

#[test]
fn the_chart_keeps_empty_days_and_turns_to_months() {
    let dates = |days: &[&str]| {
        let dated =
            |day: &&str| (Chat::default(), Digest { day: day.parse().ok(), ..Digest::default() });
        let chart = Layout::of(&report(&Vec::from_iter(days.iter().map(dated)))).chart.unwrap();
        let bars =
            chart.bars.iter().map(|bar| format!("{} {}", bar.figure.label, bar.figure.chats.len()));
        bars.collect::<Vec<_>>()
    };
    assert_eq!(
        dates(&["2028-03-01", "2028-02-28", "2028-02-30"]),
        ["2028-02-28 1", "2028-02-29 0", "2028-03-01 1"]
    );
    assert_eq!(dates(&["2026-01-05", "2026-01-09", "2026-07-01"]), ["2026-01 2", "2026-07 1"]);
}

#[test]
fn the_page_is_masked_and_escaped_in_names_quotes_and_replies() {
    let cases = ["now", "today", "quickly"].map(|word| {
        let request = format!("Zelda Quist, zq@example.org <b>refund</b>\u{1b}[2J {word}");
        let (chat, digest) = case(0, &request, "Sorry Zelda, call 020 7946 0958.", true);
        (Chat { customer_name: Some("Zelda Quist".into()), ..chat }, digest)
    });
    let page = html(&report(&cases), "model", None).to_lowercase();
    assert!(page.contains("&lt;b&gt;refund") && page.contains("[phone]"), "{page}");
    for secret in ["zelda", "quist", "example.org", "7946", "<b>refund", "\u{1b}"] {
        assert!(!page.contains(secret), "{secret}");
    }
}
