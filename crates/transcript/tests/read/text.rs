use std::io::{self, Read};

use turnlight_transcript::{Columns, MAX_SEPARATORS, Options, Problem, Reader};

use crate::{check, check_with, names, only, sample};

#[test]
fn a_spreadsheet_s_csv_reads_like_a_clean_one() {
    for file in [
        "Chat ID;Speaker;Message\n1;Visitor;a, b\n1;BOT;c",
        "sep=;\nSession;From;Body\n1;user;a, b\n1;assistant;c\n",
        "Export of chats,,\n,,\n\nconversation_id,role,text\n1,user,\"a, b\"\n,,\n1,bot,c\n\nTotal: 2,,\n",
        "content\tsender\tsession\na, b\tcustomer\t1\nc\tbot\t1",
        "session| role| text\n1| user| a, b\nsession| role| text\n1| bot| c",
        "session;role;text\n1;user;a, b\n;bot;c",
    ] {
        check(file, &["1 c:a, b b:c"]);
    }
}

#[test]
fn rows_go_to_their_own_conversation() {
    check("chat,role,text\n1,user,a\n2,user,b\n1,user,a", &["1 c:a c:a", "2 c:b"]);
    check("id,role,text\n1,user,a\n1,bot,b\n2,user,c", &["1 c:a b:b", "2 c:c"]);
    check("id,role,text\n1,user,a\n2,bot,b", &["f:2 c:a b:b"]);
    check(
        "chat,role,text\n1,user,a\n1,bot,b\n,user,c",
        &["! line 4: this row does not say which", "1 c:a b:b incomplete"],
    );
    check(
        "chat,role,text\n1.23457E+14,user,a",
        &["! line 2 (1.23457E+14): a spreadsheet has rounded"],
    );
}

#[test]
fn an_unusual_column_is_asked_for() {
    let file = "Fall,Wer,Was\n1,user,a\n1,bot,b\n2,user,c";
    let mut options = Options::default();
    check(
        file,
        &["! line 1: cannot tell which column is the text among \"Fall\", \"Wer\", \"Was\""],
    );
    options.columns =
        Columns { role: Some("wer".into()), text: Some("Was".into()), ..Columns::default() };
    check_with(&options, file, &["! line 1: cannot tell which column is the chat"]);
    options.columns.chat = Some("Fall".into());
    check_with(&options, file, &["1 c:a b:b", "2 c:c"]);
    options.columns.chat = Some(String::new());
    check_with(&options, file, &["f:2 c:a b:b c:c"]);
}

#[test]
fn rows_are_put_in_order_of_time() {
    for (early, late) in [
        ("9", "10"),
        ("2025-03-14T10:00:00+02:00", "2025-03-14T09:00:00Z"),
        ("3/14/2025 11:59 AM", "3/14/2025 12:01 PM"),
        ("28.02.2025 23:59", "01.03.2025 00:01"),
        ("01/02/2025 23:59", "01/03/2025 00:01"),
        ("45730,38", "45730,39"),
        ("23:59", "0:01"),
    ] {
        let rows =
            [format!("1;{early};user;a"), format!("1;{early};bot;b"), format!("1;{late};user;c")];
        for order in [[0, 1, 2], [2, 1, 0], [0, 2, 1]] {
            check(
                format!("chat;time;role;text\n{}", order.map(|row| &*rows[row]).join("\n")),
                &["1 c:a b:b c:c"],
            );
        }
    }
    check(
        "chat,date,time,role,text\n1,2025-03-15,08:00,bot,b\n1,2025-03-14,09:00,user,a",
        &["1 c:a b:b"],
    );
    check("chat,time,role,text\n1,soon,user,a", &["! line 2 (1): cannot read the time \"soon\""]);
}

#[test]
fn a_blank_label_is_no_label() {
    let file = "chat,role,text,escalated\n1,user,a,\n2,user,b,FALSE\n3,user,c,0\n3,user,d,yes\n4,user,e,perhaps";
    check(
        file,
        &[
            "1 c:a",
            "2 c:b escalate=false",
            "3 c:c c:d escalate=true",
            "! line 6 (4): the label must be",
        ],
    );
    check("chat,role,text,label\n1,user,a,baggage", &["1 c:a"]);
}

#[test]
fn private_rows_are_not_turns() {
    let file = "chat,role,text,private\n1,user,a,\n1,agent,x,true\n1,Internal note,y,\n1,system,z,";
    check(file, &["1 c:a"]);
    assert_eq!(only(file, &Options::default()).skipped.notes, 2);
}

#[test]
fn a_bad_row_costs_only_its_conversation() {
    check(
        "chat,role,text\n\n1,user,a, b\n2,user,c",
        &["! line 3 (1): this row has more cells", "2 c:c"],
    );
    check(
        "chat,role,text\n1,user,a\n2,user,\"b\n3,user,c",
        &["1 c:a", "! line 3 (2): a quote that opens", "3 c:c"],
    );
    check(
        "chat,role,text\n1,user,a\n1,robo,b\n2,user,c",
        &["! line 2: cannot tell the customer", "2 c:c"],
    );
}

