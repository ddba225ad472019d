//! The rating studio's views and their storage.
