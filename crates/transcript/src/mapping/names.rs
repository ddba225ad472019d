//! What logs usually call their fields, and what some vendors call theirs.
//!
//! Each list holds [`column_key`](crate::column_key)s. Where a log has several, the earliest wins.

use crate::Format;
use crate::speaker::is_among;

pub(super) const CHAT: &str = "conversationid chatid sessionid dialogueid dialogid threadid ticketid \
    convid conversation session chat dialogue thread ticket gespräch";
pub(super) const ROLE: &str = "role senderrole sendertype authorrole authortype speakerrole speaker sender \
    from author participant sentby rolle rol absender who";
/// These give the role as a yes or no.
pub(super) const IS_BOT: &str = "isbot frombot";
pub(super) const IS_CUSTOMER: &str = "isuser fromuser iscustomer fromcustomer inbound";
pub(super) const TEXT: &str = "text messagetext message body content utterance parts messagebody \
    messagecontent msg value nachricht mensaje mensagem messaggio bericht texte texto testo tekst said";
pub(super) const QUESTION: &str = "usermessage usermsg userinput userquery userquestion usertext userprompt \
    userutterance customermessage customermsg customerquery customerquestion customertext \
    customerinput humanmessage question query prompt input inputs inputtext querytext request \
    instruction utterance message text frage pregunta pergunta domanda vraag user customer human \
    visitor client userresponse userreply useranswer customerresponse customerreply \
    customeranswer";
pub(super) const REPLY: &str = "botreply botresponse botmessage botmsg botanswer bottext botoutput \
    chatbotresponse chatbotreply chatbotmessage assistantresponse assistantreply assistantmessage \
    airesponse aireply aimessage aianswer modelresponse llmresponse agentresponse agentreply \
    systemresponse answer response responsetext reply output outputs outputtext completion antwort \
    respuesta resposta risposta antwoord réponse bot chatbot assistant ai botquestion botprompt";
/// These may hold a status code or a flag, so they are replies only if they hold words.
pub(super) const MAYBE_REPLY: &str = "response output outputs completion bot chatbot assistant ai";
pub(super) const TRANSCRIPT: &str =
    "transcript chattranscript conversationtranscript transcripttext chatlog chathistory";
pub(super) const TIME: &str = "timestamp datetime createdat sentat time date created createtime createdtime \
    startedat starttime startdatetime started ts zeitstempel zeitpunkt zeit uhrzeit datum fecha";
/// These order the messages of a chat that has no times.
pub(super) const SEQUENCE: &str =
    "turn turnindex turnnumber messageindex messagenumber seq sequence";
pub(super) const LABEL: &str = "escalate escalated handoff handedoff handover handedover escalation \
    transferred isescalated wasescalated escalatedtohuman escalatedtoagent transferredtoagent \
    needshuman needsagent eskaliert escalado escaladé";
/// These may hold a label, or intents, or anything else.
pub(super) const MAYBE_LABEL: &str = "label outcome sessionoutcome";
pub(super) const SPEAKER_NAME: &str = "sendername authorname authordisplayname speakername displayname \
    fromname name username sender author from speaker";
pub(super) const CUSTOMER_NAME: &str =
    "customername visitorname contactname clientname requestername";
pub(super) const CUSTOMER_ID: &str = "customerid visitorid userid senderid authoruserid";
pub(super) const LANG: &str = "lang language locale languagecode";
pub(super) const PRIVATE: &str = "private isprivate internal isinternal";
pub(super) const PUBLIC: &str = "public ispublic metadatapublic";
pub(super) const KIND: &str = "messagetype type visibility kind";
/// The lists that hold a conversation's messages.
pub(super) const MESSAGE_LISTS: &str = "messages conversations conversation turns history chathistory \
    transcript dialog dialogue utterances contents events";
/// The lists that hold a page of records of any kind.
pub(super) const PAGE_LISTS: &str = "chats sessions data value items results records rows";

/// Whether a key is like `caseref` or `livechatsessionkey`.
pub(super) fn names_a_chat(key: &str) -> bool {
    let things = "conversation conv convo chat session dialog dialogue thread ticket case call \
                  interaction room transcript";
    let stems = "id ref reference no nr number key uuid guid"
        .split(' ')
        .filter_map(|end| key.strip_suffix(end));
    stems.into_iter().any(|stem| things.split_ascii_whitespace().any(|thing| stem.ends_with(thing)))
}

