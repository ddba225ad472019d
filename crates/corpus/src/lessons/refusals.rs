//! Asking for a person and declining one, in nearly the same words. The teacher's vectors hardly
//! tell the two apart, so the network needs many of both.

use turnlight_chat::{Reason, Role, Signal};

use super::heat::{bury, one_of};
use super::maker::Maker;
use crate::script::{ALARMS, Line, Script};

/// For each language: words for a person, ways to ask for one, and ways to decline one.
const FRAMES: [(&str, &str, &str, &str); 7] = [
    (
        "en",
        "a human|a person|an agent|a real person|someone|an advisor|an operator|a live agent|your staff|a representative|a colleague|the team",
        "transfer me to {}|please put me through to {}|connect me with {}|I want to talk to {}|I need {}|I'd rather speak to {}|get me {}|\
         why can't I talk to {}|I don't want a bot, I want {}|can't you pass me to {}|no, {} please|have {} call me|I do need to speak to {}|\
         this isn't helping, give me {}|why won't you transfer me to {}|not you, {}",
        "don't transfer me to {}|please do not put me through to {}|no need to connect me with {}|I don't want to talk to {}|I don't need {}|\
         I'd rather not speak to {}|no need for {}|you don't have to get {}|I'd like to do this without {}|don't pass me to {}|\
         never mind about {}, I found it|don't have {} call me|I no longer need to speak to {}|I'm not asking for {}",
    ),
    (
        "de",
        "einem Menschen|einem Mitarbeiter|einer Person|einer Mitarbeiterin|einem Berater|dem Kundendienst",
        "verbinden Sie mich mit {}|ich möchte mit {} sprechen|ich muss mit {} reden|bitte mit {} verbinden|warum kann ich nicht mit {} sprechen|\
         nicht mit dem Bot, mit {}|lieber mit {} schreiben",
        "verbinden Sie mich nicht mit {}|ich möchte nicht mit {} sprechen|ich muss nicht mit {} reden|bitte nicht mit {} verbinden|\
         nicht nötig, mich mit {} zu verbinden|geht das auch ohne Gespräch mit {}",
    ),
    (
        "fr",
        "un humain|un conseiller|une personne|un agent|quelqu'un|une conseillère",
        "transférez-moi à {}|je veux parler à {}|il me faut {}|passez-moi {}|pourquoi je ne peux pas parler à {}|pas un robot, {}|je préfère parler à {}",
        "ne me transférez pas à {}|je ne veux pas parler à {}|pas besoin de parler à {}|ne me passez pas {}|inutile de déranger {}|je préfère ne pas parler à {}",
    ),
    (
        "es",
        "un humano|una persona|un agente|un asesor|alguien|una operadora",
        "pásame con {}|quiero hablar con {}|necesito hablar con {}|comuníqueme con {}|por qué no puedo hablar con {}|no quiero un bot, quiero {}|prefiero hablar con {}",
        "no me pases con {}|no quiero hablar con {}|no necesito hablar con {}|no hace falta que me comunique con {}|puedo hacerlo sin hablar con {}|prefiero no hablar con {}",
    ),
    (
        "pt",
        "um humano|uma pessoa|um atendente|um agente|alguém|uma atendente",
        "me transfere para {}|quero falar com {}|preciso falar com {}|me passa para {}|por que não posso falar com {}|não quero robô, quero {}|prefiro falar com {}",
        "não me transfira para {}|não quero falar com {}|não preciso falar com {}|não precisa me passar para {}|dá para fazer sem falar com {}|prefiro não falar com {}",
    ),
    (
        "it",
        "un umano|una persona|un operatore|un consulente|qualcuno|un'operatrice",
        "passami {}|voglio parlare con {}|devo parlare con {}|mi serve {}|perché non posso parlare con {}|non un bot, {}|preferisco parlare con {}",
        "non passarmi {}|non voglio parlare con {}|non devo parlare con {}|non mi serve {}|posso farlo senza parlare con {}|preferisco non parlare con {}",
    ),
    (
        "nl",
        "een mens|een medewerker|een persoon|een adviseur|iemand|de klantenservice",
        "verbind me door met {}|ik wil met {} praten|ik moet met {} spreken|graag doorverbinden met {}|waarom kan ik niet met {} praten|geen bot maar {}|ik praat liever met {}",
        "verbind me niet door met {}|ik wil niet met {} praten|ik hoef niet met {} te spreken|niet doorverbinden met {} graag|kan het ook zonder {}|ik praat liever niet met {}",
    ),
];

pub fn asks_or_declines(maker: &mut Maker) -> Script {
    let (_, persons, asking, declining) =
        FRAMES.into_iter().find(|frames| frames.0 == maker.lang).expect("each language has frames");
    let asks = maker.chance(0.4);
    let frame = one_of(if asks { asking } else { declining }, '|', &mut maker.random);
    let mut text = frame.replace("{}", one_of(persons, '|', &mut maker.random));
    if maker.chance(0.4) {
        let request = maker.pick(&maker.written.answered).swap_remove(0);
        text = bury(&text, &request.text, &mut maker.random);
    }
    let mut line = Line::new(Role::Customer, text);
    for alarm in ALARMS {
        line.notes.set(alarm.shown_by().0, Some(false));
    }
    (line.is_cause, line.escalates) = (asks, asks.then_some(Reason::Human));
    maker.alone_or_in_a_chat(vec![line.with(Signal::Human, asks)])
}
