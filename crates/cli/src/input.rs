//! The files that a command reads.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use same_file::Handle;
use turnlight_transcript::{
    Column, Columns, Doubt, Options, Problem, ReadError, Reader, Record, Skipped,
};
use walkdir::WalkDir;

use crate::messages::{self, count};
use crate::output::{Kind, Output};

/// Where chats or documents come from. Flatten it into a command's arguments.
#[derive(clap::Args)]
pub struct Input {
    /// Files or folders in any supported format, gzipped or not; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The customer's name, where speakers have names but no roles (may be repeated)
    #[arg(long, value_name = "NAME", help_heading = READING)]
    customer: Vec<String>,
    /// The bot's name (may be repeated)
    #[arg(long, value_name = "NAME", help_heading = READING)]
    bot: Vec<String>,
    /// A human agent's name (may be repeated)
    #[arg(long, value_name = "NAME", help_heading = READING)]
    agent: Vec<String>,
    /// A name that is no speaker's, such as "Postcode" in pasted text (may be repeated)
    #[arg(long, value_name = "NAME", help_heading = READING)]
    not_speaker: Vec<String>,
    /// Where the `escalate` label comes from
    #[arg(long, value_name = "FROM", default_value = "source", help_heading = READING)]
    label_from: LabelFrom,
    /// The column or JSON field that names the conversation; write a nested field as a.b
    #[arg(long, value_name = "HEADER", help_heading = READING)]
    chat_column: Option<String>,
    /// The column that says who wrote a message
    #[arg(long, value_name = "HEADER", help_heading = READING)]
    role_column: Option<String>,
    /// The column with a message, the customer's half of an exchange, or a whole transcript
    #[arg(long, value_name = "HEADER", help_heading = READING)]
    text_column: Option<String>,
    /// The column with the bot's half of an exchange
    #[arg(long, value_name = "HEADER", help_heading = READING)]
    reply_column: Option<String>,
    /// The column with a message's time
    #[arg(long, value_name = "HEADER", help_heading = READING)]
    time_column: Option<String>,
    /// The column that says whether the chat escalated
    #[arg(long, value_name = "HEADER", help_heading = READING)]
    label_column: Option<String>,
}

const READING: &str = "Reading";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum LabelFrom {
    /// The source's own label or handoff flag; a chat without one is unlabelled
    Source,
    /// Whether a person took over
    Agent,
}

impl Input {
    /// Streams every record in order. Hand each error to [`messages::error`] and carry on.
    pub fn records(&self) -> Records {
        self.records_in(&self.files)
    }

    /// The same for other files, read with the same flags.
    pub fn records_in(&self, paths: &[PathBuf]) -> Records {
        let options = Options {
            customer: self.customer.clone(),
            bot: self.bot.clone(),
            agent: self.agent.clone(),
            not_speaker: self.not_speaker.clone(),
            guesses: false,
            label_from_agent: self.label_from == LabelFrom::Agent,
            columns: Columns {
                chat: self.chat_column.clone(),
                role: self.role_column.clone(),
                text: self.text_column.clone(),
                reply: self.reply_column.clone(),
                time: self.time_column.clone(),
                label: self.label_column.clone(),
            },
        };
        Records {
            files: Box::new(files(paths.to_vec())),
            reader: Reader::without_files(&options),
            skipped: Skipped::default(),
            incomplete: None,
        }
    }

    /// Every record that can be read. The others are reported, which sets the exit status.
    pub fn read_all(&self) -> Result<Vec<Record>> {
        let mut stream = self.records();
        let records: Vec<_> = stream.by_ref().filter_map(messages::or_report).collect();
        stream.summarise();
        ensure!(!records.is_empty(), "nothing could be read");
        Ok(records)
    }

    /// Whether records may arrive slowly, so that each result should go out at once.
    pub fn is_live(&self) -> bool {
        self.files.iter().any(|path| !path.is_file() && !path.is_dir())
    }
}

/// The records of every file, one at a time.
pub struct Records {
    files: Box<dyn Iterator<Item = Result<PathBuf>> + Send>,
    reader: Reader<'static>,
    skipped: Skipped,
    /// The first chat whose history may be incomplete, and how many there are.
    incomplete: Option<(String, usize)>,
}

impl Records {
    /// Tells the user what the readers left out, and what they were unsure of.
    pub fn summarise(&self) {
        for doubt in &self.reader.survey().doubts {
            messages::warn(format_args!("{doubt}; {}", remedy(doubt)));
        }
        if self.skipped.total() > 0 {
            messages::note(format_args!("Skipped {}.", self.skipped));
        }
        if let Some((first, chats)) = &self.incomplete {
            let others = match chats - 1 {
                0 => String::new(),
                others => format!(" and {}", count(others, "other chat")),
            };
            messages::warn(format_args!("the history of {first}{others} may be incomplete"));
        }
    }

