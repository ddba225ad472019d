//! Names for downloads.

/// A name for a download, of the letters and digits in `parts`.
pub fn file_name(parts: &[&str], extension: &str) -> String {
    let words = parts.iter().flat_map(|part| part.split(|c: char| !c.is_alphanumeric()).take(4));
    let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let stem: String = stem.chars().take(60).collect();
    format!("{}.{extension}", if stem.is_empty() { "study" } else { &stem })
}
