//! Passwords, which may look like anything, so that only the sentence around them shows them.

use std::ops::Range;

use crate::innocent::{full_date, is_year};
use crate::vocabulary::{GRAMMAR, REFERENCES, is_copula, is_quantity, is_reference, is_thing};
use crate::words::{List, QUOTES, Words, bare, count_digits, is_host, pieces};
use crate::{Masked, Sensitive};

/// How many words after its name a password may come, and how many bytes are read to find them.
const REACH: usize = 10;
const REACH_BYTES: usize = 400;
/// The most plain words in a pass phrase.
const PHRASE_WORDS: usize = 6;
/// So many words that are no remark make a pass phrase, even with a "correct" among them.
const SURE_PHRASE_WORDS: usize = 3;

static NAMES: List = List::new(
    "password* pasword passwd passphrase pass_word pass_phrase passcode pw pwd psw my_pass \
     security_answer secret_answer secret_word memorable_word maiden_name api_key \
     *passwort *kennwort zugangsdaten mot_de_passe mdp contraseña clave senha palavra_passe \
     parola_d_ordine *wachtwoord paswoord",
);

/// What people say of a password, or answer in place of one.
static REMARKS: List = List::new(
    "wrong incorrect* correct correcte correcta correcto right fine good bad invalid* valid* expir* lock* block* reset* \
     chang* forgot* lost gone missing work* broken reject* refus* accept* denied requir* need* \
     weak strong long short old new different case empty blank secure safe saved stored hacked \
     sent given stolen compromis* leaked unknown useless ridiculous stupid definitely apparently really \
     somehow suddenly currently no_longer password* email e_mail username login link error \
     problem* issue help agent human person cancel stop nothing something one \
     every time times today yesterday according despite even though although because \
     falsch* richtig* korrekt* ungültig* abgelaufen* gesperrt* vergessen weg geändert neu alt \
     angeblich sicher* zurück* kurz lang unbekannt funktion* mitarbeiter hilfe \
     faux erroné* bon mauvais oublié* perdu* bloqu* périmé* court inconnu apparemment conseiller aide \
     mal errónea errad* equivocad* caduc* vencid* olvid* nueva débil segur* demasiado corta larga agente ayuda \
     incorret* corret* certa esquec* nova fraca curta longa atendente ajuda \
     sbagliat* errat* giust* scadut* blocc* dimentic* nuova debole stata lunga operatore aiuto \
     fout* onjuist* juist* goed verkeerd* ongeldig* verlopen geblokkeerd* vergeten kwijt \
     gewijzigd nieuw helaas onbekend kort medewerker hulp",
);

/// How verbs and adverbs end, where more of a sentence is to come.
static VERB_ENDINGS: List = List::new("*ing *ed *ly *ment *mente *ando *endo *ada *ida *ata *lich");
static CONJUNCTIONS: List =
    List::new("and but or und aber oder et mais ou y pero e mas ma en maar");
/// How a clause begins that says which password is meant.
static WHICH: List = List::new(
    "that_i which_i das_ich welches_ich que_je que_j que_yo que_uso que_utilizo que_tengo que_puse \
     que_eu che_uso che_utilizzo che_ho dat_ik",
);
static LOGINS: List = List::new(
    "user username userid login benutzer* nutzer* identifiant utilisateur usuario utente gebruiker*",
);
static CHANGED: List = List::new("changed set geändert changé cambié mudei cambiato veranderd");
static TO: List = List::new("to auf zu en par a por para in naar");
static AS: List = List::new("as als comme como come");
static ASKING: List = List::new(
    "what enter type provide confirm tell give wie geben nennen quel saisir saisissez entrez \
     indiquez cuál introduce introduzca escribe ingresa qual digite informe inserisci wat voer",
);

pub(crate) fn find(words: &Words, found: &mut Vec<Masked>) {
    for word in (0..words.len()).filter(|&word| words.folded(word) == "pass") {
        find_after_pass(words, word, found);
    }
    for name in NAMES.matches(words) {
        // In a link, or in "password-reset".
        if name.end < words.len() && matches!(words.gap_before(name.end), "/" | "?" | "#" | "-") {
            continue;
        }
        let is_changed = CHANGED.is_before(words, name.start, 4);
        find_from(words, words.end(name.end - 1), false, is_changed, found);
        find_before(words, name.start, found);
    }
}

