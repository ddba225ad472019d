//! Finds the sentences of a long message that ask for something.
//!
//! The model's `need` says that a message is about a matter, and fires on its background too.

use std::ops::Range;

/// Words with which people ask, in the model's languages.
const ASKING: &str = "please,pls,i want,i need,i would like,i d like,can you,could you,\
    bitte,möchte,brauche,ich will,hätte gern,können sie,\
    vous plaît,svp,merci de,veuillez,je veux,voudrais,souhaite,j aimerais,pouvez vous,\
    por favor,quiero,quisiera,necesito,me gustaría,quero,queria,preciso,gostaria,\
    per favore,vi prego,voglio,vorrei,ho bisogno,graag,alstublieft,aub,ik wil,wil ik,kunt u";
const MOST_SENTENCES: usize = 2;
/// "Can you look into it?" does not say into what.
const SELF_CONTAINED_WORDS: usize = 10;

/// Whether a text is a question, or has the words of a request.
pub fn asks(text: &str) -> bool {
    let lower = text.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let spaced = format!(" {} ", Vec::from_iter(words).join(" "));
    let is_question = text.split_whitespace().any(|word| word.ends_with('?'));
    is_question || ASKING.split(',').any(|cue| spaced.contains(&format!(" {cue} ")))
}

/// The sentences that state a request, in order. `topic` is the one that says what it is about.
pub fn stated(text: &str, sentences: &[Range<usize>], topic: Range<usize>) -> Vec<Range<usize>> {
    let words = |sentence: &Range<usize>| text[sentence.clone()].split_whitespace().count();
    let asking = sentences.iter().filter(|&sentence| asks(&text[sentence.clone()]));
    let mut picked: Vec<_> = asking.take(MOST_SENTENCES).cloned().collect();
    if picked.iter().all(|sentence| words(sentence) < SELF_CONTAINED_WORDS) {
        picked.push(topic);
    }
    picked.sort_by_key(|sentence| sentence.start);
    picked.dedup();
    picked
}
