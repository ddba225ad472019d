use turnlight_ratings::{Edit, Item, Method, Sheet, Task, read_rows, write_rows};

use crate::fixture;

const FIRST: Item = Item { chat: 0, task: Task::Rate(Method::Switch) };
const SECOND: Item = Item { chat: 1, task: Task::Rate(Method::Latest) };

#[test]
fn a_change_outranks_what_it_changes_even_if_the_clock_went_back() {
    let study = fixture();
    let mut before = Sheet::new(&study, "Sam", "x");
    before.edit(&study, FIRST, &Edit::Rate(3), 5_000);
    let mut after = before.clone();
    after.edit(&study, FIRST, &Edit::Rate(9), 1_000);
    after.absorb(&before);
    before.absorb(&after);
    assert_eq!(after.answer(&study, FIRST).unwrap().rating, Some(9));
    assert_eq!(before, after);
}

#[test]
fn copies_that_grew_apart_lose_nothing_when_joined() {
    let study = fixture();
    let mut one = Sheet::new(&study, "Sam", "x");
    let mut other = one.clone();
    one.edit(&study, FIRST, &Edit::Rate(3), 1);
    other.edit(&study, FIRST, &Edit::Skip, 2);
    other.edit(&study, SECOND, &Edit::Rate(10), 3);
    let one_alone = one.clone();
    one.absorb(&other);
    other.absorb(&one_alone);
    assert_eq!((one.given(), &one), (2, &other));
}

#[test]
fn an_export_masks_comments_and_restores_its_sheet() {
    let study = fixture();
    let mut sheet = Sheet::new(&study, "=Sam", "x");
    sheet.edit(&study, FIRST, &Edit::Rate(0), 1);
    sheet.edit(&study, FIRST, &Edit::Comment("she wrote jo@example.com".into()), 2);
    sheet.edit(&study, SECOND, &Edit::Skip, 3);
    sheet.edit(&study, Item { chat: 0, task: Task::MarkCauses }, &Edit::Mark(vec![]), 4);
    let file = write_rows(&sheet.rows());
    assert!(file.contains("she wrote [email]"), "{file}");
    let mut rows = read_rows("x.csv", file.as_bytes()).unwrap();
    assert_eq!(Sheet::from_rows(&study, &rows).unwrap().rows(), sheet.rows());

    rows[1].rater_id = "rater-other".into();
    assert!(Sheet::from_rows(&study, &rows).unwrap_err().contains("one rater's own export"));
    rows[0].study = "study-other".into();
    assert!(Sheet::from_rows(&study, &rows).unwrap_err().contains("not an export of this study"));
}

#[test]
fn a_comment_alone_is_no_skip_after_an_export() {
    let study = fixture();
    let mut sheet = Sheet::new(&study, "Sam", "x");
    sheet.edit(&study, FIRST, &Edit::Comment("hard to say".into()), 1);
    sheet.edit(&study, SECOND, &Edit::Comment(String::new()), 2);
    let restored = Sheet::from_rows(&study, &sheet.rows()).unwrap();
    let first = restored.answer(&study, FIRST).unwrap();
    assert_eq!((first.skipped, &*first.comment), (false, "hard to say"));
    assert_eq!(restored.answer(&study, SECOND), None);
}

#[test]
fn an_exported_id_is_guarded_only_where_a_spreadsheet_would_change_it() {
    for id in ["chat-12", "48213", "3fa85f64-5717", "#a1"] {
        assert_eq!(turnlight_ratings::guard_id(id), id);
    }
    for id in ["007", "1E5", "3-4", "1234567890123456", "=A1", "-x"] {
        assert_eq!(turnlight_ratings::guard_id(id), format!("'{id}"));
    }
}
