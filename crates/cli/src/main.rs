//! The turnlight command.

fn main() {}
