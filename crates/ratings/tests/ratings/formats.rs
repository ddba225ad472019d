use turnlight_ratings::{Row, Sheet, Study, Value, order, read_rows, write_rows};

use crate::{ANSWERS_V1, RATINGS_V1, STUDY_V1, STUDY_V2, fixture, results};

#[rustfmt::skip]
const AWKWARD: [&str; 22] = [
    "007", "1E5", "12345678901234567890", "2024-01-02", "1/2", "3,5", "MAR1", "Sept 2", "true",
    "50%", "#N/A", "=1+1", "+1", "-x", "@SUM(A1)", "'t Hooft", "'=1", "a;=1+1", "a\n-b\t\"@c",
    "a;'=1", "say \"hi\", José", "我",
];

/// Stored ratings find their study, and raters their place, by these values.
#[test]
fn version_1_files_read_as_they_always_did() {
    let (study, sheet) = (fixture(), Sheet::from_json(ANSWERS_V1).unwrap());
    assert_eq!(study.id(), sheet.study);
    assert_eq!(write_rows(&sheet.rows()), RATINGS_V1);
    let items = order(&study, &sheet.rater_id);
    let items: Vec<_> =
        items.iter().map(|item| format!("{}{}", item.chat, item.task.key())).collect();
    assert_eq!(items.join(" "), "0unshaded 0latest 1unshaded 1switch 0switch 1latest");
    let results = results(&[RATINGS_V1]);
    assert_eq!((results.ratings, results.skipped, results.marked_chats), (2, 1, 1));
}

#[test]
fn a_study_keeps_its_id_when_reformatted_but_not_when_edited() {
    let id = |text: String| Study::from_bytes(text.as_bytes()).unwrap().id().to_owned();
    assert_eq!(id(format!("\u{feff}{}", STUDY_V1.replace('\n', "\r\n"))), fixture().id());
    assert_ne!(id(STUDY_V1.replace("my bag", "my cat")), fixture().id());
}

#[test]
fn a_version_2_id_covers_all_but_the_models_weights() {
    let id = |text: &str| Study::from_bytes(text.as_bytes()).unwrap().id().to_owned();
    assert_eq!(id(STUDY_V2), "study-ftbjsrdptphz");
    assert_eq!(id(&STUDY_V2.replace("0.3333333333333333", "0.33333334")), id(STUDY_V2));
    for (old, new) in
        [("my bag", "my cat"), ("stand-in", "other"), ("0.18", "0.2"), ("0, 0, 1", "0, 1, 1")]
    {
        assert_ne!(id(&STUDY_V2.replace(old, new)), id(STUDY_V2));
    }
}

#[test]
fn a_bad_study_is_refused_by_name() {
    let cases = [
        (String::new(), "empty"),
        ("<!doctype html><title>404</title>".into(), "not a Turnlight study"),
        (RATINGS_V1.into(), "not a Turnlight study"),
        (ANSWERS_V1.into(), "not a Turnlight study"),
        ("[".repeat(100_000), "not a Turnlight study"),
        (STUDY_V1[..300].into(), "cut short"),
        (STUDY_V1.replace("\"version\": 1", "\"version\": 3"), "a newer Turnlight"),
        (STUDY_V1.replace("[0, 0, 1]", "[0, 1]"), "chat 1 (\"007\"): it needs 3 latest weights"),
        (STUDY_V1.replace("[0, 0, 1]", "[0, 0, 2]"), "weights of 0 to 1"),
        (STUDY_V1.replace("\"bag\"", "\"007\""), "same id"),
        (STUDY_V1.replace("[\"switch\", ", "[\"latest\", "), "each only once"),
    ];
    for (text, expected) in cases {
        let refusal = Study::from_bytes(text.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal} does not say {expected}");
    }
}

