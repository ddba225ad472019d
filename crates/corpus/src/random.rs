use rand::RngExt;
use rand::seq::IndexedRandom;

pub type Random = rand_pcg::Pcg64Mcg;

pub fn pick<'a, T>(items: &'a [T], random: &mut Random) -> &'a T {
    items.choose(random).expect("no pool is empty")
}

/// One of `choices`, each as often as its weight says.
pub fn pick_weighted<'a, T>(choices: &'a [(u32, T)], random: &mut Random) -> &'a T {
    let mut lot = random.random_range(0..choices.iter().map(|(weight, _)| weight).sum::<u32>());
    for (weight, choice) in choices {
        if lot < *weight {
            return choice;
        }
        lot -= weight;
    }
    unreachable!("the lot is below the total weight")
}

/// A number below 100 that depends on the key alone.
pub fn lot(key: &str) -> u32 {
    crc32fast::hash(key.as_bytes()) % 100
}
