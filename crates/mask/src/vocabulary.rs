//! The words that several searches share. Each list takes the languages in the same order.

use crate::words::{List, Words};

/// Words that hold a sentence together, and are no part of a secret or a street's name.
pub(crate) static GRAMMAR: List = List::new(
    "a an the my your his her our their this that these those it its i me you he she we us they \
     them is are was were be been being am isn isnt wasn do does did don doesn didn have has had \
     can cannot cant could will won would should not no yes ok okay and or but so if as at by for \
     from in into of off on out to up down with without about over what which where when why how \
     who here there now then also just only still again already always never very too all any \
     some same another more please thanks thank hi hello hey \
     der die das den dem ein eine einen einem mein meine meinem ich du sie es wir mir mich ist war \
     sind nicht kein keine und oder aber im mit von zu zum zur für auf aus bei seit nach wie wo \
     jetzt noch schon immer nur auch sehr doch leider wieder bitte danke ja nein hallo \
     le la les l un une des du de d mon ma mes votre ce c je j il elle ne n pas est et ou mais \
     dans sur pour par avec sans que qui plus trop très toujours déjà bien oui non merci bonjour \
     el los las lo una mi mis su tu es está y o pero en con por para del al muy ya aún siempre \
     sí gracias hola \
     os um uma meu minha seu sua eu não e mas em na com da muito já ainda sempre sim obrigado \
     obrigada olá \
     gli mio mia suo io di della che per nel troppo molto già ancora grazie ciao \
     het een mijn uw ik dat dit niet geen maar van op met voor naar te nog nu ook weer erg nee \
     bedankt",
);

/// "Is" and "was".
static COPULAS: List =
    List::new("is was s be ist war lautet est était es era sería é foi è sarebbe luidt");

/// The things whose numbers an agent needs.
pub(crate) static REFERENCES: List = List::new(
    "order ord invoice inv booking reservation confirmation ticket case claim ref reference \
     tracking shipment parcel purchase receipt transaction error version build serial model sku \
     isbn flight item article product \
     bestell* auftrag* rechnung* buchung* reservierung* sendung* vorgang* ticketn* fehler* \
     artikeln* serienn* kundenn* paket* flug \
     commande facture dossier suivi colis erreur série vol \
     pedido factura reserva referencia seguimiento envío caso incidencia localizador vuelo \
     encomenda fatura protocolo rastreio rastreamento chamado erro versão voo \
     ordine fattura prenotazione pratica spedizione riferimento errore versione volo \
     ordern* factuur* boeking* reservering* zending* klantn* pakket* fout* versie vlucht",
);

/// Words that may stand between one of those and its number.
static NUMBER_WORDS: List =
    List::new("number no nr n nº num id code nummer numéro código codice de del do di d");

/// What a number may count.
static UNITS: List = List::new(
    "x times second* sec min mins minut* h hour* hrs day days week* month* year* am pm miles km \
     kg mb gb percent points items people stars digit* character* eur euro* usd gbp chf dollar* \
     pounds bucks yen \
     mal sekunde* stunde* tag tage* woche* monat* jahr* uhr punkte stellig* zeichen \
     fois heure* jour* semaine* mois ans chiffres caractères \
     vez veces hora* día días semana* mes meses año* pesos \
     vezes reais volte ore giorn* settiman* mese mesi anni cifre caratteri \
     keer uur dag dagen weken maand* jaar cijfer* tekens",
);

pub(crate) const CURRENCY_SIGNS: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];

pub(crate) fn is_copula(words: &Words, word: usize) -> bool {
    // Without its accent, the Portuguese and Italian "is" means "and". Italians may write "e'".
    let is_and = words.typed(word) == "e" && !words.gap_before(word + 1).starts_with(['\'', '’']);
    COPULAS.has(words, word) && !is_and
}

/// Whether a word comes after the likes of "order", "order no." or "booking number is".
pub(crate) fn is_reference(words: &Words, word: usize) -> bool {
    let is_filler = |&other: &usize| NUMBER_WORDS.has(words, other) || is_copula(words, other);
    let Some(noun) = (word.saturating_sub(5)..word).rev().find(|other| !is_filler(other)) else {
        return false;
    };
    let is_in_case =
        words.folded(noun) == "case" && noun > 0 && matches!(words.folded(noun - 1), "in" | "any");
    REFERENCES.has(words, noun)
        && !is_in_case
        && (noun + 1..=word).all(|next| words.follows(next, ".#:(-°'’"))
}

/// Whether the number that `word` holds is a price, or counts something.
pub(crate) fn is_quantity(words: &Words, word: usize) -> bool {
    let after = words.gap_before(word + 1);
    let after = after.strip_prefix([' ', '\u{a0}']).unwrap_or(after);
    words.gap_before(word).ends_with(CURRENCY_SIGNS)
        || after.starts_with(CURRENCY_SIGNS)
        || after.starts_with('%')
        || (words.follows(word + 1, "-") && UNITS.has(words, word + 1))
}

/// Products that are spelled like passwords.
static PRODUCTS: List = List::new(
    "iphone* ipad* ios* macos macbook windows* win10 win11 android* office365 o365 1password \
     lastpass keepass paypal whatsapp youtube linkedin icloud playstation ps4 ps5 covid19 wifi",
);

/// Whether a word with digits or capitals in it is the likes of "10am", "3rd", "24h" or "iPhone15".
pub(crate) fn is_thing(words: &Words, word: usize) -> bool {
    const ENDINGS: [&str; 12] =
        ["st", "nd", "rd", "th", "e", "er", "eme", "o", "a", "de", "fa", "g"];
    let folded = words.folded(word);
    let unit = folded.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_measure = (1..=3).contains(&(folded.len() - unit.len()))
        && (ENDINGS.contains(&unit) || UNITS.has(&Words::of(unit), 0));
    is_measure || PRODUCTS.has(words, word)
}