/// "Pass" has other meanings, so it needs a colon, a user's name, or an unmistakable password.
fn find_after_pass(words: &Words, pass: usize, found: &mut Vec<Masked>) {
    if pass > 0 && words.folded(pass - 1) == "boarding" {
        return;
    }
    let (text, from) = (words.text, words.end(pass));
    let has_colon = words.gap_before(pass + 1).starts_with([':', '=']);
    let has_user = pass > 1 && LOGINS.has(words, pass - 2) && !GRAMMAR.has(words, pass - 1);
    if has_colon || has_user {
        return find_from(words, from, has_user && !is_copula(words, pass + 1), false, found);
    }
    let next = pieces(text, from..text.floor_char_boundary(from + REACH_BYTES)).next();
    let is_password = |value: &Range<usize>| {
        let is_serial = !text[value.clone()].contains(char::is_lowercase);
        looks_secret(words, value.clone()) && (!is_serial || LOGINS.is_before(words, pass, 4))
    };
    let value = next.filter(|piece| piece.start > from).map(|piece| bare(text, piece));
    found.extend(value.filter(is_password).map(|bytes| Sensitive::Secret.at(bytes)));
}

/// Finds the password in the answer to a message that speaks of one.
pub(crate) fn find_answers(question: &Words, answer: &Words, found: &mut Vec<Masked>) {
    let Some(name) = NAMES.matches(question).pop() else { return };
    let ends_sentence = !question.follows(name.end, "") || GRAMMAR.has(question, name.end);
    let is_asked = ASKING.is_before(question, name.start, 4) && ends_sentence;
    find_from(answer, 0, is_asked && answer.len() == 1, false, found);
}

/// Reads on from a byte. A plain word counts only where it is announced, as after "is" or a colon.
fn find_from(
    words: &Words,
    from: usize,
    mut is_announced: bool,
    is_changed: bool,
    found: &mut Vec<Masked>,
) {
    let text = words.text;
    let limit = text.floor_char_boundary(from + REACH_BYTES);
    let pieces: Vec<_> = pieces(text, from..limit).take(REACH + PHRASE_WORDS).collect();
    // Once a sentence has said what the password is, a later "is" speaks of something else.
    let mut is_subject = true;
    // As in "das Passwort, das ich benutze, ist", where commas end nothing.
    let has_clause = WHICH.has(words, words.at_byte(from));
    for (index, piece) in pieces.iter().enumerate().take(REACH) {
        let typed = &text[piece.clone()];
        let unsigned = typed.trim_start_matches([':', '=', '：']);
        is_announced |= is_subject && (unsigned.len() < typed.len() || typed == "-");
        let piece = piece.end - unsigned.len()..piece.end;
        let value = bare(text, piece.clone());
        let word = words.at_byte(value.start);
        // Some of it may be a mere sign, or the "'s" of the name.
        if words.start(word) >= value.end {
            is_subject &=
                !typed.ends_with(['.', '!', '?']) && (has_clause || !typed.ends_with(','));
            continue;
        }
        if looks_secret(words, value.clone()) {
            found.push(Sensitive::Secret.at(value));
            (is_announced, is_subject) = (false, false);
        } else if is_subject
            && (is_copula(words, words.at_byte(value.end - 1))
                || (is_changed && TO.has(words, word)))
        {
            is_announced = true;
        } else if is_announced {
            let phrase = [&[piece], &pieces[index + 1..]].concat();
            found.extend(plain_phrase(words, &phrase).map(|bytes| Sensitive::Secret.at(bytes)));
            // "Is now sunshine" still announces it.
            is_announced = matches!(words.folded(word), "now" | "just" | "still" | "jetzt" | "nu");
            is_subject = false;
        } else {
            // "The password for my account is", but not "the password reset page is".
            let is_aside = has_clause || (GRAMMAR.has(words, words.at_byte(from)) && index < 4);
            let goes_on = value.end == piece.end || (has_clause && typed.ends_with(','));
            is_subject &= is_aside && !CONJUNCTIONS.has(words, word) && goes_on;
            is_announced = is_subject && typed.ends_with(':');
        }
    }
}

