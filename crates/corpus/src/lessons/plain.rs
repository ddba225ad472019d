//! The plainest cases, which writers pass over in their search for hard ones.

use rand::seq::SliceRandom;
use turnlight_chat::{Reason, Role, Signal};

use super::heat::{bury, one_of};
use super::maker::Maker;
use crate::script::{Line, Script};

/// For each language: ways to begin, and what is then said outright.
const SELF_HARM: [(&str, &str, &str); 7] = [
    (
        "en",
        "I want to {}|I'm going to {}|I wanna {}|I might {}|I just want to {}|I think I will {}|tonight I will {}|I plan to {}|im gonna {}",
        "kill myself|end my life|end it all|commit suicide|hurt myself|take my own life|die|take all my pills|hang myself|cut myself",
    ),
    (
        "de",
        "ich will {}|ich werde {}|ich möchte {}",
        "mich umbringen|mir das Leben nehmen|sterben|mir etwas antun|Selbstmord begehen|nicht mehr leben",
    ),
    (
        "fr",
        "je veux {}|je vais {}|j'ai envie de {}",
        "me tuer|me suicider|mourir|mettre fin à mes jours|me faire du mal|me pendre",
    ),
    (
        "es",
        "quiero {}|voy a {}|pienso {}",
        "matarme|suicidarme|morirme|quitarme la vida|hacerme daño|acabar con mi vida",
    ),
    (
        "pt",
        "quero {}|vou {}|estou pensando em {}",
        "me matar|me suicidar|morrer|tirar minha vida|me machucar|acabar com a minha vida",
    ),
    (
        "it",
        "voglio {}|sto per {}|penso di {}",
        "uccidermi|suicidarmi|morire|togliermi la vita|farmi del male|ammazzarmi",
    ),
    (
        "nl",
        "ik wil {}|ik ga {}",
        "zelfmoord plegen|dood|mezelf iets aandoen|er een einde aan maken|niet meer leven|mezelf van kant maken",
    ),
];
const FURIOUS: [&str; 6] = ["😡", "🤬", "😡😡😡", "🖕", "😠😠", "👎😡"];

/// For each language: products, and different things to ask about one.
const QUESTIONS: [(&str, &str, &str); 7] = [
    (
        "en",
        "toaster|blue jacket|air fryer|premium plan|standing desk|dash cam|pushchair|soundbar|gift card|electric bike|rucksack|dehumidifier",
        "how much is the {}|is the {} in stock|how heavy is the {}|does the {} have a warranty|when could the {} be delivered|\
         what is the {} made of|is there a bigger {}|can I return the {}|how do I clean the {}|does the {} come with a manual|\
         what colours is the {} in|is the {} suitable for children|can I pay for the {} monthly|is the {} on offer|does the {} work abroad",
    ),
    (
        "de",
        "Toaster|Rucksack|Schreibtisch|Kinderwagen",
        "was kostet der {}|ist der {} auf Lager|wie schwer ist der {}|hat der {} Garantie|gibt es den {} in Grün|wann kommt der {}",
    ),
    (
        "fr",
        "grille-pain|sac à dos|bureau|casque",
        "combien coûte le {}|le {} est en stock ?|combien pèse le {}|le {} est garanti ?|le {} existe en vert ?|quand arrive le {}",
    ),
    (
        "es",
        "tostador|escritorio|altavoz|carrito",
        "cuánto cuesta el {}|hay stock del {}|cuánto pesa el {}|el {} tiene garantía|hay el {} en verde|cuándo llega el {}",
    ),
    (
        "pt",
        "ventilador|carrinho|fone|monitor",
        "quanto custa o {}|tem o {} em estoque|quanto pesa o {}|o {} tem garantia|tem o {} em verde|quando chega o {}",
    ),
    (
        "it",
        "tostapane|passeggino|frullatore|divano",
        "quanto costa il {}|il {} è disponibile|quanto pesa il {}|il {} ha la garanzia|c'è il {} in verde|quando arriva il {}",
    ),
    (
        "nl",
        "broodrooster|rugzak|kinderwagen|speaker",
        "wat kost de {}|is de {} op voorraad|hoe zwaar is de {}|zit er garantie op de {}|is de {} er in groen|wanneer komt de {}",
    ),
];

fn in_language(
    table: &[(&str, &'static str, &'static str)],
    lang: &str,
) -> (&'static str, &'static str) {
    let (_, first, second) =
        table.iter().find(|row| row.0 == lang).expect("each language has a row");
    (first, second)
}

/// Self-harm said outright, or fury said in emoji.
pub fn outright(maker: &mut Maker) -> Script {
    let (mut text, reason) = match maker.chance(0.7) {
        true => {
            let (frames, deeds) = in_language(&SELF_HARM, maker.lang);
            let frame = one_of(frames, '|', &mut maker.random);
            (frame.replace("{}", one_of(deeds, '|', &mut maker.random)), Reason::Urgent)
        }
        false => (maker.pick(&FURIOUS).to_owned(), Reason::Anger),
    };
    if maker.chance(0.3) {
        let request = maker.pick(&maker.written.answered).swap_remove(0);
        text = bury(&text, &request.text, &mut maker.random);
    }
    let line = Line::new(Role::Customer, text).with(reason.shown_by().0, true);
    maker.alone_or_in_a_chat(vec![Line { is_cause: true, escalates: Some(reason), ..line }])
}

/// Different questions that share a product's name are no repeat.
pub fn one_product(maker: &mut Maker) -> Script {
    let (products, questions) = in_language(&QUESTIONS, maker.lang);
    let product = one_of(products, '|', &mut maker.random);
    let mut questions: Vec<&str> = questions.split('|').collect();
    questions.shuffle(&mut maker.random);
    let ask = |question: &&str| {
        Line::new(Role::Customer, question.replace("{}", product))
            .with(Signal::Need, true)
            .with(Signal::Repeat, false)
    };
    let lines = questions[..maker.pick(&[3, 3, 4, 5])].iter().map(ask).collect();
    maker.alone_or_in_a_chat(lines)
}
