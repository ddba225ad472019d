//! Temper inside a message: finding it where the labels miss it, and adding it to ordinary requests.

use std::collections::{HashMap, HashSet};

use rand::seq::IndexedRandom;
use turnlight_model::for_each_word;

use crate::random::{Random, pick};

/// A word is heated if it is this many times commoner in angry texts than in calm ones.
const HEAT: f64 = 7.0;

/// Comments labelled neutral swear too, and would teach that swearing at the bot is calm.
pub struct HeatedWords(HashSet<String>);

impl HeatedWords {
    pub fn learn<'a>(
        angry: impl Iterator<Item = &'a str>,
        calm: impl Iterator<Item = &'a str>,
    ) -> Self {
        let ((angry, angry_total), (calm, calm_total)) = (count_words(angry), count_words(calm));
        let is_heated = |(word, count): &(String, f64)| {
            *count >= 3.0
                && count / angry_total >= HEAT * (calm.get(word).unwrap_or(&0.0) + 2.0) / calm_total
        };
        Self(angry.into_iter().filter(is_heated).map(|(word, _)| word).collect())
    }

    pub fn occur_in(&self, text: &str) -> bool {
        let mut found = false;
        for_each_word(text, |_, word| found |= self.0.contains(word));
        found
    }
}

/// The words that `texts` use more than once, and `others` far less.
pub fn words_only_in<'a>(
    texts: impl Iterator<Item = &'a str>,
    others: impl Iterator<Item = &'a str>,
) -> HashSet<String> {
    let ((counts, _), (others, _)) = (count_words(texts), count_words(others));
    let is_theirs =
        |(word, count): &(String, f64)| *count >= 2.0 + 3.0 * others.get(word).unwrap_or(&0.0);
    counts.into_iter().filter(is_theirs).map(|(word, _)| word).collect()
}

fn count_words<'a>(texts: impl Iterator<Item = &'a str>) -> (HashMap<String, f64>, f64) {
    let mut counts = HashMap::new();
    texts.for_each(|text| {
        for_each_word(text, |_, word| *counts.entry(word.to_owned()).or_default() += 1.0)
    });
    let total = counts.values().sum();
    (counts, total)
}

const INSULTS: &str = "stupid,damn,dam,damned,goddamn,fucking,f***ing,effing,freaking,frickin,shitty,shit,crappy,crap,lousy,useless,worthless,\
    pathetic,idiotic,ridiculous,godawful,horrible,terrible,awful,dumb,rubbish,garbage,sorry excuse for a,piece of junk,blasted,infernal,rotten,miserable,wretched";
const OATHS: &str = "the hell,the heck,the fuck,the f,the ****,on earth,in god's name,in the name of all that is holy,tf";
const FAULTED: &str = "your website,this site,your app,the new layout,your service,this system,your company,the online process,your billing,this bot,\
    your customer service,the phone menu,your software,this page,your policy,the booking system,your support,the new email,this update";
const VERDICTS: &str = "{} is terrible|{} is horrible|{} is awful|{} sucks|{} stinks|{} is a joke|{} is a nightmare|{} is a disgrace|{} is the worst|\
    {} is the worst I have ever used|{} is useless|{} is garbage|{} is so frustrating|{} is ridiculous|{} is driving me crazy|{} is a total mess|\
    {} is appalling|{} is a pain in the ass|{} is unacceptable|I hate {}|I am sick of {}|I'm fed up with {}|I can't stand {}|I am so tired of {}|\
    I am disgusted with {}|I'm very unhappy with {}|I am furious about {}|what is wrong with {}|screw {}|to hell with {}|I've had it with {}";
const OUTBURSTS: &str = "wtf|WTF is that!!!|what the hell|what the heck!!|ffs|for crying out loud|get your act together|get your shit together|this is bs|\
    bullshit|are you kidding me??|unbelievable!|this is insane|I am pissed|I'm so angry|very frustrating|so annoying|this is absurd|what a joke|what a rip off|\
    you people are crooks|idiots|you idiot|moron|dummy|stupid bot|you suck|dammit|god damn it|thanks for nothing|shame on you|are you nuts?|what a waste of time|\
    this is outrageous|how hard can it be|do you want my money or not??|I am livid|it makes my blood boil|bitch|asshole|jerk|I'm not happy at all";
/// Worth reading first, but not reason enough for a handoff.
const IMPATIENCE: &str = "hurry up|hurry!!|come on|duh|ugh|ughh|argh|geez|jeez|sheesh|seriously?|obviously|right now!|get on with it|make it quick|be faster|\
    this is so slow|I don't have all day|how long is this going to take?|this is taking forever|like I said|I already told you|you should know that|\
    don't you know that already?|try to keep up|if you can manage that|get it right this time|whatever|fine.|finally|about time|at last|yet again|\
    not again|what a pain|great, just great|forget it|never mind then|go away|pay attention|are you listening|do your job|what am I supposed to do now?|good grief|oh for goodness sake";

/// The request as an angry customer would put it.
pub fn in_anger(request: &str, random: &mut Random) -> String {
    let mut words: Vec<&str> = request.split_whitespace().collect();
    let (triggers, additions): (&[&str], _) = *pick(
        &[
            (&["the", "your", "this", "my"][..], INSULTS),
            (&["why", "what", "where", "how"], OATHS),
            (&[], ""),
            (&[], ""),
        ],
        random,
    );
    let places: Vec<usize> = (0..words.len().saturating_sub(1))
        .filter(|&at| triggers.contains(&words[at].to_lowercase().as_str()))
        .collect();
    if let Some(at) = places.choose(random) {
        words.insert(at + 1, one_of(additions, ',', random));
        return words.join(" ");
    }
    let phrases = *pick(&[VERDICTS, OUTBURSTS], random);
    let outburst = one_of(phrases, '|', random).replace("{}", one_of(FAULTED, ',', random));
    bury(&outburst, request, random)
}

pub fn impatiently(text: &str, random: &mut Random) -> String {
    bury(one_of(IMPATIENCE, '|', random), text, random)
}

/// Puts `clause` before or after `text`, or between two of its clauses.
pub fn bury(clause: &str, text: &str, random: &mut Random) -> String {
    let breaks = text
        .match_indices(['.', ',', '?', '!'])
        .map(|(at, _)| at + 1)
        .filter(|&at| text[at..].starts_with(' '));
    let (before, after) =
        text.split_at(*pick(&Vec::from_iter(breaks.chain([0, text.len()])), random));
    format!("{before} {clause}{} {after}", pick(&["", "", ",", "."], random))
}

pub fn one_of<'a>(list: &'a str, separator: char, random: &mut Random) -> &'a str {
    pick::<&str>(&list.split(separator).collect::<Vec<_>>(), random)
}
