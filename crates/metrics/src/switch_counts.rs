use serde::Serialize;
use turnlight_analysis::{Analysis, Step};

/// How often one kind of switch fired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SwitchCount {
    /// The turns that have it.
    pub turns: u32,
    /// Those of them that coincide with the escalation turn.
    pub at_escalation: u32,
}

/// The counts of the paper's section 4. A chat is followed to its escalation turn, or else to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SwitchCounts {
    /// Coincides when the escalation turn itself moved the logit by `tau_c`.
    pub context: SwitchCount,
    /// A mean has no moment of its own, so it coincides when it holds at the escalation turn.
    pub variation: SwitchCount,
    /// Attention switches that ended uniformity. Coincides when the escalation turn is the switch.
    pub to_distinct: SwitchCount,
    /// Attention switches that brought it back.
    pub to_uniform: SwitchCount,
}

impl SwitchCount {
    fn count(&mut self, fired: bool, at_escalation: bool) {
        self.turns += u32::from(fired);
        self.at_escalation += u32::from(fired && at_escalation);
    }
}

impl SwitchCounts {
    /// Counts one chat, given its analysis as of the last of `steps`.
    pub(crate) fn new(analysis: &Analysis, steps: &[Step], tau_c: f64) -> Self {
        let mut counts = Self::default();
        let [.., before, last] = steps else { return counts };
        let mut last_moves = (before.logits.iter().zip(&last.logits))
            .map(|(&before, &last)| (f64::from(last) - f64::from(before)).abs());
        // One turn is uniform, and attention switches alternate from there.
        let mut uniform = true;
        for (turn, fired) in (1..).zip(&analysis.fired) {
            let moved_last = last_moves.next().is_some_and(|moved| moved >= tau_c);
            counts.context.count(fired.context, analysis.escalate && moved_last);
            counts.variation.count(fired.variation, analysis.escalate);
            let direction = if uniform { &mut counts.to_distinct } else { &mut counts.to_uniform };
            direction.count(fired.attention, analysis.escalate_at == Some(turn));
            uniform ^= fired.attention;
        }
        counts
    }

    pub(crate) fn add(&mut self, other: &Self) {
        let totals =
            [&mut self.context, &mut self.variation, &mut self.to_distinct, &mut self.to_uniform];
        for (total, (_, count)) in totals.into_iter().zip(other.named()) {
            total.turns += count.turns;
            total.at_escalation += count.at_escalation;
        }
    }

    /// Each kind, with its name for people.
    pub fn named(&self) -> [(&'static str, SwitchCount); 4] {
        [
            ("Context", self.context),
            ("Variation", self.variation),
            ("Attention, uniform to distinct", self.to_distinct),
            ("Attention, distinct to uniform", self.to_uniform),
        ]
    }
}
