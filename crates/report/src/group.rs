use crate::Entry;
use crate::tally::Tally;

/// Some of the chats, as indices into the entries that the report was made from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    /// All of them, calm ones included.
    pub chats: Vec<usize>,
    /// Those that the model flagged.
    pub flagged: Vec<usize>,
    /// Those that a person really got.
    pub handed_over: Vec<usize>,
    /// How many flagged chats of the earlier period belong here. They are in none of the lists.
    pub flagged_earlier: usize,
}

impl Group {
    pub(crate) fn of(members: impl IntoIterator<Item = usize>, entries: &[Entry]) -> Self {
        let mut group = Self::default();
        members.into_iter().for_each(|index| group.add(index, &entries[index]));
        group
    }

    pub(crate) fn add(&mut self, index: usize, entry: &Entry) {
        let is_flagged = entry.digest.flagged_at.is_some();
        if entry.is_earlier {
            self.flagged_earlier += usize::from(is_flagged);
            return;
        }
        self.chats.push(index);
        self.flagged.extend(is_flagged.then_some(index));
        self.handed_over.extend(entry.digest.handed_over_at.map(|_| index));
    }

    /// The share that was flagged; 0 if there are none.
    pub fn failure_rate(&self) -> f64 {
        Tally { flagged: self.flagged.len(), chats: self.chats.len() }.rate()
    }

    /// How far its rate is above the usual one, scaled as a standard score is, so that 2 of 2 is
    /// less bad than 80 of 100. It is 0 for a group that is no worse than usual.
    pub(crate) fn excess_over(&self, usual_rate: f64) -> f64 {
        (self.failure_rate() - usual_rate).max(0.0) * (self.chats.len() as f64).sqrt()
    }
}
