//! Times as logs and spreadsheets write them.

use std::ops::Range;
use std::time::{Duration, UNIX_EPOCH};

pub(crate) const DAY: f64 = 86_400.0;
/// The day 1 January 1970, as a spreadsheet counts days.
pub(crate) const SPREADSHEET_EPOCH: f64 = 25_569.0;
/// The years 2001 to 2096, in seconds since 1970.
const RECENT: Range<f64> = 1e9..4e9;
/// How each month's name starts in English and in the larger languages of Western Europe.
const MONTHS: [&str; 12] = [
    "jan ene gen",
    "feb fév fev",
    "mar mär mrt maa",
    "apr avr abr",
    "may mai mag mei",
    "jun juin giu",
    "jul juil lug",
    "aug aoû ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec déc dez dic",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Time {
    /// Its value if a date such as 01/02/2025 starts with the day. NaN if it cannot.
    pub(crate) day_first: f64,
    pub(crate) month_first: f64,
    pub(crate) scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scale {
    /// Seconds since 1970. A time without a zone counts as UTC.
    Calendar,
    /// Seconds since midnight.
    Clock,
    /// A plain number, in any unit.
    Number,
    /// Good for ordering, but its date is unknown.
    Relative,
}

impl Time {
    pub(crate) fn new(value: f64, scale: Scale) -> Self {
        Self { day_first: value, month_first: value, scale }
    }

    /// Reads a plain number, a clock time, a date, or both.
    pub(crate) fn read(text: &str) -> Option<Self> {
        if let Ok(number) = text.replace(',', ".").parse::<f64>() {
            return number.is_finite().then(|| Self::new(number, Scale::Number));
        }
        let text = with_colons(text.to_lowercase());
        let Some(colon) = text.find(':') else { return dated(&text, 0.0) };
        let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
        let rest = &text[date.len()..];
        let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit() || ":.,".contains(c));
        let clock = clock_seconds(&rest[..rest.len() - suffix.len()], suffix)?;
        if numbers(date).count() > 1 {
            dated(date, clock - zone_offset(suffix))
        } else if numbers(suffix).count() > 2 {
            dated(suffix, clock)
        } else {
            Some(Self::new(clock, Scale::Clock))
        }
    }

    /// What to sort by.
    pub(crate) fn value(self) -> f64 {
        if self.day_first.is_nan() { self.month_first } else { self.day_first }
    }

    /// Whether it is the earlier in every reading that both allow.
    pub(crate) fn is_before(self, other: Self) -> bool {
        let readings = [self.day_first - other.day_first, self.month_first - other.month_first];
        // Two dates that no one reading allows were not written by one clock.
        readings.iter().all(|&gap| gap.is_nan() || gap < 0.0)
    }

    pub(crate) fn is_settled(self) -> bool {
        self.day_first == self.month_first
    }

    /// Keeps one reading. If nothing shows which is right, the date stays unknown.
    pub(crate) fn settle(&mut self, is_day_first: Option<bool>) {
        let is_ambiguous = !self.is_settled() && !(self.day_first + self.month_first).is_nan();
        *self = match is_day_first {
            Some(false) if is_ambiguous => Self::new(self.month_first, self.scale),
            None if is_ambiguous => Self::new(self.day_first, Scale::Relative),
            _ => Self::new(self.value(), self.scale),
        };
    }

    /// A time that is known to be a date, so that even a whole number may count a spreadsheet's days.
    pub(crate) fn into_date(self) -> Self {
        let seconds = (self.value() - SPREADSHEET_EPOCH) * DAY;
        let is_day = self.scale == Scale::Number && RECENT.contains(&seconds);
        if is_day { Self::new(seconds.round(), Scale::Calendar) } else { self }
    }

    /// Seconds since 1970, if it names a moment. A number's unit shows in its size.
    pub(crate) fn unix_seconds(self) -> Option<f64> {
        let value = self.value();
        match self.scale {
            Scale::Calendar => Some(value),
            Scale::Number => {
                let days =
                    (value.fract() != 0.0).then_some((value - SPREADSHEET_EPOCH) * DAY + 0.5);
                let mut readings =
                    [1.0, 1e3, 1e6, 1e9].map(|unit| value / unit).into_iter().chain(days);
                readings.find(|seconds| RECENT.contains(seconds))
            }
            Scale::Clock | Scale::Relative => None,
        }
    }
}

/// A moment between the years 1970 and 9999, to the second.
pub(crate) fn rfc3339(unix_seconds: f64) -> Option<String> {
    let seconds =
        (0.0..253_402_300_800.0).contains(&unix_seconds).then_some(unix_seconds as u64)?;
    Some(humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds)).to_string())
}

/// Whether a time reads like `59:50.1`, which is all that Excel saves of one with milliseconds.
pub(crate) fn has_lost_its_hour(text: &str) -> bool {
    let shape = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c });
    shape.clone().eq("00:00.0".chars()) || shape.eq("00:00,0".chars())
}

