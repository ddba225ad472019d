//! Street addresses: a street with a house number, and the flat, postcode and town that follow.

use std::ops::Range;

use crate::innocent::is_year;
use crate::vocabulary::{GRAMMAR, REFERENCES, is_quantity, is_reference};
use crate::words::{List, Words, count_digits};
use crate::{Masked, Sensitive};

/// The most words in the name of a street or a town.
const NAME_WORDS: usize = 5;

/// Kinds of street that come after the name: "14 Elm Road".
static ENGLISH: List = List::new(
    "road rd street st avenue ave lane ln boulevard blvd crescent terrace parkway pkwy highway mews",
);
/// The same, where the word has other uses.
static ENGLISH_VAGUE: List = List::new(
    "drive dr way close court ct place pl square sq gardens grove park hill row circle walk green \
     trail rise view",
);
/// Kinds that end the name, before the number: "Hauptstraße 5", "Kerkstraat 12".
static GERMANIC: List = List::new(
    "*straße *str *weg *platz *allee *gasse *damm *ufer *chaussee \
     *straat *laan *plein *gracht *kade *singel *dijk *dreef *steeg",
);
static NO_STREET: List = List::new(
    "sitzplatz parkplatz stellplatz arbeitsplatz speicherplatz fensterplatz gangplatz rückweg \
     hinweg umweg vorweg onderweg gewoonweg simpelweg opslaan overslaan blokkade",
);
/// Kinds that come before the name: "12 rue de la Paix", "Calle Mayor 5".
static ROMANCE: List = List::new(
    "rue avenue boulevard bd impasse allée quai chemin calle avenida avda av paseo carretera \
     rua travessa praça alameda estrada viale piazza piazzale vicolo",
);
static ROMANCE_VAGUE: List =
    List::new("via corso largo strada place route cours plaza camino carrera ronda");
/// What things are sent or paid "via".
static CHANNELS: List =
    List::new("paypal amazon whatsapp email mail chat app sms klarna google apple");
static PARTICLES: List =
    List::new("de del della dei degli di da do dos das du des d l la le los las el van der den");
static BOXES: List = List::new(
    "po_box p_o_box postfach boîte_postale apartado caixa_postal casella_postale postbus",
);
static FLATS: List = List::new(
    "flat apt apartment unit suite floor wohnung appartement étage piso apto andar interno bus \
     etage puerta planta escalera bloco piano scala",
);
static DOORS: List = List::new("izq* izda dcha derecha esq esquerd* dto direit* frente");
static NUMBER_SIGNS: List = List::new("n nº no nr num número");
/// Words after which an address is expected.
static CUES: List = List::new(
    "address live deliver* ship* moved *adresse anschrift wohne habite livr* dirección vivo \
     domicilio morada endereço moro indirizzo abito *adres woon",
);

pub(crate) fn find(words: &Words, found: &mut Vec<Masked>) {
    for word in 0..words.len() {
        let readings = [english, germanic, romance, post_box, before_postcode];
        if let Some(street) = readings.iter().find_map(|read| read(words, word)) {
            let has_flat = street.start > 1
                && FLATS.has(words, street.start - 2)
                && is_house_number(words, street.start - 1);
            let start = street.start - if has_flat { 2 } else { 0 };
            found.push(Sensitive::Address.at(words.span(start..rest(words, street.end))));
        }
    }
}

/// Such as 14 or 221b.
fn is_house_number(words: &Words, word: usize) -> bool {
    let folded = words.folded(word);
    let digits = count_digits(folded);
    let is_time_or_date = [word, word + 1].into_iter().any(|later| {
        let is_between_numbers =
            later > 0 && words.is_number(later - 1, 1..=4) && words.is_number(later, 1..=4);
        is_between_numbers && matches!(words.gap_before(later), ":" | ".")
    });
    folded.starts_with(char::is_numeric)
        && digits <= 5
        && folded.chars().count() <= digits + 1
        && !folded.ends_with(['x', 'h'])
        && !is_time_or_date
        && !is_quantity(words, word)
        && !is_reference(words, word)
}

fn is_expected(words: &Words, word: usize) -> bool {
    CUES.is_before(words, word, 6)
}

