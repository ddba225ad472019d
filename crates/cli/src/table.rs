//! Plain tables for the terminal.

use unicode_width::UnicodeWidthStr;

use crate::output::safe;

/// A longer cell runs over, and does not push every other row off the screen.
const WIDEST_COLUMN: usize = 60;

/// Aligns the rows, and rules off the first. Cells may hold a user's text.
pub fn table(rows: &[impl AsRef<[String]>]) -> String {
    let shown = |row: &[String]| row.iter().map(|cell| safe(cell).into_owned()).collect();
    let mut rows: Vec<Vec<String>> = rows.iter().map(|row| shown(row.as_ref())).collect();
    let widest = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.width())).max();
    let widths: Vec<_> = (0..).map_while(widest).map(|width| width.min(WIDEST_COLUMN)).collect();
    rows.insert(1, widths.iter().map(|&width| "─".repeat(width)).collect());
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).map(|(cell, width)| {
            format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width()) + 2))
        });
        format!("{}\n", padded.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
