//! Values that only the words before them give away: codes, expiry dates, document numbers.

use std::ops::Range;

use crate::innocent::{full_date, is_year};
use crate::number::{CARD_DIGITS, spelled_digits};
use crate::vocabulary::{GRAMMAR, REFERENCES, is_copula, is_quantity, is_reference, is_thing};
use crate::words::{List, Words, count_digits};
use crate::{Masked, Sensitive};

/// How many words after its name a value may come.
const REACH: usize = 12;
/// The most groups that a value is written in.
const MAX_GROUPS: usize = 16;

/// The names of one kind of value.
struct Cue {
    names: List,
    kind: Sensitive,
    /// Where the value that starts at a word ends, if one does.
    value: fn(&Words, usize) -> Option<usize>,
    /// Whether the name also has harmless uses, as in "promo code" and "the voucher expires".
    is_vague: bool,
}

static CUES: [Cue; 8] = [
    Cue {
        names: List::new(
            "pin pincode puk otp 2fa mfa passcode security_code verification_code access_code \
             login_code sms_code one_time_code authentication_code recovery_code backup_code \
             reset_code verification_number secret_number \
             tan smstan geheimzahl geheimnummer sicherheitscode bestätigungscode einmalcode \
             verifizierungscode zugangscode \
             code_secret code_confidentiel code_de_sécurité code_de_vérification code_d_accès \
             código_de_seguridad código_de_verificación código_de_acceso número_secreto nip \
             código_de_segurança código_de_verificação código_de_acesso \
             codice_di_sicurezza codice_di_verifica codice_di_accesso codice_segreto numero_segreto \
             beveiligingscode verificatiecode inlogcode toegangscode",
        ),
        kind: Sensitive::Secret,
        value: mixed_code,
        is_vague: false,
    },
    Cue {
        names: List::new("*code codes código códigos codice codici kode token digit_number"),
        kind: Sensitive::Secret,
        value: code,
        is_vague: true,
    },
    Cue {
        names: List::new(
            "sms texted the_text a_text your_text text_says text_said text_message message_says \
             message_said email_says sent_me emailed_me authenticator \
             mir_geschickt nachricht_steht texto m_avez_envoyé message_dit me_enviaron me_llegó \
             mensaje_dice me_enviaram mensagem_diz mi_avete_mandato messaggio_dice sms_je \
             bericht_staat",
        ),
        kind: Sensitive::Secret,
        value: texted_code,
        is_vague: false,
    },
    Cue {
        names: List::new(
            "cvv cvv2 cvc cvc2 ccv cv2 csc security_code security_number on_the_back \
             *prüfnummer *prüfziffer sicherheitscode rückseite cryptogramme code_de_sécurité au_dos \
             código_de_seguridad reverso código_de_segurança verso codice_di_sicurezza sul_retro \
             beveiligingscode achterkant",
        ),
        kind: Sensitive::Secret,
        value: check_digits,
        is_vague: false,
    },
    Cue {
        names: List::new(
            "exp expir* valid_thru valid_until valid_to good_thru gültig* ablauf* läuft valable \
             validité caduc* vence vencimiento validade vencimento válido scade scadenza verval* \
             verloopt geldig",
        ),
        kind: Sensitive::Secret,
        value: expiry,
        is_vague: true,
    },
    Cue {
        names: List::new(
            "passport ssn social_security my_social national_insurance ni_number nino national_id \
             id_card identity_card identity_number my_id_number driver_s_license driver_s_licence \
             drivers_license drivers_licence driving_licence driving_license licence_number \
             license_number tax_id tax_number nhs_number aadhaar \
             reisepass* passnummer *ausweis *ausweisnummer steuer_id steuernummer steuerident* \
             *versicherungsnummer versichertennummer führerschein* ahv \
             passeport sécurité_sociale sécu nir carte_d_identité cni numéro_fiscal \
             permis_de_conduire registre_national \
             pasaporte dni nif curp rfc cédula seguridad_social mi_nie número_de_nie \
             passaporte cpf rg cnh niss cartão_de_cidadão contribuinte identidade \
             passaporto codice_fiscale carta_d_identità carta_di_identità tessera_sanitaria patente \
             paspoort* bsn burgerservicenummer sofinummer rijksregisternummer rijbewijs* \
             identiteitskaart",
        ),
        kind: Sensitive::Id,
        value: document_number,
        is_vague: false,
    },
    Cue {
        names: List::new(
            "iban bank_account account_number account_no acct sort_code routing \
             kontonummer konto_nr bankleitzahl blz rib numéro_de_compte compte_bancaire \
             número_de_cuenta cuenta_bancaria clabe nib número_da_conta conta_corrente \
             numero_di_conto conto_corrente rekeningnummer bankrekening*",
        ),
        kind: Sensitive::Account,
        value: document_number,
        is_vague: false,
    },
    Cue {
        names: List::new(
            "dob d_o_b birth birthdate birthday born geburtsdatum geburtstag geboren naissance \
             né_le née_le nacimiento nací nascimento nasci nascita nato_il nata_il geboortedatum",
        ),
        kind: Sensitive::Birthdate,
        value: date,
        is_vague: false,
    },
];