#[test]
fn a_bad_row_is_refused_with_its_number() {
    let cases = [
        ("a,c,m,11", "the rating \"11\" is not a number from 0 to 10"),
        ("a,c,m,-1", "\"-1\""),
        ("a,c,m,NaN", "\"NaN\""),
        ("a,c,m,good", "\"good\""),
        ("a,,m,5", "the chat is missing"),
        ("a,c,m,7,5", "more cells than the header"),
        ("a,1.23457E+17,m,7", "lost digits"),
    ];
    for (row, expected) in cases {
        let file = format!("rater,chat,method,rating\na,b,m,1\n{row}\n");
        let refusal = read_rows("x.csv", file.as_bytes()).unwrap_err().to_string();
        assert!(refusal.starts_with("x.csv, row 3: ") && refusal.contains(expected), "{refusal}");
    }
    let refusal = |text: &str| read_rows("x.csv", text.as_bytes()).unwrap_err().to_string();
    assert!(refusal(&RATINGS_V1.replace("ratings-v1", "ratings-v2")).contains("a newer Turnlight"));
    assert!(refusal("rater,chat,rating\na,b,1").contains("no header row"));
    assert!(refusal("rater,chat,method,rating\n").contains("no ratings"));
}

#[test]
fn files_as_spreadsheets_save_them_read_like_clean_ones() {
    let clean = results(&["rater,chat,method,rating\nZoë,c1,switch,7.5\nAl,c1,switch,10\n"]);
    for saved in [
        "\u{feff}Rater;Chat;Method;Rating\r\nZoë;c1;switch;7,5\r\nAl;c1;switch;10,0\r\n;;;\r\n",
        "My ratings\n\nrating\tnote\tmethod\tchat\trater\n7.50\tx\tswitch\tc1\t Zoë\n10\t\tswitch\tc1\tAl",
    ] {
        assert_eq!(results(&[saved]), clean);
    }
}

#[test]
fn a_file_as_excel_saves_it_in_western_europe_keeps_its_accents() {
    let rows = read_rows("x.csv", b"rater;chat;method;rating\r\nZo\xeb;c1;switch;7,5\r\n").unwrap();
    assert_eq!(rows[0].rater, "Zoë");
}

fn cells(file: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(delimiter).has_headers(false).flexible(true);
    let records = reader.from_reader(file.as_bytes()).into_records();
    records.map(|record| record.unwrap().iter().map(String::from).collect()).collect()
}

fn awkward_rows() -> Vec<Row> {
    let row = |text: &str| Row {
        rater: text.into(),
        chat: text.into(),
        method: "switch".into(),
        comment: text.into(),
        value: Value::Rating(7.0),
        revision: Some(1_798_889_228_123),
        ..Row::default()
    };
    AWKWARD.map(row).into()
}

#[test]
fn no_cell_is_a_formula_whatever_the_spreadsheets_separator() {
    let file = write_rows(&awkward_rows());
    for cell in b",;\t".iter().flat_map(|&delimiter| cells(&file, delimiter)).flatten() {
        assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']), "{cell}");
    }
}

#[test]
fn text_survives_a_spreadsheet_that_rewrites_all_it_can() {
    let rows = awkward_rows();
    let mut saved = csv::WriterBuilder::new().delimiter(b';').from_writer(Vec::new());
    for record in cells(&write_rows(&rows), b',') {
        let rewrite = |cell: &String| match cell.to_lowercase() {
            text if text == "7" => "7,00".into(),
            text if text.starts_with(char::is_numeric) => "1,23E+19".into(),
            text if ["mar", "sep", "true", "#"].iter().any(|s| text.starts_with(s)) => {
                "45352".into()
            }
            _ => cell.clone(),
        };
        saved.write_record(record.iter().map(rewrite)).unwrap();
    }
    let read = read_rows("x", &saved.into_inner().unwrap()).unwrap();
    let read: Vec<Row> = read.into_iter().map(|row| Row { place: String::new(), ..row }).collect();
    assert_eq!(read, rows);
}

#[test]
fn a_file_of_too_many_rows_is_refused() {
    let file = format!("rater,chat,method,rating\n{}", "a,b,c,1\n".repeat(500_001));
    let refusal = read_rows("x.csv", file.as_bytes()).unwrap_err();
    assert_eq!(refusal.to_string(), "x.csv: it is too large (the limit is 500000 rows)");
}
