//! Sets a validation part aside.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use turnlight_model::for_each_word;

use crate::error::TrainError;

/// More than this many examples of one class say little more about a model.
const MOST_OF_A_CLASS: usize = 4_000;

/// What a split needs to know of an example.
pub struct Member<'a> {
    pub class: Option<usize>,
    pub group: Option<&'a str>,
    pub fingerprint: u64,
}

/// Equal for two texts of the same words, whatever their case, spacing and punctuation.
pub fn fingerprint<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for text in texts {
        for_each_word(text, |_, word| {
            if !word.starts_with(|first: char| first.is_ascii_punctuation()) {
                word.hash(&mut hasher);
            }
        });
    }
    hasher.finish()
}

/// Which members to hold out: about `share` of each class, and never one whose twin is trained on.
///
/// Groups stay together, unless there are too few of them to leave every class on both sides.
pub fn hold_out(
    members: &[Member],
    share: f64,
    random: &mut Pcg64Mcg,
) -> Result<Vec<bool>, TrainError> {
    [true, false]
        .into_iter()
        .find_map(|by_group| attempt(members, share, by_group, random))
        .ok_or(TrainError::TooFew)
}

fn attempt(
    members: &[Member],
    share: f64,
    by_group: bool,
    random: &mut Pcg64Mcg,
) -> Option<Vec<bool>> {
    let mut units: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, member) in members.iter().enumerate().filter(|(_, member)| member.class.is_some()) {
        units
            .entry(member.group.filter(|_| by_group).ok_or(member.fingerprint))
            .or_default()
            .push(index);
    }
    let mut units: Vec<_> = units.into_values().collect();
    units.shuffle(random);

    let tally = |indexes: &mut dyn Iterator<Item = usize>| {
        let mut counts = BTreeMap::<usize, usize>::new();
        indexes
            .filter_map(|index| members[index].class)
            .for_each(|class| *counts.entry(class).or_default() += 1);
        counts
    };
    let totals = tally(&mut (0..members.len()));
    let wanted =
        |class: &usize| ((totals[class] as f64 * share).ceil() as usize).min(MOST_OF_A_CLASS);
    let mut taken: BTreeMap<_, _> = totals.keys().map(|&class| (class, 0)).collect();
    let mut held = vec![false; members.len()];
    for unit in units {
        let counts = tally(&mut unit.iter().copied());
        let needed = counts.keys().any(|class| taken[class] < wanted(class));
        if needed && counts.iter().all(|(class, count)| 2 * (taken[class] + count) <= totals[class])
        {
            counts.iter().for_each(|(class, count)| *taken.entry(*class).or_default() += count);
            unit.iter().for_each(|&index| held[index] = true);
        }
    }
    release_twins(members, &mut held).then_some(held)
}

/// Stops holding out what is also trained on, and says whether two classes are still held out.
pub fn release_twins(members: &[Member], held: &mut [bool]) -> bool {
    let trained: HashSet<u64> = members
        .iter()
        .zip(&*held)
        .filter(|(_, held)| !**held)
        .map(|(member, _)| member.fingerprint)
        .collect();
    members
        .iter()
        .zip(&mut *held)
        .for_each(|(member, held)| *held &= !trained.contains(&member.fingerprint));
    let classes =
        members.iter().zip(held).filter(|(_, held)| **held).filter_map(|(member, _)| member.class);
    classes.collect::<BTreeSet<_>>().len() > 1
}

/// Divides `training` in two; or, given `validation`, keeps those of it that are labelled and not trained on.
pub fn divide<T>(
    mut training: Vec<T>,
    validation: Option<Vec<T>>,
    share: f64,
    member: impl Fn(&T) -> Member,
    random: &mut Pcg64Mcg,
) -> Result<(Vec<T>, Vec<T>), TrainError> {
    let (trained_on, given) = (training.len(), validation.is_some());
    training.extend(validation.into_iter().flatten().filter(|item| member(item).class.is_some()));
    let members: Vec<Member> = training.iter().map(&member).collect();
    let mut held: Vec<bool> = (0..members.len()).map(|index| index >= trained_on).collect();
    if !given {
        held = hold_out(&members, share, random)?;
    } else if !release_twins(&members, &mut held) {
        return Err(TrainError::UnusableValidation);
    }
    let (mut kept, mut held_out) = (Vec::new(), Vec::new());
    for (index, item) in training.into_iter().enumerate() {
        if held[index] {
            held_out.push(item);
        } else if index < trained_on {
            kept.push(item);
        }
    }
    Ok((kept, held_out))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn twins_are_never_on_both_sides_and_both_sides_have_both_classes() {
        for seed in 0..100 {
            let mut random = Pcg64Mcg::seed_from_u64(seed);
            let groups = &["a", "b", "c", "d", "e", "f", "g"][..random.random_range(0..8)];
            let items: Vec<(u64, Option<&str>)> = (0..200)
                .map(|index| {
                    (random.random_range(0..150), groups.get(index % groups.len().max(1)).copied())
                })
                .collect();
            fn member<'a>(&(text, group): &'a (u64, Option<&str>)) -> Member<'a> {
                Member { class: Some(usize::from(text % 5 == 0)), group, fingerprint: text }
            }
            let (training, validation) = divide(items, None, 0.15, member, &mut random).unwrap();
            assert_eq!(training.len() + validation.len(), 200);
            assert!(validation.iter().all(|held| training.iter().all(|kept| kept.0 != held.0)));
            for side in [&training, &validation] {
                assert_eq!(
                    side.iter().map(|item| member(item).class).collect::<BTreeSet<_>>().len(),
                    2
                );
            }
        }
    }

    #[test]
    fn groups_stay_together() {
        let names: Vec<String> = (0..20).map(|group| group.to_string()).collect();
        let members: Vec<Member> = (0..400)
            .map(|index| Member {
                class: Some(index % 3 % 2),
                group: Some(&names[index % 20]),
                fingerprint: index as u64,
            })
            .collect();
        let held = hold_out(&members, 0.15, &mut Pcg64Mcg::seed_from_u64(1)).unwrap();
        assert!(held.contains(&true) && (0..400).all(|index| held[index] == held[index % 20]));
    }

    #[test]
    fn case_spacing_and_punctuation_do_not_hide_a_twin() {
        assert_eq!(fingerprint(["Where's my  bag?", "hi"]), fingerprint(["wheres my bag", "Hi!"]));
        assert_ne!(fingerprint(["where is my bag"]), fingerprint(["where is my car"]));
    }
}
