//! What JavaScript calls: the Scorer, the element and the page's entry.

fn main() {}
