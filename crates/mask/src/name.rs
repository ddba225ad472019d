//! The customer's name, as the log gives it or as the customer does.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use crate::vocabulary::GRAMMAR;
use crate::words::{List, Words, count_digits, fold};
use crate::{Masked, Sensitive};

/// The most words of a name that a customer types.
const NAME_WORDS: usize = 4;

/// What a log calls a customer whose name it does not know.
static STAND_INS: List = List::new(
    "customer client user visitor guest anonymous unknown contact lead caller human web website \
     kunde kundin besucher gast visiteur cliente usuario visitante utente ospite klant bezoeker",
);
/// Parts of a name that are no name by themselves.
static PARTICLES: List = List::new(
    "mr mrs ms miss dr herr frau mme sr sra sig jr van von der den de del della di da do dos du la \
     le el ten ter",
);
/// Names that are also everyday words, and so count only with a capital or beside another name.
static EVERYDAY: List = List::new(
    "bill mark may june april august grace hope joy rose pat sue rob chase grant max frank jack \
     page price cash card day long young white black brown green king hall wood park bank best \
     love case post klein lang kurz neu weiß petit blanc bon claire pierre luz paz sol cruz rosa \
     mar dias costa bianco groot",
);
static INTRODUCTIONS: List = List::new(
    "my_name_is my_name_s my_full_name_is my_last_name_is my_first_name_is my_surname_is \
     mein_name_ist ich_heiße je_m_appelle mon_nom_est me_llamo mi_nombre_es meu_nome_é chamo_me \
     me_chamo mi_chiamo mio_nome_è mijn_naam_is ik_heet",
);
static QUESTIONS: List = List::new(
    "your_name your_full_name your_first_name your_last_name your_first_and_last_name ihr_name \
     ihren_namen dein_name votre_nom tu_nombre su_nombre seu_nome tuo_nome suo_nome uw_naam je_naam",
);
/// What may follow "my name is" in place of a name.
static REMARKS: List = List::new(
    "wrong incorrect* correct* missing spel* misspel* different falsch* mal incorreto errado \
     sbagliato verkeerd fout agent human",
);

/// The words of a customer's name, folded.
#[derive(Default)]
pub(crate) struct Name(HashSet<String>);

impl Name {
    /// Takes in the name that a log gives.
    pub fn add(&mut self, name: &str) {
        // An address is hidden anyway, and its parts are words such as "info" and "com".
        for name in name.split(',').filter(|name| !name.contains('@')) {
            let words = Words::of(name);
            if STAND_INS.matches(&words).is_empty() {
                (0..words.len()).for_each(|word| self.add_word(&words, word));
            }
        }
    }

    /// Takes in a name that the customer gives, as in "my name is Jo Li" or when asked for it.
    pub fn learn(&mut self, question: Option<&Words>, said: &Words) {
        let mut starts: Vec<usize> =
            INTRODUCTIONS.matches(said).iter().map(|cue| cue.end).collect();
        let is_asked = question.is_some_and(|question| !QUESTIONS.matches(question).is_empty());
        if is_asked && (1..=NAME_WORDS).contains(&said.len()) && said.is_capitalised(said.len() - 1)
        {
            starts.push(0);
        }
        for start in starts {
            // Someone who types no capitals gives no sign of where their name ends.
            let is_proper = said.is_capitalised(start);
            for word in start..start + if is_proper { NAME_WORDS } else { 2 } {
                let is_ordinary = GRAMMAR.has(said, word) || REMARKS.has(said, word);
                let fits = !is_ordinary && (!is_proper || said.is_capitalised(word));
                if !said.follows(word, "-'’") || !(fits || PARTICLES.has(said, word)) {
                    break;
                }
                self.add_word(said, word);
            }
        }
    }

    fn add_word(&mut self, words: &Words, word: usize) {
        let folded = words.folded(word);
        let letters = folded.chars().count() - count_digits(folded);
        if letters < 2 || PARTICLES.has(words, word) {
            return;
        }
        // "Josés Paket" is José's, but "bills" are not Bill's.
        let takes_s = letters > 2 && !EVERYDAY.has(words, word) && !GRAMMAR.has(words, word);
        for spelling in [folded.to_owned(), spelled_out(words.typed(word))] {
            self.0.extend(takes_s.then(|| format!("{spelling}s")));
            self.0.insert(spelling);
        }
    }

    pub fn find(&self, words: &Words, found: &mut Vec<Masked>) {
        let is_name = |word: usize| {
            let typed = words.typed(word);
            self.0.contains(words.folded(word))
                || (!typed.is_ascii() && self.0.contains(&spelled_out(typed)))
        };
        let mut word = 0;
        while word < words.len() {
            let (start, mut end) = (word, word + 1);
            word += 1;
            if !is_name(start) {
                continue;
            }
            // The parts of a whole name become one placeholder, with the "van der" between them.
            while word < end + 3 && words.follows(word, "-'’_.") {
                let is_initial =
                    words.typed(word).len() == 1 && words.typed(word) != words.folded(word);
                if is_name(word) {
                    end = word + 1;
                } else if !PARTICLES.has(words, word) && !is_initial {
                    break;
                }
                word += 1;
            }
            word = end;
            if end - start > 1 || !is_everyday(words, start) {
                found.push(Sensitive::Name.at(words.span(start..end)));
            }
        }
    }
}

/// A name as it is typed without its special letters: "mueller" for "Müller".
fn spelled_out(name: &str) -> String {
    let letters: String = name.to_lowercase().nfd().collect();
    fold(&letters.replace('\u{308}', "e").replace('\u{30a}', "a").replace('ø', "oe"))
}

/// Whether a name is used as the everyday word that it also is: "my bill", "Will you help?".
fn is_everyday(words: &Words, word: usize) -> bool {
    let opens_sentence = word == 0 || words.gap_before(word).contains(['.', '!', '?']);
    let goes_on = words.follows(word + 1, "") && GRAMMAR.has(words, word + 1);
    (EVERYDAY.has(words, word) || GRAMMAR.has(words, word))
        && (!words.is_capitalised(word) || (opens_sentence && goes_on))
}
