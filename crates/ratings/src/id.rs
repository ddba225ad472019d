use std::hash::Hasher;

use fnv::FnvHasher;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// A generator that depends on `parts` alone, the same on every platform and in every release.
pub(crate) fn seeded(parts: &mut dyn Iterator<Item = &str>) -> Pcg32 {
    let mut hasher = FnvHasher::default();
    for part in parts {
        hasher.write(part.as_bytes());
        // No UTF-8 text holds this byte, so the parts cannot run together.
        hasher.write(&[0xff]);
    }
    Pcg32::seed_from_u64(hasher.finish())
}

/// An id drawn from `parts`. It is all consonants, so no spreadsheet reads it as a number or date.
pub(crate) fn lettered(prefix: &str, parts: &[&str]) -> String {
    const LETTERS: &[u8; 16] = b"bcdfghjkmnpqrstz";
    let bits = seeded(&mut parts.iter().copied()).next_u64();
    let letters = (0..12).map(|place| char::from(LETTERS[(bits >> (4 * place)) as usize % 16]));
    prefix.chars().chain(['-']).chain(letters).collect()
}
