//! Lessons made of whole chats, and of single messages set among calm ones.

use rand::RngExt;
use turnlight_chat::{Role, Signal};

use super::heat::impatiently;
use super::maker::Maker;
use crate::random::pick;
use crate::script::{Line, Script};
use crate::sources::Part;

pub fn written(maker: &mut Maker) -> Script {
    let script = maker.pick(&maker.written.chats);
    maker.maybe_without_replies(script, 0.25)
}

/// Few written chats are as long as real ones, in which risk must not creep up with each step.
pub fn lengthy(maker: &mut Maker) -> Script {
    let chat = *pick(&maker.written.lengthy_chats, &mut maker.random);
    maker.maybe_without_replies(maker.written.chats[chat].clone(), 0.6)
}

pub fn real_chat(maker: &mut Maker) -> Script {
    maker.lang = "en";
    match maker.maybe_real(&maker.real.chats, 1.0) {
        Some(script) => maker.maybe_without_replies(script.clone(), 0.2),
        None => written(maker),
    }
}

pub fn calm_message(maker: &mut Maker) -> Script {
    let exchange = maker.calm_exchange();
    maker.judged(exchange)
}

pub fn alarm(maker: &mut Maker) -> Script {
    let exchange = maker.alarm_exchange();
    maker.judged(exchange)
}

/// Teaches the word level alone, on any message that the teacher has read.
pub fn only_its_meaning(maker: &mut Maker) -> Script {
    if maker.real.taught.is_empty() {
        return calm_message(maker);
    }
    let (line, lang) = maker.pick(&maker.real.taught);
    let mut alone = Line::new(Role::Customer, &line.text);
    alone.notes.meaning.clone_from(&line.notes.meaning);
    Script::undecided(vec![alone], lang)
}

pub fn calm_messages_in_a_chat(maker: &mut Maker) -> Script {
    let inserted = (0..maker.random.random_range(1..4)).map(|_| maker.calm_exchange()).collect();
    let mut script = maker.scatter(inserted);
    // Two corrections would be a reason.
    script.is_judged = script.lines.iter().filter(|line| line.has(Signal::Wrong)).count() < 2;
    maker.maybe_without_replies(script, 0.4)
}

pub fn alarm_in_a_chat(maker: &mut Maker) -> Script {
    let mut inserted: Vec<_> =
        (0..maker.pick(&[1, 1, 2])).map(|_| maker.alarm_exchange()).collect();
    if maker.chance(0.5) {
        inserted.insert(maker.random.random_range(0..=inserted.len()), maker.calm_exchange());
    }
    let script = maker.scatter(inserted);
    maker.maybe_without_replies(script, 0.4)
}

pub fn written_after_calm_turns(maker: &mut Maker) -> Script {
    let lead = maker.smooth_exchanges(6).concat();
    written_after(lead, maker)
}

/// As many of these escalate as of any others, so that length says nothing.
pub fn long(maker: &mut Maker) -> Script {
    let lead: Vec<_> =
        (0..maker.random.random_range(2..8)).flat_map(|_| maker.smooth_exchanges(12)).collect();
    let mut lead = lead.concat();
    if maker.chance(0.4) {
        return written_after(lead, maker);
    }
    lead.extend(if maker.chance(0.5) { maker.alarm_exchange() } else { maker.calm_exchange() });
    maker.judged(lead).without_replies()
}

fn written_after(lead: Vec<Line>, maker: &mut Maker) -> Script {
    let mut script = maker.pick(&maker.written.chats);
    let without_replies = if script.has_replies() { 0.2 } else { 1.0 };
    script.lines.splice(..0, lead);
    maker.maybe_without_replies(script, without_replies)
}

/// "Yes", "yes", "yes" is no repeated request.
pub fn repeated_answers(maker: &mut Maker) -> Script {
    let is_answer = |exchange: &Vec<Line>| {
        exchange[0].text.split_whitespace().count() <= 2 && !exchange[0].has(Signal::Need)
    };
    let exchanges: Vec<_> =
        (0..8).flat_map(|_| maker.smooth_exchanges(8).into_iter().skip(1)).collect();
    let answer = exchanges.into_iter().find(is_answer).map(|exchange| vec![exchange[0].clone()]);
    let answers = answer.into_iter().cycle().take(maker.random.random_range(2..5)).collect();
    maker.scatter(answers).without_replies()
}

/// Teaches the cause head alone: an annoyed remark is worth reading first, but may not warrant a handoff.
pub fn temper(maker: &mut Maker) -> Script {
    let mut inserted = Vec::new();
    for _ in 0..maker.random.random_range(1..3) {
        let line = match maker.maybe_real(&maker.real.annoyed, 0.4) {
            Some(script) => script.lines[0].clone(),
            None if maker.lang == "en" && !maker.real.heated.is_empty() && maker.chance(0.3) => {
                Line::new(Role::Customer, &maker.pick(&maker.real.heated).text)
            }
            None if maker.lang == "en" && maker.chance(0.5) => {
                let calm = maker.smooth_exchanges(6).pop().expect("no chat is empty");
                Line::new(Role::Customer, impatiently(&calm[0].text, &mut maker.random))
            }
            None => maker.pick(&maker.written.venting),
        };
        inserted.push(vec![Line { is_cause: true, ..line }]);
    }
    let script = Script { is_judged: false, ..maker.scatter(inserted) };
    maker.maybe_without_replies(script, 0.3)
}

/// Teaches the signals of a wait for a person, by which `train` cuts it from a team's logs.
pub fn queue(maker: &mut Maker) -> Script {
    let mut lines = Vec::new();
    for role in [Role::Customer, Role::Bot].repeat(2) {
        let of_role: Vec<&Line> =
            maker.written.in_queue.iter().filter(|line| line.role == role).collect();
        lines.push(maker.pick(&of_role).clone());
    }
    Script::undecided(lines, maker.lang)
}

/// Text that the model cannot read is flagged, and must not raise an alarm by chance.
pub fn foreign(maker: &mut Maker) -> Script {
    let phrases = &maker.pools.sources.phrases.foreign;
    let mut draw = || loop {
        let phrase = pick(phrases, &mut maker.random);
        if phrase.part() == Part::Train {
            return phrase.text.split_whitespace().next_back().unwrap_or_default();
        }
    };
    // Shuffled words, since a real phrase may well ask for a person.
    let lines = (0..2)
        .map(|_| Line::new(Role::Customer, [draw(), draw(), draw(), draw()].join(" ")))
        .collect();
    maker.judged(lines)
}
