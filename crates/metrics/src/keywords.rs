//! The rule that a team would write without a model.

const KEYWORDS: &str = "human agent representative rep operator person someone somebody \
    supervisor manager advisor complaint useless stupid ridiculous terrible awful worst \
    unacceptable frustrated frustrating angry idiot damn fuck fucking shit wtf";
const PHRASES: [&str; 3] = ["customer service", "live chat", "not helping"];

/// Whether any turn has a keyword, or one text comes three times. Case and punctuation aside.
pub(crate) fn rule_fires(texts: &[&str]) -> bool {
    let mut texts: Vec<String> = texts.iter().map(|text| spaced_words(text)).collect();
    texts.sort_unstable();
    texts.windows(3).any(|three| three[0] == three[2]) || texts.iter().any(|text| has_keyword(text))
}

fn spaced_words(text: &str) -> String {
    let lower = text.to_lowercase();
    let words: Vec<_> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    // Turns of emoji or punctuation alone are not all the same text.
    if words.is_empty() { lower } else { format!(" {} ", words.join(" ")) }
}

fn has_keyword(spaced: &str) -> bool {
    KEYWORDS.split(' ').chain(PHRASES).any(|keyword| {
        (spaced.match_indices(keyword)).any(|(at, _)| {
            spaced[..at].ends_with(' ') && spaced[at + keyword.len()..].starts_with(' ')
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn fires_on_whole_keywords_and_on_third_repeats() {
        let cases: [(&[&str], bool); 7] = [
            (&["Get me an AGENT!"], true),
            (&["customer  service, please"], true),
            (&["my personal report"], false),
            (&["puk code", "hello", "PUK code?", "puk  code"], true),
            (&["puk code", "puk code"], false),
            (&["👍", "?", "🙂"], false),
            (&[], false),
        ];
        for (texts, fires) in cases {
            assert_eq!(super::rule_fires(texts), fires, "{texts:?}");
        }
    }
}
