/// The most bytes held at once: one JSON value, or a whole CSV or text file.
pub const MAX_BYTES: usize = 128 << 20;
/// The most values held at once: those in one JSON value, or the lines or messages of a file
/// that is read whole.
pub const MAX_VALUES: usize = 2_000_000;
/// The most commas, semicolons, tabs and bars in a file that is read whole.
pub const MAX_SEPARATORS: usize = 10_000_000;
/// The deepest nesting of JSON arrays and objects.
pub const MAX_NESTING: usize = 100;
/// The most times its own size that a gzip file may unpack to.
pub const MAX_EXPANSION: u64 = 500;
