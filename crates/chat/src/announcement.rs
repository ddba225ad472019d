//! How bots say that a person is coming, in English, German, French, Spanish, Portuguese, Italian
//! and Dutch.
//!
//! Each list has bars between its phrases. A phrase that ends in `*` is a stem.

/// How bots say that they are handing over now. These are believed before any person has spoken.
const HANDING_OVER: &str = "transferring you|connecting you|passing you|handing you|\
    putting you through|let me transfer you|let me connect you|\
    ich verbinde sie|ich verbinde dich|je vous transfère|je vous mets en relation|\
    le paso con|te paso con|le transfiero con|te transfiero con|transferindo você|\
    la metto in contatto|ti metto in contatto|ti trasferisco a|ik verbind u door|ik verbind je door";

/// These announce a handoff too, but may be about a parcel.
const PROMISING: &str = "ll transfer you|ll connect you|ll pass you|ll put you through|\
    being transferred|in the queue|will be with you|\
    leite sie weiter|leite dich weiter|warteschlange|file d attente|en la cola|na fila|in coda|\
    wachtrij";

const PERSON: &str = "agent*|someone|somebody|human*|person|colleague*|team*|advis*|\
    representative*|specialist*|operator*|staff|expert*|\
    mitarbeit*|kolleg*|berater*|kundenberat*|kundenservice|kundendienst|mensch*|jemand*|\
    conseill*|collègue*|quelqu un|humain*|équipe|opérat*|service client|\
    asesor*|compañer*|alguien|persona|equipo|operador*|especialista*|\
    atendente*|colega*|alguém|pessoa|equipe|equipa|\
    collega*|qualcuno|consulente|umano|\
    medewerk*|iemand|klantenservice";

/// Fetching a person, passing the chat to one, or their taking it.
const PASSING: &str = "transfer*|connect*|pass|passing|hand|handing|forward*|escalat*|routing|\
    me get|ll get|will get|m getting|to get someone|fetch*|bring in|bringing|me find|ll find|\
    finding|put you|putting you|take over|takes over|taking over|take it from|will join|joining|\
    verbind*|verbunden|hole|leite|weiterleit*|weitergeleitet|übergeb*|gebe|übern*|\
    transfèr*|transfér*|transmet*|passe|en relation|cherche*|le relais|va vous répondre|\
    transfier*|paso|pasar*|comunico|comunicar*|conect*|deriv*|en contacto|busco|atenderá|\
    encaminh*|passo|passar|chamar|chamando|vai atend*|\
    trasfer*|in contatto|inoltr*|chiamo|\
    doorverb*|haal|schakel*|zet u door|zet je door|neemt het";

/// Before such a verb, these make it an offer, an instruction or a refusal.
const NOT_DOING: &str = "can|could|cannot|unable|not|t|may|want|type|say|press|click|\
    kann|könn*|nicht|kein*|möcht*|tippe*|peux|peut|pouv*|puis je|ne|tapez|\
    pued*|podemos|no|escrib*|posso|pode*|não|digite|puoi|può|possiamo|non|scrivi|\
    kan|kunt|kunnen|niet|geen|typ";

const CONDITION: &str = "if|unless|otherwise|wenn|falls|sonst|si|sinon|\
    se quiser|se preferir|se precisar|se não|se vuoi|se vuole|se preferisc*|se desider*|se non|\
    als u|als je|als dat|anders";

/// What a bot tells someone who is already waiting.
const HOLDING: &str = "hold|wait*|patien*|queue*|in line|busy|next available|shortly|hang on|\
    hang tight|bear with|stand by|stay on|stay in|a moment|one moment|\
    wart*|geduld*|einen moment|moment bitte|augenblick|besetzt|ausgelastet|im gespräch|in kürze|\
    gleich|attend*|attente|un instant*|un moment*|occup*|ne quittez|en ligne|\
    esper*|aguard*|pacien*|paciên*|cola|ocupad*|en breve|enseguida|\
    fila|um moment*|um instante|em breve|\
    attes*|pazien*|coda|un attimo|a breve|in linea|\
    wacht*|een moment|moment geduld|momentje|ogenblik*|bezet|in gesprek|zo snel mogelijk";

/// A bot that says these still has the chat: it did not understand, or it found nobody.
const FAILING: &str = "didn t|did not|don t|do not|not sure|understand|rephras*|try again|\
    offline|closed|verstand*|versteh*|wie bitte|formulier*|geschlossen|\
    compris|comprend*|reformul*|fermé*|entend*|entiend*|cerrad*|perceb*|fechad*|\
    capi*|riformul*|chius*|begre*|begrijp*|snap|gesloten";

/// Whether a reply says, beyond doubt, that the bot is handing over now.
pub fn is_plain(reply: &str) -> bool {
    !is_question(reply) && statements(reply).any(|sentence| does(sentence, HANDING_OVER))
}

/// Whether a reply reads as a handoff, given that there was one.
pub fn is_likely(reply: &str) -> bool {
    statements(reply).any(|sentence| {
        does(sentence, HANDING_OVER)
            || does(sentence, PROMISING)
            || (has(sentence, PERSON) && does(sentence, PASSING))
    })
}

/// Whether a reply that comes after an announcement only keeps the customer waiting.
pub fn is_holding(reply: &str, is_repeated: bool) -> bool {
    !is_question(reply) && (has(reply, HOLDING) || (is_repeated && !has(reply, FAILING)))
}

fn is_question(text: &str) -> bool {
    text.trim_end().ends_with('?')
}

/// The sentences that neither ask nor set a condition, since those only offer.
fn statements(reply: &str) -> impl Iterator<Item = &str> {
    let sentences = reply.split_inclusive(['.', '!', '?', '\n']);
    sentences.filter(|sentence| !is_question(sentence) && !has(sentence, CONDITION))
}

/// True of "I can't help, so I'll get someone who can", and not of "I can connect you".
fn does(sentence: &str, verbs: &str) -> bool {
    sentence.split([',', ';', ':', '–', '—']).map(spaced_words).any(|clause| {
        position(&clause, verbs)
            .is_some_and(|verb| position(&clause, NOT_DOING).is_none_or(|word| word > verb))
    })
}

fn has(text: &str, phrases: &str) -> bool {
    position(&spaced_words(text), phrases).is_some()
}

/// The words of a text in lower case, with a space on both sides of each.
fn spaced_words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    format!(" {} ", Vec::from_iter(words).join(" ").to_lowercase())
}

/// Where the first of some phrases lies in [`spaced_words`].
fn position(words: &str, phrases: &str) -> Option<usize> {
    let find = |phrase: &str| match phrase.strip_suffix('*') {
        Some(stem) => words.find(&format!(" {stem}")),
        None => words.find(&format!(" {phrase} ")),
    };
    phrases.split('|').filter_map(find).min()
}
