//! How numbers become shades and words. Every view of a chat goes through here.

use std::fmt;

use turnlight_chat::{Chat, Role};
use turnlight_switches::Fired;

use crate::{Analysis, Word};

/// One of six depths of one blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shade(u8);

impl Shade {
    /// No shade.
    pub const NONE: Self = Self(0);
    /// The faint shade of an even share of attention.
    pub const EVEN: Self = Self(1);
    /// The deepest shade.
    pub const DEEPEST: Self = Self(5);

    /// Every shade, lightest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::DEEPEST.0).map(Self)
    }

    /// From 0 for none to 5 for the deepest.
    pub fn level(self) -> usize {
        self.0.into()
    }

    /// The shade of a switch weight or a probability.
    pub fn of_fraction(fraction: f64) -> Self {
        Self((fraction.clamp(0.0, 1.0) * f64::from(Self::DEEPEST.0)).round() as u8)
    }

    /// The shade of one of `count` attention weights, by how many even shares it holds.
    ///
    /// Near-even weights all get [`Self::EVEN`], however they rank.
    pub fn of_attention(weight: f64, count: usize) -> Self {
        let shares = weight * count as f64;
        if shares.is_nan() || shares < 0.5 {
            return Self::NONE;
        }
        // A short chat has few shares to win, so its scale ends sooner.
        let full = count.clamp(3, 6) as f64;
        let steps = (shares.ln() / full.ln() * 5.0).clamp(0.0, 4.0);
        Self(Self::EVEN.0 + steps as u8)
    }

    /// The shade of one of `count` words. Only words above an even share are marked.
    pub fn of_word(weight: f64, count: usize) -> Self {
        Some(Self::of_attention(weight, count))
            .filter(|&shade| shade > Self::EVEN)
            .unwrap_or_default()
    }
}

/// A column of one weight per turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    /// The HAN's turn attention.
    Attention,
    /// The switch weights.
    Switch,
    /// The cause head's probabilities.
    Cause,
}

impl Column {
    /// Every column, in the order shown.
    pub const ALL: [Self; 3] = [Self::Attention, Self::Switch, Self::Cause];

    /// Its field in an analysis, and its `data-column` in a page.
    pub fn key(self) -> &'static str {
        match self {
            Self::Attention => "attention",
            Self::Switch => "switch",
            Self::Cause => "cause",
        }
    }

    /// Its heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Attention => "Attention",
            Self::Switch => "Switch",
            Self::Cause => "Cause",
        }
    }

    /// What it shows, in one sentence.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Attention => "The share of the model's attention that each turn holds.",
            Self::Switch => "How many of the three attention switches fired for each turn.",
            Self::Cause => "The probability that each turn shows why the chat failed.",
        }
    }

    /// Its numbers. Empty if the model has no such output.
    pub fn values(self, analysis: &Analysis) -> &[f64] {
        match self {
            Self::Attention => &analysis.attention,
            Self::Switch => &analysis.switch,
            Self::Cause => &analysis.cause,
        }
    }

    /// The shade of one of its values in a chat of `turns` scored turns.
    pub fn shade(self, value: f64, turns: usize) -> Shade {
        match self {
            Self::Attention => Shade::of_attention(value, turns),
            Self::Switch | Self::Cause => Shade::of_fraction(value),
        }
    }

    /// The value and shade of a turn, from 1, if it has one.
    pub fn cell(self, analysis: &Analysis, turn: usize) -> Option<(f64, Shade)> {
        let values = self.values(analysis);
        let value = *values.get(turn.checked_sub(1)?)?;
        Some((value, self.shade(value, values.len())))
    }
}

/// Whether attention tells the turns apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Badge {
    /// Alpha is at most `tau_a`.
    Uniform,
    /// Alpha is above `tau_a`.
    Distinct,
    /// There are fewer than two turns to compare.
    TooShort,
}

impl Badge {
    /// The badge of an analysis.
    pub fn of(analysis: &Analysis) -> Self {
        match (analysis.attention.len(), analysis.uniform) {
            (0 | 1, _) => Self::TooShort,
            (_, true) => Self::Uniform,
            (_, false) => Self::Distinct,
        }
    }

    /// Its `data-uniformity` in a page.
    pub fn key(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Distinct => "distinct",
            Self::TooShort => "too-short",
        }
    }

    /// Its text.
    pub fn label(self) -> &'static str {
        match self {
            Self::Uniform => "Uniform",
            Self::Distinct => "Distinct",
            Self::TooShort => "Too short",
        }
    }

    /// Which of its two columns the paper would trust.
    pub fn trusted(self) -> Option<Column> {
        match self {
            Self::Uniform => Some(Column::Switch),
            Self::Distinct => Some(Column::Attention),
            Self::TooShort => None,
        }
    }

    /// What it means for the reader, in one sentence.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Uniform => "Attention is spread evenly, so the switch weights say more.",
            Self::Distinct => "Attention is uneven, so it says more than the switch weights.",
            Self::TooShort => "It takes two customer turns to compare attention.",
        }
    }
}