/// What makes a code or an expiry date harmless, besides [`REFERENCES`].
static HARMLESS: List = List::new(
    "promo* discount voucher coupon gift offer referral zip* post* area country dial* status bar \
     barcode qr source dress sort subscription plan trial contract warranty \
     rabatt* gutschein* aktions* länder* abo vertrag réduction abonnement \
     descuento cupón desconto cupom sconto avviamento korting* actie* streepjes*",
);

/// Words that show a code to be one that was sent to prove who the customer is.
static SENT: List = List::new(
    "sent texted emailed received sms gesendet geschickt erhalten bekommen envoyé reçu enviado \
     enviaron enviaste recibí recibido enviou enviaram recebi inviato mandato ricevuto gestuurd \
     ontvangen gekregen",
);

static SINCE: List = List::new("since in until seit depuis en desde em dal nel sinds");

static MONTHS: List = List::new(
    "jan* feb* mar march apr* may jun* jul* aug* sep sept* oct* nov* dec december \
     märz mai okt* dez* fév* mars avril juin juillet août décembre \
     enero marzo abril mayo agosto diciembre março maio setembro outubro \
     gennaio maggio giugno luglio settembre ottobre dicembre maart mei",
);

pub(crate) fn find(words: &Words, found: &mut Vec<Masked>) {
    for cue in &CUES {
        for name in cue.mentions(words) {
            cue.find_from(words, name.end, found);
            cue.find_before(words, name.start, found);
        }
    }
    found.extend((0..words.len()).filter(|&word| is_glued(words.folded(word))).map(|word| {
        let digits = count_digits(words.folded(word));
        Sensitive::Secret.at(words.end(word) - digits..words.end(word))
    }));
}

/// Finds the values in an answer whose names were in the question.
pub(crate) fn find_answers(question: &Words, answer: &Words, found: &mut Vec<Masked>) {
    for cue in CUES.iter().filter(|cue| !cue.mentions(question).is_empty()) {
        cue.find_from(answer, 0, found);
    }
}

/// Finds the expiry date and check digits that follow a card number without being named.
pub(crate) fn find_after_cards(words: &Words, found: &mut Vec<Masked>) {
    let cards = found.iter().filter(|masked| masked.kind == Sensitive::Card);
    let after_cards: Vec<usize> = cards.map(|card| words.at_byte(card.bytes.end)).collect();
    for mut word in after_cards {
        for value in [expiry, check_digits, expiry] {
            if let Some(end) = value(words, word).filter(|_| !is_quantity(words, word)) {
                found.push(Sensitive::Secret.at(words.span(word..end)));
                word = end;
            }
        }
    }
}

impl Cue {
    fn mentions(&self, words: &Words) -> Vec<Range<usize>> {
        let mut mentions = self.names.matches(words);
        mentions.retain(|name| !(self.is_vague && is_harmless(words, name)));
        mentions
    }

