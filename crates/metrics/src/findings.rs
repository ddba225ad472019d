use serde::Serialize;
use turnlight_switches::Thresholds;

use crate::{AttendedWord, Summary, SwitchCounts, share, words};

/// Figure 1 runs from 0 to 1 in this many steps, which meet the paper's 0.18 and 0.5.
const CURVE_STEPS: u8 = 50;
const LISTED_WORDS: usize = 20;

/// The paper's analyses. Only the false alarms need labels.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Findings {
    /// The chats behind `switches`: all but those that end or escalate at their first turn.
    pub chats: usize,
    /// Those of them that the model escalated: the chats behind `uniform` and `uniformity`.
    pub escalated: usize,
    /// The share that is uniform at the model's own `tau_a`.
    pub uniform: Option<UniformShare>,
    /// Figure 1: that share at each threshold. Empty if nothing escalated.
    pub uniformity: Vec<UniformShare>,
    /// Section 4's counts.
    pub switches: SwitchCounts,
    /// The words most attended to in false alarms, those at the first turn included.
    pub false_alarm_words: Vec<AttendedWord>,
}

/// The share of escalated chats that would look uniform at one threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct UniformShare {
    /// The threshold on alpha.
    pub threshold: f64,
    /// With attention alone.
    pub attention: f64,
    /// With switch weights shown wherever attention is uniform.
    pub with_switches: f64,
}

impl Findings {
    /// Analyses chats that were summarised under `thresholds`.
    pub fn new(chats: &[Summary], thresholds: &Thresholds) -> Self {
        let escalated: Vec<(f64, f64)> = (chats.iter().filter(|chat| chat.escalation.is_some()))
            .filter_map(|chat| Some((chat.alpha?, chat.switch_alpha)))
            .collect();
        let uniform_at = |threshold| {
            let rule = Thresholds { tau_a: threshold, ..*thresholds };
            let (mut alone, mut both) = (0, 0);
            for &(_, switch) in escalated.iter().filter(|(alpha, _)| rule.is_uniform(*alpha)) {
                alone += 1;
                both += usize::from(rule.is_uniform(switch));
            }
            Some(UniformShare {
                threshold,
                attention: share(alone, escalated.len())?,
                with_switches: share(both, escalated.len())?,
            })
        };
        let mut switches = SwitchCounts::default();
        chats.iter().for_each(|chat| switches.add(&chat.switches));
        let mut attended = chats.iter().flat_map(|chat| &chat.false_alarm_words);
        Self {
            chats: chats.iter().filter(|chat| chat.alpha.is_some()).count(),
            escalated: escalated.len(),
            uniform: uniform_at(thresholds.tau_a),
            uniformity: (0..=CURVE_STEPS)
                .filter_map(|step| uniform_at(f64::from(step) / f64::from(CURVE_STEPS)))
                .collect(),
            switches,
            false_alarm_words: words::merge(&mut attended, LISTED_WORDS),
        }
    }
}
