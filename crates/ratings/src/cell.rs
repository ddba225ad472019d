//! Text that a spreadsheet will neither run nor rewrite.
//!
//! A spreadsheet runs `=1+1`, and saves `007` as 7, `1E5` as 100000, `MAR1` as a date and a long
//! number without its last digits. A leading apostrophe stops all of that.

const GUARD: char = '\'';

/// A spreadsheet set to another separator starts a new cell after these, even inside quotes.
const BREAKS: [char; 4] = [';', '\t', '\n', '\r'];

/// Whether the text, past any guards, could be a number, date, truth value or formula somewhere.
fn is_convertible(text: &str) -> bool {
    let text = text.trim_start_matches(GUARD);
    text.starts_with(|first: char| !first.is_alphabetic())
        || text.contains(char::is_numeric)
        || ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn is_formula(text: &str) -> bool {
    text.trim_start_matches([GUARD, '"', ' ']).starts_with(['=', '+', '-', '@'])
}

/// Splits a cell at its breaks, and says of each piece whether it needs a guard.
fn pieces(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let pieces = text.split_inclusive(BREAKS).enumerate();
    pieces.map(|(index, piece)| {
        (piece, if index == 0 { is_convertible(text) } else { is_formula(piece) })
    })
}

/// Free text as it is written to a cell. It is not read back, so only formulas are guarded.
pub fn guard_prose(text: &str) -> String {
    let pieces = text.split_inclusive(BREAKS);
    pieces.flat_map(|piece| [if is_formula(piece) { "'" } else { "" }, piece]).collect()
}

/// An id as it is written to a cell that is not read back. Other programs match it against their
/// own, so it is guarded only as a formula, or as a number or date that would be rewritten.
pub fn guard_id(id: &str) -> String {
    /// A spreadsheet shows a longer number with an exponent, and saves what it shows.
    const MOST_DIGITS: usize = 11;
    let is_numeral = id.contains(|sign: char| sign.is_ascii_digit())
        && id.chars().all(|sign| !sign.is_alphabetic() || sign.eq_ignore_ascii_case(&'e'));
    let is_kept =
        id.len() <= MOST_DIGITS && id.parse().is_ok_and(|number: u64| number.to_string() == id);
    if is_numeral && !is_kept { guard_name(id) } else { guard_prose(id) }
}

/// A name, or other text that must come back unchanged, as it is written to a cell.
pub(crate) fn guard_name(text: &str) -> String {
    pieces(text).flat_map(|(piece, guarded)| [if guarded { "'" } else { "" }, piece]).collect()
}

/// The text of a cell, whether the spreadsheet kept the guards or dropped them.
pub(crate) fn unguard(cell: &str) -> String {
    let bare =
        |(piece, guarded)| str::strip_prefix(piece, GUARD).filter(|_| guarded).unwrap_or(piece);
    pieces(cell).map(bare).collect()
}