#[test]
fn pasted_names_are_asked_for() {
    let file = sample("pasted-chat.txt");
    let question = "! cannot tell the customer from the bot among the speakers \"Larkwing Assistant\", \"Visitor 5821\", \"Noor\"";
    for unclear in [
        names(&[], &[]),
        names(&["Visitor 1"], &["Larkwing Assistant"]),
        names(&["Visitor 5821"], &["Larkwing"]),
    ] {
        check_with(&unclear, &file, &[question]);
    }
    let told = only(&file, &crate::samples::hints());
    assert_eq!(only(&file, &names(&[" visitor\u{a0}5821"], &[])), told);
    assert_eq!(only(&file, &names(&[], &["Larkwing Assistant"])), told);
}

#[test]
fn pasted_lines_may_have_their_time_anywhere() {
    for file in [
        "Jo: at 10:30: lost\nOrder number: 12\nBo: sorry",
        "[09:14] Jo: at 10:30: lost\nOrder number: 12\n[09:15] Bo: sorry",
        "14/03/2025, 9:14 PM - Jo: at 10:30: lost\nOrder number: 12\n14/03/2025, 9:15 PM - Bo: sorry",
        "Jo (09:14:02): at 10:30: lost\nOrder number: 12\n\nBo (09:14:09): sorry\n",
    ] {
        check_with(&names(&["Jo"], &[]), file, &["f c:at 10:30: lost\nOrder number: 12 b:sorry"]);
    }
    check(
        "User: see\nhttps://example.com\nNote: urgent\nBot: ok",
        &["f c:see\nhttps://example.com\nNote: urgent b:ok"],
    );
}

#[test]
fn pasted_notices_notes_and_headers_are_not_turns() {
    let file = "Chat started: 2025-03-14 09:13
(09:14) User: human
(09:14) *** Transferred to billing ***
(09:15) User: ok
(09:16) Agent (private): difficult
customer
(09:16) Agent: hi
Chat started: 2025-03-15 10:00
(10:01) User: new";
    check(file, &["f c:human c:ok a:hi handoff=1", "f#2 c:new"]);
}

#[test]
fn an_empty_text_column_is_refused_by_name() {
    for rows in ["", "1,user,\n1,bot,", "1,user, \n2,bot,\"\"", "1,user\n1,bot"] {
        check(
            format!("chat,role,Body\n{rows}"),
            &["! line 1: there are no messages: the text column \"Body\" is empty"],
        );
    }
}

#[test]
fn unseen_marks_do_not_give_the_bot_s_words_to_the_customer() {
    for line in ["\x1b[1;32mBot: b\x1b[0m", "\u{200e}Bot: b", "\u{200b}Bot: b"] {
        check(format!("User: a\n{line}"), &["f c:a b:b"]);
    }
}

#[test]
fn too_many_lines_or_cells_are_refused_before_they_are_parsed() {
    for byte in *b",\n" {
        let file = b"role,text\nuser,hi".chain(io::repeat(byte).take(MAX_SEPARATORS as u64 + 1));
        let read = Reader::new(file, "f", &Default::default()).next();
        assert_eq!(read.unwrap().unwrap_err().problem, Problem::TooManyCells);
    }
}

#[test]
fn spaces_at_the_end_of_a_pasted_line_are_dropped() {
    check("User: lost bag \nwhere now? \nBot: hi", &["f c:lost bag\nwhere now? b:hi"]);
}

#[test]
fn stray_quotes_never_draw_other_customers_rows_into_a_chat() {
    let (first, third) = ("! line 2 (1): a quote that opens", "! line 4 (3): a quote that opens");
    check(
        "chat,role,text\n1,user,\"hi\n2,user,a\n3,user,\"x\n4,user,b",
        &[first, "2 c:a", third, "4 c:b"],
    );
    check(
        "chat,role,text\n1,user,\"hi\n2,user,a 5\" nail\n4,user,b",
        &[first, "2 c:a 5\" nail", "4 c:b"],
    );
    check(
        "chat,role,text\n1,user,\"hi\n2,user,size 5\"\n4,user,b",
        &[first, "2 c:size 5\"", "4 c:b"],
    );
    check("chat,role,text\n1,user,\"hi\nred, green, blue\"", &["1 c:hi\nred, green, blue"]);
    check("chat,size,role,text\n1,5\",user,\"\"\"a\"\"\nb\" ", &["1 c:\"a\"\nb"]);
}

#[test]
fn rows_of_several_customers_need_a_conversation_column() {
    let asks = ["! line 1: cannot tell which column is the chat"];
    check("user_id,role,text\n1,user,a\n,bot,b\n2,user,c", &asks);
    check("user_id,role,text\n1,user,a\n9,bot,b\n1,user,c", &["f:2 c:a b:b c:c"]);
}
