//! How bots say that a person is coming, in English, German, French, Spanish, Portuguese, Italian
//! and Dutch.
//!
//! Each list has bars between its phrases. A phrase that ends in `*` is a stem.

use std::sync::OnceLock;

/// How bots say that they are handing over now. These are believed before any person has spoken.
static HANDING_OVER: Phrases = Phrases::new(
    "transferring you|connecting you|passing you|handing you|\
    putting you through|let me transfer you|let me connect you|\
    ich verbinde sie|ich verbinde dich|je vous transfère|je vous mets en relation|\
    le paso con|te paso con|le transfiero con|te transfiero con|transferindo você|\
    la metto in contatto|ti metto in contatto|ti trasferisco a|ik verbind u door|ik verbind je door",
);

/// These announce a handoff too, but may be about a parcel.
static PROMISING: Phrases = Phrases::new(
    "ll transfer you|ll connect you|ll pass you|ll put you through|\
    being transferred|in the queue|will be with you|\
    leite sie weiter|leite dich weiter|warteschlange|file d attente|en la cola|na fila|in coda|\
    wachtrij",
);

static PERSON: Phrases = Phrases::new(
    "agent*|someone|somebody|human*|person|colleague*|team*|advis*|\
    representative*|specialist*|operator*|staff|expert*|\
    mitarbeit*|kolleg*|berater*|kundenberat*|kundenservice|kundendienst|mensch*|jemand*|\
    conseill*|collègue*|quelqu un|humain*|équipe|opérat*|service client|\
    asesor*|compañer*|alguien|persona|equipo|operador*|especialista*|\
    atendente*|colega*|alguém|pessoa|equipe|equipa|\
    collega*|qualcuno|consulente|umano|\
    medewerk*|iemand|klantenservice",
);

/// Fetching a person, passing the chat to one, or their taking it.
static PASSING: Phrases = Phrases::new(
    "transfer*|connect*|pass|passing|hand|handing|forward*|escalat*|routing|\
    me get|ll get|will get|m getting|to get someone|fetch*|bring in|bringing|me find|ll find|\
    finding|put you|putting you|take over|takes over|taking over|take it from|will join|joining|\
    verbind*|verbunden|hole|leite|weiterleit*|weitergeleitet|übergeb*|gebe|übern*|\
    transfèr*|transfér*|transmet*|passe|en relation|cherche*|le relais|va vous répondre|\
    transfier*|paso|pasar*|comunico|comunicar*|conect*|deriv*|en contacto|busco|atenderá|\
    encaminh*|passo|passar|chamar|chamando|vai atend*|\
    trasfer*|in contatto|inoltr*|chiamo|\
    doorverb*|haal|schakel*|zet u door|zet je door|neemt het",
);

/// Before such a verb, these make it an offer, an instruction or a refusal.
static NOT_DOING: Phrases = Phrases::new(
    "can|could|cannot|unable|not|t|may|want|type|say|press|click|\
    kann|könn*|nicht|kein*|möcht*|tippe*|peux|peut|pouv*|puis je|ne|tapez|\
    pued*|podemos|no|escrib*|posso|pode*|não|digite|puoi|può|possiamo|non|scrivi|\
    kan|kunt|kunnen|niet|geen|typ",
);

static CONDITION: Phrases = Phrases::new(
    "if|unless|otherwise|wenn|falls|sonst|si|sinon|\
    se quiser|se preferir|se precisar|se não|se vuoi|se vuole|se preferisc*|se desider*|se non|\
    als u|als je|als dat|anders",
);

/// What a bot tells someone who is already waiting.
static HOLDING: Phrases = Phrases::new(
    "hold|wait*|patien*|queue*|in line|busy|next available|shortly|hang on|\
    hang tight|bear with|stand by|stay on|stay in|a moment|one moment|\
    wart*|geduld*|einen moment|moment bitte|augenblick|besetzt|ausgelastet|im gespräch|in kürze|\
    gleich|attend*|attente|un instant*|un moment*|occup*|ne quittez|en ligne|\
    esper*|aguard*|pacien*|paciên*|cola|ocupad*|en breve|enseguida|\
    fila|um moment*|um instante|em breve|\
    attes*|pazien*|coda|un attimo|a breve|in linea|\
    wacht*|een moment|moment geduld|momentje|ogenblik*|bezet|in gesprek|zo snel mogelijk",
);

