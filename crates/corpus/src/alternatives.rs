//! Customers who try one value after another in the same words, which looks like repetition and is not.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::splice::pick;

const OPENINGS: [&str; 12] = [
    "",
    "",
    "",
    "",
    "how about",
    "what about",
    "i want",
    "do you have",
    "im looking for",
    "is there any",
    "try",
    "can i get",
];

/// Things to ask for, and values that they come in.
const CHOICES: [(&str, &str); 12] = [
    ("size", "small,medium,large,tall,petite,regular,junior"),
    ("colour", "red,blue,green,black,white,grey,navy,pink,yellow"),
    ("morning", "monday,tuesday,wednesday,thursday,friday,saturday,sunday"),
    ("flights", "paris,rome,madrid,berlin,boston,denver,dublin,tokyo,sydney,toronto"),
    ("lessons", "french,german,spanish,russian,arabic,japanese,polish,swedish,dutch"),
    ("takeaway", "chinese,mexican,greek,turkish,korean,indian,italian,thai,vegan"),
    ("tickets", "football,tennis,rugby,cricket,hockey,opera,ballet,comedy"),
    ("music", "jazz,rock,pop,classical,folk,blues,reggae,country"),
    ("room", "single,double,twin,family,accessible,quiet"),
    ("parts", "ford,toyota,honda,nissan,volvo,bmw,audi,fiat"),
    ("delivery", "january,february,march,april,june,july,august,october"),
    ("branch", "north,south,east,west,central,airport,harbour"),
];

/// Each turn comes with whether it is a cause, which only a value said three times or more is.
pub fn alternatives(random: &mut Pcg64Mcg) -> Vec<(String, bool)> {
    let (thing, values) = *pick(&CHOICES, random);
    let tried = random.random_range(2..5);
    let values: Vec<&str> =
        values.split(',').collect::<Vec<_>>().sample(random, tried).copied().collect();
    let insisted = random.random_bool(0.3).then(|| random.random_range(0..tried));
    let mut turns = Vec::new();
    for (index, value) in values.into_iter().enumerate() {
        let is_cause = insisted == Some(index);
        for _ in 0..random.random_range(if is_cause { 3..6 } else { 1..3 }) {
            let thing = if random.random_bool(0.75) { thing } else { "" };
            turns.push((format!("{} {value} {thing}", pick(&OPENINGS, random)), is_cause));
        }
    }
    turns
}
