//! Times, only as far as is needed to put messages in order.

use crate::steps::Pace;

const DAY: f64 = 86_400.0;
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Sorts by time, stably. A list that runs newest first is turned round before, so that its ties
/// are too. An item without a time follows the one before it.
pub(crate) fn chronological<T>(
    items: &mut Vec<T>,
    time: fn(&T) -> Option<f64>,
    newest_first: bool,
) {
    let mut times: Vec<f64> = items.iter().map(|item| time(item).unwrap_or(f64::NAN)).collect();
    let known: Vec<f64> = times.iter().copied().filter(|time| !time.is_nan()).collect();
    if known.is_sorted_by(|a, b| a >= b) && (newest_first || known.first() > known.last()) {
        items.reverse();
    } else if !known.is_sorted() {
        let mut previous = f64::NEG_INFINITY;
        for time in &mut times {
            *time = if time.is_nan() { previous } else { *time };
            previous = *time;
        }
        let mut slots: Vec<_> = items.drain(..).map(Some).collect();
        items.extend(order(&times).into_iter().filter_map(|index| slots[index].take()));
    }
}

/// Kept apart from the generic caller, so that the browser build holds one copy of the sort.
fn order(times: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..times.len()).collect();
    order.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
    order
}

/// The seconds of each of one chat's times, or the index of one that is no time.
///
/// 01/02/2025 has two readings. A chat is short, so the one that keeps it shortest is right.
pub(crate) async fn of_chat(texts: &[String], pace: &Pace) -> Result<Vec<Option<f64>>, usize> {
    let readings = (read_all(texts, true, pace).await, read_all(texts, false, pace).await);
    let span = |times: &[Option<f64>]| {
        let times = times.iter().flatten().copied();
        times.clone().fold(f64::MIN, f64::max) - times.fold(f64::MAX, f64::min)
    };
    let mut times = match readings {
        (Ok(a), Ok(b)) => {
            if span(&a) <= span(&b) {
                a
            } else {
                b
            }
        }
        (a, b) => a.or(b)?,
    };
    // Clock times without a date start again at midnight.
    let are_clocks = texts.iter().all(|text| text.is_empty() || text.contains(':'));
    if are_clocks && span(&times) > DAY / 2.0 && times.iter().flatten().all(|&time| time < DAY) {
        times.iter_mut().flatten().filter(|time| **time < DAY / 2.0).for_each(|time| *time += DAY);
    }
    Ok(times)
}

async fn read_all(
    texts: &[String],
    day_first: bool,
    pace: &Pace,
) -> Result<Vec<Option<f64>>, usize> {
    let mut times = Vec::with_capacity(texts.len());
    for text in texts {
        let time = (!text.is_empty()).then(|| seconds(text, day_first).ok_or(times.len()));
        times.push(time.transpose()?);
        pace.tick().await;
    }
    Ok(times)
}

/// Reads a plain number, a clock time, a date, or both, in ISO 8601 or as spreadsheets write them.
pub(crate) fn seconds(text: &str, day_first: bool) -> Option<f64> {
    if let Ok(number) = text.replace(',', ".").parse::<f64>() {
        return number.is_finite().then_some(number);
    }
    let text = text.to_ascii_lowercase();
    let Some(colon) = text.find(':') else { return Some(days(&text, day_first)? * DAY) };
    let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let rest = &text[date.len()..];
    let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit() || ":.,".contains(c));
    let clock = rest[..rest.len() - suffix.len()].replace(',', ".");
    let mut parts = clock.split(':').map(|part| part.parse::<f64>().ok());
    let (mut hours, minutes) = (parts.next()??, parts.next()??);
    let seconds = parts.next().unwrap_or(Some(0.0))?;
    match suffix.trim_start().replace('.', "").get(..2) {
        Some("am") => hours %= 12.0,
        Some("pm") => hours = hours % 12.0 + 12.0,
        _ => {}
    }
    let has_date = |text: &str| numbers(text).count() > 1;
    let (days, offset) = match (has_date(date), numbers(suffix).count() > 2) {
        (true, _) => (days(date, day_first)?, zone_offset(suffix)),
        (false, true) => (days(suffix, day_first)?, 0.0),
        (false, false) => (0.0, 0.0),
    };
    Some(days * DAY + hours * 3_600.0 + minutes * 60.0 + seconds - offset)
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty())
}

fn zone_offset(suffix: &str) -> f64 {
    let Some(sign) = suffix.find(['+', '-']) else { return 0.0 };
    let digits: String = numbers(&suffix[sign..]).collect();
    let number: u16 = digits.parse().unwrap_or(0);
    let minutes = if digits.len() > 2 { number / 100 * 60 + number % 100 } else { number * 60 };
    f64::from(minutes) * if suffix[sign..].starts_with('-') { -60.0 } else { 60.0 }
}

/// Days since 1970.
fn days(date: &str, day_first: bool) -> Option<f64> {
    let parts = numbers(date).map(|digits| digits.parse::<u16>().ok().map(i64::from));
    let named_month =
        (1..).zip(MONTHS).find(|(_, name)| date.contains(name)).map(|(month, _)| month);
    let (year, month, day) = match (&parts.collect::<Option<Vec<_>>>()?[..], named_month) {
        (&[year, day], Some(month)) if year > 31 => (year, month, day),
        (&[day, year], Some(month)) => (year, month, day),
        (&[year, month, day], _) if year > 31 => (year, month, day),
        (&[day, month, year], _) if day_first => (year, month, day),
        (&[month, day, year], _) => (year, month, day),
        _ => return None,
    };
    if !(1..=12).contains(&month) || !(1..=31).contains(&day) {
        return None;
    }
    // Counting years from March puts each leap day last.
    let year = if year < 100 { year + 2_000 } else { year } - i64::from(month < 3);
    let day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    Some((year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - 719_468) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_one_moment_is_that_moment() {
        for text in [
            "1741943640",
            "2025-03-14T09:14:00.000Z",
            "2025-03-14T10:14:00+01:00",
            "2025-03-14 03:44:00 -0530",
            "14.03.2025 09:14",
            "14/3/25 9:14 a.m.",
            "Mar 14, 2025, 9:14:00 AM",
            "Fri, 14 Mar 2025 09:14:00 GMT",
            "09:14 14/03/2025",
        ] {
            assert_eq!(seconds(text, true), Some(1_741_943_640.0), "{text}");
        }
        assert_eq!(seconds("yesterday", true), None);
    }
}
