use turnlight_ratings::{Ratings, Value, majority_causes, read_rows};

use crate::{RATINGS_V1, fixture, merge, results};

const PLAIN: &str = "rater,chat,method,rating\n";
const FULL: &str = "rater,chat,method,rating,rater_id,study,revision\n";

#[test]
fn the_same_file_twice_changes_nothing() {
    let plain = format!("{PLAIN}a,c1,switch,3\nb,c1,switch,5\na,c2,switch,\n");
    assert_eq!(results(&[&plain, &plain]), results(&[&plain]));
    assert_eq!(results(&[RATINGS_V1, RATINGS_V1]), results(&[RATINGS_V1]));
}

#[test]
fn the_later_revision_wins_in_either_order() {
    let early = format!("{FULL}a,c,m,3,x,s,rev-9\na,c,m,4,x,s,rev-9\n");
    let late = format!("{FULL}a,c,m,8,x,s,rev-10\n");
    for files in [[&*early, &*late], [&*late, &*early]] {
        let results = results(&files);
        assert_eq!((results.ratings, results.methods[0].mean), (1, 8.0));
    }
}

#[test]
fn two_raters_with_one_name_stay_two() {
    let results = results(&[&format!("{FULL}Sam,c,m,2,x,s,1\nSam,c,m,8,y,s,2\n")]);
    let names: Vec<_> = results.raters.iter().map(|rater| &*rater.name).collect();
    assert_eq!((names, results.methods[0].mean), (vec!["Sam (1)", "Sam (2)"], 5.0));
    assert!(results.notes[0].contains("2 raters are named Sam"));
}

#[test]
fn a_conflict_that_cannot_be_ordered_is_refused_with_both_rows() {
    for (first, second) in [("", ""), ("5", "5"), ("", "5")] {
        let files = [format!("{FULL}a,c,m,3,,,{first}"), format!("{FULL}\n\na,c,m,4,,,{second}")];
        let refusal = merge(&[&files[0], &files[1]]).unwrap_err().to_string();
        assert!(refusal.contains("3 (1.csv, row 2)"), "{refusal}");
        assert!(refusal.contains("4 (2.csv, row 4)"), "{refusal}");
    }
}

#[test]
fn a_blank_is_no_rival_to_a_rating() {
    let results = results(&[&format!("{PLAIN}a,c,m,\na,c,m,7\nb,c,m,NA\n")]);
    assert_eq!((results.ratings, results.skipped), (1, 1));
}

#[test]
fn a_slip_in_spelling_does_not_split_a_method() {
    let names =
        ["Switch", "switch.", "ｓｗｉｔｃｈ", "switch", "Café", "Cafe\u{301}", "a+b", "a-b"];
    let rows = names.iter().enumerate().map(|(rater, name)| format!("r{rater},c,{name},5\n"));
    let methods = results(&[&(PLAIN.to_owned() + &rows.collect::<String>())]).methods;
    let counts: Vec<_> = methods.iter().map(|method| (&*method.method, method.ratings)).collect();
    assert_eq!(counts, [("switch", 4), ("a+b", 1), ("a-b", 1), ("Café", 2)]);

    let rows: String = (0..21).map(|method| format!("r,c,m{method},5\n")).collect();
    assert!(
        merge(&[&(PLAIN.to_owned() + &rows)]).unwrap_err().to_string().contains("more than 20")
    );
}

#[test]
fn studies_are_never_mixed_silently() {
    let one = format!("{FULL}a,c,m,3,x,study-b,1");
    let refusal = merge(&[&one, &one.replace("study-b", "study-c")]).unwrap_err().to_string();
    assert!(refusal.contains("study-b (1.csv, row 2) and study-c (2.csv, row 2)"), "{refusal}");
    assert!(results(&[&one, &format!("{PLAIN}b,c,m,4")]).notes[0].contains("name no study"));

    let rows = read_rows("x.csv", one.as_bytes()).unwrap();
    let refusal = Ratings::merge(rows, Some(&fixture())).unwrap_err().to_string();
    assert!(refusal.starts_with("x.csv, row 2: this row is of a different study"), "{refusal}");
}

#[test]
fn causes_need_more_than_half_of_those_who_marked() {
    let study = fixture();
    let majority = |marks: &[&str]| {
        let rows =
            marks.iter().enumerate().map(|(n, marks)| format!("r{n},007,unshaded,,{marks}\n"));
        let file = format!("rater,chat,method,rating,causes\n{}", rows.collect::<String>());
        let ratings = Ratings::merge(read_rows("x", file.as_bytes()).unwrap(), Some(&study))?;
        assert!(matches!(ratings.rows()[0].value, Value::Causes(_)));
        let chat = majority_causes(&study, &ratings).chats.pop();
        Ok::<_, turnlight_ratings::MergeError>(
            chat.map(|chat| (chat.escalate, chat.causes.unwrap())),
        )
    };
    assert_eq!(
        majority(&["T1 T3", "T3 T2 T3", "T3 T1", ""]).unwrap(),
        Some((Some(true), vec![1, 3]))
    );
    assert_eq!(majority(&["T1", "T2"]).unwrap(), None);
    assert_eq!(majority(&["none", "none", "T2"]).unwrap(), Some((None, vec![])));
    assert!(majority(&["T4"]).unwrap_err().to_string().contains("has no turn 4"));
}

#[test]
fn one_name_in_two_letter_cases_is_one_rater() {
    let typed = results(&["rater,chat,method,rating\nzoë,1,m,3\nZoë,2,m,4\nZOE\u{308},1,m,3\n"]);
    assert_eq!((typed.raters.len(), typed.ratings), (1, 2));
    let apart = results(&["rater,chat,method,rating,rater_id\nsam,1,m,3,a\nSam,1,m,4,b\n"]);
    assert!(apart.notes[0].starts_with("2 raters are named"), "{:?}", apart.notes);
}

#[test]
fn merged_comments_are_masked() {
    let merged = merge(&["rater,chat,method,rating,comment\nAl,1,m,3,her PIN is 4821\n"]).unwrap();
    assert_eq!(merged.rows()[0].comment, "her PIN is [secret]");
}