pub(crate) fn month_named(word: &str) -> Option<i64> {
    let names_it = |starts: &str| starts.split(' ').any(|start| word.starts_with(start));
    (1..).zip(MONTHS).find(|(_, starts)| names_it(starts)).map(|(month, _)| month)
}

pub(crate) fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty())
}

/// Rewrites the clock of `14.3.2025 klo 9.10` or `14/03/2025 9h10` with colons.
fn with_colons(text: String) -> String {
    if text.contains(':') {
        return text;
    }
    let (mut rewritten, mut numbers_ended, mut in_number) = (String::new(), 0, false);
    for c in text.chars() {
        let ends_number = in_number && !c.is_ascii_digit();
        numbers_ended += usize::from(ends_number);
        let is_in_clock = ends_number && matches!(numbers_ended, 4 | 5) && ".h".contains(c);
        rewritten.push(if is_in_clock { ':' } else { c });
        in_number = c.is_ascii_digit();
    }
    rewritten
}

fn clock_seconds(clock: &str, suffix: &str) -> Option<f64> {
    let clock = clock.replace(',', ".");
    let mut parts = clock.split(':').map(|part| part.parse::<f64>().ok());
    let (mut hours, minutes) = (parts.next()??, parts.next()??);
    let seconds = parts.next().unwrap_or(Some(0.0))?;
    let half_day: String = suffix.chars().filter(|c| c.is_alphabetic()).take(2).collect();
    match half_day.as_str() {
        "am" => hours %= 12.0,
        "pm" => hours = hours % 12.0 + 12.0,
        _ => {}
    }
    Some(hours * 3_600.0 + minutes * 60.0 + seconds).filter(|seconds| seconds.is_finite())
}

fn zone_offset(suffix: &str) -> f64 {
    let Some(sign) = suffix.find(['+', '-']) else { return 0.0 };
    let digits: String = numbers(&suffix[sign..]).collect();
    let number: u16 = digits.parse().unwrap_or(0);
    let minutes = if digits.len() > 2 { number / 100 * 60 + number % 100 } else { number * 60 };
    f64::from(minutes) * if suffix[sign..].starts_with('-') { -60.0 } else { 60.0 }
}

fn dated(date: &str, clock_seconds: f64) -> Option<Time> {
    let parts = numbers(date).map(|digits| digits.parse::<u16>().ok().map(i64::from));
    // The last such word is the month: a weekday such as "mardi" comes before it.
    let named_month = date.rsplit(|c: char| !c.is_alphabetic()).find_map(month_named);
    let both = |days: f64| (days, days);
    let (day_first, month_first) = match (&parts.collect::<Option<Vec<_>>>()?[..], named_month) {
        (&[year, day], Some(month)) if year > 31 => both(days(year, month, day)),
        (&[day, year], Some(month)) => both(days(year, month, day)),
        (&[year, month, day], _) if year > 31 => both(days(year, month, day)),
        (&[day, month, year], _) if date.contains('.') && month <= 12 => {
            both(days(year, month, day))
        }
        (&[first, second, year], _) => (days(year, second, first), days(year, first, second)),
        _ => return None,
    };
    let [day_first, month_first] = [day_first, month_first].map(|days| days * DAY + clock_seconds);
    Some(Time { day_first, month_first, scale: Scale::Calendar }).filter(|t| !t.value().is_nan())
}

/// Days since 1970, or NaN if there is no such date.
fn days(year: i64, month: i64, day: i64) -> f64 {
    if !(1..=12).contains(&month) || !(1..=31).contains(&day) {
        return f64::NAN;
    }
    // Counting years from March puts each leap day last.
    let year = if year < 100 { year + 2_000 } else { year } - i64::from(month < 3);
    let day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    (year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - 719_468) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_one_moment_is_that_moment() {
        for text in [
            "1741943640",
            "1741943640123",
            "45730,384722222",
            "2025-03-14T09:14:00.000Z",
            "2025-03-14T10:14:00+01:00",
            "2025-03-14 03:44:00 -0530",
            "14.03.2025 09:14",
            "14.3.2025 klo 9.14",
            "14/03/2025 9h14",
            "14/3/25 9:14 a.\u{a0}m.",
            "3/14/25, 9:14\u{202f}AM",
            "Mar 14, 2025, 9:14:00 AM",
            "Fri, 14 Mar 2025 09:14:00 GMT",
            "14. März 2025 um 09:14",
            "09:14 14/03/2025",
        ] {
            let moment = Time::read(text).and_then(Time::unix_seconds).and_then(rfc3339);
            assert_eq!(moment.as_deref(), Some("2025-03-14T09:14:00Z"), "{text}");
        }
        assert_eq!(Time::read("yesterday"), None);
    }
}