    fn find_from(&self, words: &Words, first: usize, found: &mut Vec<Masked>) {
        let mut word = first;
        // What follows the next name is that name's to find.
        while word < words.len().min(first + REACH) && !self.names.has(words, word) {
            let Some(end) = (self.value)(words, word) else {
                word += 1;
                continue;
            };
            let is_other =
                is_reference(words, word) && REFERENCES.is_from(words, first, word - first);
            let is_time = word > first
                && self.kind == Sensitive::Secret
                && SINCE.has(words, word - 1)
                && is_year(words.typed(word));
            if !is_other && !is_time && !is_quantity(words, word) && !is_quantity(words, end - 1) {
                found.push(self.kind.at(words.span(word..end)));
            }
            word = end;
        }
    }

    /// As in "482913 is your code".
    fn find_before(&self, words: &Words, name: usize, found: &mut Vec<Masked>) {
        let Some(copula) = (name.saturating_sub(4)..name).rfind(|&word| is_copula(words, word))
        else {
            return;
        };
        let is_value = |&word: &usize| (self.value)(words, word) == Some(copula);
        if let Some(word) = (copula.saturating_sub(4)..copula).find(is_value)
            && !is_reference(words, word)
        {
            found.push(self.kind.at(words.span(word..copula)));
        }
    }
}

/// Whether a name is part of the likes of "error code", "Rabattcode" or "código de descuento".
fn is_harmless(words: &Words, name: &Range<usize>) -> bool {
    let qualifies = |word: usize| {
        let is_confirmation = words.folded(word) == "confirmation";
        HARMLESS.has(words, word) || (REFERENCES.has(words, word) && !is_confirmation)
    };
    let is_linked = matches!(words.folded(name.end), "de" | "d" | "di" | "do" | "da" | "del");
    let after = name.end + usize::from(is_linked);
    (name.start > 0 && words.follows(name.start, "-") && qualifies(name.start - 1))
        || qualifies(name.start)
        || (words.follows(name.end, "-") && qualifies(after))
}

/// Such as "pin4821" and "cvv737".
fn is_glued(word: &str) -> bool {
    let digits = ["pin", "otp", "cvv", "cvc"].iter().find_map(|name| word.strip_prefix(name));
    digits.is_some_and(|digits| digits.len() >= 3 && digits.bytes().all(|b| b.is_ascii_digit()))
}

/// The end of the groups that start at a word, and how many digits they hold.
fn groups(words: &Words, first: usize, is_group: impl Fn(usize) -> bool) -> (usize, usize) {
    let is_joined =
        |word: usize| matches!(words.gap_before(word), " " | "\u{a0}" | "-" | "." | "/");
    let mut end = first;
    while end < first + MAX_GROUPS && is_group(end) && (end == first || is_joined(end)) {
        // In "4821 3 times" the 3 is no part of the code.
        if end > first && is_quantity(words, end) {
            break;
        }
        end += 1;
    }
    (end, (first..end).map(|word| count_digits(words.typed(word))).sum())
}

/// Whether a word goes on from a number before it, as the end of a date, a time or a price does.
fn continues_number(words: &Words, word: usize) -> bool {
    word > 0
        && matches!(words.gap_before(word), "-" | "." | "/" | ":" | ",")
        && words.is_number(word - 1, 1..=usize::MAX)
}

/// A number of so many digits, in figures or in words.
fn digits(words: &Words, first: usize, fewest: usize, most: usize) -> Option<usize> {
    let spelled = spelled_digits(words, first);
    if (fewest..=most).contains(&spelled) {
        return Some(first + spelled);
    }
    let (end, digits) = groups(words, first, |word| words.is_number(word, 1..=most));
    let is_date_or_price = (first + 1..end).any(|word| matches!(words.gap_before(word), "." | "/"))
        || full_date(&words.text[words.start(first)..]).is_some();
    let fits = (fewest..=most).contains(&digits);
    (fits && !is_date_or_price && !continues_number(words, first)).then_some(end)
}