/// Whether a key is like `humanhandoff` or `shouldescalate`.
pub(super) fn hints_at_label(key: &str) -> bool {
    let stems = "escala eskal handoff handover takeover tohuman toagent";
    stems.split(' ').any(|stem| key.contains(stem))
}

/// Whether a key is like `escalatedat` or `handofftime`.
pub(super) fn names_time_of_label(key: &str) -> bool {
    let mut stems = "at on time date timestamp".split(' ').filter_map(|end| key.strip_suffix(end));
    stems.any(|stem| is_among(stem, LABEL))
}

/// Whether the keys of an exchange, such as `userresponse` and `botmessage`, have the bot ask first.
pub(super) fn has_bot_first(customer_key: &str, bot_key: &str) -> bool {
    let answers = |key: &str| ["response", "reply", "answer"].iter().any(|end| key.ends_with(end));
    let asks = |key: &str| ["question", "prompt"].iter().any(|end| key.ends_with(end));
    (answers(customer_key) && !answers(bot_key)) || (asks(bot_key) && !asks(customer_key))
}

/// A yes or no in a cell.
pub(super) fn flag(cell: &str) -> Option<bool> {
    if cell.is_empty() {
        return None;
    }
    let word = cell.trim().to_lowercase();
    let word = word.trim_end_matches(".0");
    if is_among(
        word,
        "true t yes y 1 x wahr vrai verdadero vero verdadeiro waar ja oui sí si sì sim",
    ) {
        return Some(true);
    }
    if is_among(word, "false f no n 0 falsch faux falso onwaar nein nee non não") {
        return Some(false);
    }
    outcome(word)
}

/// A word for how a chat ended.
pub(super) fn outcome(cell: &str) -> Option<bool> {
    let key = crate::column_key(cell);
    if is_among(&key, LABEL) {
        return Some(true);
    }
    is_among(&key, "calm resolved notescalated").then_some(false)
}

/// A vendor whose records need only their fields named.
pub(super) struct Vendor {
    pub(super) format: Option<Format>,
    /// The fields by which its records are known.
    pub(super) marks: &'static str,
    pub(super) chat: &'static str,
    /// Each of these that a record has is tried in turn.
    pub(super) role: &'static str,
    pub(super) time: &'static str,
    /// The field that says whether the text is HTML.
    pub(super) text_type: &'static str,
    /// Its own words for roles, each with the usual one.
    pub(super) role_words: &'static [(&'static str, &'static str)],
    pub(super) is_newest_first: bool,
}

pub(super) const ANY_LOG: Vendor = Vendor {
    format: None,
    marks: "",
    chat: CHAT,
    role: "",
    time: TIME,
    text_type: "",
    role_words: &[],
    is_newest_first: false,
};

pub(super) const VENDORS: [Vendor; 6] = [
    // A ticket's conversation log.
    Vendor {
        format: Some(Format::Zendesk),
        marks: "authortype reference",
        role: "authortype",
        text_type: "contenttype",
        role_words: &[("system", "bot"), ("business", "bot")],
        ..ANY_LOG
    },
    Vendor {
        format: Some(Format::Sunshine),
        marks: "authortype received",
        role: "authorsubtypes authortype",
        time: "received",
        role_words: &[("business", "agent")],
        ..ANY_LOG
    },
    // The sessions that its analytics page downloads.
    Vendor {
        format: Some(Format::CopilotStudio),
        marks: "chattranscript sessionoutcome",
        ..ANY_LOG
    },
    // Dataverse's table, which splits a long conversation into rows of one name.
    Vendor {
        format: Some(Format::CopilotStudio),
        marks: "content conversationstarttime",
        chat: "name conversationtranscriptid",
        time: "conversationstarttime",
        ..ANY_LOG
    },
    Vendor { format: Some(Format::Langfuse), marks: "input output sessionid tags", ..ANY_LOG },
    // The Assistants API.
    Vendor {
        format: Some(Format::OpenAi),
        marks: "object threadid role",
        is_newest_first: true,
        ..ANY_LOG
    },
];