/// From the kind of street, back over its name to the number.
fn english(words: &Words, kind: usize) -> Option<Range<usize>> {
    let is_vague = ENGLISH_VAGUE.has(words, kind);
    if !(is_vague || ENGLISH.has(words, kind)) || !words.follows(kind, "") {
        return None;
    }
    let number = (kind.saturating_sub(4)..kind.checked_sub(1)?)
        .rfind(|&word| is_house_number(words, word))?;
    let is_proper = |word: usize| !words.typed(word).starts_with(char::is_lowercase);
    let is_name = |word: usize| {
        // Without a sign that an address is meant, "1 One way" and "4 shops near St Paul's" are none.
        let is_alike = is_proper(word) == is_proper(kind) || (!is_vague && is_proper(word));
        words.follows(word, ".,'’-")
            && (!GRAMMAR.has(words, word) || words.is_capitalised(word) || words.typed(word) == "N")
            && ((is_alike && (!is_vague || is_proper(word))) || is_expected(words, number))
    };
    (number + 1..kind).all(is_name).then_some(number..kind + 1)
}

fn germanic(words: &Words, kind: usize) -> Option<Range<usize>> {
    if !GERMANIC.has(words, kind) || NO_STREET.has(words, kind) {
        return None;
    }
    let number = house_number_from(words, kind + 1)?;
    // "Berliner Straße" and "Karl-Marx-Allee" begin before their last word.
    let is_bare =
        matches!(words.folded(kind), "strasse" | "str" | "weg" | "platz" | "allee" | "damm");
    let mut start = kind;
    while start > 0 && kind - start < NAME_WORDS {
        let is_hyphenated = words.gap_before(start) == "-";
        let is_adjective = start == kind && is_bare && words.follows(start, "");
        if GRAMMAR.has(words, start - 1) || !(is_hyphenated || is_adjective) {
            break;
        }
        start -= 1;
    }
    let is_vague = matches!(words.folded(kind), "weg" | "platz");
    let is_named = start < kind && (words.is_capitalised(start) && words.is_capitalised(kind));
    (!is_vague || is_named || is_expected(words, start)).then_some(start..number + 1)
}

fn romance(words: &Words, kind: usize) -> Option<Range<usize>> {
    let is_short = words.folded(kind) == "c" && words.gap_before(kind + 1).starts_with('/');
    let is_vague = is_short || ROMANCE_VAGUE.has(words, kind);
    if !(is_vague || ROMANCE.has(words, kind)) || CHANNELS.has(words, kind + 1) {
        return None;
    }
    let (mut end, mut word, mut is_proper) = (None, kind + 1, false);
    while word <= kind + NAME_WORDS
        && words.follows(word, if word == kind + 1 { "./" } else { "'’-" })
    {
        // A number is part of the name in "Rua 25 de Abril" and "Via 4 Novembre".
        let is_date = end.is_none() && words.is_number(word, 1..=2);
        if !PARTICLES.has(words, word) && !is_date {
            let is_capitalised = words.is_capitalised(word);
            let is_over = GRAMMAR.has(words, word) || NUMBER_SIGNS.has(words, word);
            if is_over || count_digits(words.typed(word)) > 0 || (is_proper && !is_capitalised) {
                break;
            }
            (end, is_proper) = (Some(word + 1), is_capitalised);
        }
        word += 1;
    }
    // Nothing is paid or sent "via" at the start of a message, or after "in".
    let is_italian = words.folded(kind) == "via" && (kind == 0 || words.folded(kind - 1) == "in");
    let end = end.filter(|_| !is_vague || is_proper || is_italian || is_expected(words, kind))?;
    let repeats = kind > 0 && matches!(words.folded(kind - 1), "bis" | "ter");
    let before = kind.checked_sub(1 + usize::from(repeats));
    match before.filter(|&number| is_house_number(words, number) && words.follows(kind, ",")) {
        Some(number) => Some(number..end),
        None => house_number_from(words, end).map(|number| kind..number + 1),
    }
}

fn post_box(words: &Words, first: usize) -> Option<Range<usize>> {
    let number = BOXES.skip(words, first)?;
    words.is_number(number, 1..=6).then_some(first..number + 1)
}

