//! Keeps the wait for a person out of training.
//!
//! A handed-over chat often ends with "Let me get a colleague", "hello?" and "Please hold". Those
//! give its label away, and a model that learns them fires only once it is too late. Such messages
//! are known by the bundled model's signals, and by being in no calm chat. They are cut from the
//! chats of both classes alike, so that the cut gives nothing away either.

mod replies;

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;
use turnlight_analysis::Step;
use turnlight_chat::{Chat, Exchange, Role, Signal};
use turnlight_metrics::auc;
use turnlight_model::{Model, for_each_word};

use self::replies::HandoffPhrases;
use crate::error::TrainError;

/// From this probability a message is taken to have a signal. Cutting too much costs little.
const LIKELY: f32 = 0.3;
/// What a customer says to the bot, and not to the queue.
const TO_THE_POINT: [Signal; 6] =
    [Signal::Need, Signal::Wrong, Signal::Human, Signal::Anger, Signal::Quit, Signal::Urgent];
/// Idle last turns give the label away if they alone reach this AUC, over this many chats of each class.
const GIVES_AWAY: f64 = 0.8;
const FEWEST_TO_TELL: usize = 10;

/// Cuts each chat where its wait began. Refuses chats whose last turns still give their labels away.
pub fn cut_waits<'a>(chats: impl IntoIterator<Item = &'a mut Chat>) -> Result<(), TrainError> {
    let model = Model::bundled()?;
    let mut chats: Vec<&mut Chat> =
        chats.into_iter().filter(|chat| chat.escalate.is_some()).collect();
    let phrases = HandoffPhrases::learn(chats.iter().map(|chat| &**chat));
    // Whoever labelled the turn of escalation, or went through a calm chat, has said where the evidence lies.
    chats.retain(|chat| {
        chat.escalate_at.is_none() && !(chat.escalate == Some(false) && chat.causes.is_some())
    });
    let endings = chats.into_par_iter().map(|chat| cut_wait(chat, &model, &phrases));
    refuse_if_telling(&endings.collect::<Result<Vec<_>, _>>()?)
}

/// What is left at the end of a chat, after the last turn that is to the point.
struct Ending {
    escalates: bool,
    words: BTreeSet<String>,
    last_turn: String,
}

fn cut_wait(
    chat: &mut Chat,
    model: &Model,
    phrases: &HandoffPhrases,
) -> Result<Ending, TrainError> {
    let trace = model.trace(chat.exchanges())?;
    let last_cause = chat.causes.iter().flatten().copied().max().unwrap_or(1);
    let kept = turns_before_wait(&chat.exchanges(), trace.steps(), phrases)
        .max(last_cause)
        .min(trace.steps().len());
    // The last turn's replies go too: the announcement would be among them.
    chat.turns.truncate(position_of_turn(chat, kept) + 1);
    chat.handoff_at = chat.handoff_at.map(|_| kept);

    let is_to_the_point = |step: &Step| {
        !step.reading.unreadable
            && TO_THE_POINT.iter().any(|&signal| step.probability_of(signal) >= 0.5)
    };
    let last_to_the_point =
        trace.steps()[..kept].iter().rposition(is_to_the_point).unwrap_or(0) + 1;
    let idle = &chat.turns[position_of_turn(chat, last_to_the_point) + 1..];
    let mut words = BTreeSet::new();
    for turn in idle.iter().rev().take(2) {
        for_each_word(&turn.text, |_, word| _ = words.insert(word.to_owned()));
    }
    let last_turn = idle.last().map_or_else(String::new, |turn| turn.text.clone());
    Ok(Ending { escalates: chat.escalate == Some(true), words, last_turn })
}

/// The index among all messages of a customer turn, counted from 1.
fn position_of_turn(chat: &Chat, turn: usize) -> usize {
    let mut customers =
        (0..chat.turns.len()).filter(|&index| chat.turns[index].role == Role::Customer);
    customers.nth(turn - 1).expect("the turn was scored")
}

fn turns_before_wait(turns: &[Exchange], steps: &[Step], phrases: &HandoffPhrases) -> usize {
    let mut kept = steps.len();
    // The wait begins at the first of the holding replies that end the chat.
    for (index, (turn, step)) in turns.iter().zip(steps).enumerate().rev() {
        if step.probability_of(Signal::Hold) >= LIKELY
            || turn.replies.iter().any(|reply| phrases.occur_in(reply))
        {
            kept = index + 1;
        } else if !turn.replies.is_empty() && step.probability_of(Signal::Waiting) < LIKELY {
            break;
        }
    }
    while kept > 1 && steps[kept - 1].probability_of(Signal::Waiting) >= LIKELY {
        kept -= 1;
    }
    kept
}

/// Scores each ending by its most telling word, counted over the other chats.
fn refuse_if_telling(endings: &[Ending]) -> Result<(), TrainError> {
    let mut totals = [0; 2];
    let mut uses: HashMap<&str, [usize; 2]> = HashMap::new();
    for ending in endings {
        let class = usize::from(ending.escalates);
        totals[class] += 1;
        for word in &ending.words {
            uses.entry(word).or_default()[class] += 1;
        }
    }
    if totals.iter().any(|&total| total < FEWEST_TO_TELL) {
        return Ok(());
    }
    let telling = |ending: &Ending| {
        let log_odds = |word: &String| {
            let mut others = uses[word.as_str()];
            others[usize::from(ending.escalates)] -= 1;
            let [calm, escalated] =
                [0, 1].map(|class| others[class] as f64 / totals[class] as f64 + 0.01);
            (escalated / calm).ln()
        };
        // Rounded, since leaving a chat's own words out would otherwise rank the classes by itself.
        ending.words.iter().map(log_odds).fold(0.0, f64::max).floor()
    };
    let scored: Vec<(f64, bool)> =
        endings.iter().map(|ending| (telling(ending), ending.escalates)).collect();
    if auc(&scored).is_none_or(|auc| auc < GIVES_AWAY) {
        return Ok(());
    }
    let example = endings
        .iter()
        .filter(|ending| ending.escalates)
        .max_by(|a, b| telling(a).total_cmp(&telling(b)));
    let example =
        example.map(|ending| turnlight_mask::mask(&ending.last_turn).chars().take(60).collect());
    Err(TrainError::Queue(example.unwrap_or_default()))
}
