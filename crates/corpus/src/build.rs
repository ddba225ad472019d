//! From the sources to a model file.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use turnlight_chat::Chat;
use turnlight_language::LANGUAGES;
use turnlight_train::{Pretraining, Progress, pretrain};

use crate::files::write_chats;
use crate::lessons::{Pools, lessons};
use crate::sources::{Part, Sources};
use crate::teacher::Teacher;
use crate::{frequencies, vocabulary};

/// The sets whose tuning parts set the threshold, and the share of their calm chats that may escalate.
const THRESHOLD_SETS: [&str; 3] = ["counters", "telecom", "hint3-plain"];
const FALSE_ALARMS: f64 = 0.012;

/// Trains the bundled model on `count` lessons. `downloads` holds the folders `teacher` and `wordfreq`.
pub fn model(sources: &Sources, downloads: &Path, count: usize, seed: u64) -> Result<Vec<u8>> {
    let teacher = Teacher::open(&downloads.join("teacher"))?;
    let mut pools = Pools::gather(sources);
    let meanings = teacher.meanings(&pools.texts_for_teacher())?;
    let vocabulary =
        vocabulary::build(&teacher, &downloads.join("wordfreq"), &pools.texts(), &sources.phrases)?;
    drop(teacher);
    eprintln!("{} messages have a meaning to learn.", meanings.len());
    pools.sort(meanings);
    for lang in LANGUAGES {
        let words = frequencies::read(&downloads.join("wordfreq"), lang)?;
        pools.add_words(lang, words.into_iter().map(|(word, _)| word));
    }

    let validation: Vec<Chat> =
        THRESHOLD_SETS.iter().flat_map(|set| sources.chats(set, Part::Tune)).cloned().collect();
    let lessons = lessons(&pools, count, seed);
    let plan = Pretraining {
        vocabulary,
        lessons,
        validation: &validation,
        false_alarms: FALSE_ALARMS,
        seed,
    };
    let (start, mut tenths, mut read) = (Instant::now(), 0, 0);
    let mut parts = pretrain(plan, &mut |progress| {
        let Progress::Step { done, tokens } = progress else { return };
        read += tokens;
        if (done * 10.0) as u32 > tenths {
            tenths += 1;
            eprintln!("{tenths}0% after {} s and {read} tokens.", start.elapsed().as_secs());
        }
    })?;
    parts.name = "bundled".into();
    Ok(parts.to_bytes())
}

/// Writes each set's test part as `test-NAME.jsonl`, and DSTC2's tuning part as a team's log would have it.
pub fn write_sets(sources: &Sources, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    for name in sources.names().filter(|name| sources.chats(name, Part::Test).next().is_some()) {
        write_chats(&folder.join(format!("test-{name}.jsonl")), sources.chats(name, Part::Test))?;
    }
    // Most teams know only whether a chat was handed over.
    let bare = |chat: &Chat| Chat { escalate_at: None, causes: None, reason: None, ..chat.clone() };
    write_chats(
        &folder.join("logs-dstc2.jsonl"),
        &Vec::from_iter(sources.chats("dstc2", Part::Tune).map(bare)),
    )
}
