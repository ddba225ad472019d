//! What the benchmarks need from Rust. Reads Turnlight's own JSON Lines on standard input.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde_json::{Deserializer, json};
use turnlight_chat::{Chat, Document};
use turnlight_model::{Message, Model, Said, Sentences};
use turnlight_switches::Tracker;

const ROUNDS: usize = 9;
const ROUND: Duration = Duration::from_millis(50);

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["messages"] => print_messages(&*Model::bundled()?, read_lines()?),
        ["sentences", path] => {
            print_sentences(&Model::from_bytes(&std::fs::read(path)?)?, read_lines()?)
        }
        ["switches"] => time_switches(&*Model::bundled()?, read_lines()?),
        _ => bail!("usage: turnlight-bench messages|sentences MODEL|switches < records.jsonl"),
    }
}

fn read_lines<T: DeserializeOwned>() -> Result<Vec<T>> {
    Ok(Deserializer::from_reader(io::stdin().lock()).into_iter().collect::<Result<_, _>>()?)
}

/// Prints each chat up to its handoff, with its messages: the text that a Scorer is given, and the
/// tokens that the network then reads. A reply's tokens include the earlier replies to its turn.
fn print_messages(model: &Model, chats: Vec<Chat>) -> Result<()> {
    let mut out = io::stdout().lock();
    let describe = |text: &str, said: Said| {
        let Message { ids, sentences, is_reply } = model.parts().message(&said);
        json!({ "text": text, "isReply": is_reply, "ids": ids, "sentences": sentences })
    };
    for chat in chats.into_iter().map(Chat::cut_at_handoff) {
        let mut messages = Vec::new();
        for turn in chat.exchanges() {
            messages.push(describe(turn.text, Said::by_customer(turn.text)));
            for (index, reply) in turn.replies.iter().enumerate() {
                let said = Said::in_reply(&turn.replies[..=index], model.parts().config());
                messages.extend(said.map(|said| describe(reply, said)));
            }
        }
        writeln!(out, "{}", json!({ "chat": chat, "messages": messages }))?;
    }
    Ok(())
}

/// Prints the token ids of each sentence that a model reads of each document.
fn print_sentences(model: &Model, documents: Vec<Document>) -> Result<()> {
    let mut out = io::stdout().lock();
    let budget = model.info().token_budget.context("the model does not read documents")?;
    for document in documents {
        let sentences =
            Sentences::read(&document.text, model.parts().vocabulary().tokenizer(), budget);
        let ids: Vec<_> = sentences.read.into_iter().map(|(_, tokens)| tokens.ids).collect();
        writeln!(out, "{}", json!(ids))?;
    }
    Ok(())
}

/// Prints each round's milliseconds a chat, for uniformity and the switches after every turn.
fn time_switches(model: &Model, chats: Vec<Chat>) -> Result<()> {
    let traces = chats.iter().map(|chat| model.trace(chat.exchanges()));
    let traces = traces.collect::<Result<Vec<_>, _>>()?;
    let thresholds = model.info().thresholds.switches;
    for _ in 0..ROUNDS {
        let (start, mut done) = (Instant::now(), 0);
        while start.elapsed() < ROUND {
            for trace in &traces {
                let mut tracker = Tracker::default();
                for step in trace.steps() {
                    tracker.push(black_box(&step.logits))?;
                    black_box((tracker.alpha(), tracker.fired(&thresholds)));
                }
            }
            done += traces.len();
        }
        writeln!(io::stdout(), "{}", start.elapsed().as_secs_f64() * 1e3 / done as f64)?;
    }
    Ok(())
}