fn check_digits(words: &Words, first: usize) -> Option<usize> {
    digits(words, first, 3, 4)
}

/// A longer number is hidden anyway, as a phone's.
fn texted_code(words: &Words, first: usize) -> Option<usize> {
    digits(words, first, 4, 6).filter(|_| !is_year(words.typed(first)))
}

fn code(words: &Words, first: usize) -> Option<usize> {
    let is_sent = || SENT.is_before(words, first, REACH);
    digits(words, first, 4, 8).or_else(|| mixed_code(words, first).filter(|_| is_sent()))
}

/// A code of digits, or of letters and digits, such as X7K9P2 or 4f7k-92ab.
fn mixed_code(words: &Words, first: usize) -> Option<usize> {
    let is_part = |word: usize| {
        let typed = words.typed(word);
        (1..=CARD_DIGITS).contains(&typed.len())
            && (word == first || words.gap_before(word) == "-")
            && (count_digits(typed) > 0 || typed.bytes().all(|b| b.is_ascii_uppercase()))
    };
    let (end, count) = groups(words, first, is_part);
    let letters = (first..end).map(|word| words.typed(word).len()).sum::<usize>() - count;
    let is_mixed = count > 0 && letters > 0 && count + letters >= 5;
    let is_thing = is_thing(words, first);
    (is_mixed && !is_thing).then_some(end).or_else(|| digits(words, first, 4, CARD_DIGITS - 1))
}

/// A month and year, such as 09/27 or 9-2027, or 0927 straight after "exp".
fn expiry(words: &Words, first: usize) -> Option<usize> {
    let is_month = |text: &str| text.parse().is_ok_and(|month: u8| (1..=12).contains(&month));
    let typed = words.typed(first);
    if first > 0 && words.folded(first - 1).starts_with("exp") && words.is_number(first, 4..=4) {
        return typed.get(..2).is_some_and(is_month).then_some(first + 1);
    }
    let year = words.typed(first + 1);
    let has_year = words.is_number(first + 1, 2..=2) || is_year(year);
    let is_alone = !continues_number(words, first) && words.gap_before(first + 2) != "/";
    let is_joined = matches!(words.gap_before(first + 1).trim(), "/" | "-" | ".");
    let is_whole_date = date(words, first).is_some_and(|_| continues_number(words, first + 2));
    (is_month(typed) && is_joined && has_year && is_alone && !is_whole_date).then_some(first + 2)
}

/// Groups of digits and capitals, such as "C01X00T47", "QQ 12 34 56 C" or "123.456.789-09".
fn document_number(words: &Words, first: usize) -> Option<usize> {
    let is_group = |word: usize| {
        let typed = words.typed(word);
        let is_capitals = (1..=3).contains(&typed.len())
            && typed.bytes().all(|b| b.is_ascii_uppercase())
            && typed != "I"
            && (typed.len() == 1 || !GRAMMAR.has(words, word));
        count_digits(typed) > 0 || is_capitals
    };
    let (end, digits) = groups(words, first, is_group);
    let length: usize = (first..end).map(|word| words.typed(word).len()).sum();
    let is_date = full_date(&words.text[words.start(first)..]).is_some();
    if digits >= 3 && length >= 6 && !is_date && !continues_number(words, first) {
        return Some(end);
    }
    let spelled = spelled_digits(words, first);
    (spelled >= 4).then_some(first + spelled)
}

/// A day, a month and a year, in any order.
fn date(words: &Words, first: usize) -> Option<usize> {
    if words.is_number(first, 6..=8) {
        return Some(first + 1);
    }
    let (mut word, mut parts) = (first, 0);
    while parts < 3 {
        let is_figure = words.folded(word).starts_with(char::is_numeric);
        if !(is_figure || MONTHS.has(words, word)) || (parts > 0 && !words.follows(word, "./-,")) {
            return None;
        }
        parts += 1;
        word += 1 + usize::from(parts < 3 && matches!(words.folded(word + 1), "of" | "de"));
    }
    Some(word)
}