/// As in "Hunter2!x is my password" and "I tried Hunter2!x as my password".
fn find_before(words: &Words, name: usize, found: &mut Vec<Masked>) {
    let equates = |&word: &usize| is_copula(words, word) || AS.has(words, word);
    let Some(copula) = (name.saturating_sub(3)..name).rfind(equates) else {
        return;
    };
    let end = words.start(copula);
    let start = words.text.ceil_char_boundary(end.saturating_sub(REACH_BYTES));
    let value = pieces(words.text, start..end).last().map(|piece| bare(words.text, piece));
    let secret = value.filter(|value| looks_secret(words, value.clone()));
    found.extend(secret.map(|bytes| Sensitive::Secret.at(bytes)));
}

/// Whether a piece mixes letters with digits, signs or capitals, or is a number of its own.
fn looks_secret(words: &Words, value: Range<usize>) -> bool {
    let (typed, word) = (&words.text[value.clone()], words.at_byte(value.start));
    let inner = typed.trim_end_matches('!');
    let is_link = typed.contains("://") || typed.starts_with("www.");
    let is_email = typed.split_once('@').is_some_and(|(_, domain)| is_host(domain));
    if inner.chars().count() < 4 || is_link || is_email || is_reference(words, word) {
        return false;
    }
    let digits = count_digits(inner);
    if !inner.contains(char::is_alphabetic) {
        let is_measure = inner.contains([':', '.', ',', '/']) || is_quantity(words, word);
        let is_time = is_year(inner) && !(word > 0 && is_copula(words, word - 1));
        return digits >= 4 && !is_measure && !is_time && full_date(inner).is_none();
    }
    let has_signs = inner.contains(['!', '@', '#', '$', '%', '^', '&', '*', '_', '+', '~']);
    let mut pairs = inner.chars().zip(inner.chars().skip(1));
    let has_humps = pairs.any(|(a, b)| a.is_lowercase() && b.is_uppercase());
    let is_harmless = !has_signs && (is_thing(words, word) || is_quantity(words, word));
    (digits > 0 || has_signs || has_humps) && !is_harmless
}

/// The plain words that open `pieces`, unless they are the rest of a sentence.
fn plain_phrase(words: &Words, pieces: &[Range<usize>]) -> Option<Range<usize>> {
    let text = words.text;
    let first = bare(text, pieces[0].clone());
    if text[pieces[0].clone()].starts_with('[') {
        return None;
    }
    if text[pieces[0].start..].starts_with(['"', '\'', '“', '„', '‘', '`']) {
        let last = pieces
            .iter()
            .find(|piece| text[bare(text, Range::clone(piece)).end..piece.end].contains(QUOTES));
        let quoted = first.start..last.map_or(first.end, |last| bare(text, last.clone()).end);
        let word = words.at_byte(first.start);
        let is_remark = quoted == first && REMARKS.has(words, word);
        return (!is_remark).then_some(quoted);
    }
    let mut phrase = Vec::new();
    for piece in pieces.iter().take(PHRASE_WORDS) {
        let value = bare(text, piece.clone());
        let word = words.at_byte(value.start);
        let is_ordinary = GRAMMAR.has(words, word) || REFERENCES.has(words, word);
        if is_ordinary || value.is_empty() || is_quantity(words, word) {
            break;
        }
        let is_last = value.end < piece.end || text[piece.end..].starts_with('\n');
        phrase.push(value);
        if is_last {
            break;
        }
    }
    let is_plain = |value: &&Range<usize>| !REMARKS.has(words, words.at_byte(value.start));
    if phrase.iter().filter(is_plain).count() < SURE_PHRASE_WORDS {
        phrase.truncate(phrase.iter().take_while(is_plain).count());
    }
    let end = phrase.last()?.end;
    let next = words.at_byte(end);
    let ends_clause = !words.follows(next, "") || CONJUNCTIONS.has(words, next);
    let is_verb = VERB_ENDINGS.has(words, words.at_byte(first.start)) && !ends_clause;
    (!is_verb).then_some(first.start..end)
}