/// A bot that says these still has the chat: it did not understand, or it found nobody.
static FAILING: Phrases = Phrases::new(
    "didn t|did not|don t|do not|not sure|understand|rephras*|try again|\
    offline|closed|verstand*|versteh*|wie bitte|formulier*|geschlossen|\
    compris|comprend*|reformul*|fermé*|entend*|entiend*|cerrad*|perceb*|fechad*|\
    capi*|riformul*|chius*|begre*|begrijp*|snap|gesloten",
);

/// Whether a reply says, beyond doubt, that the bot is handing over now.
pub fn is_plain(reply: &str) -> bool {
    !is_question(reply) && statements(reply).any(|sentence| does(sentence, &HANDING_OVER))
}

/// Whether a reply reads as a handoff, given that there was one.
pub fn is_likely(reply: &str) -> bool {
    statements(reply).any(|sentence| {
        does(sentence, &HANDING_OVER)
            || does(sentence, &PROMISING)
            || (has(sentence, &PERSON) && does(sentence, &PASSING))
    })
}

/// Whether a reply that comes after an announcement only keeps the customer waiting.
pub fn is_holding(reply: &str, is_repeated: bool) -> bool {
    !is_question(reply) && (has(reply, &HOLDING) || (is_repeated && !has(reply, &FAILING)))
}

fn is_question(text: &str) -> bool {
    text.trim_end().ends_with('?')
}

/// The sentences that neither ask nor set a condition, since those only offer.
fn statements(reply: &str) -> impl Iterator<Item = &str> {
    let sentences = reply.split_inclusive(['.', '!', '?', '\n']);
    sentences.filter(|sentence| !is_question(sentence) && !has(sentence, &CONDITION))
}

/// True of "I can't help, so I'll get someone who can", and not of "I can connect you".
fn does(sentence: &str, verbs: &Phrases) -> bool {
    sentence.split([',', ';', ':', '–', '—']).map(spaced_words).any(|clause| {
        verbs
            .position(&clause)
            .is_some_and(|verb| NOT_DOING.position(&clause).is_none_or(|word| word > verb))
    })
}

fn has(text: &str, phrases: &Phrases) -> bool {
    phrases.position(&spaced_words(text)).is_some()
}

/// The words of a text in lower case, with a space on both sides of each.
fn spaced_words(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len() + 2);
    for letter in [' '].into_iter().chain(text.chars()).chain([' ']) {
        if letter.is_ascii_alphanumeric() {
            spaced.push(letter.to_ascii_lowercase());
        } else if letter.is_alphanumeric() {
            spaced.extend(letter.to_lowercase());
        } else if !spaced.ends_with(' ') {
            spaced.push(' ');
        }
    }
    spaced
}

/// A list, which is indexed when it is first searched: every chat's last reply meets several.
struct Phrases {
    list: &'static str,
    by_first_byte: OnceLock<Vec<Vec<&'static str>>>,
}

impl Phrases {
    const fn new(list: &'static str) -> Self {
        Self { list, by_first_byte: OnceLock::new() }
    }

    /// Where the first of them lies in [`spaced_words`].
    fn position(&self, words: &str) -> Option<usize> {
        let by_first_byte = self.by_first_byte.get_or_init(|| {
            let mut index = vec![Vec::new(); 256];
            for phrase in self.list.split('|') {
                index[usize::from(phrase.as_bytes()[0])].push(phrase);
            }
            index
        });
        words.as_bytes().array_windows().enumerate().position(|(at, &[before, first])| {
            let is_here = |phrase: &&str| begins_with(&words[at + 1..], phrase);
            before == b' ' && by_first_byte[usize::from(first)].iter().any(is_here)
        })
    }
}

fn begins_with(words: &str, phrase: &str) -> bool {
    match phrase.strip_suffix('*') {
        Some(stem) => words.starts_with(stem),
        None => words.strip_prefix(phrase).is_some_and(|rest| rest.starts_with(' ')),
    }
}
