use turnlight_analysis::DocumentAnalysis;
use turnlight_analysis::shade::{Mark, Shade};
use turnlight_analysis::sheet::{Row, RowKind, Sheet, Verdict};
use turnlight_chat::{Chat, Document};
use turnlight_mask::{ChatMask, Masked, mask, masked_ranges};

/// Whether secrets and personal details are hidden.
#[derive(Clone, Copy, PartialEq)]
pub enum Privacy {
    Masked,
    AsTyped,
}

impl Privacy {
    /// For names too: a chat's id may be a phone number, and a class an e-mail address.
    pub(super) fn shown(self, text: &str) -> String {
        if self == Self::Masked { mask(text) } else { text.to_owned() }
    }

    /// A chat's sheet as it may be shown.
    pub fn chat(self, chat: &Chat, mut sheet: Sheet) -> Sheet {
        if self == Self::Masked {
            let mask = ChatMask::of(chat);
            sheet.brief.mask(chat, &mask);
            let ChatMask { id, turns: hidden } = mask;
            sheet.title = id;
            let messages =
                sheet.rows.iter_mut().filter(|row| !matches!(row.kind, RowKind::Divider(_)));
            for (row, hidden) in messages.zip(&hidden) {
                hide(row, 0, hidden);
            }
        }
        sheet
    }

    /// A document's sheet as it may be shown.
    pub fn document(
        self,
        document: &Document,
        analysis: &DocumentAnalysis,
        mut sheet: Sheet,
    ) -> Sheet {
        if self == Self::Masked {
            sheet.title = mask(&sheet.title);
            if let Verdict::Classified { class, label, .. } = &mut sheet.verdict {
                (*class, *label) = (mask(class), label.as_deref().map(mask));
            }
            // A number may straddle two sentences, so it is found in the whole text.
            let hidden = masked_ranges(&document.text);
            let starts = analysis.sentences.iter().map(|sentence| sentence.bytes.start);
            for (row, start) in sheet.rows.iter_mut().zip(starts.chain(analysis.unread_from)) {
                hide(row, start, &hidden);
            }
        }
        sheet
    }
}

/// Puts a placeholder for whatever is hidden in a row, whose text begins at `start` in its source.
fn hide(row: &mut Row, start: usize, hidden: &[Masked]) {
    let mut hidden =
        hidden[hidden.partition_point(|masked| masked.bytes.end <= start)..].iter().peekable();
    let (mut shown, mut marks) = (String::new(), Vec::new());
    let (mut at, mut span_end) = (start, start);
    for span in row.spans() {
        span_end += span.text.len();
        let mark_start = shown.len();
        while at < span_end {
            if let Some(masked) = hidden.next_if(|masked| masked.bytes.start <= at) {
                shown.push_str(masked.kind.placeholder());
                at = masked.bytes.end;
            } else {
                let next =
                    hidden.peek().map_or(span_end, |masked| masked.bytes.start.min(span_end));
                shown.push_str(&row.text[at - start..next - start]);
                at = next;
            }
        }
        if span.shade > Shade::NONE {
            marks.push(Mark { bytes: mark_start..shown.len(), shade: span.shade });
        }
    }
    (row.text, row.marks) = (shown.into(), marks.into());
}

#[cfg(test)]
mod tests {
    use turnlight_analysis::{Sentence, Word};

    use super::*;

    #[test]
    fn a_number_is_hidden_across_shaded_words_and_sentences() {
        let document = Document { text: "call 020 7946 0958 now".into(), ..Document::default() };
        for heavy in 0..3 {
            let word =
                |(index, bytes)| Word { bytes, weight: if index == heavy { 0.98 } else { 0.01 } };
            let sentence = |bytes, words: [_; 3]| Sentence {
                bytes,
                attention: None,
                words: words.into_iter().enumerate().map(word).collect(),
            };
            let analysis = DocumentAnalysis {
                class: 0,
                probabilities: vec![1.0],
                sentences: vec![
                    sentence(0..9, [0..2, 2..4, 5..8]),
                    sentence(9..22, [0..4, 5..9, 10..13]),
                ],
                unread_from: None,
            };
            let sheet = Sheet::of_document(&document, &analysis, &["a".into()]);
            let sheet = Privacy::Masked.document(&document, &analysis, sheet);
            let shown = |row: &Row| row.spans().iter().map(|span| span.text).collect::<String>();
            assert_eq!(
                Vec::from_iter(sheet.rows.iter().map(shown)),
                ["call [phone]", "[phone] now"]
            );
        }
    }
}
