//! Days, and the chats of each.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::time::{Duration, UNIX_EPOCH};

use crate::{Entry, Group};

const SECONDS_A_DAY: u64 = 24 * 60 * 60;
/// Chats that span more days than this are counted by month.
const MOST_DAYS: u64 = 92;
const DAY_LENGTH: usize = "2026-01-31".len();
pub(crate) const MONTH_LENGTH: usize = "2026-01".len();

/// A date, written as 2026-01-31.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(u64);

impl Day {
    /// The date that an RFC 3339 time is written with, whatever its zone.
    pub(crate) fn of_time(time: &str) -> Option<Self> {
        time.get(..DAY_LENGTH)?.parse().ok()
    }
}

impl FromStr for Day {
    type Err = &'static str;

    fn from_str(date: &str) -> Result<Self, Self::Err> {
        let midnight = humantime::parse_rfc3339(&format!("{date}T00:00:00Z")).ok();
        let elapsed = midnight.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Ok(Self(elapsed.ok_or("write a date as 2026-01-31")?.as_secs() / SECONDS_A_DAY))
    }
}

impl fmt::Display for Day {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let midnight = UNIX_EPOCH + Duration::from_secs(self.0 * SECONDS_A_DAY);
        formatter.write_str(&humantime::format_rfc3339(midnight).to_string()[..DAY_LENGTH])
    }
}

/// The chats of each day, with the empty days between them; or of each month, over a long span.
pub(crate) fn by_date(entries: &[Entry]) -> Vec<(String, Group)> {
    let mut days: BTreeMap<Day, Group> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        if let Some(day) = entry.digest.day.filter(|_| !entry.is_earlier) {
            days.entry(day).or_default().add(index, entry);
        }
    }
    let (Some(&first), Some(&last)) = (days.keys().next(), days.keys().next_back()) else {
        return Vec::new();
    };
    if last.0 - first.0 < MOST_DAYS {
        let dated = |day: Day| (day.to_string(), days.remove(&day).unwrap_or_default());
        return (first.0..=last.0).map(Day).map(dated).collect();
    }
    let mut months: BTreeMap<String, Group> = BTreeMap::new();
    for (day, group) in days {
        let month = months.entry(day.to_string()[..MONTH_LENGTH].into()).or_default();
        group.chats.into_iter().for_each(|index| month.add(index, &entries[index]));
    }
    months.into_iter().collect()
}