    fn take_note(&mut self, item: Result<Record, ReadError>) -> Result<Record> {
        if let Ok(Record::Chat(transcript)) = &item {
            self.skipped += transcript.skipped;
            if transcript.chat.incomplete {
                self.incomplete.get_or_insert_with(|| (transcript.chat.id.clone(), 0)).1 += 1;
            }
        }
        item.map_err(|error| {
            anyhow!("{}: {error}{}", self.reader.last_file(), advice(&error.problem))
        })
    }
}

impl Iterator for Records {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(item) = self.reader.next_in_file() {
                return Some(self.take_note(item));
            }
            let Some(path) = self.files.next() else {
                return self.reader.next().map(|item| self.take_note(item));
            };
            match path.and_then(|path| Ok((open(&path)?, display_name(&path)))) {
                Ok((file, name)) => self.reader.open(file, &name),
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

fn advice(problem: &Problem) -> String {
    match problem {
        Problem::UnknownSpeakers { .. } => "; name them with --customer NAME and --bot NAME, or only the bot if the customers are many".into(),
        Problem::UnknownColumn { missing, likely, .. } => {
            let likely = likely.as_ref().map(|name| format!(" (perhaps {name:?})")).unwrap_or_default();
            let otherwise = match missing {
                Column::Role => ", or give --text-column and --reply-column if each row is an exchange",
                Column::Text | Column::Reply => "",
                Column::Chat | Column::Time | Column::Label => ", or give \"\" if there is none",
            };
            format!("; name it with --{missing}-column HEADER{likely}{otherwise}")
        }
        _ => String::new(),
    }
}

fn remedy(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Guessed(column, _) | Doubt::NoSuchField(column, _) => {
            format!("name the right one with --{column}-column")
        }
        Doubt::NoSpeaker(_) => "put a name before it if it is a message".into(),
        Doubt::OneChat => "give --chat-column HEADER, or \"\" if that is right".into(),
        Doubt::NotALabel(_) => {
            "name another with --label-column, or give --label-from agent".into()
        }
        Doubt::Speakers | Doubt::SeveralPeople => {
            "--customer, --bot and --agent say who is who".into()
        }
        Doubt::BotCalled(name) => {
            format!("give --agent {name:?} if that is a person, or --bot {name:?} if not")
        }
        Doubt::NotASpeaker(name) | Doubt::MaybeLabel(name) => {
            format!("give --agent {name:?} if that is a person, or --not-speaker {name:?} if not")
        }
    }
}

/// The paths, with each folder replaced by the files under it, in order.
///
/// Hidden files are left out, and so is the one that standard output is going to.
pub fn files(paths: Vec<PathBuf>) -> impl Iterator<Item = Result<PathBuf>> + Send {
    paths.into_iter().flat_map(|path| {
        if is_stdin(&path) || !path.is_dir() {
            return vec![Ok(path)];
        }
        let entries = WalkDir::new(&path).follow_links(true).sort_by_file_name().into_iter();
        let found: Vec<_> = entries
            .filter_entry(|entry| {
                entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
            })
            .filter(|entry| {
                entry
                    .as_ref()
                    .map_or(true, |entry| entry.file_type().is_file() && !is_stdout(entry.path()))
            })
            .map(|entry| Ok(entry.map_err(|error| anyhow!("{error}"))?.into_path()))
            .collect();
        if found.is_empty() {
            return vec![Err(anyhow!("{}: the folder is empty", path.display()))];
        }
        found
    })
}

/// Begins an output file, unless it would replace one of the files being read.
pub fn output_beside<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    out: &Path,
    kind: Kind,
) -> Result<Output> {
    if out.is_file()
        && let Ok(existing) = Handle::from_path(out)
    {
        let is_same = |input: PathBuf| match is_stdin(&input) {
            true => Handle::stdin().is_ok_and(|input| input == existing),
            false => {
                input.is_file() && Handle::from_path(input).is_ok_and(|input| input == existing)
            }
        };
        ensure!(
            !files(inputs.into_iter().cloned().collect()).flatten().any(is_same),
            "{} is also an input; give the output another name or folder",
            out.display()
        );
    }
    Output::create(out, kind)
}

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    ensure!(!is_stdout(path), "{} is also where the output is going", path.display());
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}", path.display()))?))
}

/// What to call a file in messages and made-up ids.
pub fn display_name(path: &Path) -> String {
    if is_stdin(path) { "stdin".into() } else { path.display().to_string() }
}

/// A command that read its own output would never end.
fn is_stdout(path: &Path) -> bool {
    let is_same = || io::Result::Ok(Handle::from_path(path)? == Handle::stdout()?);
    path.is_file() && is_same().unwrap_or(false)
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}
