//! What the benchmarks need from Rust. Reads chats in Turnlight's own format on standard input.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::{Deserializer, json};
use turnlight_chat::Chat;
use turnlight_model::Model;
use turnlight_switches::Tracker;

const ROUNDS: usize = 9;
const ROUND: Duration = Duration::from_millis(50);

fn main() -> Result<()> {
    let task = match std::env::args().nth(1).as_deref() {
        Some("tokens") => print_tokens,
        Some("switches") => time_switches,
        _ => bail!("usage: turnlight-bench tokens|switches < chats.jsonl"),
    };
    let chats = Deserializer::from_reader(io::stdin().lock()).into_iter();
    task(&*Model::bundled()?, chats.collect::<Result<_, _>>()?)
}

/// Prints each chat as training sees it, with the text and token ids of its scored turns.
fn print_tokens(model: &Model, chats: Vec<Chat>) -> Result<()> {
    let mut out = io::stdout().lock();
    for chat in chats.into_iter().map(Chat::cut_at_handoff) {
        let texts: Vec<_> = chat.scored_texts().collect();
        let ids: Vec<_> = texts
            .iter()
            .map(|text| model.parts().vocabulary().tokenizer().tokenize(text).ids)
            .collect();
        writeln!(out, "{}", json!({ "chat": chat, "texts": texts, "ids": ids }))?;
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
