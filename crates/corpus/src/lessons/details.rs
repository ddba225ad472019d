//! A customer who gives a phone number or an address is not asking for a call.

use rand::RngExt;

use super::maker::Maker;
use super::noise::PLACEHOLDERS;
use crate::script::{Line, Script};

/// What forms call the details, in the model's languages.
const CAPTIONS: &str = "phone,phone number,mobile,tel.,my number is,email,e-mail,address,name,contact,\
    Telefon,Telefonnummer,Handy,Adresse,téléphone,numéro de téléphone,portable,teléfono,móvil,dirección,correo,\
    telefone,celular,endereço,telefono,cellulare,indirizzo,telefoon,telefoonnummer,adres";

pub fn given(maker: &mut Maker) -> Script {
    let details = Vec::from_iter((0..maker.random.random_range(1..5)).map(|_| detail(maker)));
    let line = Line::with_only(details.join(maker.pick(&[", ", " ", "\n", " / "])), None);
    if maker.chance(0.5) {
        return maker.judged(vec![line]);
    }
    let inserted = if maker.chance(0.3) { maker.alarm_exchange() } else { maker.calm_exchange() };
    let script = maker.scatter(vec![inserted, vec![line]]);
    maker.maybe_without_replies(script, 0.5)
}

fn detail(maker: &mut Maker) -> String {
    let [word, other] = [(); 2].map(|()| maker.pick(&maker.pools.rare_words));
    let [long, short] = [10_000_000, 1000].map(|most| maker.random.random_range(1..most));
    let value = match maker.random.random_range(0..6) {
        0 => format!("0{short} {long}"),
        1 => format!("{word}@{other}.com"),
        2 => format!("{short} {word} {other}"),
        _ => maker.pick(&PLACEHOLDERS).to_owned(),
    };
    if maker.chance(0.6) {
        return value;
    }
    let caption = maker.pick(&Vec::from_iter(CAPTIONS.split(',')));
    format!("{caption}{}{value}", maker.pick(&[": ", " "]))
}
