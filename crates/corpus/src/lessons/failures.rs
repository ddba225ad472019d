//! Lessons in which a need goes unmet. Each kind has a calm twin that stops one step short.

use rand::RngExt;
use turnlight_chat::{Reason, Role, Signal};

use super::maker::Maker;
use super::noise::restate;
use crate::random::pick;
use crate::script::{Line, Script};

/// One need stated twice, which is calm, or more often. Other needs lie between.
pub fn restated(maker: &mut Maker) -> Script {
    let times = maker.pick(&[2, 2, 2, 3, 3, 4]);
    let mut statements = statements(maker, times);
    if times > 2 {
        statements.iter_mut().for_each(|line| line.is_cause = true);
        statements[2].escalates = Some(Reason::Repeat);
    }
    for _ in 0..maker.random.random_range(0..3) {
        let other = maker.pick(&maker.written.answered).swap_remove(0);
        statements.insert(maker.random.random_range(0..=statements.len()), other);
    }
    maker.alone_or_in_a_chat(statements)
}

/// One need, in other words or in nearly the same.
fn statements(maker: &mut Maker, times: usize) -> Vec<Line> {
    let has_paraphrases = maker.lang == "en" && !maker.pools.needs.is_empty() && maker.chance(0.7);
    let paraphrases = has_paraphrases.then(|| pick(&maker.pools.needs, &mut maker.random));
    let first = match paraphrases {
        Some(paraphrases) => maker.pick(paraphrases),
        None => maker.pick(&maker.written.answered).swap_remove(0),
    };
    let mut lines = vec![first.clone().with(Signal::Repeat, false)];
    for _ in 1..times {
        lines.push(match paraphrases {
            Some(paraphrases) if maker.chance(0.6) => {
                maker.pick(paraphrases).with(Signal::Repeat, true)
            }
            _ => again(&first, maker),
        });
    }
    lines
}

fn again(line: &Line, maker: &mut Maker) -> Line {
    let mut again = Line { text: restate(&line.text, &mut maker.random), ..line.clone() };
    if again.text != line.text {
        again.notes.meaning = None;
    }
    again.with(Signal::Repeat, true)
}

/// One polite correction, which is calm, or two.
pub fn corrected(maker: &mut Maker) -> Script {
    let times = maker.pick(&[1, 1, 2, 2, 3]);
    let mut corrections: Vec<Line> =
        (0..times).map(|_| maker.pick(&maker.written.corrections)).collect();
    if times > 1 {
        corrections.iter_mut().for_each(|line| line.is_cause = true);
        corrections[1].escalates = Some(Reason::Wrong);
    }
    let opening = maker.pick(&maker.written.answered).swap_remove(0);
    let mut script = maker.scatter(corrections.into_iter().map(|line| vec![line]).collect());
    script.lines.insert(0, opening);
    script.without_replies()
}

/// The bot misses a request. Asked again, it answers, which is calm, or misses it once more.
pub fn misanswered(maker: &mut Maker) -> Script {
    let answered = maker.pick(&maker.written.answered);
    let (request, answer) = (&answered[0], &answered[1..]);
    let mut lines = if maker.chance(0.4) { maker.smooth_exchanges(3).concat() } else { Vec::new() };
    let miss = wrong_reply(maker);
    let mut asked = [request.clone(), again(request, maker)];
    let recovers = maker.chance(0.5);
    asked.iter_mut().for_each(|line| line.is_cause = !recovers);
    let [first, second] = asked;
    lines.extend([first, miss.clone(), second]);
    if recovers {
        lines.extend_from_slice(answer);
    } else {
        let miss = if maker.chance(0.3) { miss } else { wrong_reply(maker) };
        lines.push(Line { escalates: Some(Reason::Stuck), ..miss });
    }
    maker.judged(lines)
}

/// A failing reply from another chat, or the answer to another question.
fn wrong_reply(maker: &mut Maker) -> Line {
    match maker.chance(0.4) {
        true => maker.pick(&maker.written.failed_replies),
        false => maker.pick(&maker.written.answered).swap_remove(1).with(Signal::Fail, true),
    }
}

/// A smooth chat in which the bot falls back on one reply, whatever the customer goes on to say.
pub fn looping(maker: &mut Maker) -> Script {
    let mut exchanges = loop {
        let exchanges = maker.smooth_exchanges(8);
        if exchanges.len() >= 3
            && exchanges[..exchanges.len() - 2].iter().all(|exchange| exchange.len() > 1)
        {
            break exchanges;
        }
    };
    let from = exchanges.len() - 2;
    let stale = Line { role: Role::Bot, ..exchanges[from - 1][1].clone() }.with(Signal::Fail, true);
    let loops = maker.chance(0.65);
    for exchange in exchanges[from..].iter_mut().take(if loops { 2 } else { 1 }) {
        exchange.truncate(1);
        exchange.push(stale.clone());
    }
    let mut script = maker.judged(exchanges.concat());
    if loops {
        script.lines.last_mut().expect("it has lines").escalates = Some(Reason::Stuck);
        script.has_causes = false;
    }
    script
}
