//! Names each topic by the phrases that many of its requests have, and few of the others'.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use turnlight_analysis::capitalised;
use unicode_segmentation::UnicodeSegmentation;

use crate::Pause;

const LONGEST_PHRASE: usize = 4;
const LONGEST_WORD: usize = 30;
const LONGEST_REQUEST: usize = 50;
const MOST_PHRASES: usize = 3;
/// A further phrase must score this much of the first one's score.
const WORTH_ADDING: f64 = 0.35;
/// What each further content word adds to a phrase's score, so that "lost card" beats "card".
const LENGTH_BONUS: f64 = 1.0;

static FUNCTION_WORDS: LazyLock<BTreeSet<&str>> =
    LazyLock::new(|| include_str!("function-words.txt").split_whitespace().collect());

/// A different name for each list of requests. The lists are not empty.
pub async fn names(topics: &[Vec<String>], pause: &mut impl Pause) -> Option<Vec<String>> {
    let mut shares = Vec::new();
    let mut summed_shares: BTreeMap<String, f64> = BTreeMap::new();
    for requests in topics {
        let mut own: BTreeMap<String, f64> = BTreeMap::new();
        for phrase in requests.iter().flat_map(|request| phrases(request)) {
            *own.entry(phrase).or_default() += 1.0 / requests.len() as f64;
        }
        // What only one customer said describes no topic, and may identify them.
        own.retain(|_, share| *share * requests.len() as f64 > 1.5);
        for (phrase, share) in &own {
            *summed_shares.entry(phrase.clone()).or_default() += share;
        }
        shares.push(own);
        pause().await?;
    }

    let mut names: Vec<String> = Vec::new();
    for (own, requests) in shares.iter().zip(topics) {
        let score = |phrase: &str, share: f64| {
            let further_words = content_words(phrase).count() as f64 - 1.0;
            share * (share / summed_shares[phrase]).sqrt() * (1.0 + LENGTH_BONUS * further_words)
        };
        let scored = own.iter().map(|(phrase, &share)| (&**phrase, score(phrase, share)));
        let name = best_phrases(scored.collect()).unwrap_or_else(|| requests[0].clone());
        let name = capitalised(in_a_request(&name, requests).unwrap_or(&name));
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let unused =
            std::iter::once(name.clone()).chain(numbered).find(|name| !names.contains(name));
        names.extend(unused);
        pause().await?;
    }
    Some(names)
}

/// One word, such as "open", is no name. The most typical short request that has it stands for it.
fn in_a_request<'a>(name: &str, requests: &'a [String]) -> Option<&'a str> {
    let fits =
        |request: &&String| request.len() <= LONGEST_REQUEST && phrases(request).contains(name);
    requests.iter().find(fits).filter(|_| !name.contains(' ')).map(String::as_str)
}

/// The best few that have no word in common, as a list.
fn best_phrases(mut scored: Vec<(&str, f64)>) -> Option<String> {
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    let least = scored.first()?.1 * WORTH_ADDING;
    let mut chosen: Vec<&str> = Vec::new();
    for (phrase, _) in scored.into_iter().take_while(|&(_, score)| score >= least) {
        let mut said = chosen.iter().flat_map(|phrase| content_words(phrase));
        // One word may be the other's plural or past.
        let repeats = said.any(|old| {
            content_words(phrase).any(|new| new.starts_with(old) || old.starts_with(new))
        });
        if !repeats && chosen.len() < MOST_PHRASES {
            chosen.push(phrase);
        }
    }
    Some(chosen.join(", "))
}

fn content_words(phrase: &str) -> impl Iterator<Item = &str> {
    phrase.split(' ').filter(|word| is_content(word))
}

pub fn is_content(word: &str) -> bool {
    word.len() > 1 && !FUNCTION_WORDS.contains(word)
}

/// The runs of words that begin and end with a content word. None crosses a stop, a number or a
/// placeholder such as `[email]`.
fn phrases(request: &str) -> BTreeSet<String> {
    let request = request.to_lowercase().replace('’', "'");
    let outside_brackets =
        request.split('[').map(|part| part.split_once(']').map_or(part, |(_, after)| after));
    let mut phrases = BTreeSet::new();
    for clause in outside_brackets.flat_map(|part| part.split(['.', ',', '?', '!', ';', ':'])) {
        let words: Vec<&str> = clause.unicode_words().collect();
        for run in words.split(|word| word.contains(char::is_numeric) || word.len() > LONGEST_WORD)
        {
            let windows = (1..=LONGEST_PHRASE).flat_map(|length| run.windows(length));
            let whole =
                windows.filter(|words| is_content(words[0]) && is_content(words[words.len() - 1]));
            phrases.extend(whole.map(|words| words.join(" ")));
        }
    }
    phrases
}