/// A street of any name, known by the postcode and town after it: "Am Markt 3, 10115 Berlin".
fn before_postcode(words: &Words, number: usize) -> Option<Range<usize>> {
    let town = postcode(words, number + 1).filter(|_| words.follows(number + 1, ","))?;
    // In "July 31, 2013 Chicago" it is a year.
    let is_date = town == number + 2 && is_year(words.typed(number + 1));
    let has_town = words.is_capitalised(town) && words.follows(town, "");
    if is_date || !has_town || !is_house_number(words, number) {
        return None;
    }
    let is_name = |&word: &usize| {
        words.follows(word + 1, "-.") && (words.is_capitalised(word) || PARTICLES.has(words, word))
    };
    let start = (number.saturating_sub(3)..number).rev().take_while(is_name).last()?;
    Some(start..number + 1)
}

/// The house number at `word`, which may have "no." before it.
fn house_number_from(words: &Words, word: usize) -> Option<usize> {
    let number = word + usize::from(NUMBER_SIGNS.has(words, word));
    (words.follows(word, ".,#") && is_house_number(words, number)).then_some(number)
}

/// The word after the postcode at `word`: 10115, 1000-001, 1012 AB or SW1A 1AA.
fn postcode(words: &Words, word: usize) -> Option<usize> {
    let (first, second) = (words.folded(word), words.folded(word + 1));
    let is_british = (2..=4).contains(&first.len())
        && first.starts_with(char::is_alphabetic)
        && count_digits(first) > 0
        && second.len() == 3
        && second.starts_with(char::is_numeric)
        && count_digits(second) == 1;
    let is_dutch =
        first.len() == 6 && count_digits(first) == 4 && first.starts_with(char::is_numeric);
    if is_british || is_dutch {
        return Some(word + 1 + usize::from(is_british));
    }
    if !words.is_number(word, 4..=5) || is_quantity(words, word) {
        return None;
    }
    let has_letters =
        second.len() == 2 && words.typed(word + 1).bytes().all(|b| b.is_ascii_uppercase());
    let has_digits = words.gap_before(word + 1) == "-" && words.is_number(word + 1, 3..=4);
    Some(word + 1 + usize::from(has_letters || has_digits))
}

/// The word after the flat at `word`: "Apt 4", "3B", "3º B" or "2.º Esq".
fn flat(words: &Words, word: usize) -> Option<usize> {
    if !words.follows(word, ".,-") {
        return None;
    }
    if FLATS.has(words, word) && count_digits(words.typed(word + 1)) > 0 {
        return Some(word + 2);
    }
    let typed = words.typed(word);
    let after_floor = typed.trim_start_matches(|c: char| c.is_ascii_digit());
    if !(1..=3).contains(&(typed.len() - after_floor.len())) || is_quantity(words, word) {
        return None;
    }
    let is_letter = |text: &str| matches!(text.as_bytes(), [b'A'..=b'H' | b'a'..=b'f']);
    let door = after_floor.trim_start_matches(['º', 'ª']);
    if !door.is_empty() {
        return is_letter(door).then_some(word + 1);
    }
    let next = word + 1 + usize::from(matches!(words.typed(word + 1), "º" | "ª"));
    let is_ordinal =
        !after_floor.is_empty() || next > word + 1 || words.gap_before(next).starts_with('°');
    let is_capital = is_letter(words.typed(next)) && words.typed(next) != words.folded(next);
    let has_door = words.follows(next, ".°-") && (is_capital || DOORS.has(words, next));
    (is_ordinal || has_door).then_some(next + usize::from(has_door))
}

/// The word after the flat, postcode and town that follow a street.
fn rest(words: &Words, mut end: usize) -> usize {
    if matches!(words.gap_before(end), "-" | "/") && words.is_number(end, 1..=3) {
        end += 1;
    }
    // A staircase, a floor and a door.
    for _ in 0..3 {
        end = flat(words, end).unwrap_or(end);
    }
    let is_town = |word: usize| {
        words.follows(word, ",-") && !GRAMMAR.has(words, word) && !REFERENCES.has(words, word)
    };
    for word in end..end + NAME_WORDS {
        if let Some(after) = postcode(words, word).filter(|_| words.follows(word, ",")) {
            // The town comes either before the postcode or after it.
            let is_named = |&town: &usize| {
                word == end
                    && is_town(town)
                    && words.follows(town, "-")
                    && words.is_capitalised(town)
            };
            return after + (after..after + 2).take_while(is_named).count();
        }
        if !is_town(word) {
            break;
        }
    }
    end
}