/// One sentence for each switch that fired, or one to say that none did.
pub fn fired_in_words(fired: Fired) -> Vec<&'static str> {
    let sentences = [
        (fired.attention, "Attention switch: this turn flipped attention between even and uneven."),
        (fired.context, "Context switch: a later turn sharply changed how much this one matters."),
        (fired.variation, "Variation switch: its importance kept moving as the chat went on."),
        (fired == Fired::default(), "No switch fired for this turn."),
    ];
    sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)).collect()
}

/// Whether the chat escalates, in one sentence.
pub fn verdict_in_words(analysis: &Analysis) -> String {
    match (analysis.escalate_at, analysis.reason) {
        (Some(turn), Some(reason)) => {
            format!("Escalates at turn {turn}: the customer {}.", reason.in_words())
        }
        (Some(turn), None) => format!("Escalates at turn {turn}."),
        (None, _) if analysis.risk.is_empty() => "No customer turns yet.".into(),
        (None, _) if !analysis.unreadable.is_empty() => {
            "No clear cause, but the model cannot read some of this chat.".into()
        }
        (None, _) => "No clear cause to escalate.".into(),
    }
}

/// The turns to read first, from 1 and in order: one to three if the chat escalates, else none.
///
/// They come from the cause column, or from the paper's choice where a model has no such column.
pub fn top_causes(analysis: &Analysis) -> Vec<usize> {
    const MOST: usize = 3;
    const CLEAR: Shade = Shade(3);
    let Some(escalate_at) = analysis.escalate_at else { return Vec::new() };
    let column = match Badge::of(analysis).trusted() {
        Some(trusted) if analysis.cause.is_empty() => trusted,
        _ => Column::Cause,
    };
    let values = column.values(analysis);
    let mut turns: Vec<usize> = (1..=values.len())
        .filter(|&turn| column.shade(values[turn - 1], values.len()) >= CLEAR)
        .collect();
    while turns.len() > MOST {
        let value = |&place: &usize| values[turns[place] - 1];
        let weakest = (0..turns.len()).rev().min_by(|a, b| value(a).total_cmp(&value(b)));
        turns.remove(weakest.unwrap_or_default());
    }
    if turns.is_empty() { vec![escalate_at] } else { turns }
}

/// One message of a transcript.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row<'a> {
    /// Who wrote it.
    pub role: Role,
    /// The text, exactly as typed.
    pub text: &'a str,
    /// Its number, from 1, if it is a scored customer turn.
    pub turn: Option<usize>,
    /// Whether a person had taken over by then. Such a customer message is not scored.
    pub after_takeover: bool,
}

/// Every message of a chat, in order.
pub fn rows(chat: &Chat) -> impl Iterator<Item = Row<'_>> {
    let takeover = chat.before_agent().len();
    let mut turns = 0;
    chat.turns.iter().enumerate().map(move |(index, message)| {
        let after_takeover = index >= takeover;
        let scored = message.role == Role::Customer && !after_takeover;
        turns += usize::from(scored);
        Row {
            role: message.role,
            text: &message.text,
            turn: scored.then_some(turns),
            after_takeover,
        }
    })
}

/// A stretch of text in one shade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span<'a> {
    /// The letters, exactly as typed.
    pub text: &'a str,
    /// Their shade.
    pub shade: Shade,
}

/// Splits a text at its shaded words. The spans always join up to the whole text.
pub fn spans<'a>(text: &'a str, words: &[Word]) -> Vec<Span<'a>> {
    let mut spans = Vec::new();
    let mut end = 0;
    for word in words {
        let shade = Shade::of_word(word.weight.into(), words.len());
        if shade > Shade::NONE
            && let Some(before) = text.get(end..word.bytes.start)
            && let Some(letters) = text.get(word.bytes.clone())
        {
            spans
                .extend([Span { text: before, shade: Shade::NONE }, Span { text: letters, shade }]);
            end = word.bytes.end;
        }
    }
    spans.push(Span { text: &text[end..], shade: Shade::NONE });
    spans.retain(|span| !span.text.is_empty());
    spans
}

/// Shows a weight to two decimals, without the cost of general float formatting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hundredths(u32);

impl From<f64> for Hundredths {
    fn from(value: f64) -> Self {
        Self((value * 100.0).round() as u32)
    }
}

impl fmt::Display for Hundredths {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}
