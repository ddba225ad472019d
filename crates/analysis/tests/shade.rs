//! The shading rules that every view shares.

use turnlight_analysis::shade::{self, Badge, Column, Hundredths, Shade};
use turnlight_analysis::{Analysis, Word};

#[test]
fn near_even_attention_looks_even_at_any_length() {
    for count in 1..=1000 {
        for shares in [0.85, 1.0, 1.15] {
            assert_eq!(Shade::of_attention(shares / count as f64, count), Shade::EVEN);
        }
    }
}

#[test]
fn more_attention_is_never_lighter() {
    for count in 3..50 {
        let shades: Vec<_> =
            (0..=100).map(|step| Shade::of_attention(f64::from(step) / 100.0, count)).collect();
        assert!(shades.is_sorted());
        assert_eq!((shades[0], shades[100]), (Shade::NONE, Shade::DEEPEST));
    }
}

#[test]
fn the_four_switch_weights_differ() {
    let levels = [0.0, 1.0, 2.0, 3.0].map(|fired| Shade::of_fraction(fired / 3.0).level());
    assert_eq!(levels, [0, 2, 3, 5]);
}

#[test]
fn the_badge_follows_the_papers_rule() {
    for (turns, uniform, label, trusted) in [
        (0, true, "Too short", None),
        (1, true, "Too short", None),
        (2, true, "Uniform", Some(Column::Switch)),
        (2, false, "Distinct", Some(Column::Attention)),
    ] {
        let badge =
            Badge::of(&Analysis { attention: vec![0.5; turns], uniform, ..Default::default() });
        assert_eq!((badge.label(), badge.trusted()), (label, trusted));
    }
}

#[test]
fn spans_keep_the_text_whatever_the_ranges() {
    let text = "é👍 go";
    let ranges = || (0..12).flat_map(|start| (0..12).map(move |end| start..end));
    for (first, second) in ranges().flat_map(|a| ranges().map(move |b| (a.clone(), b))) {
        let words = [first, second].map(|bytes| Word { bytes, weight: 0.9 });
        let marks: Vec<_> = shade::marks(&words).collect();
        let joined: String = shade::spans(text, &marks).iter().map(|span| span.text).collect();
        assert_eq!(joined, text);
    }
    let words = [Word { bytes: 0..2, weight: 0.1 }, Word { bytes: 7..9, weight: 0.9 }];
    let spans = shade::spans(text, &Vec::from_iter(shade::marks(&words)));
    let marked: Vec<_> = spans.iter().map(|span| (span.text, span.shade > Shade::NONE)).collect();
    assert_eq!(marked, [("é👍 ", false), ("go", true)]);
}

#[test]
fn a_long_text_has_marks_on_its_few_heaviest_words_alone() {
    let marked = |weight: fn(usize) -> f32| {
        let words =
            Vec::from_iter((0..100).map(|at| Word { bytes: at..at + 1, weight: weight(at) }));
        Vec::from_iter(shade::marks(&words).map(|mark| mark.bytes.start))
    };
    assert_eq!(
        marked(|at| if at < 30 { 0.02 + at as f32 / 2000.0 } else { 0.002 }),
        [25, 26, 27, 28, 29]
    );
    assert_eq!(
        marked(|at| if at == 7 {
            0.4
        } else if at < 30 {
            0.02
        } else {
            0.0
        }),
        [7]
    );
}

#[test]
fn weights_show_two_decimals() {
    let shown = [0.0, 0.049, 2.0 / 3.0, 0.999, 12.5].map(|x| Hundredths::from(x).to_string());
    assert_eq!(shown, ["0.00", "0.05", "0.67", "1.00", "12.50"]);
}
